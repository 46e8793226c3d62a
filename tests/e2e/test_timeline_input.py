"""Timelines as input: ours, the vendor's older ones, and damaged or re-saved ones."""

import gzip
import json
import shutil
from collections import Counter
from decimal import Decimal

import make_framework
from harness import Case, contents, main, one

FIGURES = ("kernels", "collectives", "kernel_us", "computing_us", "communication_us", "free_us", "waiting_us")


def process(pid, name, label="NPU"):
    return [dict(name="process_name", ph="M", pid=pid, tid=0, args=dict(name=name)),
            dict(name="process_labels", ph="M", pid=pid, tid=0, args=dict(labels=label))]


def task(name, kind, start, duration=10, pid=800):
    return dict(name=name, ph="X", pid=pid, tid=3, ts=start, dur=duration,
                args={"Task Type": kind, "Stream Id": 3, "Task Id": 1})


def whole(event):
    """Comparable, however its times are written."""
    times = {key: str(Decimal(str(event[key])).quantize(Decimal("0.001"))) for key in ("ts", "dur") if key in event}
    return json.dumps({"args": {}} | event | times, sort_keys=True)


class Timelines(Case):
    def exported_run(self, *words):
        run = make_framework.build(sorted(self.training(ranks=2).iterdir())[0], self.fresh(), "torch", 1, 2)
        export = self.export(run, *words)
        for database in export.own.glob("ascend_*.db"):  # it would be read in the timeline's place
            database.unlink()
        return run, export

    def save(self, events, name="trace_view.json"):
        path = self.fresh() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(events if isinstance(events, bytes) else json.dumps(events).encode())
        return path

    def summary(self, path, *words, code=0):
        (summary,) = self.answer("summary", path, *words, code=code)["captures"]
        return summary

    def results(self, path):
        return {key: value for key, value in self.summary(path).items() if key not in ("path", "source_files")}

    def assert_agree(self, ours, raw):
        for figure in FIGURES:
            self.assertAlmostEqual(ours[figure], raw[figure], delta=0.5, msg=figure)
        self.assertEqual([step["step"] for step in ours["steps"]], [step["step"] for step in raw["steps"]])

    def test_a_timeline_alone_and_with_its_kernel_table(self):
        run, out = self.exported_run()
        raw, alone, both = self.summary(run), self.summary(self.save(out.trace())), self.summary(out.root)
        self.assertTrue(raw["waiting_us"] and raw["steps"])
        for ours in (alone, both):
            self.assert_agree(ours, raw)
            self.assertEqual(ours["source"], "trace_view")
            self.assertIsNotNone(ours["host_late_us"])
        self.assertEqual(["Shapes" in each["source_lacks"] for each in (alone, both)], [True, False])
        self.assertEqual({row["shape"] for row in alone["top_shapes"]}, {None})
        self.assertEqual(*({(row["name"], row["shape"], row["pipe"]) for row in each["top_shapes"]}
                           for each in (both, raw)))

    def test_a_kernel_table_gives_steps_to_the_capture_s_timeline(self):
        run, out = self.exported_run()
        (out.own / "trace_view.json").unlink()
        ours = self.summary(out.root)
        self.assertEqual((ours["source"], ours["step_source"]), ("timeline", "framework"))
        self.assert_agree(ours, self.summary(run))

    def test_an_export_s_folder_under_another_name_is_still_one_run(self):
        export = self.export(sorted(self.training(ranks=2).iterdir())[0])
        folder = one(export.root, "*/step_trace_*.json").parent
        self.assert_agree(self.summary(shutil.copytree(folder, self.fresh() / "before")), self.summary(folder))

    def test_slices_plain_or_gzipped(self):
        capture = sorted(self.training(ranks=2, steps=4, layers=6).iterdir())[0]
        for words in ([], ["--gzip"]):
            out = self.export(capture, "--only=timeline", "--slice-size=1", *words)
            self.assertGreater(len(list(out.folder.glob("msprof_*.json*"))), 1)
            self.assert_agree(self.summary(out.root), self.summary(capture))
            self.assertEqual(self.summary(out.root)["step_source"], "marks")

    def test_as_editors_save_it(self):
        events = self.exported_run()[1].trace()
        clean, text = self.results(self.save(events)), json.dumps(events)
        for name, data in {
            "pretty, with CRLF": json.dumps(events, indent=4).replace("\n", "\r\n").encode(),
            "BOM": text.encode("utf-8-sig"),
            "keys sorted": json.dumps(events, sort_keys=True).encode(),
            "wrapped": dict(traceEvents=events, displayTimeUnit="ns"),
            "numbers as text": json.loads(text, parse_int=str, parse_float=str),
            "metadata last": sorted(events, key=lambda event: event["ph"] == "M"),
            "gzipped": gzip.compress(text.encode()),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.results(self.save(data)), clean)
        self.assertEqual(self.summary(self.save(events, "renamed.txt"))["kernels"], clean["kernels"])

    def test_a_cut_file_keeps_what_is_intact(self):
        events = process(800, "Ascend Hardware") + [task("Add", "AI_CORE", 20 * i) for i in range(10)]
        text = json.dumps(events).encode()
        path = self.save(text[:text.rindex(b'"Task Id"')])
        self.assertEqual(self.summary(path, code=3)["kernels"], 9)
        self.assert_says(self.run_program("summary", path, code=3).stderr, "cut short", "11 events")
        for flaw in (dict(ts="soon"), dict(ts=1e30), dict(dur="N/A"), dict(ts=None)):
            path = self.save(events[:-1] + [events[-1] | flaw])
            self.assertEqual(self.summary(path, code=3)["kernels"], 9)
        for empty in (b"", b"[]", b"{}", b"[1, 2"):
            self.run_program("summary", self.save(empty), code=1)

    def test_the_kernel_table_makes_up_for_a_cut_timeline(self):
        run, out = self.exported_run()
        shutil.rmtree(out.folder)
        text = (out.own / "trace_view.json").read_bytes()
        (out.own / "trace_view.json").write_bytes(text[:text.index(b'"Task Type"') + 9000])
        ours, raw = self.summary(out.root, code=3), self.summary(run)
        for figure in ("kernels", "collectives", "kernel_us", "communication_us"):
            self.assertAlmostEqual(ours[figure], raw[figure], delta=0.5, msg=figure)

    def test_only_kernels_count_in_each_year_s_words(self):
        kinds = [("Conv2D1", "Other"), ("GELU", "AI_CORE"), ("aclnnDropout", "DSA_SQE"), ("Add", "KERNEL_AIVEC"),
                 ("Other", "Other"), ("NOTIFY_WAIT", "Other"), ("MemcopyAsync", "other"), ("Notify Wait",
                                                                                           "Notify Wait"),
                 ("EVENT_RECORD", "EVENT_RECORD_SQE"), ("MEMCPY_ASYNC", "SDMA_SQE")]
        path = self.save([task(*kind, 20 * i) for i, kind in enumerate(kinds)] + process(800, "Ascend Hardware"))
        cores = {row["name"]: row["core"] for row in self.summary(path)["top_ops"]}
        self.assertEqual(cores.keys(), {name for name, _ in kinds[:4]})
        self.assertFalse({"AI_CORE", "Other"} & set(cores.values()))  # which vector kernels were called too

    def test_times_are_exact(self):
        path = self.save([task("a", "AI_CORE", "1704161511420306.491", "1.5e-2"),
                          task("b", "AI_CORE", "1.704161511420306507E15", 1)])
        self.assertEqual([self.summary(path)[key] for key in ("kernel_us", "free_us")], [1.015, 0.001])

    def test_the_layout_of_2023(self):
        capture = self.fresh() / "PROF_1"
        for device, iteration in ((0, 1), (0, 2), (5, 1)):
            path = capture / f"device_{device}/timeline/msprof_{device}_2_{iteration}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            events = process(3, "Ascend Hardware") + [task("Cast", "AI_CORE", 100.5 * iteration, pid=3)]
            path.write_text(json.dumps(events))
        devices = self.answer("summary", capture)["captures"]
        self.assertEqual([(each["device"], each["kernels"]) for each in devices], [(0, 2), (5, 1)])

    def test_timelines_that_are_not_for_us(self):
        kineto = dict(traceEvents=[dict(ph="X", cat="cpu_op", name="aten::mm", pid=1, tid=1, ts=1, dur=1,
                                        args={"External id": 1, "Fwd thread id": 0})])
        perfetto = one(self.exported_run("--perfetto")[1].folder, "perfetto*")
        for path, seems in ((self.save(kineto, "a.json"), "PyTorch"), (self.save(kineto), "PyTorch"),
                            (perfetto, "Perfetto")):
            (line,) = self.run_program("summary", path, code=1).stderr.splitlines()
            self.assertIn(seems, line)

    def test_too_many_processes(self):
        path = self.save([task("Add", "AI_CORE", pid, pid=pid) for pid in range(10_100)])
        self.assert_says(self.run_program("summary", path, code=3).stderr, "limit of 10,000 processes")

    def test_an_export_loses_nothing_and_changes_nothing(self):
        events = self.exported_run()[1].trace() + process(7, "Mine", "CPU")
        events.append(dict(name="process_sort_index", ph="M", pid=7, tid=0, args=dict(sort_index=3)))
        events.append(dict(name='a "b"', ph="X", pid=7, tid=1, ts=events[-4]["ts"], dur=1, cname="good",
                           args=dict(list=[1, None, True, dict(a="2")], real=1e-9)))
        path = self.save(events)
        out = self.export(path, "--perfetto")
        self.assertEqual(Counter(map(whole, out.trace())), Counter(map(whole, events)))
        drawn = json.loads(gzip.decompress(one(out.folder, "perfetto*").read_bytes()))["traceEvents"]
        self.assertEqual(*(Counter(json.dumps([event["name"], event["args"]]) for event in each if event["ph"] in "XC")
                           for each in (drawn, events)))
        before = contents(path.parent)
        self.run_program(path, "--step=2")
        self.assertLessEqual(before.items(), contents(path.parent).items())

    def test_a_window_of_a_timeline_is_that_of_its_capture(self):
        run, out = self.exported_run()
        step = self.summary(run)["steps"][-1]["step"]
        cut = self.export(self.save(out.trace()), f"--step={step}")
        self.assertLessEqual(set(map(whole, cut.trace())), set(map(whole, out.trace())))
        work = [{whole(event) for event in each.trace(ph="X")
                 if {"Task Type", "count", "transport type"} & set(event["args"])}
                for each in (cut, self.export(run, f"--step={step}"), out)]
        self.assertEqual(work[0], work[1])
        self.assertLess(work[0], work[2])
        ends = [{(event["cat"], event["id"]) for event in cut.trace(ph=phase)} for phase in "sf"]
        self.assertTrue(ends[0])
        self.assertEqual(*ends)


if __name__ == "__main__":
    main()
