"""Each figure of `summary`, against a calculation from the exported files."""

import csv
import gzip
import io
import json
import statistics
from collections import defaultdict
from decimal import Decimal

from harness import Case, main, one, since_start
from make_training import ACL, NODE
from planted import Planted
from workbook import Workbook

CORES = dict(KERNEL_AICORE="AI_CORE", KERNEL_AIVEC="AI_VECTOR_CORE", KERNEL_AICPU="AI_CPU", KERNEL_MIX_AIC="MIX_AIC",
             KERNEL_MIX_AIV="MIX_AIV")


def group(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def type_of(row):
    derived = row["OP Type"] == "N/A" and row["Op Name"].startswith("aclnn")
    return row["Op Name"].rpartition("_")[2] if derived else row["OP Type"]


def busy_pipes(rows):
    """By their times, or else by their ratios."""
    names = [name.removesuffix("_time(us)") for name in rows[0] if name.endswith("_time(us)") and name.count("_") > 1]
    rows = [row for row in rows if names and row[f"{names[0]}_time(us)"] != "N/A"]
    times = {name: sum(float(row[f"{name}_time(us)"]) for row in rows) for name in names}
    return times if any(times.values()) else {
        name: sum(float(row[f"{name}_ratio"]) * float(row["Task Duration(us)"]) for row in rows) for name in names}


def span_of(row):
    start = Decimal(row["Task Start Time(us)"])
    return start, start + Decimal(row["Task Duration(us)"])


def covered(spans, low=0, high=Decimal("inf")):
    length, reached = 0, low
    for start, end in sorted(spans):
        length += max(0, min(end, high) - max(start, reached))
        reached = max(reached, end)
    return float(length)


class Checks(Case):
    def assert_ranking(self, table, rows, key, own_key=lambda entry: entry["name"]):
        if table and "core" in table[0]:
            key, own_key = (lambda row, key=key: (key(row), row["Task Type"]),
                            lambda entry, key=own_key: (key(entry), entry["core"]))
        groups, whole = group(rows, key), sum(float(row["Task Duration(us)"]) for row in rows)
        self.assertEqual(sorted(map(own_key, table)), sorted(groups))
        self.assertEqual([entry["total_us"] for entry in table], sorted((e["total_us"] for e in table), reverse=True))
        for entry in table:
            members = groups[own_key(entry)]
            times = [float(row["Task Duration(us)"]) for row in members]
            p95 = statistics.quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]
            for name, value in dict(count=len(times), total_us=sum(times), share_percent=100 * sum(times) / whole,
                                    mean_us=statistics.mean(times), median_us=statistics.median(times), p95_us=p95,
                                    max_us=max(times)).items():
                self.assertAlmostEqual(entry[name], value, delta=0.006, msg=name)
            pipes = busy_pipes(members)
            if "pipe" in entry and any(pipes.values()):
                self.assertAlmostEqual(pipes[entry["pipe"]], max(pipes.values()), delta=0.001 * len(members))
            else:
                self.assertIsNone(entry.get("pipe"))

    def assert_agrees_with_export(self, capture):
        export, (summary,) = self.export(capture, "--analyze"), self.answer("summary", capture)["captures"]
        rows = group(export.rows("op_summary"), lambda row: row["Task Type"] == "COMMUNICATION")
        kernels, collectives = rows[False], rows[True]
        cores = {(e["args"].get("Task Id"), e["tid"]): CORES.get(e["args"].get("Task Type"))
                 for e in export.events("Ascend Hardware", "X")}
        for row in kernels:
            if row["Task Type"] == "N/A":  # at level 0, only the timeline has it
                row["Task Type"] = cores[int(row["Task ID"]), int(row["Stream ID"])]
        self.assertEqual((summary["kernels"], summary["collectives"]), (len(kernels), len(collectives)))
        self.assert_ranking(summary["top_ops"], kernels, lambda row: row["Op Name"])
        self.assert_ranking(summary["top_types"], kernels, type_of)
        self.assert_ranking(
            summary["top_shapes"],
            kernels,
            lambda row: (row["Op Name"], row["Input Shapes"].strip('"')),
            lambda entry: (entry["name"], "N/A" if entry["shape"] is None else entry["shape"]),
        )
        self.assert_ranking(summary["top_collectives"], collectives, lambda row: row["OP Type"])
        self.assertEqual(sorted(tuple(entry.values())[:6] for entry in summary["top_apis"]),
                         sorted((row["API Name"], row["Level"], *(float(row[name]) for name in (
                             "Count", "Time(us)", "Avg(us)", "Max(us)"))) for row in export.rows("api_statistic")))

        computing, busy = [span_of(row) for row in kernels], [span_of(row) for row in kernels + collectives]
        all_free = [e for e in export.events("Overlap Analysis", "X") if e["name"] == "Free"]
        free = [e["dur"] for e in all_free if min(busy)[0] < Decimal(e["ts"]) < max(end for _, end in busy)]
        waits = (
            [entry["Communication Time Info"]["Wait Time(ms)"] for entry in export.analysis().values()]
            if collectives
            else [0]
        )
        for name, value in dict(
                kernel_us=sum(float(end - start) for start, end in computing), computing_us=covered(computing),
                communication_us=covered(busy) - covered(computing), free_us=sum(free),
                outside_free_us=sum(e["dur"] for e in all_free) - sum(free),
                duration_us=covered(busy) + sum(free), waiting_us=1000 * waits[-1],
                overlapped_us=covered(computing) + covered(map(span_of, collectives)) - covered(busy)).items():
            self.assertAlmostEqual(summary[name], value, delta=0.002, msg=name)
        self.assertEqual([gap["duration_us"] for gap in summary["gaps"]], sorted(free, reverse=True)[:20])

        steps = export.rows("step_trace")
        marked = [] if summary["step_source"] == "inferred" else summary["steps"]
        self.assertEqual([step["step"] for step in marked], [int(row["Iteration ID"]) for row in steps])
        for step, row in zip(summary["steps"], steps):
            length, end = Decimal(row["Iteration Time(us)"]), Decimal(row["Iteration End(us)"])
            on_cores, in_use = covered(computing, end - length, end), covered(busy, end - length, end)
            for name, value in dict(duration_us=length, computing_us=on_cores, communication_us=in_use - on_cores,
                                    free_us=float(length) - in_use).items():
                self.assertAlmostEqual(step[name], float(value), delta=0.002, msg=name)
        if steps:
            self.assertAlmostEqual(
                summary["step_us"], statistics.mean(export.numbers("step_trace", "Iteration Time(us)")), 2
            )
        return summary


