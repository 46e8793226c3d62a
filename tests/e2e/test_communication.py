"""Collectives, their analysis, and steps."""

import subprocess
import sys
from collections import Counter

import make_aicpu_collectives
from harness import ROOT, SAMPLE, Case, main, one, since_start
from planted import Planted, all_reduce


class Collectives(Case):
    def test_times_and_bandwidth(self):
        capture = all_reduce()
        capture.kernel("k", 200, 100, task=1)
        export = self.export(capture, "--analyze")
        found, total = export.analysis().values()
        times = found["Communication Time Info"]
        self.assertEqual([times[f"{name} Time(ms)"] for name in ("Elapse", "Transit", "Wait", "Idle")],
                         [0.14, 0.1, 0.03, 0.01])
        self.assertEqual(total["Communication Bandwidth Info"]["HCCS"], {
            "Transit Size(MB)": 2, "Transit Time(ms)": 0.1, "Bandwidth(GB/s)": 20, "Large Packet Ratio": 0,
            "Size Distribution": {"2.0": [1, 0.1]}})
        self.assertEqual(export.analysis("communication_matrix")["Total HCCL Operators"]["0-1"]["Bandwidth(GB/s)"], 20)
        self.assertEqual([(e["name"], e["dur"]) for e in export.events("Overlap Analysis", "X")],
                         [("Computing", 100), ("Communication", 140), ("Communication(Not Overlapped)", 100),
                          ("Free", 10)])

    def test_a_secondary_stream_does_not_move_the_start(self):
        export = self.export(all_reduce(), "--analyze")
        (event,) = [e for e in export.events("Communication", "X") if "rank_size" in e["args"]]
        self.assertEqual(since_start(event["ts"]), 100)
        self.assertEqual(next(iter(export.analysis().values()))["Communication Time Info"]["Start Timestamp(us)"],
                         float(event["ts"]))

    def test_a_capture_with_communication_only(self):
        export = self.export(all_reduce())
        (row,) = export.rows("op_summary")
        self.assertEqual((row["Task Type"], row["Task Duration(us)"], row["Context ID"]),
                         ("COMMUNICATION", "140.000", "N/A"))
        self.assertEqual(export.column("communication_statistic", "OP Type"), ["hcom_allReduce_"])

    def test_an_unknown_size_makes_no_bandwidth(self):
        export = self.export(all_reduce(2**32 - 1), "--analyze")
        self.assertEqual({e["args"].get("bandwidth(GB/s)", 0) for e in export.events("Communication", "X")}, {0})
        self.assertEqual(export.analysis("communication_matrix")["Total HCCL Operators"]["0-1"]["Bandwidth(GB/s)"], 0)

    def test_collectives_that_the_ai_cpu_drives(self):
        export = self.export(make_aicpu_collectives.build(), "--analyze", "--type", "all")
        events = export.events("Communication", "X")
        self.assertEqual(Counter((e["name"].split("_")[0], e["dur"]) for e in events if "rank_size" in e["args"]),
                         {("hcom", 400): 3, ("MatmulAllReduceMc2AicpuKernel", 302): 3})
        self.assertEqual(sum(e["args"].get("size(Byte)", 0) for e in events), 3 * 12000000)
        self.assertEqual(sum(e["dur"] for e in export.events("Overlap Analysis", "X") if e["name"] == "Computing"), 900)
        self.assertEqual(export.column("communication_statistic", "Count"), ["3"])
        self.assertIn("TaskExecute 0", [e["name"] for e in export.events("Ascend Hardware", "X")])


PRINT_CONTEXTS = """
import make_training as training
log_context = training.Rank.log_context
def spy(rank, stream, task, context, kind, start, end):
    if rank.rank == 0:
        print(stream.id, task, context, end - start)
    log_context(rank, stream, task, context, kind, start, end)
training.Rank.log_context = spy
training.main()
"""


class Training(Case):
    def test_with_16_ranks_every_context_has_its_planted_duration(self):
        job = self.fresh()
        lines = subprocess.check_output(
            [sys.executable, "-c", PRINT_CONTEXTS, job, *"--seed 3 --ranks 16 --steps 1 --layers 2".split()],
            cwd=ROOT / "tests/generators", text=True).splitlines()
        planted = sorted(tuple(map(int, line.split())) for line in lines if line[0].isdigit())
        export = self.export(min(job.iterdir()), "--analyze")
        found = [(e["tid"], e["args"]["Task Id"], e["args"]["Subtask Id"], round(e["dur"] * 50))
                 for e in export.events("Ascend Hardware", "X") if e["args"].get("Subtask Id", 2**32) < 2**32 - 1]
        self.assertTrue(any(task >= 32768 and context > 50 for _, task, context, _ in planted))
        self.assertEqual(sorted(found), planted)
        lengths = {row["Op Name"]: float(row["Task Duration(us)"]) for row in export.rows("op_summary")}
        for key, analysis in list(export.analysis().items())[:-1]:
            self.assertAlmostEqual(analysis["Communication Time Info"]["Elapse Time(ms)"] * 1000,
                                   lengths[key.split("@")[0]], 3)

    def test_task_time_lists_every_context(self):
        export = self.export(SAMPLE)
        tasks = [e for e in export.events("Ascend Hardware", "X") if "Task Id" in e["args"]]
        self.assertEqual(export.column("task_time", "task_start(us)"), [e["ts"] + "\t" for e in tasks])
        self.assertIn("Notify Record", export.column("task_time", "kernel_type"))

    def test_every_step_has_the_same_kernels_across_the_wraps(self):
        export = self.export(one(self.training(steps=3, layers=3), "PROF*"))
        rows = [row for row in export.rows("op_summary") if row["Task ID"] != "N/A"]
        names, ids = [row["Op Name"] for row in rows], [int(row["Task ID"]) for row in rows]
        self.assertEqual(names, names[:3 * 50 + 8] * 3)
        self.assertGreater(ids[0], ids[-1])

    def test_steps(self):
        capture = Planted()
        capture.step(7, 100, 350)
        capture.step(8, 400, 500)
        capture.mark(600, 9, 60000)
        export = self.export(capture)
        self.assertEqual(export.column("step_trace", "Iteration ID"), ["7", "8"])
        self.assertEqual(export.numbers("step_trace", "Iteration Time(us)"), [250, 100])


if __name__ == "__main__":
    main()
