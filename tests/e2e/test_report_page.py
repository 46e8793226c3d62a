"""The page of `report` draws only what is so, and says what it leaves out."""

import re

from browser import need_browser
from harness import main, one
from planted import Planted
from report_page import COMPUTING, IDLE, PageCase, number, packed_devices
from test_summary import with_odd_names

BAND = 30, 46  # rows of the overview, where there are no steps
OPACITIES = """const pen = document.querySelector("[data-name=overview] canvas").getContext("2d");
return [...new Set(pen.getImageData(200, arguments[0], 300, 1).data.filter((_, i) => i % 4 === 3))];"""


def three_kernels():
    capture = Planted()
    for task, (name, start) in enumerate((("a", 1000), ("b", 2000), ("c", 3000)), 1):
        capture.kernel(name, start, 400, task)
    return capture


class Faults(PageCase):
    def system(self, case, **options):
        return one(self.generate("make_system.py", case=case, seed=1, **options), "PROF*")

    def test_names_stay_text_and_diagnostics_are_whole(self):
        capture = with_odd_names().write(self.fresh())
        one(capture, "host/end_info").unlink()
        self.assertIsNone(re.search(r"(src|href)=[\"']|url\(|https://", self.page(capture, code=3).read_text()))
        browser = self.open(capture, code=3)
        self.assertEqual([row["name"][:11] for row in browser.rows("top_ops")], ["=SUM(A1:A9)", "<img src=x "])
        browser.click("#top_ops tbody tr:last-child")
        self.assertEqual((browser.text(".details h3")[:11], browser.texts("img")), ("<img src=x ", []))
        self.assert_table("diagnostics", self.answer("summary", capture, code=3)["captures"][0]["diagnostics"])
        self.assertTrue(browser.run("""return [...diagnostics.querySelectorAll("td")].every(
            cell => getComputedStyle(cell).whiteSpace === "normal" || cell.textContent.length < 9)"""))
        self.assertIn("damaged", browser.text(".verdict .left-out"))
        browser.click(".verdict .left-out a")
        self.assertIn("at=diagnostics", browser.url())
        self.assertNotRegex(browser.text("th, .legend, .verdict, option"), r"\bfree\b")

    def test_a_window_is_said_and_nothing_is_drawn_outside_it(self):
        browser = self.open(three_kernels().write(self.fresh()), "--time", "1,500.000-3,200")
        self.assertEqual(browser.texts(".verdict p")[0], "Only a window is shown: --time 1,500.000-3,200.")
        browser.click("[data-name=All]")
        self.assertEqual(self.view(), [1500, 3400])  # the last kernel is kept whole
        self.assertEqual([self.pixels("overview", time, *BAND) for time in (2200, 2700)],
                         [[COMPUTING] * 16, [IDLE] * 16])
        self.assertEqual(browser.texts(".verdict .left-out"), [])
        self.assertIn("100% idle before or after the work", self.point("overview", 1700, 40))

    def test_counters_end_with_the_window(self):
        capture = self.system("hardware-mem")
        export = self.export(capture, "--time=250ms-330ms")
        events = [event for event in export.events("HBM", "C") if event["name"] == "HBM 0/Read"]
        self.open(capture, "--time=250ms-330ms", fragment="counter=hbm+0+read:+bandwidth")
        self.assertEqual(self.view(), [250000, 330000])
        (row,) = [row for row in self.browser.rows("counters") if row["name"] == "hbm 0 read: bandwidth"]
        peak = max(event["args"]["Read(MB/s)"] for event in events)
        self.assertEqual((number(row["samples"]), row["unit"]), (len(events), "MB/s"))
        self.assertAlmostEqual(number(row["peak"]), peak, 2)
        self.assertIn(row["peak"].rstrip("0."), self.point("counter", number(row["offset_us"]) + 200, 40))
        self.assertIn("no sample", self.point("counter", 250100, 40))
        self.assertFalse(any(pixel[3] for pixel in self.pixels("counter", 250100, 16, 75)))

    def test_every_counter_is_there_with_totals(self):
        capture = self.system("two-devices")
        curves = {curve["name"]: curve["points"][1::2]
                  for curve in packed_devices(self.page(capture))[0]["timeline"]["curves"]}
        self.assertGreater(len(curves), 64)
        for total, parts in (("total", r"\d+ \w+"), ("total read", r"\d+ read")):
            channels = [values for name, values in curves.items() if re.fullmatch(f"hbm {parts}: bandwidth", name)]
            self.assertEqual(len(curves[f"hbm {total}: bandwidth"]), len(channels[0]))
            for found, values in zip(curves[f"hbm {total}: bandwidth"], zip(*channels)):
                self.assertAlmostEqual(found, sum(values), delta=0.01)
        self.assertNotIn("npu_memory total: total", curves)  # the program's memory is part of the device's

    def test_devices_without_kernels_are_not_judged_and_both_can_be_reached(self):
        capture = self.system("two-devices")
        browser = self.open(capture)
        names = [curve["name"] for curve in packed_devices(self.page(capture))[0]["timeline"]["curves"]]
        self.assertEqual(browser.texts(".verdict p"),
                         ["No kernel and no collective is recorded on 2 devices, so there is nothing to compare."])
        self.assertEqual(browser.texts("#chosen-device option"), ["Device 2", "Device 5"])
        self.assertEqual(browser.texts("#counter option"), names)
        self.assertNotIn("device", self.lanes("overview"))  # nothing says that it was idle
        first = self.facts("#device")["device"], browser.rows("counters")
        browser.click("#chosen-device option:last-child")
        self.assertEqual([first[0], self.facts("#device")["device"]],
                         [row["device"] for row in browser.rows("captures")])
        self.assertNotEqual(first[1], browser.rows("counters"))

    def test_every_stream_and_row_is_there(self):
        capture = Planted()
        for i in range(1200):
            capture.kernel(f"kernel_{i}", 1000 + 50 * i, 10 + i / 50, i + 1, stream=2 + i % 30)
        browser = self.open(capture.write(self.fresh()))
        self.assertEqual(self.lanes("streams"), [f"stream {stream}" for stream in range(2, 32)])
        self.assertEqual(browser.rows("top_ops", "tfoot")[0]["count"], "1,200")
        browser.click("#top_ops tbody tr")
        self.assertEqual(self.facts()["stream"], "31")
        self.assertGreater(browser.run("return document.querySelector('[data-name=streams]').scrollTop"), 0)
        self.assertEqual(len(self.run_command(browser.text("#gaps .left-out code")).splitlines()), 1 + 1199)

    def test_the_overview_has_the_gaps_at_its_ends(self):
        path = three_kernels().write(self.fresh())
        summary, browser = self.summary(path), self.open(path)
        browser.click("[data-name=All]")
        self.assertEqual(self.view(), [0, summary["capture_us"]])
        for time in (summary["startup_us"] / 2, summary["capture_us"] - summary["teardown_us"] / 2):
            self.assertIn("100% idle before or after the work", self.point("overview", time, 40))

    def test_a_chart_of_many_steps_keeps_the_slow_one(self):
        capture = Planted()
        for i in range(900):
            capture.kernel("k", 1000 + 20 * i + 70 * (i > 850), 80 if i == 850 else 10, i + 1)
        path = capture.write(self.fresh())
        slow = max(self.summary(path)["steps"], key=lambda step: step["duration_us"])
        self.assertIn(f"{slow['step']}: computing (us) 80", self.open(path).texts("#steps svg title"))

    def test_the_pointer_s_line_is_never_stale_and_the_wheel_scrolls_the_page(self):
        browser = self.open(three_kernels().write(self.fresh()))
        browser.look(1280, 700, "light")
        self.addCleanup(browser.devtools, "Emulation.clearDeviceMetricsOverride")
        self.assertIn("b: 400.000 us", self.point("streams", 2200, 8))
        self.assertNotIn("b:", self.point("streams", 2700, 8))
        self.mouse([5, 5])
        self.assertEqual(browser.text("[data-name=pointed]"), "")
        wheel = """return !document.querySelector("[data-name=streams] canvas").dispatchEvent(
            new WheelEvent("wheel", {deltaY: -100, clientX: 600, ctrlKey: arguments[0], cancelable: true}))"""
        before = self.view()
        self.assertEqual((browser.run(wheel, False), self.view()), (False, before))
        self.assertTrue(browser.run(wheel, True))
        self.assertTrue(before[0] < self.view()[0] < self.view()[1] < before[1])

    def test_what_a_small_share_of_the_page_leaves_out_is_said(self):
        """Inputs share the page's size, and each device of a capture has its part of that."""
        capture, folder = Planted(devices=range(60)), self.fresh() / "a sweep's runs"
        capture.device = 0
        for i in range(3000):
            capture.kernel("rare" if i == 5 else f"k{i % 7}", 1000 + 30 * i, 2 if i == 5 else 3 + i % 11, i + 1)
        path = capture.write(folder / "large")
        for i in range(19):
            three_kernels().write(folder / f"small{i}")
        browser = self.open(folder, fragment="select=1000-2000")
        said = browser.text("#timeline .left-out")
        found = re.search(r"([\d,]+) of 3,000 kernels .*? outside ([\d.]+)-([\d.]+)", said)
        missing, first, last = map(number, found.groups())
        self.assertTrue(0 < missing < 3000)
        self.assertEqual([browser.run(OPACITIES, y) for y in (38, 39)], [[0], [255]])  # a merged band keeps its height
        self.assertIn("Not narrowed", browser.text("#top_ops .left-out"))
        self.assertIn("rare", self.run_command(browser.texts("#top_ops .left-out code")[0]))
        browser.type("#top_ops input", "rare")
        browser.click("#top_ops tbody tr")
        self.assertEqual(self.facts()["duration"], "2.000 us")
        self.run_command(browser.texts("#timeline .left-out code")[0])
        self.assertIsNone(packed_devices(self.scratch / "part.html")[0]["timeline"]["tracks"][-1]["complete"])
        browser.open(f"{browser.url().partition('#')[0]}#select={first}-{last}")
        self.assert_table("top_ops", self.summary(path, f"--time={first}-{last}")["top_ops"])


if __name__ == "__main__":
    need_browser()
    main()
