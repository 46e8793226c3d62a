"""Programs written against a release keep working: its flags, JSON keys, CSV columns and exit codes.

At each release, record its interface:  MSPROF_PARSE=PROGRAM test_interface.py --record stored/interface-N.json
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from harness import PROGRAM, ROOT, Case, main
from make_ftrace import write as write_trace
from make_optune import container, every_block


def kind_of(value):
    return "number" if type(value) in (int, float) else type(value).__name__


def key_paths(value, path=""):
    """Every key that holds something, with its type, as in `.captures[].rank: number`."""
    if isinstance(value, dict):
        return {each for key, member in value.items() for each in key_paths(member, f"{path}.{key}")} | {path}
    if isinstance(value, list):
        return {each for member in value for each in key_paths(member, f"{path}[]")} | {path}
    return {path} if value is None else {path, f"{path}: {kind_of(value)}"}


class Interface(Case):
    def call(self, *words):
        return subprocess.run([PROGRAM, *map(str, words)], capture_output=True, encoding="utf-8", check=False)

    def questions(self):
        job, slow = self.training(ranks=3, steps=3), self.training(ranks=3, steps=3, slow_rank=1)
        capture = min(job.iterdir())
        trace, tuning = self.scratch / "trace.txt", self.scratch / "visualize_data.bin"
        write_trace(trace, 200_000, cpus=4, threads=20)
        tuning.write_bytes(container(every_block()))
        return {"info": ["info", capture], "summary": ["summary", capture], "summary of a job": ["summary", job],
                "diff": ["diff", job, slow, "--fail-above", 5], "cluster": ["cluster", slow, "--fail-on-slow"],
                "report": ["report", job, "--html", self.scratch / "page.html"], "host": ["host", trace],
                "op": ["op", tuning]}

    def of_flags(self):
        commands = re.findall(r"^  ([a-z]+) +[A-Z]", self.call("--help").stdout, re.M)
        return {f"flags of {command}": sorted(re.findall(r"(?<=[ ,] )(-\w|--[\w-]+=?)(?=,|[A-Za-z]|\s)",
                                                         self.call(command, "--help").stdout))
                for command in [*commands, "--export=on"]}

    def of_answers(self):
        sets, lists = {}, {}
        for name, words in self.questions().items():
            result = self.call(*words, "--format", "json")
            sets[f"keys of {name}"] = sorted(key_paths(json.loads(result.stdout)))
            lists[f"exit code of {name}"] = [result.returncode]
            lists[f"columns of {name}"] = self.call(*words, "--format", "csv").stdout.split("\n")[0].split(",")
            offered = re.search(r"--table takes (\S+),", self.call(*words, "--table", "?").stderr)
            for table in offered[1].split("|") if offered else ():
                header = self.call(*words, "--table", table, "--format", "csv").stdout.split("\n")[0]
                lists[f"columns of {name}, {table}"] = header.split(",")
        return sets, lists

    def of_export(self):
        run = self.generate("make_framework.py", source=min(self.training().iterdir()), layout="torch", seed=1)
        export = self.export(run, "--analyze")
        return ({"keys of the manifest": sorted(key_paths(export.manifest()))},
                {f"columns of {re.sub('_[0-9]{14}', '', path.name)}": path.read_text().split("\n")[0].split(",")
                 for path in sorted(export.root.rglob("*.csv"))})

    def interface(self):
        """Sets may gain members, and lists may grow at their end."""
        (answer_sets, answer_lists), (export_sets, export_lists) = self.of_answers(), self.of_export()
        return {"sets": self.of_flags() | answer_sets | export_sets, "lists": answer_lists | export_lists}

    def test_all_that_a_release_had_is_still_there(self):
        now, releases = self.interface(), sorted((ROOT / "tests/stored").glob("interface-*.json"))
        self.assertTrue(releases)
        for release in releases:
            then = json.loads(release.read_text())
            for name, members in then["sets"].items():
                with self.subTest(name):
                    self.assertEqual(set(members) - set(now["sets"].get(name, ())), set())
            for name, items in then["lists"].items():
                with self.subTest(name):
                    self.assertEqual(now["lists"].get(name, [])[:len(items)], items)

    def test_a_folder_named_like_a_later_command_is_still_exported(self):
        for name in ("advise", "bench", "query", "verify"):
            with self.subTest(name):
                here = self.sample(name).parent
                self.assertNotIn("error", self.run_program(name, "-o", "out", cwd=here).stderr)
                self.assertTrue(list(here.glob("out/*/op_summary*")))
                self.assertIn(f"msprof-parse {name}", self.run_program(name, "--help", cwd=here).stdout)
                self.assertIn("--jobs", self.run_program(name, name, "--jobs", 0, code=2, cwd=here).stderr)
                self.assertFalse(list(here.glob(f"{name}/*/op_summary*")))
                self.run_program(name, cwd=here)
                self.assertTrue(list(here.glob(f"{name}/*/op_summary*")))
        here = self.sample("bench").parent
        self.assertEqual(len(self.answer("bench", "bench", cwd=here)["rows"]), 1)


def record(path):
    case = Interface()
    case.setUp()
    parts = [f'"{part}": {{\n' + ",\n".join(f"  {json.dumps(name)}: {json.dumps(items)}"
                                            for name, items in entries.items()) + "\n}"
             for part, entries in case.interface().items()]
    Path(path).write_text("{" + ",\n".join(parts) + "}\n")
    case.doCleanups()


if __name__ == "__main__":
    record(sys.argv[2]) if sys.argv[1:2] == ["--record"] else main()
