"""The page of `report`, in a browser."""

import json
import re

from browser import need_browser, open_page
from harness import Case, main, one
from test_summary import with_odd_names

# The share of a canvas that is drawn in the colour of computing, or in a strong red.
SHARE = """const canvas = document.querySelector("[data-name=%s] canvas");
const data = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
let count = 0;
for (let i = 0; i < data.length; i += 4) count += %s;
return count / (data.length / 4);"""


class Page(Case):
    def page(self, path, code=0):
        page = self.fresh() / "report.html"
        self.run_program("report", path, "--html", page, code=code)
        return page

    def test_a_capture(self):
        capture = with_odd_names().write(self.fresh())
        one(capture, "host/end_info").unlink()
        page = self.page(capture, code=3)
        self.assertIsNone(re.search(r"(src|href)=[\"']|url\(|https://", page.read_text()))
        browser = open_page(self, page)
        names = "[data-name=top_ops] tbody td:first-child"
        self.assertEqual([name[:11] for name in browser.texts(names)], ["=SUM(A1:A9)", "<img src=x "])
        self.assertEqual(browser.texts("img"), [])
        browser.click("[data-name=top_ops] th:first-child")
        self.assertEqual([name[0] for name in browser.texts(names)], ["<", "="])
        self.assertIn("host/end_info", browser.texts("[data-name=diagnostics] td"))

        computing = SHARE % ("activity", "data[i] === 0x2f && data[i + 2] === 0xb7")
        self.assertEqual(browser.texts("[data-name=shown]"), ["--time 100.000-220.000"])
        before = browser.run(computing)
        browser.click("[data-name='Zoom in']")
        self.assertEqual(browser.texts("[data-name=shown]"), ["--time 130.000-190.000"])
        self.assertGreater(before, 0.1)
        self.assertLess(browser.run(computing), 0.01)
        self.assertEqual(browser.errors(), [])

    def test_a_job(self):
        red = SHARE % ("heat_map", "data[i] > 200 && data[i + 1] < 140 && data[i + 3] > 0")
        for options, is_red in (({"slow_rank": 2}, True), ({}, False)):
            browser = open_page(self, self.page(self.training(ranks=4, **options)))
            self.assertEqual(browser.run(red) > 0.01, is_red)
            self.assertEqual(len(browser.texts("[data-name=link_matrix] canvas")), 1)
            self.assertIn(f"Rank {2 if is_red else 0}: Steps", browser.texts("h2"))
            self.assertIn("AI Core: frequency, MHz", browser.texts("option"))
            self.assertEqual(browser.errors(), [])

    def test_its_size_does_not_follow_the_capture_s(self):
        page = self.page(self.training(steps=10, layers=45)).read_text()
        views = json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])["views"]
        self.assertGreater(views[0]["total_slices"], 22000)
        self.assertEqual(len(views[0]["slices"]), 20000)
        self.assertLess(len(page), 1500000)


if __name__ == "__main__":
    need_browser()
    main()
