#!/usr/bin/env python3
"""Measure the page of `report`: its size, and how long Chromium takes to show it and to answer.
Exits 1 if it is over 15 MB, or takes over 2 s to open."""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from bench import ROOT, measure

sys.path[:0] = [str(ROOT / "tests/e2e"), str(ROOT / "tests/generators")]
from browser import Browser  # noqa: E402

# Milliseconds until the frame after the work: from the start of the navigation, or from a click.
UNTIL_PAINTED = """const [selector, done] = arguments, began = selector ? performance.now() : 0;
if (selector) document.querySelector(selector).dispatchEvent(new MouseEvent("click"));
(function look() {
  if (document.querySelector("[aria-busy=true]")) setTimeout(look, 2);
  else requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
})();"""
ACTIONS = {"open": "", "zoom": "[data-name='Zoom in']", "follow a row": "#top_ops tbody tr",
           "select a step": "#steps tbody tr", "show all": "[data-name=All]",
           "select all": "[data-name='Select what is in view']"}


def as_ranks(capture, job, count):
    """Links to one capture's files, under so many rank numbers."""
    for rank in range(count):
        shutil.copytree(capture.resolve(), job / str(rank),
                        copy_function=lambda source, link: Path(link).symlink_to(source))
        for path in list((job / str(rank)).rglob("info.json*")):
            if path.suffix != ".done":
                info = json.loads(path.read_text()) | dict(rank_id=rank, hostname=f"host-{rank}")
                path.unlink()
                path.write_text(json.dumps(info))
                Path(f"{path}.done").unlink(missing_ok=True)
    return job


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path, help="what `report` reads, or a page that it wrote")
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--ranks", type=int, help="make a job of so many copies of the capture")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        page = options.input.resolve()
        if page.suffix != ".html":
            source = as_ranks(page, Path(folder, "job"), options.ranks) if options.ranks else page
            page = Path(folder, "page.html")
            print(f"report: {measure([options.parser, 'report', source, '--html', page, '--quiet']):.1f} s")
        browser, rounds, megabytes = Browser(), [], page.stat().st_size / 1e6
        for _ in range(options.runs):
            browser.open(page.as_uri())
            rounds.append([browser.send("/execute/async", {"script": UNTIL_PAINTED, "args": [selector]})
                           for selector in ACTIONS.values()])
    medians = dict(zip(ACTIONS, map(statistics.median, zip(*rounds))))
    print(f"page: {megabytes:.1f} MB", *(f"{name}: {time:.0f} ms" for name, time in medians.items()), sep="\n")
    sys.exit(megabytes > 15 or medians["open"] > 2000)


if __name__ == "__main__":
    main()
