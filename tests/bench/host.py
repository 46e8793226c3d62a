#!/usr/bin/env python3
"""Measure how fast `msprof-parse host` reads a trace, and whether its memory follows the file.

The rate is the text's size over CPU time (user and system), so it is that of one core, even on a
busy machine. The median run counts.
"""

import argparse
import gzip
import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from bench import ROOT, measure, peak_memory

sys.path.insert(0, str(ROOT / "tests/generators"))
import make_ftrace  # noqa: E402


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    measure(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(options, name, trace, size, scratch):
    command = [options.parser, "host", trace, "--quiet"]
    peak = peak_memory(command, scratch)  # which also warms the cache
    seconds = statistics.median(cpu_seconds(command) for _ in range(options.runs))
    print(f"{name:24}{size / 1e6:9.0f}{seconds:9.3f}{size / 1e6 / seconds:9.0f}{peak / 1e6:9.1f}", flush=True)


def run_constructed(options, scratch):
    trace, packed = scratch / "trace", scratch / "trace.gz"
    for dialect, share in (("tracefs", 1), ("tracefs", 0.25), ("plugin", 0.25)):
        make_ftrace.write(trace, options.megabytes * share * 1e6, cpus=options.cpus, threads=options.threads,
                          dialect=dialect)
        report(options, dialect, trace, trace.stat().st_size, scratch)
    with open(trace, "rb") as plain, gzip.open(packed, "wb", 6) as out:
        shutil.copyfileobj(plain, out)
    report(options, "plugin, gzipped", packed, trace.stat().st_size, scratch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", nargs="?", type=Path, help="plain text; default: constructed ones")
    parser.add_argument("--megabytes", type=float, default=800, help="of the largest constructed trace")
    parser.add_argument("--cpus", type=int, default=32)
    parser.add_argument("--threads", type=int, default=200)
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    if not shutil.which("time"):
        sys.exit("GNU time is needed: apt-get install time")
    print(f"{'':24}{'MB':>9}{'CPU s':>9}{'MB/s':>9}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        if options.trace:
            report(options, options.trace.name, options.trace, options.trace.stat().st_size, Path(folder))
        else:
            run_constructed(options, Path(folder))


if __name__ == "__main__":
    main()
