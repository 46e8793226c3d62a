#!/usr/bin/env python3
"""Construct the files of `msprof op`: a small visualize_data.bin with every view, or large ones to measure."""

import argparse
import itertools
import json
import struct
from pathlib import Path

(SOURCE, TIMELINE, LINES, INSTRUCTIONS, BASIC, LOAD_CHART, LOAD_TABLE, MEMORY_MAP, MEMORY_TABLES) = range(1, 10)
CORE_LOAD, ROOFLINE, CACHE, STALLS = range(12, 16)

KERNEL_PATH = "/home/user/add/add_custom.cpp"
KERNEL_TEXT = """\
#include "kernel_operator.h"
namespace demo {
class KernelAdd {
public:
    __aicore__ inline void CopyIn(int32_t step)
    {
        DataCopy(local, global[step * TILE], TILE); // not a brace: }
    }
    __aicore__ inline void Compute()
    {
        Add(sum, x, y, TILE);
        Muls(sum, sum, scale, TILE);
    }
};
}
extern "C" __global__ __aicore__ void add_custom(GM_ADDR x)
{
    op.CopyIn(0);
    op.Compute();
}
"""
CORES = ["core0.veccore0", "core1.veccore0"]
TRACE_HEAD = '{"displayTimeUnit":"ns","profilingType":"op","schemaVersion":1,"traceEvents":['


def encode(value):
    """As the vendor writes JSON: compact, with sorted keys."""
    if isinstance(value, bytes):
        return value
    return (value if isinstance(value, str) else json.dumps(value, sort_keys=True, separators=(",", ":"))).encode()


def header(kind, size, filler=0x5A):
    return struct.pack("<QBBBB", size + -size % 4, kind, -size % 4, filler, filler)


def block(kind, value, path="", filler=0x5A):
    payload = encode(value)
    return (header(kind, len(payload), filler) + (encode(path).ljust(4096, b"\0") if kind == SOURCE else b"")
            + payload + bytes(-len(payload) % 4))


def event(name, start, duration, pipe="VECTOR", core=CORES[0], address="0x1000", code="", detail=""):
    return dict(name=name, ph="X", ts=start, dur=duration, pid=core, tid=pipe,
                args=dict(code=code, detail=detail, pc_addr=address))


def begin_and_end(name, start, end, **more):
    begin = event(name, start, 0, **more) | {"ph": "B"}
    del begin["dur"]
    return [begin, dict(name=name, ph="E", ts=end, pid=begin["pid"], tid=begin["tid"])]


def trace(events):
    return dict(displayTimeUnit="ns", profilingType="op", schemaVersion=1, traceEvents=events)


def stack(*lines):
    return "\n".join(f"{KERNEL_PATH}:{line}" for line in lines)


def timeline():
    """On core 0, MTE2 works from 1 to 5 us and VECTOR from 4 to 8, after waiting from 2; core 1 takes half."""
    events = []
    for core, scale in zip(CORES, (1, 0.5)):
        events += [event("MOV_OUT_TO_UB", 1, 4 * scale, "MTE2", core, "0x1000", stack(7, 18), "len:512"),
                   *begin_and_end("WAIT_FLAG", 1 + scale, 1 + 3 * scale, core=core, address="0x1004"),
                   event("VADD", 1 + 3 * scale, 3 * scale, "VECTOR", core, "0x1008", stack(11, 19)),
                   event("VMULS", 1 + 5 * scale, 2 * scale, "VECTOR", core, "0x100c", stack(12, 19)),
                   event("END", 1 + 9 * scale, scale, "SCALAR", core, "0x1010")]
    return trace(events)


def basic(name="add_custom", duration=20.0, durations=(10, 10, 10, 18), **more):
    rows = [{"value": [str(i), "vector", f"{value:f}"]} for i, value in enumerate(durations)]
    return dict(name=name, soc="Ascend910B4", op_type="vector", block_dim=len(rows), mix_block_dim="",
                duration=duration, device_id="0", pid="77", cur_freq="N/A", rated_freq=1800, advice=[],
                block_detail=dict(head_name=["Block ID", "Core Type", "Duration (μs)"], row=rows)) | more


def load(name, unit, values):
    return dict(advice=[], subblock_detail=[dict(block_id=str(i), block_type="vector", name=name, unit=unit, value=v)
                                            for i, v in enumerate(values)])


def memory_map():
    return dict(core_memory_map=[
        dict(core_no=i, op_type="vector", advice=["vector compute usage lower than 20%"],
             L2cache=dict(hit="75", miss="25", total_request="100", hit_ratio="75.0"),
             memory_unit=[dict(memory_path=12, request=100, bandwidth=f"{10 * (i + 1)}.0", peak_ratio="5", display=1),
                          dict(memory_path=13, request="7", bandwidth="1.0", peak_ratio="NA", display=True),
                          dict(memory_path=2, request=0, bandwidth="0", peak_ratio=-1, display=False)])
        for i in range(4)])


def pipe_tables(**rates):
    return dict(table_per_block=[dict(block_id="0", table_op_type="vector", advice=[], table_detail=[dict(
        table_name="Pipe", header_name=["", "cycle", "active rate(%)"],
        row=[dict(name=name, value=["1000", str(rate)]) for name, rate in rates.items()])])])


def roofline(*points, advice=""):
    """Each point is (operations a byte, speed), under a roof of 2 TB/s and 100 Tops/s."""
    return dict(advice=advice, multiple_rooflines=[dict(title="GM/L2", rooflines=[
        dict(bw=2.0, bw_name=f"route {i}", computility=100.0, computility_name="Vec_FP16", point=list(point),
             ratio="NA") for i, point in enumerate(points)])])


