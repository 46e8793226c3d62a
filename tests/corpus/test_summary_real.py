"""What `summary` says of real captures."""

import gzip
import json

from harness import Case, main, one


class RealSummaries(Case):
    def summary(self, case):
        self.capture = self.unpack(f"corpus/{case}") / "input"
        (summary,) = self.answer("summary", self.capture)["captures"]
        return summary

    def test_start_up_and_teardown_are_not_idle_time(self):
        for case, percent in (("real-a2-ascendc-div", 0.45), ("real-a2-eye", 0), ("real-a2-qwen-l0", 40.14)):
            with self.subTest(case):
                summary = self.summary(case)
                self.assertAlmostEqual(100 * summary["free_us"] / summary["duration_us"], percent, delta=0.02)

    def test_teardown_does_not_lead_the_calls(self):
        for case in ("real-a2-ascendc-div", "real-a2-mix-relu", "real-310b-no-kernel"):
            with self.subTest(case):
                self.assertRegex(self.summary(case)["top_apis"][0]["name"], "Reset|Destroy")
                rows = self.run_program("summary", self.capture, "--table=top_apis").stdout.splitlines()
                self.assertNotRegex(next(row for row in rows if " acl " in row), "Reset|Destroy|Create")

    def test_a_pipe_without_a_block_count(self):
        self.assertEqual(self.summary("real-a2-l2cache-large")["top_ops"][0]["pipe"], "aic_mte2")

    def test_kinds_of_core(self):
        rows = self.summary("real-a2-mix-add")["top_ops"]
        self.assertEqual(sorted((row["core"], row["count"]) for row in rows), [("AI_CPU", 600), ("MIX_AIC", 300)])

    def test_types_and_the_clock_at_level_0(self):
        summary = self.summary("real-a2-qwen-l0")
        (row,) = (row for row in summary["top_types"] if row["name"] == "Transpose")
        self.assertEqual((row["count"], row["total_us"], row["type_from"]), (582, 9157.14, "name"))
        self.assertEqual(summary["clock_offset_us"], 41.09)
        export = self.export(self.capture, "--perfetto")
        self.assertEqual(set(export.column("op_summary", "OP Type")), {"N/A"})
        events = json.loads(gzip.decompress(one(export.folder, "perfetto*").read_bytes()))["traceEvents"]
        self.assertEqual(sum(event["ph"] == "f" for event in events), 4173)


if __name__ == "__main__":
    main(needs_shared=True)
