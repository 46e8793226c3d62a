"""Damaged input: every intact record is kept, the file and the cause are named, the exit is 3."""

import json
import shutil

from harness import SAMPLE, Case, edit, main, one, remove, rewrite

LOG, RECORD = "device_0/data/stars_soc.data.0.slice_0", 64


class Damage(Case):
    def setUp(self):
        super().setUp()
        self.capture, self.clean = self.sample(), self.export(SAMPLE)

    def partial(self, *parts):
        export = self.export(self.capture, "--type", "all", "--analyze", code=3)
        self.assert_says(export.stderr, "warning", *parts)
        self.assertEqual(export.manifest()["status"], "partial")
        self.assert_says("\n".join(f"{d['file']}: {d['cause']}" for d in export.manifest()["diagnostics"]), *parts)
        return export

    def assert_same(self, export, column, kind="op_summary"):
        self.assertEqual(export.column(kind, column), self.clean.column(kind, column))

    def kernel_starts(self, export):
        return [row["Task Start Time(us)"] for row in export.rows("op_summary") if row["Task ID"] != "N/A"]

    def test_killed_job(self):
        remove(self.capture / "host/end_info")
        remove(self.capture / "device_0/end_info.0")
        export = self.partial("end_info", "missing", "cut short")
        self.assertTrue(export.manifest()["cut_short"])
        self.assertEqual(export.rows("op_summary"), self.clean.rows("op_summary"))
        ((end,),) = export.query("SELECT endTimeNs FROM SESSION_TIME_INFO")
        self.assertEqual([(end,)], export.query(
            "SELECT max(endNs) FROM (SELECT endNs FROM TASK UNION SELECT endNs FROM CANN_API)"))

    def test_msprof_flags_exit_0_but_still_warn(self):
        remove(self.capture / "host/end_info")
        self.assert_says(self.run_program("--export=on", f"--output={self.capture}").stderr, "warning", "end_info")

    def test_missing_name_dictionary(self):
        remove(one(self.capture, "host/data/*hash_dic.slice_0"))
        export = self.partial("hash_dic", "missing")
        self.assert_same(export, "Task Duration(us)")
        self.assertTrue(export.column("op_summary", "Op Name")[0].isdigit())

    def test_missing_type_dictionary(self):
        remove(one(self.capture, "host/data/*type_info_dic.slice_0"))
        self.assert_same(self.partial("type_info_dic", "missing"), "Op Name")

    def test_cut_task_log(self):
        size = (self.capture / LOG).stat().st_size
        edit(self.capture / LOG, lambda data: data[:size // 2 + 7])
        kept = self.kernel_starts(self.partial(LOG, f"{size // 2 + 7} of {size} bytes", "cut inside a record"))
        self.assertGreater(len(kept), 50)
        self.assertEqual(kept, self.kernel_starts(self.clean)[:len(kept)])

    def test_cut_between_records_is_known_from_the_done_file(self):
        edit(self.capture / LOG, lambda data: data[:-RECORD])
        self.assert_same(self.partial(LOG, "cut"), "Op Name")

    def test_cut_without_a_done_file(self):
        edit(self.capture / LOG, lambda data: data[:-1])
        (self.capture / f"{LOG}.done").unlink()
        self.assert_same(self.partial(LOG, "cut inside a record"), "Op Name")

    def test_emptied_task_log(self):
        edit(self.capture / LOG, lambda data: b"")
        export = self.partial(LOG, "emptied")
        self.assertEqual(export.rows("api_statistic"), self.clean.rows("api_statistic"))
        self.assertIn("op_summary", [entry["kind"] for entry in export.manifest()["absent"]])

    def test_missing_task_log(self):
        remove(self.capture / LOG)
        self.partial(LOG, "missing")

    def test_missing_device(self):
        shutil.rmtree(self.capture / "device_0")
        self.partial("device_0", "missing")

    def test_junk_in_any_binary_file_costs_no_record(self):
        for pattern, size in (("stars_soc*", 64), ("ffts*", 128), ("ts_track*", 40), ("*api_event*", 40),
                              ("*task_track*", 64), ("*tensor_info*", 256), ("*hccl_info*", 256)):
            for length in (size, 13):
                with self.subTest(pattern, length=length):
                    self.capture = self.sample()
                    path = one(self.capture, f"*/data/{pattern}slice_0")
                    rewrite(path, lambda data: data[:2 * size] + b"\xa5" * length + data[2 * size:])
                    self.assertEqual(self.partial(path.name, "junk").results(), self.clean.results())

    def test_a_million_bad_records_are_one_warning(self):
        rewrite(self.capture / LOG, lambda data: data + bytes(RECORD * 1000000))
        export = self.partial(LOG, "junk")
        self.assertEqual([d["count"] for d in export.manifest()["diagnostics"]], [1000000])
        self.assertEqual(export.results(), self.clean.results())

    def test_missing_slice(self):
        self.capture = one(self.training(layers=1, slice_bytes=4096), "PROF*")
        whole = self.kernel_starts(self.export(self.capture))
        remove(self.capture / "device_0/data/stars_soc.data.0.slice_3")
        kept = self.kernel_starts(self.partial("stars_soc.data.0.slice_3", "missing"))
        self.assertLess(set(kept), set(whole))
        self.assertGreaterEqual(len(kept), len(whole) - 4096 // (2 * RECORD) - 1)

    def test_a_kernel_keeps_its_row_when_the_host_lost_its_records(self):
        for pattern in ("*task_track*", "*node_basic_info*", "*api_event*", "*context_id_info*", "*tensor_info*"):
            with self.subTest(pattern):
                self.capture = self.sample()
                path = one(self.capture, f"host/data/{pattern}slice_0")
                edit(path, lambda data: data[:len(data) // 2])
                self.assertEqual(self.kernel_starts(self.partial(path.name)), self.kernel_starts(self.clean))

    def test_a_kernel_keeps_its_row_without_its_counters(self):
        edit(one(self.capture, "device_0/data/ffts*slice_0"), lambda data: data[:128 * 3])
        export = self.partial("ffts_profile")
        self.assert_same(export, "Op Name")
        self.assertEqual(export.column("op_summary", "aiv_time(us)")[-3:], ["N/A"] * 3)

    def test_broken_metadata_is_taken_from_the_other_folder(self):
        for name in ("host/info.json", "device_0/sample.json", "host/start_info", "device_0/start_info.0"):
            for text, cause in ((b'{"a":', "not valid JSON"), (b"", "empty"), (b"[]", "not a JSON object")):
                with self.subTest(name, text=text):
                    self.capture = self.sample()
                    (self.capture / name).write_bytes(text)
                    self.assertEqual(self.partial(name, cause).rows("op_summary"), self.clean.rows("op_summary"))

    def test_lost_clock_anchor_keeps_names_and_durations(self):
        remove(self.capture / "device_0/dev_start.log.0")
        export = self.partial("dev_start.log.0", "missing")
        self.assert_same(export, "Op Name")
        self.assert_same(export, "Task Duration(us)")

    def test_unknown_chip(self):
        for path in (self.capture / "host/info.json", self.capture / "device_0/info.json.0"):
            path.write_text(json.dumps(json.loads(path.read_text()) | dict(platform_version="99")))
        self.assert_same(self.partial("info.json", "unknown chip", "99"), "Op Name")

    def test_an_unknown_kind_is_a_note(self):
        (self.capture / "device_0/data/novelty.data.0.slice_0").write_bytes(b"12345")
        export = self.export(self.capture)
        self.assert_says(export.stderr, "note", "novelty.data", "not decoded")
        self.assertIn(dict(folder="device_0", kind="novelty.data", bytes=5, records=None, skipped=None),
                      export.manifest()["data"])


if __name__ == "__main__":
    main()
