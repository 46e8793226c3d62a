"""The tables of `summary` that attribute time and memory."""

import csv
import json
import random

from harness import ROOT, Case, main
from planted import Planted
from planted_run import Run
from workbook import Workbook

TABLES = ("framework_ops", "modules", "module_types", "lines", "ranges", "sequences", "gap_histogram", "efficiency",
          "peak_share", "memory", "memory_holders", "table_notes")
MB = 1 << 20


def training_step():
    """A forward and a backward matmul in step 1; an addition in step 2; and a kernel of no operator."""
    capture = Planted()
    for task, (name, start, duration, launched) in enumerate(
            [("mm", 50, 10, 12), ("bias", 70, 4, 22), ("mm_grad", 90, 30, 62), ("add", 250, 7, 212),
             ("lost", 400, 49, 350)]):
        capture.kernel(name, start, duration, task + 1, launched=launched)
    run = Run(capture)
    run.op("ProfilerStep#1", 1, 100)
    run.op("aten::linear", 5, 30, stack="/lib/torch/nn/linear.py(1): forward;net.py(3): forward;train.py(9): main",
           sequence=7)
    run.op("aten::mm", 10, 20)
    run.op("aten::mm", 11, 19)
    run.op("aten::view", 40, 41, stack="train.py(10): main")
    run.op("MmBackward0", 60, 70, thread=100, sequence=7, forward=1)
    run.op("ProfilerStep#2", 200, 300)
    run.op("aten::add", 210, 220, stack="train.py(11): main")
    return run


def pick(rows, *keys):
    return {row["name"]: tuple(row[key] for key in keys) for row in rows}


