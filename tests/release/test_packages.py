"""Each package of build/packages, and a build from a git URL, installed away from the checkout."""

import os
import platform
import re
import sys
import tempfile
import unittest
from functools import cache
from pathlib import Path

from harness import ROOT, Case, one
from installing import AWAY, DropIn, Library, Program, libraries, run

PACKAGES = ROOT / "build/packages"
MACHINE = platform.machine()
DEBIAN_NAMES = {"x86_64": "amd64", "aarch64": "arm64"}


def place(name):
    return Path(tempfile.mkdtemp(prefix=name, dir=AWAY.name))


@cache
def tarball(machine=MACHINE):
    folder = place(f"tarball-{machine}")
    run("tar", "-xpf", one(PACKAGES, f"*{machine}.tar.gz"), "-C", folder)
    return one(folder, "*")


@cache
def deb(machine=MACHINE):
    folder = place(f"deb-{machine}")
    run("dpkg-deb", "--extract", one(PACKAGES, f"*{DEBIAN_NAMES[machine]}.deb"), folder)
    return folder / "usr"


@cache
def rpm(machine=MACHINE):
    folder = place(f"rpm-{machine}")
    run("rpm", "--install", "--nodeps", "--noscripts", "--ignorearch", "--badreloc", f"--dbpath={folder}/db",
        f"--relocate=/usr={folder}/usr", one(PACKAGES, f"*{machine}.rpm"))
    return folder / "usr"


@cache
def environment():
    folder = place("environment")
    run(sys.executable, "-m", "venv", folder, umask=0o022)
    run(folder / "bin/pip", "install", "--no-index", f"--find-links={PACKAGES}", "msprof-parse", umask=0o022)
    return folder


@cache
def built_from_git():
    folder = place("git")
    run("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), folder / "source")
    run("cmake", "-S", folder / "source", "-B", folder / "build", "-DCMAKE_BUILD_TYPE=None")
    run("cmake", "--build", folder / "build", "--parallel", os.cpu_count())
    run("cmake", "--install", folder / "build", "--prefix", folder / "prefix", umask=0o022)
    return folder / "prefix"


class Tarball(Program, Library, DropIn, Case):
    prefix = staticmethod(tarball)

    def drop_in(self):
        return tarball() / "tools/profiler"

    def test_takes_only_glibc_from_the_machine(self):
        for binary in ("bin/msprof-parse", "tools/profiler/bin/msprof", "lib/libmsprof_parse.so"):
            self.assertEqual(libraries(tarball() / binary), {}, binary)

    def test_needs_no_glibc_after_2_17(self):
        for machine in DEBIAN_NAMES:
            for binary in ("bin/msprof-parse", "lib/libmsprof_parse.so"):
                needs = run("readelf", "--version-info", tarball(machine) / binary)
                self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs))), 17, (machine, binary))

    def test_each_library_has_its_notice_and_the_licences_that_it_cites(self):
        notices = tarball() / "share/doc/msprof-parse/third-party"
        linked = {path.stem for path in ROOT.glob(f"build/release/{MACHINE}/sysroot/debian/lib/*.a")}
        self.assertIn("libsqlite3", linked)
        for name in linked - {"libnewer_glibc"}:
            (notice,) = notices.glob({"libz": "zlib1g"}.get(name, name.removesuffix("_s")) + "*")
            self.assertRegex(notice.read_text(), "(?i)copyright")
            for licence in re.findall(r"/usr/share/(common-licenses/[-.\w]*\w)", notice.read_text()):
                self.assertTrue((notices / licence).is_file(), licence)


class SystemPackage(Program, Library, DropIn):
    def drop_in(self):
        return self.prefix() / "lib/msprof-parse/tools/profiler"

    def test_holds_the_program_of_the_tarball_for_each_machine(self):
        for machine in DEBIAN_NAMES:
            self.assertTrue((self.prefix(machine) / "bin/msprof-parse").read_bytes()
                            == (tarball(machine) / "bin/msprof-parse").read_bytes(), machine)


class Deb(SystemPackage, Case):
    prefix = staticmethod(deb)


class Rpm(SystemPackage, Case):
    prefix = staticmethod(rpm)


class Wheel(Program, DropIn, Case):
    prefix = staticmethod(environment)

    def drop_in(self):
        return environment() / "tools/profiler"

    def test_pip_takes_the_other_wheel_for_the_other_machine(self):
        for machine in DEBIAN_NAMES:
            target = self.fresh()
            run(environment() / "bin/pip", "install", "--no-index", f"--find-links={PACKAGES}", "--only-binary=:all:",
                f"--platform=manylinux2014_{machine}", f"--target={target}", "msprof-parse")
            self.assertTrue((target / "bin/msprof-parse").read_bytes()
                            == (tarball(machine) / "bin/msprof-parse").read_bytes(), machine)


class FromGit(Program, Case):
    prefix = staticmethod(built_from_git)


if __name__ == "__main__":
    with AWAY:
        unittest.main()
