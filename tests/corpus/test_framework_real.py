"""Real torch_npu timelines, turned back into raw records, must give the real CSVs beside them."""

import json
from collections import Counter
from decimal import Decimal
from unittest import mock

import planted
from harness import Case, main, read_csv
from make_training import ACL
from planted import Planted
from planted_run import Run


def replant(folder):
    events = json.loads((folder / "trace_view.json").read_text())
    layers = {e["pid"]: e["args"]["name"] for e in events if e["name"] == "process_name"}
    slices = sorted((e for e in events if e["ph"] == "X"), key=lambda e: Decimal(e["ts"]))
    origin = int(Decimal(slices[0]["ts"])) - 1000
    kernels = {row["Start Time(us)"].strip() for row in read_csv(folder / "kernel_details.csv")
               if not row["Name"].startswith("hcom")}
    flows = [e for e in events if e.get("cat") == "HostToDevice"]
    starts = {e["id"]: e for e in flows if e["ph"] == "s"}
    launches = {(e["pid"], e["tid"], e["ts"]): starts.get(e["id"]) for e in flows if e["ph"] == "f"}
    # The CANN that wrote these counted no Free time before the first kernel or after the last.
    first, *_, last = (Decimal(e["ts"]) for e in slices if layers.get(e["pid"]) == "Overlap Analysis")
    capture = Planted(length=10**7)
    capture.info["DeviceInfo"] = [dict(id=0, ai_core_num=20, aiv_num=40, aic_frequency="1800", hwts_frequency="1000")]
    run, uses = Run(capture), Counter()
    for task, event in enumerate(slices, 1):
        start, length = float(Decimal(event["ts"]) - origin), float(event["dur"])
        launch = launches.get((event["pid"], event["tid"], event["ts"]))
        launched = float(Decimal(launch["ts"]) - origin) if launch else 1
        if layers.get(event["pid"]) == "Ascend Hardware" or event["name"].startswith("hcom"):
            uses[launched] += 1  # each task gets a call of its own, and two at one tick would be damage
            launched += 0.01 * (uses[launched] - 1)
        capture.thread = launch["tid"] if launch else 1
        if event.get("cat") == "cpu_op":
            run.op(event["name"], start, start + length, event["tid"])
        elif event.get("cat") in ("enqueue", "dequeue"):
            run.queued(event["name"], event["args"]["correlation_id"], start, start + length, event["tid"],
                       event["cat"] == "dequeue")
        elif event["name"].startswith("hcom"):
            capture.collective("hcom_allReduce_", launched, launched + 2, "world")
            capture.transfer(launched + 0.2, 900, task, "Notify_Wait", "world")
            capture.run(start, length, 900, task, 7)
        elif layers.get(event["pid"]) == "Ascend Hardware" and event["ts"] in kernels:
            capture.kernel(event["name"], start, length, task, event["tid"], launched)
        elif layers.get(event["pid"]) == "Ascend Hardware" and launch and first <= Decimal(event["ts"]) <= last:
            capture.call(ACL, "aclrtRecordEvent", launched, launched + 1)
            capture.track(launched + 0.5, event["tid"], task, "EVENT_RECORD")
            capture.run(start, length, event["tid"], task, 4)
    return run


class RealOutputs(Case):
    def test_step_times_and_host_times(self):
        folders = [path.parent for path in self.unpack("field/framework").rglob("trace_view.json")]
        self.assertGreaterEqual(len(folders), 6)
        for folder in folders:
            with self.subTest(folder.parts[-3:-1]), mock.patch.object(
                    planted, "device_tick", lambda time: planted.DEVICE_TICK_0 + round(time * 1000)):
                export = self.export(replant(folder))
                (want,), (got,) = read_csv(folder / "step_trace_time.csv"), export.table("step_trace_time")
                for column, value in want.items():  # the real ones are rounded in doubles, to 0.25 us
                    self.assertAlmostEqual(float(got[column]), float(value), delta=0.5, msg=column)
                want, got = ([(row["Name"], round(float(row["Host Self Duration(us)"]), 2)) for row in rows]
                             for rows in (read_csv(folder / "operator_details.csv"), export.table("operator_details")))
                self.assertEqual(got, want)


if __name__ == "__main__":
    main(needs_shared=True)
