"""Build a small capture record by record. Times are microseconds from its start."""

import json
import struct
from collections import defaultdict
from pathlib import Path

from make_training import (ACL, DEVICE_MAGIC, EPOCH, HCCL, MAGIC, NODE, NONE32, NONE64, RUNTIME,
                           SAMPLE, TYPES, hashed, put)

HOST_TICK_0, DEVICE_TICK_0, BOOT_NS = 10**12, 10**11, 10**13
START_US = EPOCH * 10**6
AICPU = 6000


def host_tick(time):
    return HOST_TICK_0 + round(time * 100)


def device_tick(time):
    return DEVICE_TICK_0 + round(time * 50)


class Planted:
    def __init__(self, devices=(0,), length=100000, platform="5"):
        self.devices, self.device, self.thread, self.length = devices, devices[0], 100, length
        self.files = defaultdict(bytearray)
        self.names = {}
        self.info, self.card, self.sample = {}, {}, {}  # changes to the metadata
        self.platform, self.is_950 = platform, platform in ("15", "16")

    def key(self, text):
        """A name's hash. Bytes go into the dictionary as they are."""
        raw = text if isinstance(text, bytes) else text.encode()
        self.names[hashed(raw.hex())] = raw
        return hashed(raw.hex())

    def on_host(self, stem, record):
        self.files[f"host/data/aging.{stem}.slice_0"] += record

    def on_device(self, stem, record):
        self.files[f"device_{self.device}/data/{stem}.data.{self.device}.slice_0"] += record

    def call(self, level, name, start, end, item=None):
        self.on_host("api_event.data", struct.pack(
            "<HHIIIQQQ", MAGIC, level, TYPES[level][name], self.thread, 0,
            0 if start is None else host_tick(start), host_tick(end),
            item if isinstance(item, int) else self.key(item) if item else 0))

    def report(self, stem, level, kind, time, body):
        head = struct.pack("<HHIIIQ", MAGIC, level, kind, self.thread, 24, host_tick(time))
        self.on_host(stem, (head + body).ljust(64 if stem.startswith("compact") else 256, b"\0"))

    def id_words(self, stream, task):
        """The two 16-bit fields by which the device names a task."""
        return (task & 0xFFFF, task >> 16) if self.is_950 else (stream, task)

    def track(self, time, stream, task, task_type, flips=0):
        self.report("compact.task_track", RUNTIME, 802, time, struct.pack(
            "<2HIQQ", self.device, stream, task | flips << 16, TYPES[RUNTIME][task_type], 0))

    def node(self, time, name, task_type, op_type, blocks=1):
        self.report("compact.node_basic_info", NODE, 0, time,
                    struct.pack("<QIQI", self.key(name), task_type, self.key(op_type), blocks))

    def launch(self, name, time, stream, task, op_type="Op", on_cpu=False, shape=None):
        """Takes 2 us on the host."""
        self.call(NODE, "launch", time, time + 2, name)
        self.track(time + 1, stream, task, "KERNEL_AICPU" if on_cpu else "KERNEL_AICORE")
        self.node(time + 1, name, int(on_cpu), op_type)
        if shape:
            self.report("additional.tensor_info", NODE, 1, time + 1, struct.pack(
                f"<QI3I{len(shape)}I", self.key(name), 1, 0, 2, 1, *shape))

    def edge(self, time, stream, task, is_end, entry=0, function=0):
        self.on_device("stars_soc", struct.pack(
            "<4HQ16x" if self.is_950 else "<4HQ48x", entry << 10 | function + is_end, DEVICE_MAGIC,
            *self.id_words(stream, task), device_tick(time)))

    def run(self, start, duration, stream, task, entry=0):
        self.edge(start, stream, task, False, entry)
        self.edge(start + duration, stream, task, True, entry)

    def kernel(self, name, start, duration, task, stream=2, launched=None, **details):
        self.launch(name, start - 5 if launched is None else launched, stream, task, **details)
        self.run(start, duration, stream, task, (5 if self.is_950 else 1) * details.get("on_cpu", False))

    def counters(self, end, stream, task, cycles, events=(0,) * 8):
        self.on_device("ffts_profile", struct.pack(
            "<4H24xQ8x8Q8xQ", 40, DEVICE_MAGIC, stream, task, cycles, *events, device_tick(end)))

    def mark(self, time, index, tag, model=NONE32, stream=2, task=0):
        ids = struct.pack("<2HI", tag, stream, task) if self.is_950 else struct.pack("<3H2x", stream, task, tag)
        self.on_device("ts_track", struct.pack("<BBH4xQQQ", 1, 10, 40, device_tick(time), index, model) + ids)

    def mstx(self, text, start, end, mark_id):
        raw = text if isinstance(text, bytes) else text.encode()
        for segment, at in enumerate(range(0, len(raw), 155)):
            self.report("additional.msproftx", 20500, 0, end, struct.pack(
                "<2H8x4Ii5Qi156s", 1, segment, 100, self.thread, 0, 2 * (end > start), 0, 0, host_tick(start),
                host_tick(end), mark_id, self.key("default"), 0, raw[at:at + 155]))

    def flip(self, time, stream, number):
        self.on_device("ts_track", struct.pack("<BBH4xQ4H16x", 1, 14, 40, device_tick(time), stream,
                                               number, 98, 0))

    def step(self, index, start, end):
        self.mark(start, index, 60000)
        self.mark(end, index, 60001)

    def transfer(self, time, stream, task, name, group, size=0, plane=0, ranks=(0, 1), link=1):
        """One task of a collective: takes 1 us on the host. Plane 0 holds the masters."""
        self.call(HCCL, "slave" if plane else "master", time, time + 1, name)
        task_type = {"Notify_Wait": "NOTIFY_WAIT", "Notify_Record": "NOTIFY_RECORD"}
        self.track(time + 0.5, stream, task, task_type.get(name, "MEMCPY_ASYNC"))
        self.report("additional.hccl_info", HCCL, 0, time + 0.6, struct.pack(
            "<3Q6IQ2Id3Q5I", self.key(name), 0, self.key(group), *ranks, 2, 1, plane, NONE32, NONE64,
            0, 0, 1.0, 0, 0, size, NONE32, 4, link, 0, NONE32))

    def collective(self, name, start, end, group):
        """The calls around a collective's transfers."""
        self.call(ACL, name, start, end, name)
        self.call(NODE, "launch", start, end, name)
        self.node(end, name, 9, name, 0)
        self.report("compact.hccl_op_info", NODE, 10, end,
                    struct.pack("<BBQQQ", 0, 4, self.key("MESH"), 1024, self.key(group)))

    def from_aicpu(self, kind, time, body):
        head = struct.pack("<HHIIIQ", MAGIC, AICPU, kind, 7, len(body), device_tick(time))
        self.on_device("aicpu", (head + body).ljust(256, b"\0"))

    def metadata(self, device):
        suffix = "" if device is None else f".{device}"
        card = dict(id=device, ai_core_num=20, aiv_num=40, aic_frequency="1800",
                    aiv_frequency="1800", hwts_frequency="50.000000", ai_cpu_core_num=6) | self.card
        documents = {
            "info.json" + suffix: dict(
                CPU=[dict(Frequency="100.000000", Id=0)], DeviceInfo=[card] if suffix else [],
                devices=suffix[1:], drvVersion=467992, hostUid="1", hostname="planted", pid="100",
                platform_version=self.platform, rank_id=0, version="1.0", cpuCores=1, cpuNums=1,
                memoryTotal=1000000, netCard=[], mac="02-00", sysClockFreq=100) | self.info,
            "sample.json": SAMPLE | dict(devices=suffix[1:] or "64", job_id=suffix[1:] or "64",
                                         result_dir=".", ai_core_profiling="off") | self.sample}
        for name, word, time in (("start_info", "Begin", 0), ("end_info", "End", self.length)):
            documents[name + suffix] = {f"collectionTime{word}": str(START_US + time),
                                        "clockMonotonicRaw": str(BOOT_NS + time * 1000)}
        files = {name: json.dumps(document) for name, document in documents.items()}
        files["host_start.log" + suffix] = (
            f"[{'Device' + suffix[1:] if suffix else 'Host'}]\nclock_monotonic_raw: {BOOT_NS}\n"
            f"cntvct: {HOST_TICK_0}\ncntvct_diff: 0\n")
        if suffix:
            files["dev_start.log" + suffix] = f"clock_monotonic_raw: 1\ncntvct: {DEVICE_TICK_0}\n"
        return files

    def write(self, parent, name="PROF_000001_20260101000000000_PLANTEDPLANTEDPL"):
        root = Path(parent, name)
        files = dict(self.files)
        files["host/data/unaging.additional.hash_dic.slice_0"] = b"".join(
            b"%d:%s\n" % entry for entry in self.names.items())
        files["host/data/unaging.additional.type_info_dic.slice_0"] = "".join(
            f"{level}_{code}:{text}\n" for level in TYPES for text, code in TYPES[level].items()
        ).encode()
        for device in (None, *self.devices):
            folder = "host" if device is None else f"device_{device}"
            (root / folder / "data").mkdir(parents=True)
            files |= {f"{folder}/{file}": text.encode() for file, text in self.metadata(device).items()}
        for file, data in files.items():
            put(root / file, data)
        return root


def all_reduce(size=2000000):
    """A wait of 30 us and a copy of 100 us on plane 0, and an earlier task on plane 1."""
    capture = Planted()
    capture.collective("hcom_allReduce_", 10, 30, "world")
    capture.transfer(12, 5, 1, "Notify_Wait", "world")
    capture.transfer(14, 5, 2, "Memcpy", "world", size)
    capture.transfer(16, 6, 1, "Notify_Wait", "world", plane=1)
    capture.run(90, 5, 6, 1, 7)
    capture.run(100, 30, 5, 1, 7)
    capture.run(140, 100, 5, 2, 11)
    return capture
