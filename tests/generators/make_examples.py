#!/usr/bin/env python3
"""Construct the inputs of the manual's task pages. Their times are made up, and say nothing about any hardware."""

import argparse
import struct
import subprocess
import sys
from math import prod
from pathlib import Path
from random import Random

from make_training import ACL, NODE
from planted import Planted
from planted_loop import Loop
from planted_run import Run

MIB, STEPS, LAYERS = 2**20, 12, 4
CUBE, VECTOR, FLOAT16, ND = 0, 2, 1, 2
ROWS, WIDTH = 4096, 2048
HIDDEN, SCALES, HEADS = (ROWS, WIDTH), (ROWS, 1), (2, 16, 2048, 128)
# The framework's operator, the call, the kernel's type, its microseconds, and its output.
NORM_BY_HAND = (("_to_copy", "InplaceCopy", "Cast", 36, HIDDEN), ("pow", "PowTensorScalar", "Pows", 48, HIDDEN),
                ("mean", "Mean", "ReduceMean", 30, SCALES), ("add", "Adds", "Add", 3, SCALES),
                ("rsqrt", "Rsqrt", "Rsqrt", 3, SCALES), ("mul", "Mul", "Mul", 50, HIDDEN),
                ("_to_copy", "InplaceCopy", "Cast", 36, HIDDEN), ("mul", "Mul", "Mul", 28, HIDDEN))


class Training:
    """A small transformer under torch_npu. The host launches ahead of the device, and waits for it after each step."""

    def __init__(self, seed, loading_us=0, fused_norm=False, keeps_logits=False):
        self.capture, self.random, self.fused_norm = Planted(), Random(seed), fused_norm
        self.capture.info = dict(hostname="train-0")
        self.run, self.host, self.device, self.task = Run(self.capture), 1000, 0, 0
        self.allocated = self.reserved = 1500 * MIB  # weights, from before the capture
        self.blocks, self.products = [], []
        for number in range(1, STEPS + 1):
            self.step(number, loading_us, keeps_logits)
        self.capture.length = round(self.host) + 1000

    def account(self, time, address, size):
        self.allocated += size
        self.reserved = max(self.reserved, -(-self.allocated // (20 * MIB)) * 20 * MIB)
        self.run.memory(time, address, size, self.allocated, self.reserved)

    def operator(self, name, call, kind, microseconds, inputs, output, line=None):
        """One of the forward pass has a line, and its output is kept for the backward pass."""
        start, kernel, on_cube = self.host, f"aclnn{call}_{kind}", kind.startswith(("MatMul", "Flash"))
        self.task += 1
        self.host += 15
        self.run.op(name, start, start + 12, stack=f"{line};train.py(31): main" if line else "train.py(33): main")
        if line:
            self.blocks.append((self.task << 32, 2 * prod(output)))
            self.account(start + 1, *self.blocks[-1])
        self.capture.call(NODE, "launch", start + 5, start + 8, kernel)
        self.capture.track(start + 6, 2, self.task, "KERNEL_AICORE" if on_cube else "KERNEL_AIVEC")
        self.capture.node(start + 8, kernel, CUBE if on_cube else VECTOR, kind, 20 if on_cube else 40)
        outputs = [(*HEADS[:3], 8), output] if kind.startswith("Flash") else [output]  # with the softmax's maxima
        tensors = [struct.pack("<11I", is_output, ND, FLOAT16, *shape, *[0] * (8 - len(shape)))
                   for is_output, shapes in enumerate((inputs, outputs)) for shape in shapes]
        self.capture.report("additional.tensor_info", NODE, 1, start + 8,
                            struct.pack("<QI", self.capture.key(kernel), len(tensors)) + b"".join(tensors))
        begin, duration = max(self.device + 1, start + 12), microseconds * self.random.uniform(0.97, 1.03)
        self.capture.run(begin, duration, 2, self.task)
        self.device = begin + duration

    def product(self, name, inner, outer, line=None):
        self.operator(name, "Matmul", "MatMulV2", ROWS * inner * outer / 120e6, [(ROWS, inner), (inner, outer)],
                      (ROWS, outer), line)

    def linear(self, inner, outer, line):
        self.product("aten::linear", inner, outer, line)
        self.products.append((outer, inner))

    def norm(self):
        line = "model.py(14): rms_norm"
        if self.fused_norm:
            return self.operator("npu::npu_rms_norm", "RmsNorm", "RmsNorm", 42, [HIDDEN, (WIDTH,)], HIDDEN, line)
        for name, call, kind, microseconds, shape in NORM_BY_HAND:
            self.operator(f"aten::{name}", call, kind, microseconds, [HIDDEN if name == "mean" else shape], shape, line)

    def layer(self):
        self.norm()
        self.linear(WIDTH, 3 * WIDTH, "model.py(27): attention")
        self.operator("npu::npu_fusion_attention", "FlashAttentionScore", "FlashAttentionScore", 430, [HEADS] * 3,
                      HEADS, "model.py(29): attention")
        self.norm()
        self.linear(WIDTH, 2 * WIDTH, "model.py(41): mlp")
        self.operator("npu::npu_swiglu", "SwiGlu", "SwiGlu", 40, [(ROWS, 2 * WIDTH)], HIDDEN, "model.py(42): mlp")

    def step(self, number, loading_us, keeps_logits):
        start = self.host
        self.host += 10 + loading_us * self.random.uniform(0.9, 1.1)
        self.run.op("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", start + 1, self.host - 1)
        for _ in range(LAYERS):
            self.layer()
        self.linear(WIDTH, 16000, "model.py(58): logits")
        if keeps_logits:
            self.blocks.pop()
        while self.products:
            self.product("aten::mm", *self.products.pop())
        while self.blocks:
            address, size = self.blocks.pop()
            self.host += 1
            self.account(self.host, address, -size)
        self.capture.call(ACL, "aclrtSynchronizeStream", self.host + 1, self.device + 5)
        self.host = self.device + 10
        self.run.op(f"ProfilerStep#{number}", start, self.host - 1)


def write_sweep(folder):
    """A kernel of one's own that starts more slowly than the library's two, and is quicker for each row."""
    random = Random(1)
    for rows in (64, 1024, 16384):
        bodies = dict(torch=(("aclnnMuls_Mul", 2 + rows / 250), ("aclnnSoftmax_SoftmaxV2", 3 + rows / 100)),
                      mine=(("scaled_softmax", 9 + rows / 120),))
        for name, body in bodies.items():
            calls = [1.5, 1.2] + [random.uniform(0.98, 1.02) for _ in range(50)]
            Loop(calls, body=body).write(folder / f"{name}_rows{rows}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a new folder")
    out = parser.parse_args().out
    if out.exists():
        parser.error(f"{out} is there already")
    for name, training in dict(slow=Training(1, loading_us=6000), before=Training(2),
                               after=Training(3, fused_norm=True),
                               growing=Training(4, fused_norm=True, keeps_logits=True)).items():
        training.run.write(out, name)
    write_sweep(out / "sweep")
    for script, *words in (("make_optune.py", out / "OPPROF"),
                           ("make_training.py", out / "job", "--seed=1", "--ranks=4", "--steps=4", "--layers=2",
                            "--slow-rank=2")):
        subprocess.run([sys.executable, Path(__file__).with_name(script), *words], check=True,
                       stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
