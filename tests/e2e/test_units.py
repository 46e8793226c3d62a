"""Translation counters, the network port's totals and the device's CPUs."""

import re

import make_units as units
from harness import Case, edit, main, one, rewrite
from planted import START_US
from planted_run import Run


def table(export, kind):
    """Without the device's column, and without zeros at the end of fractions."""
    return [tuple(re.sub(r"(\.\d+?)0+$", r"\1", cell) for cell in row.values())[1:] for row in export.rows(kind)]


class SocCounters(Case):
    def test_rates_and_faults_of_each_kernel(self):
        for platform, first in (("5", 1), ("15", 70000)):
            export = self.export(units.soc_pmu(platform))
            ids = [("2", str(first + index)) for index in range(3)]
            self.assertEqual(table(export, "soc_pmu"), [
                (*ids[0], "0.9", "0.1", "MatMul"), (*ids[1], "0.666667", "0.333333", "Add"),
                (*ids[2], "0.0", "0.0", "Relu")])
            self.assertEqual(table(export, "page_fault"),
                             [(*ids[0], "0", "MatMul"), (*ids[1], "5", "Add"), (*ids[2], "10", "Relu")])
            self.assertNotIn("socpmu", export.stderr)

    def test_the_950_counts_its_cache_there_too(self):
        self.assertEqual([row[2:] for row in table(self.export(units.soc_pmu("15")), "l2_cache")],
                         [("N/A", "0.015", "MatMul"), ("N/A", "0.025", "Add"), ("N/A", "0.035", "Relu")])

    def test_a_rate_of_events_that_were_not_counted_is_unknown(self):
        capture = units.soc_pmu()
        capture.sample["npuEvents"] = "SMMU:0x2,0x8a"
        self.assertEqual(table(self.export(capture), "soc_pmu")[0][2:4], ("N/A", "0.1"))

    def test_more_faults_than_32_bits_hold(self):
        capture = units.with_kernels()
        units.soc_counters(capture, units.PAGE_FAULTS, 1, [2**33])
        self.assertEqual(self.export(capture).column("page_fault", "Page Fault Num"), [str(2**33)])

    def test_a_window_keeps_the_rows_of_its_kernels(self):
        export = self.export(units.soc_pmu(), "--time", "1500-2500")
        for kind in ("soc_pmu", "page_fault"):
            self.assertEqual(export.column(kind, "Op Name"), ["Add"])

    def test_a_framework_gets_a_copy(self):
        run = Run(units.soc_pmu())
        run.op("op", 990, 1010)
        self.assertEqual([row["Op Name"] for row in self.export(run).table("soc_pmu")], ["MatMul", "Add", "Relu"])

    def test_junk_and_a_cut_cost_only_their_records(self):
        root = units.soc_pmu().write(self.fresh())
        path = one(root, "*/data/socpmu*_0")
        rewrite(path, lambda data: bytes(80) + b"\xa5" * 80 + data)
        edit(path, lambda data: data[:-9])
        export = self.export(root, code=3)
        self.assert_says(export.stderr, path.name, "junk")
        self.assert_says(export.stderr, path.name, "cut")
        self.assertEqual([len(export.rows(kind)) for kind in ("soc_pmu", "page_fault")], [3, 2])


class PortTotals(Case):
    def rows(self, capture, *words, code=0):
        self.result = self.export(capture, "--type=db", *words, code=code)
        return self.result.query(f"SELECT (timestampNs - {START_US * 1000}) / 1000, * FROM NETDEV_STATS")

    def test_a_row_is_the_growth_since_the_line_before(self):
        rows = self.rows(units.netdev())
        self.assertEqual([row[0] for row in rows], [2000, 3000, 4000])
        self.assertEqual({row[3:] for row in rows}, {(
            1001, 2001, 3001, 3001000, 4001, 4001000, 5001, 6001, 7001, 8001, 9001, 10001, 11001, 12001, 13001,
            14001, 14001000, 15001, 15001000)})

    def test_the_growth_of_a_total_that_was_reset_is_unknown(self):
        capture = units.with_kernels()
        for time, total in ((1000, 50), (2000, 5), (3000, 9)):
            units.port_totals(capture, time, [time] * 2 + [total] * 13)
        self.assertEqual([row[4:7] for row in self.rows(capture)], [(1000, None, None), (1000, 4, 4000)])

    def test_window(self):
        self.assertEqual([row[0] for row in self.rows(units.netdev(), "--time", "1500-3500")], [2000, 3000])

    def test_repeated_and_broken_lines_are_left_out(self):
        clean = self.rows(units.netdev())
        for change, cause in ((lambda data: data * 2, "repeated"), (lambda data: b"1 2 x\n" + data, "not a sample")):
            root = units.netdev().write(self.fresh())
            rewrite(one(root, "*/data/netdev*_0"), change)
            self.assertEqual(self.rows(root, code=3), clean)
            self.assert_says(self.result.stderr, "netdev_stats", cause)

    def test_a_line_cut_inside_its_last_number_is_no_sample(self):
        root = units.netdev().write(self.fresh())
        edit(one(root, "*/data/netdev*_0"), lambda data: data[:-4])
        self.assertEqual([row[0] for row in self.rows(root, code=3)], [2000, 3000])


