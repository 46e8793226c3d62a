"""The frameworks' files: every layout, the links to kernels, and ASCEND_PROFILER_OUTPUT."""

import json
import shutil
import struct

from harness import Case, RunExport, contents, main, one, query, since_start
from planted import BOOT_NS, Planted, all_reduce, host_tick
from planted_run import LAYOUTS, PID, Run, fields, frame

MIB = 1 << 20


def one_kernel(layout="torch-58"):
    capture = Planted()
    capture.kernel("add_kernel", 50, 10, 1, launched=20)
    return Run(capture, layout)


def spans(events):
    return [(event["name"], since_start(event["ts"]), event.get("dur")) for event in events]


class Layouts(Case):
    def test_each_layout_gives_its_operator_and_its_kernel(self):
        for layout in (*LAYOUTS, "mindspore-54"):
            with self.subTest(layout):
                run = one_kernel(layout)
                run.op("inner", 15, 25, types="float", shapes="2,3", stack="f.py(1): g")
                run.op("outer", 10, 30.5)
                export = self.export(run)
                self.assertEqual(export.stderr, "")
                events = [event for event in export.trace(ph="X", tid=PID) if "cat" in event]
                self.assertEqual(spans(events), [("outer", 10, 20.5), ("inner", 15, 10)])
                self.assertEqual(export.arrows("torch_to_npu" if run.is_torch else "mindspore_to_npu"), [(15, 50)])
                if layout != "mindspore-54":
                    self.assertLessEqual(
                        {"Input Dims": "2,3", "Input type": "float", "Call stack": "f.py(1): g"}.items(),
                        events[1]["args"].items(),
                    )

    def test_the_layout_is_recognised_from_the_data_and_not_the_name(self):
        run = one_kernel("mindspore-54")
        run.ranges = "op_range_0"
        run.op("named", 10, 30)
        self.assertEqual(spans(self.export(run).trace(name="named")), [("named", 10, 20)])

    def test_lists_get_a_line_for_each_item(self):
        for layout, shapes, shown in (("torch-58", "2,3;4", "2,3;\r\n4"), ("mindspore-74", "2;3|4", "2;3\r\n4")):
            run = one_kernel(layout)
            run.op("op", 10, 30, shapes=shapes)
            self.assertEqual(self.export(run).table("operator_details")[0]["Input Shapes"], shown)

    def test_packed_names(self):
        for version, later in (("2.7.0", "PyNativeEndGraph"), ("2.6.0", "PythonObserved")):
            run = one_kernel("mindspore-54")
            run.info["ms_version"] = version
            texts = [(13, "n"), (14, "full"), (15, "M"), (16, "E")]
            run.packed(1, 2, texts, (4, 4, 0))
            run.packed(3, 4, texts, (5, 52, 0))
            run.packed(5, 6, texts, (99, 999, 0))
            run.packed(7, 8, texts, (0, 0, 6), is_stage=True)
            run.packed(9, 10, texts, is_graph_data=True)
            run.packed(11, 11, texts, is_stack=True)
            export = self.export(run)
            self.assertEqual([event["name"] for event in export.trace(pid=1) if event["ph"] != "M"],
                             ["Kernel::KernelLaunch::full", f"Python::{later}::full", "Default::Default::full",
                              "Asnumpy", "M::E::n", "n"])
            self.assertEqual(export.trace(name="n")[0]["ph"], "i")

    def test_times_in_monotonic_nanoseconds(self):
        for states_it in (True, False):
            run = one_kernel()
            run.tick = lambda time: BOOT_NS + round(time * 1000)
            run.info = {"start_info": {"syscnt_enable": False}} if states_it else None
            run.op("op", 10.001, 30)
            self.assertEqual(spans(self.export(run).trace(name="op")), [("op", 10.001, 19.999)])

    def test_python_calls_and_collections(self):
        run = one_kernel()
        for key, text in enumerate(("a.py(1): main", "Linear######11", "Linear######22")):
            run.files["torch.python_tracer_hash"] += frame(4, struct.pack("<Q", key) + fields([(1, text)]))
        for time, key, tag in (
            (1, 0, 1),
            (2, 0, 0),
            (3, 1, 0),
            (4, 1, 1),
            (5, 2, 0),
            (6, 77, 2),
            (7, 77, 3),
            (9, 2, 1),
        ):
            run.files["torch.python_tracer_func"] += struct.pack("<4QB", host_tick(time), PID, PID, key, tag)
        run.files["torch.gc_record"] += struct.pack("<3Q", PID, host_tick(40), host_tick(45))
        export = self.export(run)
        calls = export.trace(cat="python_function")
        self.assertEqual(spans(calls), [("a.py(1): main", 2, 7), ("nn.Module: Linear_0", 3, 1),
                                        ("nn.Module: Linear_1", 5, 4), ("77", 6, 1)])
        self.assertEqual(calls[3]["args"]["Python parent id"], calls[2]["args"]["Python id"])
        self.assertEqual(spans(export.trace(cat="GC")), [("GC", 40, 5)])

    def test_mindspore_shapes_and_memory(self):
        run = one_kernel("mindspore-54")
        run.files["mindspore.record_shapes"] += frame(3, fields([(0, "Add"), (1, "2,3;3"), (2, "Float32")]))
        for time, size, used in ((10, 2048, 3 * MIB), (14, 2**64 - 1, 2 * MIB)):
            run.files["mindspore.memory_usage"] += frame(2, struct.pack(
                "<i11QI4B", 0, PID, PID, host_tick(time), 64, size, used, 0, 8 * MIB, 0, 0, 5, 0, 0, 0, 0, 0)
                + fields([(13, "Add")]))
        export = self.export(run)
        self.assertEqual(export.table("operator_details"), [{"Name": "Add", "Input Shapes": "2,3;3"}])
        (block,) = export.table("operator_memory")
        self.assertEqual(
            [
                block[key]
                for key in (
                    "Name",
                    "Size(KB)",
                    "Duration(us)",
                    "Release Total Allocated(MB)",
                    "Allocation Total Reserved(MB)",
                )
            ],
            ["Add", "2.0", "4.000\t", "2.0", "8.0"],
        )

    def test_each_layout_of_torch_memory(self):
        for fixed_bytes in (58, 75, 76, 77):
            with self.subTest(fixed_bytes):
                run = one_kernel()
                run.op("empty_tensor", 11, 13)
                run.op("aten::add", 10, 30)
                run.memory(12, 64, 1024, 3 * MIB, 4 * MIB, fixed_bytes=fixed_bytes)
                run.memory(13, 99, 1024, MIB, MIB, fixed_bytes=fixed_bytes, device_type=0)
                run.memory(40, 64, -1024, 2 * MIB, 4 * MIB, fixed_bytes=fixed_bytes)
                export = self.export(run)
                (block,) = export.table("operator_memory")
                self.assertEqual((block["Name"], block["Duration(us)"]), ("aten::add", "28.000\t"))
                self.assertEqual(
                    [(row["Component"], row["Total Allocated(MB)"]) for row in export.table("memory_record")],
                    [("PTA", "3.0"), ("PTA+GE", "3.0"), ("PTA", "2.0"), ("PTA+GE", "2.0")],
                )

    def test_the_graph_engine_s_memory_is_added(self):
        run = one_kernel()
        run.memory(12, 64, 1024, 3 * MIB, 4 * MIB)
        run.capture.report("additional.task_memory_info", 10000, 6, 20, struct.pack(
            "<QqQQQI", 128, 2048, run.capture.key("Conv"), 5 * MIB, 6 * MIB, 0))
        export = self.export(run)
        self.assertEqual([(row["Component"], row["Total Reserved(MB)"]) for row in export.table("memory_record")][2:],
                         [("GE", "6.0"), ("PTA+GE", "10.0")])
        self.assertEqual([(row["Name"], row["Size(KB)"]) for row in export.table("operator_memory")],
                         [("", "1.0"), ("cann::Conv", "2.0")])


