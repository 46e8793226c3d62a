"""Past each limit in docs/robustness.md the refusal is quick, small and clear, and nothing hangs."""

import json
import os
import shutil
import sqlite3
import struct
from contextlib import closing

from capped import CappedCase
from harness import OUTPUT, SAMPLE, SANITIZED, Export, main, remove
from make_framework import RANGE, fields, frame
from planted import MAGIC, Planted, host_tick

MIB, HUGE = 1 << 20, 1 << 40
DEEP = '{"a":' + "[" * 100000
STEPS = "Step,Computing,Communication(Not Overlapped),Free\n1,5,0,1\n"
DICTIONARY = "host/data/unaging.additional.hash_dic.slice_0"
OPERATOR = frame(1, RANGE.pack(host_tick(1), host_tick(50), 7, 100, 100, 100, 0) + b"\0\0" + fields((2, "aten::op")))


def grow(path, size):
    """With zeros that take no room on disk."""
    path.touch()
    os.truncate(path, size)


def make_loop(path):
    path.symlink_to(path.name)


class Limits(CappedCase):
    def bounded(self, *words, code=0):
        return self.capped(*words, "--jobs", 2, seconds=60 if SANITIZED else 10, megabytes=512, code=code)

    def partial(self, path, *parts):
        out = self.fresh()
        export = Export(out, self.bounded(path, "-o", out, code=3).stderr)
        self.assert_says(export.stderr, "warning", *parts)
        return export

    def refused(self, *words, says, code=1):
        self.assert_says(self.bounded(*words, code=code).stderr, *says)

    def keeps_its_kernels(self, capture, *parts):
        self.assertEqual(self.partial(capture, *parts).column("op_summary", "Op Name"),
                         self.export(SAMPLE).column("op_summary", "Op Name"))

    def one_kernel(self):
        capture = Planted()
        capture.kernel("op", 20, 10, task=1)
        return capture

    def run_folder(self, operators=OPERATOR):
        run = self.fresh() / "run_ascend_pt"
        self.one_kernel().write(run)
        (run / "FRAMEWORK").mkdir()
        (run / "FRAMEWORK/torch.op_range").write_bytes(operators)
        return run

    def rank_folder(self):
        folder = self.fresh()
        (folder / "step_trace_time.csv").write_text(STEPS)
        return folder


class Metadata(Limits):
    def test_size(self):
        for name in ("info.json", "sample.json", "start_info", "host_start.log"):
            with self.subTest(name):
                capture = self.sample()
                grow(capture / "host" / name, HUGE)
                self.keeps_its_kernels(capture, f"host/{name}", "larger than the limit of 16 MiB")

    def test_nesting(self):
        capture = self.sample()
        (capture / "host/info.json").write_text(DEEP)
        self.keeps_its_kernels(capture, "host/info.json", "nested deeper than the limit of 1000")

    def test_brackets_in_a_string_are_no_nesting(self):
        capture = self.sample()
        (capture / "host/info.json").write_text('{"a":"\\"' + "[" * 2000 + '" x')
        self.partial(capture, "host/info.json", "not valid JSON at byte")

    def test_number_of_values(self):
        for name, text in (("info.json", json.dumps({"k" * 250: [{"k" * 250: 0}] + [{"a": 0}] * 10**6})),
                           ("host_start.log", ":\n" * 8 * MIB)):
            with self.subTest(name):
                capture = self.sample()
                (capture / "host" / name).write_text(text)
                self.keeps_its_kernels(capture, f"host/{name}", "more than the limit of 100000 values")

    def test_an_overlong_value_counts_as_absent(self):
        capture = self.one_kernel()
        capture.info = dict(CPU=[dict(Frequency=" " * 5000 + "100")])
        self.partial(capture.write(self.fresh()), "host/info.json", "no valid CPU.Frequency")

    def test_a_size_that_only_the_done_file_claims(self):
        capture = self.sample()
        (capture / f"{DICTIONARY}.done").write_text(f"filesize:{2**64 - 1}\n")
        self.keeps_its_kernels(capture, DICTIONARY, f"of {2**64 - 1} bytes")

    def test_a_frameworks_settings(self):
        run = self.run_folder()
        grow(run / "profiler_info.json", HUGE)
        self.partial(run, "profiler_info.json", "larger than the limit of 16 MiB")