class Cpus(Case):
    TOP = [("Run(Task const&, int)", "/usr/lib64/libcpu_kernels.so", "3000", "60.0"),
           ("unknown", "[unknown]", "1500", "30.0"), ("memcpy", "/usr/lib64/libc.so.6", "500", "10.0")]

    def sampled(self, *samples, code=0, **card):
        capture = units.with_kernels()
        capture.card = dict(ai_cpu="2,3", ctrl_cpu="0") | card
        for sample in samples:
            if isinstance(sample, bytes):
                capture.on_device("ai_ctrl_cpu", sample)
            else:
                units.perf_sample(capture, *sample)
        return self.export(capture, code=code)

    def test_cycles_go_to_the_innermost_frame_and_the_cores_kind(self):
        export = self.export(units.cpus())
        self.assertEqual(table(export, "ai_cpu_top_function"), self.TOP)
        self.assertEqual(table(export, "ai_cpu_pmu_events"),
                         [("0x11", "Cpu_cycles", "5000"), ("0x8", "Inst_retired", "350")])
        self.assertEqual(table(export, "ctrl_cpu_top_function"),
                         [("arch_cpu_idle", "[kernel.kallsyms]", "200", "100.0")])
        self.assertEqual(table(export, "ctrl_cpu_pmu_events"), [("0x11", "Cpu_cycles", "200")])

    def test_the_schedulers_five_busiest_addresses_in_both_layouts(self):
        for is_wide in (True, False):
            export = self.export(units.cpus(is_wide))
            self.assertEqual(table(export, "ts_cpu_top_function"), [
                ("0x1014", "1300", "46.429"), ("0x1010", "500", "17.857"), ("0x100c", "400", "14.286"),
                ("0x1008", "300", "10.714"), ("0x1004", "200", "7.143")])
            self.assertEqual(table(export, "ts_cpu_pmu_events"),
                             [("0x11", "Cpu_cycles", "2800"), ("0x8", "Inst_retired", "63")])

    def test_an_event_keeps_its_zeros_and_may_have_no_name(self):
        export = self.sampled((2, 9, ["f+0x1 (m)"], "r10"), (2, 8, ["f+0x1 (m)"], "r1"), (2, 7, [], "r1f"))
        self.assertEqual(table(export, "ai_cpu_pmu_events"),
                         [("0x10", "Br_mis_pred", "9"), ("0x1", "L1i_cache_refill", "8"), ("0x1f", "N/A", "7")])

    def test_cores_of_two_digits(self):
        export = self.sampled(*((core, 10 + core, ["f+0x1 (m)"]) for core in (0, 1, 10)), ai_cpu="9,10")
        self.assertEqual([export.column(f"{cpu}_cpu_top_function", "Cycles") for cpu in ("ai", "ctrl")],
                         [["20"], ["10"]])
        self.assert_says(export.stderr, "note", "neither an AI CPU nor a control CPU")

    def test_odd_names_and_samples_without_stacks(self):
        export = self.sampled(
            (2, 40, ["a::operator++(int)+0x4 (/tmp/a b.so (deleted))"], "r11", "[3] x"),
            (2, 30, ["=cmd()+0x4 (m)"], "r11", ":77"), (2, 20, []),
            b"       swapper     0/0     [003]   812.5:   10 r11:  ffff8000 idle+0x10 ([kernel.kallsyms])\n")
        self.assertEqual([row[:3] for row in table(export, "ai_cpu_top_function")], [
            ("a::operator++(int)", "/tmp/a b.so (deleted)", "40"), ("'=cmd()", "m", "30"),
            ("unknown", "[unknown]", "20"), ("idle", "[kernel.kallsyms]", "10")])

    def test_slices_may_end_anywhere_and_a_copied_one_counts_once(self):
        root = units.cpus().write(self.fresh())
        first = one(root, "*/data/ai_ctrl_cpu*_0")
        data = first.read_bytes()
        rewrite(first, lambda _: data[:1100])
        for number in (1, 2):
            first.with_suffix(f".slice_{number}").write_bytes(data[1100:])
        export = self.export(root, code=3)
        self.assert_says(export.stderr, "slice_2", "a copy of")
        self.assertEqual(table(export, "ai_cpu_top_function"), self.TOP)

    def test_junk_costs_no_sample(self):
        for is_wide in (True, False):
            clean, root = self.export(units.cpus(is_wide)), units.cpus(is_wide).write(self.fresh())
            for stem in ("tscpu", "ai_ctrl_cpu"):
                rewrite(one(root, f"*/data/{stem}*_0"), lambda data: b"junk [1] (x\n" + data)
            export = self.export(root, code=3)
            self.assertEqual(export.results(), clean.results())
            self.assert_says(export.stderr, "tscpu", "junk")
            self.assert_says(export.stderr, "ai_ctrl_cpu", "neither a sample")

    def test_a_window_leaves_the_sums_whole(self):
        self.assertEqual(table(self.export(units.cpus(), "--time", "1500-2500"), "ai_cpu_top_function"), self.TOP)


if __name__ == "__main__":
    main()
