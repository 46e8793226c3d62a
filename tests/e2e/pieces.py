"""Compares a window that is read in pieces with the same window cut from the whole capture."""

import json
import os
import re
import subprocess

from harness import PROGRAM, Case, contents

HOW = re.compile(r"read (in pieces: (\d+) of (\d+) are kept|whole, because .*)")


def without_how(value):
    if isinstance(value, dict):
        return {key: without_how(part) for key, part in value.items()}
    if isinstance(value, list):
        return [without_how(part) for part in value
                if not (isinstance(part, dict) and HOW.fullmatch(part.get("cause", "")))]
    return value


class PiecesCase(Case):
    def results(self, capture, window, piece_bytes, jobs):
        """All that `export` and `summary` give, and how the capture was read."""
        out = self.fresh()
        options = dict(env=os.environ | {"MSPROF_PARSE_PIECE_BYTES": str(piece_bytes)}, text=True,
                       capture_output=True, timeout=300)
        words = [capture, *window, "--jobs", str(jobs)]
        export = subprocess.run([PROGRAM, *words, "-o", out, "--type=all", "--analyze"], **options)
        summary = subprocess.run([PROGRAM, "summary", *words, "--format=json"], **options)
        found = {name: without_how(json.loads(data)) if name.endswith("manifest.json") else data
                 for name, data in contents(out).items()}
        found["codes"] = export.returncode, summary.returncode
        found["summary"] = without_how(json.loads(summary.stdout or "null"))
        found["said"] = sorted(line for line in export.stderr.splitlines() if not HOW.search(line))
        return found, HOW.search(export.stderr)

    def compare(self, capture, *window, piece_bytes, jobs=2):
        """Gives the share of the pieces that were kept, or why the capture was read whole."""
        whole, _ = self.results(capture, window, 0, 1)
        cheap, how = self.results(capture, window, piece_bytes, jobs)
        self.assertEqual(sorted(cheap), sorted(whole))
        for name, expected in whole.items():
            if isinstance(expected, bytes):
                self.assertTrue(cheap[name] == expected, f"{name} differs, for {window}: {how[0]}")
            else:
                self.assertEqual(cheap[name], expected, f"{name}, for {window}: {how[0]}")
        return int(how[2]) / int(how[3]) if how[2] else how[1]
