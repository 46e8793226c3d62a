"""`query`: its tables, against planted captures, the summary and the exported files."""

import csv
import io
import os
import random
import sqlite3
import statistics
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from harness import OUTPUT, PROGRAM, ROOT, SAMPLE, main, one
from manual import blocks
from planted import START_US, Planted, all_reduce
from planted_loop import Loop
from planted_run import Run
from queries import REPRODUCTIONS, QueryCase

MANUAL = (ROOT / "docs/query.md").read_text()


def at(microseconds):
    return (START_US + microseconds) * 1000


class Summaries(QueryCase):
    def test_a_raw_job_whole_and_in_windows(self):
        job = self.training(ranks=2, steps=3, layers=1)
        for window in ((), ("--step=2",), ("--time=25ms-50ms",)):
            self.assertEqual(self.assert_reproduces_summary(job, *window), set(REPRODUCTIONS))

    def test_each_kind_of_exported_file(self):
        out = self.export(SAMPLE, "--type=all").root
        for pattern in (f"{OUTPUT}/op_summary*.csv", f"{OUTPUT}/msprof_*.json", "msprof_*.db", OUTPUT):
            with self.subTest(pattern):
                self.assertLessEqual({"work", "idle", "talk", "top_ops", "top_types", "top_collectives"},
                                     self.assert_reproduces_summary(one(out, pattern)))

    def test_a_saved_summary_fills_two_tables(self):
        job, saved = self.training(ranks=2, layers=1), self.fresh()
        self.run_program("summary", job, "-o", saved)
        sql = "select rank, step, start_ns, duration_us, kernels from steps"
        self.assertEqual(self.rows(saved / "summary.json", sql), self.rows(job, sql))
        self.assertEqual(self.rows(saved / "summary.json", "select count(distinct id) from steps"), [(4,)])
        self.assertEqual(self.answer("query", saved / "summary.json", "select name from kernels")["notes"],
                         ["kernels is empty: a saved summary fills only captures and steps"])

    def test_a_run_and_its_export_count_once(self):
        copy = self.export(SAMPLE).root
        result = self.run_program("query", SAMPLE, copy, "select count(*) from kernels", "--format=csv")
        self.assertEqual(result.stdout, "count(*)\n116\n")
        self.assert_says(result.stderr, "the same run", "left out")


