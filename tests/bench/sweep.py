#!/usr/bin/env python3
"""Measure `bench` on a sweep against a `summary` of each capture, and `summary` with inferred steps against marks.

Times are CPU time (user and system), so that other work on the machine matters less.
"""

import argparse
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from bench import ROOT, measure


def cpu_seconds(commands):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    measure(*commands)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(runs, contenders):
    """Two lists of commands, by name, take turns."""
    rounds = [[cpu_seconds(commands) for commands in contenders.values()] for _ in range(runs)]
    for name, seconds in zip(contenders, zip(*rounds)):
        print(f"{name:32}{1000 * statistics.median(seconds):9.1f} ms")
    print(f"{'ratio':32}{statistics.median(first / second for first, second in rounds):9.2f}\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweep", type=Path, help="a folder with a folder for each capture")
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    summaries = [[options.parser, "summary", "-q", path] for path in sorted(options.sweep.iterdir())]
    compare(options.runs, {"bench": [[options.parser, "bench", "-q", options.sweep]],
                           f"{len(summaries)} runs of summary": summaries})
    with tempfile.TemporaryDirectory() as folder:
        contenders = {}
        for name, flags in (("inferred", ["--no-marks"]), ("marked", [])):
            measure([sys.executable, ROOT / "tests/generators/make_training.py", Path(folder, name),
                     "--seed=1", "--ranks=1", "--steps=30", "--layers=100", *flags])
            contenders[f"summary, {name} steps"] = [[options.parser, "summary", "-q", Path(folder, name)]]
        compare(options.runs, contenders)


if __name__ == "__main__":
    main()
