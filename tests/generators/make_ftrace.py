#!/usr/bin/env python3
"""Construct ftrace text: event by event, or from a simulated host whose true figures are known."""

import argparse
import random
from collections import Counter, defaultdict

DIALECTS = ("tracefs", "atrace", "plugin", "raw")
STATE_BITS = {"R": 0, "R+": 4096, "S": 1, "D": 2, "D|K": 130, "I": 1026, "x": 64}
VECTORS = {1: "TIMER", 3: "NET_RX", 7: "SCHED", 9: "RCU"}
BOOT_US = 10**10  # where a planted capture starts on CLOCK_MONOTONIC_RAW


class Trace:
    """Times are microseconds from `start`. Events are written in the order of the calls."""

    def __init__(self, names=(), dialect="tracefs", start=BOOT_US):
        self.names, self.dialect, self.start = dict(names), dialect, start
        self.current = defaultdict(int)  # by CPU
        self.lines = ["cpus=4" if dialect in ("plugin", "raw") else "# tracer: nop"]

    def name(self, pid, cpu=0):
        return self.names.get(pid, f"thread{pid}") if pid else f"swapper/{cpu}"

    def event(self, time, cpu, name, fields):
        pid = self.current[cpu]
        head = f"{self.name(pid) if pid else '<idle>':>16}-{pid:<7}"
        stamp = "%5d.%06d" % divmod(self.start + time, 10**6)
        if self.dialect in ("plugin", "raw"):
            self.lines.append(f"{head} [{cpu:03}] {stamp}: {name + ':':<21} {fields}")
        else:
            group = f" ({pid or '-----':>5})" if self.dialect == "atrace" else ""
            self.lines.append(f"{head}{group} [{cpu:03}] d..2. {stamp}: {name}: {fields}")

    def switch(self, time, cpu, to, state="S"):
        old = self.current[cpu]
        state = state if old else "R"
        before, after = self.name(old, cpu), self.name(to, cpu)
        if self.dialect == "plugin":
            fields = f"{before}:{old} [120] {state.rstrip('+')} ==> {after}:{to} [120]"
        else:
            state = STATE_BITS[state] if self.dialect == "raw" else f"{state} ==>"
            fields = (f"prev_comm={before} prev_pid={old} prev_prio=120 prev_state={state} "
                      f"next_comm={after} next_pid={to} next_prio=120")
        self.event(time, cpu, "sched_switch", fields)
        self.current[cpu] = to

    def wake(self, time, cpu, pid, target, name="sched_wakeup"):
        if self.dialect == "plugin" and name != "sched_waking":
            fields = f"{self.name(pid)}:{pid} [120] CPU:{target:03}"
        else:
            success = " success=1" * (self.dialect == "atrace")
            fields = f"comm={self.name(pid)} pid={pid} prio=120{success} target_cpu={target:03}"
        self.event(time, cpu, name, fields)

    def migrate(self, time, cpu, pid, origin, target):
        self.event(time, cpu, "sched_migrate_task",
                   f"comm={self.name(pid)} pid={pid} prio=120 orig_cpu={origin} dest_cpu={target}")

    def hard(self, time, cpu, irq, name=None):
        """An entry if it has a name, else an exit."""
        if name:
            self.event(time, cpu, "irq_handler_entry", f"irq={irq} name={name}")
        else:
            self.event(time, cpu, "irq_handler_exit", f"irq={irq} ret=handled")

    def soft(self, time, cpu, vector, edge):
        action = "" if self.dialect == "raw" else f" [action={VECTORS[vector]}]"
        self.event(time, cpu, f"softirq_{edge}", f"vec={vector}{action}")

    def tick(self, time, cpu):
        """An event that says nothing but who is running."""
        self.event(time, cpu, "hrtimer_cancel", "hrtimer=00000000deadbeef")

    def text(self):
        return "".join(line + "\n" for line in self.lines)


