"""Options, exit codes, jobs of several captures, and `info`."""

import os
import pty
import shutil

from harness import OUTPUT, SAMPLE, Case, Export, contents, main, one


class Usage(Case):
    def test_help_and_version(self):
        self.assertIn("export", self.run_program("--help").stdout)
        self.assertIn("--out-dir", self.run_program("export", "--help").stdout)
        self.assertRegex(self.run_program("--version").stdout, r"^msprof-parse \d+\.\d+\.\d+\n$")

    def test_wrong_usage_exits_2_and_names_the_fault(self):
        capture = self.sample()
        for words, fault in (
                ([], "PATH"), ([capture, "--nonsense"], "--nonsense"), ([capture, "-o"], "-o"),
                ([capture, "-o", ""], "-o"), ([capture, "--jobs", "0"], "--jobs"),
                ([capture, "--type", "xml"], "xml"), ([capture, "--only", "op_sumary"], "op_summary"),
                ([capture, "--type", "db", "--gzip"], "--gzip"), (["--export=on"], "--output"),
                ([f"--output={capture}"], "-o DIR"), (["--export=maybe"], "maybe"),
                (["--export=on", f"--output={capture}", "--gzip"], "--gzip"),
                (["--analyze=on", f"--output={capture}", "--rule=x"], "communication_matrix")):
            with self.subTest(words):
                self.assert_says(self.run_program(*words, code=2).stderr, "error", fault)
        self.assertEqual(contents(capture), contents(SAMPLE))

    def test_nothing_to_read_exits_1(self):
        (self.scratch / "a.tar").touch()
        for path, cause in (("absent", "No such file"), ("a.tar", "no archive"), (".", "no capture")):
            self.assert_says(self.run_program(self.scratch / path, code=1).stderr, cause)

    def test_export_is_text_into_the_capture_by_default(self):
        capture = self.sample()
        self.run_program(capture)
        self.assertEqual(sorted(p.name for p in capture.iterdir()), ["device_0", "host", OUTPUT])
        self.assertEqual(Export(capture).results(), self.export(SAMPLE).results())
        self.assertLessEqual(contents(SAMPLE).items(), contents(capture).items())

    def test_out_dir_leaves_the_input_alone(self):
        capture = self.sample()
        self.export(capture, "--type", "all", "--analyze")
        self.assertEqual(contents(capture), contents(SAMPLE))

    def test_only(self):
        self.assertEqual(sorted(self.export(SAMPLE, "--only", "op_summary,timeline").results()),
                         ["msprof_20260101000000.json", "op_summary_20260101000000.csv"])

    def test_msprof_flags_write_the_database_with_the_text(self):
        both, alone = self.sample(), self.sample()
        self.run_program("--export=on", f"--output={both}")
        self.run_program("--export=on", "--type=db", "--output", alone)
        for capture in (both, alone):
            self.assertEqual(Export(capture).query("SELECT count(*) FROM COMPUTE_TASK_INFO"), [(116,)])
        self.assertIn("op_summary_20260101000000.csv", Export(both).results())
        self.assertEqual(Export(alone).results(), {})

    def test_analyze_rules_and_types(self):
        for words, expected in (
                ([], ["communication.json", "communication_analyzer.db", "communication_matrix.json"]),
                (["--type=db"], ["communication_analyzer.db"]),
                (["--rule=communication"], ["communication.json", "communication_analyzer.db"])):
            capture = self.sample()
            self.run_program("--analyze=on", f"--output={capture}", *words)
            self.assertEqual(sorted(contents(capture / "analyze")), [*expected, "manifest.json"])
            self.assertFalse((capture / OUTPUT).exists())

    def test_quiet_keeps_only_warnings(self):
        capture = self.sample()
        (capture / "host/data/aging.novelty.slice_0").write_bytes(b"x")
        result = self.run_program(capture, "--quiet")
        self.assertEqual((result.stdout, result.stderr), ("", ""))
        (capture / "host/end_info").unlink()
        self.assert_says(self.run_program(capture, "-q", code=3).stderr, "warning", "end_info")

    def test_colour_needs_a_terminal_and_honours_no_color(self):
        self.assertNotIn("\033", self.run_program("absent", code=1).stderr)
        for setting, coloured in (("", True), ("1", False)):
            ours, theirs = pty.openpty()
            self.run_program("absent", code=1, stderr=theirs,
                             env=os.environ | dict(TERM="xterm", NO_COLOR=setting))
            self.assertEqual(b"\033[" in os.read(ours, 4096), coloured)
            os.close(ours), os.close(theirs)


class Jobs(Case):
    def test_each_rank_keeps_its_place_and_its_rank(self):
        job, out = self.training(ranks=4, layers=1), self.fresh()
        status = self.run_program(job, "-o", out, "--jobs", 4).stdout
        for rank, capture in enumerate(sorted(job.iterdir())):
            self.assert_says(status, "complete", capture.name, f"rank {rank}")
            self.assertEqual(Export(out / capture.name).manifest()["rank"], rank)
            self.assertEqual(Export(out / capture.name).results(), self.export(capture).results())

    def test_a_bad_rank_does_not_stop_the_rest(self):
        job = self.training(ranks=3, layers=1)
        good, bad, also_good = sorted(job.iterdir())
        for data in bad.glob("*/data"):
            shutil.rmtree(data)
        status = self.run_program(job, code=3).stdout
        self.assert_says(status, "failed", bad.name)
        self.assertTrue(Export(good).rows("op_summary") and Export(also_good).rows("op_summary"))
        self.run_program("--export=on", f"--output={job}", code=0)
        self.run_program("--export=on", f"--output={bad}", code=1)

    def test_captures_with_one_name_do_not_overwrite_each_other(self):
        out = self.fresh()
        self.run_program(self.sample(), self.sample(), "-o", out)
        self.assertEqual(len(list(out.glob(f"*/{OUTPUT}/manifest.json"))), 2)


class Info(Case):
    def test_it_describes_the_capture_and_writes_nothing(self):
        capture = self.sample()
        text = self.run_program("info", capture).stdout
        for parts in (("chip", "Atlas A2"), ("driver", "467992"), ("rank", "0"), ("kernels", "116"),
                      ("began", "2026-01-01T00:00:00Z"), ("device_0", "stars_soc.data")):
            self.assert_says(text, *parts)
        self.assertIn(",complete,Atlas A2/A3,467992,0,", self.run_program("info", capture, "--format=csv").stdout)
        self.assertEqual(contents(capture), contents(SAMPLE))

    def test_it_shows_damage(self):
        capture = self.sample()
        one(capture, "device_0/data/stars_soc*slice_0").write_bytes(b"")
        self.assert_says(self.run_program("info", capture, code=3).stdout, "damage", "stars_soc")
        damaged, whole = self.answer("info", capture, SAMPLE, code=3)["captures"]
        self.assertEqual((damaged["status"], whole["status"]), ("partial", "complete"))
        self.assertIn("emptied", damaged["diagnostics"][0]["cause"])


if __name__ == "__main__":
    main()