class Records(Limits):
    def test_a_line_larger_than_the_memory(self):
        capture = self.sample()
        names = (capture / DICTIONARY).read_bytes()
        with open(capture / DICTIONARY, "wb") as file:
            file.seek(600 * MIB)
            file.write(b"\n" + names)
        self.keeps_its_kernels(capture, DICTIONARY, "a line is longer than 16 MiB")

    def test_length_of_a_name(self):
        capture = Planted()
        capture.kernel("a" * 65536, 20, 1, task=1)
        capture.kernel("b" * 65537, 40, 1, task=2)
        export = self.partial(capture.write(self.fresh()), "hash_dic", "a name is longer than 64 KiB")
        self.assertEqual(export.column("op_summary", "Op Name"), ["a" * 65536, str(capture.key("b" * 65537))])

    def test_length_of_a_mark(self):
        capture = self.one_kernel()
        capture.mstx("m" * MIB, 10, 20, 1)
        export = self.partial(capture.write(self.fresh()), "msproftx", "a message is cut at 64 KiB")
        self.assertEqual(export.column("msprof_tx", "message"), ["m" * 155 * 423])

    def test_a_declared_length(self):
        capture = self.one_kernel()
        capture.on_host("variable.capture_op_info", struct.pack("<HHIIIQ", MAGIC, 1, 0, 0, 2**32 - 1, 0) + bytes(200))
        self.partial(capture.write(self.fresh()), "capture_op_info", "junk in place of a record")

    def test_declared_counts(self):
        capture = self.one_kernel()
        for stem, kind in (("tensor_info", 1), ("context_id_info", 4)):
            capture.report(f"additional.{stem}", 10000, kind, 16, struct.pack("<QI", capture.key("op"), 2**32 - 1))
        capture.on_device("lpmFreqConv", struct.pack("<I884x", 2**32 - 1))
        export = self.partial(capture.write(self.fresh()), "lpmFreqConv", "junk in place of a record")
        self.assert_says(export.stderr, "tensor_info", "more tensors than it can hold")
        self.assert_says(export.stderr, "context_id_info", "an impossible number of contexts")
        self.assertEqual(export.column("op_summary", "Op Name"), ["op"])

    def test_length_of_a_frameworks_record(self):
        for size in (4 * MIB + 1, 2**32 - 1):
            with self.subTest(size):
                run = self.run_folder(struct.pack("<HI", 1, size) + b"\xff" * 5 * MIB + OPERATOR)
                export = self.partial(run, "torch.op_range", "operators are missing")
                self.assertIn("aten::op", next(export.root.rglob("operator_details.csv")).read_text())

    def test_the_highest_slice_number(self):
        capture = self.sample()
        (capture / DICTIONARY.replace("slice_0", f"slice_{2**64 - 1}")).write_text("1:a\n")
        self.keeps_its_kernels(capture, "hash_dic.slice_1", "missing")

    def test_devices(self):
        capture = Planted(devices=range(66))
        capture.kernel("op", 20, 10, task=1)
        export = self.partial(capture.write(self.fresh()), "device_64", "the limit of 64 devices", "2 times")
        self.assertEqual(export.column("op_summary", "Op Name"), ["op"])

    def test_folder_depth(self):
        top = self.fresh()
        for depth in (63, 64):
            self.one_kernel().write(top.joinpath(str(depth), *"d" * (depth - 1)))
        result = self.bounded("info", top, "--format", "json", code=3)
        self.assert_says(result.stderr, "/64/d/", "not searched: nested too deeply")
        self.assertEqual(len(json.loads(result.stdout)["captures"]), 1)


class ExportedFiles(Limits):
    def test_sizes(self):
        for name, limit in (("summary.json", 1024), ("step_trace_time.csv", 65536)):
            with self.subTest(name):
                path = self.fresh() / name
                grow(path, HUGE)
                self.refused("cluster", path, says=(name, f"larger than the limit of {limit} MiB"))
        folder = self.rank_folder()
        grow(folder / "communication.json", HUGE)
        self.refused("cluster", folder, says=("communication.json", "the limit of 1024 MiB"), code=3)

    def test_nesting(self):
        path = self.fresh() / "summary.json"
        path.write_text(DEEP)
        self.refused("diff", path, path, says=("summary.json", "nested deeper than the limit of 1000"))

    def test_a_line_of_cells(self):
        folder = self.rank_folder()
        (folder / "step_trace_time.csv").write_text("," * 100 * MIB + "\n" + STEPS)
        self.refused("cluster", folder, says=("step_trace_time.csv", "line 1 is longer than 4 MiB"), code=3)

    def test_length_of_a_collectives_name(self):
        folder = self.rank_folder()
        (folder / "communication_matrix.json").write_text(json.dumps({"c" * 4097: {}}))
        self.refused("cluster", folder, says=("communication_matrix.json", "longer than 4 KiB"), code=3)

    def test_declared_ranks_and_shards(self):
        path = self.fresh() / "summary.json"
        card = dict(rank=0, world_size=10**17, computing_us=1, communication_us=0, free_us=0)
        path.write_text(json.dumps(dict(format_version=1, shard=dict(index=0, count=10**17), captures=[card])))
        result = self.bounded("cluster", path, code=3)
        self.assert_says(result.stderr, "shards are missing: 1-1048575")
        self.assert_says(result.stdout, "Missing from the input: ranks 1-1048575")

    def test_a_database_whose_view_never_ends(self):
        path = self.fresh() / "analysis.db"
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE VIEW StepTraceTime AS WITH RECURSIVE n(step) AS (SELECT 1 UNION ALL SELECT "
                             "step + 1 FROM n) SELECT step, 1 computing, 1 communication_not_overlapped, 1 free FROM n")
        self.refused("cluster", path, says=("analysis.db", "StepTraceTime is a view"))


