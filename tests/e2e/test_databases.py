"""Databases as input: ours, the frameworks', and ones that were edited or damaged."""

import gzip
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import make_aicpu_collectives
import planted_database
from harness import PROGRAM, ROOT, Case, RunExport, contents, edit, main, one, query

NAME = "ascend_pytorch_profiler_5.db"
TIMES = ("kernels", "collectives", "duration_us", "computing_us", "communication_us", "free_us")


class Databases(Case):
    def planted(self, *changes, name=NAME):
        return planted_database.write(self.fresh() / name, *changes)

    def summary(self, path, *words, code=0):
        (summary,) = self.answer("summary", path, *words, code=code)["captures"]
        return summary

    def figures(self, path, code=0):
        summary = self.summary(path, code=code)
        return {key: value for key, value in summary.items() if key not in ("path", "diagnostics", "source_files")}

    def complaint(self, path, code):
        return self.run_program("summary", path, code=code).stderr


class Reading(Databases):
    def test_the_first_schema(self):
        summary = self.summary(self.planted())
        self.assertEqual([summary[key] for key in TIMES], [2, 1, 600, 150, 300, 150])
        self.assertEqual([summary[key] for key in ("source", "rank", "device", "host")], ["database", 5, 3, "node-a"])
        self.assertEqual([(op["name"], op["total_us"]) for op in summary["top_ops"]], [("Add", 100), ("Mix", 50)])
        self.assertEqual(summary["groups"][0]["group"], str(planted_database.GROUP_HASH))

    def test_a_graph_waits_for_its_slowest_peer_and_the_vendors_file_shows_its_first(self):
        path = self.planted()
        self.assertEqual([(step["step"], step["waiting_us"]) for step in self.summary(path)["steps"]], [(9, 198)])
        self.assertEqual(query(self.export(path).own / "analysis.db",
                               "SELECT elapse_time, transit_time, wait_time FROM CommAnalyzerTime"),
                         [(0.3, 0.09, 0.01)])

    def test_operators_stacks_memory_metrics_and_samples(self):
        export = self.export(self.planted())
        (row,) = export.table("operator_details")
        self.assertEqual([row[key] for key in ("Name", "Input Shapes", "Call Stack")],
                         ["aten::add", "2,3;\r\n3", "model.py(2);\r\nmain.py(9)"])
        self.assertEqual(float(row["Device Total Duration(us)"]), 100)
        self.assertEqual([e["name"] for e in export.trace(cat="enqueue")], ["Enqueue@Add"])
        (block,) = export.table("operator_memory")
        self.assertEqual((block["Name"], float(block["Size(KB)"]), float(block["Duration(us)"]),
                          float(block["Release Total Allocated(MB)"])), ("aten::add", 1024, 475, 1))
        self.assertEqual(len(export.table("memory_record")), 4)
        add = export.rows("op_summary")[0]
        self.assertEqual((add["Input Shapes"], add["Block Num"], float(add["aiv_vec_time(us)"])), ('"2,3;3"', "8", 45))
        self.assertEqual(export.numbers("hbm", "Read(MB/s)"), [4, 4])
        self.assertNotIn(52, [event["dur"] for event in export.events("Ascend Hardware", "X")])

    def test_a_copy_before_a_steps_kernels_counts_as_free_time_in_the_csv_alone(self):
        export = self.export(self.planted(
            "INSERT INTO STRING_IDS VALUES(999, 'MEMCPY_ASYNC')",
            "INSERT INTO TASK SELECT startNs - 30000, startNs - 20000, 3, 960, 99, 7, 999, contextId, 2, 99, modelId "
            "FROM TASK WHERE globalTaskId = 1"))
        self.assertEqual(query(export.own / "analysis.db", "SELECT free, stage FROM StepTraceTime"), [(150, 600)])
        self.assertEqual([float(row["Free"]) for row in export.table("step_trace_time")], [180])

    def test_what_is_not_known_of_launches_is_said(self):
        self.assertIn("lower bounds", self.summary(self.planted())["source_lacks"])
        summary = self.summary(self.planted("UPDATE TASK SET connectionId = -1 WHERE globalTaskId < 4"))
        self.assertIsNone(summary["host_late_us"])
        self.assertIn("Whether the host was late is unknown", summary["source_lacks"])

    def test_the_released_programs_database(self):
        summary = self.summary(ROOT / "tests/stored/msprof-v1.db.gz")
        stored = json.loads((ROOT / "tests/stored/msprof-v1.db.json").read_text())
        self.assertEqual({key: summary[key] for key in stored}, stored)

    def test_our_database_gives_what_its_capture_gives(self):
        captures = (sorted(self.training(ranks=4, layers=1).iterdir())[0],
                    make_aicpu_collectives.build().write(self.fresh()))
        for capture in captures:
            with self.subTest(capture.name):
                raw = self.export(capture, "--type=all", "--analyze")
                database = one(raw.root, "msprof_*.db")
                theirs, ours = self.summary(capture), self.summary(database)
                for key in (*TIMES, "waiting_us", "top_ops", "top_collectives"):
                    self.assertEqual(ours[key], theirs[key], key)
                again = self.export(database, "--type=all", "--analyze")
                for kind in ("op_summary", "op_statistic", "communication_statistic"):
                    self.assertEqual(len(again.rows(kind)), len(raw.rows(kind)), kind)
                    for row, original in zip(again.rows(kind), raw.rows(kind)):
                        unknown = {"cube_utilization(%)": None}  # it takes the number of cores
                        if row.get("Task Type") == "AI_CPU":  # the table of schedulers has only names
                            unknown |= dict.fromkeys(("OP State", "HF32 Eligible", "Block Num"))
                        self.assertEqual(row | unknown, original | unknown)
                self.assertEqual(list(again.analysis().values()), list(raw.analysis().values()))
                self.assertEqual(self.summary(one(again.root, "msprof_*.db"))["top_ops"], ours["top_ops"])

    def test_the_same_however_it_was_saved(self):
        expected = self.figures(self.planted())
        packed = self.fresh() / f"{NAME}.gz"
        packed.write_bytes(gzip.compress(self.planted("PRAGMA journal_mode = WAL").read_bytes()))
        for why, path in {
            "gzipped": packed,
            "in its folder": packed.parent,
            "renamed": self.planted(name="from a colleague?#%.sqlite"),
            "moved and added columns": self.planted(
                "CREATE TABLE t AS SELECT 0 AS depth, modelId, taskId, streamId, contextId, taskType, globalTaskId, "
                "connectionId, deviceId, endNs AS ENDNS, CAST(startNs AS TEXT) AS start_ns FROM TASK "
                "ORDER BY 1, 3 DESC",
                "DROP TABLE TASK", "ALTER TABLE t RENAME TO task", "DROP TABLE META_DATA"),
            "triggers and views of its own": self.planted(
                "CREATE TRIGGER t AFTER INSERT ON TASK BEGIN DELETE FROM TASK; END", "CREATE VIEW v AS SELECT 1"),
            "other numbers for links": self.planted(
                "CREATE TABLE ENUM_HCCL_LINK_TYPE AS SELECT 40 AS id, 'HCCS' AS name",
                "UPDATE COMMUNICATION_TASK_INFO SET linkType = 40 WHERE linkType = 1"),
        }.items():
            with self.subTest(why):
                self.assertEqual(self.figures(path), expected)

    def test_a_run_with_two_databases_counts_once(self):
        run = self.fresh() / "rank_5_ascend_pt"
        for folder, name in (("ASCEND_PROFILER_OUTPUT", NAME), ("PROF_1", "msprof_20260101000000.db")):
            (run / folder).mkdir(parents=True)
            planted_database.write(run / folder / name)
        self.assertEqual(self.figures(run), self.figures(self.planted()))

    def test_nothing_is_written_in_it_or_beside_it(self):
        path = self.planted("PRAGMA journal_mode = WAL")
        before = contents(path.parent)
        for command in ("info", "summary", "cluster"):
            self.run_program(command, path)
        self.export(path, "--type=all")
        self.assertEqual(contents(path.parent), before)

    def test_an_export_in_place_keeps_the_database_that_it_read(self):
        folder = self.fresh()
        shutil.copy(one(self.export(self.sample(), "--type=db").root, "msprof_*.db"), folder)
        before, figures = contents(folder), self.figures(folder)
        for words in ((), ("-o", folder), ()):
            self.run_program(folder, "--type=all", *words)
            self.assertLess(before.items(), contents(folder).items())
            self.assertEqual(self.figures(folder), figures)
        self.assertTrue(RunExport(one(folder, "*/mindstudio_profiler_output").parent).rows("op_summary"))

    def test_what_the_tables_of_samples_leave_out_is_not_zero(self):
        export = self.export(self.planted(
            f"CREATE TABLE HOST_MEM_USAGE AS SELECT {planted_database.at(5)[0]} AS timestampNs, 12.5 AS usage"))
        self.assertEqual([event["args"] for event in export.events("Memory Usage", "C")], [{"Usage(%)": 12.5}])
        self.assertEqual(export.column("host_mem_usage", "Total Memory(KB)"), ["N/A"])


