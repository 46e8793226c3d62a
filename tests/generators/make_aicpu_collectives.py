#!/usr/bin/env python3
"""Write a capture whose communication the AI CPU drives: three rounds, each with one ordinary
collective and one fused (MC2) operator. Usage: make_aicpu_collectives.py OUT"""

import argparse
import struct

from make_training import NODE, NONE64
from planted import Planted, device_tick

NOTIFY_RECORD, NOTIFY_WAIT, SDMA, C_CORE = 6, 7, 11, 20
COMPUTE_STREAM, ROUNDS, ROUND_US = 2, 3, 2000
WORLD = dict(name="world", driver=10, main=20, side=21)
TENSOR = dict(name="tensor", driver=11, main=30, side=31)


def declare(capture, group):
    capture.report("additional.mc2_comm_info", NODE, 0, 10, struct.pack(
        "<Q7I", capture.key(group["name"]), 2, 0, 0, group["driver"], 2, group["main"], group["side"]))


def task_id(capture, stream, task):
    """The 950's are unique across streams, and pass 16 bits."""
    return stream * 70000 + task if capture.is_950 else task


def queue(capture, group, stream, task, name, entry, start, duration, size=0):
    """A task that the AI CPU queued and reported."""
    task = task_id(capture, group[stream], task)
    capture.run(start, duration, group[stream], task, entry)
    capture.from_aicpu(13, start - 1, struct.pack(
        "<3Q4I2Qd3Q2I2H5B", capture.key(name), 0, capture.key(group["name"]), 0, 1, 2, 0,
        NONE64 if size else 5, device_tick(start - 1), 1.0, 0, 0, size, task, 0, group[stream], 0,
        255, 4, 1 if size else 255, 0 if size else 2, 255))


def ordinary_collective(capture, time, number):
    """The host's two tasks wait around what the AI CPU queues. It lasts 400 us."""
    task = 10 * number
    host, driver, main = (task_id(capture, stream, task) for stream in (3, WORLD["driver"], WORLD["main"]))
    capture.collective("hcom_allReduce_", time, time + 20, "world")
    capture.transfer(time + 2, 3, host, "Notify_Record", "world")
    capture.launch("allreduceAicpuKernel", time + 5, WORLD["driver"], driver, "allreduceAicpuKernel", True)
    capture.transfer(time + 10, 3, host + 1, "Notify_Wait", "world")
    capture.run(time + 30, 1, 3, host, NOTIFY_RECORD)
    capture.run(time + 32, 398, 3, host + 1, NOTIFY_WAIT)
    capture.run(time + 40, 50, WORLD["driver"], driver, 1)
    capture.from_aicpu(10, time + 45, struct.pack(
        "<BBQQQIHI", 1, 4, capture.key("MESH"), 1024, capture.key("world"), 2, WORLD["driver"], driver))
    for last in (0, 1):
        capture.from_aicpu(12, time + 50 + last, struct.pack(
            "<5H", *capture.id_words(WORLD["driver"], driver), *capture.id_words(WORLD["main"], main + 2 * last), last))
    queue(capture, WORLD, "main", task, "Notify_Wait", NOTIFY_WAIT, time + 60, 40)
    queue(capture, WORLD, "main", task + 1, "Memcpy", SDMA, time + 102, 200, 4000000)
    queue(capture, WORLD, "side", task, "Reduce_Inline", SDMA, time + 110, 100, 1000000)
    queue(capture, WORLD, "main", task + 2, "Notify_Record", NOTIFY_RECORD, time + 420, 2)


def fused_operator(capture, time, number, stream=TENSOR["driver"], name="MatmulAllReduceMc2AicpuKernel"):
    """A matmul on the cores, and an AI CPU kernel that communicates meanwhile."""
    task = 10 * number
    driver = task_id(capture, stream, task)
    capture.kernel(name, time + 20, 500, driver, stream, time, op_type="MatmulAllReduce", on_cpu=True)
    capture.kernel("MatmulAllReduce", time + 30, 300, task_id(capture, COMPUTE_STREAM, task), COMPUTE_STREAM, time + 5,
                   op_type="MatmulAllReduce")
    queue(capture, TENSOR, "main", task, "Notify_Wait", C_CORE, time + 100, 50)
    queue(capture, TENSOR, "main", task + 1, "Memcpy", SDMA, time + 152, 250, 5000000)
    queue(capture, TENSOR, "side", task, "Memcpy", SDMA, time + 160, 100, 2000000)
    turn = struct.pack("<QIHH3B", 0, 0, *capture.id_words(stream, driver), 1, 1, 0)
    for kind, points in ((4, (22, 30, 50, 70, 90, 450, 500)), (5, (35, 60, 320))):
        ticks = struct.pack(f"<{len(points)}Q", *(device_tick(time + point) for point in points))
        capture.from_aicpu(kind, time + 510, ticks + turn)


def build(platform="5"):
    capture = Planted(platform=platform)
    for group in (WORLD, TENSOR):
        declare(capture, group)
    for number in range(1, ROUNDS + 1):
        ordinary_collective(capture, number * ROUND_US, number)
        fused_operator(capture, number * ROUND_US + 1000, number)
    return capture


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT")
    print(build().write(parser.parse_args().out))
