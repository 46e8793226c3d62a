"""What users install: the install tree, the two packages, and all that is in them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from decimal import Decimal
from functools import cache
from pathlib import Path

from harness import PROGRAM, ROOT, SAMPLE, SANITIZED, Case, Export, main, one, skip_file

BUILD = Path(PROGRAM).resolve().parent
EXAMPLE = ROOT / "samples/library"
GLIBC = re.compile(r"(ld-linux.*|libc|libm|libdl|libpthread|librt)\.so")
AWAY = tempfile.TemporaryDirectory(prefix="msprof-parse-install-")
needs_dpkg = unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "the packages are made with dpkg's tools")


def run(*words, cwd=AWAY.name, umask=-1, **environment):
    """Runs outside the checkout, and gives stdout."""
    result = subprocess.run(list(map(str, words)), cwd=cwd, umask=umask, env=os.environ | environment,
                            capture_output=True, encoding="utf-8", timeout=600)
    if result.returncode:
        raise AssertionError(f"{words} exited {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


@cache
def installed(*words):
    """The tree is moved afterwards, so nothing in it may name its prefix."""
    folder = Path(tempfile.mkdtemp(dir=AWAY.name))
    run("cmake", "--install", BUILD, "--prefix", folder / "before", *words, umask=0o022)
    return (folder / "before").rename(folder / "prefix")


@cache
def package(generator, pattern):
    """Made under a strict umask, which must not reach the package."""
    folder = Path(AWAY.name, generator)
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder, umask=0o077)
    return one(folder, pattern)


@cache
def tarball():
    folder = Path(tempfile.mkdtemp(dir=AWAY.name))
    run("tar", "-xpf", package("TGZ", "*.tar.gz"), "-C", folder)
    return one(folder, "*")


@cache
def deb():
    run("dpkg-deb", "--extract", package("DEB", "*.deb"), "extracted")
    return Path(AWAY.name, "extracted/usr")


def libraries(binary):
    """Where the loader finds each library that is not glibc's, the indirect ones too."""
    return {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+?)(?: \(|\n)", run("ldd", binary))
            if not GLIBC.match(name)}


def commands():
    return re.findall(r"^  (\w+)", run(PROGRAM, "--help").split("Commands:")[1].split("\n\n")[0], re.M)


def options(command):
    """Each option of --help, as ("-o, --out-dir=DIR", what it does)."""
    text = run(PROGRAM, command, "--help").split("Options:")[1]
    return re.findall(r"^  ((?:-\w, )?--\S+)\s+(.+)", text, re.M)


class Tree:
    """What holds for every way to install. A subclass says where the files are."""

    def test_exports_the_sample(self):
        capture = self.sample()
        run(self.prefix() / "bin/msprof-parse", capture, "--type", "all")
        self.assertTrue(Export(capture).rows("op_summary") and Export(capture).query("SELECT * FROM TASK"))
        self.assertEqual(Export(capture).results(), self.export(SAMPLE).results())

    def test_has_one_program_and_its_documents(self):
        self.assertEqual(os.listdir(self.prefix() / "bin"), ["msprof-parse"])
        for name in ("man/man1/msprof-parse.1", "bash-completion/completions/msprof-parse",
                     "doc/msprof-parse/copyright", "doc/msprof-parse/install.md"):
            self.assertTrue((self.prefix() / "share" / name).is_file(), name)

    def test_everybody_can_read_it(self):
        self.assertEqual([path for path in self.prefix().rglob("*") if not path.stat().st_mode & 0o004], [])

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


class InstallTree(Tree, Case):
    prefix = staticmethod(installed)

    def drop_in(self):
        return installed("--component", "drop-in") / "tools/profiler"

    def test_the_drop_in_and_other_libraries_come_only_when_asked_for(self):
        self.assertEqual([path for path in installed().rglob("*") if path.name == "tools"
                          or ".so" in path.name and not path.name.startswith("libmsprof_parse")], [])
        self.assertEqual(os.listdir(self.drop_in().parents[1]), ["tools"])


@needs_dpkg
class Tarball(Tree, Case):
    prefix = staticmethod(tarball)

    def drop_in(self):
        return tarball() / "tools/profiler"

    def test_takes_only_glibc_from_the_machine(self):
        carried = (tarball() / "lib").resolve()
        for binary in (tarball() / "bin/msprof-parse", self.drop_in() / "bin/msprof",
                       one(tarball(), "**/libmsprof_parse.so")):
            self.assertEqual({path.parent for path in libraries(binary).values()}, {carried}, binary)
        self.assertEqual([name for name in os.listdir(carried) if GLIBC.match(name)], [])

    def test_each_library_has_its_notice_and_the_licences_that_it_cites(self):
        notices = tarball() / "share/doc/msprof-parse/third-party"
        names = libraries(tarball() / "bin/msprof-parse")
        self.assertIn("libsqlite3.so.0", names)
        for name in names:
            text = (notices / f"{name}.copyright").read_text()
            self.assertRegex(text, "(?i)copyright")
            for licence in re.findall(r"/usr/share/(common-licenses/[-.\w]*\w)", text):
                self.assertTrue((notices / licence).is_file(), licence)


