"""Exported results as input: finding them, and what they can and cannot tell."""

import csv
import gzip
import io
import json
import shutil

from harness import Case, contents, main, one

HEADER = ["Step Id", "Device_id", "Name", "Type", "Accelerator Core", "Start Time(us)", "Duration(us)",
          "Input Shapes", "aic_mac_time(us)", "aic_mac_ratio"]
ROWS = [["1", "3", "mm", "MatMul", "AI_CORE", "1764246877000000.125\t", "1234.5", '"8,16;16,4"', "900.5", "0.75"],
        ["1", "3", "hcom_allReduce__1_0_1", "hcom_allReduce_", "HCCL", "1764246877001000.125\t", "1234.5",
         *["N/A"] * 3],
        ["2", "3", "加法", "Add", "AI_VECTOR_CORE", "1764246877003000.125\t", "9.523", '"8"', "0", "0"]]
FIGURES = dict(kernels=2, kernel_us=1244.023, collectives=1, computing_us=1244.023, communication_us=1000,
               overlapped_us=234.5, free_us=765.5, step_count=2, device=3)
STEPS = "Step,Computing,Communication(Not Overlapped),Free\n1,1234.5,1000,10\n2,9.523,0,800\n"


def sheet(rows, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def changed(change, *columns):
    return [HEADER] + [[change(cell) if HEADER[i] in columns else cell for i, cell in enumerate(row)] for row in ROWS]


def with_commas(*columns):
    return changed(lambda cell: cell.replace(".", ","), *columns)


CLEAN = sheet([HEADER, *ROWS])


class Exported(Case):
    def folder(self, files):
        folder = self.fresh()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return folder

    def summary(self, files, *words, code=0):
        (summary,) = self.answer("summary", self.folder(files), *words, code=code)["captures"]
        return summary

    def assert_has(self, summary, expected):
        self.assertEqual({key: summary[key] for key in expected}, expected)

    def test_a_kernel_table(self):
        summary = self.summary({"kernel_details.csv": CLEAN})
        self.assert_has(summary, FIGURES | dict(source="kernel_details", host_late_us=None, waiting_us=None,
                                                startup_us=None, chip=None, rank=None))
        self.assert_has(summary["top_shapes"][0], dict(name="mm", shape="8,16;16,4", pipe="aic_mac"))
        self.assertEqual([step["kernels"] for step in summary["steps"]], [1, 1])
        screen = self.run_program("summary", self.folder({"kernel_details.csv": CLEAN})).stdout
        self.assert_says(screen, "unknown", "when kernels were launched")

    def test_as_spreadsheets_save_it(self):
        numbers = [name for name in HEADER if "(us)" in name]
        total = ["Total", *[""] * 5, "2478.523", "", "", ""]
        grouped = changed(lambda cell: cell.replace("1234", "1,234"), "Duration(us)")
        clean = self.summary({"kernel_details.csv": CLEAN})
        for name, text in dict(
            windows="\ufeff" + sheet([HEADER, *ROWS], ending="\r\n"),
            semicolons=sheet(with_commas(*numbers), ";"),
            text_starts=sheet(with_commas("Duration(us)", *HEADER[-2:]), ";"),
            quoted_commas=sheet(with_commas(*numbers)),
            thousands=sheet(grouped, "\t"),
            spaces=sheet(with_commas(*numbers), ";").replace("1234,", "1\xa0234,"),
            wide_brackets=CLEAN.replace("Duration(us)", "Duration（us）"),
            upper_case=sheet([[name.upper() for name in HEADER], *ROWS]),
            words=sheet([[name.replace("_", " ").replace("(", " (").title() for name in HEADER], *ROWS]),
            title=sheet([["Kernels"], [], HEADER, ROWS[0], [""] * 10, *ROWS[1:]]),
            total=sheet([HEADER, *ROWS, total]),
            moved=sheet([row[::-1] for row in [HEADER, *ROWS]]),
            sorted=sheet([HEADER, *ROWS[::-1]]),
            joined=sheet([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
        ).items():
            with self.subTest(name):
                self.assertEqual(self.summary({"kernel_details.csv": text}) | dict(path=""), clean | dict(path=""))

    def test_without_start_times(self):
        removed = sheet([row[:5] + row[6:] for row in [HEADER, *ROWS]])
        rounded = sheet(changed(lambda cell: "1.76425E+15", "Start Time(us)"))
        for text, code in ((removed, 0), (rounded, 3)):
            summary = self.summary({"kernel_details.csv": text}, code=code)
            self.assert_has(summary, dict(kernel_us=1244.023, free_us=None, overlapped_us=None, gaps=[]))
        self.assertIn("a spreadsheet rounded", summary["diagnostics"][0]["cause"])

    def test_what_is_ambiguous_or_broken_is_said(self):
        header = "Step\tComputing\tCommunication(Not Overlapped)\tFree\n"
        for name, text, code, cause in (
            ("step_trace_time.csv", header + "1\t1,234\t0\t0\n", 1, "thousands"),
            ("step_trace_time.csv", STEPS + ",1244.023,1000,810\n", 3, "totals"),
            ("step_trace_time.csv", STEPS + "2,9.523,0,800\n", 3, "repeats"),
            ("kernel_details.csv", CLEAN.replace("9.523,", ""), 3, "cut short"),
            ("kernel_details.csv", CLEAN.replace("9.523", "soon"), 3, '"soon"'),
            ("kernel_details.csv", CLEAN.encode("gbk"), 3, "--encoding"),
            ("kernel_details.csv", CLEAN.encode("utf-16"), 1, "--encoding"),
        ):
            with self.subTest(cause):
                self.assert_says(self.run_program("summary", self.folder({name: text}), code=code).stderr, name, cause)

    def test_a_named_encoding(self):
        for encoding in ("GBK", "UTF-16"):
            summary = self.summary({"kernel_details.csv": CLEAN.encode(encoding)}, "--encoding", encoding)
            self.assertEqual(summary["top_ops"][1]["name"], "加法")
        self.run_program("summary", self.scratch, "--encoding=runes", code=2)

    def test_a_named_file_is_known_by_its_content(self):
        file = self.folder({"from a colleague": gzip.compress(CLEAN.encode())}) / "from a colleague"
        self.assert_has(self.answer("summary", file)["captures"][0], FIGURES)
        self.assert_has(self.answer("info", file)["captures"][0], dict(kernels=2, source="kernel_details", calls=None))

    def test_slices_are_joined_and_leftovers_are_not(self):
        def part(rows):
            return sheet([[name.replace("Name", "Op Name") for name in HEADER], *rows])

        name = "mindstudio_profiler_output/op_summary_{}.csv"
        summary = self.summary({name.format("slice_0_20260102000000"): part(ROWS[:2]),
                                name.format("slice_1_20260102000001"): part(ROWS[2:]),
                                name.format("20260101000000"): part(ROWS[:1])})
        self.assert_has(summary, FIGURES)
        self.assertIn("20260101000000", summary["diagnostics"][0]["file"])

    def test_one_run_counts_once_and_two_count_twice(self):
        self.assert_has(self.summary({"a/kernel_details.csv": CLEAN, "b/copy.csv": CLEAN}), FIGURES)
        folder = self.folder({"before.csv": CLEAN, "after.csv": CLEAN.replace("9.523", "9.6")})
        self.assertEqual(len(self.answer("summary", folder)["captures"]), 2)

    def test_step_times_complete_the_kernels_unless_they_are_another_runs(self):
        summary = self.summary({"kernel_details.csv": CLEAN, "step_trace_time.csv": STEPS})
        self.assertEqual([step["free_us"] for step in summary["steps"]], [10, 800])
        summary = self.summary({"kernel_details.csv": CLEAN, "step_trace_time.csv": STEPS.replace("1234", "5")}, code=3)
        self.assertEqual(summary["steps"][0]["computing_us"], 1234.5)
        self.assertIn("another run", summary["diagnostics"][0]["cause"])

    def test_step_times_alone(self):
        self.assert_has(self.summary({"step_trace_time.csv": STEPS}),
                        dict(kernels=None, collectives=None, computing_us=1244.023, free_us=810, top_ops=[]))
        self.assert_has(self.summary({"step_trace_time.csv": STEPS}, "--step=2"), dict(free_us=800, step_count=1))

    def test_numbers_stored_as_text(self):
        def files(wait, name="hcom_allReduce__1_0_1"):
            times = {"Elapse Time(ms)": "1.2345", "Wait Time(ms)": wait}
            entry = {f"{name}@71": {"Communication Time Info": times}}
            return {"kernel_details.csv": CLEAN, "communication.json": json.dumps({"step1": {"collective": entry}})}

        for wait in (0.5, "0.5"):
            summary = self.summary(files(wait))
            self.assertEqual((summary["waiting_us"], summary["groups"][0]["group"]), (500, "71"))
        self.assertIsNone(self.summary(files(0.5, "hcom_allReduce__9_0_1"), code=3)["waiting_us"])

    def test_diff_compares_the_kernels(self):
        base, new = (self.folder({"kernel_details.csv": text}) for text in (CLEAN, CLEAN.replace("9.523", "2000")))
        self.assertEqual(self.answer("diff", base, new)["operators"][0]["name"], "加法")

    def test_raw_data_wins_and_its_export_agrees(self):
        capture = self.sample()
        self.run_program(capture)
        (raw,) = self.answer("summary", capture)["captures"]
        self.assertEqual(raw["source"], "raw")
        (table,) = self.answer("summary", one(capture, "*/op_summary*"))["captures"]
        self.assert_has(table, {key: raw[key] for key in ("kernels", "kernel_us", "collectives", "free_us", "device")})
        for folder in list(capture.glob("*/data")):
            shutil.rmtree(folder)
        (left,) = self.answer("summary", capture)["captures"]
        self.assertNotEqual(left["source"], "raw")
        self.assert_has(left, {key: raw[key] for key in ("kernels", "kernel_us", "chip", "host")})

    def test_a_saved_summary(self):
        text = self.run_program("summary", self.sample(), "--format=json").stdout
        saved = self.folder({"baseline": text}) / "baseline"
        self.assertEqual(self.answer("summary", saved)["captures"],
                         [json.loads(text)["captures"][0] | dict(source="summary", source_files="baseline")])
        self.run_program("summary", saved, "--step=1", code=1)

    def test_export_destroys_nothing(self):
        folder = self.folder({"ASCEND_PROFILER_OUTPUT/kernel_details.csv": CLEAN})
        before = contents(folder)
        for words in ((), ("-o", folder), ("--type=all",)):
            self.run_program(folder, *words)
            self.assertLessEqual(before.items(), contents(folder).items())
        self.assert_has(self.answer("summary", one(folder, "reexported/*/op_summary*"))["captures"][0],
                        dict(kernel_us=1244.023, free_us=765.5))
        self.assertEqual(len(self.answer("info", folder)["captures"]), 1)
        self.assert_says(self.run_program(self.folder({"step_trace_time.csv": STEPS}), code=1).stderr, "no kernels")


if __name__ == "__main__":
    main()
