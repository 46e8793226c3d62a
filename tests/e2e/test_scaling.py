"""No input makes a join quadratic. Each shape has RECORDS records on either side of its join, and
a cap on CPU time that comparing all pairs would exceed many times over."""

import itertools
import json
import os
import struct

from capped import CappedCase
from harness import SANITIZED, Export, main
from make_aicpu_collectives import SDMA, WORLD, declare, queue
from make_framework import MARK, MEMORY, NPU, RANGE, TWO_WORDS, fields, frame
from make_training import ACL, NODE
from planted import BOOT_NS, Planted, host_tick

RECORDS = int(os.environ.get("MSPROF_PARSE_RECORDS", 20000 if SANITIZED else 200000))
SECONDS = max(10, RECORDS // 20000) * (10 if SANITIZED else 1)
STEP_HEADER = "Device_id,Step,Computing,Communication(Not Overlapped),Free\n"


def planted():
    return Planted(length=1000 * RECORDS)


def repeated(plant, times=RECORDS):
    """What `plant` records, so many times over. Repeated calls and launches are damage: exit 3."""
    capture = planted()
    plant(capture)
    for records in capture.files.values():
        records *= times
    return capture


def operator(name, start, end, thread=100):
    head = RANGE.pack(host_tick(start), host_tick(end), 7, 100, thread, thread, 0)
    return frame(1, head + b"\0\0" + fields((2, name)))


class Scaling(CappedCase):
    def quick(self, *words, code=0):
        return self.capped(*words, seconds=SECONDS, code=code)

    def result(self, *words, code=0):
        return json.loads(self.quick(*words, "--format", "json", code=code).stdout)

    def summary(self, path, *words, code=0):
        return self.result("summary", path, "--top", 1, *words, code=code)["captures"][0]

    def exported(self, path, *words, code=0):
        out = self.fresh()
        return Export(out, self.quick(path, "-o", out, *words, code=code).stderr)

    def perfetto(self, path, *words, code=0):
        export = self.exported(path, "--perfetto", "--only", "op_statistic", *words, code=code)
        self.assertEqual(len(list(export.root.rglob("*perfetto*"))), 1)


class Captures(Scaling):
    def test_one_time_and_one_id_throughout(self):
        def plant(capture):
            capture.kernel("op", 100, 10, task=1)
            capture.counters(110, 2, 1, 1000)
            capture.flip(50, 2, 1)
            capture.step(1, 90, 120)
        path = repeated(plant).write(self.fresh())
        self.assertEqual(self.summary(path, code=3)["kernels"], 1)  # each start replaces the last

    def test_one_id_at_many_times(self):
        capture = repeated(lambda capture: capture.launch("op", 10, 2, 1))
        for i in range(RECORDS):
            capture.run(100 + 2 * i, 1, 2, 1)
        path = capture.write(self.fresh())
        self.assertEqual(self.summary(path, code=3)["kernels"], RECORDS)
        export = self.exported(path, "--only", "op_statistic", code=3)
        self.assertEqual(export.numbers("op_statistic", "Count"), [RECORDS])

    def test_deep_and_crossing_calls(self):
        capture = repeated(lambda capture: capture.track(RECORDS + 5, 2, 1, "KERNEL_AICORE"))
        for i in range(RECORDS):
            capture.call(NODE, "launch", 1 + i, 3 * RECORDS - i if i % 2 else 2 * RECORDS + i, 0)
        capture.node(RECORDS + 5, "op", 0, "Op")
        capture.run(RECORDS + 10, 1, 2, 1)
        self.perfetto(capture.write(self.fresh()), code=3)

    def test_one_call_with_every_task_and_every_description(self):
        def plant(capture):
            capture.track(11, 2, 1, "KERNEL_AICORE")
            capture.node(11, "another", 0, "Op")
        capture = repeated(plant)
        capture.call(NODE, "launch", 10, 12, "op")
        self.assert_says(self.quick("info", capture.write(self.fresh()), code=3).stderr, "implausibly many tasks")

    def test_one_collective_with_every_transfer(self):
        capture = planted()
        capture.collective("hcom_allReduce_", 10, 30, "world")
        one = repeated(lambda capture: capture.transfer(12, 5, 1, "Memcpy", "world", 1000), 1)
        capture.names |= one.names
        for name, record in one.files.items():
            if "hccl_info" in name:
                record = b"".join(record[:48] + struct.pack("<I", i) + record[52:] for i in range(RECORDS // 4))
            capture.files[name] += record
        for i in range(RECORDS // 4):
            capture.run(100 + 2 * i, 1, 5, 1, SDMA)
        self.assertEqual(self.summary(capture.write(self.fresh()))["collectives"], RECORDS // 4)

    def test_one_id_in_the_queue_of_the_ai_cpu(self):
        capture = repeated(lambda capture: queue(capture, WORLD, "main", 1, "Memcpy", SDMA, 100, 1, 1000))
        declare(capture, WORLD)
        capture.kernel("allreduceAicpuKernel", 90, 3 * RECORDS, 1, WORLD["driver"], on_cpu=True)
        for i in range(RECORDS):
            capture.run(110 + 2 * i, 1, WORLD["main"], 1, SDMA)
        self.assertEqual(self.summary(capture.write(self.fresh()))["collectives"], 1)

    def test_keys_that_collide_in_a_plain_hash_table(self):
        """They differ only in their high bits, or do once multiplied by the golden ratio."""
        inverse = pow(0x9E3779B97F4A7C15, -1, 2**64)
        capture = planted()
        for i in range(1, RECORDS + 1):
            key = i << 40 if i % 2 else i * inverse % 2**64
            capture.names[key] = b"a name that differs only at its end %d" % i
            capture.thread = i << 11
            capture.call(NODE, "launch", 10, 12, key)
        export = self.exported(capture.write(self.fresh()), "--only", "api_statistic", code=3)
        self.assertEqual(sum(export.numbers("api_statistic", "Count")), RECORDS)

    def test_iterations_that_never_end(self):
        capture = planted()
        for tag in (0, 2, 10000, 3, 4):
            one = repeated(lambda capture: capture.mark(100 + tag, 1, tag, model=1))
            for name, records in one.files.items():
                capture.files[name] += records
        self.assertEqual(self.summary(capture.write(self.fresh()))["step_count"], RECORDS)

    def test_many_settings_and_many_samples(self):
        capture = planted()
        capture.info = {f"memoryTota{i}": i for i in range(90000)}
        capture.files["host/data/host_mem.data.slice_0"] = b"".join(
            b"%d 1000 500\n" % (BOOT_NS + i) for i in range(RECORDS))
        export = self.exported(capture.write(self.fresh()), "--only", "host_mem_usage")
        self.assertEqual(len(export.rows("host_mem_usage")), 1)


class Frameworks(Scaling):
    def run_folder(self, capture, **files):
        run = self.fresh() / "run_ascend_pt"
        capture.write(run)
        (run / "FRAMEWORK").mkdir()
        for name, records in files.items():
            (run / "FRAMEWORK" / f"torch.{name}").write_bytes(b"".join(records))
        return run

    def test_deep_operators_one_queue_number_and_one_address(self):
        capture = repeated(lambda capture: capture.launch("op", RECORDS + 5, 2, 1), RECORDS // 4)
        capture.run(RECORDS + 20, 1, 2, 1)
        tick = host_tick(RECORDS + 5)
        marks = b"".join(frame(2, MARK.pack(tick, kind, 1, 100, 100) + fields((1, "op"))) for kind in range(4))
        allocation = frame(3, MEMORY.pack(4096, tick, 1, 1, 1, 1, 0, NPU, 0) + bytes(3) + TWO_WORDS.pack(100, 100))
        run = self.run_folder(
            capture, op_range=(operator("empty_tensor", 1 + i, 3 * RECORDS - i) for i in range(RECORDS)),
            op_mark=[marks * RECORDS], memory_usage=[allocation * RECORDS],
            python_tracer_func=[struct.pack("<4QB", tick, 100, 100, 1, tag) * RECORDS for tag in (0, 1)])
        export = self.exported(run, "--only", "operator_memory", code=3)
        self.assertEqual(next(export.root.rglob("operator_memory.csv")).read_text().count("\n"), RECORDS + 1)

    def test_a_window_of_many_ranges_under_long_calls_and_steps(self):
        capture = repeated(lambda capture: capture.call(ACL, "hcom_allReduce_", 1, 20 * RECORDS))
        capture.kernel("op", 20, 1, task=1, launched=10)
        for i in range(RECORDS):
            capture.track(10 + 10 * i, 2, 2, "MEMCPY_ASYNC")
            capture.run(11 + 10 * i, 1, 2, 2, SDMA)
            capture.step(i, 2, 20 * RECORDS)
        run = self.run_folder(capture, op_range=itertools.chain(
            [operator("outer", 1, 20 * RECORDS) * RECORDS],
            (operator("inner", 9 + 10 * i, 13 + 10 * i) for i in range(RECORDS))))
        summary = self.summary(run, "--range", "inner", code=3)
        self.assertEqual((summary["kernels"], summary["step_count"]), (1, 0))

    def test_lengths_that_each_claim_the_rest_of_the_file(self):
        capture = planted()
        capture.kernel("op", 20, 1, task=1)
        run = self.run_folder(capture, op_range=[struct.pack("<HI", 1, 6 * 1000 * 600) * 5 * RECORDS])
        self.assert_says(self.quick("info", run, code=3).stderr, "torch.op_range", "operators are missing")


class Jobs(Scaling):
    def saved(self, captures):
        path = self.fresh() / "summary.json"
        times = dict(computing_us=1, communication_us=0, free_us=0)
        path.write_text(json.dumps(dict(format_version=1, captures=[times | each for each in captures])))
        return path

    def test_one_step_one_operator_and_one_collective_throughout(self):
        count = RECORDS // 4
        path = self.saved(dict(
            rank=rank, steps=[dict(step=1, computing_us=1, communication_us=0, free_us=0)] * count,
            top_ops=[dict(name="op", count=1, total_us=1)] * count,
            arrivals=[dict(group="g", name="c", duration_us=1)] * count) for rank in range(2))
        self.assertEqual(self.result("diff", path, path)["change_percent"], 0)
        self.assert_says(self.quick("cluster", path).stdout, "None of 2 ranks is slow")

    def test_one_large_rank_among_many_small_ones(self):
        large = dict(top_ops=[dict(name=f"op{i}", count=1, total_us=1) for i in range(RECORDS // 2)],
                     groups=[dict(group="g", collectives=0, point_to_point=1)])
        path = self.saved([large, *[{}] * (RECORDS // 2)])
        self.assert_says(self.quick("cluster", path).stdout, "within 2 pipeline stages")

    def test_many_devices_beside_large_metadata(self):
        folder = self.fresh()
        rows = "".join(f"{device},1,5,0,1\n" for device in range(RECORDS // 4))
        (folder / "step_trace_time.csv").write_text(STEP_HEADER + rows)
        (folder / "profiler_metadata.json").write_text(json.dumps(dict(ranks=list(range(RECORDS)))))
        self.assert_says(self.quick("cluster", folder).stdout, f"None of {RECORDS // 4} ranks is slow")

    def test_a_long_step_number_above_many_collectives(self):
        folder = self.fresh()
        (folder / "step_trace_time.csv").write_text(STEP_HEADER + "0,1,5,0,1\n")
        entries = {f"c{i}@g": {"Communication Time Info": {"Elapse Time(ms)": 1}} for i in range(RECORDS)}
        (folder / "communication.json").write_text(json.dumps({"step" + "0" * RECORDS + "1": dict(all=entries)}))
        self.assertEqual(len(self.result("cluster", folder)["steps"]), 1)


if __name__ == "__main__":
    main()
