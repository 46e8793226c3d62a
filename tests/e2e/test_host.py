"""The figures of `host`, on traces whose answers are known."""

import csv
import io

from harness import Case, main
from make_ftrace import DIALECTS, Host, Trace
from workbook import Workbook

NAMES = {10: "main loop", 20: "kworker/0:1", 30: "a-b [007] c"}


def small_trace(dialect="tracefs"):
    """Two CPUs for 1000 us. 10 runs, is interrupted, is preempted, moves, and waits for a disk."""
    trace = Trace(NAMES, dialect)
    trace.switch(0, 0, 10)
    trace.soft(100, 0, 3, "entry")
    trace.hard(110, 0, 30, "ahci[0000:01:00.0]")
    trace.wake(115, 0, 20, 0)
    trace.hard(125, 0, 30)
    trace.soft(150, 0, 3, "exit")
    trace.switch(200, 0, 20, "R+")
    trace.hard(220, 1, 31, "eth0")
    trace.hard(227, 1, 31)
    trace.migrate(250, 1, 10, 0, 1)
    trace.switch(260, 1, 10)
    trace.switch(300, 0, 0, "I")
    trace.switch(400, 1, 0, "D")
    trace.wake(600, 0, 10, 1, "sched_waking")
    trace.wake(604, 1, 10, 1)
    trace.switch(610, 1, 10)
    trace.wake(700, 1, 30, 1)
    trace.switch(720, 1, 30, "S")
    trace.wake(800, 1, 10, 1)
    trace.switch(830, 1, 10, "x")
    trace.tick(1000, 1)
    return trace


class HostCase(Case):
    def save(self, trace):
        path = self.fresh() / "trace.txt"
        path.write_bytes(trace if isinstance(trace, bytes) else trace.text().encode())
        return path

    def host(self, trace, *words, code=0):
        answer = self.answer("host", self.save(trace), *words, code=code)
        for cpu in answer["cpus"]:
            parts = sum(cpu[key] for key in ("running_us", "idle_us", "hard_irq_us", "soft_irq_us"))
            self.assertAlmostEqual(parts, cpu["span_us"], delta=0.0005)
        return answer

    def says(self, trace, *parts, code=0, words=()):
        self.assert_says(self.run_program("host", self.save(trace), *words, code=code).stderr, *parts)

    def assert_row(self, rows, keys, **expected):
        (row,) = [row for row in rows if keys.items() <= row.items()]
        self.assertEqual({key: row[key] for key in expected}, expected)


