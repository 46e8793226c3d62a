"""The page of `diff`, in a browser, against its JSON."""

import json
import shutil

import make_optune as made
from browser import ENTER, need_browser, open_page
from harness import ROOT, main
from planted_loop import BODY, Loop
from report_page import PageCase, number
from test_gates import Gates, ranks


def of_pair(rows, label):
    return [row for row in rows if row["label"] == label]


class DiffPageCase(PageCase):
    def compare(self, *words, code=0, fragment=""):
        """Opens the page, and gives the JSON of the same run."""
        self.file = self.fresh() / "diff.html"
        answer = self.answer("diff", *words, "--html", self.file, code=code)
        self.browser = open_page(self, self.file, fragment)
        return answer

    def assert_page(self, answer, label=None):
        """`label` is of the pair that is shown."""
        self.assertEqual(self.browser.texts(".verdict p"), answer["verdict"])
        self.assertLessEqual(set(answer["caveats"]), set(self.browser.texts(".verdict .left-out")))
        base, new, change = self.browser.texts(".figure")
        self.assertEqual([number(base), number(new)], [answer["base_us"], answer["new_us"]])
        self.assertAlmostEqual(float(change[:-1]), answer["change_percent"], delta=0.006)
        for side in answer["sides"]:
            facts = self.facts(f"[data-name={side['side']}]")
            self.assertEqual((facts["path"], facts["input"]), (side["path"], side["input"]))
        for name, rows in (("pairs", answer["pairs"] if len(answer["pairs"]) > 1 else []),
                           ("totals", of_pair(answer["pair_totals"], label)),
                           ("steps", of_pair(answer["steps"], label)), ("operators", answer["operators"])):
            if rows:
                self.assert_table(name, rows)
            else:
                self.assertEqual(self.browser.texts(f"#{name} table"), [])