@needs_dpkg
class Deb(Tree, Case):
    prefix = staticmethod(deb)

    def drop_in(self):
        return deb() / "lib/msprof-parse/tools/profiler"

    def test_depends_on_the_package_of_each_library_and_carries_none(self):
        depends = run("dpkg-deb", "--field", package("DEB", "*.deb"), "Depends")
        needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", deb() / "bin/msprof-parse"))
        owners = {line.split(":")[0] for name in needed
                  for line in run("dpkg-query", "--search", f"*/lib/*-linux-gnu/{name}").splitlines()
                  if not line.startswith("diversion")}
        self.assertEqual({entry.split()[0] for entry in depends.split(",")}, owners)
        self.assertEqual({path.name.split(".")[0] for path in deb().rglob("*.so*")}, {"libmsprof_parse"})


@unittest.skipUnless(shutil.which("groff"), "needs groff")
class ManPage(Case):
    def test_has_every_option_of_every_command(self):
        text = run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=500n", installed() / "share/man/man1/msprof-parse.1")
        sections = re.split(r"^   \S.*\n", text.split("\nCOMMANDS\n")[1].split("\nEXIT STATUS\n")[0], flags=re.M)[1:]
        self.assertEqual(len(sections), len(commands()) + 1)
        for command, section in zip([*commands(), "--export=on"], sections):
            self.assertIn(f"msprof-parse {command}", section)
            self.assertEqual(re.findall(r"^ {7}((?:-\w, )?--\S+)\s+(.+)", section, re.M),
                             options(command))

    def test_is_well_formed(self):
        result = subprocess.run(["groff", "-man", "-ww", "-z", installed() / "share/man/man1/msprof-parse.1"],
                                capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))


class Completion(Case):
    def complete(self, *words):
        """What Tab offers for the last word."""
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  'read -r _ _ function _ < <(complete -p msprof-parse); '
                  '"$function" "$1"; printf "%s\\n" "${COMPREPLY[@]}"')
        text = run("bash", "-c", script, installed() / "share/bash-completion/completions/msprof-parse",
                   installed() / "bin/msprof-parse", *words, cwd=self.scratch)
        return set(text.splitlines()) - {""}

    def names(self, command):
        return {re.search(r"--[\w-]+=?", option)[0] for option, _ in options(command)}

    def test_commands(self):
        self.assertEqual(self.complete(""), set(commands()))
        self.assertEqual(self.complete("su"), {"summary"})

    def test_every_option_of_every_command(self):
        for command in commands():
            self.assertEqual(self.complete(command, "--"), self.names(command), command)
        self.assertEqual(self.complete("--"), self.names("export") | self.names("--export=on"))

    def test_choices_are_those_that_the_program_takes(self):
        for command, option, *operands in (("export", "--type", "x"), ("info", "--format", "x"),
                                           ("summary", "--by", "x"), ("summary", "--format", "x"),
                                           ("report", "--format", "x", "--html=x"), ("op", "--view", "x")):
            refusal = self.run_program(command, *operands, f"{option}=?", code=2).stderr
            choices = set(re.search(r"takes (\S+), not", refusal)[1].split("|"))
            self.assertEqual(self.complete(command, option, ""), choices)
            self.assertEqual(self.complete(command, option, "="), choices)
        self.assertEqual(self.complete("summary", "--format", "=", "j"), {"json"})
        self.assertEqual(self.complete("--analyze", "="), {"on"})
        self.assertEqual(self.complete("export", "--jobs", ""), set())

    def test_paths(self):
        (self.scratch / "a job").mkdir()
        (self.scratch / "a.txt").touch()
        self.assertEqual(self.complete("host", "a"), {"a job", "a.txt"})
        self.assertEqual(self.complete("--analyze", "a"), {"a job", "a.txt"})
        self.assertEqual(self.complete("export", "-o", "a"), {"a job"})
        self.assertEqual(self.complete("--export", "=", "on", "--output", "=", "a"), {"a job"})


if __name__ == "__main__":
    if SANITIZED:
        skip_file("a sanitized build is not for installing")
    with AWAY:
        main()
