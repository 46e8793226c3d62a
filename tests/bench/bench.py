#!/usr/bin/env python3
"""Time msprof-parse on a capture against the I/O floor, and against another exporter.

The floor is `cat` of the input followed by `dd` of as many bytes as the text export writes.
All contenders take turns in each round, and the median round counts.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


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


def contenders(options, capture, out):
    """Name to command."""
    export = [options.parser, capture, "--quiet", "-o", out]
    found = {"text": export, "text and database": [*export, "--type", "all"]}
    for extra in options.also:
        found[extra] = [options.parser, *shlex.split(extra.replace("{}", shlex.quote(str(capture))))]
    if options.other:
        found["other"] = ["sh", "-c", options.other.replace("{}", shlex.quote(str(out)))]
    return found


def run(options, capture, scratch):
    out = scratch / "out"
    commands = contenders(options, capture, out)

    def prepare(name):
        shutil.rmtree(out, ignore_errors=True)
        if name == "other":  # it writes into its input
            shutil.copytree(capture, out)

    peaks = {}
    for name, command in commands.items():  # which also warms the cache
        prepare(name)
        peaks[name] = peak_memory(command, scratch)
        if name == "text":
            written = size_of(out)
    floor = (["cat", *files_in(capture)],
             ["dd", "if=/dev/zero", f"of={out}", "bs=1M", f"count={written}", "iflag=count_bytes",
              "status=none"])
    times = {name: [] for name in ("I/O floor", *commands)}
    for round_number in range(options.runs):
        prepare("I/O floor")
        times["I/O floor"].append(measure(*floor))
        out.unlink()
        for name, command in commands.items():
            if name != "other" or round_number < options.other_runs:
                prepare(name)
                times[name].append(measure(command))

    medians = {name: statistics.median(values) for name, values in times.items()}
    raw = size_of(capture)
    print(f"{raw / 1e6:.1f} MB raw, {written / 1e6:.1f} MB of text, "
          f"{len(os.sched_getaffinity(0))} cores, median of {options.runs}")
    print(f"{'':24}{'seconds':>9}{'floors':>9}{'peak MB':>9}{'of raw':>8}"
          + ("  times as fast as the other" if options.other else ""))
    for name, seconds in medians.items():
        line = f"{name:24}{seconds:9.4f}{seconds / medians['I/O floor']:9.2f}"
        if name in peaks:
            line += f"{peaks[name] / 1e6:9.1f}{peaks[name] / raw:8.2f}"
            if options.other:
                line += f"{medians['other'] / seconds:8.1f}"
        print(line)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", nargs="?", type=Path, help="default: a constructed one")
    parser.add_argument("--steps", type=int, default=30, help="of the constructed capture")
    parser.add_argument("--framework", action="store_true", help="lay torch_npu's files over the capture first")
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--runs", type=int, default=7)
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
        run(options, options.capture.resolve(), scratch)


if __name__ == "__main__":
    main()
