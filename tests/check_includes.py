#!/usr/bin/env python3
"""Hold each folder of src/ to the includes that docs/architecture.md allows it, and refuse circles."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src"
# Each of these closes a circle. The list may only shrink.
TOLERATED = {("export/exporter", "export/export"), ("export/timeline/timeline", "export/timeline/events"),
             ("export/timeline/timeline", "export/timeline/metadata"), ("io/files", "io/mounts")}
SYSTEM_CALL = re.compile(r"(?<![\w.>])(l?stat|access|realpath|f?open|opendir)\((?!located)")


def is_within(name, folders):
    return any(name.startswith(f"{folder}/") for folder in folders)


def includes(path):
    return re.findall(r'^#include "([^"]*)"', path.read_text(), re.M)


def circles():
    """A .c and its .h are one module."""
    modules = graphlib.TopologicalSorter()
    for path in sorted(SOURCE.glob("**/*.[ch]")):
        module = str(path.relative_to(SOURCE))[:-2]
        others = sorted({name[:-2] for name in includes(path)} - {module})
        modules.add(module, *(other for other in others if (module, other) not in TOLERATED))
    try:
        modules.prepare()
    except graphlib.CycleError as error:
        yield "modules include each other: " + " -> ".join(reversed(error.args[1]))


def violations():
    rows = re.findall(r"^\| `([\w/]+)` \|[^|]*\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
    allowed = {folder: {folder, "msprof_parse", *re.findall(r"[\w/]+", others)} for folder, others in rows}
    for path in sorted(SOURCE.glob("**/*.[ch]")):
        name = str(path.relative_to(SOURCE))
        folder = next((folder for folder in allowed if is_within(name, [folder])), None)
        for included in includes(path):
            if not is_within(included, allowed.get(folder, ())):
                yield f"src/{name}: {folder} may not include {included}"
        if is_within(name, ["read", "pipeline"]):
            for call in SYSTEM_CALL.findall(path.read_text()):
                yield f"src/{name}: {call} cannot see into an archive; give it located(path), from io/mounts.h"


if __name__ == "__main__":
    sys.exit("\n".join([*violations(), *circles()]) or None)