class Links(Case):
    def test_through_the_task_queue(self):
        for name_id in (1, 2):
            capture = Planted()
            capture.thread = 200
            capture.kernel("k", 80, 10, 1, launched=60)
            run = Run(capture)
            run.op("aten::linear", 5, 30)
            run.op("aten::mm", 10, 20)
            run.op("on another thread", 11, 70, thread=300)
            run.queued("aclnnMm", 7, 12, 14, PID, False, name_id)
            run.queued("aclnnMm", 7, 55, 65, 200, True, name_id)
            export = self.export(run)
            self.assertEqual(export.arrows("torch_to_npu"), [(10, 80)])
            self.assertEqual(export.arrows("enqueue_to_dequeue"), [(12, 55)])
            self.assertEqual(
                [
                    (row["Device Self Duration(us)"], row["Device Total Duration(us)"])
                    for row in export.table("operator_details")
                ],
                [("0.0", "10.0"), ("10.0", "10.0"), ("0.0", "0.0")],
            )

    def test_a_launch_before_the_first_child_is_the_parent_s(self):
        run = one_kernel()
        run.op("child", 24, 28)
        run.op("parent", 10, 30)
        self.assertEqual(self.export(run).arrows("torch_to_npu"), [(10, 50)])

    def test_kernels_that_start_together_have_flows_of_their_own(self):
        run = one_kernel()
        run.capture.kernel("other", 50, 10, 1, stream=3, launched=40)
        run.op("a", 10, 30)
        run.op("b", 35, 45)
        self.assertEqual(self.export(run).arrows("torch_to_npu"), [(10, 50), (35, 50)])

    def test_a_collective_counts_once_for_its_whole_span(self):
        run = Run(all_reduce())
        run.op("c10d::allreduce_", 5, 35)
        export = self.export(run)
        self.assertEqual(export.table("operator_details")[0]["Device Self Duration(us)"], "140.0")
        (end,), (collective,) = export.trace(name="torch_to_npu", ph="f"), export.trace(dur=140, tid=0)
        self.assertEqual([end[key] for key in ("pid", "tid", "ts")], [collective[key] for key in ("pid", "tid", "ts")])

    def test_mindspore_prefers_the_launching_operator(self):
        run = one_kernel("mindspore-74")
        run.op("X::PyNativeLaunchTask::Add", 10, 30, flow=9)
        run.op("X::PyBoostLaunchAclnn::Add", 15, 25)
        run.op("flow", 3, 3, thread=101, flow=9)
        export = self.export(run)
        self.assertEqual(export.arrows("mindspore_to_npu"), [(10, 50)])
        self.assertEqual(export.arrows("mindspore_to_self"), [(3, 10)])

    def test_unlinked_launches_are_counted(self):
        run = one_kernel()
        run.op("elsewhere", 10, 30, thread=300)
        self.assert_says(self.export(run).stderr, "note", "torch.op_range", "lies in no operator")