class Tables(QueryCase):
    def test_ids_join_a_kernel_to_its_call_operator_and_step(self):
        job = self.fresh()
        for rank in (0, 1):
            capture = Planted()
            capture.info = dict(rank_id=rank)
            capture.kernel("mm", 100, 20 + rank, 1, launched=30, op_type="MatMul", shape=(4, 8))
            run = Run(capture)
            run.op("ProfilerStep#7", 10, 200)
            run.op(f"aten::mm{rank}", 20, 50)
            run.op("aclnnMm", 25, 40)
            run.write(job, f"rank{rank}_ascend_pt")
        self.assertEqual(
            self.rows(job, """select k.rank, k.type, k.core, k.input_shapes, k.start_ns, k.duration_us, c.start_ns,
                                     o.name, p.name, o.step, s.step, s.rank, t.name
                              from kernels k join calls c on c.id = k.call_id join operators o on o.id = k.operator_id
                              join operators p on p.id = o.parent_id join steps s on s.id = k.step_id
                              join tasks t on t.id = k.id order by 1"""),
            [(rank, "MatMul", "AI_CORE", "4,8", at(100), 20 + rank, at(30), f"aten::mm{rank}", "ProfilerStep#7", 7, 7,
              rank, "mm") for rank in (0, 1)])

    def test_ids_differ_between_devices(self):
        capture = Planted(devices=(0, 1))
        for capture.device in capture.devices:
            capture.kernel("k", 100 + 50 * capture.device, 10, 1)
            capture.step(1, 90, 200)
        self.assertEqual(self.rows(capture.write(self.fresh()), """
            select k.device, t.device, s.device from kernels k join tasks t using (id)
            join steps s on s.id = k.step_id"""), [(0, 0, 0), (1, 1, 1)])

    def test_a_collective_and_its_tasks(self):
        rows = self.rows(all_reduce().write(self.fresh()), """
            select c.type, c.duration_us, c.waiting_us, count(*), sum(t.size_bytes), count(t.size_bytes)
            from collectives c join tasks t on t.collective_id = c.id""")
        self.assertEqual(rows, [("hcom_allReduce_", 140, 30, 3, 2000000, 1)])

    def test_marks_and_memory(self):
        capture = Planted()
        capture.kernel("k", 100, 10, 1)
        capture.mstx("forward", 20, 60, 1)
        run = Run(capture)
        run.op("aten::empty", 10, 30)
        run.memory(15, 4096, 512, 512, 2048)
        run.memory(70, 4096, -512, 0, 2048)
        marks, memory = self.results(run.write(self.fresh()), """
            select name, device, start_ns, duration_us from marks;
            select action, owner, time_ns, freed_ns, size_bytes, allocated_bytes, reserved_bytes from memory""")
        self.assertEqual([tuple(row.values()) for row in marks + memory],
                         [("forward", None, at(20), 40), ("allocate", "aten::empty", at(15), at(70), 512, 512, 2048),
                          ("free", "aten::empty", at(70), None, 512, 0, 2048)])

    def test_counters_are_the_exported_samples(self):
        capture = one(self.generate("make_system.py", case="hardware-mem", seed=1), "PROF*")
        theirs = [float(row["hbm(KB)"]) * 1024 for row in self.export(capture).rows("npu_mem")]
        ours = self.rows(capture, "select value from counters "
                                  "where (kind, name, unit) = ('npu_memory', 'hbm', 'B')")
        self.assertTrue(theirs)
        self.assertEqual(sorted(value for value, in ours), sorted(theirs))

    def test_metrics_are_those_of_op_summary_but_null_for_an_idle_core(self):
        export = self.export(SAMPLE)
        theirs = [row for row in export.rows("op_summary") if row["Task Type"] != "COMMUNICATION"]
        for path in (SAMPLE, export.folder):
            ours = self.answer("query", path, "select * from kernels")["rows"]
            self.assertEqual([row["name"] for row in ours], [row["Op Name"] for row in theirs])
            for our, their in zip(ours, theirs):
                ran = their["aic_total_cycles"] not in ("0", "N/A")
                self.assertEqual(our["aic_mac_ratio"] is not None, ran)
                for name, heading in dict(aic_mac_ratio="aic_mac_ratio", aic_total_time_us="aicore_time(us)",
                                          aic_mte2_time_us="aic_mte2_time(us)").items() if ran else ():
                    self.assertAlmostEqual(our[name], float(their[heading]), delta=0.001)
            self.assertEqual(self.rows(path, "select aic_mac_ratio from kernels"),
                             [(row["aic_mac_ratio"],) for row in ours])

    def test_what_a_file_does_not_say_is_null_with_a_note(self):
        table = self.fresh() / "kernel_details.csv"
        table.write_text("Name,Duration(us)\naclnnAdd_AddAiCore_Add,3\nown,4\n")
        answer = self.answer("query", table, "select type, type_from, duration_us, rank, device, stream, start_ns, "
                                             "blocks, input_shapes, call_id, step from kernels "
                                             "where not exists (select 1 from gaps)")
        self.assertEqual([tuple(row.values()) for row in answer["rows"]],
                         [("Add", "name", 3, *[None] * 8), (None, None, 4, *[None] * 8)])
        notes = "\n".join(answer["notes"])
        for words in (("kernels.start_ns is NULL", "no start times"), ("kernels.input_shapes is NULL", "Level1"),
                      ("kernels.stream is NULL",), ("kernels.type is an estimate",), ("gaps is empty", "start times")):
            self.assert_says(notes, *words)

    def test_only_tables_that_are_read_get_a_note(self):
        self.assertEqual(self.answer("query", SAMPLE, "select count(*) as operators from kernels")["notes"], [])
        for table in ("operators", "marks", "memory"):
            result = self.run_program("query", SAMPLE, f"select count(*) from {table}")
            self.assert_says(result.stderr, f"note: {table} is empty: no ", "profile")

    def test_inferred_steps_say_so(self):
        job = self.fresh()
        Loop([1] * 6).write(job, "PROF_a")
        Loop([1] * 6, marked=True).write(job, "PROF_b")
        answer = self.answer("query", job, "select capture, count(distinct step) as n from kernels group by 1")
        self.assertEqual([row["n"] for row in answer["rows"]], [6, 6])
        self.assert_says("\n".join(answer["notes"]), "for 1 of 2 captures, steps are inferred")
        self.assertEqual(self.rows(job, "select source from steps where capture = 0 and step = 1"), [("inferred",)])


