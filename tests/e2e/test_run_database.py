"""ascend_pytorch_profiler.db, and what else the vendor's tools look for beside the outputs."""

import json
import shutil
import sqlite3
import struct
from contextlib import closing

from harness import Case, contents, main, one, query
from planted import START_US, Planted, host_tick
from planted_run import PID, Run, fields, frame

MIB, QUEUE_THREAD, OWN_LINKS = 1 << 20, 200, 5 << 28
OUTPUT = "ASCEND_PROFILER_OUTPUT"
STACK = "a.py(3): forward;b.py(9): main"


def ns(time):
    return (START_US + time) * 1000


def two_steps(layout="torch-58"):
    """A product and a mark through the task queue, and the product's backward pass in the next step."""
    capture = Planted()
    capture.thread = QUEUE_THREAD
    capture.kernel("mm_kernel", 80, 10, 1, launched=60)
    capture.mstx("checkpoint", 72, 72, 4)
    capture.kernel("grad_kernel", 180, 10, 2, launched=160)
    run = Run(capture, layout)
    run.op("aten::mm", 10, 20, types="float;half", shapes="2,3;3,4", stack=STACK, sequence=5)
    run.op("aten::linear", 5, 30, stack=STACK, sequence=5)
    run.op("mstx_mark_op", 32, 38)
    run.op("ProfilerStep#1", 1, 100)
    run.op("MmBackward0", 110, 130, thread=300, sequence=5, forward=1)
    run.op("ProfilerStep#2", 101, 200)
    for name, number, pushed, popped, thread in (("aclnnMm", 7, 12, 55, PID), ("mstx_mark_op", 8, 34, 70, PID),
                                                 ("aclnnMm", 9, 112, 155, 300)) if run.is_torch else ():
        run.queued(name, number, pushed, pushed + 2, thread, False)
        run.queued(name, number, popped, popped + 10, QUEUE_THREAD, True)
    return run


def database_in(root):
    return one(root / OUTPUT, "ascend_*.db")


def named(database, table, column, *others):
    return query(database, f"SELECT value{''.join(', ' + other for other in others)} FROM {table} t "
                           f"JOIN STRING_IDS s ON s.id = t.{column} ORDER BY t.rowid")


