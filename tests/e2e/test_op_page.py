"""The page of `op`, in a browser."""

import make_optune as made
from browser import ENTER, need_browser, open_page
from harness import main, one
from report_page import PageCase, number
from test_op_views import OpCase

FOR_SCRIPTS = {"block_durations", "block_load", "block_memory", "block_counters", "core_counters"}


class OpPageCase(PageCase):
    def show(self, path, code=0):
        """Opens the page, and gives the operators of the same run's JSON."""
        page = self.fresh() / "page.html"
        operators = self.answer("op", path, "--html", page, code=code)["operators"]
        self.browser = open_page(self, page)
        return operators

    def assert_operator(self, operator):
        """The page has its verdict, each of its tables and no other, and a link to each part."""
        self.assertEqual(self.browser.texts(".verdict p"), operator["verdict"])
        tables = {name: rows for view in operator["views"] for name, rows in operator[view].items()
                  if rows and name not in FOR_SCRIPTS}
        parts = self.browser.run("return [...document.querySelectorAll('section')].map(section => section.id)")
        self.assertEqual(set(parts) - {"operators", "listing", "problems"}, {*tables, "roofline"})
        self.assertEqual(self.browser.run("return [...document.querySelectorAll('nav a')]"
                                          ".map(link => new URLSearchParams(link.hash.slice(1)).get('at'))"), parts)
        self.assertEqual(self.browser.texts("#roofline > p"), [operator["no_roofline"]] * ("roofline" not in tables))
        for name, rows in tables.items():
            if name == "cache":
                self.assertEqual([number(text) for text in self.facts("#cache").values()],
                                 [value for value in rows[0].values() if value is not None])
            else:
                self.assert_table(name, rows)


