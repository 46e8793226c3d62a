"""On the page of `report`, each answer leads to the next, and agrees with the commands."""

import json

from browser import ENTER, ESCAPE, need_browser
from harness import SAMPLE, main, one, since_start
from report_page import PLACE, PageCase, number
from test_attribution import training_step


class Run(PageCase):
    def setUp(self):
        super().setUp()
        self.path = self.generate("make_framework.py", layout="torch", seed=1, source=one(self.training(), "PROF_*"))
        self.whole = self.summary(self.path)
        self.open(self.path)

    def test_the_tables_and_their_pictures(self):
        browser = self.browser
        for name in ("steps", "top_ops", "top_shapes", "top_collectives", "framework_ops", "lines",
                     "efficiency", "peak_share", "memory", "memory_holders", "gaps"):
            self.assert_table(name, self.whole[name])
        rated = [row for row in self.whole["efficiency"] if row["flops"]]
        dots = browser.texts(".roofline circle")
        self.assertEqual(len(dots), len(rated))
        self.assertAlmostEqual(number(dots[0].split(": ")[1]), rated[0]["tflops"], 2)
        self.assertEqual(browser.rows("peak_share", "tfoot"), [])  # its first row is the whole already
        self.assertEqual(browser.rows("sequences", "tfoot"), [])  # they overlap
        peak = self.whole["memory"][0]
        words = browser.texts(".memory circle")[0].split(": ")[2].split(" at ")
        self.assertEqual(list(map(number, words)), [peak["allocated_mb"], peak["allocated_offset_us"]])

    def test_a_step_and_a_selection_narrow_the_tables(self):
        browser = self.browser
        browser.type("#steps tbody tr:nth-child(2)", ENTER)
        step = self.summary(self.path, "--step", self.whole["steps"][1]["step"])
        for name in ("top_ops", "top_types", "top_shapes", "top_collectives"):
            self.assert_table(name, step[name])
        self.assertIn(f"{step['lines'][0]['self_us']:.3f}", self.run_command(browser.text("#lines .left-out code")))
        first, last = self.view()
        self.mouse(self.place("overview", 0.8 * first + 0.2 * last, 10), "down",
                   self.place("overview", 0.3 * first + 0.7 * last, 10), "up")
        option = browser.texts("[data-name=shown] code")[1].split()
        self.assertAlmostEqual(self.share(float(option[1].split("-")[0])), 0.2, 2)
        browser.open(browser.url())
        self.assertEqual(self.view(), [first, last])
        self.assert_table("top_ops", self.summary(self.path, *option)["top_ops"])
        browser.type("#lanes", ESCAPE)
        self.assert_table("top_ops", self.whole["top_ops"])

    def test_a_kernel_shows_its_shapes_counters_and_launcher(self):
        browser, export, top = self.browser, self.export(self.path), self.whole["top_ops"][0]
        row = max((row for row in export.rows("op_summary") if row["Op Name"] == top["name"]),
                  key=lambda row: float(row["Task Duration(us)"]))
        browser.click("#top_ops tbody tr")
        facts, start = self.facts(), since_start(row["Task Start Time(us)"])
        self.assertEqual([number(facts[key]) for key in ("start", "duration")], [start, top["max_us"]])
        self.assertEqual([facts["input shapes"], facts["input types"]],
                         [row["Input Shapes"].strip('"'), row["Input Data Types"]])
        self.assertEqual(facts["aic mac ratio"], f"{float(row['aic_mac_ratio']):.3f}")
        self.assertAlmostEqual(number(facts["aic mte2 time (us)"]), float(row["aic_mte2_time(us)"]), 2)
        self.assertIn(facts["launched by"], [op["name"] for op in self.whole["framework_ops"]])
        browser.type("#lanes", ESCAPE)
        self.mouse(self.place("streams", start + top["max_us"] / 2, 8), "down", "up")
        self.assertEqual(self.facts(), facts)
        browser.click("[data-name='Show its operator']")
        self.assertEqual(browser.text(".details h3"), facts["launched by"])
        self.assertLess(number(self.facts()["start"]), start)
        self.assertRegex("; ".join(self.lanes("host")), f"thread {self.facts()['thread']}: ops.*: calls")

    def test_every_kind_of_row_leads_to_the_timeline(self):
        browser = self.browser
        for name in ("top_types", "top_shapes", "top_collectives", "lines", "ranges", "sequences", "efficiency",
                     "counters", "top_apis", "memory_holders", "framework_ops", "memory", "gaps"):
            before = browser.url()
            browser.run("document.querySelector(`#${arguments[0]} tbody tr`).click()", name)
            self.assertNotEqual(browser.url(), before, name)
            self.assertNotIn("no place", browser.text(f"#{name} .hint"), name)
        gap = self.whole["gaps"][0]
        self.assertAlmostEqual(self.share(gap["offset_us"] + gap["duration_us"] / 2), 0.5, 2)
        browser.send("/back")
        browser.wait()
        self.assertAlmostEqual(self.share(self.whole["memory"][0]["allocated_offset_us"]), 0.5, 2)
        browser.click("#memory_holders tbody tr:nth-child(2)")
        self.assertEqual(browser.text(".details h3"), self.whole["memory_holders"][1]["name"])


