"""Inferred iterations and `bench` on real captures and exported files."""

from harness import Case, main, one


class RealBenchmarks(Case):
    def rows(self, *words):
        return {row["label"]: row for row in self.answer("bench", *words)["rows"]}

    def test_the_sweeps(self):
        sweep = one(self.unpack("field/sweep"), "**/relu").parent
        rows = self.rows(sweep / "relu", "--match={impl}_b{batch}", "--baseline=impl=torch")
        self.assertEqual(list(rows), [f"{impl}_b{batch}" for impl in ("ascendc", "pypto", "torch")
                                      for batch in (1, 4, 16, 64)])
        self.assertEqual([rows["ascendc_b64"][key] for key in ("median_us", "ratio", "warmup_calls")], [9.48, 1.45, 2])
        self.assertEqual(rows["torch_b64"]["median_us"], 6.54)
        for row in rows.values():
            self.assertEqual((row["calls"] + row["warmup_calls"], row["kernels_per_call"], row["warning"]),
                             (100, 3, None) if row["impl"] == "pypto" else (700, 1, None))
        rows = self.rows(sweep / "div")
        self.assertIn("6 groups", rows["torch_b32"]["warning"])
        self.assertIsNone(rows["ascendc_b32"]["warning"])

    def test_a_model_repeats_as_a_whole_and_one_pass_does_not(self):
        qwen = self.unpack("corpus/real-a2-qwen-l0") / "input"
        summary = self.answer("summary", qwen)["captures"][0]
        self.assertEqual((summary["step_source"], [step["kernels"] for step in summary["steps"]]),
                         ("inferred", [1319] * 3))
        starts = [step["start_us"] for step in summary["steps"]]
        one_pass = self.answer("summary", qwen, f"--time={starts[0]}-{starts[1]}")["captures"][0]
        self.assertEqual((one_pass["kernels"], one_pass["steps"]), (1319, []))
        self.assertIn("the 24 like stretches", one_pass["step_note"])

    def test_exported_files(self):
        exported = self.unpack("field/exported")
        for folder, calls, kernels in (("ascendfast-qwen", 3, 1319), ("oam-torch", 5, 7), ("helix-triton", 2234, 1),
                                       ("spmm-4096", 21, 1), ("rank_2_ascend_pt", 1, 2564)):
            with self.subTest(folder):
                row, = self.rows(one(exported, f"**/{folder}"), "--warmup=0").values()
                self.assertEqual((row["calls"], row["kernels_per_call"]), (calls, kernels))


if __name__ == "__main__":
    main(needs_shared=True)