class Host:
    """Takes random steps. `truth[pid]` counts what each thread did, in microseconds."""

    def __init__(self, seed, cpus, threads, dialect="tracefs"):
        kinds = ("python3", "acl thread", "kworker/2:1", "hccl-watch-7", "pt [data]")
        self.trace = Trace({1000 + i: kinds[i % len(kinds)] for i in range(threads)}, dialect)
        self.random, self.now, self.cpus = random.Random(seed), 0, cpus
        self.pids = list(self.trace.names)
        self.truth = defaultdict(Counter)
        self.state = {}  # by pid: what it is doing, and since when
        self.home = {pid: pid % cpus for pid in self.pids}
        self.queues = [[] for _ in range(cpus)]
        self.open = [[] for _ in range(cpus)]  # interrupts, the innermost last
        for cpu in range(cpus):
            self.trace.tick(0, cpu)

    def become(self, pid, doing):
        before, since = self.state.get(pid, (None, 0))
        if before == "woken" and doing == "running":
            self.truth[pid]["wakeups"] += 1
        if before:
            self.truth[pid]["runnable_us" if before == "woken" else f"{before}_us"] += self.now - since
        self.state[pid] = (doing, self.now)

    def interrupt(self, cpu):
        """Enters a soft or a hard interrupt, or leaves one."""
        trace, stack, draw = self.trace, self.open[cpu], self.random.random()
        if not stack and draw < 0.5:
            stack.append(("soft_irq", self.random.choice(list(VECTORS))))
            trace.soft(self.now, cpu, stack[-1][1], "entry")
        elif not stack or (stack[-1][0] == "soft_irq" and draw < 0.2):
            stack.append(("hard_irq", self.random.randrange(30, 34)))
            trace.hard(self.now, cpu, stack[-1][1], f"queue[{stack[-1][1]}]")
        elif stack[-1][0] == "hard_irq":
            trace.hard(self.now, cpu, stack.pop()[1])
        else:
            trace.soft(self.now, cpu, stack.pop()[1], "exit")
        self.become(trace.current[cpu], stack[-1][0] if stack else "running")

    def wake(self, cpu):
        pid = self.random.choice(self.pids)
        if self.state.get(pid, ("sleeping",))[0] != "sleeping":
            return
        self.trace.wake(self.now, cpu, pid, self.home[pid], "sched_waking")
        target = self.random.randrange(self.cpus) if self.random.random() < 0.2 else self.home[pid]
        if target != self.home[pid]:
            self.trace.migrate(self.now, cpu, pid, self.home[pid], target)
            self.truth[pid]["migrations"] += 1
        self.home[pid] = target
        self.trace.wake(self.now, cpu, pid, target)
        self.queues[target].append(pid)
        self.become(pid, "woken")

    def switch(self, cpu):
        old, queue = self.trace.current[cpu], self.queues[cpu]
        new = queue.pop(0) if queue else 0
        if old == new:
            return
        state = self.random.choice(("S", "S", "D", "I", "R+") if new else ("S", "D|K"))
        self.trace.switch(self.now, cpu, new, state)
        if old and state == "R+":
            queue.append(old)
        self.truth[old]["involuntary_switches" if state == "R+" else "voluntary_switches"] += 1
        self.become(old, "runnable" if state == "R+" else "sleeping")
        self.become(new, "running")

    def step(self):
        self.now += self.random.randrange(20)
        cpu, draw = self.random.randrange(self.cpus), self.random.random()
        if self.open[cpu] or draw < 0.15:
            self.interrupt(cpu)
        elif draw < 0.4:
            self.wake(cpu)
        else:
            self.switch(cpu)

    def finish(self):
        for cpu in range(self.cpus):
            while self.open[cpu]:
                self.interrupt(cpu)
        self.trace.tick(self.now, 0)
        for pid in list(self.state):
            self.become(pid, None)
        self.truth.pop(0, None)


def write(path, size, seed=1, cpus=64, threads=1000, dialect="tracefs"):
    """About `size` bytes."""
    host = Host(seed, cpus, threads, dialect)
    with open(path, "w") as out:
        while size > 0:
            for _ in range(2000):
                host.step()
            size -= out.write(host.trace.text())
            host.trace.lines.clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    parser.add_argument("--megabytes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cpus", type=int, default=64)
    parser.add_argument("--threads", type=int, default=1000)
    parser.add_argument("--dialect", choices=DIALECTS, default="tracefs")
    options = parser.parse_args()
    write(options.out, options.megabytes * 1e6, options.seed, options.cpus, options.threads, options.dialect)


if __name__ == "__main__":
    main()
