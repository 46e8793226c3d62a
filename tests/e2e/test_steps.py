"""A step holds the work that was launched in it, whatever the streams, threads, devices and graphs."""

import struct
from collections import defaultdict
from random import Random

from harness import Case, main
from make_training import ACL, RUNTIME, TYPES
from planted import Planted
from planted_run import PID, Run
from test_summary import covered

TYPES[RUNTIME]["MODEL_EXECUTE"] = 13
QUEUE_THREAD, GRAPH_STREAM = 300, 60


class Job:
    """Steps of 1,000 us on the host, whose work the devices may get to much later."""

    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.capture = Planted(devices=(0, 1)[:rng.randint(1, 2)], length=10**6)
        self.run = Run(self.capture)
        self.free_at, self.tasks = defaultdict(int), defaultdict(int)
        self.kernels = []  # device, step, name, start, end
        self.edges, self.queue_free_at, self.lag = [], 0, rng.choice((0, 0, 30))
        self.graphs = {device: [self.build_graph(device, number) for number in range(2)]
                       for device in self.capture.devices}
        for step in range(1, rng.randint(3, 5)):
            self.run.op(f"ProfilerStep#{step}", 1000 * step, 1000 * step + 999)
            for time in range(1000 * step + 100, 1000 * step + 900, 20):
                if rng.random() < 0.4:
                    self.capture.device = rng.choice(self.capture.devices)
                    rng.choice((self.eager, self.eager, self.queued, self.replay))(step, time)
        for self.capture.device, *edge in sorted(self.edges):
            self.capture.edge(*edge)

    def next_task(self, stream):
        self.tasks[self.capture.device, stream] += 1
        return self.tasks[self.capture.device, stream]

    def execute(self, stream, task, ready, duration, entry=0):
        device = self.capture.device
        start = max(ready, self.free_at[device, stream])
        self.free_at[device, stream] = start + duration + 1
        self.edges += [(device, time - self.lag, stream, task, is_end, entry)
                       for is_end, time in enumerate((start, start + duration))]
        return start

    def kernel(self, step, name, stream, task, ready):
        duration = self.rng.choice((3, 40, 700))
        start = self.execute(stream, task, ready, duration)
        self.kernels.append((self.capture.device, step, name, start, start + duration))
        return start + duration

    def launch(self, step, time, thread):
        stream = self.rng.randint(2, 4)
        task, self.capture.thread = self.next_task(stream), thread
        self.capture.launch(f"k{time}", time, stream, task)
        self.kernel(step, f"k{time}", stream, task, time + 3)

    def eager(self, step, time):
        """Operators of the two threads overlap, and hold each other."""
        thread = self.rng.choice((PID, 200))
        self.run.op("aten::outer", time - 2, time + (self.rng.choice((10, 70)) if thread == 200 else 17), thread)
        self.run.op("aten::inner", time - 1, time + 4, thread)
        self.launch(step, time, thread)

    def queued(self, step, time):
        """The task queue may make the launch during a later step."""
        popped = max(self.queue_free_at, time + self.rng.choice((5, 605)))
        self.queue_free_at = popped + 20
        self.run.op("aten::queued", time, time + 4)
        self.run.queued("op", time, time + 1, time + 2, PID, False)
        self.run.queued("op", time, popped - 1, popped + 4, QUEUE_THREAD, True)
        self.launch(step, popped, QUEUE_THREAD)

    def build_graph(self, device, number):
        """Captured before the first step, on two streams."""
        self.capture.device, time = device, 100 + 200 * device + 100 * number
        streams = [GRAPH_STREAM + 2 * number, GRAPH_STREAM + 2 * number + 1]
        for stream in streams:
            self.capture_change(time, stream, number, ends=False)
        kernels = [(f"g{number}_{place}", stream, self.next_task(stream)) for place, stream in enumerate(streams * 2)]
        for place, (name, stream, task) in enumerate(kernels):
            self.capture.launch(name, time + 5 + 5 * place, stream, task)
        self.capture_change(time + 50, streams[0], number, ends=True)
        return kernels

    def capture_change(self, time, stream, model, ends):
        self.capture.report("compact.capture_stream_info", RUNTIME, 803, time,
                            struct.pack("<5H", ends, stream, 2, model, self.capture.device))

    def replay(self, step, time):
        """Each graph is started from a stream of its own, so two may run at once."""
        number = self.rng.randrange(2)
        stream, self.capture.thread = 10 + number, PID
        start, wait = self.next_task(stream), self.next_task(stream)
        self.capture.call(ACL, "aclrtMemcpyAsync", time, time + 3)
        self.capture.track(time + 1, stream, start, "MODEL_EXECUTE")
        self.capture.track(time + 2, stream, wait, "NOTIFY_WAIT")
        began = self.execute(stream, start, time + 3, 0.1, 20)
        end = max([self.kernel(step, *kernel, began + 0.2) for kernel in self.graphs[self.capture.device][number]])
        self.execute(stream, wait, began, end - began, 7)