class Distrust(Databases):
    def test_any_table_may_be_missing(self):
        needed = {"TASK", "COMPUTE_TASK_INFO", "COMMUNICATION_OP", "STRING_IDS"}
        for table in [name.split("(")[0] for name in planted_database.TABLES] + ["STRING_IDS"]:
            with self.subTest(table):
                path = self.planted(f"DROP TABLE {table}")
                summary = self.summary(path, code=3 * (table in needed))
                if table not in needed:
                    self.assertEqual([summary[key] for key in TIMES], [2, 1, 600, 150, 300, 150])
                self.export(path, "--type=all", code=3 * (table in needed))

    def test_what_is_wrong_is_named(self):
        endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x FROM n"
        for code, words, changes in (
            (3, "TASK is a view", ["DROP TABLE TASK", f"CREATE VIEW TASK AS {endless}"]),
            (3, "TASK has no column endNs", ["ALTER TABLE TASK RENAME endNs TO was"]),
            (3, "TASK has no column endNs", ["ALTER TABLE TASK RENAME endNs TO was",
                                             "ALTER TABLE TASK ADD endNs AS (length(zeroblob(1e6)))"]),
            (3, "time is missing or impossible", ["UPDATE TASK SET endNs = 'soon' WHERE globalTaskId = 1"]),
            (3, "time is missing or impossible", ["UPDATE CANN_API SET startNs = -1e300"]),
            (3, "deviceId is no device's", ["UPDATE HBM SET deviceId = 1 << 40"]),
            (3, "too big", ["INSERT INTO STRING_IDS VALUES(999, zeroblob(17 << 20))"]),
            (3, "more than a database of its size", [
                "INSERT INTO STRING_IDS VALUES(999, printf('%.*c', 100000, 'x'))",
                f"INSERT INTO PYTORCH_CALLCHAINS SELECT 1, 999, x FROM ({endless} LIMIT 9999)"]),
            (1, "has schema 2.0.0", ["UPDATE META_DATA SET value = '2.0.0'"]),
            (0, "has schema 1.3.0", ["UPDATE META_DATA SET value = '1.3.0'"]),
        ):
            with self.subTest(changes[-1]):
                self.assert_says(self.complaint(self.planted(*changes), code), NAME, words)

    def test_a_copy_that_is_listed_twice_is_exported_once(self):
        for code, second_size in ((0, 64), (3, 128)):
            path = self.planted("CREATE TABLE MEMCPY_INFO(globalTaskId, size, memcpyOperation)",
                                f"INSERT INTO MEMCPY_INFO VALUES(1, 64, 1), (10, 32, 2), (1, {second_size}, 1)")
            out = self.fresh()
            said = self.run_program(path, "-o", out, "--type", "db", code=code).stderr
            self.assertEqual("listed again with another size" in said, code == 3)
            self.assertEqual(query(one(out, "**/*profiler*.db"), "SELECT size FROM MEMCPY_INFO ORDER BY 1"),
                             [(32,), (64,)])

    def test_a_cut_file_keeps_its_intact_rows(self):
        path = self.planted("CREATE TABLE filler AS SELECT zeroblob(5000)")
        edit(path, lambda data: data[:-1000])
        self.assert_says(self.complaint(path, 3), NAME, "cut short")
        self.assertEqual(self.summary(path, code=3)["computing_us"], 150)

    def test_a_cut_never_invents_a_time(self):
        path = self.planted()
        whole = path.read_bytes()
        (page,) = query(path, "SELECT rootpage FROM sqlite_master WHERE name = 'CANN_API'")[0]
        for kept in range(page * 512 - 40, page * 512 + 1, 4):
            path.write_bytes(whole[:kept])
            result = subprocess.run([PROGRAM, "summary", path, "--format=json"], capture_output=True, text=True)
            self.assert_says(result.stderr, NAME, "cut short")
            for capture in json.loads(result.stdout or "{}").get("captures", []):
                self.assertIn([(row["count"], row["total_us"]) for row in capture["top_apis"]], ([], [(3, 6)]))

    def test_what_is_no_profile(self):
        for words, data in (("empty", b""), ("not a database", b"x" * 200),
                            ("not a database", gzip.compress(bytes(1 << 22)))):
            path = self.fresh() / NAME
            path.write_bytes(data)
            self.assert_says(self.complaint(path, 1), NAME, words)
        path = self.fresh() / NAME
        query(path, "CREATE TABLE other(x)")
        self.assert_says(self.complaint(path, 1), NAME, "not a profile's")

    def test_changes_in_a_write_ahead_log_are_said_to_be_missing(self):
        path = self.planted("PRAGMA journal_mode = WAL")
        with closing(sqlite3.connect(path)) as writer:
            writer.executescript("DELETE FROM HBM")
            self.assert_says(self.complaint(path, 3), NAME, "-wal")


if __name__ == "__main__":
    main()
