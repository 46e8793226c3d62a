"""Every case of the corpus against the reference's outputs."""

import subprocess
import sys
import unittest

from harness import PROGRAM, ROOT, SANITIZED, SHARED, Case, main, skip_file


class Conformance(Case):
    def assert_conforms(self, *words):
        result = subprocess.run([sys.executable, SHARED / "conformance", PROGRAM, *words],
                                capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    @unittest.skipIf(SANITIZED, "the other test runs the same cases")
    def test_real_text_needs_no_excuse(self):
        self.assertIn("125 passed, 0 failed", self.assert_conforms("real-*", "--only", "csv:*,trace:*"))

    def test_every_case(self):
        known = ROOT / "tests/reference-differences.tsv"
        self.assertIn(" 0 failed", self.assert_conforms("--strict", "--accept", known))


if __name__ == "__main__":
    if SANITIZED == "thread":
        skip_file("the other builds run the corpus")
    main(needs_shared=True)