def lines():
    cycles = {7: [400, 200], 11: [300, 150], 12: [100, 50], 18: [400, 200], 19: [400, 200]}
    return {"Cores": CORES, "Files Dtype": {"Lines": {"Line": 1, "Cycles": 1, "Instructions Executed": 1}},
            "Files": [{"Source": KERNEL_PATH, "Lines": [
                {"Line": line, "Cycles": each, "Instructions Executed": [1, 1], "Address Range": [["0x0", "0x4"]]}
                for line, each in cycles.items()]}]}


def instruction(address, text, pipe, line, cycles):
    return {"Address": address, "Source": text, "Pipe": pipe, "AscendC Inner Code": stack(line), "Cycles": cycles,
            "Instructions Executed": [1] * len(cycles), "GPR Count": [3, 5], "Vector Utilization Percentage": [50, -1]}


def instructions():
    return {"Cores": CORES, "Instructions Dtype": {"Instructions": {"Address": 3, "Cycles": 1}},
            "Instructions": [instruction("0x1008", "VADD", "VECTOR", 11, [300, 150]),
                             instruction("0x1000", "MOV_OUT_TO_UB", "MTE2", 7, [400, 200]),
                             instruction("0x100c", "VMULS", "VECTOR", 12, [100, 50])]}


def cache_line(number, hits, misses):
    def outcome(count):
        return {"Value": [count, count / (hits + misses or 1)], "Address Range": [["0x1000", "0x1004"]] * bool(count)}
    return {"Cacheline Id": number, "Hit": outcome(hits), "Miss": outcome(misses)}


def cache():
    used = {3: (90, 10), 70: (0, 40), 200: (60, 0)}
    return {"Cacheline Records": [cache_line(i, *used.get(i, (0, 0))) for i in range(256)]}


def every_block():
    """Type to payload."""
    return {BASIC: basic(), LOAD_CHART: load("Vector All Active", 3, [10, 20, 30, 40]),
            LOAD_TABLE: load("Vector FP16", 1, ["5", "NA", "", "8"]), MEMORY_MAP: memory_map(),
            MEMORY_TABLES: pipe_tables(MTE2=60, Scalar=95),
            CORE_LOAD: dict(advice="\t1) core1 took more time.\n", op_detail=[dict(core_id=i, core_detail=[dict(
                subcore_id="0", subcore_type="vector", cycles=str(cycles), throughput="64", L2cache_hit_rate=rate)])
                for i, (cycles, rate) in enumerate([(100, "60"), (300, "90")])]),
            ROOFLINE: roofline((10, 17), (200, 17), advice="memory bound"), SOURCE: KERNEL_TEXT, LINES: lines(),
            INSTRUCTIONS: instructions(), TIMELINE: timeline(), CACHE: cache(),
            STALLS: dict(top_stall_reason_table=dict(IBuf_Empty=10, Nop_Cycles=30))}


def container(blocks):
    return b"".join(block(kind, value, KERNEL_PATH) for kind, value in blocks.items())


def write_list(out, head, records, size):
    """As many records as make `size` bytes."""
    end = out.tell() + size
    out.write((head + next(records)).encode())
    while out.tell() < end:
        out.write(("," + ",".join(itertools.islice(records, 1000))).encode())
    out.write(b"]}")


def many_events():
    """The worst case for memory: events as short as real ones get, on one core, of which none touches another."""
    pipes = ["SCALAR", "VECTOR", "MTE2", "MTE3"]
    for i in itertools.count():
        yield (f'{{"args":{{"code":"","detail":"PIPE:ALL","pc_addr":"0x{0x10000000 + i % 20000 * 4:x}"}},'
               f'"cname":"good","dur":0.0010000000474974513,"name":"MOV_{i % 50}","ph":"X","pid":"core0.veccore0",'
               f'"tid":"{pipes[i % 4]}","ts":{(i ^ 4) * 0.002:.9f}}}')


def many_instructions():
    for i in itertools.count():
        cycles = ",".join([str(i * 7919 % 100003)] * 24)
        yield (f'{{"Address":"0x{4 * i:x}","AscendC Inner Code":"{stack(i % 20 + 1)}","Cycles":[{cycles}],'
               f'"Instructions Executed":[{cycles}],"Pipe":"VECTOR","Source":"VADD XD:X{i % 32},IMM:0x{i:x}"}}')


def write_large_bin(out, size):
    """Seven tenths timeline, and the rest instructions."""
    out.write(container({kind: value for kind, value in every_block().items() if kind not in (TIMELINE, INSTRUCTIONS)}))
    for kind, head, records, share in ((TIMELINE, TRACE_HEAD, many_events(), 0.7),
                                       (INSTRUCTIONS, '{"Instructions":[', many_instructions(), 0.3)):
        start = out.tell()
        out.write(header(kind, 0))
        write_list(out, head, records, size * share)
        length = out.tell() - start - 12
        out.write(bytes(-length % 4))
        out.seek(start)
        out.write(header(kind, length))
        out.seek(0, 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder")
    parser.add_argument("--trace-mb", type=float, help="write a trace.json of this size")
    parser.add_argument("--bin-mb", type=float, help="write a visualize_data.bin of this size")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with open(options.out / ("trace.json" if options.trace_mb else "visualize_data.bin"), "wb") as out:
        if options.trace_mb:
            write_list(out, TRACE_HEAD, many_events(), options.trace_mb * 1e6)
        elif options.bin_mb:
            write_large_bin(out, options.bin_mb * 1e6)
        else:
            out.write(container(every_block()))


if __name__ == "__main__":
    main()
