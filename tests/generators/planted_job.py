"""A seeded training job with all that makes one part of a capture depend on another."""

import random
import struct

from planted import ACL, NODE, NONE32, Planted
from planted_run import Run

MAIN, LAUNCHER, WATCHER = 100, 101, 102
COMPUTE, SECOND, COMMUNICATION = 2, 3, 4
LAST_TASK_ID = 65534


class Job:
    """`oddities` is the chance of each of the flaws that healthy captures have. `work` is the range of the
    number of operations in a step."""

    def __init__(self, seed, steps=8, framework=False, marks_launched=True, oddities=0.0, graph=False,
                 work=(30, 60)):
        self.random, self.oddities, self.marks_launched = random.Random(seed), oddities, marks_launched
        self.capture, self.work = Planted(), work
        self.capture.sample = dict(ai_core_profiling="on", ai_core_profiling_mode="task-based")
        self.run = Run(self.capture) if framework else None
        self.now, self.queue_free, self.queued, self.ranges = 100.0, 0.0, 0, 0
        self.behind = self.random.choice((0, 0, 30))  # the device's clock
        self.free = dict.fromkeys((COMPUTE, SECOND, COMMUNICATION), 0.0)
        self.task = {stream: LAST_TASK_ID - self.random.randrange(5, 2 * work[1]) for stream in self.free}
        if graph:
            self.capture.call(ACL, "aclrtMemcpyAsync", 10, 20)
            self.capture.launch("in_graph", 12, 9, 1)
        for index in range(1, steps + 1):
            self.step(index)
            if graph:
                self.capture.run(self.now, 5, 9, 1)
        self.capture.length = int(max(self.now, self.queue_free, *self.free.values())) + 1000

    def is_odd(self):
        return self.random.random() < self.oddities

    def next_id(self, stream, time):
        if self.task[stream] == LAST_TASK_ID:
            self.task[stream] = 0
            self.capture.track(time - 0.2, stream, 0, "FLIP_TASK", flips=1)
            self.free[stream] = max(self.free[stream], time) + 1
            self.capture.flip(self.free[stream] - 0.5 - self.behind, stream, 1)
        self.task[stream] += 1
        return self.task[stream]

    def execute(self, stream, task, launched, duration, entry=0):
        start = max(self.free[stream], launched + 3)
        self.free[stream] = start + duration + 1
        self.capture.run(start - self.behind, duration, stream, task, entry)
        return start - self.behind

    def ask(self, name, length):
        """When the launch is made, which a framework's queue puts off."""
        start = self.now
        self.now += 4 if self.run else length + 2
        self.capture.thread = LAUNCHER if self.run else MAIN
        if not self.run:
            return start
        self.queued += 1
        time = max(self.queue_free, start + 3) + 1
        self.queue_free = time + length + 1
        if not self.is_odd():
            self.run.op(f"aten::{name}", start, start + 3)
        self.run.queued(name, self.queued, start + 1, start + 2, MAIN, False)
        self.run.queued(name, self.queued, time - 0.5, time + length + 0.5, LAUNCHER, True)
        return time

    def kernel(self):
        name, stream = f"op{self.random.randrange(6)}", self.random.choice((COMPUTE, COMPUTE, SECOND))
        time, duration = self.ask(name, 2), self.random.choice((2, 5, 40))
        task = self.next_id(stream, time)
        self.capture.launch(name, time, stream, task, shape=(self.random.randrange(1, 4), 8))
        if self.is_odd() and self.is_odd():
            return
        start = self.execute(stream, task, time, duration)
        if not self.is_odd():
            self.capture.counters(start + duration, stream, task, 10**12 if self.is_odd() else 900)

    def collective(self):
        group, time = self.random.choice(("world", "pair")), self.ask("all_reduce", 8)
        self.capture.collective("hcom_allReduce_", time, time + 8, group)
        for part, name in enumerate(("Notify_Wait", "Memcpy") * (not self.is_odd())):
            at = time + 1 + 3 * part
            task = self.next_id(COMMUNICATION, at)
            self.capture.transfer(at, COMMUNICATION, task, name, group, size=4096)
            self.execute(COMMUNICATION, task, at, self.random.choice((5, 150)), (7, 11)[part])

    def copy(self):
        time = self.ask("copy_", 3)
        task = self.next_id(SECOND, time)
        self.capture.call(ACL, "aclrtMemcpyAsync", time, time + 3)
        if self.random.random() < 0.7:  # else the runtime's own task, which has no launch
            self.capture.track(time + 1, SECOND, task, "MEMCPY_ASYNC")
        self.execute(SECOND, task, time, 4, 11)

    def mark(self, index, tag):
        time = self.ask("mark", 1)
        task = self.next_id(COMPUTE, time)
        if self.marks_launched:
            self.capture.track(time, COMPUTE, task, "PROFILER_TRACE_EX")
        self.capture.mark(self.execute(COMPUTE, task, time, 1, 3), index, tag, NONE32, COMPUTE, task)

    def step(self, index):
        began = self.now
        self.mark(index, 60000)
        for _ in range(self.random.randrange(*self.work)):
            self.random.choices((self.kernel, self.collective, self.copy), (8, 2, 1))[0]()
        self.mark(index, 60001)
        self.capture.thread = MAIN
        if index % 3 == 0:
            self.ranges += 1
            self.capture.mstx(f"phase{index}", began + 20, self.now - 20, self.ranges)
        if self.run:
            self.run.op(f"ProfilerStep#{index}", began - 1, self.now)
        if self.random.random() < 0.5:
            self.now = max(self.now, self.queue_free, *self.free.values())
        self.now += self.random.choice((5, 1500))
        self.capture.thread = WATCHER
        self.capture.call(ACL, "aclrtSynchronizeStream", began, self.now - 1)
        if self.is_odd():
            self.capture.call(NODE, "launch", self.now - 0.8, self.now - 0.2, "queues_nothing")
        self.capture.on_device("hbm", struct.pack("<2Q2I", int(self.now), 1000 * index, 0, 0))

    def write(self, parent):
        return (self.run or self.capture).write(parent)