class Tables(Case):
    def database(self, run, *words):
        database = database_in(self.export(run, *words).root)
        self.assertEqual(query(database, "PRAGMA integrity_check"), [("ok",)])
        return database

    def linked(self, database, table, column):
        return query(database, f"""SELECT a.value, b.value FROM PYTORCH_API api JOIN STRING_IDS a ON a.id = api.name
            JOIN CONNECTION_IDS c ON c.id = api.connectionId JOIN {table} t ON t.connectionId = c.connectionId
            JOIN STRING_IDS b ON b.id = {column} ORDER BY api.startNs""")

    def test_an_operator_s_row(self):
        database = self.database(two_steps())
        text = "(SELECT value FROM STRING_IDS WHERE id = {})".format
        self.assertEqual(
            query(database, f"SELECT startNs, endNs, globalTid, sequenceNumber, fwdThreadId, {text('inputDtypes')}, "
                            f"{text('inputShapes')}, type FROM PYTORCH_API WHERE {text('name')} = 'aten::mm'"),
            [(str(ns(10)), str(ns(20)), PID << 32 | PID, 5, 0, "float;\r\nhalf", "2,3;\r\n3,4", 50001)])
        self.assertEqual([name for name, chain in named(database, "PYTORCH_API", "name", "callchainId") if chain == 0],
                         ["aten::linear", "aten::mm"])
        self.assertEqual(named(database, "PYTORCH_CALLCHAINS", "stack", "t.id", "stackDepth"),
                         [("a.py(3): forward", 0, 0), ("b.py(9): main", 0, 1)])
        self.assertEqual(query(database, "SELECT * FROM STEP_TIME"), [(1, ns(1), ns(100)), (2, ns(101), ns(200))])
        self.assertEqual(query(database, "SELECT * FROM RANK_DEVICE_MAP"), [(0, 0)])

    def test_links(self):
        database = self.database(two_steps())
        self.assertEqual(self.linked(database, "(SELECT * FROM TASK JOIN COMPUTE_TASK_INFO USING (globalTaskId))",
                                     "t.name"), [("aten::mm", "mm_kernel"), ("MmBackward0", "grad_kernel")])
        self.assertEqual(self.linked(database, "MSTX_EVENTS", "message"), [("mstx_mark_op", "checkpoint")])
        own = query(database, f"""SELECT c.connectionId - {OWN_LINKS}, value FROM PYTORCH_API api
            JOIN STRING_IDS s ON s.id = name JOIN CONNECTION_IDS c ON c.id = api.connectionId
            WHERE c.connectionId - {OWN_LINKS} IN (7, 10) ORDER BY 1, startNs""")
        self.assertEqual(own, [(7, "Enqueue@aclnnMm"), (7, "Dequeue@aclnnMm"), (10, "aten::linear"),
                               (10, "MmBackward0")])

    def test_a_window_leaves_no_link_dangling(self):
        database = self.database(two_steps(), "--step=2")
        self.assertEqual(named(database, "PYTORCH_API", "name"),
                         [("Enqueue@aclnnMm",), ("Dequeue@aclnnMm",), ("ProfilerStep#2",), ("MmBackward0",)])
        self.assertEqual(query(database, "SELECT id FROM STEP_TIME"), [(2,)])
        self.assertEqual(query(database, "SELECT DISTINCT id FROM CONNECTION_IDS ORDER BY 1"), query(
            database, "SELECT connectionId FROM PYTORCH_API WHERE connectionId NOT NULL ORDER BY 1"))

    def test_python_calls_and_collections(self):
        run = two_steps()
        run.files["torch.python_tracer_hash"] += frame(4, struct.pack("<Q", 1) + fields([(1, "a.py(1): main")]))
        for time, tag in ((2, 0), (9, 1)):
            run.files["torch.python_tracer_func"] += struct.pack("<4QB", host_tick(time), PID, PID, 1, tag)
        run.files["torch.gc_record"] += struct.pack("<3Q", PID, host_tick(40), host_tick(45))
        database = self.database(run)
        self.assertIn(("a.py(1): main", str(ns(2)), str(ns(9)), None, 50003),
                      named(database, "PYTORCH_API", "name", "startNs", "endNs", "connectionId", "type"))
        self.assertEqual(query(database, "SELECT * FROM GC_RECORD"), [(ns(40), ns(45), PID << 32 | PID)])

    def test_memory(self):
        run = two_steps()
        run.memory(12, 64, 1024, 3 * MIB, 4 * MIB)
        run.memory(40, 64, -1024, 2 * MIB, 4 * MIB)
        run.capture.report("additional.task_memory_info", 10000, 6, 50, struct.pack(
            "<QqQQQI", 128, 2048, run.capture.key("Conv"), 5 * MIB, 6 * MIB, 0))
        database = self.database(run)
        self.assertEqual(
            named(database, "MEMORY_RECORD", "component", "timestamp", "totalAllocated", "totalActive")[2:],
            [("PTA", ns(40), 2 * MIB, 2 * MIB), ("PTA+GE", ns(40), 2 * MIB, 2 * MIB), ("GE", ns(50), 5 * MIB, None),
             ("PTA+GE", ns(50), 7 * MIB, 2 * MIB)])
        self.assertEqual(
            named(database, "OP_MEMORY", "name", "size", "releaseTime", "duration", "releaseTotalAllocated"),
            [("aten::mm", 1024, ns(40), 28000, 2 * MIB), ("Conv", 2048, None, None, None)])
        with closing(sqlite3.connect(database)) as connection, connection:  # torch_npu's id for no name
            connection.execute("UPDATE OP_MEMORY SET name = 4294967295")
        self.assertNotIn("STRING_IDS", self.run_program("summary", database).stderr)

    def test_the_job_s_metadata_keeps_every_digit(self):
        run = two_steps().write(self.fresh())
        stated = {"parallel_group_info": {"a,}": {"ranks": [0, 1]}}, 'say ":"': "\\", "seed": 2**63 - 1, "größe": None}
        for text in (json.dumps(stated), "\ufeff" + json.dumps(stated, indent=2, ensure_ascii=False) + "\r\n"):
            (run / "profiler_metadata.json").write_text(text, encoding="utf-8")
            rows = query(self.database(run), "SELECT * FROM META_DATA WHERE name NOT LIKE 'SCHEMA%'")
            self.assertEqual({key: json.loads(value) for key, value in rows}, stated)
        (run / "profiler_metadata.json").write_text('{"seed": ')
        self.assert_says(self.export(run).stderr, "profiler_metadata.json", "not valid JSON", "the database lacks")

    def test_it_reads_back_as_one_run_with_the_same_figures(self):
        alone = Run()
        alone.op("op", 10, 30)
        for run in (two_steps(), two_steps("mindspore-74"), alone):
            run = run.write(self.fresh())
            keys = ("rank", "kernels", "computing_us", "free_us", "steps", "top_ops", "step_source")
            raw = self.answer("summary", run)["captures"]
            self.run_program(run, "--type=all")
            for path in (run, self.export(run, "--type=all").root):
                self.assertEqual(*([[each[key] for key in keys] for each in summaries]
                                   for summaries in (self.answer("summary", path)["captures"], raw)))