class Steps(Case):
    def pipeline(self, layout):
        capture = Planted()
        capture.kernel("a", 100, 100, 1, launched=20)
        capture.collective("hcom_receive_", 30, 40, "pp")
        capture.transfer(32, 5, 1, "Memcpy", "pp", 1000)
        capture.run(180, 70, 5, 1, 11)
        capture.kernel("b", 300, 50, 2, launched=50)
        capture.kernel("c", 1100, 10, 3, launched=1020)
        run = Run(capture, layout)
        run.op("ProfilerStep#7", 10, 90)
        run.op("ProfilerStep#8", 1000, 1090)
        return run

    def test_each_figure(self):
        for layout in ("torch-58", "mindspore-74"):
            export = self.export(self.pipeline(layout))
            expected = [[0, 7, 150, 50, 20, 70, 50, 180, 70, 0, 90], [0, 8, 10, 0, 0, 0, 0, 10, 0, 0, 100]]
            self.assertEqual([list(map(float, row.values())) for row in export.table("step_trace_time")], expected)
            self.assertEqual([list(map(float, row)) for row in query(export.own / "analysis.db",
                                                                     "SELECT * FROM StepTraceTime")], expected)
            self.assertEqual([row["Step Id"] for row in export.table("kernel_details")], ["7", "7", "7", "8"])

    def test_communication_by_step(self):
        export = self.export(self.pipeline("torch-58"))
        times = json.loads((export.own / "communication.json").read_text())
        self.assertEqual(times["step8"], {"p2p": {}, "collective": {}})
        self.assertEqual(times["step7"]["p2p"]["Total Op Info"]["Communication Time Info"]["Elapse Time(ms)"], 0.07)
        database = export.own / "analysis.db"
        self.assertEqual(
            query(database, "SELECT elapse_time, step, type FROM CommAnalyzerTime"), [(0.07, "step7", "p2p")]
        )
        self.assertEqual(query(database, "SELECT hccl_op_name FROM CommAnalyzerMatrix"),
                         [("receive-top1",), ("receive-middle",), ("receive-bottom1",), ("receive-total",)])


