"""Summaries that the first release saved of these captures must still serve as baselines."""

from harness import ROOT, Case, main
from planted import Planted
from planted_run import Run


def without_steps(slower=0):
    """Teardown, and one name on two kinds of core."""
    capture = Planted()
    capture.kernel("both", 100, 10.02 + slower, 1)
    capture.kernel("both", 100, 70.14, 1, stream=3, launched=90, on_cpu=True)
    capture.track(4990, 2, 2, "EVENT_RECORD")
    capture.run(5000, 1, 2, 2, 4)
    return capture


def clock_offset(slower=0):
    """The last step ends with its kernel, which seems to start before its launch."""
    run = Run(Planted())
    for step in (1, 2):
        run.op(f"ProfilerStep#{step}", 100 * step, 100 * step + 100)
        run.capture.kernel("k", 100 * step + 20, 90 + slower * (step - 1), step, launched=100 * step + 35)
    return run


def side_stream(slower=0):
    """The last launch of each step is the first to finish."""
    run = Run(Planted())
    for step in (1, 2):
        run.op(f"ProfilerStep#{step}", 100 * step, 100 * step + 100)
        run.capture.kernel("long", 1000 * step - 800, 900 + slower, step, launched=100 * step + 10)
        run.capture.kernel("short", 100 * step + 30, 5, step, stream=3)
    return run


class FirstBaselines(Case):
    def test_only_a_real_change_is_reported(self):
        for make, metric, warnings in ((without_steps, "kernel_us", 0), (clock_offset, "step_us", 0),
                                       (side_stream, "kernel_us", 1)):
            with self.subTest(make.__name__):
                saved = ROOT / f"tests/stored/first-baselines/{make.__name__.replace('_', '-')}.json"
                same = make().write(self.fresh())
                for sides in ((saved, same), (same, saved)):
                    answer = self.answer("diff", *sides)
                    self.assertEqual((answer["metric"], len(answer["warnings"])), (metric, warnings))
                    self.assertEqual({row["change_us"] for row in answer["totals"]}, {0})
                    self.assertEqual({row["status"] for row in answer["operators"]}, {"same"})
                self.assertGreater(self.answer("diff", saved, make(60).write(self.fresh()))["change_percent"], 5)


if __name__ == "__main__":
    main()
