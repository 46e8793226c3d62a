"""Answers on a terminal and in a workbook."""

import csv
import fcntl
import io
import os
import pty
import random
import re
import resource
import struct
import subprocess
import termios
import unicodedata
import unittest

import make_optune
from harness import PROGRAM, SAMPLE, SANITIZED, Case, contents, main
from planted import Planted
from test_host import troubled_trace
from workbook import Workbook


def width(text):
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


class Named(Case):
    def named(self, *names):
        capture = Planted(length=1000 * max(100, len(names) + 1))
        for task, name in enumerate(names, 1):
            capture.kernel(name, 1000 * task, 500 - task, task)
        return capture.write(self.fresh())


class Terminal(Named):
    def screen(self, *words, columns=80, lines=24):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
        text = b""
        with subprocess.Popen([PROGRAM, *map(str, words)], stdout=theirs, stderr=subprocess.DEVNULL) as process:
            os.close(theirs)
            try:
                while chunk := os.read(ours, 1 << 16):
                    text += chunk
            except OSError:  # the other end has closed
                pass
        os.close(ours)
        self.assertEqual(process.returncode, 0)
        return text.decode().replace("\r\n", "\n")

    def test_every_table_of_every_command_fits(self):
        job, trace, tuned = self.training(ranks=2), self.scratch / "trace.txt", self.scratch / "visualize_data.bin"
        trace.write_text(troubled_trace(1).text())
        tuned.write_bytes(make_optune.container(make_optune.every_block()))
        for command in (("summary", job), ("diff", SAMPLE, SAMPLE), ("cluster", job), ("host", trace), ("op", tuned),
                        ("bench", job)):
            tables = re.findall(r"\(--table (\w+)\)", self.run_program(*command).stdout)
            self.assertTrue(tables)
            for words, columns in (((), 80), ((), 120), *((("--table", name, "--top=9"), 80) for name in tables)):
                text = self.screen(*command, *words, columns=columns)
                self.assertLessEqual(max(map(width, text.splitlines())), columns, text)
        self.assertLessEqual(max(map(width, self.screen("info", SAMPLE).splitlines()[1:])), 80)

    def test_names_of_any_script_align_at_any_width(self):
        rng = random.Random(1)
        letters = ["矩", "阵", "a", "_", "e\u0301", "ア", "Ｗ"]
        capture = self.named(*("".join(rng.choices(letters, k=rng.randint(1, 60))) + str(n) for n in range(12)))
        for columns in (47, 80, 81, 120, 300):
            text = self.screen("summary", capture, "--top=12", columns=columns)
            self.assertLessEqual(max(map(width, text.splitlines())), columns, text)
            rows = [line for line in text.split("top_ops)")[1].split("\n\n")[0].splitlines() if ".000" in line]
            self.assertEqual(len(rows), 12)
            self.assertEqual(len({width(line[:line.index(".000")]) for line in rows}), 1, text)

    def test_what_is_cut_is_said_and_a_table_by_name_loses_nothing(self):
        name = "aclnn" + "Long" * 30 + "_Transpose"
        capture = self.named(name)
        text = self.screen("summary", capture, columns=60)
        self.assertRegex(text, r"aclnnL\w*\.\.\.\w*nspose")
        self.assertIn("shortened: name; no room for: ", text)
        self.assertNotIn("shortened", self.screen("summary", capture, columns=400))
        whole = self.screen("summary", capture, "--table=top_ops", columns=60)
        self.assertIn(name, "".join(line.split()[0] for line in whole.split("\n\n")[0].splitlines()))
        _, row = csv.reader(io.StringIO(self.run_program("summary", capture, "--format=csv").stdout))
        self.assertLessEqual(set(row[1:]) - {"N/A"}, set(whole.split()))

    def test_a_tall_terminal_is_filled(self):
        capture = self.named(*(f"kernel{n}" for n in range(200)))
        self.assertIn("and 195 more", self.screen("summary", capture, lines=10))
        self.assertIn("and 197 more", self.screen("summary", capture, "--top=3", lines=90))
        for lines in (60, 90):
            text = self.screen("summary", capture, lines=lines)
            self.assertIn(len(text.splitlines()), range(lines - 4, lines))
            self.assertIn("... and more", text.split("gaps)")[1])

    def test_no_format_sends_a_control_character_to_a_terminal(self):
        capture = self.named("a\x1b[31m\x07\x9b\rb")
        for form in ("table", "csv", "json", "markdown"):
            self.assertNotRegex(self.screen("summary", capture, "--format", form), "[\x1b\x07\x9b\r]")
        self.assertIn("a\x1b[31m", self.run_program("summary", capture, "--format=csv").stdout)


class Workbooks(Named):
    def test_a_name_that_looks_like_an_escape_stays_as_it_is(self):
        names, book = ["_x0041_", "a_x000D_x005f_b", "_x005F_", "_x41_", "_x00411_"], self.scratch / "book.xlsx"
        self.run_program("summary", self.named(*names), "--xlsx", book)
        self.assertEqual([re.sub("_x([0-9A-Fa-f]{4})_", lambda found: chr(int(found[1], 16)), row["name"])
                          for row in Workbook(book).rows("top_ops")], names)

    def codes_under(self, limit, sizes):
        """Each run gives the right workbook, or an error and the earlier file."""
        capture, folder = self.named(*(f"kernel{n}" for n in range(400))), self.fresh()
        words = ["summary", capture, "-j1", "--xlsx", folder / "book.xlsx"]
        self.run_program(*words)
        right, codes = Workbook(words[-1]).sheets, set()
        for size in sizes:
            words[-1].write_bytes(b"PK\3\4 earlier")
            result = subprocess.run([PROGRAM, *words], capture_output=True, text=True,
                                    preexec_fn=lambda: resource.setrlimit(limit, (size, size)))
            codes.add(result.returncode)
            if result.returncode == 0:
                self.assertEqual(Workbook(words[-1]).sheets, right)
                break
            self.assertTrue(result.stderr)
            self.assertEqual(contents(folder), {"book.xlsx": b"PK\3\4 earlier"})
        return codes

    def test_a_failed_write_leaves_no_cut_sheet(self):
        self.assertEqual(self.codes_under(resource.RLIMIT_FSIZE, [1000 << n for n in range(12)]), {0, 1})

    @unittest.skipIf(SANITIZED, "the sanitizers reserve terabytes of address space")
    def test_too_little_memory_is_no_crash(self):
        not_loaded = 127
        codes = self.codes_under(resource.RLIMIT_AS, range(12 << 20, 256 << 20, 256 << 10))
        self.assertEqual(codes - {not_loaded}, {0, 1})


if __name__ == "__main__":
    main()
