#!/usr/bin/env python3
"""Stands where MindSpore looks for CANN's get_msprof_info.py, and answers from msprof-parse info."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Dict

PROGRAM = str(Path(__file__).resolve().parents[3] / "bin" / "msprof")


def describe(folder: str) -> Dict[str, object]:
    result = subprocess.run([PROGRAM, "info", "--quiet", "--format=json", "--", folder],
                            capture_output=True, encoding="utf-8", errors="replace", check=False)
    captures = json.loads(result.stdout)["captures"] if result.stdout else []
    if not captures or captures[0]["driver"] is None:
        return {"status": 1, "info": result.stderr.strip(), "data": ""}
    capture = captures[0]
    mhz = capture["host_counter_mhz"]
    return {"status": 0, "info": "", "data": {
        "version_info": {"drv_version": capture["driver"]},
        "host_info": {"Host Computer Name": capture["host"],
                      "cpu_info": [{"Frequency": "" if mhz is None else f"{mhz:.6f}"}]}}}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-dir", "--collection-dir", required=True)
    print(json.dumps(describe(parser.parse_args().collection_dir)))
