"""A gate compares like with like, never passes on what it did not judge, and accuses no healthy card."""

import json
import shutil
import subprocess
import sys

from harness import PROGRAM, ROOT, Case, main
from planted_loop import BODY, Loop

DAY = 86400


class Gates(Case):
    def folder(self, **loops):
        """Each loop in a folder of that name."""
        root = self.fresh()
        for name, loop in loops.items():
            loop.write(root / name)
        return root

    def job(self, *loops):
        root = self.fresh()
        for place, loop in enumerate(loops):
            loop.write(root, f"PROF_{place}")
        return root

    def diff(self, base, new, *words, code=0):
        sides = [self.job(side) if isinstance(side, Loop) else side for side in (base, new)]
        return self.answer("diff", *sides, *(words or ["--fail-above=5"]), code=code)

    def cluster(self, job, code=0):
        return self.answer("cluster", job, "--fail-on-slow", code=code)

    def saved(self, path, *words):
        file = self.fresh() / "baseline.json"
        file.write_text(json.dumps(self.answer("summary", path, *words)))
        return file

    def assert_verdict(self, answer, *parts):
        self.assert_says("\n".join(answer["verdict"]), *parts)


def ranks(factors, steps=4, **details):
    return [Loop([factor] * steps, **dict(marked=True, rank=rank, device=rank) | details)
            for rank, factor in enumerate(factors) if factor]


class LikeWithLike(Gates):
    def test_fewer_and_slower_iterations_fail(self):
        answer = self.diff(Loop([1] * 10), Loop([1.25] * 6), code=4)
        self.assertEqual([answer[key] for key in ("per", "base_us", "new_us")], ["iteration", 1000, 1250])
        self.assert_verdict(answer, "Unequal counts", "10 iterations", "6")
        self.assert_verdict(self.diff(Loop([1] * 6), Loop([1] * 10)), "Unequal counts")

    def test_an_iteration_that_gains_kernels_fails(self):
        answer = self.diff(Loop([1] * 10), Loop([1] * 7, body=[*BODY, ("cast", 100)]), code=4)
        self.assertEqual((answer["change_percent"], answer["culprits"]), (10, ["cast"]))

    def test_a_prologue_neither_dilutes_nor_hides(self):
        load = [("load", 3000)]
        same = self.diff(Loop([1] * 20, prologue=load), Loop([1] * 8, prologue=load),
                         "--fail-above=0", "--fail-op-above=0")
        self.assertEqual({op["status"] for op in same["operators"]}, {"same"})
        slower = self.diff(Loop([1] * 8, prologue=load), Loop([1.06] * 9, prologue=load), code=4)
        self.assertEqual(slower["new_us"], 1060)
        self.diff(Loop([1] * 8, prologue=load), Loop([1] * 9, prologue=[("load", 4000)]), code=4)

    def test_counts_that_cannot_be_divided_do_not_pass(self):
        base, cut = Loop([list(BODY)]), Loop([list(BODY[:2])])
        self.assert_verdict(self.diff(base, cut, code=1), "cannot pass", "3 kernels", "2")
        self.assert_verdict(self.diff(base, cut, "-q"), "Not like with like")

    def test_a_first_baseline_is_divided_by_its_counts(self):
        file = self.saved(self.job(Loop([1] * 10)))
        old = json.loads(file.read_text())
        old["captures"][0]["steps"] = []
        del old["captures"][0]["outside_free_us"]
        file.write_text(json.dumps(old))
        self.assertEqual(self.diff(file, Loop([1.25] * 6), code=4)["change_percent"], 25)
        self.diff(file, Loop([1] * 6))

    def test_warm_up_and_strays_are_set_aside_and_habits_are_not(self):
        for marked in (False, True):
            base = Loop([3, 2] + [1] * 22, marked)
            answer = self.diff(base, Loop([3, 2, 1, 1, 1, 4] + [1] * 6, marked))
            self.assertEqual(answer["change_percent"], 0)
            self.assert_verdict(answer, "Set aside", "2 warm-up", "1 outlier", "With them")
            self.diff(base, Loop([1, 1, 1, 1, 1, 1, 1, 2] * 3, marked), code=4)
            self.diff(base, Loop([1] * 20 + [2] * 4, marked), code=4)
            self.diff(Loop([1] * 6, marked), Loop([1, 1, 2, 1, 1, 1], marked), code=4)

    def test_warm_up_is_taken_out_of_the_operator_that_had_it(self):
        first = [("mm", 600), ("add", 2000), ("norm", 300)]
        base = Loop([first] + [1] * 30, True)
        self.diff(base, Loop([first] + [1] * 5, True), "--fail-op-above=1")
        slower = Loop([first] + [[("mm", 600), ("add", 130), ("norm", 300)]] * 40, True)
        self.assertEqual(self.diff(base, slower, "--fail-op-above=25", code=4)["culprits"], ["add"])

    def test_a_side_that_ran_several_sizes_is_called_a_mixture(self):
        verdict = self.diff(Loop([1] * 10 + [2] * 10), Loop([1.5] * 20))["verdict"]
        (said,) = [line for line in verdict if "not one population" in line]
        self.assert_says(said, "base side's iterations", "2 groups, around 1000.0 and 2000.0 us")

    def test_the_interval_does_not_decide(self):
        base = Loop([0.9, 1.1] * 3, True, pause=0)
        answer = self.diff(base, Loop([0.96, 1.16] * 3, True, pause=0), code=4)
        self.assertTrue(answer["low_percent"] < 0 < 5 < answer["change_percent"] < answer["high_percent"])
        self.assert_verdict(answer, "limit lies inside")
        self.assertFalse(self.diff(base, Loop([1.8, 2.2] * 3, True), code=4)["limit_in_interval"])

    def test_a_step_of_a_saved_baseline(self):
        for marked in (False, True):
            base, new = self.job(Loop([3, 1, 1, 1], marked)), Loop([3, 1.5, 1, 1], marked)
            whole = self.saved(base)
            self.assertGreater(self.diff(whole, new, "--step=2", "--fail-above=40", code=4)["change_percent"], 49)
            self.assert_verdict(self.diff(whole, new, "--step=2", "--fail-op-above=25", code=1), "same --step")
            self.diff(self.saved(base, "--step=2"), new, "--step=2", "--fail-op-above=25", code=4)