class Folders(Case):
    def test_outputs_go_beside_the_capture(self):
        run = one_kernel()
        run.op("op", 10, 30)
        for name in (None, "any name"):
            folder = run.write(self.fresh(), name)
            before = contents(folder)
            self.run_program(folder.parent)
            self.assertEqual(RunExport(folder).table("kernel_details")[0]["Name"], "add_kernel")
            self.assertTrue(one(folder, "PROF_*/mindstudio_profiler_output/op_summary_*.csv"))
            self.assertLessEqual(before.items(), contents(folder).items())

    def test_several_runs_keep_their_places_under_out_dir(self):
        job, out = self.fresh(), self.fresh()
        for name in ("a_ascend_pt", "b_ascend_pt"):
            one_kernel().write(job, name)
        self.run_program(job, "-o", out)
        self.assertEqual(sorted(str(path.relative_to(out)) for path in out.rglob("kernel_details.csv")),
                         [f"{name}_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv" for name in "ab"])

    def test_without_cpu_activity(self):
        export = self.export(one_kernel())
        self.assertEqual([(row["Step"], row["Computing"]) for row in export.table("step_trace_time")], [("", "10.000")])
        self.assertNotIn("Step Id", export.table("kernel_details")[0])
        self.assertIn("operator_details", [entry["kind"] for entry in
                                           json.loads((export.own / "manifest.json").read_text())["absent"]])

    def test_without_a_capture(self):
        run = Run()
        run.op("op", 10, 30.01)
        export = self.export(run, "--perfetto", "--analyze")
        self.assertEqual(spans(export.trace(name="op")), [("op", 10, 20.01)])
        self.assertEqual(sorted(contents(export.root)), [f"ASCEND_PROFILER_OUTPUT/{name}" for name in (
            "analyse.done", "ascend_pytorch_profiler.db", "manifest.json", "operator_details.csv", "perfetto.json.gz",
            "trace_view.json")] + ["profiler_info.json"])
        run.info = None
        self.assert_says(self.export(run, code=3).stderr, "profiler_info.json", "no clock anchor")

    def test_ranks_that_share_a_folder_get_their_own_operators(self):
        folder = self.fresh() / "profiler"
        for rank in (0, 1):
            run = one_kernel("mindspore-57")
            run.capture.info["rank_id"], run.ranges = rank, f"op_range_{rank}"
            run.op(f"of rank {rank}", 10, 30)
            own = run.write(self.fresh())
            one(own, "PROF_*").rename(own / f"PROF_{rank}")
            shutil.copytree(own, folder, dirs_exist_ok=True)
        self.run_program(folder)
        for rank in (0, 1):
            self.assertEqual([row["Name"] for row in RunExport(folder / f"PROF_{rank}").table("operator_details")],
                             [f"of rank {rank}"])

    def test_outputs_do_not_depend_on_the_threads(self):
        run = self.generate("make_framework.py", layout="torch", seed=1, source=one(self.training(), "PROF_*"))
        self.assertEqual(
            contents(self.export(run, "-j1", "--perfetto").root), contents(self.export(run, "-j8", "--perfetto").root)
        )


