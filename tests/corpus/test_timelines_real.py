"""Real timelines against independent sums and the vendor's analyses, and our own against their captures."""

import json
import shutil
import subprocess
from collections import Counter
from decimal import Decimal

from harness import PROGRAM, SANITIZED, SHARED, Case, main, query, read_csv

FIGURES = ("device", "kernels", "kernel_us", "collectives", "computing_us", "communication_us", "free_us", "waiting_us")
STEP_COLUMNS = ("Computing", "Communication(Not Overlapped)", "Overlapped", "Communication", "Free", "Stage")


def layers(path):
    events = json.loads(path.read_text(), parse_float=Decimal)
    names = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
    return [(names.get(event["pid"]), event) for event in events if event["ph"] == "X"]


def order(row):
    return str([row.get(key) for key in ("step", "name", "level", "shape")])


class RealTimelines(Case):
    def real(self, *patterns):
        return [path for archive in ("field/exported", "field/framework") for folder in [self.unpack(archive)]
                for pattern in patterns for path in sorted(folder.rglob(pattern))]

    def alone(self, path):
        return shutil.copy(path, self.fresh())

    def test_against_the_vendor_s_overlap_layer_and_kernel_table(self):
        paths = self.real("trace_view.json", "msprof_[0-9]*.json")
        self.assertGreater(len(paths), 18)
        for path in paths:
            with self.subTest(str(path)):
                (summary,) = self.answer("summary", self.alone(path))["captures"]
                drawn = Counter()
                for layer, event in layers(path):
                    drawn[event["name"]] += float(event["dur"]) * (layer == "Overlap Analysis")
                rounding = 0.002 * summary["kernels"] + 0.01
                self.assertAlmostEqual(summary["computing_us"], drawn["Computing"], delta=rounding)
                self.assertAlmostEqual(summary["communication_us"], drawn["Communication(Not Overlapped)"],
                                       delta=rounding)
                for table in [*path.parent.glob("kernel_details.csv"), *path.parent.glob("op_summary*.csv")]:
                    rows = [row for row in read_csv(table)
                            if not (row.get("Name") or row["Op Name"]).startswith("hcom_")]
                    self.assertEqual(summary["kernels"], len(rows))
                    self.assertAlmostEqual(summary["kernel_us"], delta=rounding,
                                           second=sum(float(row.get("Duration(us)") or row["Task Duration(us)"])
                                                      for row in rows))

    def test_one_run_as_a_capture_and_as_the_vendor_s_timeline(self):
        (path,) = self.real("ascendfast-qwen/*/*/trace_view.json")
        raw, ours = (self.answer("summary", each)["captures"][0]
                     for each in (self.unpack("corpus/real-a2-qwen-l0") / "input", self.alone(path)))
        self.assertEqual((ours["kernels"], ours["kernel_us"]), (3957, 44875.88))
        self.assertEqual([ours[figure] for figure in FIGURES], [raw[figure] for figure in FIGURES])
        ((computing, free),) = query(path.with_name("analysis.db"), "SELECT computing, free FROM StepTraceTime")
        (row,) = self.export(self.alone_with_info(path)).table("step_trace_time")
        self.assertAlmostEqual(float(row["Computing"]), computing, delta=0.1)
        self.assertAlmostEqual(float(row["Free"]), free, delta=0.5)

    def alone_with_info(self, path):
        folder = self.fresh()
        for each in (path, *path.parents[1].glob("profiler_info*")):
            shutil.copy(each, folder)
        return folder

    def test_step_times_and_communication_are_the_vendor_s(self):
        compared = Counter()
        for table in self.real("step_trace_time.csv"):
            if not table.with_name("trace_view.json").exists():
                continue
            with self.subTest(str(table)):
                out = self.export(self.alone_with_info(table.with_name("trace_view.json")))
                ours, theirs = out.table("step_trace_time"), read_csv(table)
                self.assertEqual([row["Step"] for row in ours], [row["Step"] for row in theirs])
                for own, real in zip(ours, theirs):
                    if "Device_id" not in real:  # until 2025, Free left out the copies before the first kernel
                        (summary,) = self.answer("summary", self.alone(table.with_name("trace_view.json")))["captures"]
                        work = summary["computing_us"] + summary["communication_us"]
                        own |= dict(Free=summary["free_us"], Stage=work + summary["free_us"])
                    for column in STEP_COLUMNS:  # the vendor's Stage is a difference of doubles
                        self.assertAlmostEqual(float(own[column]), float(real[column]), delta=0.5, msg=column)
                    compared["steps"] += 1
                if table.with_name("communication.json").exists() and (out.own / "communication.json").exists():
                    compared["collectives"] += self.compare_collectives(out.own, table.parent)
        self.assertGreaterEqual(compared["steps"], 14)
        self.assertGreaterEqual(compared["collectives"], 24)

    def compare_collectives(self, *folders):
        ours, theirs = ({(step, name.split("@")[0]): figures
                         for step, kinds in json.loads((folder / "communication.json").read_text()).items()
                         for name, figures in kinds["collective"].items() if "@" in name} for folder in folders)
        self.assertEqual(ours.keys(), theirs.keys())
        for key, real in theirs.items():
            for time in ("Elapse", "Transit", "Wait", "Synchronization", "Idle"):
                self.assertAlmostEqual(*(each["Communication Time Info"][f"{time} Time(ms)"]
                                         for each in (ours[key], real)),
                                       delta=1e-4, msg=(key, time))
            for link, volume in real["Communication Bandwidth Info"].items():
                for figure in ("Transit Size(MB)", "Transit Time(ms)", "Bandwidth(GB/s)"):
                    self.assertAlmostEqual(ours[key]["Communication Bandwidth Info"][link][figure], volume[figure],
                                           delta=1e-3, msg=(key, link, figure))
        return len(theirs)

    def test_a_copy_has_every_event_and_argument(self):
        for path in self.real("trace_view.json")[:2 if SANITIZED else None]:
            with self.subTest(str(path)):
                copy = self.export(self.alone_with_info(path), "--only=trace_view").own / "trace_view.json"
                self.assertEqual(*([(layer, event["name"], Decimal(event["ts"]), event.get("args", {}))
                                    for layer, event in layers(each)] for each in (copy, path)))

    def test_our_text_exports_agree_with_their_captures(self):
        compared = 0
        for case in sorted(SHARED.glob("corpus/train*.tar.xz" if SANITIZED else "corpus/*.tar.xz")):
            capture, out = self.unpack(f"corpus/{case.name.removesuffix('.tar.xz')}") / "input", self.fresh()
            text = subprocess.run([PROGRAM, "summary", capture, "--format=json"], capture_output=True).stdout
            raws = json.loads(text)["captures"] if text else []
            if not any(raw["kernels"] for raw in raws):
                continue
            subprocess.run([PROGRAM, capture, "-o", out, "--only=timeline,trace_view,op_summary,kernel_details"],
                           capture_output=True)
            with self.subTest(case.name):
                for raw, own in zip(raws, self.answer("summary", out)["captures"], strict=True):
                    self.assertIn(own["source"], ("timeline", "trace_view"))
                    self.assert_close(own, raw, FIGURES + ("step_source",), 0.002 * raw["kernels"] + 0.01)
                    unknown = {"working_us", *["pipe"] * (raw["level"] == 0)}  # kernel_details.csv then has no metrics
                    for table in ("steps", "top_apis", "top_collectives", "top_shapes"):
                        for ours, theirs in zip(*(sorted(each[table], key=order) for each in (own, raw)), strict=True):
                            self.assert_close(ours, theirs, theirs.keys() - unknown, 0.5)
                    compared += 1
        self.assertTrue(compared)

    def assert_close(self, ours, theirs, keys, delta):
        for key in keys:
            if isinstance(theirs[key], float):
                self.assertAlmostEqual(ours[key], theirs[key], delta=delta, msg=key)
            else:
                self.assertEqual(ours[key], theirs[key], key)


if __name__ == "__main__":
    main(needs_shared=True)