class Steps(Case):
    def test_each_kernel_is_in_the_step_that_launched_it(self):
        for seed in range(20):
            with self.subTest(seed=seed):
                self.check(Job(seed))

    def check(self, job):
        def placed(export):
            return sorted((int(row["Device_id"]), int(row["Step Id"]), row["Name"])
                          for row in export.table("kernel_details"))

        folder = job.run.write(self.fresh())
        export, spans = self.export(folder), defaultdict(list)
        self.assertEqual(placed(export), sorted(kernel[:3] for kernel in job.kernels))
        self.assertEqual(placed(self.export(folder, "--step=2")),
                         sorted(kernel[:3] for kernel in job.kernels if kernel[1] == 2))
        for device, step, _, start, end in job.kernels:
            spans[device, step].append((start, end))
        computing = {key: round(covered(spans[key]), 2) for key in spans}
        self.assertEqual({(int(row["Device_id"]), int(row["Step"])): float(row["Computing"])
                          for row in export.table("step_trace_time")}, computing)
        for window, wanted in (((), spans), (("--step=2",), [key for key in spans if key[1] == 2])):
            self.assertEqual({(capture["device"], row["step"]): (row["computing_us"], row["kernels"])
                              for capture in self.answer("summary", folder, *window)["captures"]
                              for row in capture["steps"]}, {key: (computing[key], len(spans[key])) for key in wanted})
        operators = export.table("operator_details")
        self.assertGreaterEqual(min(float(row["Host Self Duration(us)"]) for row in operators), 0)
        for row in operators:
            if row["Name"] != "aten::outer":
                self.assertEqual(row["Device Self Duration(us)"], row["Device Total Duration(us)"])

    def test_only_the_backward_pass_has_a_parent_on_another_thread(self):
        run = Run(Planted())
        run.op("train", 10, 200)
        run.op("aten::add", 15, 60, thread=200)
        run.op("autograd::engine::evaluate_function: MulBackward0", 20, 50, thread=300, forward=1)
        run.op("aten::copy_", 40, 70)
        run.capture.kernel("k", 80, 10, 1, launched=45)
        self.assertEqual([float(row["Host Self Duration(us)"]) for row in self.export(run).table("operator_details")],
                         [140, 45, 30, 30])

    def test_marked_steps_hold_their_side_streams(self):
        capture = Planted()
        for step in (1, 2):
            for task, (time, tag) in enumerate(((100 * step, 60000), (100 * step + 50, 60001)), 2 * step):
                capture.track(time, 2, task, "PROFILER_TRACE_EX")
                capture.run(time + 2, 1, 2, task, 3)
                capture.mark(time + 2, step, tag, task=task)
            capture.kernel(f"k{step}", 500 * step, 400, step, stream=3, launched=100 * step + 10)
        (summary,) = self.answer("summary", capture.write(self.fresh()))["captures"]
        self.assertEqual([(row["kernels"], row["computing_us"]) for row in summary["steps"]], [(1, 400)] * 2)
        self.assertEqual(self.export(capture, "--step=2").column("op_summary", "Op Name"), ["k2"])


if __name__ == "__main__":
    main()
