"""Planted records with known answers, most of them faults that users have reported."""

import struct

from harness import Case, main, one, remove, since_start
from make_training import ACL, NODE
from planted import Planted


class Records(Case):
    def setUp(self):
        super().setUp()
        self.capture = Planted()

    def kernels(self, export):
        return [(row["Op Name"], since_start(row["Task Start Time(us)"]), float(row["Task Duration(us)"]))
                for row in export.rows("op_summary")]

    def test_rows_are_in_start_order_and_waits_are_never_negative(self):
        self.capture.kernel("late", 300, 10, task=1, launched=10)
        self.capture.kernel("long", 100, 50.02, task=1, stream=3, launched=20, shape=(2, 8))
        self.capture.kernel("inside", 120, 5, task=1, stream=4, launched=30)
        export = self.export(self.capture)
        self.assertEqual(self.kernels(export), [("long", 100, 50.02), ("inside", 120, 5), ("late", 300, 10)])
        self.assertEqual(export.numbers("op_summary", "Task Wait Time(us)"), [0, 0, 175])
        self.assertEqual(export.column("op_summary", "Input Shapes"), ['"2,8"', "N/A", "N/A"])
        self.assertEqual([(e["name"], e["dur"]) for e in export.events("Overlap Analysis", "X")],
                         [("Computing", 50.02), ("Computing", 10), ("Free", 149.98)])

    def test_a_launch_that_stays_open_keeps_its_description(self):
        """Descriptions are given back once they are used, while another thread launches on."""
        count, opened = 34000, 14000
        self.capture.length = 10 * count + 1000
        for task in range(1, count):
            self.capture.kernel("many", 10 * task, 2, task, op_type="Common")
        self.capture.thread += 1
        self.capture.call(NODE, "launch", 10 * opened, 10 * count + 2, "slow")
        self.capture.node(10 * opened + 1, "slow", 0, "Rare")
        self.capture.track(10 * count + 1, 3, 1, "KERNEL_AICORE")
        self.capture.run(10 * count + 5, 2, 3, 1)
        export = self.export(self.capture, "--only", "op_summary")
        self.assertEqual(export.column("op_summary", "OP Type"), ["Common"] * (count - 1) + ["Rare"])

    def test_a_start_time_is_the_same_text_everywhere(self):
        self.capture.kernel("k", 100.02, 10, task=1)
        export = self.export(self.capture)
        start = export.events("Ascend Hardware", "X")[0]["ts"]
        self.assertEqual(export.events("Ascend Hardware", "f")[0]["ts"], start)
        self.assertEqual(export.column("op_summary", "Task Start Time(us)"), [start + "\t"])
        self.assertEqual(export.column("task_time", "task_start(us)"), [start + "\t"])
        self.assertEqual(export.events("CANN", "s")[0]["id"], export.events("Ascend Hardware", "f")[0]["id"])

    def test_start_start_end(self):
        self.capture.edge(50, 2, 1, False)
        self.capture.kernel("k", 100, 10, task=1, launched=10)
        export = self.export(self.capture)
        self.assertEqual(self.kernels(export), [("k", 100, 10)])
        self.assert_says(export.stderr, "note", "a start but no end")

    def test_a_wrapped_task_id_keeps_its_own_name(self):
        for with_flips in (True, False):
            capture = Planted()
            capture.kernel("first", 100, 10, task=1)
            capture.kernel("last", 200, 10, task=65534)
            if with_flips:
                capture.track(250, 2, 0, "FLIP_TASK", flips=1)
                capture.flip(260, 2, 1)
            capture.kernel("wrapped", 300, 10, task=1)
            export = self.export(capture)
            self.assertEqual(export.column("op_summary", "Op Name"), ["first", "last", "wrapped"])
            self.assertEqual([e["args"]["Batch Id"] for e in export.events("Ascend Hardware", "X")], [0, 0, 1])

    def test_a_kernel_that_starts_before_its_launch_is_in_every_output(self):
        self.capture.kernel("early", 100, 10, task=1, launched=103)
        export = self.export(self.capture, "--type", "all")
        self.assertEqual(self.kernels(export), [("early", 100, 10)])
        self.assertEqual([e["name"] for e in export.events("Ascend Hardware", "X")], ["early"])
        self.assertEqual(export.column("op_statistic", "Count"), ["1"])
        self.assertEqual(export.query("SELECT count(*) FROM TASK JOIN COMPUTE_TASK_INFO USING (globalTaskId)"), [(1,)])

    def test_a_call_that_began_before_profiling_is_left_out(self):
        self.capture.call(ACL, "aclrtSynchronizeStream", None, 50)
        for start, duration in ((100, 1), (200, 3)):
            self.capture.call(ACL, "aclrtMemcpyAsync", start, start + duration)
        (row,) = self.export(self.capture).rows("api_statistic")
        self.assertEqual(list(row.values()),
                         ["host", "acl", "aclrtMemcpyAsync", "4.000", "2", "2.000", "1.000", "3.000", "1.000"])

    def test_counters_give_core_time_and_an_implausible_one_a_note(self):
        self.capture.sample["ai_core_profiling"] = "on"
        for task, cycles in ((1, 9000), (2, 18 * 10**11)):
            self.capture.kernel("k", 100 * task, 10, task)
            self.capture.counters(100 * task + 9, 2, task, cycles, (cycles // 4,) + (0,) * 7)
        export = self.export(self.capture, "--type", "all")
        self.assertEqual(export.numbers("op_summary", "aicore_time(us)"), [5, 10**9])
        self.assertEqual(export.numbers("op_summary", "aic_mac_ratio"), [0.25, 0.25])
        self.assert_says(export.stderr, "note", "implausible")
        self.assertEqual(export.query("SELECT count(*) FROM TASK_PMU_INFO LEFT JOIN TASK USING (globalTaskId) "
                                      "WHERE startNs IS NULL"), [(0,)])

    def test_an_unknown_record_type_is_skipped_and_counted(self):
        self.capture.edge(50, 2, 9, False, function=27)
        self.capture.kernel("k", 100, 10, task=1)
        export = self.export(self.capture)
        self.assertEqual(self.kernels(export), [("k", 100, 10)])
        self.assertIn(dict(folder="device_0", kind="stars_soc.data", bytes=192, records=3, skipped=1),
                      export.manifest()["data"])

    def test_a_huge_value_affects_only_its_record(self):
        self.capture.on_device("stars_soc", struct.pack("<4HQ48x", 0, 0x6BD3, 2, 7, 2**63 + 5))
        self.capture.kernel("k", 100, 10, task=1)
        export = self.export(self.capture, "--type", "all", code=3)
        self.assertEqual(self.kernels(export), [("k", 100, 10)])
        self.assert_says(export.stderr, "stars_soc", "impossible time")

    def test_without_a_host_frequency_times_are_nanoseconds(self):
        self.capture.info["CPU"] = [dict(Frequency="")]
        self.capture.on_host("api_event.data", struct.pack(
            "<HHIIIQQQ", 0x5A5A, ACL, 0x30036, 1, 0, 10**13 + 5000, 10**13 + 7500, 0))
        (event,) = self.export(self.capture).events("CANN", "X")
        self.assertEqual((since_start(event["ts"]), event["dur"]), (5, 2.5))

    def test_unlinked_tasks_and_launches_are_counted(self):
        self.capture.kernel("k", 100, 10, task=1)
        self.capture.launch("never ran", 200, 2, 2)
        self.capture.run(300, 10, 5, 9)
        export = self.export(self.capture)
        self.assertEqual(export.manifest()["links"], dict(
            linked_tasks=1, tasks_without_launch=1, launches_without_task=1, counters_without_task=0))
        self.assertEqual((len(export.rows("op_summary")), len(export.rows("task_time"))), (2, 2))

    def test_a_dictionary_that_nothing_refers_to_is_not_missing(self):
        self.capture.call(ACL, "aclrtMemcpyAsync", 10, 20)
        path = self.capture.write(self.fresh())
        remove(one(path, "host/data/*hash_dic.slice_0"))
        self.assertEqual(self.export(path).stderr, "")

    def test_two_devices_with_the_same_ids(self):
        capture = Planted(devices=(0, 3))
        for capture.device, start in ((0, 100), (3, 50)):
            capture.kernel(f"on {capture.device}", start, 10, task=1)
        self.assertEqual([(row["Device_id"], row["Op Name"], row["Task Wait Time(us)"])
                          for row in self.export(capture).rows("op_summary")],
                         [("3", "on 3", "0.000"), ("0", "on 0", "0.000")])

    def test_names_stay_text(self):
        names = [b"=SUM(A1)", b'a,"b"\\', b"bad \xff\xc3", b"'); DROP TABLE TASK;--", b"-5", b"\x1b[2J"]
        for task, name in enumerate(names):
            self.capture.kernel(name, 100 * (task + 1), 10, task)
        export = self.export(self.capture, "--type", "all")
        mended = [name.decode(errors="replace") for name in names]
        self.assertEqual(export.column("op_summary", "Op Name"), ["'=SUM(A1)", *mended[1:]])
        self.assertEqual([e["name"] for e in export.events("Ascend Hardware", "X")], mended)
        self.assertEqual(export.query("SELECT value FROM COMPUTE_TASK_INFO JOIN STRING_IDS ON id = name "
                                      "ORDER BY globalTaskId"), [(name,) for name in mended])


if __name__ == "__main__":
    main()
