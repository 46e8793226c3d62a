"""`host --capture`: what the launching thread did during the device's gaps."""

from harness import main, since_start
from make_ftrace import BOOT_US, Trace
from planted import Planted
from test_host import HostCase
from workbook import Workbook


def stalled_trace(pid=100, start=BOOT_US):
    """The launcher is preempted in the first gap, asleep in the second and busy in the third."""
    trace = Trace({pid: "launcher", 7: "hog", 8: "loader", 9: "other hog"}, start=start)
    trace.current.update({1: 8, 2: 9})
    trace.switch(0, 0, pid)
    trace.tick(0, 2)
    trace.switch(1200, 0, 7, "R+")
    trace.hard(2000, 0, 40, "eth0")
    trace.hard(2300, 0, 40)
    trace.migrate(5000, 1, pid, 0, 2)
    trace.switch(5800, 2, pid)
    trace.switch(6900, 2, 0, "D")
    trace.wake(9700, 1, pid, 2)
    trace.switch(9750, 2, pid)
    trace.soft(11100, 2, 3, "entry")
    trace.soft(11200, 2, 3, "exit")
    trace.tick(14000, 2)
    return trace


class Gaps(HostCase):
    def setUp(self):
        """Gaps from 1000 to 6000, 7000 to 10000 and 11000 to 13000, and the longest after the trace."""
        super().setUp()
        planted = Planted()
        for task, start in enumerate((100, 6000, 10000, 13000, 90000)):
            planted.kernel(f"kernel{task}", start, 900 if task == 0 else 1000, task)
        self.capture = planted.write(self.fresh())

    def gaps(self, trace, *words, code=0):
        return self.host(trace, "--capture", self.capture, *words, code=code)

    def test_each_gap_gets_its_reason(self):
        answer = self.gaps(stalled_trace(), "--xlsx", self.scratch / "gaps.xlsx")
        self.assertEqual([(since_start(gap["start_us"]), gap["duration_us"]) for gap in answer["gaps"]],
                         [(1000, 5000), (7000, 3000), (11000, 2000)])
        self.assert_row(answer["gaps"], dict(gap=1), pid=100, name="launcher", next_task="kernel1",
                        cause="host launched late", reason="waiting for the CPU behind hog (7)",
                        running_us=400, runnable_us=4600, sleeping_us=0, unseen_us=0)
        self.assert_row(answer["gaps"], dict(gap=2), reason="asleep until woken by loader (8)",
                        sleeping_us=2700, uninterruptible_us=2700, runnable_us=50, running_us=250)
        self.assert_row(answer["gaps"], dict(gap=3), reason="running on the CPU", running_us=1900, interrupted_us=100)
        self.assertEqual([(row["gap"], row["by"], row["time_us"]) for row in answer["gap_reasons"]], [
            (1, "hog (7)", 3500), (1, "other hog (9)", 800), (1, "eth0 (irq 40)", 300),
            (2, "loader (8)", 2700), (2, "<idle>", 50), (3, "NET_RX (softirq 3)", 100)])
        self.assert_says("\n".join(answer["verdict"]), "off the CPU longest", "hog (7), 3.500 ms")
        self.assertTrue(Workbook(self.scratch / "gaps.xlsx").has("gaps", "drawing"))
        self.assertEqual(self.gaps(stalled_trace(), "--gaps", 1)["gaps"], answer["gaps"][:1])

    def test_a_gap_that_the_trace_covers_in_part(self):
        trace = stalled_trace()
        trace.tick(15000, 2)
        self.assert_row(self.gaps(trace)["gaps"], dict(gap=1), duration_us=76000, running_us=1000, unseen_us=75000,
                        reason="not in the trace")

    def test_clocks_that_do_not_overlap(self):
        trace = stalled_trace(start=BOOT_US - 60 * 10**6)
        self.says(trace, "warning", "does not overlap", "9940.000000 s", "10000.000000 s", "mono_raw", code=3,
                  words=["--capture", self.capture])
        answer = self.gaps(trace, code=3)
        self.assertTrue(answer["threads"] and not answer["gaps"])
        self.assertEqual(self.gaps(trace, "--clock-offset=-60")["gaps"], self.gaps(stalled_trace())["gaps"])

    def test_clocks_that_overlap_but_disagree(self):
        self.says(stalled_trace(start=BOOT_US + 1000), "warning", "the clocks disagree", code=3,
                  words=["--capture", self.capture])

    def test_a_job_in_a_container(self):
        trace = stalled_trace(pid=54321)
        self.says(trace, "warning", "thread 100", "--pid-map", code=3, words=["--capture", self.capture])
        self.assert_row(self.gaps(trace, "--pid-map", "5=6,100=54321")["gaps"], dict(gap=1), runnable_us=4600)

    def test_the_ranks_of_one_host_together(self):
        other = Planted(devices=(1,))
        other.thread = 7
        other.kernel("a", 1300, 100, 0)
        other.kernel("b", 4000, 100, 1)
        other.write(self.capture.parent, "PROF_OTHER")
        self.capture = self.capture.parent
        self.assert_row(self.gaps(stalled_trace())["gaps"], dict(device=1), gap=3, name="hog", running_us=2300,
                        interrupted_us=300)

    def test_a_missing_capture_leaves_the_rest(self):
        self.capture = self.scratch / "none"
        self.assertEqual(len(self.gaps(stalled_trace(), code=3)["threads"]), 4)

    def test_wrong_usage(self):
        for words, cause in ((["--gaps", 3], "need --capture"), (["--capture", ".", "--pid-map", "1"], "pairs"),
                             (["--capture", ".", "--clock-offset", "1e30"], "seconds")):
            self.says(stalled_trace(), cause, code=2, words=words)


if __name__ == "__main__":
    main()
