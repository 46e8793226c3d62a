"""--step, --time, --range and --perfetto."""

import gzip
import json
import re
from collections import Counter, defaultdict
from decimal import Decimal

from harness import Case, main, one, since_start
from planted import START_US, Planted
from planted_run import Run


def loose_ends(events):
    phases = defaultdict(set)
    for event in events:
        if event["ph"] in "stf":
            phases[event["cat"], event["id"]].add(event["ph"])
    return [flow for flow, seen in phases.items() if seen != {"s", "f"}]


def three_kernels():
    capture = Planted()
    for task, name in enumerate("abc", 1):
        capture.kernel(name, 1000 * task, 100, task, launched=10 * task)
    return capture


class Windows(Case):
    def test_the_steps_divide_the_rows_of_the_whole(self):
        def rows(export):
            return [{**row, "Task Wait Time(us)": 0} for row in export.rows("op_summary")]

        job = self.training(steps=4)
        parts = [self.export(job, "--step", steps, "--type=all", "--analyze") for steps in ("1", "2-3", "4")]
        self.assertEqual(sum(map(rows, parts), []), rows(self.export(job)))
        middle = parts[1]
        self.assertEqual(middle.column("step_trace", "Iteration ID"), ["2", "3"])
        self.assertEqual(middle.manifest()["window"], "--step 2-3")
        self.assertEqual(loose_ends(middle.events()), [])
        self.assertGreater(len(middle.events(phase="f")), 200)
        kernels = [row for row in rows(middle) if not row["Op Name"].startswith("hcom")]
        self.assertEqual(middle.query("SELECT count(*) FROM COMPUTE_TASK_INFO"), [(len(kernels),)])
        self.assertEqual(len(middle.analysis()) - 1, len(rows(middle)) - len(kernels))

    def test_each_way_to_give_a_time(self):
        capture = three_kernels().write(self.fresh())
        for time, names in (("1,500.25-2,500", "b"), ("1,500,000-2,500,000ns", "b"),
                            ("1500-2500", "b"), ("1.5ms-0.0025s", "b"), ("1.5-2.5ms", "b"), ("1500us-", "bc"),
                            ("-2000.001", "ab"), ("-2000", "a"), (f"{START_US + 2000}-{START_US + 2000}.001", "b")):
            with self.subTest(time):
                self.assertEqual(self.export(capture, f"--time={time}").column("op_summary", "Op Name"), list(names))

    def test_a_flow_keeps_its_launch_or_goes(self):
        export = self.export(three_kernels(), "--time", "25-2500")
        self.assertEqual([since_start(e["ts"]) for e in export.events("CANN", "X")], [10, 20, 30])
        self.assertEqual([since_start(e["ts"]) for e in export.events(phase="s")], [10, 20])
        self.assertEqual(loose_ends(export.events()), [])

    def test_a_range_takes_what_was_launched_in_it(self):
        capture = three_kernels()
        for number, (start, end) in enumerate(((5, 15), (28, 35))):
            capture.mstx("layer", start, end, number)
        capture.mstx("other", 18, 25, 2)
        export = self.export(capture, "--range", "layer")
        self.assertEqual(export.column("op_summary", "Op Name"), ["a", "c"])
        self.assertEqual(export.column("msprof_tx", "message"), ["layer", "layer"])
        self.assertEqual(loose_ends(export.events()), [])
        (summary,) = self.answer("summary", capture.write(self.fresh()), "--range", "layer")["captures"]
        self.assertEqual((summary["kernels"], summary["free_us"]), (2, 0))

    def test_a_framework_s_steps_and_operators(self):
        run = Run(three_kernels())
        for number in (1, 2, 3):
            run.op(f"ProfilerStep#{number}", 10 * number - 2, 10 * number + 7)
            run.op(f"op{number}", 10 * number - 1, 10 * number + 5)
            run.memory(10 * number, number, 512, 512, 512)
        for window in (("--step", "2"), ("--range", "op2")):
            export = self.export(run, *window)
            self.assertEqual([(row["Step Id"], row["Name"]) for row in export.table("kernel_details")], [("2", "b")])
            self.assertEqual([row["Name"] for row in export.table("operator_details")], ["op2"])
            self.assertEqual([row["Name"] for row in export.table("operator_memory")], ["op2"])
            self.assertEqual(export.arrows("torch_to_npu"), [(19, 2000)])

    def test_samples_are_cut_too(self):
        capture = one(self.generate("make_system.py", case="hardware-mem", seed=1), "PROF_*")
        times = sorted(set(self.export(capture).column("npu_mem", "timestamp(us)")))
        export = self.export(capture, f"--time={times[1].strip()}-{times[3].strip()}")
        self.assertEqual(sorted(set(export.column("npu_mem", "timestamp(us)"))), times[1:3])

    def test_the_ai_cpu_s_reports_are_cut_too(self):
        capture = one(self.generate("make_tasks.py", case="aicpu", seed=1), "PROF_*")
        whole = self.export(capture)
        times = whole.column("dp", "Timestamp(us)")
        self.assertGreater(len(times), 2)
        expected = {kind: whole.rows(kind)[1:2] for kind in ("dp", "aicpu_mi")}  # they are reported in pairs
        export = self.export(capture, f"--time={times[1]}-{times[2]}")
        self.assertEqual({kind: export.rows(kind) for kind in expected}, expected)

    def test_a_window_leaves_no_row_from_outside_it(self):
        for script, case, kind in (("make_tasks.py", "aicpu", "dp"), ("make_system.py", "hardware-mem", "npu_mem")):
            capture = one(self.generate(script, case=case, seed=1), "PROF_*")
            times = sorted({Decimal(value) for row in self.export(capture).rows(kind)
                            for key, value in row.items() if key.lower() == "timestamp(us)"})
            export = self.export(capture, f"--time={times[1]}-{times[2]}")
            kinds = {file["kind"] for file in export.manifest()["files"] if file["name"].endswith(".csv")}
            stamps = [Decimal(value) for each in kinds for row in export.rows(each)
                      for key, value in row.items() if key.lower() == "timestamp(us)"]
            self.assertEqual((min(stamps), max(stamps) < times[2]), (times[1], True))

    def test_what_is_not_there_is_an_error(self):
        job, plain = self.training(), three_kernels()
        self.assert_says(self.export(job, "--step=9", code=1).stderr, "--step 9", "steps 1 to 2")
        self.assert_says(self.export(plain, "--step=1", code=1).stderr, "has no steps")
        self.assert_says(self.export(plain, "--time=5s-6s", code=1).stderr, "outside the capture")
        self.assert_says(self.export(plain, "--range=x", code=1).stderr, "no mark")
        for wrong in ("--step=3-1", "--step=x", "--time=5", "--time=2-1", "--time=1h-2h", "--time=-",
                      "--time=1,500-2,500ms", "--time=1,5.0-9", "--time=1.500,250.0-9000"):
            self.export(plain, wrong, code=2)
        self.export(plain, "--step=1", "--range=x", code=2)


