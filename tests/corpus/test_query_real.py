"""Queries reproduce the summary of real captures and real exported files."""

from harness import main
from queries import QueryCase


class Real(QueryCase):
    def test_raw_captures(self):
        for case in ("real-a2-qwen-l0", "real-a2-mix-add", "real-310b-op1", "task-aclgraph", "framework-torch-small"):
            with self.subTest(case):
                self.assertLessEqual({"work", "top_ops", "top_apis"},
                                     self.assert_reproduces_summary(next(self.unpack(f"corpus/{case}").rglob("input"))))

    def test_exported_files(self):
        for archive in ("field/exported", "field/framework"):
            folder = self.unpack(archive)
            paths = [path for pattern in ("kernel_details.csv", "msinsight-st-4rank") for path in folder.rglob(pattern)]
            self.assertTrue(paths)
            for path in paths:
                with self.subTest(str(path)):
                    self.assertIn("captures", self.assert_reproduces_summary(path, code=3 * ("excel" in str(path))))


if __name__ == "__main__":
    main(needs_shared=True)
