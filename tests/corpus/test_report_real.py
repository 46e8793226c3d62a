"""The page of `report` for real captures and exported files, in a browser."""

from browser import need_browser
from harness import main
from report_page import PageCase, number


class RealPages(PageCase):
    def test_qwen(self):
        capture = self.unpack("corpus/real-a2-qwen-l0") / "input"
        whole, browser = self.summary(capture), self.open(capture)
        self.assertEqual(browser.texts("#findings strong"),
                         [finding["title"] for finding in self.answer("advise", capture)["findings"]])
        browser.click(".verdict a[href*=gaps]")
        gap, offset = whole["gaps"][0], browser.rows("gaps")[0]["offset_us"]
        self.assertIn("100% idle", self.point("overview", gap["offset_us"] + gap["duration_us"] / 2, 50))
        browser.click(".verdict a[href*='step=2']")
        step = self.summary(capture, "--step=2")
        for name in ("top_ops", "top_types"):
            self.assert_table(name, step[name])
        browser.click("#top_ops tbody tr")
        self.assertEqual(number(self.facts()["duration"]), step["top_ops"][0]["max_us"])

        self.open(capture, "--time", f"{offset}-26100")
        self.assertEqual(browser.texts(".verdict p")[0], "Only a window is shown: --time 25,781.850-26100.")
        browser.click("[data-name=All]")
        self.assertEqual(self.view(), [25781.85, 26100])

    def test_an_exported_job(self):
        job = next(self.unpack("field/exported").rglob("msinsight-st-4rank"))
        browser = self.open(job, fragment="device=Rank+2&select=100000-300000")
        path = self.facts("#device")["path"]
        self.assertEqual(self.summary(path)["rank"], 2)
        window = self.summary(path, "--time=100000-300000")
        for name in ("top_ops", "top_shapes", "top_collectives"):
            self.assert_table(name, window[name])
        self.assertIn(window["efficiency"][0]["name"], self.run_command(browser.text("#efficiency .left-out code")))


if __name__ == "__main__":
    need_browser()
    main(needs_shared=True)
