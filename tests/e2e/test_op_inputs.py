"""What `op` takes as input, what it does with damage and beyond its limits, and what -o writes."""

import gzip
import json
import os
import random

import make_optune as made
from harness import SAMPLE, contents, main
from make_optune import block, event, trace
from test_op_views import OpCase, pick

BASIC = block(made.BASIC, made.basic())
CACHE = block(made.CACHE, made.cache())
ONE_CORE = trace([event("LD", 0, 2, 1, 10)])


class Finding(OpCase):
    def test_the_other_commands_point_to_op(self):
        folder = self.generate("make_optune.py").rename(self.scratch / "OPPROF_20260101000000_A")
        for command, path in (("summary", f"{folder}/"), ("export", folder), ("bench", folder / "visualize_data.bin")):
            self.assert_says(self.run_program(command, path, code=1).stderr, str(folder), "use `msprof-parse op`")
        self.assertNotIn("msprof op", self.run_program("summary", self.fresh(), code=1).stderr)

    def test_a_run_with_several_kernels(self):
        root = self.fresh() / "OPPROF_1"
        self.write(BASIC, "board/0/visualize_data.bin", root)
        self.write(bytes(range(64)), "board/0/dump/DeviceProf1.bin", root)
        self.write({"Cores": []}, "board/0/api.json", root)
        self.write(block(made.TIMELINE, made.timeline()), "thrice/0/simulator/visualize_data.bin", root)
        self.write(made.timeline(), "thrice/0/simulator/trace.json", root)
        for kernel in ("thrice", "cores"):
            for core in made.CORES:
                self.write(ONE_CORE, f"{kernel}/0/simulator/{core}/trace.json", root)
        operators = self.answer("op", root)["operators"]
        self.assertEqual(pick(operators, "name", "duration_us"), [("add_custom", 20), ("cores", 2), ("thrice", 10)])
        self.assertEqual([row["core"] for row in operators[1]["timeline"]["cores"]], made.CORES)
        self.assertEqual(operators[2]["timeline"]["pipes"][0]["instructions"], 1)

    def test_an_intact_trace_stands_in_for_a_cut_block(self):
        path = self.write(block(made.TIMELINE, made.timeline())[:600])
        self.write(made.timeline(), "trace.json", path.parent)
        self.assertEqual(len(self.operator(path.parent, code=3)["timeline"]["cores"]), 2)

    def test_other_json_is_refused_with_the_command_that_reads_it(self):
        for data, words in (([event("A", 0, 1)] * 2000, "msprof-parse summary"),
                            (dict(traceEvents=[], profilingType="system", note="op"), "timeline of a whole program"),
                            (dict(format_version=1), "msprof-parse diff"),
                            (dict(step1=dict(collective={})), "msprof-parse cluster"),
                            ((SAMPLE / "host/info.json").read_bytes(), "msprof-parse info"), ({}, "no command")):
            result = self.run_program("op", self.write(data, "x.json"), code=1)
            self.assert_says(result.stderr, "error", "x.json", '"profilingType":"op"', words)
            self.assertEqual(result.stdout, "")

    def test_unusable_files(self):
        text = json.dumps(ONE_CORE)
        for name, data, words in (("a.json", b"", "empty"), ("a.bin", b"", "empty"),
                                  ("a.bin", b"text " * 99, "not a visualize_data.bin"),
                                  ("a.txt", "# tracer: nop", "msprof-parse host"),
                                  ("a.json", text.encode("utf-16"), "UTF-16"), ("a.json", text[:20], "cut short"),
                                  ("a.gz", gzip.compress(text.encode()), "gzip"),
                                  ("L2Cache.csv", "block_id,sub_block_id", "beside it"),
                                  ("a.json", trace([]), "no instruction")):
            self.assert_says(self.run_program("op", self.write(data, name), code=1).stderr, "error", name, words)
        self.assert_says(self.run_program("op", self.scratch / "gone", code=1).stderr, "gone", "missing")
        self.assert_says(self.run_program("op", SAMPLE, code=1).stderr, "holds no visualize_data.bin")

    def test_a_trace_that_was_saved_again(self):
        events = [event("A", i, 1) for i in range(1000)]
        text = "\ufeff" + json.dumps(dict(traceEvents=events, profilingType="op"), indent=2).replace("\n", "\r\n")
        out = self.fresh()
        self.assertEqual(self.operator(self.write(text, "again.json"), "-o", out)["duration_us"], 1000)
        self.assertEqual(json.loads((out / "timeline/trace.json").read_text()), trace(events))

    def test_a_link_that_leads_nowhere_is_a_warning(self):
        root = self.write(BASIC).parent
        (root / "OPPROF_2").symlink_to(self.scratch / "not-mounted")
        self.assert_says(self.run_program("op", root, code=3).stderr, "warning", "OPPROF_2", "not-mounted")

    def test_loops_pipes_and_depth(self):
        root = self.write(BASIC).parent
        (root / "loop").symlink_to(root)
        (root / "sub").mkdir()
        os.mkfifo(root / "sub/trace.json")
        os.mkfifo(root / "sub/visualize_data.bin")
        self.write(BASIC, "d/" * 65 + "visualize_data.bin", root)
        result = self.run_program("op", root, "--format", "json", code=3, timeout=60)
        self.assertEqual(len(json.loads(result.stdout)["operators"]), 1)
        self.assert_says(result.stderr, "sub/trace.json", "not a regular file")
        self.assert_says(result.stderr, "sub/visualize_data.bin", "not a regular file")
        self.assert_says(result.stderr, "limit of 64 folders")
        self.run_program("op", root / "sub/trace.json", code=1, timeout=60)


