"""Real databases against SQL and against the vendor's analysis, and ours against the corpus."""

import csv
import sqlite3
from contextlib import closing

from harness import SHARED, Case, main, one, query

EXACT = ("device", "host", "chip", "kernels", "collectives")
TIMES = ("duration_us", "computing_us", "communication_us", "overlapped_us", "free_us", "waiting_us")
# The database has each end to the nanosecond, and the capture has each duration to the picosecond.
ROUNDING_US = 0.001


def rows_of(path, sql):
    with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as connection:
        return connection.execute(sql).fetchall()


class Databases(Case):
    def summaries(self, path):
        return self.answer("summary", path, "--top=100000")["captures"]

    def assert_agree(self, ours, theirs):
        self.assertEqual([ours[key] for key in EXACT], [theirs[key] for key in EXACT])
        for key in TIMES:
            self.assertAlmostEqual(ours[key], theirs[key], msg=key, delta=ROUNDING_US * 10)
        for table in ("top_ops", "top_apis", "top_collectives"):
            mine, other = ({(row["name"], row.get("level"), row.get("core"), row.get("pipe"), row["count"]):
                            row["total_us"] for row in summary[table]} for summary in (ours, theirs))
            self.assertEqual(mine.keys(), other.keys(), table)
            for key, total in mine.items():
                self.assertAlmostEqual(total, other[key], msg=key, delta=ROUNDING_US * (key[-1] + 1))

    def test_each_capture_and_our_database_of_it_agree(self):
        for archive in sorted(SHARED.glob("corpus/*.tar.xz")):
            case = archive.name.removesuffix(".tar.xz")
            for capture in sorted(self.unpack(f"corpus/{case}").glob("input/**/PROF_*")):
                with self.subTest(case):
                    database = one(self.export(capture, "--type=db").root, "msprof_*.db")
                    ours, theirs = self.summaries(database), self.summaries(capture)
                    self.assertEqual(len(ours), len(theirs))
                    for pair in zip(ours, theirs):
                        self.assert_agree(*pair)

    def test_the_pages_that_we_write_hold_what_sqlite_would(self):
        """The library checks each file, and stores its rows again by the columns' own rules."""
        longest = 0
        for archive in sorted(SHARED.glob("corpus/*.tar.xz")):
            case = archive.name.removesuffix(".tar.xz")
            for path in self.export(self.unpack(f"corpus/{case}") / "input", "--type=db").root.rglob("*.db"):
                with self.subTest(case, file=path.name), closing(sqlite3.connect(":memory:")) as again:
                    self.assertEqual(rows_of(path, "PRAGMA integrity_check"), [("ok",)])
                    for name, sql in rows_of(path, "SELECT name, sql FROM sqlite_master WHERE type = 'table'"):
                        select = f'SELECT * FROM "{name}" ORDER BY rowid'
                        rows = rows_of(path, select)
                        again.execute(sql)
                        if rows:
                            again.executemany(f'INSERT INTO "{name}" VALUES ({",".join("?" * len(rows[0]))})', rows)
                        self.assertTrue(repr(again.execute(select).fetchall()) == repr(rows), name)
                        longest = max(longest, len(rows))
        self.assertGreater(longest, 10000)

    def test_the_vendors_database_and_the_capture_of_one_run(self):
        database = one(self.unpack("field/exported"), "**/ascendfast-qwen/*/*/ascend_pytorch_profiler.db")
        (ours,), (theirs,) = self.summaries(database), self.summaries(self.unpack("corpus/real-a2-qwen-l0") / "input")
        self.assertEqual((ours["kernels"], ours["computing_us"]), (3957, 44875.88))
        self.assert_agree(ours, theirs | {"host": ours["host"]})

    def test_every_real_database_against_sql(self):
        root = self.unpack("field/exported")
        databases = [*root.glob("**/ascend_pytorch_profiler*.db"), *root.glob("**/msprof_*.db")]
        self.assertEqual(len(databases), 8)
        for database in databases:
            with self.subTest(database.relative_to(root)):
                (summary,) = self.summaries(database)
                found = {}
                for row in summary["top_ops"]:
                    count, total = found.get(row["name"], (0, 0))
                    found[row["name"]] = count + row["count"], total + round(row["total_us"] * 1000)
                self.assertEqual(found, {name: (count, total) for name, count, total in rows_of(
                    database, "SELECT value, count(*), sum(endNs - startNs) FROM TASK JOIN COMPUTE_TASK_INFO "
                              "USING (globalTaskId) JOIN STRING_IDS ON id = name GROUP BY 1")})
                self.assertEqual(summary["kernels"], sum(count for count, _ in found.values()))
                for table, source in (("top_apis", "CANN_API"), ("top_collectives", "COMMUNICATION_OP")):
                    if rows_of(database, f"SELECT 1 FROM sqlite_master WHERE name = '{source}'"):
                        self.assertEqual([(sum(row["count"] for row in summary[table]),
                                           round(sum(row["total_us"] for row in summary[table]) * 1000))],
                                         rows_of(database, f"SELECT count(*), sum(endNs - startNs) FROM {source}"))

    def assert_rows_close(self, ours, theirs, delta):
        self.assertEqual(len(ours), len(theirs))
        for mine, other in zip(ours, theirs):
            for a, b in zip(mine, other):
                if isinstance(b, (int, float)):
                    self.assertAlmostEqual(a, b, delta=delta, msg=(mine, other))
                else:
                    self.assertEqual(a, b)

    def test_our_analysis_equals_the_vendors(self):
        compared = 0
        for database in self.unpack("field/exported").glob("**/ascend_pytorch_profiler*.db"):
            theirs, export = database.with_name("analysis.db"), self.export(database)
            for table, columns, delta in (
                ("StepTraceTime", "step, computing, communication_not_overlapped, overlapped, communication, free, "
                                  "stage, bubble, communication_not_overlapped_and_exclude_receive, preparing", 0.001),
                ("CommAnalyzerTime", "hccl_op_name, step, type, elapse_time, transit_time, wait_time, "
                                     "synchronization_time, idle_time", 0.00001),
                ("CommAnalyzerBandwidth", "hccl_op_name, transport_type, package_size, count, transit_size, "
                                          "transit_time, total_duration, large_packet_ratio", 0.00002),
                ("CommAnalyzerMatrix", "hccl_op_name, src_rank, dst_rank, transport_type, op_name, transit_size, "
                                       "transit_time", 0.00002),
            ):
                if not rows_of(theirs, f"SELECT 1 FROM sqlite_master WHERE name = '{table}'"):
                    continue
                with self.subTest(database=database.parts[-4:], table=table):
                    sql = f"SELECT {columns} FROM {table} ORDER BY 1, 2, 3"
                    self.assert_rows_close(query(export.own / "analysis.db", sql), rows_of(theirs, sql), delta)
                    compared += 1
            for steps in database.parent.glob("step_trace_time.csv"):
                (row,), (ours,) = csv.DictReader(steps.read_text().splitlines()), export.table("step_trace_time")
                for key in ("Computing", "Free", "Stage"):
                    self.assertAlmostEqual(float(ours[key]), float(row[key]), delta=0.01, msg=key)
        self.assertEqual(compared, 11)


if __name__ == "__main__":
    main(needs_shared=True)
