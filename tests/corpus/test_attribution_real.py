"""Attribution on real captures and exported results."""

from collections import Counter

from harness import SHARED, Case, main, one, read_csv


class RealAttribution(Case):
    def captures(self, path):
        return self.answer("summary", path)["captures"]

    def test_qwen(self):
        (summary,) = self.captures(self.unpack("corpus/real-a2-qwen-l0") / "input")
        (short,) = (row for row in summary["gap_histogram"] if row["below_us"] == 50)
        self.assertEqual(round(short["cumulative_percent"]), 77)
        step, layer, norm, rope = summary["sequences"][:4]
        self.assertEqual([row["count"] for row in (step, layer, norm, rope)], [3, 72, 147, 144])
        self.assertIn("Pows, ReduceMean, Add, Rsqrt, Mul", norm["sequence"])
        self.assertEqual((round(rope["share_percent"]), "Neg" in rope["sequence"]), (26, True))

    def test_alexnet_against_the_frameworks_files(self):
        run = one(self.unpack("field/framework"), "**/level1/rank0_ascend_pt")
        (summary,) = self.captures(run)
        pool = summary["memory"][0]
        self.assertEqual((pool["pool"], round(pool["allocated_mb"]), pool["reserved_mb"]), ("PyTorch", 1188, 1452))
        stated = Counter()
        for row in read_csv(run / "ASCEND_PROFILER_OUTPUT/operator_details.csv"):
            stated[row["Name"]] += float(row["Device Self Duration(us)"])
        ours = {row["name"]: row["self_us"] for row in summary["framework_ops"]}
        stated["ReduceSum"] += 3.14 + 2.62 + 2.8 + 2.82 + 2.34  # its copies, to which the timeline draws no arrow
        for name in stated | Counter(ours):
            self.assertAlmostEqual(ours.get(name, 0), stated[name], delta=1, msg=name)
        convolutions = summary["module_types"][0]
        self.assertEqual((convolutions["name"], convolutions["count"]), ("Conv2d", 5))
        backward = next(row for row in summary["framework_ops"] if row["name"] == "ConvolutionBackward0")
        self.assertEqual(convolutions["backward_us"], backward["total_us"])
        # Its three linear layers have 58,621,952 weights. Each of 32 images passes them three times.
        self.assertEqual(sum(row["flops"] * row["count"] for row in summary["efficiency"] if "MatMul" in row["name"]),
                         2 * 58621952 * 32 * 3)

    def test_rounded_times_do_not_place_a_peak(self):
        run = one(self.unpack("field/exported"), "*/msinsight-excel-2023/test_rank_0")
        pool = self.answer("summary", run, "--table=memory", code=3)[0]
        self.assertEqual([pool[key] for key in ("reserved_mb", "reserved_offset_us", "reserved_step")],
                         [242, None, None])

    def test_no_kernel_exceeds_its_chips_peak(self):
        inputs = [self.unpack(f"corpus/{path.name[:-7]}") / "input" for path in SHARED.glob("corpus/real-*.tar.xz")]
        inputs += [self.unpack("field/framework")]
        inputs += [path for path in one(self.unpack("field/exported"), "*").iterdir() if "not-ours" not in path.name]
        shares = []
        for path in inputs:
            for summary in self.answer("summary", path, code=3 if "excel" in path.name else 0)["captures"]:
                shares += [row["compute_percent"] for row in summary["efficiency"] if row["compute_percent"]]
                # An estimate above the peak is withdrawn, which must not be what keeps the rest below it.
                withdrawn = [row for row in summary["peak_share"] if row["uncounted_us"] and row["peak_tflops"]]
                self.assertFalse(withdrawn and path.name != "analyze-compute-kernels", path)  # its shapes are made up
        self.assertGreater(len(shares), 300)
        self.assertTrue(80 < max(shares) <= 100, max(shares))


if __name__ == "__main__":
    main(needs_shared=True)
