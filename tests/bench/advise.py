#!/usr/bin/env python3
"""Measure the CPU time of `advise` against that of `summary`, on the same input."""

import argparse

from bench import ROOT
from sweep import compare


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture")
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    compare(options.runs, {name: [[options.parser, name, "-q", options.capture]] for name in ("advise", "summary")})


if __name__ == "__main__":
    main()