class Job(PageCase):
    def test_ranks_can_be_chosen_and_compared(self):
        job = self.training(ranks=4, slow_rank=2)
        ranks = {each["rank"]: each for each in self.answer("summary", job)["captures"]}
        cluster, browser = self.answer("cluster", job), self.open(job)
        self.assertEqual(self.facts("#device")["path"], ranks[2]["path"])
        self.assert_table("ranks", cluster["ranks"])
        corner = browser.run(PLACE, "#heat_map canvas", 0, 0, 0)
        self.mouse([corner[0] + 200, corner[1] + 20 + 2 * 22 + 10])
        (cell,) = [row for row in cluster["steps"] if (row["rank"], row["step"]) == (2, 2)]
        self.assertAlmostEqual(float(browser.text("#heat_map .pointed").split()[-1][:-1]),
                               cell["computing_diff_percent"], delta=0.06)
        self.mouse([corner[0] + 200, corner[1] + 20 + 22 + 10], "down", "up")
        self.assertEqual(self.facts("#device")["path"], ranks[1]["path"])
        self.assert_table("top_ops", self.summary(ranks[1]["path"], "--step=2")["top_ops"])
        browser.click("#beside option:nth-child(3)")
        browser.open(browser.url())
        self.assertEqual(browser.texts(".pane h3"), ["Rank 1", "Rank 2"])
        gap = ranks[2]["steps"][1]
        self.assertIn(f"step 2: {gap['duration_us'] / 1000:.1f}", self.point_below(since_start(gap["start_us"]) + 9000))

    def test_the_heat_map_opens_on_the_cause_and_links_have_their_bandwidth(self):
        job = self.scratch / "job"
        job.mkdir()
        whole = self.answer("summary", self.training(ranks=4))
        for summary in whole["captures"]:
            for step in summary["steps"] if summary["rank"] == 1 else []:
                step.update(free_us=step["free_us"] + 3000, communication_us=step["communication_us"] - 3000)
            (job / f"{summary['rank']}.json").write_text(json.dumps(whole | dict(captures=[summary])))
        files = sorted(job.iterdir())
        cluster, browser = self.answer("cluster", *files), self.open(*files)
        self.assertEqual([rank["cause"] for rank in cluster["ranks"]], ["", "late host", "", ""])
        self.assertEqual(browser.run("return heat_map.querySelector('select').value"), "idle")
        x, y = browser.run(PLACE, "#link_matrix canvas", 0, 0, 0)
        self.mouse([x + 200, y + 30])
        link = min((row for row in cluster["links"] if (row["source"], row["destination"]) == (0, 1)),
                   key=lambda row: row["diff_percent"])
        self.assertEqual(browser.text("#link_matrix .pointed"), f"rank 0, to 1: GB/s {link['bandwidth_gb_per_s']:.1f}")

    def test_marks_have_a_lane_and_the_keyboard_moves_about(self):
        run = training_step()
        run.capture.mstx("epoch", 2, 380, 1)
        browser = self.open(run.write(self.fresh()))
        self.assertIn("epoch: 378.000 us", self.point("host", 150, 8))
        browser.type("#lanes", "...")
        self.assertEqual((browser.text(".details h3"), self.facts()["launched by"]), ("mm_grad", "MmBackward0"))
        first, last = self.view()
        browser.type("#lanes", "ww")
        self.assertAlmostEqual(self.view()[1] - self.view()[0], 0.49 * (last - first), 2)
        first, last = self.view()
        browser.type("#lanes", "d")
        self.assertAlmostEqual(self.view()[0], first + (last - first) / 5, 2)

    def point_below(self, time):
        x, _ = self.place("overview", time, 0)
        y = self.browser.run("const canvas = document.querySelector('.pane + .pane canvas');"
                             "canvas.scrollIntoView({block: 'nearest'}); return canvas.getBoundingClientRect().top")
        self.mouse([x, round(y) + 8])
        return self.browser.text("[data-name=pointed]")

    def test_findings_come_first_and_lead_to_their_place(self):
        job = self.training(ranks=2, slow_rank=1)
        findings, browser = self.answer("advise", job)["findings"], self.open(job)
        self.assertEqual(browser.texts("h2")[0], "What to change")
        self.assertEqual(browser.texts("#findings strong"), [finding["title"] for finding in findings])
        browser.click("#findings li a")
        first, last = (float(time[:-2]) for time in findings[0]["look"].split()[1].split("-"))
        self.assertEqual([round(self.share(time), 2) for time in (first, last)], [0.25, 0.75])
        self.assertEqual(self.facts("#device")["path"], findings[0]["path"])

    def test_modules_of_an_exported_timeline_lead_to_their_longest_kernel(self):
        events = self.export(training_step()).trace()
        (linear,) = (event for event in events if event["name"] == "aten::linear")
        path = self.scratch / "trace_view.json"
        path.write_text(json.dumps([*events, linear | dict(name="nn.Module: Linear_3", cat="python_function", dur=40,
                                                           args={"Python id": 1, "Python parent id": 0})]))
        summary, browser = self.summary(path), self.open(path)
        for name in ("modules", "module_types"):
            self.assert_table(name, summary[name])
            browser.click(f"#{name} tbody tr")
            self.assertEqual((browser.text(".details h3"), self.facts()["module"]), ("mm_grad", "Linear_3"))
            browser.type("#lanes", ESCAPE)

    def test_a_saved_summary_has_tables_and_says_that_it_has_no_timeline(self):
        saved = self.scratch / "saved.json"
        saved.write_text(self.run_program("summary", SAMPLE, "--format=json").stdout)
        self.assertIn("no timeline", self.open(saved).text("#timeline"))
        self.assert_table("top_ops", self.summary(saved)["top_ops"])


if __name__ == "__main__":
    need_browser()
    main()
