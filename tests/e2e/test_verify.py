"""verify, against our own export made to look like CANN's of one version or another."""

import csv
import json
import os
import random
import re
import shutil
import sqlite3
from contextlib import closing
from decimal import Decimal

from harness import OUTPUT, Case, contents, main, one, read_csv

RUN_OUTPUT = "ASCEND_PROFILER_OUTPUT"
STAMP = "20270101000000"


def write_csv(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def disown(root):
    """Without manifests, and with the stamp of a later export."""
    for path in [path for path in root.rglob("*") if path.is_file()]:
        if path.name == "manifest.json":
            path.unlink()
        elif re.search(r"_\d{14}\.(csv|json|db)$", path.name):
            path.rename(path.with_name(re.sub(r"\d{14}", STAMP, path.name)))


def change_csv(path, column, by, rng):
    rows = read_csv(path)
    row = rng.choice([row for row in rows if row[column] not in ("", "N/A")])
    row[column] = str(Decimal(row[column]) + by)
    write_csv(path, rows)


def change_timeline(path, _, by, rng):
    events = json.loads(path.read_text())
    rng.choice([event for event in events if event["ph"] == "X"])["dur"] += float(by)
    path.write_text(json.dumps(events))


def change_database(path, where, by, rng):
    table, column = where.split(".")
    with closing(sqlite3.connect(path)) as database, database:
        (row,) = rng.choice(database.execute(f"SELECT rowid FROM {table}").fetchall())
        step = int(by * 1000) if column.endswith("Ns") else float(by)
        database.execute(f"UPDATE {table} SET {column} = {column} + ? WHERE rowid = ?", (step, row))


def change_analysis(path, key, by, rng):
    text = path.read_text()
    found = rng.choice(list(re.finditer(rf'"{re.escape(key)}": ?([\d.]+)', text)))
    path.write_text(f"{text[:found.start(1)]}{Decimal(found[1]) + by}{text[found.end(1):]}")


class Verifying(Case):
    def exported(self, root, *words):
        self.run_program(root, *words)
        disown(root)
        return root

    def verify(self, root, code=0, **options):
        return self.answer("verify", root, code=code, **options)

    def assert_known(self, answer, *words):
        self.assert_says("\n".join(row["cause"] for row in answer["known"]), *words)

    def assert_skipped(self, answer, *words):
        self.assert_says("\n".join(f"{row['output']} {row['reason']}" for row in answer["not_compared"]), *words)


class Changes(Verifying):
    def test_one_changed_duration_in_any_output_is_caught(self):
        run = self.generate("make_framework.py", layout="torch", seed=1,
                            source=min(self.training(ranks=2, layers=1).iterdir()))
        self.exported(run, "--type=all", "--analyze")
        answer = self.verify(run)
        self.assertEqual((answer["gate"], answer["known"]), ("passed", []))
        targets = [(f"{OUTPUT}/op_summary_*", "Task Duration(us)", change_csv),
                   (f"{OUTPUT}/task_time_*", "task_time(us)", change_csv),
                   (f"{OUTPUT}/op_statistic_*", "Total Time(us)", change_csv),
                   (f"{OUTPUT}/api_statistic_*", "Time(us)", change_csv),
                   (f"{OUTPUT}/communication_statistic_*", "Total Time(us)", change_csv),
                   (f"{OUTPUT}/step_trace_*.csv", "Iteration Time(us)", change_csv),
                   (f"{OUTPUT}/msprof_[0-9]*.json", "dur", change_timeline),
                   (f"{OUTPUT}/step_trace_*.json", "dur", change_timeline),
                   ("msprof_*.db", "TASK.endNs", change_database),
                   ("msprof_*.db", "CANN_API.endNs", change_database),
                   ("msprof_*.db", "COMMUNICATION_OP.endNs", change_database),
                   ("analyze/communication.json", "Elapse Time(ms)", change_analysis),
                   ("analyze/*.db", "CommAnalyzerTime.elapse_time", change_database),
                   (f"{RUN_OUTPUT}/kernel_details.csv", "Duration(us)", change_csv),
                   (f"{RUN_OUTPUT}/operator_details.csv", "Host Total Duration(us)", change_csv),
                   (f"{RUN_OUTPUT}/step_trace_time.csv", "Computing", change_csv),
                   (f"{RUN_OUTPUT}/trace_view.json", "dur", change_timeline),
                   (f"{RUN_OUTPUT}/communication.json", "Elapse Time(ms)", change_analysis),
                   (f"{RUN_OUTPUT}/ascend_pytorch_profiler*.db", "PYTORCH_API.endNs", change_database),
                   (f"{RUN_OUTPUT}/analysis.db", "StepTraceTime.computing", change_database)]
        paths = {pattern: one(run, f"**/{pattern}") for pattern, _, _ in targets}
        originals = {path: path.read_bytes() for path in paths.values()}
        for seed in range(6):
            rng = random.Random(seed)
            for pattern, column, change in targets:
                noisy = column.lower().endswith("computing")  # torch_npu's own noise is excused
                by = Decimal(rng.choice(["0.6", "1", "250"] if noisy else ["0.01", "0.1", "1", "250"]))
                change(paths[pattern], column, by, rng)
            unknown = self.verify(run, code=4)["unknown"]
            self.assertEqual(len({row["output"] for row in unknown}), len(targets), (seed, unknown))
            self.assertEqual(len(unknown), len(targets), (seed, unknown))
            for path, data in originals.items():
                path.write_bytes(data)

    def test_the_difference_is_shown(self):
        capture = self.exported(self.sample())
        rows = read_csv(path := one(capture, f"{OUTPUT}/op_summary_*"))
        ours, rows[1]["Task Duration(us)"] = rows[1]["Task Duration(us)"], "77.500"
        write_csv(path, [rows[0], *rows[:-1]])
        repeated, changed, lost = self.verify(capture, code=4)["unknown"]
        self.assertEqual((changed["column"], changed["cann"], changed["ours"]), ("Task Duration(us)", "77.500", ours))
        self.assertIn(rows[1]["Task Start Time(us)"].strip(), changed["row"])
        self.assertEqual([(row["cann"], row["ours"]) for row in (repeated, lost)],
                         [("present", "absent"), ("absent", "present")])

    def test_a_file_of_kernels_that_we_do_not_find_is_a_difference(self):
        capture = self.exported(self.sample())
        for path in capture.glob("device_0/data/*"):
            path.unlink()
        self.assertIn("op_summary.csv", [row["output"] for row in self.verify(capture, code=4)["unknown"]])


class Versions(Verifying):
    def setUp(self):
        super().setUp()
        self.capture = self.exported(self.sample(), "--only=op_summary")
        self.path = one(self.capture, f"{OUTPUT}/op_summary_*")
        self.rows = read_csv(self.path)

    def shift(self, by):
        start = "Task Start Time(us)"
        return [row | {start: f"{Decimal(row[start]) + by}\t"} for row in self.rows]

    def test_other_columns_in_another_order_and_slices(self):
        rows = [{name.replace("Block Num", "Block Dim"): row[name] for name in reversed(row) if name != "OP State"}
                | {"Novel": "1"} for row in reversed(self.rows)]
        self.path.unlink()
        write_csv(self.path.with_name(f"op_summary_slice_0_{STAMP}.csv"), rows[:3])
        write_csv(self.path.with_name("op_summary_slice_1_20270101000002.csv"), rows[3:])
        answer = self.verify(self.capture)
        self.assertEqual([row["agree"] for row in answer["outputs"]], [len(rows)])
        self.assert_skipped(answer, "columns that we do not write: Novel")
        self.assertNotIn("Block", str(answer))

    def test_each_of_several_exports_is_compared(self):
        write_csv(self.path.with_name("op_summary_20260102000000.csv"), self.shift(30))
        self.assertEqual([(row["agree"], row["known"]) for row in self.verify(self.capture)["outputs"]],
                         [(0, len(self.rows)), (len(self.rows), 0)])
        write_csv(self.path.with_name("op_summary_20260102000000.csv"), self.rows[1:])
        self.assertEqual([row["output"] for row in self.verify(self.capture, code=4)["unknown"]],
                         ["op_summary.csv of 20260102000000"])

    def test_a_shift_is_known_only_if_it_is_small_and_moves_every_row(self):
        write_csv(self.path, self.shift(-99))
        self.assert_known(self.verify(self.capture), "shifts all times")
        for rows in (self.shift(150), self.shift(5)[:1] + self.rows[1:]):
            write_csv(self.path, rows)
            self.verify(self.capture, code=4)

    def test_a_known_difference_excuses_nothing_else(self):
        rows = [row | {"Input Formats": row["Input Formats"].replace("ND", "FORMAT_ND")} for row in self.rows]
        write_csv(self.path, rows)
        self.assert_known(self.verify(self.capture), "FORMAT_ND")
        for column, value in (("Input Formats", "FORMAT_NCHW"), ("Task Wait Time(us)", "99999")):
            write_csv(self.path, [rows[0] | {column: value}, *rows[1:]])
            self.assertEqual([row["column"] for row in self.verify(self.capture, code=4)["unknown"]], [column])

    def test_a_placeholder_row_needs_its_task(self):
        row = self.rows[0] | {"Op Name": "N/A", "Task Type": "PLACE_HOLDER_SQE"}
        write_csv(self.path, [row, *self.rows])
        self.assert_known(self.verify(self.capture), "placeholder")
        write_csv(self.path, [row | {"Task Duration(us)": "0.07"}, *self.rows])
        self.verify(self.capture, code=4)

    def test_the_older_layout_has_a_file_for_an_iteration(self):
        shutil.rmtree(self.capture / OUTPUT)
        (folder := self.capture / "device_0/summary").mkdir()
        rows = [{name: value for name, value in row.items() if name != "Device_id"} for row in self.rows]
        write_csv(folder / "op_summary_0_1_2.csv", rows[2:6])
        (folder / "acl_statistic_0_1.csv").write_text("Name,Count\naclInit,1\n")
        answer = self.verify(self.capture)
        self.assertEqual([(row["output"], row["agree"]) for row in answer["outputs"]],
                         [("device_0/summary/op_summary.csv", 4)])
        self.assert_skipped(answer, "acl_statistic.csv", "we write none")
        write_csv(folder / "op_summary_0_1_2.csv", rows[2:3] + rows[4:6])
        self.verify(self.capture, code=4)

    def test_a_table_as_a_spreadsheet_saves_it(self):
        self.path.write_bytes(b"\xef\xbb\xbf" + self.path.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.verify(self.capture)["outputs"][0]["agree"], len(self.rows))


class Honesty(Verifying):
    def test_nothing_to_compare_is_no_pass(self):
        capture = self.sample()
        self.assert_skipped(self.verify(capture, code=1), "no export lies beside")
        self.run_program(capture, "--type=all")
        self.assert_skipped(self.verify(capture, code=1), "msprof-parse wrote")
        os.truncate(capture / OUTPUT / "manifest.json", 100)
        self.assert_skipped(self.verify(capture, code=1), "manifest.json cannot be read")

    def test_an_export_that_ours_set_aside_is_still_compared(self):
        capture = self.exported(self.sample(), "--only=op_summary")
        change_csv(one(capture, f"{OUTPUT}/op_summary_*"), "Task Duration(us)", 1, random.Random(1))
        self.run_program(capture)
        self.assertEqual([row["output"] for row in self.verify(capture, code=4)["outputs"]],
                         [".set-aside/1/op_summary.csv"])

    def test_what_cannot_be_compared_makes_it_incomplete(self):
        capture = self.exported(self.sample(), "--type=all")
        self.assertEqual([row["status"] for row in self.answer("verify", capture, self.sample(), code=3)["captures"]],
                         ["agrees", "not compared"])
        for path in (one(capture, "msprof_*.db"), one(capture, f"{OUTPUT}/msprof_[0-9]*.json")):
            os.truncate(path, path.stat().st_size // 2)
        answer = self.verify(capture, code=3)
        self.assert_skipped(answer, "msprof.db", "cannot be read")
        self.assert_skipped(answer, "msprof.json", "cannot be read")

    def test_nothing_is_left_behind(self):
        capture, temporary = self.exported(self.sample(), "--type=all"), self.fresh()
        before = contents(capture)
        archive = shutil.make_archive(str(self.fresh() / "job"), "zip", capture)
        for path in (capture, archive):
            self.verify(path, env=os.environ | {"TMPDIR": str(temporary)})
        self.assertTrue(contents(capture) == before)
        self.assertEqual((list(temporary.iterdir()), os.listdir(os.path.dirname(archive))), ([], ["job.zip"]))

    def test_no_host_user_or_path_is_named(self):
        capture = self.exported(self.sample("home/alice/on-gpubox17"))
        for path in capture.glob("*/info.json*"):
            if path.suffix != ".done":
                path.write_text(json.dumps(json.loads(path.read_text()) | {"hostname": "gpubox17"}))
        (capture / "host/end_info").unlink()
        rows = read_csv(path := one(capture, f"{OUTPUT}/op_summary_*"))
        for row, name in zip(rows, ("/data/bob/train.py(3)", "alice_add", "GPUBOX17:0", "10.1.2.3%eth0")):
            row["Op Name"] = name
        write_csv(path, rows)
        for form in ("table", "json", "markdown", "csv"):
            result = self.run_program("verify", capture, "--format", form, code=4)
            self.assertIn("capture 1/host/end_info", result.stderr)
            self.assertNotRegex((result.stdout + result.stderr).lower(), r"alice|bob|gpubox|10\.1\.2|msprof-parse-test")


if __name__ == "__main__":
    main()
