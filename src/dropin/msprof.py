#!/usr/bin/env python3
"""Stands where the frameworks look for CANN's msprof.py, and hands its work to msprof-parse."""

import argparse
import os
from pathlib import Path
from typing import List

PROGRAM = str(Path(__file__).resolve().parents[3] / "bin" / "msprof")
ACTIONS = {"export": "--export=on", "import": "--parse=on", "query": "--query=on", "analyze": "--analyze=on"}
# An option's spellings here, and its name there.
OPTIONS = ((["-dir", "--collection-dir"], "output"), (["--model-id"], "model-id"),
           (["--iteration-id"], "iteration-id"), (["--iteration-count"], "iteration-count"),
           (["--format"], "summary-format"), (["-reports"], "reports"), (["-r", "--rule"], "rule"),
           (["--type"], "type"))


def translate() -> List[str]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=ACTIONS)
    parser.add_argument("what", nargs="?", choices=("timeline", "summary", "db"),
                        help="timeline and summary each write both")
    parser.add_argument("--clear", action="store_true", help="no effect: no intermediate files are left")
    for spellings, name in OPTIONS:
        parser.add_argument(*spellings, dest=name, required=name == "output")
    given = vars(parser.parse_args())
    if given["what"] == "db":
        given["type"] = "db"
    return [ACTIONS[given["action"]], *(f"--{name}={given[name]}" for _, name in OPTIONS if given[name])]


if __name__ == "__main__":
    os.execv(PROGRAM, [PROGRAM, *translate()])
