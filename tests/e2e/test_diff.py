"""`diff` and its gates."""

import json
import subprocess
from pathlib import Path

import make_optune as made
from harness import PROGRAM, ROOT, Case, main, one
from manual import blocks
from planted import Planted


def stepped(kernels, steps=2, pause=0):
    """Each step runs the (name, duration, shape) kernels back to back, after a pause."""
    capture, time, task = Planted(), 100, 0
    for step in range(1, steps + 1):
        start, time = time, time + pause
        for name, duration, shape in kernels:
            capture.kernel(name, time, duration, task := task + 1, shape=shape)
            time += duration
        capture.step(step, start, time)
    return capture


BASE = [("mm", 800, (8, 8)), ("mm", 100, (2, 2)), ("add", 98, (8,)), ("tiny", 2, (1,))]


class Diff(Case):
    def path(self, side):
        return side if isinstance(side, Path) else side.write(self.fresh())

    def diff(self, base, new, *words, code=0):
        return self.answer("diff", self.path(base), self.path(new), *words, code=code)

    def saved(self, side, *words):
        path = self.fresh() / "baseline.json"
        path.write_text(self.run_program("summary", self.path(side), "--format=json", *words).stdout)
        return path

    def test_a_job_passes_against_itself_its_summary_and_another_seed(self):
        job = self.training(ranks=2)
        for base in (job, self.saved(job)):
            answer = self.diff(base, job, "--fail-above=0", "--fail-op-above=0")
            self.assertEqual({op["change_us"] for op in answer["operators"]}, {0})
        self.assertFalse(
            self.diff(job, self.training(ranks=2, seed=2), "--fail-above=10", "--fail-op-above=10")["failed"]
        )

    def test_a_slow_rank_fails_and_its_operators_are_named(self):
        base, slow = self.training(ranks=2), self.training(ranks=2, slow_rank=1)
        top = self.answer("summary", base)["captures"][1]["top_ops"][0]["name"]
        for sides in ((base, slow), [one(job, "PROF_*_2026*001_*") for job in (base, slow)]):
            self.assert_says(self.run_program("diff", *sides, "--fail-above", "10", code=4).stdout, "Culprits", top)
        self.assert_says(
            self.run_program("diff", base, slow, "--fail-op-above=20", "--format=csv", code=4).stderr, "Culprits", top
        )
        self.run_program("diff", slow, base, "--fail-above", "10")
        self.run_program("diff", base, slow)

    def test_operators_match_by_name_and_shape_and_count_per_step(self):
        new = [("mm", 800, (8, 8)), ("mm", 150, (2, 2)), ("fused", 20, (8,)), ("tiny", 2, (1,))]
        answer = self.diff(stepped(BASE), stepped(new, steps=5))
        self.assertEqual(
            [
                (op["name"], op["shape"], op["status"], op["change_us"], op["effect_percent"])
                for op in answer["operators"][:4]
            ],
            [
                ("add", "8", "vanished", -98, -9.8),
                ("mm", "2,2", "slower", 50, 5),
                ("fused", "8", "new", 20, 2),
                ("mm", "8,8", "same", 0, 0),
            ],
        )
        self.assertEqual([answer[key] for key in ("metric", "base_us", "new_us")], ["step_us", 1000, 972])

    def test_the_gate_on_operators_has_a_floor(self):
        noisy = stepped([*BASE[:3], ("tiny", 4, (1,))])
        self.diff(stepped(BASE), noisy, "--fail-op-above=10")
        self.assertEqual(
            self.diff(stepped(BASE), noisy, "--fail-op-above=10", "--noise-floor=0.1", code=4)["culprits"], ["tiny"]
        )
        self.diff(stepped(BASE), stepped([("mm", 800, (9, 9)), *BASE[1:]]), "--fail-op-above=10")
        self.assertEqual(
            self.diff(stepped(BASE), stepped([*BASE, ("extra", 50, (1,))]), "--fail-op-above=10", code=4)["culprits"],
            ["extra"],
        )

    def test_idle_time_counts_in_a_step(self):
        answer = self.diff(stepped(BASE), stepped([*BASE[:3], ("tiny", 3, (1,))], pause=200), "--fail-above=10", code=4)
        self.assertEqual(answer["culprits"], [])
        self.assert_says("\n".join(answer["verdict"]), "idle time")

    def test_a_large_change_in_idle_time_is_named_without_a_gate(self):
        def verdict(base, new):
            return "\n".join(self.diff(base, new)["verdict"])
        self.assert_says(verdict(stepped(BASE), stepped(BASE, pause=200)), "Most of the growth is idle time")
        self.assert_says(verdict(stepped(BASE, pause=200), stepped(BASE)), "Most of the saving is idle time")
        self.assertNotIn("idle", verdict(stepped(BASE, pause=200), stepped(BASE, pause=201)))
        self.assertNotIn("idle", verdict(stepped([*BASE, ("extra", 500, (1,))]), stepped(BASE)))

    def test_without_steps_the_gate_is_on_kernel_time(self):
        sides = [Planted(), Planted()]
        for capture, duration in zip(sides, (100, 111)):
            capture.kernel("k", 50, duration, 1)
        self.assertEqual(self.diff(*sides, "--fail-above=10", code=4)["metric"], "kernel_us")
        self.diff(*sides, "--fail-above=11")

    def test_sides_that_cannot_be_compared_get_a_warning(self):
        other_chip, level0, stepless = stepped(BASE), stepped(BASE), Planted()
        other_chip.info["platform_version"] = "7"
        level0.sample |= {"profLevel": "l0"}
        stepless.kernel("k", 50, 10, 1)
        for new, words in ((other_chip, "another chip"), (level0, "level 0"), (stepless, "has steps")):
            self.assert_says(
                self.run_program("diff", self.path(stepped(BASE)), self.path(new)).stderr, "warning", words
            )

    def test_a_window_on_a_capture_and_on_a_saved_summary(self):
        base = stepped(BASE, steps=3)
        for saved in (self.saved(base), self.saved(base, "--step=2-3")):
            answer = self.diff(saved, base, "--step=2-3")
            self.assertEqual((answer["change_percent"], answer["warnings"]), (0, []))
        self.assertIn(
            "raw capture", self.run_program("diff", self.saved(base), self.path(base), "--time=0-500", code=1).stderr
        )

    def test_a_gate_never_passes_on_nothing(self):
        good, file = self.path(stepped(BASE)), self.fresh() / "baseline.json"
        whole = self.saved(good).read_text()
        for text, cause in ((whole[:len(whole) // 2], "not valid JSON"), ("", "empty"), ('{"a": 1}', "not a summary"),
                            (whole.replace('"format_version": 1', '"format_version": 99'), "later msprof-parse"),
                            (whole.replace("computing_us", "x"), "computing_us")):
            file.write_text(text)
            self.assert_says(
                self.run_program("diff", file, good, "--fail-above=1", code=1).stderr, "baseline.json", cause
            )
        idle = Planted()
        idle.launch("never ran", 5, 2, 1)
        self.assertIn("no kernel ran", self.run_program("diff", good, self.path(idle), code=1).stderr)
        self.assertIn("no capture", self.run_program("diff", good, self.fresh(), code=1).stderr)

    def test_each_released_format_of_the_baseline_opens(self):
        baselines = sorted((ROOT / "tests/stored").glob("summary-v*.json"))
        self.assertTrue(baselines)
        for baseline in baselines:
            answer = self.diff(baseline, self.sample(), "--fail-above=0")
            (saved,) = json.loads(baseline.read_text())["captures"]
            self.assertAlmostEqual(answer["base_us"], saved["step_us"], 2)
            self.assertEqual({op["status"] for op in answer["operators"]}, {"same"})

    def test_markdown_keeps_names_as_text(self):
        text = self.run_program("diff", self.path(stepped(BASE)), self.path(stepped([("a|b <i> @all", 5, (1,))])),
                                "--format=markdown").stdout
        self.assertIn(r"| a\|b \<i\> @&#8203;all | 1 | new |", text)

    def test_operator_tuning_files(self):
        base, slow, simulated = (
            self.fresh() / name for name in ("visualize_data.bin", "visualize_data.bin", "trace.json")
        )
        for path, duration in ((base, 20.0), (slow, 23.0)):
            path.write_bytes(made.container({made.BASIC: made.basic(duration=duration)}))
        simulated.write_bytes(made.encode(made.timeline()))
        answer = self.diff(base, slow.parent, "--fail-above=10", code=4)
        self.assertEqual(
            [answer[key] for key in ("metric", "change_percent", "culprits")], ["duration_us", 15, ["add_custom"]]
        )
        self.diff(base, slow, "--fail-above=20")
        self.assertGreater(self.diff(simulated, simulated, "--fail-above=0")["base_us"], 0)
        self.assertIn("each other", self.run_program("diff", base, self.sample(), code=1).stderr)

    def test_tuning_files_count_and_the_table_beside_them_does_not(self):
        folder = self.fresh()
        (folder / "visualize_data.bin").write_bytes(made.container({made.BASIC: made.basic(duration=20.0)}))
        (folder / "OpBasicInfo.csv").write_text("Op Name,Op Type,Task Duration(us),Device Id\nadd,vector,7,0\n")
        answer = self.diff(folder, folder / "visualize_data.bin")
        self.assertEqual((answer["metric"], answer["base_us"]), ("duration_us", 20))
        (folder / "broken.bin").write_bytes(made.container({made.BASIC: made.basic()})[:30])
        answer = self.diff(folder, folder / "visualize_data.bin", "--fail-above=5", code=3)
        self.assertEqual(answer["gate"], "incomplete")
        self.assert_says(answer["caveats"][0], "Left out", "base side", "damaged")

    def test_the_recipe_in_the_manual(self):
        save, gate = blocks("ci.md", "sh")[:2]
        folder = self.fresh()

        def shell(script, job):
            (folder / "profile").unlink(missing_ok=True)
            (folder / "profile").symlink_to(job)
            return subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True,
                                  env={"PATH": f"{Path(PROGRAM).parent}:/usr/bin:/bin"}).returncode

        self.assertEqual(shell(save, self.training(ranks=2)), 0)
        self.assertEqual(shell(gate, self.training(ranks=2, seed=2)), 0)
        self.assertEqual(shell(gate, self.training(ranks=2, slow_rank=0)), 4)
        self.assertIn("FAIL", (folder / "perf/diff.md").read_text())
        self.assertTrue((folder / "perf/report.html").stat().st_size)


if __name__ == "__main__":
    main()
