#!/usr/bin/env python3
"""Time `summary` on a capture's op_summary, and on one ten times as long, against pandas loading the same file."""

import argparse
import re
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench import ROOT, measure, peak_memory


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def pandas_seconds(python, table):
    """Of read_csv alone, without starting Python or importing pandas."""
    script = ("import pandas, sys, time; began = time.process_time(); pandas.read_csv(sys.argv[1]); "
              "print(time.process_time() - began)")
    return float(subprocess.check_output([python, "-W", "ignore", "-c", script, table]))


def lengthen(table, longer, times):
    """Each copy of the rows runs 10,000 seconds after the one before."""
    header, rows = table.read_bytes().split(b"\n", 1)
    with open(longer, "wb") as out:
        out.write(header + b"\n")
        for copy in range(times):
            out.write(re.sub(rb",(\d{6})(?=\d{10}\.\d{3}\t)", lambda found: b",%d" % (int(found[1]) + copy), rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--python", default="/usr/bin/python3", help="one that has pandas")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure([options.parser, options.capture, "-o", folder, "--only=op_summary", "--no-slice"])
        table, longer = next(Path(folder).rglob("op_summary*.csv")), Path(folder, "longer.csv")
        lengthen(table, longer, 10)
        theirs = statistics.median(pandas_seconds(options.python, table) for _ in range(options.runs))
        print(f"pandas loads {table.stat().st_size / 1e6:.0f} MB in {theirs:.2f} s of CPU time")
        for path in (table, longer):
            command = [options.parser, "summary", path]
            ours = statistics.median(cpu_seconds(command) for _ in range(options.runs))
            print(f"summary of {path.stat().st_size / 1e6:.0f} MB: {ours:.2f} s of CPU time, {ours / theirs:.2f} times "
                  f"that, {peak_memory(command, Path(folder)) / 1e6:.0f} MB at the peak")


if __name__ == "__main__":
    main()