class Damage(Case):
    def damaged(self, change):
        """Four operators, the middle two changed alike."""
        run, whole = one_kernel(), b""
        for number in range(4):
            run.op(f"op{number}", 10 * number + 1, 10 * number + 9, shapes="2,3")
            record = bytes(run.files.pop(run.ranges))
            whole += change(record) if number in (1, 2) else record
            whole += (record.replace(b"op", b"ok") if number == 1 else b"")
        run.files[run.ranges] = whole
        export = self.export(run, code=3)
        warnings = [line for line in export.stderr.splitlines() if line.startswith("warning")]
        self.assertEqual(len(warnings), 1, warnings)
        self.assert_says(export.stderr, "FRAMEWORK/torch.op_range", "2 times", "first at byte")
        return [row["Name"] for row in export.table("operator_details") if row["Name"] != "ok1"], warnings[0]

    def test_each_kind_keeps_the_rest(self):
        def with_length(length):
            return lambda record: record[:2] + struct.pack("<I", length) + record[6:]

        for cause, change, kept in (
                ("shorter than its fixed part", lambda record: frame(1, record[6:30]), []),
                ("runs past the end of the file", with_length(100000), []),
                ("runs past the end of the file", with_length(2**32 - 1), []),
                ("junk", with_length(100), []),
                ("junk", lambda record: b"\xee" * 11, []),
                ("junk", lambda record: bytes(40), []),
                ("a field runs past", lambda record: record[:-7] + b"\xff\0\0\0" + record[-3:], ["op1", "op2"]),
                ("not valid UTF-8", lambda record: record.replace(b"op", b"\xffp"), ["\ufffdp1", "\ufffdp2"]),
                ("ends before it starts", lambda record: record[:14] + bytes(8) + record[22:], [])):
            with self.subTest(cause):
                names, warning = self.damaged(change)
                self.assertEqual(names, ["op0", *kept, "op3"])
                self.assertIn(cause, warning)

    def test_a_cut_at_any_byte(self):
        run = one_kernel()
        run.op("whole", 10, 30)
        first = len(run.files[run.ranges])
        run.op("cut", 40, 45)
        data = run.files[run.ranges]
        for size in range(first + 1, len(data), 7):
            run.files[run.ranges] = data[:size]
            export = self.export(run, code=3)
            self.assert_says(export.stderr, "torch.op_range", "cut inside a record", f"at byte {first}")
            self.assertEqual([row["Name"] for row in export.table("operator_details")], ["whole"])

    def test_emptied_operators_are_damage(self):
        run = one_kernel()
        run.files[run.ranges] = b""
        self.assert_says(self.export(run, code=3).stderr, "torch.op_range", "empty")

    def test_an_unknown_file_is_named(self):
        run = one_kernel()
        run.files["torch.something_new"] = b"data"
        self.assert_says(self.export(run).stderr, "note", "torch.something_new", "not decoded")

    def test_names_stay_text(self):
        run = one_kernel()
        run.op('=1+1,"x"', 10, 30)
        export = self.export(run)
        self.assertEqual(export.table("operator_details")[0]["Name"], '\'=1+1,"x"')
        self.assertEqual(len(export.trace(name='=1+1,"x"')), 1)


if __name__ == "__main__":
    main()