class Runs(Gates):
    def test_the_latest_run_counts_wherever_it_ran(self):
        base = self.job(*ranks([1, 1, 1]))
        for host in ("planted", "another"):
            worse = self.job(*ranks([1, 1, 1]), *ranks([1, 1.3, 1], later_s=DAY, host=host))
            self.assert_verdict(self.diff(base, worse, code=4), "Left out", "3 captures", "PROF_0")
            self.assertEqual(self.cluster(worse, code=4)["slow_ranks"], [1])
            self.cluster(self.job(*ranks([1, 1, 1], later_s=DAY, host=host), *ranks([1, 1.3, 1])))

    def test_an_earlier_run_does_not_fill_a_gap(self):
        mixed = self.job(*ranks([1, 1, 1]), *ranks([1, None, 1], later_s=DAY))
        self.assertEqual(self.cluster(mixed, code=3)["missing_ranks"], [1])

    def test_runs_of_unknown_order_are_refused(self):
        job = self.job(*ranks([1, 1]), *ranks([1.2, 1.3]))
        self.assert_says(self.run_program("cluster", job, code=1).stderr, "PROF_0", "PROF_2", "which is the later")

    def test_cycles_are_pooled(self):
        for marked in (False, True):
            job = self.job(*ranks([1, 1], marked=marked), *ranks([1, 1.2], marked=marked, first_step=9, later_s=60))
            answer = self.cluster(job, code=4)
            self.assertEqual([(rank["steps"], rank["computing_us"]) for rank in answer["ranks"]],
                             [(8, 1000), (8, 1100)])
            self.assertEqual(self.cluster(self.saved(job), code=4), answer)

    def test_replicas_are_all_compared(self):
        answer = self.cluster(self.job(*ranks([1, 1.3, 1], rank=0)), code=4)
        self.assert_verdict(answer, "Rank 0", "device 1", "slow compute")

    def test_an_export_to_another_place_keeps_its_ranks(self):
        exported = self.export(self.job(*ranks([1.0137, None, 1.0137, None, 1.3137], host="node"))).root
        self.assert_verdict(self.cluster(exported, code=4), "Rank 4 on node")

    def test_a_missing_rank_is_said_in_every_format(self):
        base, new = self.job(*ranks([1, 1, 1])), self.job(*ranks([1, None, 1]))
        for form in ("table", "csv", "json", "markdown"):
            for words in (["diff", base, new, "--fail-above=5"], ["cluster", new, "--fail-on-slow"]):
                result = self.run_program(*words, "--format", form, "-q", code=3)
                self.assertIn("rank 1", result.stderr if form == "csv" else result.stdout)
                self.assertNotIn("PASS", result.stdout)
        self.run_program("cluster", new)

    def test_a_gate_with_nothing_to_judge(self):
        self.assertEqual(self.cluster(self.job(*ranks([1])), code=1)["gate"], "not judged")
        times = self.fresh()
        (times / "step_trace_time.csv").write_text("Step,Computing,Communication(Not Overlapped),Overlapped,"
                                                   "Communication,Free\n1,1000,10,0,10,10\n")
        self.assert_verdict(self.diff(times, times, "--fail-op-above=5", code=1), "lists no kernels")
        self.diff(times, times)

    def test_a_rank_that_was_profiled_for_longer_is_not_slow(self):
        def job(*lengths, slow=1):
            return self.job(*(Loop([slow if rank == 2 else 1] * length, rank=rank, device=rank, pause=5000)
                              for rank, length in enumerate(lengths)))

        self.assert_verdict(self.cluster(job(3, 4, 3)), "Unequal counts", "3 to 4")
        self.assertEqual(self.cluster(job(4, 4, 3, slow=1.2), code=4)["slow_ranks"], [2])
        self.assert_verdict(self.cluster(job(1, 2, 1), code=3), "Left out: rank 1")


