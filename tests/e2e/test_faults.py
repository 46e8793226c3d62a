"""Failures of the system, signals, and rivals: no crash, no partial file, and the last export intact."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import OUTPUT, PROGRAM, ROOT, SANITIZED, Case, contents, main, one, skip_file
from planted import all_reduce
from planted_loop import Loop
from planted_model import Model, kernels
from planted_run import Run

EXPORT = ("--type=all", "--analyze", "--perfetto", "--jobs=1")
SPARSENESS = 1 if os.environ.get("MSPROF_PARSE_EVERY_FAULT") else 7  # of the allocations that are tried


def small_run(duration):
    capture = all_reduce()
    capture.kernel("k", 300, duration, 1, launched=40)
    run = Run(capture)
    run.op("op", 5, 50)
    return run


def in_place(root):
    return not_set_aside(contents(root))


def not_set_aside(everything):
    """With manifests rid of the note that says where the other files went."""
    files = {name: data for name, data in everything.items() if not name.startswith(".set-aside/")}
    for name in [name for name in files if name.endswith("manifest.json")]:
        manifest = json.loads(files[name])
        manifest["diagnostics"] = [line for line in manifest["diagnostics"] if "make again" not in line["cause"]]
        files[name] = json.dumps(manifest).encode()
    return files


def by_folder(files):
    """Each folder of outputs is replaced as a whole. The database goes with the capture's."""
    folders = {}
    for name, data in files.items():
        folders.setdefault(os.path.dirname(name) or OUTPUT, {})[name] = data
    return folders


