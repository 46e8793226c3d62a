"""Each figure of `summary`, against a calculation from the exported files."""

import csv
import io
import json
import statistics
from collections import defaultdict
from decimal import Decimal

from harness import Case, main, one
from planted import Planted
from workbook import Workbook


def group(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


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
            pipes = {name.removesuffix("_time(us)"): sum(float(row[name]) for row in members if row[name] != "N/A")
                     for name in members[0] if name.endswith("_time(us)") and name.count("_") > 1}
            if "pipe" in entry and any(pipes.values()):
                self.assertAlmostEqual(pipes[entry["pipe"]], max(pipes.values()), delta=0.001 * len(members))
            else:
                self.assertIsNone(entry.get("pipe"))

    def assert_agrees_with_export(self, capture):
        export, (summary,) = self.export(capture, "--analyze"), self.answer("summary", capture)["captures"]
        rows = group(export.rows("op_summary"), lambda row: row["Task Type"] == "COMMUNICATION")
        kernels, collectives = rows[False], rows[True]
        self.assertEqual((summary["kernels"], summary["collectives"]), (len(kernels), len(collectives)))
        self.assert_ranking(summary["top_ops"], kernels, lambda row: row["Op Name"])
        self.assert_ranking(summary["top_types"], kernels, lambda row: row["OP Type"])
        self.assert_ranking(
            summary["top_shapes"],
            kernels,
            lambda row: (row["Op Name"], row["Input Shapes"].strip('"')),
            lambda entry: (entry["name"], "N/A" if entry["shape"] is None else entry["shape"]),
        )
        self.assert_ranking(summary["top_collectives"], collectives, lambda row: row["OP Type"])
        self.assertEqual(sorted(tuple(entry.values()) for entry in summary["top_apis"]),
                         sorted((row["API Name"], row["Level"], *(float(row[name]) for name in (
                             "Count", "Time(us)", "Avg(us)", "Max(us)"))) for row in export.rows("api_statistic")))

        computing, busy = [span_of(row) for row in kernels], [span_of(row) for row in kernels + collectives]
        free = [e["dur"] for e in export.events("Overlap Analysis", "X") if e["name"] == "Free"]
        waits = (
            [entry["Communication Time Info"]["Wait Time(ms)"] for entry in export.analysis().values()]
            if collectives
            else [0]
        )
        for name, value in dict(
                kernel_us=sum(float(end - start) for start, end in computing), computing_us=covered(computing),
                communication_us=covered(busy) - covered(computing), free_us=sum(free),
                duration_us=covered(busy) + sum(free), waiting_us=1000 * waits[-1],
                overlapped_us=covered(computing) + covered(map(span_of, collectives)) - covered(busy)).items():
            self.assertAlmostEqual(summary[name], value, delta=0.002, msg=name)
        self.assertEqual([gap["duration_us"] for gap in summary["gaps"]], sorted(free, reverse=True)[:20])

        steps = export.rows("step_trace")
        self.assertEqual([step["step"] for step in summary["steps"]], [int(row["Iteration ID"]) for row in steps])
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
