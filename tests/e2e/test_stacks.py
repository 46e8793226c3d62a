"""Folded stacks for flame graphs."""

import json

from harness import Case, main
from planted import Planted
from planted_run import Run


def lines(export, side):
    return (export.own / f"stacks_{side}.folded").read_text().split("\n")[:-1]


def two_steps():
    capture = Planted()
    capture.kernel("a", 50, 10.5, 1, launched=12)
    capture.kernel("b", 70, 20.6, 2, launched=16)
    capture.kernel("c", 250, 7, 3, launched=212)
    run = Run(capture)
    run.op("ProfilerStep#1", 1, 100)
    run.op("aten::linear", 5, 30.9, stack="net.py(3): forward; train.py(9): <module>")
    run.op("aten::mm", 10, 20, stack="linear.py(1): forward;net.py(3): forward;train.py(9): <module>")
    run.op("aten::view", 40, 40.4, stack="train.py(10): <module>")
    run.op("ProfilerStep#2", 200, 300)
    run.op("aten::add", 210, 220, stack="train.py(11): <module>")
    return run


class Stacks(Case):
    def test_each_run_has_its_own_time_under_its_frames_from_the_outermost(self):
        export = self.export(two_steps())
        inner = "train.py(9): <module>;net.py(3): forward;linear.py(1): forward"
        self.assertEqual(lines(export, "host"), ["train.py(9): <module>;net.py(3): forward 15", f"{inner} 10",
                                                 "train.py(10): <module> 0", "train.py(11): <module> 10"])
        self.assertEqual(lines(export, "device"), [f"{inner} 31", "train.py(11): <module> 7"])
        files = json.loads((export.own / "manifest.json").read_text())["files"]
        self.assertEqual(sorted(file["rows"] for file in files if file["kind"] == "stacks"), [2, 4])

    def test_a_window_and_only(self):
        export = self.export(two_steps(), "--step", "2", "--only", "stacks")
        self.assertEqual(lines(export, "host") + lines(export, "device"),
                         ["train.py(11): <module> 10", "train.py(11): <module> 7"])
        self.assertEqual(len(list(export.own.iterdir())), 3)

    def test_a_frame_cannot_break_its_line(self):
        run = Run()
        run.op("op", 10, 20, stack="a 5\nb\x1b[2J\n;c")
        self.assertEqual(lines(self.export(run), "host"), ["c;a 5 b [2J 10"])

    def test_a_file_is_written_only_if_it_has_a_line(self):
        for stack, files in (("", []), ("f.py(1): g", ["stacks_host.folded"])):
            run = Run(Planted())
            run.op("op", 10, 20, stack=stack)
            self.assertEqual([path.name for path in self.export(run).own.glob("stacks*")], files)


if __name__ == "__main__":
    main()
