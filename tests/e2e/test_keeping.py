"""An export never destroys what it cannot make again."""

import json
import os
import random
import shutil
import subprocess

from harness import OUTPUT, PROGRAM, SAMPLE, Case, Export, contents, edit, main, one
from planted import all_reduce
from planted_run import Run

STAMP, ASIDE, OWN = "20260101000000", ".set-aside", "ASCEND_PROFILER_OUTPUT"
SUMMARY = f"{OUTPUT}/op_summary_{STAMP}.csv"


def small_run():
    capture = all_reduce()
    capture.kernel("first", 300, 10, 1, launched=40)
    capture.kernel("second", 400, 10, 1, launched=60)
    run = Run(capture)
    run.op("op", 5, 70)
    return run


def set_aside(root):
    return {os.path.basename(name): data for name, data in contents(root / ASIDE).items()}


def without_fingerprints(root):
    """The manifest as the first release wrote it."""
    manifest = Export(root).manifest()
    manifest["files"] = [{key: file[key] for key in ("name", "kind", "rows")} for file in manifest["files"]]
    (root / OUTPUT / "manifest.json").write_text(json.dumps(manifest))


class Keeping(Case):
    def note(self, *words, code=0):
        (line,) = [line for line in self.run_program(*words, code=code).stderr.splitlines() if "make again" in line]
        self.assertTrue(line.startswith("note: "))
        return line

    def test_what_can_be_made_again_is_replaced_in_silence(self):
        run = small_run().write(self.fresh())
        for words in (["--type", "all", "--analyze"], ["--gzip"], ["--block-dim"], ["--time", "350-"], []):
            self.assertNotIn("make again", self.run_program(run, *words).stderr)
            self.assertNotIn("make again", self.run_program(one(run, "PROF_*"), *words).stderr)
        self.assertEqual(list(run.rglob(ASIDE)), [])

    def test_the_frameworks_files_outlive_their_raw_data_whoever_wrote_them(self):
        for is_ours in (True, False):
            run = small_run().write(self.fresh())
            self.run_program(run)
            if not is_ours:
                (run / OWN / "manifest.json").unlink()
            before = contents(run / OWN)
            before.pop("manifest.json", None)
            shutil.rmtree(run / "FRAMEWORK")
            self.note(run)
            self.assertLessEqual(before.items(), contents(run / OWN).items())
            for words in (["--gzip"], ["--time", "350-"], []):
                self.assert_says(self.note(run, *words), "trace_view.json", "left in place")
                self.assertEqual([path.read_bytes() for path in (run / OWN).glob("trace_view*")],
                                 [before["trace_view.json"]])

    def test_another_tools_files_stay_if_they_hold_more_and_otherwise_move(self):
        capture, ours = self.sample(), self.export(SAMPLE).results()
        (capture / OUTPUT).mkdir()
        task_time = ours[f"task_time_{STAMP}.csv"]
        richer = {"task_time_20250101000000.csv": task_time + task_time.splitlines(True)[-1]}
        poorer = {"op_summary_20250101000000.csv": b"theirs", "msprof_slice_0_1.json": b"[]", "manifest.json": b"{}",
                  "api_statistic_1.csv": ours[f"api_statistic_{STAMP}.csv"].replace(b",", b", "),
                  "api_statistic_2.csv": ours[f"api_statistic_{STAMP}.csv"].replace(b",", b",  ")}
        unrelated = {"notes.txt": b"mine", "op_summary_1.xlsx": b"mine", "op_summary_final.csv": b"mine"}
        for name, data in (richer | poorer | unrelated).items():
            (capture / OUTPUT / name).write_bytes(data)
        self.assert_says(self.note(capture), "task_time_20250101000000.csv left in place",
                         f"moved to {capture}/{ASIDE}/1")
        del ours[f"task_time_{STAMP}.csv"]
        self.assertEqual(Export(capture).results(), ours | richer | unrelated)
        self.assertEqual(set_aside(capture), poorer)
        self.assertIn("task_time", [entry["kind"] for entry in Export(capture).manifest()["absent"]])

    def test_an_edit_of_the_same_size_is_kept_even_after_an_export_that_passed_it_by(self):
        for is_first_release in (False, True):
            capture = self.sample()
            self.run_program(capture)
            if is_first_release:
                without_fingerprints(capture)
                os.utime(capture / OUTPUT / "manifest.json", (0, 0))
            edit(capture / SUMMARY, lambda data: data.replace(b"aclnn", b"ACLNN", 1))
            edited = (capture / SUMMARY).read_bytes()
            self.run_program(capture, "--type", "db")
            self.assert_says(self.note(capture, "--only", "op_summary", "--gzip"), f"op_summary_{STAMP}.csv moved")
            self.assertEqual(set_aside(capture), {os.path.basename(SUMMARY): edited})

    def test_damage_leaves_the_whole_results_in_place(self):
        for is_first_release in (False, True):
            capture = self.sample()
            self.run_program(capture, "--type", "all")
            if is_first_release:
                without_fingerprints(capture)
            before = Export(capture).results(), one(capture, "*.db").read_bytes()
            edit(one(capture, "device_0/data/stars_soc*slice_0"), lambda data: data[:len(data) // 2 + 1])
            self.note(capture, "--type", "all", code=3)
            self.assertEqual((Export(capture).results(), one(capture, "*.db").read_bytes()), before)
            listed = {file["name"]: file for file in Export(capture).manifest()["files"]}
            self.assertTrue(listed[SUMMARY]["from_earlier_export"])

    def test_a_file_that_the_first_release_carried_past_the_loss_of_its_raw_data_is_kept(self):
        capture = self.sample()
        self.run_program(capture)
        whole = (capture / SUMMARY).read_bytes()
        shutil.rmtree(capture / "host")
        self.run_program(capture, "--type", "db", code=3)
        without_fingerprints(capture)
        self.note(capture, code=3)
        self.assertIn(whole, contents(capture).values())

    def test_the_results_of_another_capture_never_stay(self):
        small, large = sorted(self.training(ranks=2).glob("PROF*"))
        out = self.export(large, "--type", "all").root
        before = {os.path.basename(name): data for name, data in contents(out).items()}
        self.assertNotIn("left in place", self.note(small, "-o", out, "--step", 1))
        self.assertEqual(Export(out).results(), self.export(small, "--step", 1).results())
        self.assertEqual(list(out.glob("*.db")), [])
        self.assertEqual(set_aside(out)[f"msprof_{STAMP}.db"], before[f"msprof_{STAMP}.db"])

    def test_a_file_left_from_a_window_says_so(self):
        capture = self.sample()
        self.run_program(capture, "--step", 1, "--type", "all", "--perfetto")
        for _ in range(2):
            self.assert_says(self.run_program(capture).stderr, "note", "--step 1", ".db", "perfetto")
            windows = {file["kind"]: file["window"] for file in Export(capture).manifest()["files"]}
            self.assertEqual((windows["database"], windows["op_summary"]), ("--step 1", None))
        self.assertEqual(self.run_program(capture, "--type", "all", "--perfetto").stderr, "")

    def test_a_link_in_place_of_the_aside_folder_is_refused(self):
        capture, elsewhere = self.sample(), self.fresh()
        self.run_program(capture)
        (capture / SUMMARY).write_text("mine")
        (capture / ASIDE).symlink_to(elsewhere)
        before = contents(capture)
        self.assert_says(self.run_program(capture, code=1).stderr, ASIDE, "symbolic link")
        self.assertEqual((contents(capture), contents(elsewhere)), (before, {}))

    def test_no_two_exports_lose_a_byte_that_could_not_be_written_again(self):
        choices = [["--type", "all"], ["--type", "db"], ["--gzip"], ["--only", "op_summary,trace_view"], []]
        extras = [["--analyze"], ["--perfetto"], ["--time", "350-"], ["--block-dim"]]
        raw = ["FRAMEWORK", "PROF_*/host", "PROF_*/host/data", "PROF_*/device_0", "PROF_*/device_0/data",
               "PROF_*/host/data/*slice_0", "PROF_*/device_0/data/*slice_0", "PROF_*/*/*info*", "profiler_info*"]
        source, rescued = small_run().write(self.fresh()), 0
        for seed in range(54):
            with self.subTest(seed=seed):
                rng, run = random.Random(seed), self.fresh() / source.name
                first, second = (sum(rng.sample(extras, rng.randrange(3)), rng.choice(choices)) for _ in range(2))
                shutil.copytree(source, run)
                root = rng.choice([run, self.fresh()])
                place = [] if root == run else ["-o", root]
                self.run_program(run, *first, *place)
                if seed % 4 == 0:
                    for manifest in root.rglob("manifest.json"):  # as if another tool had written it all
                        manifest.unlink()
                gone = rng.choice(sorted(run.glob(raw[seed % len(raw)])))
                shutil.rmtree(gone) if gone.is_dir() else gone.unlink()
                before = {name: data for name, data in contents(root).items() if not name.endswith("manifest.json")}
                again = self.fresh()
                self.try_program(run, *first, "-o", again)
                said = self.try_program(run, *second, *place)
                possible, after = set(contents(again).values()), set(contents(root).values())
                self.assertEqual([name for name, data in before.items() if data not in possible | after], [])
                rescued += "make again" in said
        self.assertGreater(rescued, 15)

    def try_program(self, *words):
        result = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True)
        self.assertIn(result.returncode, (0, 1, 3), result.stderr)
        return result.stderr


if __name__ == "__main__":
    main()
