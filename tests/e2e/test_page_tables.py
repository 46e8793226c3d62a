"""What every page has, in a browser: tables that sort, filter and sum, links, and the view in the URL."""

from browser import ENTER, need_browser, open_page
from harness import SAMPLE, Case, main


def number(text):
    return float(text.replace(",", ""))


class Tables(Case):
    def setUp(self):
        super().setUp()
        self.page = self.scratch / "page.html"
        self.run_program("report", SAMPLE, "--html", self.page)
        self.operators = self.answer("summary", SAMPLE, "--top", "1000")["captures"][0]["top_ops"]
        self.browser = open_page(self, self.page)

    def test_the_keyboard_sorts_and_decimals_line_up(self):
        means = sorted(row["mean_us"] for row in self.operators)
        for expected in (means[::-1], means):
            self.browser.type("#top_ops th [data-name=mean_us]", ENTER)
            self.assertEqual([row["mean_us"] for row in self.browser.rows("top_ops")],
                             [f"{mean:,.3f}" for mean in expected])

    def test_a_filter_is_summed_and_can_be_sent_on(self):
        self.browser.type("#top_ops input", "MATMUL aclnn")
        self.browser.click("#top_ops th [data-name=name]")
        wanted = [row for row in self.operators if "matmul" in row["name"].lower()]
        self.assertTrue(1 < len(wanted) < len(self.operators))
        self.browser.open(self.browser.url())
        self.assertEqual([row["name"] for row in self.browser.rows("top_ops")],
                         sorted((row["name"] for row in wanted), key=str.lower))
        (sums,) = self.browser.rows("top_ops", "tfoot")
        for key in ("count", "total_us"):
            self.assertAlmostEqual(number(sums[key]), sum(row[key] for row in wanted), 3)
        self.assertEqual(sums["mean_us"], "")

    def test_links_lead_to_the_sections(self):
        self.assertEqual(self.browser.texts("nav a"), self.browser.texts("h2"))
        self.browser.click("nav a[href$='at=top_ops']")
        self.browser.open(self.browser.url())
        self.assertAlmostEqual(self.browser.run("return top_ops.getBoundingClientRect().top"), 0, delta=2)


if __name__ == "__main__":
    need_browser()
    main()
