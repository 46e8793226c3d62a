"""What a build from source installs: the tree, the man page and the completion."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from functools import cache
from pathlib import Path

from harness import PROGRAM, SANITIZED, Case, main, skip_file
from installing import AWAY, DropIn, Library, Program, run

BUILD = Path(PROGRAM).resolve().parent


@cache
def installed(*words):
    """The tree is moved afterwards, so nothing in it may name its prefix."""
    folder = Path(tempfile.mkdtemp(dir=AWAY.name))
    run("cmake", "--install", BUILD, "--prefix", folder / "before", *words, umask=0o022)
    return (folder / "before").rename(folder / "prefix")


def commands():
    return re.findall(r"^  (\w+)", run(PROGRAM, "--help").split("Commands:")[1].split("\n\n")[0], re.M)


def options(command):
    """Each option of --help, as ("-o, --out-dir=DIR", what it does)."""
    text = run(PROGRAM, command, "--help").split("Options:")[1]
    return re.findall(r"^  ((?:-\w, )?--\S+)\s+(.+)", text, re.M)


class InstallTree(Program, Library, DropIn, Case):
    prefix = staticmethod(installed)

    def drop_in(self):
        return installed("--component", "drop-in") / "tools/profiler"

    def test_the_drop_in_and_other_libraries_come_only_when_asked_for(self):
        self.assertEqual([path for path in installed().rglob("*") if path.name == "tools"
                          or ".so" in path.name and not path.name.startswith("libmsprof_parse")], [])
        self.assertEqual(os.listdir(self.drop_in().parents[1]), ["tools"])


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
