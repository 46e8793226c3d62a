"""The page of `op`, in a browser."""

import make_optune as made
from browser import need_browser, open_page
from harness import main
from test_op_views import OpCase


class Page(OpCase):
    def open(self, blocks):
        page = self.scratch / "page.html"
        self.run_program("op", self.write(made.container(blocks)), "--html", page)
        return open_page(self, page)

    def test_every_picture_is_drawn(self):
        browser = self.open(made.every_block())
        self.assertIn("memory bound", browser.texts(".verdict p")[1])
        self.assertEqual(browser.texts("[data-name=roofline_plot] circle"),
                         ["route 0: 85% of its memory roof", "route 1: 17% of its compute roof"])
        widths = browser.run("return [...document.querySelectorAll('.bar')].map(bar => bar.width.baseVal.value)")
        self.assertEqual([round(95 * width / widths[0]) for width in widths], [95, 60, 25])
        self.assertEqual(browser.texts("[data-name=listing] td:last-child"), made.KERNEL_TEXT.splitlines())
        self.assertEqual(browser.texts("[data-name=listing] th")[1], "cycles")
        self.assertEqual(dict(zip(browser.texts("dt"), browser.texts("dd")))["soc"], "Ascend910B4")
        self.assertEqual(browser.texts(".hot td:first-child"), ["7", "11", "12", "18", "19"])
        pixels = browser.run("const pixels = document.querySelector('canvas').getContext('2d');"
                             "return [70, 200, 0].map(i => pixels.getImageData(i % 64, i >> 6, 1, 1).data[0])")
        self.assertEqual(pixels, [229, 47, 238])  # the red of a miss, a hit and an unused line
        self.assertEqual(len(browser.texts(".lane")), 6)
        browser.click("[data-name=pipe_chart] option:last-child")
        self.assertEqual(browser.texts(".lane"), [f"core1.veccore0 {pipe}" for pipe in ("MTE2", "SCALAR", "VECTOR")])
        self.assertEqual(browser.errors(), [])

    def test_many_cores_open_on_the_slowest(self):
        events = [made.event("A", 0, 9 if i == 7 else 1, core=f"core{i}.veccore0") for i in range(50)]
        self.assertEqual(self.open({made.TIMELINE: made.trace(events)}).texts(".lane"), ["core7.veccore0 VECTOR"])

    def test_markup_stays_text_and_empty_figures_draw(self):
        markup = "</script><img src=x onerror=alert(1)>"
        browser = self.open({made.BASIC: made.basic(markup), made.SOURCE: markup,
                             made.TIMELINE: made.trace([made.event(markup, 0, 0, markup)]),
                             made.ROOFLINE: made.roofline((0, 0), ("NA", None)),
                             made.CACHE: {"Cacheline Records": [made.cache_line(0, 0, 0)]}})
        self.assertEqual(browser.texts("h1") + browser.texts("[data-name=listing] td:last-child"), [markup, markup])
        self.assertEqual(browser.texts("img"), [])
        self.assertIn("0 of 1 cache lines", browser.texts("[data-name=cache_map] .hint")[0])
        self.assertEqual(browser.errors(), [])


if __name__ == "__main__":
    need_browser()
    main()