class Metrics(HostCase):
    def test_each_metric_in_each_dialect(self):
        for dialect in DIALECTS:
            with self.subTest(dialect):
                answer = self.host(small_trace(dialect))
                threads = answer["threads"]
                self.assertEqual([thread["pid"] for thread in threads], [10, 30, 20])
                self.assert_row(
                    threads, dict(pid=10), name="main loop", running_us=150 + 140 + 110 + 170,
                    runnable_us=60 + 10 + 30, sleeping_us=200 + 80, uninterruptible_us=200, wakeups=2,
                    mean_latency_us=20, max_latency_us=30, switches=3, voluntary_switches=2,
                    involuntary_switches=1, migrations=1, hard_irqs=1, hard_irq_us=15, soft_irqs=1,
                    soft_irq_us=35, irqs=2, irq_us=50, tgid=10 if dialect == "atrace" else None)
                self.assert_row(threads, dict(pid=20), name="kworker/0:1", running_us=100, runnable_us=85,
                                sleeping_us=700, uninterruptible_us=0, max_latency_us=85)
                self.assert_row(threads, dict(pid=30), name="a-b [007] c", running_us=110, runnable_us=20,
                                sleeping_us=0)
                self.assert_row(answer["cpus"], dict(cpu=0), span_us=1000, running_us=250, idle_us=700,
                                hard_irq_us=15, soft_irq_us=35, busy_percent=30, switches=2, migrations=1)
                self.assert_row(answer["cpus"], dict(cpu=1), span_us=780, running_us=530, idle_us=243,
                                hard_irq_us=7, wakeups=3, mean_latency_us=20)
                self.assert_row(answer["thread_cpus"], dict(pid=10, cpu=0), running_us=150, migrations=1)
                self.assert_row(answer["thread_cpus"], dict(pid=10, cpu=1), running_us=420, runnable_us=100)
                self.assertEqual([list(row.values()) for row in answer["interrupts"]], [
                    ["soft", 3, "NET_RX", 1, 35], ["hard", 30, "ahci[0000:01:00.0]", 1, 15],
                    ["hard", 31, "eth0", 1, 7]])
                self.assert_row(answer["thread_cpu_interrupts"], dict(irq=31), cpu=1, pid=0, name="<idle>")
                self.assert_row(answer["cpu_interrupts"], dict(irq=30), cpu=0, time_us=15)
                self.assert_row(answer["thread_interrupts"], dict(irq=3), pid=10, time_us=35)
                self.assert_row(answer["name_interrupts"], dict(irq=3), name="main loop", count=1)
                self.assertEqual({name: count for name, count in answer["events"].items() if count}, dict(
                    sched_switch=8, sched_wakeup=4, sched_waking=1, sched_migrate_task=1, irq_handler_entry=2,
                    irq_handler_exit=2, softirq_entry=1, softirq_exit=1, hrtimer_cancel=1))
                self.assertEqual(answer["problems"], [])

    def test_a_simulated_host_gives_its_true_figures(self):
        keys = ("running_us", "runnable_us", "sleeping_us", "hard_irq_us", "soft_irq_us", "wakeups",
                "migrations", "voluntary_switches", "involuntary_switches")
        for seed, dialect in enumerate(DIALECTS):
            host = Host(seed, cpus=4, threads=23, dialect=dialect)
            for _ in range(20000):
                host.step()
            host.finish()
            answer = self.host(host.trace)
            self.assertEqual({row["pid"]: [row[key] for key in keys] for row in answer["threads"]},
                             {pid: [truth[key] for key in keys] for pid, truth in host.truth.items()})
            pythons = [host.truth[pid] for pid, name in host.trace.names.items() if name == "python3"]
            self.assert_row(answer["names"], dict(name="python3"), threads=5,
                            **{key: sum(truth[key] for truth in pythons) for key in keys})

    def test_migrations_are_inferred_without_their_events(self):
        trace = small_trace()
        trace.lines = [line for line in trace.lines if "sched_migrate_task" not in line]
        self.assert_row(self.host(trace)["thread_cpus"], dict(pid=10, cpu=0), migrations=1)

    def test_waking_a_preempted_thread_does_not_restart_its_wait(self):
        trace = Trace()
        trace.switch(0, 0, 1)
        trace.switch(10, 0, 2, "R")
        trace.wake(50, 0, 1, 0)
        trace.switch(90, 0, 1)
        self.assert_row(self.host(trace)["threads"], dict(pid=1), runnable_us=80, wakeups=0)

    def test_a_reused_pid_is_another_thread_and_a_new_name_is_not(self):
        trace = Trace({5: "sh"})
        trace.switch(0, 0, 5)
        trace.names[5] = "ls"
        trace.switch(10, 0, 0, "x")
        trace.wake(20, 0, 5, 0, "sched_wakeup_new")
        trace.switch(25, 0, 5)
        trace.switch(55, 0, 0, "x")
        trace.names[5] = "cat"
        trace.switch(60, 0, 5)
        trace.tick(61, 0)
        self.assertEqual([(row["name"], row["running_us"]) for row in self.host(trace)["threads"]],
                         [("ls", 30), ("ls", 10), ("cat", 1)])

    def test_handlers_that_share_a_line_stay_apart(self):
        trace = Trace()
        for time, name in ((0, "usb"), (10, "disk")):
            trace.hard(time, 0, 16, name)
            trace.hard(time + len(name), 0, 16)
        self.assertEqual([(row["source"], row["time_us"]) for row in self.host(trace)["interrupts"]],
                         [("disk", 4), ("usb", 3)])
        self.says(trace, "note", "no sched_switch events")


