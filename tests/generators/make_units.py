#!/usr/bin/env python3
"""Construct captures with the reports of a device's other units: make_units.py OUT [--case NAME]."""

import argparse
import struct

from make_training import DEVICE_MAGIC, HCCL, NONE32, RUNTIME
from planted import BOOT_NS, Planted, device_tick, host_tick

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


def raw(capture, stem, record):
    """For the kinds whose names do not end in .data."""
    capture.files[f"device_0/data/{stem}.0.slice_0"] += record


def ticks(*times):
    return [0 if time is None else device_tick(time) for time in times]


def mission(capture, task, place, loop=(None, None), wait=None, waits=(), die=0):
    """`waits` are by rank, in counts of 0.08 us."""
    counts = [*waits, *[0] * (16 - len(waits))][::-1]
    raw(capture, f"ccu{die}.instr", struct.pack(
        "<16HQHQQHI", *counts, *ticks(wait), place * bool(wait), *ticks(*loop[::-1]), place * bool(loop[0]), task))


def instruction(capture, task, place, details, channels, die=0):
    """`details` is a wait's mask, or a loop's reduction, two types and bytes."""
    is_wait = isinstance(details, int)
    body = struct.pack("<8x2Q2IBxHIBxHB", 0, 0, 0, 8, 1, 2, task, die, place, 0)
    body += struct.pack("<7xI", details) if is_wait else struct.pack("<3BQ", *details)
    body += struct.pack("<16H16I", *channels, *[0xFFFF] * (16 - len(channels)), *range(16))
    capture.report(f"additional.ccu_{'wait_signal' if is_wait else 'group'}_info", HCCL, 0, 900, body)


def channel_delays(capture, time, delays):
    """The mean, least and greatest ticks of each channel in use."""
    record = bytearray(2816)
    offsets = [256 * row + 20 * n for row in range(10) for n in range(12)]
    offsets += [2560 + 128 * row + 24 + 20 * n for row in range(2) for n in range(4)]
    for channel, three in delays.items():
        struct.pack_into("<Q3I", record, offsets[channel], device_tick(time), *three)
    raw(capture, "ccu0.stat", record)


def ccu():
    capture = with_kernels("15")
    capture.report("additional.ccu_task_info", HCCL, 0, 900, b"")
    instruction(capture, 1, 10, (1, 3, 4, 1 << 20), [3])
    instruction(capture, 1, 11, 0b110, [3, 120, 127])
    instruction(capture, 2, 12, (255, 255, 255, 4096), [3], die=1)
    mission(capture, 1, 10, loop=(1005, 1025))
    mission(capture, 1, 11, wait=1030, waits=(10, 125, 50))
    mission(capture, 2, 12, loop=(2005, 2007), die=1)
    mission(capture, 3, 13, wait=3010, waits=[25] * 16)
    mission(capture, 70009, 14, loop=(3020, 3030))
    mission(capture, 2, 12, loop=(2010, 2014), die=1)
    channel_delays(capture, 1010, {3: (100, 50, 200), 120: (400, 100, 800), 12: (5000, 0, 5000)})
    channel_delays(capture, 1035, {120: (200, 100, 400), 121: (1, 1, 1), 124: (2, 2, 2), 127: (300, 300, 300)})
    channel_delays(capture, 2000, {3: (900, 900, 900)})
    return capture


def voltage(capture, time, millivolts):
    capture.on_device("lpmInfoConv", struct.pack("<2IQI", 1, 1, device_tick(time), millivolts).ljust(888, b"\0"))


def ub():
    capture = with_kernels("15")
    for time in (1000, 2000, 3000):
        for port in (0, 17):
            capture.on_device("ub", struct.pack("<4H15Q", 0x5A5A, 0, port, 0, time, time + port, 7, *range(12)))
    return capture


def dpu_task(capture, name, task, start, end, task_type=1):
    if name:
        capture.report("compact.task_track", RUNTIME, 802, start - 1,
                       struct.pack("<2HIQQ", 0x1001, 4, task, task_type, capture.key(name)))
    capture.report("compact.dpu_track", RUNTIME, 806, end,
                   struct.pack("<2H3IQ", 0x1001, 4, task, task_type, 0, host_tick(start)))


def dpu_transfer(capture, start, end, estimate=0.0, peer=3):
    capture.report("additional.dpu_hccl_info", HCCL, 0, end, struct.pack(
        "<3Q4I2Qd3Q2I4H7B", capture.key("Write"), 0, capture.key("world"), 1, peer, 8, 0, 77, host_tick(start),
        estimate, 0, 0, 2000000, 6, 9, 5, 2, 0, 0x1001, 1, 4, 7, 3, 255, 0, 0))