class Damage(OpCase):
    def damaged(self, data, *words, name="visualize_data.bin", code=3):
        result = self.run_program("op", self.write(data, name), "--format", "json", code=code)
        self.assert_says(result.stderr, name, *words)
        return json.loads(result.stdout)["operators"][0]

    def test_a_cut_last_block_keeps_its_whole_records(self):
        operator = self.damaged(BASIC + CACHE[:len(CACHE) // 2], "block 14", "cut short", f"byte {len(BASIC)}")
        self.assertEqual([row["line"] for row in operator["cache"]["cache_lines"]], [70, 3])

    def test_blocks_after_any_damage_are_kept(self):
        roofline = block(made.ROOFLINE, made.roofline((1, 1)))
        for middle, words in ((roofline[:41], "cut short"), (made.header(13, 1 << 39) + b"{}", "cut short"),
                              (block(made.SOURCE, "int a;")[:100], "cut short"),
                              (b"\xff" * 50, "no valid block header"), (bytes(70000), "no valid block header"),
                              (block(13, "{oops}"), "not valid JSON"), (block(13, ""), "empty"),
                              (block(13, "{} x"), "stray bytes"), (block(13, "[" * 9999), "limit of 64"),
                              (block(13, '{"a":"' + "x" * (5 << 20) + '"}'), "limit of 4 MiB"),
                              (block(13, '{"a":[' + "0," * 1000000 + "0]}"), "limit of 32 MiB")):
            with self.subTest(words):
                operator = self.damaged(BASIC + middle + CACHE, "warning", words)
                self.assertEqual((operator["name"], operator["cache"]["cache"][0]["lines"]), ("add_custom", 256))
        self.assertEqual(self.damaged(b"junk" * 9 + BASIC, "no valid block header")["name"], "add_custom")

    def test_unknown_and_repeated_blocks_are_notes(self):
        operator = self.damaged(block(10, bytes(32)) * 3 + BASIC, "note", "unknown type 10", "3 times", code=0)
        self.assertEqual(operator["missing_views"], ["timeline", "source", "cache"])
        operator = self.damaged(BASIC + block(made.BASIC, made.basic("other")), "note", "further block", code=0)
        self.assertEqual(operator["name"], "add_custom")

    def test_headers_without_the_usual_filler(self):
        data = block(made.BASIC, made.basic(), filler=0) + block(made.CACHE, made.cache(), filler=0)
        self.assertEqual(self.operator(self.write(data, "k.bin").parent)["views"], ["details", "cache"])

    def test_a_cut_trace(self):
        text = json.dumps(trace([event("A", i, 1) for i in range(10)]))
        self.assertEqual(self.damaged(text[:-30], "cut short", name="trace.json")["duration_us"], 9)

    def test_unusable_events(self):
        events = [event("A", 0, 1), event("B", "NA", 1), event("C", 0, -1), event("D", 1e17, 1), event("E", 0, 1e300),
                  7, *made.begin_and_end("F", 5, 4)]
        self.assertEqual(self.damaged(trace(events), "without a usable", "6 times", name="t.json")["duration_us"], 1)
        events = [event("A", 0, 1), made.begin_and_end("F", 5, 6)[0]]
        self.damaged(trace(events), "note", "without its partner", name="t.json", code=0)

    def test_counts_beyond_their_limits(self):
        self.assertEqual(self.damaged(BASIC + block(99, "") * 16384, "limit of 16384")["name"], "add_custom")
        events = [dict(ph="X", ts=0, dur=1, pid="core", tid=i) for i in range(65540)]
        result = self.run_program("op", self.write(trace(events), "t.json"), code=3)
        self.assert_says(result.stderr, "limit of 65536", "4 times")

    def test_the_hottest_of_too_many_instructions_are_kept(self):
        records = [dict(Cycles=[i * 7 % 130001]) for i in range(130001)]
        result = self.run_program("op", self.write(block(made.INSTRUCTIONS, dict(Instructions=records))),
                                  "--table", "instructions", "--format", "csv")
        self.assert_says(result.stderr, "note", "limited to 100000 rows")
        self.assertEqual([int(line.split(",")[5]) for line in result.stdout.splitlines()[1:]],
                         list(range(130000, 30000, -1)))

    def test_values_of_the_wrong_type_never_crash(self):
        chance = random.Random(3)
        odd = [None, "", "NA", -1, 1e17, -1e17, 1e300, 1e-300, 0, [], {}, [[]], [{}], True, "1e999", "a:99999999999"]

        def spoil(value):
            if chance.random() < 0.06:
                return chance.choice(odd)
            if isinstance(value, dict):
                return {key: spoil(item) for key, item in value.items()}
            return [spoil(item) for item in value] if isinstance(value, list) else value

        folder = self.fresh()
        for i in range(50):
            blocks = {kind: spoil(value) for kind, value in made.every_block().items()}
            self.write(made.container(blocks), f"{i}.bin", folder)
        result = self.run_program("op", folder, "--format", "json", "--html", self.scratch / "page.html", code=3)
        self.assertEqual(len(json.loads(result.stdout, parse_constant=self.fail)["operators"]), 50)


class Unpacking(OpCase):
    def unpacked(self, path, code=0):
        out = self.fresh() / "out"
        self.run_program("op", path, "-o", out, code=code)
        self.assertEqual(list(out.parent.iterdir()), [out])
        return contents(out)

    def test_each_block_becomes_a_file(self):
        blocks = made.every_block() | {10: b"\1\2\3"}
        files = self.unpacked(self.write(made.container(blocks)))
        self.assertCountEqual(files.values(), map(made.encode, blocks.values()))
        self.assertLessEqual({"timeline/trace.json", "source/add_custom.cpp", "blocks/05_basic_info.json",
                              "blocks/10_unknown.dat"}, files.keys())

    def test_a_timeline_comes_out_as_insight_needs_it(self):
        events = made.timeline()["traceEvents"]
        whole = block(made.TIMELINE, trace(events))
        for data, kept, code in ((block(made.TIMELINE, dict(traceEvents=events)), events, 0),
                                 (block(made.TIMELINE, events), events, 0), (whole[:-30], events[:-1], 3)):
            text = self.unpacked(self.write(data), code)["timeline/trace.json"].decode()
            self.assertIn('"profilingType":"op"', text.split("[")[0])
            self.assertEqual(json.loads(text)["traceEvents"], kept)

    def test_one_trace_a_folder(self):
        root = self.fresh()
        self.write(block(made.TIMELINE, made.timeline()) * 2 + CACHE[:99], "a/visualize_data.bin", root)
        for core in made.CORES:
            self.write(ONE_CORE, f"b/{core}/trace.json", root)
        self.assertCountEqual(self.unpacked(root, code=3), [
            "a/timeline/trace.json", "a/timeline/2/trace.json", "a/blocks/14_cache_lines.json.cut",
            *(f"b/timeline/{core}/trace.json" for core in made.CORES)])

    def test_source_paths_stay_inside(self):
        paths = ["../../up.cpp", "/a/up.cpp", "..", "", "2", "C:\\x\\.hidden", "a\nb", "x" * 4096]
        files = self.unpacked(self.write(b"".join(block(made.SOURCE, path, path) for path in paths)))
        names = ["up.cpp", "2/up.cpp", "_..", "_", "_2", "_.hidden", "a_b", "x" * 200]
        self.assertEqual(files, {f"source/{name}": path.encode() for name, path in zip(names, paths)})

    def test_the_input_is_never_replaced(self):
        path = self.write(json.dumps(made.timeline())[:-30], "timeline/trace.json")
        before = contents(path.parents[1])
        for words in (("-o", path.parents[1]), ("--html", path), ("--xlsx", path)):
            self.assert_says(self.run_program("op", path, *words, code=1).stderr, "error", "one of the inputs")
            self.assertEqual(contents(path.parents[1]), before)

    def test_a_source_file_that_differs_is_set_aside(self):
        path, out = self.whole(), self.write("edited since", "source/add_custom.cpp").parents[1]
        self.assert_says(self.run_program("op", path, "-o", out).stderr, "note", ".set-aside/1")
        self.assertNotIn("set-aside", self.run_program("op", path, "-o", out).stderr)
        self.assertEqual(contents(out), self.unpacked(path) | {".set-aside/1/add_custom.cpp": b"edited since"})

    def test_nothing_appears_if_one_file_cannot(self):
        out = self.write("in the way", "timeline").parent
        self.assert_says(self.run_program("op", self.whole(), "-o", out, code=1).stderr, "cannot write", "timeline")
        self.assertEqual(list(contents(out)), ["timeline"])


if __name__ == "__main__":
    main()
