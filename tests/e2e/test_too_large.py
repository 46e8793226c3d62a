"""Under a limit on memory, a capture is exported whole, or refused before the work with a window that fits."""

import re
import resource
import subprocess
import unittest

from harness import PROGRAM, SANITIZED, Case, contents, main, one

MEGABYTE = 1 << 20
ADVICE = re.compile(r"needs about \d+ MB of memory, but \d+ MB are available; .* (--time) (0-\d+ms)")


@unittest.skipIf(SANITIZED, "the sanitizers reserve terabytes of address space")
class TooLarge(Case):
    def attempt(self, megabytes, *words):
        """With the threads of a large host."""
        def set_caps():
            resource.setrlimit(resource.RLIMIT_STACK, (8 * MEGABYTE, 8 * MEGABYTE))
            resource.setrlimit(resource.RLIMIT_AS, (megabytes * MEGABYTE, megabytes * MEGABYTE))

        out = self.fresh()
        place = ["--html", out / "page.html"] if words[0] == "report" else ["-o", out, "--type=all"]
        result = subprocess.run([PROGRAM, *words, *place, "--jobs=200"], preexec_fn=set_caps,
                                capture_output=True, text=True, timeout=300)
        return result, out

    def assert_exported_or_refused(self, limits, *words):
        outcomes = set()
        for megabytes in limits:
            with self.subTest(megabytes=megabytes):
                result, out = self.attempt(megabytes, *words)
                outcomes.add(result.returncode)
                if result.returncode:
                    self.assertRegex(result.stderr, ADVICE)
                    self.assertFalse(out.exists() and contents(out))
                    result, out = self.attempt(megabytes, *words, *ADVICE.search(result.stderr).groups())
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertTrue(list(out.glob("page.html" if words[0] == "report" else "**/op_summary_*.csv")))
        self.assertEqual(outcomes, {0, 1})

    def test_each_limit_gives_the_export_or_a_window_that_fits(self):
        capture = one(self.training(steps=13, layers=100), "PROF_*")
        self.assert_exported_or_refused((60, 70, 80, 90, 125, 300), capture)
        self.assert_exported_or_refused((90, 110, 135, 160), capture, "--perfetto")
        self.assert_exported_or_refused((90, 110, 135, 160), "report", capture)
        run = self.generate("make_framework.py", source=capture, layout="torch", seed=1, steps=13)
        self.assert_exported_or_refused((140, 160, 180, 200, 220), run)


if __name__ == "__main__":
    main()
