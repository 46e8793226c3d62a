"""Graphs, marks, metrics and the other chips."""

import random
import struct
from collections import Counter
from decimal import Decimal

import make_tasks
from harness import Case, edit, main, one, rewrite, since_start
from planted import Planted, all_reduce

MODEL = 42


def begin_capture(capture, stream, time=1):
    capture.report("compact.capture_stream_info", 5000, 803, time, struct.pack("<5H", 0, stream, 2, MODEL, 0))


class Switches(Case):
    def tasks(self, case):
        return one(self.generate("make_tasks.py", case=case, seed=1), "PROF*")

    def test_every_case_exports_whole_and_names_every_kernel(self):
        for case in make_tasks.CASES:
            with self.subTest(case):
                export = self.export(self.tasks(case), "--type", "all")
                self.assertEqual(export.stderr, "")
                self.assertNotIn("N/A", export.column("op_summary", "OP Type"))
                self.assertEqual(export.manifest()["links"]["counters_without_task"], 0)
                self.assertEqual(export.manifest()["links"]["tasks_without_launch"], 0)

    def test_a_graph_is_described_once_and_runs_five_times(self):
        export = self.export(self.tasks("graph"))
        self.assertEqual(set(Counter(export.column("op_summary", "Op Name")).values()), {5})
        self.assertEqual(set(export.column("fusion_op", "Model Name")), {"tiny_encoder"})
        self.assertTrue(all(0 < time < 100 for time in export.numbers("step_trace", "Reduce Duration(us)")))

    def test_junk_and_a_wrong_length_cost_an_acl_graph_no_other_operator(self):
        capture = self.tasks("aclgraph")
        path, names = one(capture, "host/data/*capture_op_info.slice_0"), self.export(capture).column(
            "op_summary", "Op Name"
        )
        rewrite(path, lambda data: b"junk" * 9 + data[:12] + struct.pack("<I", 2000) + data[16:])
        export = self.export(capture, code=3)
        self.assert_says(export.stderr, "capture_op_info", "junk")
        self.assertEqual(sum(a != b for a, b in zip(names, export.column("op_summary", "Op Name"))), 4)

    def test_a_collective_in_an_acl_graph_has_its_model_id(self):
        capture = all_reduce()
        begin_capture(capture, 5)
        begin_capture(capture, 6)
        self.assertEqual(self.export(capture).column("op_summary", "Model ID"), [str(MODEL)])

    def test_a_range_in_a_replayed_graph_is_one_range_a_replay(self):
        capture = Planted()
        capture.mstx("range", 10, 20, 1)
        capture.mstx("point", 21, 21, 2)
        for start in (100, 300):
            capture.mark(start, 1, 11, MODEL, task=1)
            capture.mark(start + 50, 1, 11, MODEL, task=2)
            capture.mark(start + 60, 2, 11, MODEL, task=3)
        self.assertEqual(
            [(e["name"], since_start(e["ts"]), e["dur"]) for e in self.export(capture).events("Ascend Hardware", "X")],
            [("range", 100, 50), ("point", 160, 0), ("range", 300, 50), ("point", 360, 0)],
        )

    def test_a_message_cut_inside_a_character_loses_no_other(self):
        capture = Planted()
        whole = "前向".encode() * 40
        capture.mstx("前向".encode()[:4], 10, 20, 1)
        capture.mstx(whole, 30, 40, 2)
        capture.mstx("after", 50, 60, 3)
        self.assertEqual(self.export(capture).column("msprof_tx", "message"), ["前\ufffd", whole.decode(), "after"])

    def test_data_queue_rows_have_the_time_of_their_device_tick(self):
        planted = make_tasks.Capture(random.Random(1))
        make_tasks.case_aicpu(planted)
        ticks = [tick for kind, tick in struct.iter_unpack("<4xI8xQ232x", planted.device["aicpu.data"]) if kind == 1]
        self.assertTrue(ticks)
        export = self.export(make_tasks.write(planted, self.fresh()))
        self.assertEqual([Decimal(text) * 1000 for text in export.column("dp", "Timestamp(us)")],
                         [planted.wall + (tick - planted.dev_cnt) * 10**6 // planted.chip.tick_khz for tick in ticks])

    def test_the_first_core_sample_spans_the_sampling_interval(self):
        export = self.export(self.tasks("metrics_sampled"), "--type", "all")
        rows = export.query("SELECT usage, totalCycle FROM SAMPLE_PMU_TIMELINE WHERE coreId = 0")
        plotted = [
            float(e["args"]["Utilization(%)"])
            for e in export.events("AI Core Utilization", "C")
            if e["name"] == "Core 0"
        ]
        self.assertEqual(len(rows), len(plotted))
        for (usage, cycles), point in zip(rows, plotted):
            self.assertAlmostEqual(usage, 100 * cycles / (0.010 * 1800e6), 4)
            self.assertAlmostEqual(usage, point, 4)

    def test_custom_events_are_columns_of_counts(self):
        capture = Planted()
        capture.sample.update(ai_core_profiling="on", ai_core_metrics="Custom:0x49,0xa", aiv_metrics="Custom:0x49,0xa",
                              ai_core_profiling_events="0x49,0xa", aiv_profiling_events="0x49,0xa")
        capture.kernel("k", 100, 10, task=1)
        capture.counters(109, 2, 1, 9000, (11, 22) + (0,) * 6)
        (row,) = self.export(capture).rows("op_summary")
        self.assertEqual([float(row[name]) for name in ("aic_r49", "aic_ra", "aiv_r49")], [11, 22, 0])

    def test_each_chip_has_the_planted_durations_and_reports_a_cut_log(self):
        for chip in (make_tasks.A310P, make_tasks.A910, make_tasks.A950):
            with self.subTest(chip.platform):
                planted = make_tasks.Capture(random.Random(5))
                make_tasks.case_eager(planted, chip)
                capture = make_tasks.write(planted, self.fresh())
                runs = sorted((run for run in planted.runs if run.task.op), key=lambda run: run.start)
                rows = self.export(capture).rows("op_summary")
                self.assertEqual([(row["Op Name"], int(row["Stream ID"])) for row in rows],
                                 [(run.task.op.name, run.task.stream) for run in runs])
                for row, run in zip(rows, runs):
                    self.assertAlmostEqual(float(row["Task Duration(us)"]), (run.end - run.start) / 1000, delta=0.03)
                log = one(capture, f"device_0/data/{'stars_soc' if chip.vectors else 'hwts'}*slice_0")
                edit(log, lambda data: data[:-100])
                self.assert_says(self.export(capture, code=3).stderr, log.name, "cut")

    def test_kinds_that_are_not_decoded_are_named(self):
        capture = self.tasks("chip_950")
        names = ("nts_task.data", "adprof.data", "aiVectorCore.data", "stars_block.data")
        for name in names:
            (capture / f"device_0/data/{name}.0.slice_0").write_bytes(b"1234")
        export = self.export(capture)
        for name in names:
            self.assert_says(export.stderr, "note", name, "not decoded")
        self.assertEqual({kind["kind"] for kind in export.manifest()["data"] if kind["records"] is None}, set(names))


if __name__ == "__main__":
    main()
