"""What collectors write beyond the forms that the vendor's exporter reads. Layouts are from their headers."""

import json
import struct
from collections import Counter

import make_aicpu_collectives as driven
from harness import Case, main, one, rewrite, since_start
from make_training import ACL, NODE, RUNTIME
from planted import BOOT_NS, Planted, device_tick, host_tick
from planted_run import PID, Run, fields, frame

MODEL, GRAPH_STREAM, MIB = 42, 70, 1 << 20


def change_stream(capture, time, stream, original, ends=False, forms=(1,)):
    if 1 in forms:
        capture.report("compact.capture_stream_info", RUNTIME, 803, time,
                       struct.pack("<5H", ends, stream, original, MODEL, 0))
    if 2 in forms:
        capture.report("compact.capture_stream_info_v2", RUNTIME, 809, time,
                       struct.pack("<HBx3I", 0, ends, stream, original, MODEL))


def graph_kernel(capture, task, tensors, cann85=False, padded=False, flips=0):
    """Its tensors are FLOAT16 inputs of the shapes 1,7 and 2,7 and so on."""
    whole_id = task | flips << 16
    body = struct.pack("<6I2Q", MODEL, 0, GRAPH_STREAM, whole_id, 0, 8, capture.key(f"op{task}"), capture.key("Add"))
    body += bytes(0 if cann85 else 16) + struct.pack("<2I", 0, tensors)
    body += b"".join(struct.pack("<5I24x", 0, 2, 1, number + 1, 7) for number in range(tensors))
    record = struct.pack("<HHIIIQ", 0x5A5A, RUNTIME, 805, 100, len(body), host_tick(10 + task)) + body
    capture.on_host(*(("additional.capture_op_info", record.ljust(256, b"\0")) if padded else
                      ("variable.capture_op_info", record)))
    capture.track(10 + task, GRAPH_STREAM, task, "KERNEL_AICORE", flips)
    capture.run(100 * (task + 1), 10, GRAPH_STREAM, whole_id if capture.is_950 else task)


def communication(export):
    return [(e["name"], e["ts"], e["dur"], e["tid"], e["args"].get("size(Byte)"), e["args"].get("stream id"))
            for e in export.events("Communication", "X")]


class Frameworks(Case):
    def start_of_operator(self, run):
        run.op("op", 10, 30)
        return since_start(self.export(run).trace(name="op")[0]["ts"])

    def test_the_slewed_clock_moves_no_operator_of_a_capture_without_a_host_frequency(self):
        for slew in (84 * 10**9, -84 * 10**9):
            for counts_ticks in (True, False):
                with self.subTest(slew=slew, counts_ticks=counts_ticks):
                    run = Run(Planted(), slew=slew)
                    run.capture.info["CPU"] = [dict(Frequency="")]
                    run.info["start_info"]["syscnt_enable"] = counts_ticks
                    run.tick = host_tick if counts_ticks else lambda time: BOOT_NS + time * 1000
                    self.assertEqual(self.start_of_operator(run), 10)

    def test_without_a_capture_the_slewed_clock_is_the_anchor_even_if_it_is_behind(self):
        self.assertEqual(self.start_of_operator(Run(slew=-84 * 10**9)), 84 * 10**6 + 10)

    def test_each_thread_numbers_modules_as_it_first_calls_them(self):
        names = dict(enumerate(("Linear######9", "Linear######1", "Norm######5", "Linear######9", "Linear######7"), 1))
        calls = [(PID, 1), (PID, 3), (PID, 2), (PID, 4), (PID + 1, 2), (PID + 1, 1)]
        for order in (sorted(names), sorted(names, reverse=True)):
            run = Run()
            for key in order:
                run.files["torch.python_tracer_hash"] += frame(4, struct.pack("<Q", key) + fields([(1, names[key])]))
            for place, (thread, key) in reversed(list(enumerate(calls))):
                for tag in (0, 1):
                    run.files["torch.python_tracer_func"] += struct.pack(
                        "<4QB", host_tick(10 * place + tag), thread, PID, key, tag)
            events = self.export(run).trace(ph="X")
            self.assertEqual([e["args"]["Python module id"] for e in events], [0, 0, 1, 0, 0, 1])
            self.assertEqual([e["name"].removeprefix("nn.Module: ") for e in events],
                             ["Linear_0", "Norm_0", "Linear_1", "Linear_0", "Linear_0", "Linear_1"])

    def test_the_npu_has_two_device_types_and_the_cpu_is_neither(self):
        run = Run(Planted())
        for number, device_type in enumerate((9, 0, 20), 1):
            run.memory(number, number, 1024 * number, MIB, MIB, fixed_bytes=58, device_type=device_type)
        self.assertEqual([row["Size(KB)"] for row in self.export(run).table("operator_memory")], ["1.0", "3.0"])


