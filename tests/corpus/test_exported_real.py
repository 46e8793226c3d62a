"""Real exported files against independent sums, and our own exports against their captures."""

import json
import subprocess
from collections import Counter
from decimal import Decimal

from harness import PROGRAM, SANITIZED, SHARED, Case, main, read_csv


def runs_by_shape(summary):
    """A table without kinds of core cannot keep one kernel's apart."""
    return sum((Counter({(row["name"], row["shape"]): row["count"]}) for row in summary["top_shapes"]), Counter())


class RealExports(Case):
    def test_kernel_tables_against_their_sums(self):
        tables = [path for archive in ("field/exported", "field/framework") for folder in [self.unpack(archive)]
                  for pattern in ("kernel_details.csv", "op_summary*.csv") for path in folder.rglob(pattern)]
        self.assertGreater(len(tables), 20)
        for path in tables:
            with self.subTest(str(path)):
                times = [Decimal(row.get("Duration(us)") or row["Task Duration(us)"]) for row in read_csv(path)
                         if (row.get("Accelerator Core") or row["Task Type"]) not in ("HCCL", "COMMUNICATION")]
                is_rounded = "excel" in str(path)
                (summary,) = self.answer("summary", path, code=3 * is_rounded)["captures"]
                self.assertEqual(summary["kernels"], len(times))
                self.assertAlmostEqual(summary["kernel_us"], float(sum(times)), delta=0.01)
                self.assertEqual(summary["free_us"] is None, is_rounded)

    def test_a_job_of_which_some_ranks_have_no_kernels(self):
        job = next(self.unpack("field/exported").rglob("msinsight-st-4rank"))
        ranks = self.answer("summary", job)["captures"]
        self.assertEqual([(rank["rank"], rank["kernels"]) for rank in ranks],
                         [(0, 2448), (1, None), (2, 2564), (3, None)])
        self.assertEqual((ranks[0]["kernel_us"], ranks[0]["free_us"]), (231290.1, 158558))
        self.assertTrue(all(rank["waiting_us"] and rank["links"] for rank in ranks))
        self.assertTrue(ranks[0]["top_apis"])

    def test_files_that_are_not_ours(self):
        folder = self.unpack("field/exported")
        for name, seems in (("not-ours-gpu-trace", "GPU"), ("not-ours-table", "averages")):
            top = next(folder.rglob(name))
            for path in (top, next(path for path in top.rglob("*") if path.is_file())):
                (line,) = self.run_program("summary", path, code=1).stderr.splitlines()
                self.assertIn(seems, line)

    def test_our_tables_agree_with_their_captures(self):
        figures = ("device", "kernels", "kernel_us", "collectives", "computing_us", "communication_us", "free_us")
        compared = 0
        for case in sorted(SHARED.glob("corpus/*.tar.xz")):
            if SANITIZED and not case.name.startswith("real-a2-qwen"):
                continue
            with self.subTest(case.name):
                capture, out = self.unpack(f"corpus/{case.name.removesuffix('.tar.xz')}") / "input", self.fresh()
                raws = [raw for raw in self.lenient("summary", capture) if raw["kernels"] + raw["collectives"]]
                if not raws:
                    continue
                self.lenient("export", capture, "-o", out, "--only=op_summary")
                ours = self.answer("summary", out)["captures"]
                self.assertEqual(len(ours), len(raws))
                for raw, own in zip(raws, ours):
                    for figure in figures:
                        self.assertAlmostEqual(own[figure], raw[figure], msg=figure,
                                               delta=0.002 * raw["kernels"] + 0.01)
                    self.assertEqual(runs_by_shape(own), runs_by_shape(raw))
                    compared += 1
        self.assertTrue(compared)

    def lenient(self, command, *words):
        """Some captures are damaged, or empty."""
        result = subprocess.run([PROGRAM, command, *words, *(["--format=json"] * (command == "summary"))],
                                capture_output=True, text=True)
        self.assertIn(result.returncode, (0, 1, 3), result.stderr)
        return json.loads(result.stdout)["captures"] if result.stdout.startswith("{") else []


if __name__ == "__main__":
    main(needs_shared=True)
