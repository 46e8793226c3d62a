#!/usr/bin/env python3
"""Measure the rate and the peak memory of `msprof-parse op` on constructed files of Insight's advised limits.

The rate is by CPU time (user and system), so that other work on the machine matters less.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from bench import ROOT, measure, size_of


def cost(command, scratch):
    """CPU seconds and peak MiB."""
    measure(["time", "-f", "%U %S %M", "-o", scratch / "cost", *command])
    user, system, peak = map(float, (scratch / "cost").read_text().split())
    return max(user + system, 0.01), peak / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--trace-mb", type=float, default=1000)
    parser.add_argument("--bin-mb", type=float, default=500)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("GNU time is needed: apt-get install time")
    print(f"{'':44}{'MB':>6}{'CPU s':>8}{'MB/s':>7}{'peak MiB':>10}   median of {options.runs}")
    for name, size in (("trace", options.trace_mb), ("bin", options.bin_mb)):
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            measure([sys.executable, ROOT / "tests/generators/make_optune.py", scratch / "in", f"--{name}-mb", size])
            megabytes = size_of(scratch / "in") / 1e6
            everything = ["--format", "json", "--html", scratch / "page.html", "-o", scratch / "out"]
            for label, words in (("as a table", []), ("as JSON, with --html and -o", everything)):
                costs = [cost([options.parser, "op", scratch / "in", "--quiet", *words], scratch)
                         for _ in range(options.runs)]
                seconds = statistics.median(seconds for seconds, _ in costs)
                print(f"{name + ' ' + label:44}{megabytes:6.0f}{seconds:8.2f}{megabytes / seconds:7.0f}"
                      f"{max(peak for _, peak in costs):10.0f}", flush=True)


if __name__ == "__main__":
    main()