class Graphs(Case):
    def graph(self, platform="5", forms=(1,)):
        capture = Planted(platform=platform)
        capture.call(ACL, "aclrtSynchronizeStream", 0, 1)
        change_stream(capture, 1, GRAPH_STREAM, 2, forms=forms)
        return capture

    def test_operators_of_both_lengths_in_both_files(self):
        for cann85 in (True, False):
            for padded, most in ((False, 13), (True, 4)):
                with self.subTest(cann85=cann85, padded=padded):
                    capture = self.graph()
                    for count in range(most):
                        graph_kernel(capture, count, count, cann85, padded)
                    export = self.export(capture)
                    self.assertEqual(export.stderr, "")
                    self.assertEqual(
                        [(row["Op Name"], row["Input Shapes"].strip('"'), row["Input Data Types"], row["HF32 Eligible"])
                         for row in export.rows("op_summary")],
                        [(f"op{count}", ";".join(f"{n + 1},7" for n in range(count)) or "N/A",
                          ";".join(["FLOAT16"] * count) or "N/A", "NO") for count in range(most)])

    def test_the_upper_half_of_a_task_id_counts_flips_or_on_the_950_is_the_id(self):
        for platform, task in (("5", 1), ("15", 3 << 16 | 1)):
            capture = self.graph(platform)
            graph_kernel(capture, 1, 1, flips=3)
            (row,) = self.export(capture).rows("op_summary")
            self.assertEqual((row["Op Name"], int(row["Task ID"])), ("op1", task))

    def test_a_stream_change_in_either_form_or_both(self):
        for forms in ((1,), (2,), (1, 2)):
            capture = self.graph(forms=forms)
            graph_kernel(capture, 1, 1)
            change_stream(capture, 300, 0xFFFF, 0xFFFF, True, forms)
            capture.kernel("after", 400, 10, 2, GRAPH_STREAM)
            export = self.export(capture)
            self.assertEqual((export.column("op_summary", "Model ID"), export.stderr), (["42", "4294967295"], ""))

    def test_a_fused_operator_in_a_graph_drives_the_group_of_the_original_stream(self):
        capture = Planted()
        driven.declare(capture, driven.TENSOR)
        change_stream(capture, 20, GRAPH_STREAM, driven.TENSOR["driver"])
        driven.fused_operator(capture, 1000, 1, GRAPH_STREAM, "Mc2Server")
        change_stream(capture, 2000, 0xFFFF, 0xFFFF, True)
        capture.kernel("on the same id, later", 3000, 10, 11, GRAPH_STREAM)
        export = self.export(capture)
        self.assertEqual([(name.split("_")[0], duration, size) for name, _, duration, _, size, _ in
                          sorted(communication(export), key=lambda event: event[2])],
                         [("Notify", 50, 0), ("Memcpy", 100, 2000000), ("Memcpy", 250, 5000000),
                          ("Mc2Server", 302, None)])
        self.assertEqual([e["dur"] for e in export.events("Overlap Analysis", "X") if e["name"] == "Computing"],
                         [300, 10])

    def test_the_parts_of_a_logical_stream_share_a_lane(self):
        capture = Planted()
        for logical, parts in ((1, (5, 6)), (9, (6,))):
            capture.report("additional.logic_stream_info", 15000, 7, 1,
                           struct.pack(f"<{2 + len(parts)}I", logical, len(parts), *parts))
        run = Run(capture)
        run.op("op", 1, 900)
        for stream in (5, 6, 7):
            capture.kernel("k", 100 * stream, 10, 1, stream)
        export = self.export(run)
        self.assertEqual(export.stderr, "")
        self.assertEqual([(e["tid"], e["args"]["Physic Stream Id"]) for e in export.trace(name="k")],
                         [(1, 5), (1, 6), (7, 7)])
        for flow in ({"name": "torch_to_npu"}, {"cat": "HostToDevice"}):
            self.assertEqual([e["tid"] for e in export.trace(ph="f", **flow)], [1, 1, 7])
        self.assertEqual([row["Stream ID"] for row in export.table("kernel_details")], ["5", "6", "7"])
        capture.report("additional.logic_stream_info", 15000, 7, 1, struct.pack("<2I", 1, 57))
        self.assert_says(self.export(capture, code=3).stderr, "logic_stream_info", "impossible streams")

    def test_the_new_host_files_change_nothing_and_cost_no_note(self):
        capture = self.graph()
        graph_kernel(capture, 1, 1)
        before = self.export(capture).results()
        new = {"stream_sq_info": 807, "task_track_v2": 808, "memcpy_ext_info": 810, "memset_info": 811,
               "memmng_info": 812}
        for name, number in new.items():
            capture.report(f"compact.{name}", RUNTIME, number, 11, struct.pack("<H2x3IQ", 0, GRAPH_STREAM, 1, 0, 0))
        capture.report("compact.something_newer", NODE, 99, 11, b"")
        export = self.export(capture)
        self.assertEqual(export.results(), before)
        (note,) = export.stderr.splitlines()
        self.assertIn("something_newer", note)
        self.assertEqual({kind["kind"] for kind in export.manifest()["data"] if kind["records"] is None},
                         {f"compact.{name}" for name in (*new, "something_newer")})