class Drawing(Case):
    def read(self, export):
        path = one(export.folder, "perfetto*")
        self.assertIsNone(re.match(r"msprof|.*\.csv", path.name))
        return json.loads(gzip.decompress(path.read_bytes()))

    def assert_drawable(self, events):
        """As Perfetto reads it: doubles, rounded to nanoseconds."""
        tracks = defaultdict(list)
        for event in events:
            self.assertLess(max(event["pid"], event["tid"], event.get("id", 0)), 2**31)
            if event["ph"] == "X":
                start = round(event["ts"] * 1000)
                tracks[event["pid"], event["tid"]].append((start, start + round(event["dur"] * 1000)))
        self.assertEqual(len({tid for _, tid in tracks}), len(tracks))
        for slices in tracks.values():
            open_ends = []
            for start, end in sorted(slices, key=lambda span: (span[0], -span[1])):
                while open_ends and open_ends[-1] <= start:
                    open_ends.pop()
                self.assertLessEqual(end, open_ends[-1] if open_ends else end)
                open_ends.append(end)
        flows = [event for event in events if event["ph"] in "stf"]
        self.assertEqual(loose_ends(events), [])
        self.assertEqual(set(Counter(event["id"] for event in flows).values()), {2})
        starts = {(track, start) for track, slices in tracks.items() for start, _ in slices}
        for event in flows:
            self.assertIn(((event["pid"], event["tid"]), round(event["ts"] * 1000)), starts)


class Perfetto(Drawing):
    def test_a_training_run(self):
        run = self.generate("make_framework.py", layout="torch", seed=1, source=one(self.training(), "PROF_*"))
        export = self.export(run, "--perfetto")
        trace = self.read(export)
        self.assert_drawable(trace["traceEvents"])
        base = Decimal(trace["metadata"]["base_time_us"])
        self.assertEqual(
            Counter(
                (e["name"], base + Decimal(str(e["ts"])), e["dur"]) for e in trace["traceEvents"] if e["ph"] == "X"
            ),
            Counter((e["name"], Decimal(e["ts"]), e["dur"]) for e in export.trace(ph="X")),
        )

    def test_slices_that_overlap_get_lanes(self):
        capture = Planted()
        for task, (start, length) in enumerate(((100, 50), (120, 50), (130, 10), (140, 50), (200, 5)), 1):
            capture.kernel(f"k{task}", start, length, task)
        capture.launch("never ran", 300, 2, 9)
        events = self.read(self.export(capture, "--perfetto"))["traceEvents"]
        self.assert_drawable(events)
        names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
        self.assertEqual([names[e["tid"]] for e in events if re.fullmatch(r"k\d", e["name"])],
                         ["Stream 2", "Stream 2 (2)", "Stream 2", "Stream 2 (3)", "Stream 2"])


if __name__ == "__main__":
    main()
