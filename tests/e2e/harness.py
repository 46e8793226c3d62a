"""What the end-to-end tests share: running the program and reading what it wrote."""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import unittest
from contextlib import closing
from decimal import Decimal
from pathlib import Path

from planted import START_US

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("MSPROF_PARSE_SHARED", ROOT.parent / "shared"))
PROGRAM = os.environ.get("MSPROF_PARSE", str(ROOT / "build/msprof-parse"))
SANITIZED = os.environ.get("MSPROF_PARSE_SANITIZE", "")
SAMPLE = ROOT / "samples/constructed-capture"
OUTPUT = "mindstudio_profiler_output"


def since_start(text):
    """A printed time, as microseconds from the start of a constructed capture."""
    return float(Decimal(text) - START_US)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def contents(folder):
    """Every file below the folder, hidden ones too."""
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file()}


def edit(path, change):
    """Rewrite a file, but not its .done twin."""
    path.write_bytes(change(path.read_bytes()))


def rewrite(path, change):
    """Rewrite a file as if the collector had written it so."""
    edit(path, change)
    Path(f"{path}.done").write_text(f"filesize:{path.stat().st_size}\n")


def remove(path):
    path.unlink()
    Path(f"{path}.done").unlink(missing_ok=True)


def one(folder, pattern):
    (path,) = Path(folder).glob(pattern)
    return path


class Export:
    """The outputs below one folder."""

    def __init__(self, root, stderr=""):
        self.root, self.folder, self.stderr = Path(root), Path(root, OUTPUT), stderr

    def rows(self, kind):
        return [row for path in self.folder.glob(f"{kind}_[0-9]*.csv") for row in read_csv(path)]

    def column(self, kind, name):
        return [row[name] for row in self.rows(kind)]

    def numbers(self, kind, name):
        return [float(text) for text in self.column(kind, name)]

    def events(self, layer=None, phase=None):
        events = json.loads(one(self.folder, "msprof_[0-9]*.json").read_bytes().decode())
        pids = {e["pid"] for e in events if e["name"] == "process_name" and e["args"]["name"] == layer}
        return [e for e in events if (not layer or e["pid"] in pids) and phase in (None, e["ph"])]

    def manifest(self):
        return json.loads((self.folder / "manifest.json").read_text())

    def query(self, sql):
        return query(one(self.root, "msprof_*.db"), sql)

    def analysis(self, name="communication"):
        return json.loads((self.root / f"analyze/{name}.json").read_text())

    def results(self):
        """The text without the manifest, which describes the input."""
        return {name: data for name, data in contents(self.folder).items() if name != "manifest.json"}


class RunExport(Export):
    """The same, with what the framework would have written."""

    def __init__(self, root, stderr=""):
        super().__init__(root, stderr)
        self.own = self.root / "ASCEND_PROFILER_OUTPUT"

    def table(self, name):
        return read_csv(self.own / f"{name}.csv")

    def trace(self, **wanted):
        events = json.loads((self.own / "trace_view.json").read_bytes().decode())
        return [event for event in events if wanted.items() <= event.items()]

    def arrows(self, name):
        """The start times of the slices at each flow's two ends."""
        starts = {event["id"]: event for event in self.trace(name=name, ph="s")}
        return sorted((since_start(starts[end["id"]]["ts"]), since_start(end["ts"]))
                      for end in self.trace(name=name, ph="f"))


class Case(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(prefix="msprof-parse-test-"))
        self.addCleanup(shutil.rmtree, self.scratch)

    def fresh(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def run_program(self, *words, code=0, **options):
        options = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, timeout=300) | options
        result = subprocess.run([PROGRAM, *map(str, words)], encoding="utf-8", **options)
        self.assertEqual(result.returncode, code, result.stderr)
        return result

    def answer(self, *words, code=0, **options):
        return json.loads(self.run_program(*words, "--format", "json", code=code, **options).stdout)

    def export(self, capture, *words, code=0):
        """`capture` is a folder, or a planted capture still to be written."""
        path, out = capture if isinstance(capture, Path) else capture.write(self.fresh()), self.fresh()
        return RunExport(out, self.run_program(path, "-o", out, *words, code=code).stderr)

    def sample(self, name="PROF"):
        return Path(shutil.copytree(SAMPLE, self.fresh() / name))

    def generate(self, script, *words, source=None, **options):
        out = self.fresh()
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        subprocess.run([sys.executable, ROOT / "tests/generators" / script, *filter(None, [source]), out,
                        *words, *flags],
                       check=True, stdout=subprocess.DEVNULL)
        return out

    def training(self, **options):
        """The folder of a constructed job."""
        return self.generate("make_training.py", **dict(seed=1, ranks=1, steps=2, layers=2) | options)

    def unpack(self, archive):
        out = self.fresh()
        with tarfile.open(SHARED / f"{archive}.tar.xz") as tar:
            tar.extractall(out)
        return out

    def assert_says(self, text, *parts):
        """One line holds all the parts."""
        self.assertTrue(any(all(part in line for part in parts) for line in text.splitlines()),
                        f"no line with {parts} in:\n{text}")


def skip_file(reason):
    print(f"skipped: {reason}")
    sys.exit(77)


def main(needs_shared=False):
    if needs_shared and not (SHARED / "corpus").is_dir():
        skip_file(f"{SHARED} is not here")
    unittest.main()
