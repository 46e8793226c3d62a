"""msprof's own flags."""

import json
import os
import subprocess
import time

from harness import PROGRAM, Case, Export, contents, main, one, read_csv
from planted import Planted
from planted_run import Run


class DropIn(Case):
    def msprof(self, capture, *words, code=0, **options):
        result = self.run_program(f"--output={capture}", *words, code=code, **options)
        return Export(capture, result.stderr)

    def test_help_answers_the_probes_of_torch_npu(self):
        text = self.run_program("--help").stdout
        self.assertIn("--type", text)
        self.assertIn("text(which will also export the database)", text)

    def test_torch_npu_gets_time_to_see_the_files(self):
        capture = Planted()
        capture.kernel("k", 50, 10, 1)
        folder = one(Run(capture).write(self.fresh()), "PROF_*")
        began = time.monotonic()
        subprocess.run(["msprof", "--export=on", f"--output={folder}", "--quiet"], executable=PROGRAM, check=True)
        self.assertGreater(time.monotonic() - began, 0.25)

    def test_torch_npu_finds_the_launches(self):
        capture = Planted()
        capture.kernel("k", 50, 10, 1)
        export = self.msprof(capture.write(self.fresh()), "--export=on")
        self.assertEqual(export.query("SELECT id > 0 FROM STRING_IDS WHERE value = 'launch'"), [(1,)])

    def test_query_and_parse_list_the_models_and_write_nothing(self):
        capture = Planted()
        for index, length in ((1, 10), (2, 30), (3, 20)):
            capture.step(index, 100 * index, 100 * index + length)
        folder = capture.write(self.fresh())
        before = contents(folder)
        for flag in ("--query=on", "--parse=on"):
            _, header, *rows = self.run_program(flag, f"--output={folder}").stdout.splitlines()
            device = dict(zip(header.split("\t"), rows[1].split("\t")))
            self.assertEqual(
                [device[key] for key in ("Dir Name", "Model ID", "Iteration Number", "Top Time Iteration")],
                ["device_0", "4294967295", "3", "2,3,1"],
            )
        self.assertEqual(contents(folder), before)

    def test_one_iteration_or_several(self):
        folder = one(self.training(steps=3), "PROF_*")
        whole = len(self.msprof(folder, "--export=on").rows("op_summary"))
        for count in (1, 2):
            export = self.msprof(folder, "--export=on", "--model-id=4294967295", "--iteration-id=2",
                                 f"--iteration-count={count}", "--clear=on", "--python-path=/none")
            self.assertEqual(export.column("step_trace", "Iteration ID"), ["2", "3"][:count])
            self.assertEqual(len(export.rows("op_summary")), whole // 3 * count)
        self.assertIn(
            "no iteration", self.msprof(folder, "--export=on", "--model-id=1", "--iteration-id=1", code=1).stderr
        )
        self.assertIn("together", self.msprof(folder, "--export=on", "--model-id=1", code=2).stderr)

    def test_summaries_as_json_hold_the_csv_s_cells(self):
        capture = Planted()
        for task, name in enumerate(('a,"b"', "123", "=x"), 1):
            capture.kernel(name, 20 * task, 1.5, task, shape=(2, 3))
        folder = capture.write(self.fresh())
        as_csv = self.msprof(folder, "--export=on").rows("op_summary")
        export = self.msprof(folder, "--export=on", "--summary-format=json")
        rows = json.loads(one(export.folder, "op_summary_*").read_text())
        self.assertEqual([row["Op Name"] for row in rows], ['a,"b"', "123", "=x"])
        self.assertEqual(list(rows[0]), list(as_csv[0]))
        self.assertEqual([rows[0][key] for key in ("Task Duration(us)", "Task Start Time(us)", "Input Shapes")],
                         [1.5, as_csv[0]["Task Start Time(us)"].strip(), as_csv[0]["Input Shapes"]])
        self.assertEqual(json.loads(one(export.folder, "op_statistic_*").read_text())[0]["Count"], 3)

    def test_reports_choose_the_layers(self):
        folder, reports = self.sample(), self.fresh() / "reports.json"
        reports.write_text(json.dumps({"json_process": {"ascend": True, "cann": False, "overlap_analyse": True}}))
        events = self.msprof(folder, "--export=on", f"--reports={reports}").events()
        self.assertEqual({e["args"]["name"] for e in events if e["name"] == "process_name"},
                         {"Ascend Hardware", "Overlap Analysis"})
        self.assertEqual({e["ph"] for e in events}, {"M", "X"})
        reports.write_text('{"json_process": {"cann": "maybe"}}')
        self.assert_says(
            self.msprof(folder, "--export=on", f"--reports={reports}", code=1).stderr, "reports.json", "cann"
        )

    def test_collecting_is_refused(self):
        for words in (["--application=./train"], ["--output=out", "--ai-core=on"], ["--output=out", "./train"],
                      ["--sys-devices", "0"]):
            self.assertIn("only parses", self.run_program(*words, code=2).stderr)

    def test_the_older_column_names(self):
        folder = self.sample()
        for export in (self.export(folder, "--block-dim"),
                       self.msprof(folder, "--export=on", env=os.environ | {"MSPROF_PARSE_BLOCK_DIM": "1"})):
            columns = [name for name in read_csv(one(export.folder, "op_summary_*"))[0] if "Block" in name]
            self.assertEqual(columns, ["Block Dim", "Mix Block Dim"])

    def test_the_framework_s_folder_is_left_to_it(self):
        capture = Planted()
        capture.kernel("k", 50, 10, 1)
        run = Run(capture)
        run.op("op", 10, 60)
        folder = run.write(self.fresh())
        self.msprof(folder, "--export=on")
        self.assertTrue(one(folder, "PROF_*/msprof_*.db"))
        self.assertFalse((folder / "ASCEND_PROFILER_OUTPUT").exists())


if __name__ == "__main__":
    main()
