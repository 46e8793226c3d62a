"""The manual's links lead somewhere, and its commands print what it shows.

With MSPROF_PARSE_REWRITE=1, the pages get what the program prints now. Read the result before you commit it."""

import os
import subprocess
from pathlib import Path

from harness import PROGRAM, ROOT, Case, main, one
from manual import PAGES, blocks, broken_links, links, with_real_output

EXAMPLES = "README.md#the-examples"
# What each page's text takes for granted. These follow from how the examples are made, and no rewrite changes them.
CLAIMS = {
    "slow-step.md": (r"\n1\. .*\[data-loading\]", r"\n2\. .*\[unfused-rms-norm\]",
                     r"model.py\(14\): rms_norm .* 15\.9"),
    "did-it-help.md": (r"Most of the saving is idle time", r"RmsNorm .* new ", r"Pows .* vanished ", r"\nFAIL: ",
                       r"\$\?\n4\n"),
    "which-card.md": (r"\nRank 2 on train-1: slow compute", r"\[waiting-for-ranks\]"),
    "out-of-memory.md": (r"PyTorch +aten::linear +1820\.", r"\n +aten::linear +125 +12\n"),
    "my-kernel.md": (r"mine_rows64 takes 1\.6", r"mine_rows16384 takes 0\.6", r"memory bound"),
}


class Links(Case):
    def test_every_link_and_anchor_resolves(self):
        self.assertEqual([f"{page.relative_to(ROOT)}: {link}" for page in PAGES for link in broken_links(page)], [])

    def test_a_broken_one_is_found(self):
        page = self.fresh() / "a.md"
        page.write_text("# `op`: it's [one](a.md)\n## 安装\n## 安装\n```sh\n# comment\n[x](skipped)\n```\n"
                        "[a](#op-its-one) [`b`](a.md#安装-1) [c](https://example.org/) `[d](code)`\n"
                        "![e](gone.png) [f](#comment) [over two\nlines](a.md#安装-2)\n\n[g]: gone.md\n")
        self.assertEqual(list(broken_links(page)), ["gone.png", "#comment", "a.md#安装-2", "gone.md"])

    def test_the_index_names_every_page(self):
        index = ROOT / "docs/README.md"
        named = {index.parent / link.partition("#")[0] for link in links(index.read_text())}
        self.assertEqual(set(PAGES) - named, {index, ROOT / "README.md"})


class Commands(Case):
    def shell(self, script, folder):
        environment = {name: value for name, value in os.environ.items() if name != "LINES"}
        environment |= dict(PATH=f"{Path(PROGRAM).resolve().parent}:{os.environ['PATH']}", COLUMNS="110", LC_ALL="C")
        return subprocess.run(["bash", "-c", script], cwd=folder, env=environment, encoding="utf-8", timeout=300,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def make_examples(self):
        checkout = self.fresh()
        (checkout / "tests").symlink_to(ROOT / "tests")
        result = self.shell(f"set -e\n{blocks('README.md', 'sh')[0]}pwd", checkout)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout.splitlines()[-1]

    def replay(self, text, folder):
        """A command may fail only if the page goes on to show its exit code."""
        last = subprocess.CompletedProcess("", 0)

        def run(command):
            nonlocal last
            self.assertTrue(command == "echo $?" or not last.returncode, last)
            last = self.shell(f"(exit {last.returncode}); {command}", folder)
            return last.stdout
        real = with_real_output(text, run)
        self.assertEqual(last.returncode, 0, last)
        return real

    def test_the_pages_show_what_their_commands_print(self):
        self.maxDiff, folder = None, self.make_examples()
        pages = [page for page in PAGES if EXAMPLES in links(page.read_text())]
        self.assertLessEqual(set(CLAIMS), {page.name for page in pages})
        for page in pages:
            with self.subTest(page.name):
                real = self.replay(page.read_text(), folder)
                for claim in CLAIMS.get(page.name, ()):
                    self.assertRegex(real, claim)
                if os.environ.get("MSPROF_PARSE_REWRITE"):
                    page.write_text(real)
                self.assertEqual(page.read_text(), real, "If the program is right, set MSPROF_PARSE_REWRITE=1")

    def test_the_sample_ends_with_answers_and_names_its_page(self):
        for _ in range(2):
            result = self.shell(f"samples/tour.sh msprof-parse {self.scratch}", ROOT)
            self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(result.stdout, r"(?s)op_summary_.*\n116 kernels .*\[exposed-communication\]")
        self.assertIn(str(one(self.scratch, "*.html")), result.stdout.splitlines()[-1])

    def test_stale_output_is_replaced_and_a_failure_is_not_hidden(self):
        page = "$ no\n```console\n$ printf 'a\\n\\nb\\n\\nc\\n'\n{}[...]\n$ echo \\\n  d; exit 4\n{}$ echo $?\n{}```\n"
        self.assertEqual(self.replay(page.format("x\n\ny\ny\n", "", "0\n"), self.scratch),
                         page.format("a\n\nb\n", "d\n", "4\n"))
        for commands in ("$ false\n", "$ false\n$ true\n"):
            with self.assertRaises(AssertionError):
                self.replay(f"```console\n{commands}```\n", self.scratch)


if __name__ == "__main__":
    main()
