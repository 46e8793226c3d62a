#!/usr/bin/env python3
"""Time queries against `summary` on a capture, and measure their memory over a job of copies of it.
Exits 1 if one takes over 1.5 times as long."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import ROOT, peak_memory

QUERIES = {
    "group": "select rank, type, sum(duration_us) from kernels group by 1, 2",
    "group by step": "select step, name, count(*), median(duration_us) from kernels group by 1, 2",
    "join": "select count(*), avg(k.start_ns - c.end_ns) from kernels k join calls c on c.id = k.call_id",
    "join and group": "select c.name, sum(k.duration_us) from kernels k join calls c on c.id = k.call_id group by 1",
}


def seconds(command):
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--copies", type=int, nargs="*", default=(2, 16))
    options = parser.parse_args()
    commands = {"summary": ["summary"]} | {name: ["query", sql] for name, sql in QUERIES.items()}
    rounds = [[seconds([options.parser, words[0], options.capture, *words[1:]]) for words in commands.values()]
              for _ in range(options.runs)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    for name, median in zip(commands, medians):
        print(f"{name}: {median:.3f} s, {median / medians[0]:.2f} times summary")
    for copies in options.copies:
        with tempfile.TemporaryDirectory() as folder:
            job = Path(folder, "job")
            for copy in range(copies):
                shutil.copytree(options.capture.resolve(), job / str(copy),
                                copy_function=lambda source, link: Path(link).symlink_to(source))
            peaks = [peak_memory([options.parser, words[0], job, *words[1:]], Path(folder)) / 1e6
                     for words in (commands["summary"], commands["group"])]
            print(f"{copies} captures: summary {peaks[0]:.0f} MB, group {peaks[1]:.0f} MB at the peak")
    sys.exit(max(medians) > 1.5 * medians[0])


if __name__ == "__main__":
    main()
