"""summary, cluster and the Perfetto timeline on real captures and real exports."""

import shutil

import test_summary
import test_windows
from harness import Case, main, one


class Summaries(test_summary.Checks):
    def test_real_captures(self):
        qwen = self.assert_agrees_with_export(self.unpack("corpus/real-a2-qwen-l0") / "input")
        self.assertEqual(qwen["kernels"], 3957)
        for case in ("real-a2-mix-relu", "real-a2-ascendc-matmul", "real-310b-op1"):
            with self.subTest(case):
                self.assert_agrees_with_export(self.unpack(f"corpus/{case}") / "input")


class Timelines(test_windows.Drawing):
    def test_real_kernels_under_a_framework(self):
        export = self.export(self.unpack("corpus/framework-torch-qwen") / "input", "--perfetto")
        self.assert_drawable(self.read(export)["traceEvents"])


class Clusters(Case):
    def test_the_planted_slow_rank(self):
        answer = self.answer("cluster", self.unpack("corpus/train-4-ranks") / "input", "--fail-on-slow", code=4)
        self.assertEqual((answer["slow_ranks"], answer["fast_ranks"]), ([2], []))

    def test_a_healthy_job_of_two_stages_in_each_format(self):
        source, results = one(self.unpack("field/cluster"), "**/st/level2"), []
        for removed in ([], ["analysis.db"], ["profiler_metadata.json"], ["*.csv", "communication*"]):
            job = shutil.copytree(source, self.fresh() / "job")
            for path in (path for name in removed for path in job.rglob(name)):
                path.unlink()
            answer = self.answer("cluster", job)
            self.assertEqual((answer["slow_ranks"], answer["fast_ranks"]), ([], []))
            self.assertEqual([(rank["rank"], rank["device"], rank["stage"]) for rank in answer["ranks"]],
                             [(0, 0, 0), (1, 1, 0), (2, 4, 1), (3, 5, 1)])
            results.append(answer["ranks"])
        self.assertEqual(results, results[:1] * 4)

    def test_older_files_and_a_cluster_s_csv(self):
        root = self.unpack("field/cluster")
        for pattern, ranks in (("**/pytorch/db/level0", 2), ("**/pytorch/db/level2", 2), ("**/pytorch/text/level1", 2),
                               ("**/test_data", 16)):
            answer = self.answer("cluster", one(root, pattern))
            self.assertEqual(
                ([rank["rank"] for rank in answer["ranks"]], answer["slow_ranks"]), (list(range(ranks)), [])
            )
        late = self.answer("cluster", one(root, "**/advisor"))
        self.assertEqual({rank["rank"]: rank["cause"] for rank in late["ranks"] if rank["cause"]},
                         dict.fromkeys((1, 3, 6), "late host"))

    def test_of_three_runs_the_latest_counts(self):
        answer = self.answer("cluster", self.unpack("field/framework"), "--fail-on-slow")
        self.assertEqual([round(rank["computing_us"]) for rank in answer["ranks"]], [8868, 8902])
        self.assertTrue(answer["links"])


class Diffs(Case):
    def test_a_sweep(self):
        sweep, slower = self.unpack("field/sweep"), self.unpack("corpus/real-a2-ascendc-div") / "input"
        answer = self.answer("diff", one(sweep, "**/div/ascendc_b32"), slower, "--fail-above=5", code=4)
        self.assertAlmostEqual(answer["change_percent"], 25, delta=0.5)
        relu = one(sweep, "**/relu")
        fewer = shutil.copytree(relu, self.fresh() / "relu", ignore=shutil.ignore_patterns("ascendc_b16"))
        answer = self.answer("diff", relu, fewer, "--fail-above=0", code=3)
        self.assertEqual([pair["change_us"] for pair in answer["pairs"]], [0] * 11)


if __name__ == "__main__":
    main(needs_shared=True)
