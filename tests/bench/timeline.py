#!/usr/bin/env python3
"""Measure `summary` on a capture's timeline, and on one several times as long.

The rate is the text's size over CPU time (user and system). The median run counts.
"""

import argparse
import re
import statistics
import tempfile
from pathlib import Path

from bench import ROOT, measure, peak_memory
from host import cpu_seconds


def lengthen(timeline, times):
    """In place. Each copy runs 10,000 seconds after the one before, with connections and flows of its own."""
    events = timeline.read_bytes().rstrip(b"]\n").lstrip(b"[")
    starts = set(re.findall(rb'"ts":"(\d{6})', events))
    events = re.sub(rb'("connection_id":|"id":"(?=\d+","ph"))(?=\d)', b"\\1\0", events)
    with open(timeline, "wb") as out:
        for copy in range(times):
            text = events.replace(b"\0", b"%d" % (10 + copy))
            for start in sorted(starts, reverse=True):
                text = text.replace(b'"ts":"' + start, b'"ts":"%d' % (int(start) + copy * len(starts)))
            out.write(b"," if copy else b"[")
            out.write(text)
        out.write(b"]")


def report(options, timeline, scratch):
    command, size = [options.parser, "summary", timeline, "--quiet"], timeline.stat().st_size
    peak = peak_memory(command, scratch)  # which also warms the cache
    seconds = statistics.median(cpu_seconds(command) for _ in range(options.runs))
    print(f"{size / 1e6:9.0f}{seconds:9.2f}{size / 1e6 / seconds:9.0f}{peak / 1e6:9.0f}{peak / size:9.0%}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print(f"{'MB':>9}{'CPU s':>9}{'MB/s':>9}{'peak MB':>9}{'of file':>9}")
    with tempfile.TemporaryDirectory() as folder:
        measure([options.parser, options.capture, "-o", folder, "--only=timeline", "--no-slice"])
        timeline = next(Path(folder).rglob("msprof_*.json"))
        report(options, timeline, Path(folder))
        lengthen(timeline, options.times)
        report(options, timeline, Path(folder))


if __name__ == "__main__":
    main()
