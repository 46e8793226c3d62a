#!/usr/bin/env python3
"""Time `cluster` on the saved summaries of a large job, against reading the same files with `cat`."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import ROOT, files_in, measure, peak_memory, size_of


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--ranks", type=int, default=4096)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        raw, saved = Path(folder, "raw"), Path(folder, "saved")
        saved.mkdir()
        measure([sys.executable, ROOT / "tests/generators/make_training.py", raw,
                 "--seed", 1, "--ranks", 1, "--steps", 30, "--layers", 4])
        text = subprocess.check_output([options.parser, "summary", raw, "--format=json"], text=True)
        if json.loads(text)["captures"][0]["rank"] != 0:
            sys.exit("expected the summary of rank 0")
        for rank in range(options.ranks):
            (saved / f"{rank}.json").write_text(text.replace('"rank": 0', f'"rank": {rank}'))
        command = [options.parser, "cluster", saved]
        peak = peak_memory(command, Path(folder))
        floor, seconds = (
            statistics.median(measure(each) for _ in range(5)) for each in (["cat", *files_in(saved)], command)
        )
        print(f"{options.ranks} summaries, {size_of(saved) / 1e6:.0f} MB: {seconds:.2f} s, "
              f"{seconds / floor:.0f} times as long as cat, {peak / 1e6:.0f} MB at the peak")


if __name__ == "__main__":
    main()
