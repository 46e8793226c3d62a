#!/usr/bin/env python3
"""Hold each folder of src/ to the includes that docs/architecture.md allows it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def violations():
    rows = re.findall(r"^\| `(\w+)` \|[^|]*\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
    allowed = {folder: {folder, "msprof_parse", *re.findall(r"\w+", others)} for folder, others in rows}
    for path in sorted(ROOT.glob("src/**/*.[ch]")):
        folder = path.relative_to(ROOT).parts[1]
        for included in re.findall(r'^#include "([^"]*)"', path.read_text(), re.M):
            if included.split("/")[0] not in allowed.get(folder, ()):
                yield f"{path.relative_to(ROOT)}: {folder} may not include {included}"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or None)