class Folders(Case):
    def test_analysis_db_never_stands_alone(self):
        for layout, words, names in (
                ("torch-58", [], {"ascend_pytorch_profiler_0.db", "analysis.db", "analyse.done"}),
                ("torch-58", ["--type=db"], {"ascend_pytorch_profiler_0.db", "analysis.db", "analyse.done"}),
                ("torch-58", ["--only=trace_view"], set()),
                ("mindspore-74", [], {"ascend_mindspore_profiler_0.db", "analysis.db"})):
            own = self.export(two_steps(layout), *words).own
            self.assertEqual({path.name for path in own.iterdir() if path.suffix in (".db", ".done")}, names)

    def test_text_is_not_hidden_behind_a_database_made_from_it(self):
        text = self.export(two_steps(), "--only=kernel_details,trace_view").root
        self.assertEqual(list(self.export(text).own.glob("*.db")), [])

    def test_the_framework_s_own_database_stays_once_its_operators_are_gone(self):
        run = two_steps().write(self.fresh())
        self.run_program(run)
        theirs = database_in(run).rename(run / OUTPUT / "ascend_pytorch_profiler.db")
        (run / OUTPUT / "manifest.json").unlink()
        before = theirs.read_bytes()
        shutil.rmtree(run / "FRAMEWORK")
        self.assert_says(self.run_program(run).stderr, theirs.name, "left in place")
        self.assertEqual(database_in(run).read_bytes(), before)

    def test_outputs_elsewhere_take_the_metadata_along(self):
        job, out = self.fresh(), self.fresh()
        for rank in range(2):
            run = two_steps()
            run.capture.info["rank_id"] = rank
            run = run.write(job, f"node_{rank}_1_ascend_pt")
            (run / "profiler_info.json").rename(run / f"profiler_info_{rank}.json")
            (run / "profiler_metadata.json").write_text("{}")
        self.run_program(job, "-o", out)
        copies = dict(contents(out).items() & contents(job).items())
        self.assertEqual(sorted(name.rpartition("/")[2] for name in copies), ["info.json.0"] * 2 + [
            "profiler_info_0.json", "profiler_info_1.json"] + ["profiler_metadata.json"] * 2)
        self.assertEqual(self.run_program(job, "-o", out, "--quiet").stderr, "")
        self.assertEqual([each["source"] for each in self.answer("summary", out)["captures"]], ["database"] * 2)

    def test_another_rank_s_copies_move_away(self):
        out = self.fresh()
        for rank in range(2):
            capture = Planted(devices=(rank,))
            capture.info["rank_id"] = rank
            capture.kernel("k", 50, 10, 1)
            run = Run(capture).write(self.fresh())
            (run / "profiler_info.json").rename(run / f"profiler_info_{rank}.json")
            self.run_program(run, "-o", out)
        self.assertEqual(
            sorted(path.name for pattern in ("profiler_*", "device_*/*", "*/ascend_*") for path in out.glob(pattern)),
            ["ascend_pytorch_profiler_1.db", "info.json.1", "profiler_info_1.json"])

    def test_raw_metadata_is_never_replaced(self):
        other = two_steps()
        other.info["mine"] = other.capture.info["mine"] = True
        run, other = two_steps().write(self.fresh()), other.write(self.fresh())
        for out in (other, one(other, "PROF_*")):
            before = contents(other)
            self.run_program(run, "-o", out)
            self.assertLessEqual(before.items(), contents(other).items())


if __name__ == "__main__":
    main()
