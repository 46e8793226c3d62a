"""`bench` on planted sweeps."""

import csv
import io
import statistics
from random import Random

from harness import Case, main
from test_iterations import in_a_row, plant
from workbook import Workbook

BY_IMPL = ("--match", "{impl}_b{batch}", "--baseline", "impl=torch")


def calls(times, name="op"):
    return [(name, 100 + 1000 * i, time, 2) for i, time in enumerate(times)]


class Bench(Case):
    def sweep(self, **captures):
        root = self.fresh()
        for number, (label, kernels) in enumerate(captures.items()):
            plant(kernels).write(root / label, f"PROF_{number:06}_20260101000000000_PLANTED")
        return root

    def rows(self, *words, code=0):
        return {row["label"]: row for row in self.answer("bench", *words, code=code)["rows"]}

    def row(self, kernels, *words):
        return self.rows(self.sweep(only=kernels), *words)["only"]

    def test_the_figures_are_those_of_the_calls(self):
        for seed in range(5):
            rng = Random(seed)
            times, warmup = [rng.randint(100, 120) for _ in range(rng.randint(10, 60))], rng.randrange(4)
            row, kept = self.row(calls(times), "--warmup", warmup), times[warmup:]
            expected = dict(calls=len(kept), warmup_calls=warmup, min_us=min(kept), mean_us=statistics.mean(kept),
                            median_us=statistics.median(kept), stddev_us=statistics.stdev(kept),
                            p95_us=statistics.quantiles(kept, n=20, method="inclusive")[-1])
            for key, value in expected.items():
                self.assertAlmostEqual(row[key], value, delta=0.001, msg=key)

    def test_a_settling_start_is_found_and_said(self):
        steady = [100, 101, 99, 100] * 10
        for start in ([], [300], [400, 200, 100, 130]):
            answer = self.answer("bench", self.sweep(only=calls(start + steady + [500] + steady)))
            self.assertEqual((answer["rows"][0]["warmup_calls"], answer["rows"][0]["calls"]), (len(start), 81))
            self.assertEqual(any("warm-up" in line for line in answer["verdict"]), bool(start))
            self.assertEqual(answer["warnings"], [])

    def test_several_kernels_are_one_call_and_overlap_counts_once(self):
        kernels = [(name, 100 + 200 * i + offset, 30, stream)
                   for i in range(9) for name, offset, stream in (("a", 0, 2), ("b", 20, 3), ("Last", 90, 2))]
        for pattern, expected in (("*", (9, 3, 80)), ("LAS", (9, 1, 30)), ("[bl]", (9, 2, 60))):
            row = self.row(kernels, "--kernel", pattern)
            self.assertEqual((row["calls"], row["kernels_per_call"], row["median_us"]), expected)
        self.assertIn("'absent'", self.run_program("bench", self.sweep(a=kernels), "--kernel=absent", code=1).stderr)

    def test_calls_that_are_not_one_population(self):
        shaped = [(*kernel, 8 if i < 10 else 16) for i, kernel in enumerate(calls([50] * 20))]
        for kernels, words in ((calls([10] * 20 + [20] * 20 + [40] * 20), "3 groups, around 10.0, 20.0 and 40.0"),
                               (calls(range(100, 160)), "first third"), (shaped, "2 different inputs"),
                               (in_a_row("aaaaabbbbb"), "all 10 kernels are one call")):
            self.assertIn(words, self.row(kernels)["warning"])
        for seed in range(10):
            rng = Random(seed)
            times = [round(100 * rng.lognormvariate(0, 0.1)) for _ in range(rng.randint(10, 200))]
            self.assertIsNone(self.row(calls(times))["warning"])

    def test_each_row_against_its_like(self):
        root = self.sweep(torch_b4=calls([10] * 9, "t"), torch_b16=calls([40] * 9, "t"), mine_b16=calls([30] * 7),
                          mine_b4=calls([11] * 12))
        page, book = self.scratch / "page.html", self.scratch / "book.xlsx"
        answer = self.answer("bench", root, *BY_IMPL, "--html", page, "--xlsx", book)
        self.assertEqual([(row["label"], row["impl"], row["batch"], row["ratio"], row["baseline"])
                          for row in answer["rows"]],
                         [("mine_b4", "mine", 4, 1.1, "torch_b4"), ("mine_b16", "mine", 16, 0.75, "torch_b16"),
                          ("torch_b4", "torch", 4, 1, "torch_b4"), ("torch_b16", "torch", 16, 1, "torch_b16")])
        self.assertEqual(answer["pivot"], [dict(batch="4", mine_us=11, torch_us=10),
                                           dict(batch="16", mine_us=30, torch_us=40)])
        self.assertIn('"chart":{"lines":true', page.read_text().replace(" ", ""))
        self.assertTrue(Workbook(book).has("pivot", "drawing"))
        self.assertEqual([row["ratio"] for row in self.rows(root).values()], [1.1, 3, 1, 4])
        self.assertEqual([row["gate"] for row in self.rows(root, *BY_IMPL, "--fail-above=5", code=4).values()],
                         ["failed", "passed", "baseline", "baseline"])
        self.assertIn("PASS", self.run_program("bench", root, *BY_IMPL, "--fail-above=10").stdout)
        result = self.run_program("bench", root, *BY_IMPL, "--fail-above=5", "--format=csv", code=4)
        self.assertEqual(len(list(csv.DictReader(io.StringIO(result.stdout)))), 4)
        self.assert_says(result.stderr, "FAIL", "mine_b4")

    def test_the_gate_does_not_pass_on_what_it_did_not_judge(self):
        same = calls([10] * 9)
        for label, kernels in dict(mine_b8=same, stray=same, other_b4=in_a_row("abcd"), idle_b4=[]).items():
            root = self.sweep(torch_b4=same, mine_b4=same, **{label: kernels})
            answer = self.answer("bench", root, *BY_IMPL, "--fail-above=5", code=3)
            self.assertIn("INCOMPLETE", answer["verdict"][0])
            self.assertEqual([row["label"] for row in answer["rows"] if row["gate"] == "not judged"], [label])
        alone = self.sweep(torch_b4=same)
        self.assertIn("nothing to judge", self.run_program("bench", alone, *BY_IMPL, "--fail-above=5", code=1).stderr)
        self.assertIn("leaves none", self.run_program("bench", alone, "--warmup=9", code=1).stderr)

    def test_a_limit_inside_the_interval_is_said(self):
        root = self.sweep(a=calls([90, 110, 100, 95, 105, 100]), b=calls([90, 112, 102, 95, 105, 102]))
        row = self.rows(root, "--baseline=a", "--fail-above=5")["b"]
        self.assertTrue(row["ratio_low"] < row["ratio"] == 1.02 < 1.05 < row["ratio_high"])
        self.assertIn("inside its interval", row["warning"])

    def test_wrong_usage(self):
        root = self.sweep(a_b1=calls([10] * 3))
        for words, cause in ((["--baseline=x"], "the labels are a_b1"), (["--baseline=impl=a"], "needs --match"),
                             (["--fail-above=5"], "needs --baseline"), (["--match={a"], "braces"),
                             (["--match={a}{a}"], "twice"), (["--match=plain"], "no field"),
                             (["--match={calls}"], "column"), (BY_IMPL, "names no row")):
            self.assertIn(cause, self.run_program("bench", root, *words, code=2).stderr)


if __name__ == "__main__":
    main()