class SpecialFiles(Limits):
    KINDS = ((os.mkfifo, "not a regular file"), (make_loop, "Too many levels of symbolic links"),
             (lambda path: path.symlink_to("/dev/zero"), "not a regular file"))

    def bounded(self, *words, code=0):
        """A wait takes no CPU time, so the harness's timeout is what catches it."""
        return self.capped(*words, seconds=60, megabytes=512, code=code)

    def test_as_data_and_metadata(self):
        for make, cause in self.KINDS:
            for name in ("device_0/data/ffts_profile.data.0.slice_0", "host/info.json", "host/host_start.log"):
                with self.subTest(name, cause=cause):
                    capture = self.sample()
                    remove(capture / name)
                    make(capture / name)
                    self.keeps_its_kernels(capture, name, cause)

    def test_as_files_that_are_optional(self):
        for make, _ in self.KINDS:
            capture = self.sample()
            (capture / OUTPUT).mkdir()
            (capture / f"{DICTIONARY}.done").unlink()
            make(capture / f"{DICTIONARY}.done")
            make(capture / OUTPUT / "manifest.json")
            self.bounded(capture)
            self.assertEqual(Export(capture).manifest()["status"], "complete")

    def test_as_a_data_folder(self):
        for make in (os.mkfifo, make_loop):
            capture = self.sample()
            shutil.rmtree(capture / "device_0/data")
            make(capture / "device_0/data")
            self.partial(capture, "device_0/data", "unreadable")

    def test_as_a_frameworks_files(self):
        for make, cause in self.KINDS:
            for name in ("FRAMEWORK/torch.op_mark", "FRAMEWORK/torch.gc_record", "profiler_info.json"):
                with self.subTest(name, cause=cause):
                    run = self.run_folder()
                    make(run / name)
                    make(run / "profiler_metadata.json")
                    self.partial(run, name, cause)

    def test_as_exported_files(self):
        for make, cause in self.KINDS:
            for name in ("analysis.db", "communication.json", "communication_matrix.json", "summary.json"):
                with self.subTest(name, cause=cause):
                    folder = self.rank_folder()
                    make(folder / name)
                    self.refused("cluster", folder, says=(name, cause), code=3)

    def test_as_the_argument_of_each_command(self):
        page = self.scratch / "page.html"
        for make in (os.mkfifo, make_loop):
            path = self.fresh() / "special"
            make(path)
            commands = [(name, path) for name in ("export", "info", "summary", "cluster", "op")]
            commands += [("diff", path, SAMPLE), ("diff", SAMPLE, path), ("report", path, "--html", page),
                         ("--export=on", f"--output={path}"), ("--query=on", f"--output={path}"),
                         ("export", SAMPLE, "-o", path)]
            if make is make_loop:  # `host` streams from a FIFO, and so waits for its writer
                commands.append(("host", path))
            for words in commands:
                with self.subTest(words):
                    self.refused(*words, says=("error", str(path)))

    def test_links_that_lead_back_up_or_fan_out(self):
        """Forty levels of two links each are 2^40 paths."""
        top = self.fresh()
        for level in range(40):
            (top / str(level)).mkdir()
            for name, target in (("a", f"../{level + 1}"), ("b", f"../{level + 1}"), ("up", "..")):
                (top / str(level) / name).symlink_to(target)
        self.one_kernel().write(top / "40")
        self.assertEqual(len(json.loads(self.bounded("summary", top, "--format", "json").stdout)["captures"]), 1)
        self.assert_says(self.bounded("cluster", top).stdout, "One rank has no peers")
        self.refused("op", top, says=("error", str(top)))


if __name__ == "__main__":
    main()
