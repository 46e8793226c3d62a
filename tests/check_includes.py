#!/usr/bin/env python3
"""Hold src/ to the rules of docs/architecture.md, and the docs to the files that there are."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src"
SYSTEM_CALL = re.compile(r"(?<![\w.>])(l?stat|access|realpath|f?open|opendir)\((?!located)")
# The files of `msprof op` are the vendor's too, and tools/optune is their reader.
MAY_SPELL = ["export", "read/import", "query", "verify", "tools/optune"]
VENDORS_UNIT = re.compile(r"\w\((ns|us|ms|s|%|[KMG]?B(/s)?|MHz)\)")
SQL = re.compile(r"\b(SELECT .* FROM|CREATE (TABLE|INDEX|VIEW)|INSERT INTO|PRAGMA|\w+ (INTEGER|NUMERIC|TEXT))\b")
TOKEN = re.compile(r'''/\*.*?\*/|//[^\n]*|'(?:\\.|[^'\\])+'|((?:"(?:\\.|[^"\\])*"\s*)+)''', re.S)


def sources():
    return {str(path.relative_to(SOURCE)): path.read_text() for path in sorted(SOURCE.glob("**/*.[ch]"))}


def is_within(name, folders):
    return any(name.startswith(f"{folder}/") for folder in folders)


def includes(code):
    return re.findall(r'^#include "([^"]*)"', code, re.M)


def circles():
    """A .c and its .h are one module."""
    modules = graphlib.TopologicalSorter()
    for source, code in sources().items():
        module = source[:-2]
        modules.add(module, *sorted({name[:-2] for name in includes(code)} - {module}))
    try:
        modules.prepare()
    except graphlib.CycleError as error:
        yield "modules include each other: " + " -> ".join(reversed(error.args[1]))


def violations():
    rows = re.findall(r"^\| `([\w/]+)` \|[^|]*\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M)
    allowed = {folder: {folder, "msprof_parse", *re.findall(r"[\w/]+", others)} for folder, others in rows}
    for name, code in sources().items():
        folder = next((folder for folder in allowed if is_within(name, [folder])), None)
        for included in includes(code):
            if not is_within(included, allowed.get(folder, ())):
                yield f"src/{name}: {folder} may not include {included}"
        if is_within(name, ["read", "pipeline"]):
            for call in SYSTEM_CALL.findall(code):
                yield f"src/{name}: {call} cannot see into an archive; give it located(path), from io/mounts.h"


def literals(code):
    """Adjacent ones are joined, as the compiler joins them."""
    return [re.sub(r'"\s*"', "", found.strip()[1:-1]) for found in TOKEN.findall(code) if found]


def vendors_words():
    """A column is known by its unit, or by standing in a header that export/ writes."""
    texts = {name: literals(code) for name, code in sources().items()}
    headers = [text.split(",") for name in texts if is_within(name, ["export"]) for text in texts[name]]
    columns = {column for header in headers if len(header) > 2 for column in header
               if re.fullmatch(r"[A-Z]\w*([ _]\w+)+", column)}
    for name in texts:
        for text in () if is_within(name, MAY_SPELL) else texts[name]:
            if VENDORS_UNIT.search(text) or SQL.search(text) or columns.intersection(text.split(",")):
                yield f'src/{name}: only {", ".join(MAY_SPELL)} may spell SQL or a vendor\'s column: "{text}"'


def repeated_structs():
    first = {}
    for name, code in sources().items():
        for struct in re.findall(r"\bstruct (\w+) \{", TOKEN.sub("", code)):
            if struct in first:
                yield f"src/{name}: struct {struct} is also defined in src/{first[struct]}"
            first[struct] = name


def missing_files():
    """A page may name a source by the end of its path."""
    paths = [f"/{path.relative_to(ROOT)}" for top in ("src", "include", "tests", "samples", "docs", ".ci")
             for path in [ROOT / top, *(ROOT / top).rglob("*")]]
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        for name in re.findall(r"`([\w./-]+)`", page.read_text()):
            is_ours = re.search(r"^(src|tests|samples|\.ci)/[^A-Z]*$|^docs/.*\.md$|\w\.[ch]$", name)
            if is_ours and not any(path.endswith("/" + name.rstrip("/")) for path in paths):
                yield f"{page.relative_to(ROOT)}: there is no {name}"


if __name__ == "__main__":
    sys.exit("\n".join([*violations(), *circles(), *vendors_words(), *repeated_structs(), *missing_files()]) or None)