def with_odd_names():
    capture = Planted()
    capture.kernel("=SUM(A1:A9)", 100, 30, 1)
    capture.kernel("<img src=x onerror=alert(1)></script>\x1b[2J", 200, 20, 2)
    return capture


class Summary(Checks):
    def test_a_training_rank(self):
        self.assertEqual(self.assert_agrees_with_export(one(self.training(steps=3), "PROF_*"))["rank"], 0)

    def test_the_cause_of_each_gap(self):
        capture = Planted()
        capture.kernel("first", 100, 10, 1)
        capture.kernel("launched late", 400, 10, 2, launched=389)
        capture.kernel("queued", 600, 10, 3, launched=395)
        (summary,) = self.answer("summary", capture.write(self.fresh()))["captures"]
        self.assertEqual(
            [
                (gap["next_task"], gap["duration_us"], gap["offset_us"], gap["cause"], gap["host_delay_us"])
                for gap in summary["gaps"]
            ],
            [("launched late", 290, 110, "host launched late", 280), ("queued", 190, 410, "device was waiting", 0)],
        )
        self.assertEqual(summary["host_late_us"], 280)

    def test_start_up_and_teardown_are_apart(self):
        capture = Planted(length=9000)
        capture.call(ACL, "aclrtRecordEvent", 10, 900)
        capture.call(ACL, "aclrtRecordEvent", 4000, 8000)
        for task, time in ((1, 20), (3, 5000)):
            capture.track(time - 5, 2, task, "EVENT_RECORD")
            capture.run(time, 1, 2, task, 4)
        capture.kernel("only", 1000, 50, 2)
        folder = capture.write(self.fresh())
        (summary,) = self.answer("summary", folder)["captures"]
        self.assertEqual([summary[f"{key}_us"] for key in ("duration", "free", "startup", "teardown", "outside_free")],
                         [50, 0, 1000, 7950, 4931])
        self.assertEqual(summary["gaps"], [])
        screen = self.run_program("summary", folder).stdout
        self.assert_says(screen, "1 kernel in 50.000 us", "0.0% idle")
        self.assertLess(screen.index("launch "), screen.index("aclrtRecordEvent"))
        self.assertNotIn("of the idle time", screen)

    def test_rows_by_kind_of_core_and_types_from_names(self):
        capture = Planted()
        capture.kernel("both", 100, 10, 1)
        capture.kernel("both", 100, 70, 1, stream=3, launched=90, on_cpu=True)
        for task, name in enumerate(("aclnnCat_TransposeAiCore_Transpose", "aclnnMul_Transpose", "my_Kernel"), 2):
            capture.call(NODE, "launch", 100 * task, 100 * task + 2, name)
            capture.track(100 * task + 1, 2, task, "KERNEL_AICORE")
            capture.run(100 * task + 5, task, 2, task)
        capture.sample["prof_level"] = "l0"
        (summary,) = json.loads(self.run_program("summary", capture.write(self.fresh()), "--format=json").stdout)[
            "captures"]
        self.assertEqual([(row["core"], row["total_us"]) for row in summary["top_ops"] if row["name"] == "both"],
                         [("AI_CPU", 70), ("AI_CORE", 10)])
        self.assertEqual([(row["name"], row["count"], row["type_from"]) for row in summary["top_types"]],
                         [("N/A", 1, None), ("N/A", 2, None), ("Transpose", 2, "name")])

    def test_the_verdict_names_the_larger_cause_and_a_gap_that_outweighs_the_rest(self):
        capture = Planted()
        for task, start in enumerate((100, 1110, 1130), 1):
            capture.kernel("k", start, 10, task, launched=10 * task)
        screen = self.run_program("summary", capture.write(self.fresh())).stdout
        self.assert_says(screen, "One gap of 1.000 ms", "25.0% idle", "--time 1110-")
        self.assert_says(screen, "For 100.0% of the idle time", "already launched")

    def test_a_late_device_clock_is_not_blamed_on_the_host(self):
        capture = Planted()
        capture.kernel("a", 100, 10, 1, launched=140)
        capture.kernel("b", 200, 10, 2, launched=159)
        capture.kernel("c", 300, 10, 3, launched=329)
        capture.kernel("joined to a wrong launch", 310, 10, 4, launched=50000)
        (summary,) = self.answer("summary", capture.write(self.fresh()))["captures"]
        self.assertEqual(summary["clock_offset_us"], 40)
        self.assertEqual([(gap["cause"], gap["host_delay_us"]) for gap in summary["gaps"]],
                         [("device was waiting", 10), ("host launched late", 80)])
        export = self.export(capture, "--perfetto")
        self.assert_says(export.stderr, "note", "40.0 us behind")
        self.assertEqual(since_start(export.column("op_summary", "Task Start Time(us)")[0]), 100)
        trace = json.loads(gzip.decompress(one(export.folder, "perfetto*").read_bytes()))
        self.assertEqual((trace["metadata"]["clock_offsets_us"], trace["metadata"]["flows_left_out"]),
                         ({"NPU 0": 40}, 1))
        base = since_start(trace["metadata"]["base_time_us"])
        self.assertEqual([base + e["ts"] for e in trace["traceEvents"] if e["ph"] == "f"], [140, 240, 340])

    def test_a_job_has_an_entry_for_each_rank_and_writes_nothing(self):
        job = self.training(ranks=2)
        files = set(job.rglob("*"))
        self.assertEqual([capture["rank"] for capture in self.answer("summary", job)["captures"]], [0, 1])
        rows = list(
            csv.DictReader(io.StringIO(self.run_program("summary", job, "--table=steps", "--format=csv").stdout))
        )
        self.assertEqual([(row["rank"], row["step"]) for row in rows], [("0", "1"), ("0", "2"), ("1", "1"), ("1", "2")])
        self.assertEqual(set(job.rglob("*")), files)

    def test_the_screen_and_whole_tables(self):
        capture = self.sample()
        (summary,) = self.answer("summary", capture)["captures"]
        self.assertLessEqual(len(self.run_program("summary", capture).stdout.splitlines()), 50)
        for by, key in (("name", "top_ops"), ("type", "top_types"), ("shape", "top_shapes")):
            rows = csv.DictReader(io.StringIO(self.run_program("summary", capture, "--format=csv", "--by", by).stdout))
            self.assertEqual(
                [(row["name"], int(row["count"])) for row in rows], [(e["name"], e["count"]) for e in summary[key]]
            )
        self.assertIn("top_ops", self.run_program("summary", capture, "--table=nothing", code=2).stderr)

    def test_names_stay_text_and_times_stay_whole(self):
        capture, book = with_odd_names().write(self.fresh()), self.fresh() / "summary.xlsx"
        self.assertNotIn("\x1b", self.run_program("summary", capture, "--xlsx", book).stdout)
        self.assertIn("\n'=SUM(A1:A9),1,30.000,", self.run_program("summary", capture, "--format=csv").stdout)
        workbook = Workbook(book)
        first = workbook.rows("top_ops")[0]
        self.assertEqual((first["name"], first["total (us)"]), ("=SUM(A1:A9)", 30.0))
        self.assertFalse(workbook.has("top_ops", "f"))
        self.assertEqual(workbook.rows("gaps")[0]["start (us)"], "1767225600000130.000")

    def test_a_damaged_capture_is_summarised_and_says_so(self):
        capture = self.sample()
        one(capture, "host/end_info").unlink()
        (summary,) = json.loads(self.run_program("summary", capture, "--format=json", code=3).stdout)["captures"]
        self.assertEqual((summary["status"], summary["diagnostics"][0]["file"]), ("partial", "host/end_info"))


if __name__ == "__main__":
    main()
