"""Real captures, where the reference has no answer or a wrong one."""

from harness import Case, main


class Real(Case):
    def test_the_killed_job(self):
        export = self.export(self.unpack("field/killed"), code=3)
        self.assert_says(export.stderr, "warning", "host/end_info", "missing")
        self.assertTrue(export.manifest()["cut_short"])
        self.assertTrue(export.rows("api_statistic") and export.events("CANN", "X"))

    def test_counters_of_a_310b_join_their_kernel(self):
        export = self.export(self.unpack("corpus/real-310b-op1") / "input", "--type", "all")
        values = dict(export.query(
            "SELECT s.value, p.value FROM TASK_PMU_INFO p JOIN COMPUTE_TASK_INFO USING (globalTaskId) "
            "JOIN STRING_IDS s ON s.id = p.name"))
        (row,) = export.rows("op_summary")
        self.assertEqual(len(values), 16)
        self.assertEqual(values["total_cycles"], int(row["total_cycles"]))
        for name in values.keys() - {"total_cycles", "total_time"}:
            printed = float(row[f"{name}(us)"]) * 1000 if name.endswith("time") else float(row[name])
            self.assertAlmostEqual(values[name], printed, delta=1 if name.endswith("time") else 0.001)


if __name__ == "__main__":
    main(needs_shared=True)
