"""The pages of `op` and `diff` on real files, in a browser, against the commands' JSON."""

import shutil

from browser import need_browser
from harness import main, one
from test_diff_page import DiffPageCase
from test_op_page import OpPageCase

LANES = """return [...document.querySelectorAll("#pipes g")].map(lane => {
  const [whole, ...stretches] = lane.querySelectorAll("rect");
  const share = rect => rect.width.baseVal.value / whole.width.baseVal.value;
  return [lane.textContent,
    stretches.map(rect => [rect.getAttribute("fill"), share(rect), +rect.getAttribute("opacity")])];
});"""
BUSY, WAITING = "#2f6fb7", "#e58b2a"


class Op(OpPageCase):
    def setUp(self):
        super().setUp()
        self.root = self.unpack("field/optune")

    def test_each_operator_has_its_tables_and_says_what_it_lacks(self):
        operators = self.show(self.root)
        self.assertEqual([operator["no_roofline"] is None for operator in operators].count(True), 1)
        for place, operator in enumerate(operators, 1):
            self.browser.click(f"#chosen-operator option:nth-child({place})")
            self.assert_operator(operator)
            self.assert_says(self.browser.text(".verdict p"), "lacks", "source")  # no public file has any
            self.assertEqual(self.browser.texts("#listing"), [])

    def test_each_pipe_is_drawn_as_busy_as_it_was(self):
        """A stretch's opacity is its share of busy time, rounded up to a ninth."""
        (operator,) = self.show(one(self.root, "**/simulator"))
        pipes = {f"{row['core']} {row['pipe']}": row for row in operator["timeline"]["pipes"]}
        slowest = max(operator["timeline"]["cores"], key=lambda core: core["duration_us"])["core"]
        self.assertEqual(self.browser.texts(".lane"), [name for name in pipes if name.startswith(slowest)])
        self.browser.click("#pipes option:first-child")
        lanes = dict(self.browser.run(LANES))
        self.assertEqual((list(lanes), len(lanes)), (list(pipes), 64))
        for name, stretches in lanes.items():
            for colour, key in ((BUSY, "busy_us"), (WAITING, "wait_us")):
                times = [(share * operator["duration_us"], (opacity - 0.2) / 0.8)
                         for fill, share, opacity in stretches if fill == colour]
                self.assertLessEqual(sum(time * (level - 1 / 9) for time, level in times) - 0.002, pipes[name][key])
                self.assertGreaterEqual(sum(time * level for time, level in times) + 0.002, pipes[name][key])

    def test_a_cache_whose_counts_are_all_zero_has_no_map(self):
        (operator,) = self.show(one(self.root, "**/*Hamming*"))
        self.assert_operator(operator)
        self.assertEqual(self.facts("#cache"), {"lines": "16,384", "lines used": "0", "hits": "0", "misses": "0"})
        self.assertIn("no hit or miss", self.browser.text("#cache .hint"))
        self.assertEqual(self.browser.texts("canvas"), [])

    def test_every_point_of_the_roofline_is_on_one_of_its_charts(self):
        (operator,) = self.show(one(self.root, "**/roofline_data.bin"))
        for place, chart in enumerate(self.browser.texts("#roofline option"), 1):
            self.browser.click(f"#roofline option:nth-child({place})")
            points = [row for row in operator["details"]["roofline"] if row["chart"] == chart]
            drawn = [f"{row['route']}: {round(100 * row['ratio'], 1):g}% of its {row['limit']} roof"
                     for row in points if row["ops_per_byte"] and row["tera_ops_per_s"]]
            self.assertEqual(self.browser.texts("#roofline circle"), drawn)
            self.assertEqual("Only the table has" in self.browser.text("#roofline .hint"), len(drawn) < len(points))


class Diff(DiffPageCase):
    def test_a_sweep(self):
        sweep, sides = self.unpack("field/sweep"), [self.fresh(), self.fresh()]
        for side, kind in zip(sides, ("torch", "ascendc")):
            for size in ("b1", "b64"):
                shutil.move(one(sweep, f"**/relu/{kind}_{size}"), side / size)
        self.assert_page(self.compare(*sides, "--fail-above=5", code=4), "b64")
        self.assertEqual(self.facts("[data-name=new]")["source of steps"], "inferred from repeating kernels")

    def test_exported_jobs(self):
        root = self.unpack("field/exported")
        answer = self.compare(*(one(root, f"**/msinsight-db-{level}") for level in ("l0", "l1")))
        self.assert_page(answer, "rank 0")
        self.assertEqual([side["step_source"] for side in answer["sides"]], ["framework"] * 2)
        self.assert_says(self.browser.text(".verdict .left-out"), "Warning", "level 0")

    def test_a_folder_of_msprof_op_against_its_own_file(self):
        folder = one(self.unpack("field/optune"), "**/*Hamming*")
        answer = self.compare(folder, one(folder, "**/visualize_data.bin"))
        self.assert_page(answer)
        self.assertEqual((answer["metric"], answer["base_us"]), ("duration_us", 152.3))


if __name__ == "__main__":
    need_browser()
    main(needs_shared=True)
