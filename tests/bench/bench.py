#!/usr/bin/env python3
"""Time msprof-parse on a capture, beside an older build, another exporter, and plain copying.

Copying is `cat` of the input followed by `dd` of as many bytes as the text export writes.
All contenders take turns in each round, each into an empty folder, and the median counts.
"""

import argparse
import os
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))


def files_in(folder):
    return [path for path in Path(folder).rglob("*") if path.is_file()]


def size_of(folder):
    return sum(path.stat().st_size for path in files_in(folder))


def measure(*commands):
    """Seconds for the commands in turn."""
    began = time.perf_counter()
    for command in commands:
        subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def peak_memory(command, scratch):
    """In bytes. GNU time is small, whereas a child of Python starts with Python's own peak."""
    measure(["time", "-f", "%M", "-o", scratch / "peak", *command])
    return int((scratch / "peak").read_text()) * 1024


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Contender:
    def __init__(self, command, out, writes_into=None):
        self.command, self.out, self.writes_into = command, out, writes_into
        self.times, self.serial_shares, self.peak, self.written = [], [], 0, 0

    def prepare(self):
        shutil.rmtree(self.out, ignore_errors=True)
        # A virtual machine is slow to give out memory that it has not used lately, which would count
        # against whoever writes more than the one before. So that much is used and freed first.
        filler = self.out.with_name("filler")
        measure(["dd", "if=/dev/zero", f"of={filler}", "bs=1M", f"count={self.written + self.peak}",
                 "iflag=count_bytes", "status=none"])
        filler.unlink()
        if self.writes_into:
            shutil.copytree(self.writes_into, self.out)

    def warm_up(self):
        self.prepare()
        self.peak = peak_memory(self.command, self.out.parent)
        self.written = size_of(self.out)

    def take_turn(self):
        self.prepare()
        before = cpu_seconds()
        wall = measure(self.command)
        cpu = cpu_seconds() - before
        self.times.append(wall)
        if CORES > 1:  # wall = serial + (cpu - serial) / cores, if nothing else runs
            self.serial_shares.append(min((CORES * wall - cpu) / (CORES - 1) / cpu, 1))

    def seconds(self):
        return statistics.median(self.times)


def list_work(options, capture, out):
    """Name to arguments."""
    export, summary = [capture, "--quiet", "-o", out], ["summary", capture, "--quiet"]
    work = {"text": export, "text and database": [*export, "--type", "all"], "gzip": [*export, "--gzip"],
            "summary": summary}
    if options.step:
        work["text of a step"] = [*export, "--step", options.step]
        work["summary of a step"] = [*summary, "--step", options.step]
    unknown = set(options.only) - set(work)
    if unknown:
        sys.exit(f"no such work: {', '.join(sorted(unknown))}; there is {', '.join(work)}")
    work = {name: words for name, words in work.items() if name in options.only or not options.only}
    return work | {extra: shlex.split(extra.replace("{}", shlex.quote(str(capture)))) for extra in options.also}


def copying(capture, out, size):
    script = f'cat "$@" && mkdir "$0" && dd if=/dev/zero of="$0/zeros" bs=1M count={size} iflag=count_bytes status=none'
    return Contender(["sh", "-c", script, out, *files_in(capture)], out)


def print_table(rows, older, other, raw):
    columns = {"seconds": lambda name, row: f"{row.seconds():.4f}",
               "serial": lambda name, row: CORES > 1 and f"{statistics.median(row.serial_shares):.0%}",
               "peak MB": lambda name, row: f"{row.peak / 1e6:.1f}",
               "of raw": lambda name, row: f"{row.peak / raw:.2f}"}
    if older:
        columns |= {"older s": lambda name, row: name in older and f"{older[name].seconds():.4f}",
                    "of older": lambda name, row: name in older and f"{row.seconds() / older[name].seconds():.2f}",
                    "older MB": lambda name, row: name in older and f"{older[name].peak / 1e6:.1f}"}
    if other:
        columns["other / this"] = lambda name, row: f"{other.seconds() / row.seconds():.1f}"
    print(f"{'':20}" + "".join(f"{heading:>{len(heading) + 3}}" for heading in columns))
    for name, row in rows.items():
        cells = ((cell(name, row) or "").rjust(len(heading) + 3) for heading, cell in columns.items())
        print(f"{name:20}" + "".join(cells))


def run(options, capture, out):
    work = list_work(options, capture, out)
    rows = {name: Contender([options.parser, *words], out) for name, words in work.items()}
    older = {name: Contender([options.older, *words], out) for name, words in work.items() if options.older}
    for row in (*rows.values(), *older.values()):
        row.warm_up()
    other, written = None, rows["text"].written if "text" in rows else 0
    if written:
        rows["cat and dd"] = copying(capture, out, written)
        rows["cat and dd"].warm_up()
    if options.other:
        command = ["sh", "-c", options.other.replace("{}", shlex.quote(str(out)))]
        other = rows["other"] = Contender(command, out, writes_into=capture)
        other.warm_up()
    for round_number in range(options.runs):
        for name, row in rows.items():
            pair = [row, older[name]] if name in older else [row]
            for contender in pair[::-1] if round_number % 2 else pair:  # the second may find memory ready
                if contender is not other or round_number < options.other_runs:
                    contender.take_turn()
    raw = size_of(capture)
    print(f"{raw / 1e6:.1f} MB raw, " + (f"{written / 1e6:.1f} MB of text, " if written else "")
          + f"{CORES} cores, median of {options.runs}")
    print_table(rows, older, other, raw)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", nargs="?", type=Path, help="default: a constructed one")
    parser.add_argument("--steps", type=int, default=30, help="of the constructed capture")
    parser.add_argument("--framework", action="store_true", help="lay torch_npu's files over the capture first")
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--older", metavar="PROGRAM", help="an older msprof-parse, to do the same work in turns")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--step", metavar="N", help="also export and summarise that step alone")
    parser.add_argument("--only", action="append", default=[], metavar="WORK", help="a row of the table")
    parser.add_argument("--also", action="append", default=[], metavar="ARGUMENTS",
                        help="another run of msprof-parse, such as 'info {}'")
    parser.add_argument("--other", metavar="COMMAND",
                        help="another exporter; {} stands for a fresh copy of the capture")
    parser.add_argument("--other-runs", type=int, default=1)
    options = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("GNU time is needed: apt-get install time")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if not options.capture:
            measure([sys.executable, ROOT / "tests/generators/make_training.py", scratch / "raw",
                     "--seed", 1, "--ranks", 1, "--steps", options.steps, "--layers", 100])
            options.capture = next((scratch / "raw").iterdir())
        if options.framework:
            measure([sys.executable, ROOT / "tests/generators/make_framework.py", options.capture, scratch / "run",
                     "--layout", "torch", "--seed", 1, "--steps", options.steps])
            options.capture = scratch / "run"
        run(options, options.capture.resolve(), scratch / "out")


if __name__ == "__main__":
    main()
