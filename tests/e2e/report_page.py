"""What the tests of `report`'s page share."""

import base64
import json
import re
import shlex
import zlib

from browser import open_page
from harness import Case

LABELS = 140  # pixels, left of a timeline's plot
COMPUTING, IDLE = [0x2f, 0x6f, 0xb7, 255], [0x9a, 0xa7, 0xb4, 255]
PLACE = """const [selector, share, y, labels] = arguments, canvas = document.querySelector(selector);
canvas.scrollIntoView({block: "nearest"});
const box = canvas.getBoundingClientRect();
return [Math.round(box.left + labels + share * (box.width - labels)), Math.round(box.top + y)];"""
COLUMN = """const [selector, share, from, to, labels] = arguments, canvas = document.querySelector(selector);
const data = canvas.getContext("2d").getImageData(labels + share * (canvas.width - labels), from, 1, to - from).data;
return Array.from({length: to - from}, (_, i) => [...data.slice(4 * i, 4 * i + 4)]);"""


def number(text):
    return float(text.split()[0].replace(",", ""))


def packed_devices(page):
    """The JSON of each device, without the slices that it points to."""
    views = json.loads(re.search(r'type="application/json">(.*?)</script>', page.read_text(), re.S)[1])["views"]
    (view,) = [view for view in views if view["type"] == "device"]
    return [json.loads(zlib.decompress(base64.b64decode(device["packed"])).partition(b"\n")[0])
            for device in view["devices"]]


class PageCase(Case):
    def page(self, *words, code=0):
        page = self.fresh() / "report.html"
        self.run_program("report", *words, "--html", page, code=code)
        return page

    def open(self, *words, code=0, fragment=""):
        self.browser = open_page(self, self.page(*words, code=code), fragment)
        return self.browser

    def summary(self, *words):
        return self.answer("summary", *words, "--top", "100000")["captures"][0]

    def view(self):
        """In microseconds."""
        return [float(time) for time in self.browser.texts("[data-name=shown] code")[0].split()[1].split("-")]

    def share(self, time):
        first, last = self.view()
        return (time - first) / (last - first)

    def place(self, strip, time, y):
        return self.browser.run(PLACE, f".strip[data-name={strip}] canvas", self.share(time), y, LABELS)

    def pixels(self, strip, time, first_y, end_y):
        return self.browser.run(COLUMN, f".strip[data-name={strip}] canvas", self.share(time), first_y, end_y, LABELS)

    def mouse(self, *steps):
        """Each is a place to move to, or "down" or "up"."""
        self.browser.send("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": [
            {"type": f"pointer{step.title()}", "button": 0} if isinstance(step, str)
            else {"type": "pointerMove", "x": step[0], "y": step[1], "duration": 0} for step in steps]}]})
        self.browser.wait()

    def point(self, strip, time, y):
        self.mouse(self.place(strip, time, y))
        return self.browser.text("[data-name=pointed]")

    def lanes(self, strip):
        return self.browser.run(
            "return document.querySelector(`.strip[data-name=${arguments[0]}] canvas`).ariaLabel", strip).split("; ")

    def facts(self, holder=".details"):
        return dict(zip(self.browser.texts(f"{holder} dt"), self.browser.texts(f"{holder} dd")))

    def run_command(self, text):
        """One that the page gives, in the scratch folder."""
        program, *words = shlex.split(text)
        self.assertEqual(program, "msprof-parse")
        return self.run_program(*words, cwd=self.scratch).stdout

    def assert_table(self, name, expected):
        """The rows on the screen are those of a command's JSON, in every column that both have.
        Those with the same total may be in any order."""
        rows = self.browser.rows(name)
        self.assertEqual(len(rows), min(len(expected), 100), name)
        self.assertTrue(rows, name)
        for row, wanted in zip(rows, expected):
            ties = [other for other in expected if name.startswith("top_") and other["total_us"] == wanted["total_us"]]
            wanted = next((other for other in [wanted, *ties] if all(
                row.get(key) in (None, other.get(key)) for key in ("name", "shape", "core"))), wanted)
            for key, text in row.items():
                if isinstance(wanted[key], (int, float)):
                    self.assertAlmostEqual(number(text), wanted[key], msg=(name, key, row),
                                           delta=0.011 if key.endswith("percent") else 0.0011)
                else:
                    self.assertEqual(text, "–" if wanted[key] is None else wanted[key], (name, key))