class Faults(Case):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.library = Path(folder.name, "inject.so")
        subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-O1", "-o", cls.library,
                        ROOT / "tests/faults/inject.c", "-ldl"], check=True)

    def setUp(self):
        super().setUp()
        self.input = small_run(20).write(self.fresh())
        self.earlier = self.export(small_run(10), *EXPORT).root
        self.old, self.new = in_place(self.earlier), in_place(self.export(self.input, *EXPORT).root)

    def inject(self, call, at, words, signal_number=0):
        """Runs over a copy of the earlier export; OUT in the words is that folder."""
        out = Path(shutil.copytree(self.earlier, self.fresh() / "out", copy_function=os.link))
        variables = dict(
            LD_PRELOAD=str(self.library), INJECT_CALL=call, INJECT_AT=str(at), INJECT_SIGNAL=str(signal_number)
        )
        result = subprocess.run([PROGRAM, *(str(word).replace("OUT", str(out)) for word in words)], capture_output=True,
                                text=True, timeout=120, env=os.environ | variables)
        everything = contents(out)
        lost = [name for name, data in self.before.items() if data not in everything.values()]
        self.assertEqual([name for name in lost if not name.endswith("manifest.json")], [], f"{call} {at}")
        shutil.rmtree(out.parent)
        return result, not_set_aside(everything)

    def at_every(self, call, check, words=None, signal_number=0, stride=1):
        words = words or (self.input, "-o", "OUT", *EXPORT)
        self.before = contents(self.earlier)
        stride *= SPARSENESS if call == "allocation" else 1
        calls = int(re.search(r"calls: (\d+)", self.inject(call, 0, words)[0].stderr)[1])
        print(f"{words[0] if isinstance(words[0], str) else 'export'}: {calls} of {call}")

        def attempt(at):
            result, files = self.inject(call, at, words, signal_number)
            try:
                check(result, files)
            except AssertionError as error:
                return f"{call} {at} of {calls}: exit {result.returncode}, {result.stderr!r}: {str(error)[:300]}"

        self.assertGreater(calls, 0)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            self.assertEqual(list(filter(None, pool.map(attempt, range(1, calls + 1, stride))))[:5], [])

    def assert_whole_folders(self, files):
        old, new = by_folder(self.old), by_folder(self.new)
        self.assertEqual(sorted(files), sorted(self.old))
        for folder, held in by_folder(files).items():
            self.assertTrue(held in (old[folder], new[folder]), folder)

    def clear_error_or_success(self, result, files):
        self.assert_whole_folders(files)
        if result.returncode == 0:
            self.assertTrue(files == self.new)
        else:
            self.assertEqual(result.returncode, 1)
            self.assertRegex(
                result.stderr, "error: .*(out of memory|read failed|No space left|disk is full|Input/output error)"
            )

    def test_every_allocation(self):
        self.at_every("allocation", self.clear_error_or_success)

    def test_every_read_write_and_rename(self):
        for call in ("read", "write", "rename"):
            self.at_every(call, self.clear_error_or_success)

    def test_a_database_large_enough_for_us_to_write_its_pages(self):
        capture = all_reduce()
        for number in range(1, 400):
            capture.kernel("k", 300 + 10 * number, 5, number, launched=40 + 10 * number)
        words = (capture.write(self.fresh()), "--type=db", "--jobs=1")
        self.earlier = self.export(*words).root
        self.old = self.new = in_place(self.earlier)
        for call in ("read", "write"):
            self.at_every(call, self.clear_error_or_success, (*words, "-o", "OUT"))

    def test_every_thread(self):
        self.at_every("thread", lambda result, files: self.assertTrue((result.returncode, files) == (0, self.new)),
                      (self.input, "-o", "OUT", *EXPORT, "--jobs=4"))

    def test_every_allocation_and_write_of_a_report(self):
        def check(result, files):
            self.assertIn(result.returncode, (0, 1))
            self.assertEqual("error: " in result.stderr, result.returncode == 1)
            self.assertTrue(files.pop("page.html", b"</html>\n").endswith(b"</html>\n"))
            self.assertTrue(files == self.old)

        for call in ("allocation", "write", "rename"):
            self.at_every(call, check, ("report", self.input, "--html", "OUT/page.html", "--jobs=1"))

    def test_allocations_and_writes_of_the_page_of_a_diff(self):
        sides = [self.fresh() / "saved.json", Loop([2, 2, 2], marked=True).write(self.fresh())]
        sides[0].write_text(json.dumps(self.answer("summary", Loop([1, 1], marked=True).write(self.fresh()))))
        words, page = ("diff", *sides, "--fail-above=5", "--jobs=1", "--html"), self.fresh() / "page.html"
        self.run_program(*words, page, code=4)

        def check(result, files):
            self.assertIn(result.returncode, (1, 4))
            self.assertEqual("error: " in result.stderr, result.returncode == 1)
            self.assertTrue(files.pop("page.html", None) == (page.read_bytes() if result.returncode == 4 else None))
            self.assertTrue(files == self.old)

        for call, stride in (("allocation", 11), ("write", 1), ("rename", 1)):
            self.at_every(call, check, (*words, "OUT/page.html"), stride=stride)

    def test_allocations_and_a_full_stdout_of_a_query(self):
        words = ("query", self.input, "select k.name, median(k.duration_us), count(o.name) from kernels k "
                 "left join operators o on o.id = k.operator_id group by 1", "--format=csv", "--jobs=1")
        whole = self.run_program(*words).stdout

        def check(result, files):
            self.assertIn(result.returncode, (0, 1))
            if result.returncode:
                self.assertRegex(result.stderr, "error: .*out of memory")
            else:
                self.assertEqual(result.stdout, whole)

        self.at_every("allocation", check, words, stride=13)  # most are SQLite's own
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.run_program(*words, stdout=full, code=1).stderr)

    def test_allocations_and_a_full_stdout_of_advice(self):
        norm = kernels("Pow ReduceMean Add Rsqrt Mul MatMulV2", gap=20)
        capture = Model().loop(lambda model, _: model.work(norm, late=True)).write(self.fresh())
        words = ("advise", capture, "--fail-on=unfused-rms-norm", "--jobs=1")
        whole = self.run_program(*words, code=4).stdout

        def check(result, files):
            if result.returncode == 1:
                self.assertRegex(result.stderr, "error: .*out of memory")
            else:
                self.assertEqual((result.returncode, result.stdout), (4, whole))

        self.at_every("allocation", check, words, stride=11)
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.run_program(*words, stdout=full, code=1).stderr)

    def test_answers_from_exported_files_and_archives_are_whole_or_say_that_they_are_not(self):
        capture = Loop([1, 1, 2, 1], marked=True, pause=23).write(self.fresh())
        exported = self.export(capture, "--type=all").root
        archive = shutil.make_archive(self.fresh() / "job", "gztar", capture)
        self.earlier = self.fresh()
        for words, stride in ((("summary", one(exported, f"{OUTPUT}/op_summary_*")), 3),
                              (("summary", one(exported, f"{OUTPUT}/msprof_*.json")), 3),
                              (("summary", one(exported, "msprof_*.db")), 17),
                              (("summary", exported / OUTPUT), 11), (("summary", archive), 1), (("bench", capture), 3)):
            words = (*words, "--format=json", "--jobs=1")
            whole = self.run_program(*words).stdout

            def check(result, _):
                if result.returncode:
                    self.assertIn(result.returncode, (1, 3))
                    self.assertRegex(result.stderr, "(?i)(error|warning).*(memory|output error|read failed|space)")
                else:
                    self.assertEqual(result.stdout, whole)

            with self.subTest(words[1]):
                self.at_every("allocation", check, words, stride=stride)
                for call in ("read", "write") if words[1] == archive else ("read",):
                    self.at_every(call, check, words)

    def test_verify_never_passes_a_difference_or_leaves_files(self):
        capture = small_run(20).capture.write(self.fresh())
        self.run_program(capture, "--only=op_summary")
        (capture / OUTPUT / "manifest.json").unlink()
        table = one(capture, f"{OUTPUT}/op_summary_*")
        table.write_text(table.read_text().replace(",20.000,", ",21.000,"))
        before = contents(capture)

        def check(result, _):
            self.assertIn(result.returncode, (1, 3, 4))
            self.assertTrue(result.returncode == 4 or "error: " in result.stderr or "warning: " in result.stderr)

        for call, stride in (("allocation", 23), ("read", 1), ("write", 1)):
            self.at_every(call, check, ("verify", capture, "--jobs=1"), stride=stride)
        self.assertTrue(contents(capture) == before)

    def test_a_failed_read_without_an_earlier_export_gives_what_there_is(self):
        self.earlier, codes = self.fresh(), set()

        def check(result, files):
            codes.add(result.returncode)
            self.assertEqual("unreadable (Input/output error)" in result.stderr, result.returncode == 3)
            self.assertIn(f"{OUTPUT}/manifest.json", files)

        self.at_every("read", check, (self.input, "-o", "OUT", "--only=timeline", "--jobs=1"))
        self.assertEqual(codes, {0, 3})

    def test_a_polite_signal_at_every_step(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            def check(result, files):
                self.assertEqual(result.returncode, -number)
                self.assert_whole_folders(files)

            for call in ("read", "write", "rename"):
                self.at_every(call, check, signal_number=number)

    def test_a_kill_at_every_step(self):
        def check(result, files):
            self.assertEqual(result.returncode, -signal.SIGKILL)
            named = {name: data for name, data in files.items() if "/." not in name}
            self.assertEqual(sorted(named), sorted(self.old))
            for name, data in named.items():
                self.assertTrue(data in (self.old[name], self.new[name]), name)

        for call in ("write", "rename"):
            self.at_every(call, check, signal_number=signal.SIGKILL)

    def test_the_next_export_clears_up_after_a_kill(self):
        killing = os.environ | dict(
            LD_PRELOAD=str(self.library), INJECT_CALL="rename", INJECT_AT="2", INJECT_SIGNAL="9"
        )
        self.run_program(self.input, "-o", self.earlier, *EXPORT, code=-9, env=killing)
        self.assertGreater(len(contents(self.earlier)), len(self.old))
        self.run_program(self.input, "-o", self.earlier, *EXPORT)
        self.assertEqual(in_place(self.earlier), self.new)

    def test_exports_at_once(self):
        runs = [subprocess.Popen([PROGRAM, self.input, "-o", self.earlier, "--quiet", *EXPORT]) for _ in range(8)]
        self.assertEqual([run.wait() for run in runs], [0] * 8)
        self.assertEqual(in_place(self.earlier), self.new)

    def test_a_closed_or_full_stdout(self):
        closed = subprocess.run(["sh", "-c", '"$@" >&-', "sh", PROGRAM, self.input, "-o", self.earlier, *EXPORT],
                                capture_output=True, text=True)
        self.assertEqual(closed.returncode, 1)
        self.assertIn("cannot write to stdout", closed.stderr)
        self.assertEqual(in_place(self.earlier), self.new)
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.run_program("summary", self.input, stdout=full, code=1).stderr)
        reading, writing = os.pipe()
        os.close(reading)
        self.assertEqual(self.run_program("summary", self.input, stdout=writing, code=-signal.SIGPIPE).stderr, "")
        os.close(writing)

    def test_links_at_the_outputs_names_are_not_written_through(self):
        elsewhere = self.fresh()
        (elsewhere / "precious").write_text("kept")
        for name in (*self.old, "page.html"):
            (self.earlier / name).unlink(missing_ok=True)
            (self.earlier / name).symlink_to(elsewhere / "precious")
        self.run_program(self.input, "-o", self.earlier, *EXPORT)
        self.run_program("report", self.input, "--html", self.earlier / "page.html")
        self.assertLessEqual(self.new.items(), in_place(self.earlier).items())
        (one(self.input, "PROF_*") / OUTPUT).symlink_to(elsewhere)
        self.assert_says(self.run_program(self.input, code=1).stderr, OUTPUT, "symbolic link", "-o")
        self.assertEqual(contents(elsewhere), {"precious": b"kept"})


if __name__ == "__main__":
    if SANITIZED:
        skip_file("the sanitizers need their own allocator")
    main()
