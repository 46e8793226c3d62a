"""System sampling. Where the reference is wrong, the right value is worked out from the raw files."""

import json
import re
import shutil
import struct
from collections import defaultdict
from decimal import Decimal

import make_system
from harness import Case, edit, main, one, remove, rewrite
from report_page import packed_devices

MB = 2**20


def raw(capture, stem):
    slices = sorted(capture.glob(f"*/data/{stem}*slice_?"))
    return b"".join(path.read_bytes() for path in slices)


def stamped_lines(capture, stem):
    """(seconds, numbers) of each line after the header."""
    lines = [line.split() for line in raw(capture, stem).decode().splitlines()[1:]]
    return [(int(line[0].replace(":", "")) / 1e9, [int(word) for word in line[1:]]) for line in lines]


def unix_ns(capture, device_ns=None):
    """Of a reading of device 0's monotonic clock, or else of the moment when its clocks were compared."""
    def logged(side, key):
        found = re.search(rf"{key}: *(-?\d+)", (capture / f"device_0/{side}_start.log.0").read_text())
        return int(found[1]) if found else 0

    start = json.loads(one(capture, "device_0/start_info.0").read_text())
    megahertz = Decimal(json.loads((capture / "device_0/info.json.0").read_text())["CPU"][0]["Frequency"])
    anchor = (logged("host", "clock_monotonic_raw") + int(logged("host", "cntvct_diff") * 1000 / megahertz)
              + int(start["collectionTimeBegin"]) * 1000 - int(start["clockMonotonicRaw"]))
    return anchor if device_ns is None else anchor + device_ns - logged("dev", "clock_monotonic_raw")