class Sweeps(Gates):
    def sweep(self, **factors):
        return self.folder(**{name: Loop([factor] * 5) for name, factor in factors.items()})

    def test_captures_are_paired_by_folder(self):
        base = self.sweep(b1=1, b4=4, b16=16)
        answer = self.diff(self.saved(base), self.sweep(b4=4, b16=16), code=3)
        self.assertEqual([(pair["label"], pair["change_us"]) for pair in answer["pairs"]], [("b4", 0), ("b16", 0)])
        self.assert_verdict(answer, "Left out: b1, which the new side lacks")
        self.assertEqual(self.diff(base, self.sweep(b1=1, b4=5, b16=16), code=4)["label"], "b4")
        self.assertEqual(self.diff(base, self.sweep(b4=5), code=4)["change_percent"], 25)
        self.assertIn("partner", self.run_program("diff", base, self.sweep(x=1, y=1), code=1).stderr)

    def test_the_latest_capture_of_a_folder_counts(self):
        base = self.sweep(b1=1, b4=4)
        new = shutil.copytree(base, self.fresh() / "new")
        Loop([5] * 5, later_s=DAY).write(new / "b4", "PROF_2")
        answer = self.diff(base, new, code=4)
        self.assertEqual([pair["change_percent"] for pair in answer["pairs"]], [0, 25])
        Loop([1] * 5, body=[("other", 9)], later_s=2 * DAY).write(new / "b4", "PROF_3")
        self.assert_verdict(self.diff(base, new, code=3), "another benchmark")

    def test_they_are_labelled_and_are_no_job(self):
        sweep, page = self.sweep(b1=1, b4=4), self.fresh() / "page.html"
        self.assertEqual([capture["label"] for capture in self.answer("summary", sweep)["captures"]], ["b1", "b4"])
        self.assertRegex(self.run_program("summary", sweep).stdout, r"(?m)^ *b4 .* mm ")
        self.assertEqual(self.answer("cluster", sweep)["ranks"], [])
        self.assert_verdict(self.cluster(sweep, code=1), "share no job")
        self.assert_verdict(self.answer("report", sweep, "--html", page), "share no job")
        self.assertIn('"b4"', page.read_text())


class Study(Case):
    def test_a_few_of_its_cases(self):
        subprocess.run([sys.executable, ROOT / "tests/bench/gates.py", "--parser", PROGRAM, "--cases=4"], check=True,
                       stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
