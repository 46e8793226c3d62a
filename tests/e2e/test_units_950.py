"""The 950's CCU, UB, DPUs, fused tasks, blocks, samples of dies and traces of pipes."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import make_units as units
import test_verify
from harness import OUTPUT, Case, edit, main, one, remove, rewrite, since_start

WINDOW = ("--time", "1500-2500")


def slices(export, layer, *keys):
    return sorted((since_start(e["ts"]), e["dur"], e["name"], *(e["args"].get(key) for key in keys))
                  for e in export.events(layer, "X"))


def curves(export, layer):
    return sorted(((e["name"], since_start(e["ts"]), e["args"]) for e in export.events(layer, "C")),
                  key=lambda point: point[:2])


def details(export, table):
    rows = export.query(f"SELECT value FROM {table} JOIN STRING_IDS ON id = args ORDER BY startNs")
    return [dict(zip(items[::2], items[1::2])) for items in (json.loads(text) for (text,) in rows)]


class Ccu(Case):
    def test_every_run_of_a_loop_and_each_waits_last_peer(self):
        export = self.export(units.ccu())
        self.assertEqual(slices(export, "CCU", "Physic Stream Id", "Task Id", "Notify Rank ID", "Die Id"), [
            (1005, 20, "LoopGroup", 2, 1, None, 0), (1030, 10, "Wait", 2, 1, 1, 0),
            (2005, 2, "LoopGroup", 2, 2, None, 1), (2010, 4, "LoopGroup", 2, 2, None, 1),
            (3010, 2, "Wait", 2, 3, 15, None), (3020, 10, "LoopGroup", 65535, 70009, None, None)])
        self.assertNotIn("ccu", export.stderr)

    def test_the_host_describes_them_and_the_channels_explain_a_wait(self):
        export = self.export(units.ccu(), "--type=all")
        loop, wait, plain, *_ = [e["args"] for e in sorted(export.events("CCU", "X"), key=lambda e: e["ts"])]
        self.assertEqual(list(loop.values())[2:], [10, 0, 1 << 20, 50000, "PROD", "FP16", "FP32"])
        self.assertEqual(list(wait.items())[-3:],
                         [("Mask", 6), ("Maximum Delay Channel", 120), ("Maximum Channel Delay", 400)])
        self.assertNotIn("Reduce Op Type", plain)
        self.assertEqual(details(export, "CCU")[1], wait)
        self.assertEqual(details(export, "CCU")[0]["Bandwidth (B/s)"], 50000 << 20)
        self.assertEqual(export.query("SELECT taskId FROM CCU LEFT JOIN TASK USING (globalTaskId) "
                                      "ORDER BY CCU.startNs"), [(1,), (1,), (2,), (2,), (3,), (None,)])

    def test_a_wait_has_a_row_for_each_peer_and_no_loop(self):
        rows = [row for row in self.export(units.ccu()).rows("ccu_mission") if row["Notify Instruction ID"] == "11"]
        self.assertEqual({int(row["Notify Rank ID"]): float(row["Notify Duration(us)"]) for row in rows},
                         dict.fromkeys(range(16), 0) | {0: 0.8, 1: 10, 2: 4})
        self.assertEqual({row["Instruction Start Time(us)"] for row in rows}, {"N/A"})

    def test_a_channels_bandwidth_is_a_packet_over_its_delay(self):
        rows = [list(row.values()) for row in self.export(units.ccu()).rows("ccu_channel")]
        self.assertEqual([int(row[1]) for row in rows], [3, 12, 120, 120, 121, 124, 127, 3])
        self.assertEqual([float(cell) for cell in rows[0][3:]], [3906.25, 976.562, 1953.125])

    def test_voltages_keep_a_layer_of_their_own(self):
        capture = units.ccu()
        units.voltage(capture, 1000, 750)
        export = self.export(capture)
        self.assertEqual((len(export.events("CCU", "X")), export.events("CCU", "C")), (6, []))
        self.assertTrue(export.events("Voltage Info", "C"))


class Others(Case):
    def test_ub(self):
        export = self.export(units.ub(), "--type=all")
        self.assertEqual(curves(export, "Ub")[-1],
                         ("UB Port017", 3000, {"bandwidth_rx(MB/s)": 3017, "bandwidth_tx(MB/s)": 7}))
        received = [1000, 1017, 2000, 2017, 3000, 3017]
        self.assertEqual(export.numbers("ub", "UBRxPortBandWidth(MB/s)"), received)
        self.assertEqual(export.query("SELECT rxUdmaBind FROM UB"), [(value,) for value in received])

    def test_dpu(self):
        export = self.export(units.dpu(), "--type=all")
        keys = ("Task Id", "Task Type", "Duration Estimated(us)", "Dst Rank", "Bandwidth(GB/s)")
        self.assertEqual([row for row in slices(export, "CANN", *keys) if row[3]], [
            (1100, 30, "Relay", 70000, "AI_CPU", None, None, None),
            (2100, 10, "N/A", 70001, "AI_CPU", None, None, None),
            (2200, 30, "Write", 6, None, 0, 3, 66.666667), (3200, 40, "Write", 6, None, 12.5, 2**32 - 1, 50)])
        self.assertIn({"labels": "DPU 1"}, [e["args"] for e in export.events("CANN", "M")])
        self.assertEqual(details(export, "DPU_TASK")[3]["Bandwidth(B/s)"], 50e9)
        self.assertEqual(export.query("SELECT count(*), count(TASK.taskId) FROM DPU_TASK LEFT JOIN TASK "
                                      "USING (globalTaskId)"), [(4, 0)])

    def test_a_dpus_launch_without_its_run_is_noted(self):
        root = units.dpu().write(self.fresh())
        remove(one(root, "host/data/*dpu_track*_0"))
        self.assert_says(self.export(root).stderr, "note", "dpu_track", "launched on a DPU")

    def test_parts_of_a_fused_task_keep_their_own_ends(self):
        capture = units.stars()
        units.fused_part(capture, 70002, 2, 3005, 3040)
        units.fused_part(capture, 70002, 3, 3010, 3020)
        units.fused_part(capture, 70003, 0, 3100, None)
        export = self.export(capture)
        self.assertEqual(slices(export, "Fusion Task", "Task Type", "Mission Id", "Ccu Die Id"), [
            (1005, 15, "Fusion AICORE", "FUSION", None, None), (1010, 35, "Fusion CCU", "FUSION", 7, 1),
            (2005, 10, "Fusion AICPU", "FUSION", None, None), (3005, 35, "Fusion AICORE", "FUSION", None, None),
            (3010, 10, "Fusion CCU", "FUSION", 0, 0)])
        self.assert_says(export.stderr, "note", "fused task lacks its start or its end")

    def test_a_long_log_that_is_out_of_order_has_each_part_once(self):
        capture = units.stars()
        for number in range(40000):
            capture.run(4000 + number, 0.5, 2, 100000 + number, entry=6)
        capture.run(500, 1, 2, 99999, entry=6)
        self.assertEqual(len(self.export(capture, "--only=timeline").events("Fusion Task", "X")), 3)

    def test_each_run_of_a_kernel_shows_its_first_and_last_block(self):
        capture = units.stars()
        capture.run(4000, 50, 2, 70000)
        units.wide_counters(capture, 70000, 4001, 4002, core=9)
        units.wide_counters(capture, 70000, 5001, 5002)
        blocks = sorted((since_start(e["ts"]), e["tid"], e["name"], e["args"]["Core Id"])
                        for e in self.export(capture).events("Block Detail", "X"))
        self.assertEqual(blocks, [
            (1002, 1, "Stream 2 MatMul", 1), (1009, 2, "Stream 2 MatMul", 2), (2010, 3, "Stream 2 Add", 40),
            (2010, 4, "Stream 2 Add", 40), (4001, 1, "Stream 2 MatMul", 9), (4001, 2, "Stream 2 MatMul", 9)])

    def test_samples_of_dies(self):
        export = self.export(units.stars(), "--type=all")
        self.assertEqual(curves(export, "QoS")[::2], [("QoS 0:AIC_DAT", 1000, {"die 0": 1002, "die 1": 1012}),
                                                      ("QoS 1:SDMA", 1000, {"die 0": 1003, "die 1": 1013})])
        self.assertEqual(export.query("SELECT dieId, max(bandwidth) >> 20 FROM QOS GROUP BY 1"), [(0, 2003), (1, 2013)])
        self.assertEqual(curves(export, "AI Core Freq")[-1], ("AI Core Freq Die 1", 2000, {"MHz": 2001}))
        self.assertEqual(export.query("SELECT dieId, freq FROM AICORE_FREQ"),
                         [(0, 1000), (1, 1001), (0, 2000), (1, 2001)])

    def test_a_vector_kernel_is_not_taken_for_the_ai_cpus(self):
        capture = units.with_kernels("15")
        capture.launch("Gelu", 3995, 2, 9)
        capture.run(4000, 10, 2, 9, entry=1)
        units.soc_counters(capture, units.PAGE_FAULTS, 9, [1])
        self.assertEqual(self.export(capture).column("page_fault", "Op Name"), ["Gelu"])

    def test_pipes(self):
        export = self.export(units.pipes())
        self.assertEqual(slices(export, "Biu Perf", "Core Type", "Block Id"), [
            (1001, 6, "MTE2", "aic", 0x123), (1003, 14, "CUBE", "aic", 0x123), (1004, 0, "MTE1", "aic", 0x123),
            (2001, 4, "VEC", "aiv1", 1), (3000, 5, "FIXP", "aic", 7)])
        lanes = [(e["tid"], e["args"]["name"]) for e in export.events("Biu Perf") if e["name"] == "thread_name"]
        self.assertEqual(lanes, [(0, "Group0-aic"), (1, "Group2-aiv1")])

    def test_a_trace_goes_on_at_the_next_whole_stamp(self):
        capture = units.with_kernels("15")
        units.trace_words(capture, "group11_aic", units.state(1, 0), *units.stamp(1000, 1)[:3], units.state(1, 0),
                          units.state(1), *units.stamp(2000, 2), units.state(1, 0), units.state(2, 1))
        export = self.export(capture, code=3)
        self.assertEqual(slices(export, "Biu Perf"), [(2001, 2, "SU")])
        self.assert_says(export.stderr, "warning", "group11_aic", "no whole time stamp")
        self.assert_says(export.stderr, "note", "still busy")


class AllKinds(Case):
    KINDS = ((units.ccu, "CCU", "ccu0.instr"), (units.ub, "Ub", "ub.data"), (units.dpu, "CANN", "dpu_hccl_info"),
             (units.stars, "Fusion Task", "stars_soc.data"), (units.stars, "Block Detail", "ffts_profile"),
             (units.stars, "QoS", "stars_soc_profile"), (units.stars, "AI Core Freq", "stars_soc_profile"),
             (units.pipes, "Biu Perf", "group0_aic"))

    def times(self, export, layer):
        return sorted(since_start(e["ts"]) for e in export.events(layer) if e["ph"] in "XC")

    def test_a_window_keeps_what_starts_in_it(self):
        for build, layer, _ in self.KINDS:
            with self.subTest(layer):
                whole, cut = (self.times(self.export(build(), *words), layer) for words in ((), WINDOW))
                self.assertEqual(cut, [time for time in whole if 1500 <= time < 2500])
                self.assertTrue(0 < len(cut) < len(whole))

    def test_a_window_cuts_the_tables_too(self):
        for build, table, rows in ((units.ccu, "CCU", 2), (units.dpu, "DPU_TASK", 2), (units.ub, "UB", 2),
                                   (units.stars, "AICORE_FREQ", 2)):
            export = self.export(build(), "--type=db", *WINDOW)
            self.assertEqual(export.query(f"SELECT count(*) FROM {table}"), [(rows,)])

    def test_a_cut_file_is_named_and_the_rest_stays(self):
        for build, layer, stem in self.KINDS:
            with self.subTest(layer):
                root = build().write(self.fresh())
                whole, path = self.times(self.export(root), layer), one(root, f"*/data/*{stem}*_0")
                edit(path, lambda data: data[:-3])
                export = self.export(root, code=3)
                self.assert_says(export.stderr, path.name, "cut")
                self.assertIn(self.times(export, layer), [whole[:at] + whole[at + 1:] for at in range(len(whole) + 1)])

    def test_a_copied_slice_is_read_once(self):
        root = units.ccu().write(self.fresh())
        clean, path = self.export(root), one(root, "*/data/ccu0.stat*_0")
        shutil.copy(path, path.with_suffix(".slice_1"))
        self.assertEqual(self.export(root, code=3).results(), clean.results())

    def test_records_left_over_from_an_earlier_run_are_left_out(self):
        for build, leave in ((units.ccu, lambda c: units.mission(c, 1, 10, loop=(-90, -80))),
                             (units.dpu, lambda c: units.dpu_transfer(c, -90, -80)),
                             (units.pipes, lambda c: units.trace_words(c, "group0_aic", *units.stamp(-90, 0),
                                                                       units.state(1, 0), units.state(1)))):
            capture = build()
            leave(capture)
            export = self.export(capture)
            self.assertEqual(export.results(), self.export(build()).results())
            self.assert_says(export.stderr, "note", "before the capture's start")

    def test_junk_costs_no_record(self):
        for build, stem, size in ((units.ccu, "ccu0.instr", 64), (units.ccu, "ccu0.stat", 2816), (units.ub, "ub.", 128),
                                  (units.ccu, "ccu_group", 13), (units.dpu, "dpu_track", 13)):
            root = build().write(self.fresh())
            clean = self.export(root)
            rewrite(one(root, f"*/data/*{stem}*_0"), lambda data: b"\xa5" * size + data)
            self.assertEqual(self.export(root, code=3).results(), clean.results())

    def test_their_layers_add_no_kernel_to_a_timeline_that_is_read_back(self):
        for build in (units.ccu, units.dpu, units.stars, units.pipes):
            timeline = shutil.copy(one(self.export(build()).folder, "msprof_*.json"), self.fresh())
            self.assertEqual(self.export(Path(timeline)).column("op_summary", "Op Name"),
                             ["MatMul", "Add", "Relu"])


class KnownDifferences(test_verify.Verifying):
    """Our export, changed to what the reference writes for the same capture, and then to something else."""

    def changed(self, build, sql=None, pattern=None, change=None):
        root = self.exported(build().write(self.fresh()), "--type=all")
        if pattern:
            edit(one(root / OUTPUT, pattern), change)
        if sql:
            with closing(sqlite3.connect(one(root, "msprof_*.db"))) as database:
                database.executescript(sql)
        return root

    def test_a_dpus_estimate_and_rank(self):
        replace = "UPDATE STRING_IDS SET value = replace(replace(value, ',12.5,', ',{},'), '4294967295', '{}')"
        answer = self.verify(self.changed(units.dpu, replace.format(0x4029 << 48, 65535)))
        self.assert_known(answer, "bits of a DPU's estimate")
        self.assert_known(answer, "16 bits")
        for wrong in ((0x402A << 48, 65535), (12.5, 65534)):
            self.verify(self.changed(units.dpu, replace.format(*wrong)), code=4)

    def test_the_ccus_lost_run_and_missing_loop(self):
        drop = "UPDATE CCU SET globalTaskId = 999; DELETE FROM CCU WHERE startNs % 10000000 = {}000"
        answer = self.verify(self.changed(units.ccu, drop.format(2005), "ccu_mission*",
                                          lambda data: data.replace(b"N/A", b"1767223600000000.000\t")))
        self.assert_known(answer, "only one run")
        self.assert_known(answer, "missing loop")
        self.verify(self.changed(units.ccu, "UPDATE CCU SET endNs = endNs + 1000"), code=4)

    def test_a_dies_points_come_twice(self):
        def double(data):
            events = json.loads(data)
            return json.dumps(events + [e for e in events if "Freq Die" in e["name"]]).encode()

        self.assert_known(self.verify(self.changed(units.stars, None, "msprof_*.json", double)), "twice")
        self.verify(self.changed(units.stars, "UPDATE AICORE_FREQ SET timestampNs = timestampNs + 5000 "
                                              "WHERE freq = 1000"), code=4)

    def test_a_total_that_was_reset(self):
        def reset():
            capture = units.netdev()
            units.port_totals(capture, 5000, [1] * 15)
            return capture

        fill = "UPDATE NETDEV_STATS SET macTxByte = {} WHERE macTxByte IS NULL"
        self.assert_known(self.verify(self.changed(reset, fill.format(0))), "was reset")
        self.verify(self.changed(reset, fill.format(1)), code=4)


if __name__ == "__main__":
    main()