class Attribution(Case):
    def summary(self, source, *words):
        path = source.write(self.fresh()) if hasattr(source, "write") else source
        (summary,) = self.answer("summary", path, *words)["captures"]
        return summary

    def test_self_and_total_by_operator(self):
        summary = self.summary(training_step())
        self.assertEqual(pick(summary["framework_ops"], "count", "self_us", "total_us", "backward_us", "within"), {
            "MmBackward0": (1, 30, 30, 30, "ProfilerStep#1"), "aten::mm": (2, 10, 10, 0, "aten::linear"),
            "aten::add": (1, 7, 7, 0, "ProfilerStep#2"), "aten::linear": (1, 4, 14, 0, "ProfilerStep#1"),
            "ProfilerStep#1": (1, 0, 44, 30, None), "ProfilerStep#2": (1, 0, 7, 0, None)})
        self.assertIn(dict(table="framework_ops", note="49.0% of the device's work (49.000 us) has no known operator"),
                      summary["table_notes"])

    def test_a_line_is_the_programs_own_and_has_its_backward_pass(self):
        self.assertEqual(pick(self.summary(training_step())["lines"], "self_us", "total_us", "backward_us"), {
            "net.py(3): forward": (44, 44, 30), "train.py(11): main": (7, 7, 0), "train.py(9): main": (0, 44, 30)})

    def test_stacks_alone_offer_lines_and_no_modules(self):
        printed = self.run_program("summary", training_step().write(self.fresh())).stdout
        self.assertIn("More with --table: lines,", printed)

    def test_a_window(self):
        summary = self.summary(training_step(), "--step", 2)
        self.assertEqual(pick(summary["framework_ops"], "total_us"), {"aten::add": (7,), "ProfilerStep#2": (7,)})

    def test_modules_of_an_exported_timeline(self):
        events = self.export(training_step()).trace()
        (linear,) = (event for event in events if event["name"] == "aten::linear")
        for number, name in enumerate(("Net_0", "Linear_3")):
            events.append(linear | dict(name=f"nn.Module: {name}", cat="python_function", dur=40 - number,
                                        args={"Python id": number + 1, "Python parent id": number}))
        path = self.fresh() / "trace_view.json"
        path.write_text(json.dumps(events))
        summary = self.summary(path)
        self.assertEqual(pick(summary["modules"], "self_us", "total_us", "backward_us", "within"),
                         {"Linear_3": (44, 44, 30, "Net_0"), "Net_0": (0, 44, 30, None)})
        self.assertEqual(pick(summary["module_types"], "total_us"), {"Linear": (44,), "Net": (44,)})
        self.assertIn("More with --table: modules, module_types", self.run_program("summary", path).stdout)

    def test_ranges_are_the_names_that_range_takes(self):
        run = training_step()
        run.capture.mstx("epoch", 2, 380, 1)
        run.capture.mstx("point", 3, 3, 2)
        path = run.write(self.fresh())
        rows = self.summary(path)["ranges"]
        self.assertEqual((len(rows), rows[0]["kind"], rows[0]["total_us"]), (8, "mark", 100))
        for row in rows:
            self.assertEqual(self.summary(path, "--range", row["name"])["kernel_us"], row["total_us"], row)

    def test_a_range_on_a_stream_holds_what_ran_between_its_ends(self):
        capture = Planted()
        capture.kernel("before", 100, 5, 1, launched=12)
        capture.kernel("inside", 120, 9, 2, launched=40)
        capture.mstx("layer", 10, 20, 1)
        capture.mark(110, 1, 11, task=8)
        capture.mark(130, 1, 11, task=9)
        self.assertEqual(pick(self.summary(capture)["ranges"], "self_us", "total_us"), {"layer": (9, 9)})

    def test_ranges_that_nest_and_overlap_at_random(self):
        for seed in range(5):
            dice, capture = random.Random(seed), Planted()
            kernels = [(20 * n + 5, dice.randint(1, 9)) for n in range(1, 40)]
            marks = [(dice.choice("abc"), 20 * start, 20 * (start + dice.randint(1, 15)))
                     for start in dice.sample(range(1, 40), 12)]
            for task, (launched, duration) in enumerate(kernels, 1):
                capture.kernel("k", launched + 1000, duration, task, launched=launched)
            for number, mark in enumerate(marks):
                capture.mstx(*mark, number)
            expected = {name: [0, 0] for name, _, _ in marks}
            for launched, duration in kernels:
                around = sorted((start, name) for name, start, end in marks if start <= launched < end)
                for name in {name for _, name in around}:
                    expected[name][0] += duration * (name == around[-1][1])
                    expected[name][1] += duration
            self.assertEqual(pick(self.summary(capture)["ranges"], "self_us", "total_us"),
                             {name: tuple(times) for name, times in expected.items()})

    def test_sequences_keep_to_their_stream(self):
        capture = Planted()
        for n in range(12):
            capture.kernel(f"node{n}", 100 + 20 * n, 1 + n % 3, n + 1, op_type="ABC"[n % 3])
            capture.kernel("side", 110 + 20 * n, 2, n + 1, stream=3, op_type=f"Side{n}")
        (row,) = self.summary(capture)["sequences"]
        self.assertEqual([row[key] for key in ("sequence", "count", "total_us", "share_percent", "span_us")],
                         ["A, B, C", 4, 24, 50, 172])

    def test_gaps_by_length(self):
        capture, start = Planted(), 100
        for task, gap in enumerate([1, 2, 49, 49, 50, 0], 1):
            capture.kernel("k", start, 10, task)
            start += 10 + gap
        path = capture.write(self.fresh())
        self.assertEqual([(row["from_us"], row["count"], row["total_us"])
                          for row in self.summary(path)["gap_histogram"] if row["count"]],
                         [(0, 1, 1), (2, 1, 2), (20, 2, 98), (50, 1, 50)])
        self.assertIn("4 gaps under 50 us are 66.9% of the idle time", self.run_program("summary", path).stdout)

    def kernel_table(self):
        """Two steps of one matmul of 2e9 FLOPs and 6e6 bytes, in 20 us; and a kernel of unknown work."""
        path = self.fresh() / "kernel_details.csv"
        with open(path, "w", newline="") as stream:
            csv.writer(stream).writerows([
                ["Step Id", "Name", "Type", "Accelerator Core", "Start Time(us)", "Duration(us)", "Input Shapes",
                 "Input Data Types", "Output Shapes", "Output Data Types"],
                *([step, "mm", "MatMulV2", "AI_CORE", 1700000000000000 + 40 * step, 20, '"1000,1000;1000,1000"',
                   "FLOAT16;FLOAT16", '"1000,1000"', "FLOAT16"] for step in (1, 2)),
                [2, "own", "Own", "AI_CORE", 1700000000000100, 40, '"4"', "FLOAT", '"4"', "FLOAT"]])
        return path

    def test_an_unknown_peak_is_said_and_can_be_given(self):
        path, keys = self.kernel_table(), ("tflops", "memory_gb_per_s", "roof", "compute_percent", "memory_percent")
        self.assertEqual(pick(self.summary(path)["efficiency"], *keys), {"MatMulV2": (100, 300, None, None, None)})
        self.assert_says(self.run_program("summary", path, "--table=efficiency").stderr,
                         "estimated", "--peak-tflops", "--peak-bandwidth", "50.0% of the kernel time is left out")
        summary = self.summary(path, "--peak-tflops=400", "--peak-bandwidth=1000")
        self.assertEqual(pick(summary["efficiency"], *keys), {"MatMulV2": (100, 300, "memory", 25, 30)})
        whole, *steps = summary["peak_share"]
        self.assertEqual([whole[key] for key in ("step", "tflops", "peak_percent", "cube_peak_percent")],
                         [None, 40, 10, 25])
        self.assertEqual([(step["step"], step["flops"]) for step in steps], [(1, 2e9), (2, 2e9)])
        self.assertIn("exceed the peak", self.run_program("summary", path, "--peak-tflops=50").stdout)
        self.run_program("summary", path, "--peak-tflops=fast", code=2)

    def test_a_raw_capture_tells_its_peak(self):
        summary = self.summary(self.training())
        self.assertEqual((summary["peak_share"][0]["peak_tflops"], summary["peak_share"][0]["peak_source"]),
                         (294.912, "20 cores at 1800 MHz"))

    def test_memory_peaks_and_who_held_them(self):
        run = training_step()
        run.memory(12, 0x1000, 30 * MB, 35 * MB, 40 * MB)
        run.memory(40.5, 0x2000, 10 * MB, 45 * MB, 50 * MB)
        run.memory(80, 0x1000, -30 * MB, 15 * MB, 50 * MB)
        run.memory(215, 0x3000, 20 * MB, 35 * MB, 70 * MB)
        path = run.write(self.fresh())
        summary = self.summary(path)
        self.assertEqual(summary["memory"], [dict(
            pool="PyTorch", allocated_mb=45, allocated_offset_us=40.5, allocated_step=1, reserved_mb=70,
            reserved_offset_us=215, reserved_step=2)])
        self.assertEqual([(row["name"], row["size_mb"]) for row in summary["memory_holders"]],
                         [("aten::mm", 30), ("aten::view", 10), ("(allocated earlier, or not recorded)", 5)])
        self.assertEqual(self.summary(path, "--step", 2)["memory"][0]["allocated_mb"], 35)

    def test_every_way_of_asking_gives_the_same_tables(self):
        path = self.generate("make_framework.py", source=next(self.training().iterdir()), layout="torch", seed=1)
        saved = self.fresh()
        summary = self.summary(path)
        self.run_program("summary", path, "-o", saved, "-j1")
        self.run_program("summary", path, "--xlsx", saved / "book.xlsx")
        book = Workbook(saved / "book.xlsx")
        for table in TABLES:
            printed = self.run_program("summary", path, "--table", table, "--format=csv").stdout
            self.assertEqual(self.answer("summary", path, "--table", table), summary[table])
            self.assertEqual(self.run_program("summary", saved / "summary.json", "--table", table,
                                              "--format=csv").stdout, printed)
            self.assertEqual(len(book.rows(table)), len(summary[table]))
        self.assertTrue(all(summary[table] for table in ("framework_ops", "sequences", "efficiency")))

    def test_an_empty_table_says_why(self):
        capture = Planted()
        capture.kernel("k", 100, 10, 1)
        path = capture.write(self.fresh())
        self.assertEqual([row["table"] for row in self.summary(path)["table_notes"]], list(TABLES[:-1]))
        self.assertIn("with_stack=True", self.run_program("summary", path, "--table=lines").stderr)
        self.assertNotIn("More with", self.run_program("summary", path).stdout)
        self.assertIn("saved without this table",
                      self.run_program("summary", ROOT / "tests/stored/summary-v1.json", "--table=sequences").stderr)

    def test_efficiency_is_offered_only_where_a_kernel_ended(self):
        capture = Planted()
        capture.launch("k", 90, 2, 1, shape=(8, 8))
        capture.edge(100, 2, 1, is_end=False)
        self.assertNotIn("More with", self.run_program("summary", capture.write(self.fresh())).stdout)
        capture.edge(110, 2, 1, is_end=True)
        self.assertIn("More with --table: efficiency.", self.run_program("summary", capture.write(self.fresh())).stdout)


if __name__ == "__main__":
    main()
