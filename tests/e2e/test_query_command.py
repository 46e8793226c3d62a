"""`query`: where its SQL comes from, its formats, its mistakes and its limits."""

import json
import os
import resource
import shutil
import signal
import subprocess
import unittest

from harness import PROGRAM, SAMPLE, SANITIZED, contents, main, one
from planted import Planted
from queries import QueryCase
from workbook import Workbook

COUNTING = "with recursive n(i) as (select 1 union all select i + 1 from n{}) "
ENDLESS = COUNTING.format("")


class Command(QueryCase):
    def csv(self, *words, **options):
        return self.run_program("query", *words, "--format=csv", **options).stdout

    def test_sql_comes_from_an_argument_a_file_or_stdin(self):
        sql, file = "select count(*) as n from kernels; -- two; really\nselect 'a;b' as t;\n", self.fresh() / "my q.sql"
        file.write_bytes(b"\xef\xbb\xbf" + sql.replace("\n", "\r\n").encode())
        for words in ([sql], [file], ["--file", file], ["-"], ["-f", "-"], []):
            self.assertEqual(self.csv(SAMPLE, *words, input=sql), "n\n116\n\nt\na;b\n")
        file.write_text(sql, encoding="utf-16")
        self.assert_says(self.run_program("query", SAMPLE, file, code=2).stderr, "my q.sql", "not UTF-8")
        self.assert_says(self.run_program("query", SAMPLE, "none.sql", code=2).stderr, "none.sql", "No such file")
        self.assert_says(self.run_program("query", SAMPLE, input=" " * (2 << 20), code=2).stderr, "1 MiB")
        self.assert_says(self.run_program("query", SAMPLE, input="-- nothing", code=2).stderr, "no statement")
        self.assert_says(self.run_program("query", "select 1", code=2).stderr, "expected PATH... SQL")

    def test_values_in_each_format(self):
        sql = "select 1 a_us, 0.1 + 0.2 a_us, 2.0 as b, 1.5e-12 as c, null as d, 9007199254740993 as e, 1e999 as f"
        self.assertEqual(self.csv(SAMPLE, sql), "a_us,a_us_2,b,c,d,e,f\n1,0.3,2.0,1.5e-12,N/A,9007199254740993,N/A\n")
        self.assertEqual(self.rows(SAMPLE, sql), [(1, 0.3, 2, 1.5e-12, None, 9007199254740993, None)])
        self.assertEqual(self.run_program("query", SAMPLE, "select 0.000123 as a_us, null as b").stdout.split(),
                         ["a_us", "b", "0.000123", "-"])

    def test_top_and_long_results(self):
        answer = self.answer("query", SAMPLE, ENDLESS + "select i from n", "--top=2")
        self.assertEqual((answer["rows"], len(answer["notes"])), ([{"i": 1}, {"i": 2}], 1))
        words = self.run_program("query", SAMPLE, COUNTING.format(" limit 10000") + "select i from n").stdout.split()
        self.assertEqual([word for word in words if word != "i"], [str(i) for i in range(1, 10001)])

    def test_text_from_a_capture_stays_text(self):
        capture, name, book = Planted(), '=cmd|"a",\x1b[31m<b>', self.fresh() / "out.xlsx"
        capture.kernel(name, 100, 10, 1)
        path, sql = capture.write(self.fresh()), "select name, start_ns, duration_us from kernels"
        self.assertIn('\n"\'=cmd|""a"",', self.csv(path, sql))
        self.assertEqual(self.rows(path, sql)[0][0], name)
        self.assertIn(r"=cmd\|", self.run_program("query", path, sql, "--format=markdown").stdout)
        self.assertIn(r"\x1b[31m", self.run_program("query", path, f"{sql}; select 2 as n", "--xlsx", book).stdout)
        workbook = Workbook(book)
        self.assertEqual(workbook.rows("rows"), [dict(name=name.replace("\x1b", r"\x1b"), duration_us=10,
                                                      start_ns=str(self.rows(path, sql)[0][1]))])
        self.assertEqual((workbook.rows("rows2"), workbook.has("rows", "f")), ([{"n": 2}], False))

    def test_a_mistake_is_pointed_at_before_anything_is_loaded(self):
        for sql, word, hint in (("select 1,\n\tduraton_us from kernels", "duraton_us", "did you mean duration_us?"),
                                ("select k.start from kernels k", "k.start", "did you mean start_ns?"),
                                ("select core from calls", "core", "a column of kernels"),
                                ("select 1; select 2 from kernel", "kernel", "did you mean kernels?"),
                                ("select medain(1)", "medain", "did you mean median?"),
                                ('select 1 from kernels where type = "Add"', '"Add"', "single quotes"),
                                ("select * form kernels", "form", "syntax error")):
            result = self.run_program("query", "/no/such/job", sql, code=2)
            message, excerpt, caret = result.stderr.splitlines()
            self.assertIn(hint, message)
            self.assertTrue(excerpt[caret.index("^"):].startswith(word), result.stderr)
            self.assertEqual(result.stdout, "")

    def test_a_metric_is_checked_against_the_input(self):
        self.assert_says(self.run_program("query", SAMPLE, "select aic_mac_raito from kernels", code=2).stderr,
                         "did you mean aic_mac_ratio?")
        table = self.fresh() / "kernel_details.csv"
        table.write_text("Name,Duration(us)\nk,3\n")
        self.assert_says(self.run_program("query", table, "select aic_mac_ratio from kernels", code=2).stderr,
                         "no AI Core metrics")

    def test_a_failure_among_the_rows_leaves_no_whole_answer(self):
        for sql, words in (("select sum(start_ns) from kernels", "overflow"), ("select percentile(1, 101)", "0 to 100"),
                           ("select stddev(name) from kernels", "take numbers")):
            result = self.run_program("query", SAMPLE, sql, "--format=json", code=1)
            self.assert_says(result.stderr, "error", words)
            self.assertRaises(ValueError, json.loads, result.stdout)

    def test_damage_is_said_in_the_answer(self):
        capture = self.sample()
        one(capture, "host/end_info").unlink()
        for end in capture.glob("device_*/end_info*"):
            end.unlink()
        self.assertIn("damaged", self.answer("query", capture, "select count(*) from kernels", code=3)["notes"][0])

    def test_sql_can_only_read(self):
        folder = self.fresh()
        for sql in ("delete from kernels", "create table t(x)", "create temp view v as select 1", "attach 'a.db' as a",
                    "vacuum into 'v.db'", "pragma temp_store = file", "select load_extension('x')", "begin ",
                    "update sqlite_master set sql = ''", "select 1; drop table kernels", "select :unset"):
            self.assertEqual(self.run_program("query", SAMPLE, sql, cwd=folder, code=2).stdout, "")
        self.assertEqual(contents(folder), {})

    @unittest.skipIf(SANITIZED == "thread", "ThreadSanitizer writes a file of its own as it starts")
    def test_a_large_sort_writes_no_file(self):
        def forbid_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        sql = COUNTING.format(" limit 4000") + "select count(*) from (select 1 from n group by zeroblob(4000) || i)"
        self.assertEqual(self.rows(SAMPLE, sql, preexec_fn=forbid_files), [(4000,)])

    def test_a_signal_or_a_closed_pipe_ends_a_runaway(self):
        for sql, number in ((f"select 1; {ENDLESS} select max(i) from n", signal.SIGINT),
                            (f"{ENDLESS} select i from n", signal.SIGPIPE)):
            with subprocess.Popen([PROGRAM, "query", SAMPLE, sql, "--format=csv"], stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL) as process:
                self.addCleanup(process.kill)
                process.stdout.readline()
                os.kill(process.pid, number) if number == signal.SIGINT else process.stdout.close()
                try:
                    self.assertEqual(process.wait(30), -number)
                finally:
                    process.kill()

    @unittest.skipIf(SANITIZED, "the sanitizers cannot run under a cap on memory")
    def test_the_limit_on_memory_is_refused_clearly(self):
        for words in ([f"{ENDLESS} select i from n order by zeroblob(999) || i"],
                      [f"{ENDLESS} select i from n", "--top=1", "--xlsx", self.fresh() / "out.xlsx"]):
            result = self.capped("query", SAMPLE, *words, "--jobs=1", seconds=20, megabytes=120, code=1)
            self.assert_says(result.stderr, "the query needs more than", "half of the memory")

    @unittest.skipIf(SANITIZED, "the sanitizers cannot run under a cap on memory")
    def test_a_job_keeps_only_the_columns_that_are_named(self):
        capture, job = one(self.training(steps=4, layers=20), "PROF_*"), self.fresh()
        for copy in range(50):
            shutil.copytree(capture, job / str(copy), copy_function=os.link)
        caps = dict(seconds=30, megabytes=120)
        result = self.capped("query", job, "select count(distinct capture) from kernels", "-j1", "--format=csv", **caps)
        self.assertEqual(result.stdout.split("\n")[1], "50")
        result = self.capped("query", job, "select * from kernels", "-j1", code=1, **caps)
        self.assert_says(result.stderr, "the query needs more than", "name fewer columns")

    def test_msprofs_own_query_flag_is_not_this_command(self):
        self.assertIn("Model", self.run_program("--query=on", f"--output={self.sample()}").stdout)


if __name__ == "__main__":
    main()