class Sql(QueryCase):
    def test_indexes_change_no_result(self):
        """Random filters, orders and joins, against SQLite's own tables with the same rows."""
        job, rng = self.training(ranks=2, layers=1), random.Random(1)
        types = dict(id="integer", rank="integer", step="integer", name="text", core="text", start_ns="integer",
                     duration_us="real", aic_mac_ratio="real", call_id="integer", blocks="integer")
        rows, names = self.rows(job, f"select {', '.join(types)} from kernels"), list(types)
        rows = [(*row[:7], row[7] and round(row[7], 4), *row[8:]) for row in rows]

        def condition():
            place = rng.randrange(len(names))
            value = rng.choice(rows)[place]
            forms = ["null", "'x'", "-1", "1e30", "-1e30", "x'00'", "9223372036854775807"]
            if isinstance(value, str):
                forms += [f"'{value}'", f"'{value.lower()}' collate nocase"] * 6
            elif names[place] == "aic_mac_ratio":  # printed to 15 digits, so only compared with round values
                forms = ["0.30005", "0.80005", "null", "0", "1"]
            elif value is not None:
                forms += [value, value + 0.5, float(value), f"'{value}'", int(value)] * 3
            first, second = rng.choice(forms), rng.choice(forms)
            return f"k.{names[place]} " + rng.choice(
                [f"{op} {first}" for op in ("=", "=", "<", "<=", ">", ">=", "is", "!=")]
                + [f"between {first} and {second}", f"in ({first}, {second})"])

        def statement():
            where = rng.choice((" and ", " and ", " or ")).join(condition() for _ in range(rng.randint(1, 3)))
            exact = [name for name in names if name != "aic_mac_ratio"]
            keys = ", ".join(f"k.{name}" for name in rng.sample(exact, rng.randint(1, 3)))
            link = " and ".join(f"k.{name} {rng.choice(('=', '=', '<'))} j.{name}" for name in rng.sample(exact, 2))
            return rng.choice((f"select {keys} from kernels k where {where} order by {keys}",
                               f"select {keys}, count(*) from kernels k where {where} group by {keys} order by {keys}",
                               f"select distinct {keys} from kernels k where {where} order by {keys}",
                               f"select sum(j.id) from kernels k left join kernels j on {link} where {where}"))

        statements = [statement() for _ in range(400)]
        with closing(sqlite3.connect(":memory:")) as plain:
            plain.execute(f"create table kernels({', '.join(map(' '.join, types.items()))})")
            plain.executemany(f"insert into kernels values({','.join('?' * len(types))})", rows)
            results = self.results(job, input=";".join(statements))
            self.assertEqual(len(results), len(statements))
            for sql, ours in zip(statements, results):
                self.assertEqual([tuple(row.values()) for row in ours], plain.execute(sql).fetchall(), sql)
        self.assertGreater(sum(len(ours) > 1 for ours in results), 50)

    def test_joins_and_groups_use_an_index(self):
        for sql in ("select 1 from kernels k join calls c on c.id = k.call_id",
                    "select 1 from calls c left join kernels k on c.id = k.call_id",
                    "select 1 from kernels where start_ns between 1 and 2",
                    "select type, count(*) from kernels group by type"):
            plan = [row[-1] for row in self.rows(SAMPLE, f"explain query plan {sql}")]
            self.assertRegex(plan[-1], r"VIRTUAL TABLE INDEX \d+:\d+,")

    def test_a_star_or_a_natural_join_has_every_column(self):
        whole = self.rows(SAMPLE, "select * from steps")
        for sql in ("select s.*from steps s", "select * /* all */ from steps", "SELECT *\n-- all\nFROM [Steps]"):
            self.assertEqual(self.rows(SAMPLE, sql), whole)
        self.assertEqual(self.rows(SAMPLE, "select count(*) from steps a natural join steps b"), [(2,)])

    def test_median_percentile_and_stddev(self):
        rng = random.Random(2)
        values = [1e9 + rng.randint(0, 40) / 4 for _ in range(41)]
        table = f"with t(i, x) as (values (-1, null), {', '.join(map(str, enumerate(values)))}) "
        whole, moving, few = self.results(SAMPLE, f"""
            {table} select median(x), percentile(x, 0), percentile(x, 33), percentile(x, 100), stddev(x) from t;
            {table} select median(x) over w, stddev(x) over w from t window w as (order by i rows 3 preceding);
            {table} select median(x) filter (where i < 0), stddev(x) from t where i < 1""")
        expected = [statistics.median(values), min(values), statistics.quantiles(values, n=100, method="inclusive")[32],
                    max(values), statistics.stdev(values)]
        for end in range(2, len(values) + 1):
            expected += [figure(values[max(0, end - 4):end]) for figure in (statistics.median, statistics.stdev)]
        ours = [value for row in whole + moving[2:] for value in row.values()]
        self.assertEqual(len(ours), len(expected))
        for our, their in zip(ours, expected):
            self.assertAlmostEqual(our, their, delta=1e-4)
        self.assertEqual(list(few[0].values()), [None, None])


