"""What holds for every way to install. A test class says where the files are, in prefix() and drop_in()."""

import json
import os
import re
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from harness import ROOT, SAMPLE, Export, one

EXAMPLE = ROOT / "samples/library"
GLIBC = re.compile(r"(ld-linux.*|libc|libm|libdl|libpthread|librt)\.so")
AWAY = tempfile.TemporaryDirectory(prefix="msprof-parse-install-")


def run(*words, cwd=AWAY.name, umask=-1, **environment):
    """Runs outside the checkout, and gives stdout."""
    result = subprocess.run(list(map(str, words)), cwd=cwd, umask=umask, env=os.environ | environment,
                            capture_output=True, encoding="utf-8", timeout=600)
    if result.returncode:
        raise AssertionError(f"{words} exited {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def libraries(binary):
    """Where the loader finds each library that is not glibc's, the indirect ones too."""
    return {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+?)(?: \(|\n)", run("ldd", binary))
            if not GLIBC.match(name)}


class Program:
    def test_exports_the_sample(self):
        capture = self.sample()
        run(self.prefix() / "bin/msprof-parse", capture, "--type", "all")
        self.assertTrue(Export(capture).rows("op_summary") and Export(capture).query("SELECT * FROM TASK"))
        self.assertEqual(Export(capture).results(), self.export(SAMPLE).results())

    def test_has_one_program_and_its_documents(self):
        self.assertEqual([path.name for path in self.prefix().glob("bin/msprof*")], ["msprof-parse"])
        for name in ("man/man1/msprof-parse.1", "bash-completion/completions/msprof-parse",
                     "doc/msprof-parse/copyright", "doc/msprof-parse/install.md"):
            self.assertTrue((self.prefix() / "share" / name).is_file(), name)

    def test_everybody_can_read_it(self):
        self.assertEqual([path for path in self.prefix().rglob("*") if not path.stat().st_mode & 0o004], [])


class Library:
    def assert_example_works(self, program, **environment):
        out, expected = self.fresh(), self.export(SAMPLE)
        rows = [row for row in expected.rows("op_summary") if row["Task Type"] != "COMMUNICATION"]
        longest = max(rows, key=lambda row: Decimal(row["Task Duration(us)"]))
        self.assertEqual(run(program, self.sample(), out, **environment),
                         f"{len(rows)} kernels; the longest is {longest['Op Name']}, "
                         f"at {Decimal(longest['Task Duration(us)']) * 1000:.0f} ns\n")
        self.assertEqual(Export(out).results(), expected.results())

    def test_the_example_builds_with_cmake(self):
        run("cmake", "-S", EXAMPLE, "-B", self.scratch, f"-DCMAKE_PREFIX_PATH={self.prefix()}")
        run("cmake", "--build", self.scratch)
        self.assertIn(self.prefix().resolve(),
                      libraries(self.scratch / "longest_kernel")["libmsprof_parse.so.0"].parents)
        self.assert_example_works(self.scratch / "longest_kernel")

    def test_the_example_builds_with_pkg_config(self):
        folder = one(self.prefix(), "**/pkgconfig")
        flags = run("pkg-config", "--cflags", "--libs", "msprof_parse", PKG_CONFIG_PATH=str(folder)).split()
        run("cc", "-Wall", "-Wextra", "-Werror", EXAMPLE / "longest_kernel.c", *flags, "-o", self.scratch / "example")
        self.assert_example_works(self.scratch / "example", LD_LIBRARY_PATH=str(folder.parent))


class DropIn:
    def test_torch_npu_would_accept_the_drop_in(self):
        program = (self.drop_in() / "bin/msprof").resolve()
        script = Path(str(program).split("tools")[0], "tools/profiler/profiler_tool/analysis/msprof/msprof.py")
        self.assertEqual([path.stat().st_mode & 0o003 for path in (program, script)], [0o001, 0o001])
        self.assertIn("text(which will also export the database)", run(program, "--help"))

    def test_mindspore_asks_the_drop_in_about_the_host(self):
        capture = self.sample()
        answer = json.loads(run(sys.executable, self.drop_in() / "profiler_tool/analysis/interface/get_msprof_info.py",
                                "-dir", capture / "host"))
        facts = json.loads((capture / "host/info.json").read_text())
        self.assertEqual(answer["status"], 0)
        self.assertEqual(answer["data"]["version_info"]["drv_version"], facts["drvVersion"])
        self.assertEqual(float(answer["data"]["host_info"]["cpu_info"][0]["Frequency"]),
                         float(facts["CPU"][0]["Frequency"]))

    def test_mindspore_exports_through_the_drop_in(self):
        script = self.drop_in() / "profiler_tool/analysis/msprof/msprof.py"
        step = self.export(SAMPLE, "--step", "1").column("op_summary", "Op Name")
        self.assertTrue(0 < len(step) < len(self.export(SAMPLE).rows("op_summary")))
        for what in ("timeline", "summary"):
            capture = self.sample()
            run(sys.executable, script, "export", what, "-dir", capture,
                "--model-id", 4294967295, "--iteration-id", 1, "--iteration-count", 1)
            self.assertEqual(Export(capture).column("op_summary", "Op Name"), step)
            self.assertTrue(Export(capture).events("Ascend Hardware", "X"))
        capture = self.sample()
        run(sys.executable, script, "export", "db", "-dir", capture)
        self.assertTrue(Export(capture).query("SELECT * FROM TASK"))
        self.assertFalse(Export(capture).rows("op_summary"))
        run(self.drop_in() / "bin/msprof", "--analyze=on", "--rule=communication,communication_matrix",
            f"--output={capture}")
        self.assertTrue(Export(capture).analysis() and Export(capture).analysis("communication_matrix"))