class MissingEvents(HostCase):
    def test_a_missed_switch_bills_nobody(self):
        trace = Trace()
        trace.switch(0, 0, 1)
        trace.tick(30, 0)
        trace.switch(40, 0, 2)
        trace.lines.pop()
        trace.switch(100, 0, 0)
        answer = self.host(trace)
        self.assertEqual([row["running_us"] for row in answer["threads"]], [30, 0])
        self.assert_row(answer["cpus"], dict(cpu=0), span_us=30, lost_us=70)
        self.assertEqual(answer["trace"]["missed_switches"], 1)

    def test_lost_events(self):
        for marker, count in (("LOST 17 EVENTS", 17), ("17 EVENTS DROPPED", 17), ("EVENTS DROPPED", 0)):
            trace = Trace()
            trace.switch(0, 0, 2)
            trace.switch(10, 0, 1, "R+")
            trace.lines.append(f"CPU:0 [{marker}]")
            trace.tick(500, 0)
            trace.switch(520, 0, 2)
            answer = self.host(trace, code=3)
            self.assert_row([answer["trace"]], {}, lost_events=count, losses=1, lines_not_understood=0)
            self.assert_row(answer["threads"], dict(pid=1), running_us=20)
            self.assert_row(answer["threads"], dict(pid=2), runnable_us=0)
            self.says(trace, "warning", "trace.txt", "the kernel lost", code=3)

    def test_a_cpu_that_is_not_recorded_keeps_nobody_waiting(self):
        trace = Trace()
        trace.lines.append("# entries-in-buffer/entries-written: 5/105   #P:3")
        trace.switch(0, 0, 1)
        trace.wake(10, 0, 2, 1)
        trace.wake(20, 0, 3, 2)
        trace.switch(900000, 1, 2)
        answer = self.host(trace)
        self.assertEqual([row["runnable_us"] for row in answer["threads"]], [0, 0, 0])
        self.assertEqual(answer["trace"]["overwritten_events"], 100)

    def test_an_exit_closes_only_its_own_interrupt(self):
        trace = Trace()
        trace.switch(0, 0, 1)
        trace.soft(10, 0, 1, "entry")
        trace.hard(12, 0, 99)
        trace.soft(20, 0, 1, "exit")
        trace.hard(30, 0, 5, "never left")
        trace.switch(100, 0, 0)
        answer = self.host(trace)
        self.assert_row(answer["threads"], dict(pid=1), running_us=90, soft_irq_us=10, hard_irq_us=0)
        self.assertEqual(answer["trace"]["unpaired_interrupts"], 2)


def troubled_trace(seconds):
    """Each of threads 1 to 5 has one trouble, at the same rate however long it lasts; 6 and 7 have none."""
    trace, events = Trace(), []
    period = 10000
    trace.current.update({0: 1, 1: 7, 4: 5})
    for number, at in enumerate(range(0, seconds * 10**6, period)):
        events += [(at, trace.switch, 0, 6, "R+"), (at + 9500, trace.switch, 0, 1), (at + 9999, trace.wake, 0, 6, 0)]
        if number % 5 == 0:
            events += [(at, trace.wake, 1, 2, 1), (at + 3000, trace.switch, 1, 2, "R+"),
                       (at + 3010, trace.switch, 1, 7)]
        for offset in range(0, period, 500):
            events += [(at + offset, trace.switch, 2, 3), (at + offset + 100, trace.switch, 2, 0)]
        here, there = (5, 6) if number % 2 else (6, 5)
        events += [(at, trace.migrate, here, 4, there, here), (at + 1, trace.switch, here, 4),
                   (at + 50, trace.switch, here, 0), (at, trace.hard, 4, 40, "eth0"), (at + 500, trace.hard, 4, 40)]
    events.append((seconds * 10**6, trace.tick, 4))
    for time, write, *details in sorted(events, key=lambda event: event[0]):
        write(time, *details)
    return trace


