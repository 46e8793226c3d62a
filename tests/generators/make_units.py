#!/usr/bin/env python3
"""Construct captures with the reports of a device's other units: make_units.py OUT [--case NAME]."""

import argparse
import struct

from planted import BOOT_NS, Planted

CACHE, TRANSLATION, PAGE_FAULTS = 1, 2, 4
CYCLES = 0x11


def with_kernels(platform="5", first_task=1):
    """Three kernels of 50 us, at 1000, 2000 and 3000 us, on stream 2."""
    capture = Planted(platform=platform)
    capture.call(5000, "StreamSynchronize", 10, 20)
    for index, name in enumerate(("MatMul", "Add", "Relu")):
        capture.kernel(name, 1000 * (index + 1), 50, first_task + index)
    return capture


def soc_counters(capture, unit, task, events):
    head = struct.pack("<6x3HI", unit, 0, 2, task) if capture.is_950 else struct.pack("<8x4H", 0, 2, task, unit)
    capture.on_device("socpmu", (head + struct.pack(f"<{len(events)}Q", *events)).ljust(80, b"\0"))


def soc_pmu(platform="5"):
    first = 70000 if platform == "15" else 1
    capture = with_kernels(platform, first)
    capture.sample |= dict(npuEvents="MATA:0x1;SMMU:0x2,0x8a,0x8b,0x8c,0x8d", l2CacheTaskProfiling="on",
                           l2CacheTaskProfilingEvents="0x00,0x81,0x82,0x83,0x74,0x75")
    for index, events in enumerate(((10, 100, 7, 60, 30), (1, 3, 0, 1, 1), (0, 0, 0, 0, 0))):
        soc_counters(capture, TRANSLATION, first + index, events)
        soc_counters(capture, PAGE_FAULTS, first + index, [5 * index])
        if capture.is_950:
            soc_counters(capture, CACHE, first + index, (1000, 100, 50, 25, 15, 10 * index))
    return capture


def port_totals(capture, time, totals):
    capture.on_device("netdev_stats", f"{BOOT_NS + time * 1000} {' '.join(map(str, totals))}\n".encode())


def netdev():
    """Each millisecond the nth total grows by n thousand, from more than a double holds."""
    capture = with_kernels()
    for sample in range(1, 5):
        port_totals(capture, 1000 * sample, [2**60 + sample * (1000 * n + 1) for n in range(1, 16)])
    return capture


def perf_sample(capture, core, period, frames, event="r11", command="aicpu_scheduler"):
    stack = "".join(f"\t    ffff8000{place:04x} {frame}\n" for place, frame in enumerate(frames))
    capture.on_device("ai_ctrl_cpu",
                      f"{command}  301/305   [{core:03}]  812.500100: {period:10} {event}: \n{stack}\n".encode())


def scheduler_sample(capture, address, counts, is_wide):
    """`counts` has the events' codes as keys."""
    head = struct.pack("<2I160x8xQQ" if is_wide else "<2I80x4xIQ", 0xABABABAB, 0, address, 5000)
    events = b"".join(struct.pack("<2Q", *pair) for pair in counts.items())
    capture.on_device("tscpu", (head + events).ljust(304 if is_wide else 184, b"\0"))


def cpus(is_wide=True):
    capture = with_kernels()
    capture.card |= dict(ai_cpu="2,3,4,5,6,7", ctrl_cpu="0")
    capture.sample |= dict(cpu_profiling="on", aiCtrlCpuProfiling="on", tsCpuProfiling="on",
                           ai_ctrl_cpu_profiling_events="0x11,0x8", ts_cpu_profiling_events="0x11,0x8")
    caller = "main+0x20 (/usr/bin/aicpu_scheduler)"
    for _ in range(5):
        perf_sample(capture, 2, 600, ["Run(Task const&, int)+0x1c (/usr/lib64/libcpu_kernels.so)", caller])
        perf_sample(capture, 3, 300, ["[unknown] ([unknown])"])
        perf_sample(capture, 7, 100, ["memcpy+0x8 (/usr/lib64/libc.so.6)", caller], "raw 0x11")
        perf_sample(capture, 2, 70, [caller], "r8")
        perf_sample(capture, 0, 40, ["arch_cpu_idle+0x10 ([kernel.kallsyms])"], command="swapper")
    for place in range(7):
        scheduler_sample(capture, 0x1000 + 4 * min(place, 5), {CYCLES: 100 * (place + 1), 8: 9}, is_wide)
    return capture


CASES = dict(soc_pmu=soc_pmu, soc_pmu_950=lambda: soc_pmu("15"), netdev=netdev, cpus=cpus,
             cpus_32=lambda: cpus(False))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    parser.add_argument("--case", choices=CASES)
    options = parser.parse_args()
    for name in [options.case] if options.case else CASES:
        print(CASES[name]().write(f"{options.out}/{name}"))


if __name__ == "__main__":
    main()
