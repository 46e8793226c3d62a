"""What `advise` says of real captures."""

from harness import Case, main


class RealAdvice(Case):
    def findings(self, path, *words):
        return {finding["rule"]: finding for finding in self.answer("advise", path, *words)["findings"]}

    def case(self, name):
        return self.unpack(f"corpus/{name}") / "input"

    def test_qwen(self):
        capture = self.case("real-a2-qwen-l0")
        (summary,) = self.answer("summary", capture)["captures"]
        for source in (capture, next(self.export(capture).folder.glob("op_summary_*.csv"))):
            found = self.findings(source)
            self.assertEqual(list(found),
                             ["launch-bound", "unfused-rope", "unfused-rms-norm", "repeated-mask", "transposes"])
            for rule, count, percent in (("unfused-rms-norm", 147, 22), ("unfused-rope", 144, 26),
                                         ("repeated-mask", 72, 7)):
                self.assertEqual((found[rule]["count"], round(100 * found[rule]["time_us"] / summary["kernel_us"])),
                                 (count, percent))
            self.assertAlmostEqual(found["launch-bound"]["step_us"], summary["step_us"], delta=0.01)
        found = self.findings(capture, "--step=2")
        self.assertEqual([found[rule]["count"] for rule in ("unfused-rms-norm", "unfused-rope", "repeated-mask")],
                         [49, 48, 24])

    def test_benchmarks_are_healthy(self):
        for name in ("real-a2-torch-matmul", "real-a2-largest", "real-a2-mix-relu", "real-a2-eye", "real-310b-op1"):
            with self.subTest(name):
                self.assertEqual(self.findings(self.case(name)), {})

    def test_a_kernel_on_half_of_the_vector_cores(self):
        found = self.findings(self.case("real-a2-ascendc-div"))
        self.assertEqual(list(found), ["few-blocks"])
        self.assertIn("20 blocks for 40 cores", found["few-blocks"]["evidence"])

    def test_training_with_fused_kernels_is_not_told_to_fuse(self):
        found = self.findings(next(self.unpack("field/exported").glob("**/msinsight-st-4rank")))
        self.assertEqual(set(found), {"exposed-communication", "waiting-for-ranks", "launch-bound", "casts"})

    def test_training_through_the_online_compiler(self):
        found = self.findings(next(self.unpack("field/exported").glob("**/analyze-timeline")))
        self.assertLessEqual({"operator-compilation", "data-loading", "unfused-optimizer", "ai-cpu-fallback"},
                             set(found))


if __name__ == "__main__":
    main(needs_shared=True)