class Page(OpPageCase, OpCase):
    def open(self, blocks):
        (self.shown,) = self.show(self.write(made.container(blocks)))
        return self.browser

    def test_every_picture_is_drawn(self):
        browser = self.open(made.every_block())
        self.assert_operator(self.shown)
        self.assertIsNone(self.shown["no_roofline"])
        self.assertIn("memory bound", browser.texts(".verdict p")[1])
        self.assertEqual(browser.texts("#roofline circle"),
                         ["route 0: 85% of its memory roof", "route 1: 17% of its compute roof"])
        widths = browser.run("return [...document.querySelectorAll('.bar')].map(bar => bar.width.baseVal.value)")
        self.assertEqual([round(95 * width / widths[0]) for width in widths], [95, 60, 25])
        self.assertEqual(browser.texts("#listing td:last-child"), made.KERNEL_TEXT.splitlines())
        self.assertEqual(browser.texts("#listing th")[1], "cycles")
        self.assertEqual(dict(zip(browser.texts("dt"), browser.texts("dd")))["soc"], "Ascend910B4")
        self.assertEqual(browser.texts(".hot td:first-child"), ["7", "11", "12", "18", "19"])
        self.assertEqual({int(line): number(cycles) for line, cycles in zip(
            browser.texts(".hot td:first-child"), browser.texts(".hot td:nth-child(2)"))},
            {row["line"]: row["cycles"] for row in self.shown["source"]["lines"]})
        self.assertEqual(browser.rows("lines", "tfoot") + browser.rows("cores", "tfoot"), [])
        self.mouse(browser.run("const canvas = document.querySelector('canvas'); canvas.scrollIntoView();"
                               "const {left, top, width} = canvas.getBoundingClientRect();"
                               "return [left + width * 6.5 / 64, top + width * 1.5 / 64].map(Math.round)"))
        self.assertEqual(browser.text(".pointed"), "line {line}: hits {hits}, misses {misses}".format(
            **self.shown["cache"]["cache_lines"][0]))
        pixels = browser.run("const pixels = document.querySelector('canvas').getContext('2d');"
                             "return [70, 200, 0].map(i => pixels.getImageData(i % 64, i >> 6, 1, 1).data[0])")
        self.assertEqual(pixels, [229, 47, 0])  # the red of a miss, a hit and an unused line
        self.assertEqual(len(browser.texts(".lane")), 6)
        browser.click("#pipes option:last-child")
        browser.click("nav a[href$='at=listing']")
        browser.open(browser.url())
        self.assertLess(abs(browser.run("return document.getElementById('listing').getBoundingClientRect().top")), 1)
        self.assertEqual(browser.texts(".lane"), [f"core1.veccore0 {pipe}" for pipe in ("MTE2", "SCALAR", "VECTOR")])
        self.assertEqual(browser.errors(), [])

    def test_many_cores_open_on_the_slowest(self):
        events = [made.event("A", 0, 9 if i == 7 else 1, core=f"core{i}.veccore0") for i in range(50)]
        self.assertEqual(self.open({made.TIMELINE: made.trace(events)}).texts(".lane"), ["core7.veccore0 VECTOR"])

    def test_why_there_is_no_roofline(self):
        basic = made.container({made.BASIC: made.basic()})
        for name, data, code, why in (
                ("a.bin", basic, 0, "The file has no roofline block"),
                ("b.bin", basic + made.container({made.ROOFLINE: made.roofline()}), 0, "holds no point"),
                ("c.bin", basic + b"cut", 3, "is damaged"),
                ("trace.json", made.encode(made.timeline()), 0, "A trace holds no roofline")):
            path = self.fresh() / name
            path.write_bytes(data)
            (operator,) = self.show(path, code)
            self.assertIn(why, self.browser.text("#roofline p"))
            self.assert_operator(operator)
            self.assertEqual(len(self.browser.texts("#problems tbody tr")), code == 3)

    def test_several_operators_are_shown_one_at_a_time(self):
        folder = self.fresh()
        for i in range(52):
            (folder / f"{i:02}.bin").write_bytes(made.container({made.BASIC: made.basic(duration=20.0 + (i == 7))}))
        operators = self.show(folder)
        self.assert_operator(operators[7])
        self.browser.click("#operators tbody tr:nth-child(3)")
        self.browser.open(self.browser.url())
        self.assert_operator(operators[2])
        self.browser.type("#operators tbody tr:last-child", ENTER)
        self.assert_says(self.browser.text("#operators .left-out"), "first 50 of 52")
        self.assert_says(self.browser.text("#operators .left-out"), "does not have", "51.bin")
        self.assertIn("51.bin", self.run_command(self.browser.text("#operators code")))

    def test_what_is_left_out_is_said_with_a_command_that_shows_it(self):
        events = [made.event("A", 0, 1, core=f"core{i}.veccore0") for i in range(1001)]
        browser = self.open({made.TIMELINE: made.trace(events), made.SOURCE: "\n" * 50000 + "last"})
        self.assertEqual([text.count("first 1,000 of 1,001") for text in browser.texts("#pipes .left-out")], [1, 1])
        self.assertIn("core1000.", self.run_command(browser.texts("#pipes code")[0]))
        self.assertIn("50,000 lines", browser.text("#listing .left-out"))
        self.run_command(browser.text("#listing code"))
        self.assertTrue(one(self.scratch, "unpacked/source/*").read_text().endswith("last"))

    def test_markup_stays_text_and_empty_figures_draw(self):
        markup = "</script><img src=x onerror=alert(1)>"
        browser = self.open({made.BASIC: made.basic(markup), made.SOURCE: markup,
                             made.TIMELINE: made.trace([made.event(markup, 0, 0, markup)]),
                             made.ROOFLINE: made.roofline((0, 0), ("NA", None)),
                             made.CACHE: {"Cacheline Records": [made.cache_line(0, 0, 0)]}})
        self.assertEqual(browser.texts("h1") + browser.texts("#listing td:last-child"), [markup, markup])
        self.assertEqual(browser.texts("img"), [])
        self.assertIn("no hit or miss for the 1 cache line", browser.text("#cache .hint"))
        self.assertEqual(browser.errors(), [])


if __name__ == "__main__":
    need_browser()
    main()