class Chips(Case):
    def test_the_ai_cpu_drives_the_same_communication_on_the_950(self):
        narrow, wide = (self.export(driven.build(platform)) for platform in ("5", "15"))
        self.assertEqual(wide.stderr, "")
        self.assertEqual(Counter(event[2] for event in communication(wide) if event[4] is None), {400: 3, 302: 3})
        self.assertEqual(communication(wide), communication(narrow))
        self.assertEqual(*([(e["name"], e["tid"], e["ts"]) for e in export.events("Ascend Hardware", "X")
                            if e["name"].startswith("TaskExecute")] for export in (wide, narrow)))

    def test_the_950_puts_the_tag_of_a_mark_before_its_ids(self):
        capture = Planted(platform="15")
        capture.step(7, 100, 350)
        capture.mstx("point", 20, 20, 1)
        capture.mark(400, 1, 11, stream=9, task=70000)
        export = self.export(capture)
        self.assertEqual([(row["Iteration ID"], float(row["Iteration Time(us)"])) for row in export.rows("step_trace")],
                         [("7", 250)])
        self.assertEqual([(e["tid"], e["args"]["Task Id"]) for e in export.events("Ascend Hardware", "X")
                          if e["name"] == "point"], [(9, 70000)])

    def relabelled(self, capture, platform):
        for path in capture.glob("*/info.json*"):
            if not path.name.endswith(".done"):
                rewrite(path, lambda data: json.dumps(json.loads(data) | {"platform_version": platform}).encode())
        return capture

    def test_each_further_platform_is_read_as_its_relative(self):
        for case, relative, platforms in (("chip_950", "15", ["16"]), ("chip_310p", "4", ["2", "3"]),
                                          ("metrics_pipe", "7", ["8", "11"])):
            capture = one(self.generate("make_tasks.py", case=case, seed=1), "PROF*")
            expected = self.export(self.relabelled(capture, relative))
            self.assertTrue(expected.rows("op_summary"))
            for platform in platforms:
                with self.subTest(platform):
                    export = self.export(self.relabelled(capture, platform))
                    self.assertEqual(export.stderr, expected.stderr)
                    self.assertEqual(export.rows("op_summary"), expected.rows("op_summary"))
                    self.assertEqual(export.events("Ascend Hardware"), expected.events("Ascend Hardware"))

    def test_platform_2_logs_its_vector_cores_apart(self):
        capture = Planted(platform="2")
        for task, (name, start, file) in enumerate((("vector", 100, "aiv_data"), ("cube", 200, "data"),
                                                    ("vector again", 300, "aiv_data"))):
            capture.launch(name, start - 5, 2, task)
            for is_end in (0, 1):
                capture.files[f"device_0/data/hwts.{file}.0.slice_0"] += struct.pack(
                    "<BxH2xHQH46x", is_end, 0x6BD3, task, device_tick(start + 10 * is_end), 2)
        export = self.export(capture)
        self.assertEqual(export.stderr, "")
        self.assertEqual([(row["Op Name"], row["Task Duration(us)"]) for row in export.rows("op_summary")],
                         [("vector", "10.000"), ("cube", "10.000"), ("vector again", "10.000")])


if __name__ == "__main__":
    main()
