"""Build a framework's run record by record, around a planted capture. Times are microseconds."""

import json
import struct
from collections import defaultdict
from pathlib import Path

from planted import BOOT_NS, HOST_TICK_0, START_US, host_tick

NO_FLOW, PID = 2**64 - 1, 100
SLEW_NS = 84 * 10**9  # how far time synchronisation has moved CLOCK_MONOTONIC from the raw clock
# The bytes after the common head, and the ids of name, types, shapes and stack.
LAYOUTS = {"torch-58": (b"\0\0", (2, 3, 4, 8)), "torch-58-older": (b"\0\0", (3, 4, 5, 8)),
           "torch-57": (b"\0", (3, 4, 5, 6)), "mindspore-57": (b"\0", (3, 4, 5, 6)),
           "mindspore-73": (bytes(9), (3, 4, 5, 6)), "mindspore-74": (bytes(10), (3, 4, 5, 6))}


def frame(kind, body):
    return struct.pack("<HI", kind, len(body)) + body


def fields(pairs):
    return b"".join(frame(key, text if isinstance(text, bytes) else text.encode()) for key, text in pairs if text)


class Run:
    def __init__(self, capture=None, layout="torch-58", slew=None):
        if slew is None:  # only a capture can make up for it
            slew = SLEW_NS if capture else 0
        self.capture, self.layout, self.tick = capture, layout, host_tick
        self.files = defaultdict(bytearray)
        self.is_torch = layout.startswith("torch")
        self.ranges = ("torch.op_range" if self.is_torch else
                       "mindspore.op_range" if layout == "mindspore-54" else "op_range_0")
        self.info = {"ms_version": "2.7.0"}
        if self.is_torch:
            self.info = {"start_info": dict(syscnt_enable=True, freq=100, start_cnt=HOST_TICK_0,
                                            start_monotonic=BOOT_NS),
                         "end_info": dict(collectionTimeEnd=START_US * 1000 + 10**9 + 1,
                                          MonotonicTimeEnd=BOOT_NS + 10**9 + 1 + slew)}

    def op(self, name, start, end, thread=PID, types="", shapes="", stack="", sequence=-1, forward=0, flow=NO_FLOW):
        if self.layout == "mindspore-54":
            return self.packed(start, end, [(13, name)], thread=thread, flow=flow, is_stack=True)
        tail, ids = LAYOUTS[self.layout]
        head = struct.pack("<3q4Q", self.tick(start), self.tick(end), sequence, PID, thread, thread, forward)
        head += struct.pack("<Q", flow) if len(tail) > 2 else b""
        self.files[self.ranges] += frame(1, head + tail + fields(zip(ids, (name, types, shapes, stack))))

    def packed(self, start, end, texts, indices=(0, 0, 0), thread=PID, flow=NO_FLOW, is_graph_data=False,
               is_stage=False, is_stack=False):
        self.files[self.ranges] += frame(0, struct.pack(
            "<5Qi3Hb3?", thread, flow, 0, self.tick(start), self.tick(end), PID, *indices, 0, is_graph_data,
            is_stage, is_stack) + fields(texts))

    def queued(self, name, number, start, end, thread, pops, name_id=1):
        for kind, time in enumerate((start, end), 2 * pops):
            self.files["torch.op_mark"] += frame(
                2, struct.pack("<q4Q", self.tick(time), kind, number, thread, PID) + fields([(name_id, name)]))

    def memory(self, time, address, size, allocated, reserved, action=None, fixed_bytes=77, device_type=20):
        head = struct.pack("<5q", address, self.tick(time), size, allocated, reserved)
        action = int(size < 0) if action is None else action
        flags = {58: [], 75: [action], 76: [action, 0], 77: [0, action, 0]}[fixed_bytes]
        head += struct.pack("<2q", allocated, 7) if flags else b""
        self.files["torch.memory_usage"] += frame(
            3, head + bytes([device_type, 0, *flags]) + struct.pack("<2Q", PID, PID))

    def write(self, parent, name=None):
        root = Path(parent, name or f"node_1_20260101_ascend_{'pt' if self.is_torch else 'ms'}")
        root.mkdir(parents=True)
        if self.capture:
            self.capture.write(root)
        if self.info:
            (root / "profiler_info.json").write_text(json.dumps(self.info))
        for file, data in self.files.items():
            (root / "FRAMEWORK").mkdir(exist_ok=True)
            (root / "FRAMEWORK" / file).write_bytes(data)
        return root