class Manual(QueryCase):
    def job(self):
        return [self.generate("make_framework.py", layout="torch", seed=1, source=capture)
                for capture in sorted(self.training(ranks=2, steps=3, layers=1).iterdir())]

    def test_the_tables_are_those_of_the_program(self):
        printed = self.run_program("query", "--schema", "--format=markdown").stdout
        self.assertEqual(MANUAL[MANUAL.index("\n### captures"):], printed[printed.index("\n### captures"):])
        described = self.answer("query", "--schema", SAMPLE)["columns"]
        for table in ("kernels", "steps"):
            self.assertEqual(list(self.answer("query", SAMPLE, f"select * from {table} limit 1")["rows"][0]),
                             [row["column"] for row in described if row["table"] == table])

    def test_each_recipe_gives_rows_with_values(self):
        recipes = blocks("query.md", "sql")
        results = self.results(*self.job(), ";".join(recipes))
        self.assertEqual((len(recipes), len(results)), (10, 10))
        for recipe, rows in zip(recipes, results):
            self.assertTrue(any(None not in row.values() for row in rows), recipe)

    def test_the_recipe_for_pandas(self):
        if not find_spec("pandas"):
            print(f"skipped: {sys.executable} has no pandas")
            self.skipTest("no pandas")
        folder, (script,) = self.fresh(), blocks("query.md", "python")
        (folder / "job").symlink_to(self.training(ranks=2, layers=1))
        printed = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True,
                                          env=os.environ | dict(PATH=str(Path(PROGRAM).resolve().parent)))
        pivot = {row["type"]: row for row in csv.DictReader(io.StringIO(printed))}
        for kind, rank, total in self.rows(folder / "job", "select type, rank, sum(duration_us) from kernels "
                                                           "group by 1, 2"):
            self.assertAlmostEqual(float(pivot[kind][str(rank)]), total)


if __name__ == "__main__":
    main()
