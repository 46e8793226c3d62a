"""Without marks, the repetition of the kernels gives the steps of every answer, and of no exported file."""

from collections import Counter
from random import Random

from harness import Case, main
from planted import Planted


def plant(kernels):
    """From (name, start, duration, stream), with a shape after them if there is one."""
    capture, tasks = Planted(length=10**7), Counter()
    for name, start, duration, stream, *shape in sorted(kernels, key=lambda kernel: kernel[1]):
        tasks[stream] += 1
        capture.kernel(name, start, duration, tasks[stream], stream, shape=shape)
    return capture


def in_a_row(names, duration=10):
    return [(name, 100 + (duration + 10) * i, duration, 2) for i, name in enumerate(names)]


LAYER = ["norm", "qkv", "attention", "add", "norm", "mlp", "add"]
PASS = ["Embedding", "rope", *LAYER * 24, "norm", "head"]


class Iterations(Case):
    def write(self, kernels):
        return plant(kernels).write(self.fresh())

    def summary(self, kernels, *words):
        return self.answer("summary", self.write(kernels), *words)["captures"][0]

    def test_passes_are_steps_and_their_layers_are_not(self):
        kernels = in_a_row(["seed", "fill", *PASS * 3, "copy"])
        summary = self.summary(kernels)
        self.assertEqual(summary["step_source"], "inferred")
        self.assertEqual([(step["step"], step["kernels"], step["computing_us"]) for step in summary["steps"]],
                         [(number, len(PASS), 10 * len(PASS)) for number in (1, 2, 3)])
        self.assertIn("leave out 2 kernels before and 1 after", summary["step_note"])
        second = self.summary(kernels, "--step=2")
        self.assertEqual((second["kernels"], second["steps"]), (len(PASS), summary["steps"][1:2]))

    def test_where_nothing_repeats_there_are_none_and_it_is_said(self):
        for names, cause in ((PASS, "layers of one pass"), ("abcdefgh", "does not repeat")):
            path = self.write(in_a_row(names))
            summary = self.answer("summary", path)["captures"][0]
            self.assertEqual((summary["step_source"], summary["steps"]), (None, []))
            self.assertIn(cause, self.run_program("summary", path).stdout)
            self.assertIn(cause, self.run_program("summary", path, "--step=1", code=1).stderr)

    def test_what_may_be_layers_is_called_so(self):
        self.assertIn("its layers", self.summary(in_a_row(["patch", *LAYER * 12, "head"]))["step_note"])

    def test_kernels_side_by_side_in_any_order(self):
        for seed in range(8):
            rng, kernels = Random(seed), []
            calls, streams = rng.randint(5, 40), range(2, rng.randint(4, 7))
            for call in range(calls):
                kernels += [("same", 100 + 200 * call + offset, 50 + rng.randrange(40), stream)
                            for stream, offset in zip(streams, rng.sample(range(0, 40, 3), len(streams)))]
            self.assertEqual([step["kernels"] for step in self.summary(kernels)["steps"]], [len(streams)] * calls)

    def test_a_side_stream_that_runs_freely(self):
        rng = Random(1)
        kernels = in_a_row("abcde" * 20, duration=30)
        kernels += [(rng.choice("xyz"), 100 + 50 * i + rng.randrange(40), 5, 3) for i in range(79)]
        self.assertEqual([step["kernels"] >= 5 for step in self.summary(kernels)["steps"]], [True] * 20)

    def test_a_new_stream_for_each_iteration(self):
        kernels = [(name, start, 10, 2 + i // 3) for i, (name, start, _, _) in enumerate(in_a_row("abc" * 9))]
        self.assertEqual(self.summary(kernels)["step_count"], 9)

    def test_exported_files_have_no_inferred_steps(self):
        export = self.export(self.write(in_a_row("abc" * 5)), "--step=2-3")
        self.assertEqual(export.column("op_summary", "Op Name"), list("abcabc"))
        self.assertNotIn("Step Id", export.rows("op_summary")[0])
        self.assertEqual(export.rows("step_trace"), [])

    def test_cluster_compares_inferred_steps(self):
        job = self.generate("make_training.py", "--no-marks", seed=2, ranks=4, steps=3, layers=2, slow_rank=2)
        answer = self.answer("cluster", job)
        self.assertEqual((answer["step_source"], answer["slow_ranks"]), ("inferred", [2]))
        self.assertEqual([rank["steps"] for rank in answer["ranks"]], [3] * 4)

    def test_diff_gates_the_kernel_time_of_an_iteration(self):
        base = self.write(in_a_row("ab" * 20))
        for kernels, change, code in ((in_a_row("ab" * 10, duration=12), 20, 4), (in_a_row("ab" * 40), 0, 0),
                                      (in_a_row("abc" * 10), 50, 4)):
            answer = self.answer("diff", base, self.write(kernels), "--fail-above=5", code=code)
            self.assertEqual((answer["metric"], answer["change_percent"]), ("kernel_us", change))


if __name__ == "__main__":
    main()