class Page(DiffPageCase, Gates):
    def test_two_captures_with_a_gate_and_steps_that_were_set_aside(self):
        slower = [("mm", 900), ("add", 100), ("fused", 200)]
        answer = self.compare(self.job(Loop([3] + [1] * 13, marked=True)),
                              self.job(Loop([1] * 6 + [2] + [1] * 5, marked=True, body=slower, first_step=1001)),
                              "--fail-above=5", code=4)
        self.assert_page(answer)
        self.assertEqual(self.browser.texts("h2"),
                         ["Before and after", "Totals, per step", "Steps", "Operators, per step"])
        self.assertEqual(self.facts("[data-name=change]")["gate"], "failed")
        self.assertEqual(self.facts("[data-name=new]")["source of steps"], "marks in the device's time")
        self.assertEqual([list(answer["steps"][i].values())[:-1] for i in (0, 6, 13)], [
            [1, 1, 1001, 3020, 1220, -1800, -59.6, "warm-up", ""],
            [7, 7, 1007, 1020, 2420, 1400, 137.25, "", "outlier"],
            [14, 14, None, 1020, None, None, None, "", None]])
        self.assertEqual(self.browser.texts("#steps circle"), [
            f"{step['place']}: {side} (us) {step[f'{side}_us']:,.0f}"
            for side in ("base", "new") for step in answer["steps"] if step[f"{side}_set_aside"] == ""])
        self.assertIn("estimates", self.browser.text("#operators .hint"))
        widths = self.browser.run(
            "return [...document.querySelectorAll('#operators .beside i')].map(bar => parseFloat(bar.style.width))")
        times = [op[key] for op in answer["operators"] if op["change_us"] for key in ("base_us", "new_us")]
        self.assertEqual([round(width) for width in widths], [round(100 * time / max(times)) for time in times])
        self.assertEqual(self.browser.texts("#totals td.worse")[:2], ["+200.000", "+20.00"])

    def test_a_change_within_the_noise_has_no_colour(self):
        base = self.job(Loop([1, 1.04, 0.96], marked=True))
        for factors, coloured in (([1.01, 1.05, 0.97], 0), ([1.5, 1.54, 1.46], 1)):
            self.compare(base, self.job(Loop(factors, marked=True)))
            self.assertEqual(len(self.browser.texts(".figure.worse")), coloured)
            self.assertEqual("includes 0" in self.browser.text("[data-name=change]"), not coloured)

    def test_filters_orders_and_sums_come_back_from_the_address(self):
        self.compare(self.job(Loop([1] * 2, marked=True)), self.job(Loop([1.5] * 2, marked=True)))
        self.browser.type("#operators input", "m slower")
        self.browser.type("#operators th [data-name=base_us]", ENTER + ENTER)
        self.browser.open(self.browser.url())
        self.assertEqual([row["name"] for row in self.browser.rows("operators")], ["norm", "mm"])
        (total,) = self.browser.rows("operators", "tfoot")
        self.assertEqual([total[key] for key in ("base_us", "change_us", "change_percent")],
                         ["900.000", "+450.000", ""])

    def test_a_job_against_its_summary_opens_on_the_worst_rank(self):
        answer = self.compare(self.saved(self.job(*ranks([1, 1, 1, 1]))), self.job(*ranks([1.1, 1.3, 0.9])))
        self.assert_page(answer, "rank 1")
        self.assertEqual([side["input"] for side in answer["sides"]], ["saved summary", "raw capture"])
        self.assertEqual([row | {"label": "rank 1"} for row in answer["totals"]],
                         of_pair(answer["pair_totals"], "rank 1"))
        self.assert_says(self.browser.text(".verdict .left-out"), "Left out", "rank 3")
        self.assertEqual(self.browser.rows("operators", "tfoot"), [])  # they are of different ranks
        self.browser.click("#pairs tbody tr:last-child")
        self.browser.open(self.browser.url())
        self.assert_page(answer, "rank 2")
        self.browser.click("#chosen-pair option:first-child")
        self.assertEqual(self.browser.texts("#steps h2"), ["Steps of rank 0"])

    def test_a_pair_of_a_sweep_narrows_the_operators(self):
        answer = self.compare(self.folder(b1=Loop([1] * 6), b16=Loop([2] * 6)),
                              self.folder(b1=Loop([1.1] * 6), b16=Loop([3] * 6, marked=True)))
        self.assert_page(answer, "b16")
        self.assertEqual([(pair["base_step_source"], pair["new_step_source"]) for pair in answer["pairs"]],
                         [("inferred", "inferred"), ("inferred", "device")])
        self.assert_verdict(answer, "different sources in b16", "inferred for the base", "device for the new")
        self.assert_says(self.browser.text("#steps .hint"), "base side: inferred", "new side: marks in")
        self.browser.click("#pairs tbody tr:first-child")
        self.assert_table("steps", of_pair(answer["steps"], "b1"))
        self.assert_table("operators", of_pair(answer["operators"], "b1"))
        self.browser.click("[data-name='Show all pairs']")
        self.assert_page(answer, "b16")

    def test_sides_without_a_rank_in_common_show_their_means(self):
        answer = self.compare(self.job(*ranks([1, 2])), self.job(*ranks([0, 0, 2, 4])))
        self.assert_page(answer)
        self.assertEqual({(step["base_us"], step["new_us"]) for step in answer["steps"]}, {(1520, 3020)})

    def test_no_steps_and_a_damaged_input_are_said(self):
        base, new = self.job(Loop([1])), self.job(Loop([2]))
        with next(new.rglob("stars_soc.data*_0")).open("ab") as stream:
            stream.write(b"cut")
        self.assert_page(self.compare(base, new, "--fail-op-above=500", code=3))
        self.assertIn("no like steps", self.browser.text("#steps p"))
        self.assert_says(self.browser.text(".verdict .left-out"), "new side", "damaged")
        self.assertIn("stars_soc", self.browser.rows("problems")[0]["message"])

    def test_a_summary_of_the_first_release_does_not_say_where_its_steps_came_from(self):
        saved = ROOT / "tests/stored/summary-v1.json"
        answer = self.compare(saved, saved)
        self.assert_page(answer, answer["pairs"][0]["label"])
        self.assertEqual(self.facts("[data-name=base]")["source of steps"], "not recorded")

    def test_kernels_that_a_side_does_not_list_are_unknown(self):
        times = self.fresh()
        (times / "step_trace_time.csv").write_text(
            "Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble\n"
            "1,900,0,0,0,100,1000,0\n")
        answer = self.compare(self.job(Loop([1], marked=True)), times)
        self.assert_page(answer)
        self.assertEqual(list(answer["totals"][-1].values()), ["kernels", 1000, None, None, None])
        self.assert_page(self.compare(times, times))
        self.assertIn("Neither side", self.browser.text("#operators p"))

    def test_tuning_files(self):
        sides = [self.fresh() / "visualize_data.bin" for _ in range(2)]
        for path, duration in zip(sides, (20.0, 23.0)):
            path.write_bytes(made.container({made.BASIC: made.basic(duration=duration)}))
        self.assert_page(self.compare(*sides))
        self.assertEqual(self.browser.texts("h2"), ["Before and after", "Operators"])

    def test_text_from_a_capture_stays_text(self):
        markup, folder = "</script><img src=x onerror=alert(1)>", "<img src=x> &#'\""
        sides = [self.folder(**{folder: Loop([factor] * 6, body=[(markup, 50), *BODY]), "plain": Loop([1] * 6)})
                 for factor in (1, 2)]
        answer = self.compare(*sides, "--fail-above=5", code=4)
        self.assert_page(answer, folder)
        self.browser.click("#pairs tbody tr:first-child")
        self.browser.open(self.browser.url())
        self.assertEqual(self.browser.texts("#operators h2"), [f"Operators of {folder}, per iteration"])
        self.assertIn(markup, self.browser.texts(".beside .text"))
        self.assertEqual(self.browser.texts("img"), [])

    def enlarged(self, change):
        """A saved summary, whose name needs quoting."""
        summary = self.answer("summary", self.job(*ranks([1], steps=2)))
        summary["captures"] = change(summary["captures"][0])
        path = self.fresh() / "it's large.json"
        path.write_text(json.dumps(summary))
        return path

    def test_rows_beyond_the_limit_are_said_with_a_command_that_shows_them(self):
        path = self.enlarged(lambda capture: [capture | dict(
            steps=[capture["steps"][0] | dict(step=i) for i in range(10100)],
            top_shapes=[capture["top_shapes"][0] | dict(name=f"k{i}") for i in range(10002)])])
        self.compare(path, path, "--step=1-10050", "--fail-above=5")
        for name, count in (("steps", 10050), ("operators", 10002)):
            self.assert_says(self.browser.text(f"#{name} .left-out"), "10,000", f"of {count:,}")
            rows = self.run_command(self.browser.text(f"#{name} code") + " --format csv")
            self.assertEqual(len(rows.splitlines()), 1 + count)

    def test_the_worst_of_very_many_ranks_is_on_the_page(self):
        sides = [self.enlarged(lambda capture: [capture | dict(
            rank=rank, device=rank, steps=[step | dict(free_us=idle * (rank == 1002)) for step in capture["steps"]])
            for rank in range(1003)]) for idle in (0, 500)]
        self.assert_page(self.compare(*sides, fragment="pair=rank+1001"), "rank 1002")
        self.assert_says(self.browser.text("#totals .left-out"), "1,001 of the 1,003 pairs", "not those of rank 1001")
        self.assertIn("rank 1001", self.run_command(self.browser.text("#totals code")))

    def test_an_input_is_never_replaced_and_a_refusal_writes_nothing(self):
        saved = self.saved(self.job(Loop([1])))
        before, page = shutil.copy(saved, self.scratch / "copy"), self.scratch / "diff.html"
        self.run_program("diff", saved, saved, "--html", saved, code=1)
        self.assertEqual(saved.read_bytes(), before.read_bytes())
        self.run_program("diff", saved, self.fresh(), "--html", page, code=1)
        self.run_program("diff", saved, saved, "--table=none", "--html", page, code=2)
        self.assertFalse(page.exists())


if __name__ == "__main__":
    need_browser()
    main()
