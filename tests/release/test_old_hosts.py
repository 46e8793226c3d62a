"""Both packaged programs, each in a root that holds only glibc 2.17, do what this machine's build does."""

import gzip
import os
import platform
import re
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from harness import PROGRAM, ROOT, SAMPLE, SHARED, one

MACHINES = ("x86_64", "aarch64")
SCRATCH = tempfile.TemporaryDirectory(prefix="msprof-parse-old-hosts-")
INPUT = Path(SCRATCH.name, "here/in")
needs_shared = unittest.skipUnless((SHARED / "corpus").is_dir(), f"{SHARED} is not here")


def make_root(machine):
    """Gives the command that starts the program in it, in a folder that follows."""
    root, sysroot = Path(SCRATCH.name, machine), ROOT / f"build/release/{machine}/sysroot"
    shutil.copytree(sysroot / "lib64", root / "lib64", symlinks=True, ignore=shutil.ignore_patterns("*.a", "locale"))
    shutil.copytree(sysroot / "usr/lib64/gconv", root / "usr/lib64/gconv")
    (root / "lib").symlink_to("lib64")
    (root / "tmp").mkdir()
    with tarfile.open(one(ROOT / "build/packages", f"*{machine}.tar.gz")) as tar:
        tar.extractall(root / "opt")
    program = [f"/{one(root, 'opt/*/bin/msprof-parse').relative_to(root)}"]
    if machine != platform.machine():
        shutil.copy(shutil.which(f"qemu-{machine}-static"), root / "qemu")
        program.insert(0, "/qemu")
    return lambda folder: ["unshare", f"--root={root}", f"--wd=/{folder.name}", *program]


def content(path):
    """Two versions of SQLite may lay out one database differently, two CPUs compress differently, and a workbook
    holds the time."""
    if path.suffix == ".gz":
        return gzip.decompress(path.read_bytes())
    if path.name == "manifest.json":
        return re.sub(rb'(\.gz", .*)"bytes": \d+, "crc32": \d+', rb"\1", path.read_bytes())
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            return [(sql, kind == "table" and database.execute(f'SELECT * FROM "{name}"').fetchall())
                    for kind, name, sql in database.execute("SELECT type, name, sql FROM sqlite_master").fetchall()]
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return {name: book.read(name) for name in book.namelist() if name.startswith("xl/")}
    return path.read_bytes()


def generate(generator, name, *words):
    subprocess.run([sys.executable, ROOT / f"tests/generators/make_{generator}.py", INPUT / name, *map(str, words)],
                   check=True, stdout=subprocess.DEVNULL)
    return INPUT / name


def unpack(archive, name):
    with tarfile.open(archive) as tar:
        tar.extractall(INPUT / name, [member for member in tar if not member.name.startswith("expected")])
    return INPUT / name


def capture_commands(path):
    return [("export", path, "-o", "out", "--type", "all", "--analyze", "--perfetto"),
            ("summary", path, "--format", "json")]


class OldHosts(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.starts = {"here": lambda folder: [PROGRAM]} | {machine: make_root(machine) for machine in MACHINES}

    def setUp(self):
        INPUT.mkdir(parents=True)
        for side in self.starts:
            self.addCleanup(shutil.rmtree, Path(SCRATCH.name, side, "in"), ignore_errors=True)

    def outcome(self, side, words):
        with tempfile.TemporaryDirectory(dir=Path(SCRATCH.name, side)) as name:
            folder = Path(name)
            result = subprocess.run([*self.starts[side](folder), *words, "--quiet"], cwd=folder, capture_output=True)
            return {"exit": result.returncode, "stdout": result.stdout, "stderr": result.stderr} | {
                str(path.relative_to(folder)): content(path) for path in folder.rglob("*") if path.is_file()}

    def differences(self, command):
        words = [f"../in/{word.relative_to(INPUT)}" if isinstance(word, Path) else word for word in command]
        wanted = self.outcome("here", words)
        found = [] if wanted["exit"] in (0, 3) else [f"{words}: {wanted['stderr']}"]
        for machine in MACHINES:
            got = self.outcome(machine, words)
            if names := sorted(name for name in wanted | got if wanted.get(name) != got.get(name)):
                found.append(f"{machine} {words}: {names} {got['stderr'][-300:]}")
        return found

    def assert_alike(self, commands):
        for machine in MACHINES:
            shutil.copytree(INPUT, Path(SCRATCH.name, machine, "in"), copy_function=os.link)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            found = sum(pool.map(self.differences, commands), [])
        self.assertFalse(found, "\n".join(found))
        print(f"{len(commands)} commands agree")

    def test_the_roots_hold_glibc_2_17_and_no_other(self):
        for machine in MACHINES:
            self.assertEqual({path.resolve().name for path in Path(SCRATCH.name, machine).rglob("libc.so*")},
                             {"libc-2.17.so"})

    def test_every_command_and_library(self):
        sample = Path(shutil.copytree(SAMPLE, INPUT / "sample"))
        job = generate("training", "job", "--seed=1", "--ranks=4", "--steps=3", "--layers=2", "--slow-rank=1")
        archives = [Path(shutil.make_archive(INPUT / "packed", kind, INPUT, "sample"))
                    for kind in ("zip", "gztar", "bztar", "xztar")]
        table = INPUT / "kernel_details.csv"
        table.write_text("Name,Type,Start Time(us),Duration(us)\n矩阵乘,MatMul,10,5\n", encoding="gbk")
        self.assert_alike([
            *capture_commands(sample), *capture_commands(job), *(("summary", path) for path in archives),
            ("export", sample, "-o", "out", "--gzip"), ("summary", sample, "--xlsx", "book.xlsx"),
            ("summary", table, "--encoding", "GBK"), ("info", sample), ("bench", sample),
            ("report", job, "--html", "page.html"), ("cluster", job, "--format", "json"),
            ("diff", *sorted(job.iterdir())[:2], "--format", "json"),
            ("diff", *sorted(job.iterdir())[:2], "--html", "page.html"), ("advise", job, "--format", "json"),
            ("query", job, "select rank, type, median(duration_us) from kernels group by 1, 2", "--format", "csv"),
            ("host", generate("ftrace", "trace.txt", "--megabytes=2"), "--format", "json"),
            ("op", generate("optune", "op"), "--format", "json")])

    @needs_shared
    def test_the_corpus(self):
        cases = [unpack(path, path.name.split(".")[0]) / "input" for path in SHARED.glob("corpus/*.tar.xz")]
        self.assert_alike([command for case in cases for command in capture_commands(case)])

    @needs_shared
    def test_real_files(self):
        killed, ftrace, optune, sweep = (unpack(SHARED / f"field/{name}.tar.xz", name)
                                         for name in ("killed", "ftrace", "optune", "sweep"))
        self.assert_alike([*capture_commands(killed), ("bench", sweep, "--format", "json"),
                           *(("host", path, "--format", "json") for path in ftrace.rglob("*") if path.is_file()),
                           *(("op", path, "--format", "json") for path in optune.rglob("*.bin"))])


if __name__ == "__main__":
    with SCRATCH:
        unittest.main()