def dpu():
    capture = with_kernels("15")
    dpu_task(capture, "Relay", 70000, 1100, 1130)
    dpu_task(capture, None, 70001, 2100, 2110)
    dpu_transfer(capture, 2200, 2230)
    dpu_transfer(capture, 3200, 3240, estimate=12.5, peer=NONE32)
    return capture


def fused_part(capture, task, unit_bit, start, end, mission_id=0):
    for function, time in ((22, start), (23, end)):
        if time is not None:
            capture.on_device("stars_soc", struct.pack(
                "<2HIQ2H12x", 2 << 10 | function, DEVICE_MAGIC, task, device_tick(time),
                mission_id << 5 | 1 << unit_bit, 30 + unit_bit))


def wide_counters(capture, task, start, end, function=41, is_vector=False, core=0):
    capture.on_device("ffts_profile", struct.pack(
        "<2HIQ2BH2B10x10Q2Q", function, DEVICE_MAGIC, task, 1000, 0, 1, 0, is_vector, core, *[10] * 10,
        *ticks(start, end)))


def die_sample(capture, function, die, time, values):
    capture.on_device("stars_soc_profile",
                      struct.pack("<2H4xQ8x", die << 10 | function, DEVICE_MAGIC, device_tick(time)) + values)


def stars():
    capture = with_kernels("15", 70000)
    capture.sample |= dict(
        qosEvents="0:AIC_DAT,1:SDMA", ai_core_profiling="on", ai_core_profiling_mode="task-based", taskBlock="on",
        ai_core_metrics="PipeUtilization", aiv_metrics="PipeUtilization",
        **dict.fromkeys(("ai_core_profiling_events", "aiv_profiling_events"),
                        "0x501,0x301,0x1,0x701,0x202,0x203,0x34,0x35,0x714"))
    fused_part(capture, 70000, 2, 1005, 1020)
    fused_part(capture, 70000, 4, 1010, 1045, mission_id=7)
    fused_part(capture, 70001, 1, 2005, 2015)
    for core, (start, end) in enumerate(((1004, 1030), (1002, 1040), (1009, 1020))):
        wide_counters(capture, 70000, start, end, core=core)
    wide_counters(capture, 70001, 2010, 2040, is_vector=True, core=40)
    for index in range(3):
        wide_counters(capture, 70000 + index, 1000 * index + 1001, 1000 * index + 1049, 42, index == 1)
    for time in (1000, 2000):
        for die in range(2):
            die_sample(capture, 24, die, time, struct.pack("<10I", *range(time + 10 * die, time + 10 * die + 10)))
        for die in range(4):
            die_sample(capture, 29, die, time, struct.pack("<20H", *range(11), time + die, *range(8)))
    return capture


def trace_words(capture, core, *words):
    raw(capture, f"instr.biu_perf_{core}", struct.pack(f"<{len(words)}I", *words))


def stamp(time, block):
    return [14 << 28 | (block >> 8 * n & 0xFF) << 16 | device_tick(time) >> 16 * n & 0xFFFF for n in range(4)]


def state(microseconds, *busy_pipes):
    return 15 << 28 | sum(1 << pipe for pipe in busy_pipes) << 16 | 1800 * microseconds


def pipes():
    capture = with_kernels("15")
    trace_words(capture, "group2_aiv1", *stamp(2000, 1), state(1, 1), state(4), 0xEFFFFFFF, 0xDDDDDDDD)
    trace_words(capture, "group0_aic", *stamp(1000, 0x123), state(1, 4), state(2, 4, 2), 3 << 28 | 5 << 16 | 1800,
                state(3, 2), state(10), 0xEFFFFFFF, *[0xDDDDDDDD] * 3, *stamp(3000, 7), state(0, 6), state(5))
    return capture


CASES = dict(soc_pmu=soc_pmu, soc_pmu_950=lambda: soc_pmu("15"), netdev=netdev, cpus=cpus,
             cpus_32=lambda: cpus(False), ccu=ccu, ub=ub, dpu=dpu, stars=stars, pipes=pipes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    parser.add_argument("--case", choices=CASES)
    options = parser.parse_args()
    for name in [options.case] if options.case else CASES:
        print(CASES[name]().write(f"{options.out}/{name}"))


if __name__ == "__main__":
    main()