class Problems(HostCase):
    def test_problems_follow_rates_and_not_the_length_of_the_trace(self):
        for seconds in (1, 4):
            answer = self.host(troubled_trace(seconds))
            self.assertEqual([(row["pid"], row["bottleneck"], row["measured"]) for row in answer["problems"]], [
                (4, "migrations", 100), (1, "cpu wait", 95), (5, "interrupts", 5), (2, "wake-up latency", 3000),
                (3, "context switches", 2000)])
            self.assertEqual(answer["problems"][2]["top_interrupt"], "eth0 (irq 40)")
            self.assert_row(answer["names"], dict(name="thread4"), bottleneck="migrations")

    def test_thresholds(self):
        trace = troubled_trace(1)
        loose = {"--max-wait": 95, "--max-latency": 3000, "--max-switches": 2000, "--max-migrations": 100,
                 "--max-irq": 5}
        self.assertIn("No problem thread", self.host(trace, "--fail-on-problem", *sum(loose.items(), ()))["verdict"][0])
        for pid, option in enumerate(loose, 1):
            words = sum((loose | {option: loose[option] - 0.5}).items(), ())
            self.assertEqual([row["pid"] for row in self.host(trace, "--fail-on-problem", *words, code=4)["problems"]],
                             [pid])
        self.assert_row(self.host(trace, "--max-switches", 50)["problems"], dict(pid=1), also="context switches")
        self.says(trace, "--max-irq", "not negative", code=2, words=["--max-irq=-1"])


class Output(HostCase):
    def test_the_verdict_comes_first(self):
        lines = self.run_program("host", self.save(troubled_trace(1))).stdout.splitlines()
        self.assertEqual(lines[0], "5 problem threads among 7 threads in 1.000 s of trace.")
        self.assertIn("thread4 (4): 100.0 migrations a second (limit 10)", lines[1])
        self.assertIn("most by eth0 (irq 40)", lines[3])

    def test_csv_is_the_threads_or_the_table_asked_for(self):
        path = self.save(small_trace())
        for words, key, values in (((), "running_us", ["570.000", "110.000", "100.000"]),
                                   (("--table", "cpus"), "idle_us", ["700.000", "243.000"])):
            text = self.run_program("host", path, "--format", "csv", *words).stdout
            self.assertEqual([row[key] for row in csv.DictReader(io.StringIO(text))], values)

    def test_the_workbook(self):
        trace, path = troubled_trace(1), self.scratch / "host.xlsx"
        answer = self.host(trace.text().replace("thread3", "=1+1\x1b\uffff<").encode(), "--xlsx", path)
        book = Workbook(path)
        self.assertEqual([row[0] for row in book.sheets["verdict"][1:]], answer["verdict"])
        self.assertEqual([(row["pid"], row["running (us)"]) for row in book.rows("threads")],
                         [(row["pid"], row["running_us"]) for row in answer["threads"]])
        self.assertEqual(list(book.rows("top_migrations")[0].values()), ["thread4 (4)", 100])
        self.assertEqual(list(book.rows("top_interrupts_by_time")[0].values()),
                         ["eth0 (irq 40) on thread5 (5)", 50000, 0])
        self.assertEqual(book.rows("top_switches")[0]["thread"].lower(), "=1+1\\x1b\ufffd< (3)")
        charts = [part for part in book.parts if part.startswith("xl/charts/chart")]
        self.assertEqual({book.find(part, "valAx/{*}scaling/{*}min")[0].get("val") for part in charts}, {"0"})
        self.assertLessEqual({key for key, value in answer.items() if isinstance(value, list)}, set(book.sheets))
        for sheet in list(book.sheets)[1:]:
            self.assertTrue(book.has(sheet, "autoFilter") and book.has(sheet, "pane"), sheet)
            self.assertFalse(book.has(sheet, "f"), sheet)
            self.assertEqual(book.has(sheet, "drawing"), sheet.startswith("top_") or sheet == "interrupts", sheet)


if __name__ == "__main__":
    main()
