"""Plant the steps of a model, as a raw capture or as its kernel table. Times are microseconds."""

import csv
import struct
from dataclasses import dataclass
from pathlib import Path

from make_training import ACL, TYPES
from planted import START_US, Planted, device_tick

# Calls that the training job does not make.
TYPES[ACL].update(aclopCompileAndExecute=0x10001, aclrtMalloc=0x30101, aclrtMemcpy=0x30102)


@dataclass
class Kernel:
    type: str
    us: float = 10
    gap: float = 0  # before it
    name: str = ""
    core: str = "AI_VECTOR_CORE"
    blocks: int = 40
    inputs: str = ""
    outputs: str = ""
    stream: int = 2
    aside: bool = False  # it runs beside the next one


def kernels(text, us=10, **details):
    """Of types between blanks. A word that begins with aclnn is a name at level 0."""
    return [Kernel("N/A", us, name=word, **details) if word.startswith("aclnn") else Kernel(word, us, **details)
            for word in text.split()]


def fused_layer(us=40):
    """Nothing in it is a finding."""
    return kernels("RmsNorm MatMulV3 RotaryMul FlashAttentionScore MatMulV2 AddRmsNorm MatMulV3 SwiGlu Gelu", us)


def write_table(folder, steps):
    """`steps` are lists of kernels."""
    path, time = Path(folder, "kernel_details.csv"), 0.125
    with open(path, "w", newline="", encoding="utf-8") as stream:
        table = csv.writer(stream)
        table.writerow(["Step Id", "Stream ID", "Name", "Type", "Accelerator Core", "Start Time(us)", "Duration(us)",
                        "Block Dim", "Input Shapes", "Input Data Types", "Output Shapes", "Output Data Types"])
        for number, step in enumerate(steps, 1):
            for kernel in step:
                time += kernel.gap
                tensors = [part for shapes in (kernel.inputs, kernel.outputs) for part in (
                    (f'"{shapes}"', ";".join(["FLOAT16"] * len(shapes.split(";")))) if shapes else ("N/A", "N/A"))]
                table.writerow([number, kernel.stream, kernel.name or kernel.type, kernel.type, kernel.core,
                                f"{START_US + int(time)}.{int(time % 1 * 1000):03}", kernel.us, kernel.blocks,
                                *tensors])
                time += 0 if kernel.aside else kernel.us
    return path


class Model(Planted):
    """A capture that grows at `time`. Launches come long before their kernels, unless they are late."""

    def __init__(self, rank=0):
        super().__init__(devices=(rank,))
        self.info = dict(rank_id=rank)
        self.time, self.task, self.host_time = 10000, 0, 10

    def node(self, time, name, task_type, op_type, blocks=20):
        super().node(time, name, task_type, op_type, getattr(self, "blocks", blocks))

    def host_turn(self, length=3):
        self.host_time += length
        return self.host_time - length

    def work(self, some, late=False):
        for kernel in some:
            self.time += kernel.gap
            self.task += 1
            if late:
                self.host_time = max(self.host_time, self.time - 3)
            self.blocks = kernel.blocks
            self.kernel(kernel.name or kernel.type, self.time, kernel.us, self.task, kernel.stream, self.host_turn(),
                        op_type=kernel.type, on_cpu=kernel.core == "AI_CPU")
            self.time += 0 if kernel.aside else kernel.us

    def pause(self, us, call=None):
        """The device is idle. Returns when."""
        self.time += us
        if call:
            self.call(ACL, call, self.time - us, self.time - 1)
        return self.time - us, self.time

    def all_reduce(self, wait, copy, size, count=2**24, hidden=False):
        start = self.host_turn(8)
        self.call(ACL, "hcom_allReduce_", start, start + 6, "hcom_allReduce_")
        self.call(10000, "launch", start, start + 6, "hcom_allReduce_")
        super().node(start + 6, "hcom_allReduce_", 9, "hcom_allReduce_", 0)
        self.report("compact.hccl_op_info", 10000, 10, start + 6,
                    struct.pack("<BBQQQ", 0, 4, self.key("MESH"), count, self.key("world")))
        self.task += 2
        self.transfer(start + 1, 5, self.task - 1, "Notify_Wait", "world")
        self.transfer(start + 3, 5, self.task, "Memcpy", "world", size)
        self.run(self.time, wait, 5, self.task - 1, 7)
        self.run(self.time + wait, copy, 5, self.task, 11)
        self.time += 0 if hidden else wait + copy

    def set_frequency(self, mhz):
        self.on_device("lpmFreqConv", struct.pack("<I4xQI4x", 1, device_tick(self.time), mhz).ljust(888, b"\0"))

    def loop(self, body, steps=3):
        """Calls body(model, step) for each marked step."""
        for number in range(1, steps + 1):
            start = self.time
            body(self, number)
            self.step(number, start, self.time)
        self.length = round(self.time) + 100
        return self