class Sampling(Case):
    def system(self, case, **options):
        capture = one(self.generate("make_system.py", case=case, seed=1, **options), "PROF*")
        return capture, self.export(capture, "--type", "all")

    def test_the_page_draws_each_channel_in_its_unit(self):
        capture, export = self.system("hardware-mem")
        page = self.fresh() / "page.html"
        page.parent.mkdir(exist_ok=True)
        self.run_program("report", capture, "--html", page)
        (curve,) = [curve for curve in packed_devices(page)[0]["timeline"]["curves"]
                    if (curve["name"], curve["unit"]) == ("hbm 0 read: bandwidth", "MB/s")]
        self.assert_close(curve["points"][1::2],
                          self.curve(export, "HBM", "HBM 0/Read", "Read(MB/s)"))

    def curve(self, export, layer, name, key):
        return [e["args"][key] for e in export.events(layer, "C") if e["name"] == name]

    def assert_close(self, found, expected, delta=0.001):
        self.assertEqual(len(found), len(expected))
        self.assertTrue(expected)
        for a, b in zip(found, expected):
            self.assertAlmostEqual(a, b, delta=delta)

    def test_hbm_rates_leave_out_the_first_sample(self):
        capture, export = self.system("hardware-mem")
        samples = defaultdict(list)
        for time, beats, write, stack in struct.iter_unpack("<QQII", raw(capture, "hbm")):
            samples[stack, write].append((time, beats))
        for (stack, write), points in samples.items():
            way = "Write" if write else "Read"
            rates = [beats * 32e6 / (time - before) for (before, _), (time, beats) in zip(points, points[1:])]
            self.assert_close(self.curve(export, "HBM", f"HBM {stack}/{way}", f"{way}(MB/s)"), [r / MB for r in rates])
            self.assertAlmostEqual(export.numbers("hbm", f"{way}(MB/s)")[1 + stack], sum(rates) / len(rates) / MB, 2)
            first, *stored = export.query("SELECT bandwidth FROM HBM JOIN STRING_IDS ON id = type "
                                          f"WHERE hbmId = {stack} AND value = '{way.lower()}'")
            self.assertEqual(first, (None,))
            self.assert_close([value for value, in stored], rates, 1)

    def test_llc_hit_rate_is_in_percent(self):
        capture, export = self.system("hardware-mem")
        records = [r for r in struct.iter_unpack("<QQII", raw(capture, "llc")) if r[3] == 0]
        samples = [(records[i][0], [r[1] for r in records[i:i + 8]]) for i in range(0, len(records), 8)]
        hits = [100 * (n[2] + n[3] + n[5] + n[7]) / (n[4] + n[6]) for _, n in samples]
        rates = [(n[0] + n[1]) * 4096e6 / (time - before) / MB for (before, _), (time, n) in zip(samples, samples[1:])]
        self.assert_close(self.curve(export, "LLC", "LLC 0 Read/Hit Rate", "Hit Rate(%)"), hits, 0.051)
        self.assert_close(self.curve(export, "LLC", "LLC 0 Read/Throughput", "Throughput(MB/s)"), rates)
        self.assert_close([v / MB for v, in export.query("SELECT throughput FROM LLC WHERE llcId = 0")[1:]], rates)
        self.assertAlmostEqual(export.numbers("llc_read_write", "Throughput(MB/s)")[1], sum(rates) / len(rates), 2)

    def test_nothing_wraps_at_32_bits(self):
        capture, export = self.system("two-devices", samples=300)
        shutil.rmtree(capture / "device_5")
        for sql, expected in (
            ("txPostAvg FROM PCIE", [r[4] * 10**6 for r in struct.iter_unpack("<Q22I", raw(capture, "pcie"))]),
            ("rxBytes FROM NIC", [numbers[4] for _, numbers in stamped_lines(capture, "nic")]),
            ("bandwidth FROM QOS", [n * MB for r in struct.iter_unpack("<24x6I16x", raw(capture, "qos")) for n in r]),
        ):
            self.assertGreater(max(expected), 2**32)
            self.assertEqual([value for value, in export.query(f"SELECT {sql} WHERE deviceId = 2")], expected)
        self.assertGreater(max(self.curve(export, "PCIe", "PCIe_post", "Tx")), 2**32 / MB)

    def test_every_pcie_figure(self):
        capture, export = self.system("interconnect")
        records = list(struct.iter_unpack("<Q22I", raw(capture, "pcie")))
        latencies = range(9, 12)
        self.assertEqual(export.query("SELECT * FROM PCIE"), [
            (0, unix_ns(capture, r[0]), *(n if i in latencies else n * 10**6 for i, n in enumerate(r[2:])))
            for r in records])
        for name, sent, received in (("post", 4, 16), ("nonpost", 7, 19), ("cpl", 10, 22)):
            for key, place in (("Tx", sent), ("Rx", received)):
                self.assert_close(self.curve(export, "PCIe", f"PCIe_{name}", key),
                                  [r[place] * 1e6 / MB for r in records])

    def test_every_figure_of_each_port_is_per_second(self):
        capture, export = self.system("io")
        for kind, ports, megabits in (("nic", 2, 100000), ("roce", 1, 200000)):
            self.assertEqual(export.numbers(kind, "funcId"), list(range(ports)))
            for port, row in enumerate(export.rows(kind)):
                (began, first), *_, (ended, last) = [n for n in stamped_lines(capture, kind) if n[1][-1] == port]
                self.assertEqual(Decimal(row["Timestamp(us)"]) * 1000, unix_ns(capture, round(began * 1e9)))
                self.assertAlmostEqual(float(row["Bandwidth(MB/s)"]), megabits * 1e6 / 8 / MB, 2)
                for way, start in (("rx", 3), ("tx", 9)):
                    packets, size, errors, dropped = (last[i] - first[i] for i in range(start, start + 4))
                    names = (f"{way.title()} Bandwidth efficiency(%)", f"{way}Error rate(%)", f"{way}Dropped rate(%)")
                    self.assert_close([float(row[name]) for name in names],
                                      [100 * size * 8 / (ended - began) / (megabits * 1e6),
                                       100 * errors / packets, 100 * dropped / packets])
                    self.assertAlmostEqual(float(row[f"{way}Packet/s"]) / (packets / (ended - began)), 1, 6)

    def test_sample_times_are_exact(self):
        capture, export = self.system("hardware-mem")
        for table, stems, layout, layer in (("HBM", ["hbm"], "<Q16x", "HBM"), ("LLC", ["llc"], "<Q16x", "LLC"),
                                            ("NPU_MEM", ["npu_mem.app", "npu_mem.data"], "<I28x", "NPU MEM")):
            times = {unix_ns(capture) + us * 1000 for stem in stems
                     for us, in struct.iter_unpack(layout, raw(capture, stem))}
            self.assertEqual({ns for ns, in export.query(f"SELECT timestampNs FROM {table}")}, times)
            self.assertEqual({Decimal(e["ts"]) * 1000 for e in export.events(layer, "C")},
                             times - {min(times)} if table == "HBM" else times)
        self.assertEqual({Decimal(text) * 1000 for text in export.column("npu_mem", "timestamp(us)")}, times)

    def test_the_first_lock_call_is_kept(self):
        capture, export = self.system("host-sys")
        calls = [line for line in raw(capture, "host_pthreadcall").decode().splitlines() if "pthread_once" not in line]
        stored = export.query("SELECT endNs - startNs FROM OSRT_API JOIN STRING_IDS ON id = name "
                              "WHERE value LIKE 'pthread%' ORDER BY startNs")
        self.assert_close([ns for ns, in stored], [float(line.split("<")[-1][:-1]) * 1e9 for line in calls], 1)

    def test_each_share_of_each_kind_of_cpu_and_of_each_process(self):
        capture, export = self.system("sys-usage")

        def grown(text, names):
            lines = [line.split() for line in text.decode().splitlines()]
            each = [[list(map(int, words[1:])) for words in lines if words[:1] == [name]] for name in names]
            return [sum(samples[-1][i] - samples[0][i] for samples in each) for i in range(10)]

        (card,) = json.loads((capture / "device_0/info.json.0").read_text())["DeviceInfo"]
        for row in export.rows("cpu_usage"):
            numbers = {"aicpu": "ai_cpu", "ctrlcpu": "ctrl_cpu"}.get(row["Cpu Type"])
            jiffies = (grown(raw(capture, "SystemCpuUsage"), [f"cpu{n}" for n in card[numbers].split(",")]) if numbers
                       else grown(raw(capture, "host_sys_cpu"), ["cpu"]))
            self.assert_close([float(value) for value in list(row.values())[2:]],
                              [100 * jiffies[i] / sum(jiffies) for i in (0, 2, 4, 5, 6, 3)])
        self.assertEqual((len(export.rows("cpu_usage")), len(export.rows("process_cpu_usage"))), (3, 8))
        for row in export.rows("process_cpu_usage"):
            side = capture / ("host" if row["Device_id"] == "host" else "device_0")
            text = one(side, f"data/{row['PID']}-CpuUsage*slice_0").read_bytes()
            spent = [sum(map(int, line.split()[13:17])) for line in text.splitlines() if b") S " in line]
            self.assertAlmostEqual(float(row["CPU(%)"]), 100 * (spent[-1] - spent[0]) / sum(grown(text, ["cpu"])), 2)

    def test_hccs_keeps_its_last_interval(self):
        capture, export = self.system("interconnect")
        lines = stamped_lines(capture, "hccs")
        rates = [(now[0] - then[0]) / (time - before) / MB for (before, then), (time, now) in zip(lines, lines[1:])]
        self.assert_close(self.curve(export, "HCCS", "Tx", "Tx(MB/s)"), rates, 0.01)
        self.assertAlmostEqual(export.numbers("hccs", "Average")[0], sum(rates) / len(rates), delta=0.01)

    def test_network_usage_is_of_all_cards_and_os_shares_are_percent(self):
        _, export = self.system("host-sys")
        capacity = sum(make_system.NET_CARDS.values()) * 1e6 / 8
        rows = export.query("SELECT usage, speed FROM HOST_NETWORK_USAGE")
        self.assert_close([usage for usage, _ in rows], [100 * speed / capacity for _, speed in rows])
        self.assert_close(self.curve(export, "Network Usage", "Network Usage", "Usage(%)"), [u for u, _ in rows])
        times = export.numbers("os_runtime_statistic", "Time(us)")
        self.assert_close(export.numbers("os_runtime_statistic", "Time(%)"), [100 * t / sum(times) for t in times])
        self.assertAlmostEqual(sum(times), sum(e["dur"] for e in export.events("OS Runtime API", "X")), 2)

    def test_cpu_usage_is_during_the_capture_and_names_keep_their_colons(self):
        capture, export = self.system("sys-usage")
        totals = [[int(word) for word in line.split()[1:]]
                  for line in raw(capture, "host_sys_cpu").decode().splitlines() if line.startswith("cpu ")]
        jiffies = sum(totals[-1]) - sum(totals[0])
        (host,) = [row for row in export.rows("cpu_usage") if row["Device_id"] == "host"]
        self.assertAlmostEqual(float(host["User(%)"]), 100 * (totals[-1][0] - totals[0][0]) / jiffies, 2)
        (worker,) = [row for row in export.rows("process_cpu_usage") if row["Name"] == "kworker/3:1"]
        spent = [sum(map(int, line.split()[13:17]))
                 for line in raw(capture, worker["PID"] + "-Cpu").decode().splitlines() if "(kworker" in line]
        self.assertAlmostEqual(float(worker["CPU(%)"]), 100 * (spent[-1] - spent[0]) / jiffies, 2)
        self.assertIn("kworker/3:1", export.column("process_mem", "Name"))

    def test_any_slicing_gives_the_results_of_one_slice(self):
        for case in ("sliced-text", "two-devices"):
            capture, export = self.system(case)
            for pieces in (1, 7):
                for first in list(capture.glob("*/data/*.slice_0")):
                    slices = sorted(first.parent.glob(first.stem + ".slice_?"))
                    data = b"".join(path.read_bytes() for path in slices)
                    for path in slices:
                        remove(path)
                    for n in range(pieces):
                        part = data[len(data) * n // pieces:len(data) * (n + 1) // pieces]
                        first.with_suffix(f".slice_{n}").write_bytes(part)
                self.assertEqual(self.export(capture).results(), export.results())

    def test_version_2_layouts_hold_unix_time(self):
        capture, expected = self.system("hardware-mem")
        (anchor,) = {ns - us * 1000 for (ns,), (us, *_) in zip(expected.query("SELECT timestampNs FROM HBM"),
                                                               struct.iter_unpack("<QQII", raw(capture, "hbm")))}
        for stem, layout, convert in (
            ("hbm.data", "<QQII", lambda us, n, way, stack: struct.pack("<8xIIQQ", way, stack, n, anchor + us * 1000)),
            ("llc.data", "<QQII", lambda us, n, e, bank: struct.pack("<4xIIIQ", n, e, bank, anchor + us * 1000)),
            *(
                (stem, "<IIQQQ", lambda us, e, _, *sizes: struct.pack("<4xIQQQ", e, anchor + us * 1000, *sizes))
                for stem in ("npu_mem.app", "npu_mem.data")
            ),
        ):
            data = b"".join(convert(*record) for record in struct.iter_unpack(layout, raw(capture, stem)))
            for path in list(capture.glob(f"device_0/data/{stem}*slice_?")):
                remove(path)
            (capture / f"device_0/data/{stem}.0.slice_0").write_bytes(data)
        edit(capture / "device_0/info.json.0", lambda text: json.dumps(json.loads(text) | dict(version="2.0")).encode())
        self.assertEqual(self.export(capture).results(), expected.results())

    def test_a_capture_with_only_a_host_or_only_a_device(self):
        for gone, kind in (("device_0", "host_mem_usage"), ("host", "hbm")):
            capture, whole = self.system("host-sys" if gone == "device_0" else "hardware-mem")
            shutil.rmtree(capture / gone)
            self.assertTrue(whole.rows(kind))
            self.assertEqual(self.export(capture, "--type", "all").rows(kind), whole.rows(kind))

    def test_every_kind_reports_a_cut_and_keeps_the_others(self):
        capture, whole = self.system("two-devices")
        for path in [*capture.glob("device_2/data/*.slice_0"), *capture.glob("host/data/host_*.slice_0")]:
            with self.subTest(path.name):
                data = path.read_bytes()
                path.write_bytes(data[:-5])
                export = self.export(capture, code=3)
                self.assert_says(export.stderr, "warning", path.name, "cut")
                self.assertEqual(export.results().keys(), whole.results().keys())
                path.write_bytes(data)

    def test_a_junk_line_is_skipped_and_reported(self):
        capture, whole = self.system("interconnect")
        rewrite(one(capture, "*/data/hccs*slice_0"), lambda text: text.replace(b"\n", b"\n\xff\x001 junk\n", 1))
        export = self.export(capture, code=3)
        self.assert_says(export.stderr, "hccs.data", "not a sample")
        self.assertEqual(export.results(), whole.results())

    def test_only_takes_sampled_kinds(self):
        capture, _ = self.system("hardware-mem")
        self.assertEqual([name.split("_")[0] for name in self.export(capture, "--only", "hbm").results()], ["hbm"])


if __name__ == "__main__":
    main()
