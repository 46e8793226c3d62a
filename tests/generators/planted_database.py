"""A small ascend_pytorch_profiler.db in schema 1.0, with the oddities of the real ones.

One step of 1,000 us holds a kernel of 100 us, a mixed one of 50 us, and an all-reduce of 300 us that
runs as one graph: plane 0 copies within the device, and planes 1 and 2 each face a peer.
"""

import sqlite3
from contextlib import closing

from planted import START_US

NONE = 2**32 - 1
GROUP, GROUP_HASH = "world", 0
for letter in GROUP.encode():
    GROUP_HASH = ((GROUP_HASH >> 32) * 29 + letter & NONE) << 32 | GROUP_HASH * 131 + letter & NONE
COLLECTIVE = f"hcom_allReduce__{GROUP_HASH % 1000:03}_0_1"
MAIN, QUEUE = 7 << 32 | 7, 7 << 32 | 8


class Name(str):
    """Stored as its id in STRING_IDS."""


def at(*times):
    return tuple((START_US + time) * 1000 for time in times)


def task(start, end, number, call, kind, context=NONE, stream=2, task_id=None):
    return (*at(start, end), 3, call, number, 7, Name(kind), context, stream, task_id or number, NONE)


def kernel(number, name, core, shapes):
    return (Name(name), number, 8, 0, Name(core), Name(name), Name("ND;ND"), Name("FLOAT;FLOAT"), Name(shapes))


def python_row(start, end, thread, name, kind, flow=None, shapes=None, types=None, chain=None):
    return (*map(str, at(start, end)), thread, flow, Name(name), -1, 0, shapes and Name(shapes),
            types and Name(types), chain, kind)


GRAPH = [(400, 402, "Memcpy", 0, 0, 0), (402, 412, "Notify_Wait", 1, 1, 65535), (600, 690, "Memcpy", 1, 1, 1),
         (402, 600, "Notify_Wait", 2, 2, 65535), (600, 698, "Memcpy", 2, 2, 1), (698, 700, "Memcpy", 0, 0, 0)]

TABLES = {
    "META_DATA(name, value)": [("SCHEMA_VERSION", "1.0.0")],
    "SESSION_TIME_INFO(startTimeNs, endTimeNs)": [at(0, 2000)],
    "NPU_INFO(id, name)": [(3, "Ascend910B")],
    "HOST_INFO(hostUid, hostName)": [("1", "node-a")],
    "RANK_DEVICE_MAP(rankId, deviceId)": [(5, 3)],
    "CANN_API(startNs, endNs, type, globalTid, connectionId, name)": [
        (*at(start, start + 2), 10000, QUEUE, 900 + start, Name("launch")) for start in (60, 70, 80)],
    "TASK(startNs, endNs, deviceId, connectionId, globalTaskId, globalPid, taskType, contextId, streamId, taskId, "
    "modelId)": [
        task(100, 200, 1, 960, "KERNEL_AIVEC"), task(249, 301, 2, 970, "KERNEL_AICORE"),
        task(250, 300, 3, 970, "KERNEL_AICORE", 0, task_id=2), task(399, 701, 4, 980, "AI_CORE", stream=4),
        *(task(row[0], row[1], 10 + index, 980, "SDMA", index, 4, 4) for index, row in enumerate(GRAPH))],
    "COMPUTE_TASK_INFO(name, globalTaskId, blockDim, mixBlockDim, taskType, opType, inputFormats, inputDataTypes, "
    "inputShapes)": [kernel(1, "Add", "AI_VECTOR_CORE", '"2,3;3"'), kernel(3, "Mix", "MIX_AIC", '"4;4"')],
    "TASK_PMU_INFO(globalTaskId, name, value)": [
        (1, Name("aiv_total_time"), 90000), (1, Name("aiv_vec_time"), 45000), (1, Name("aiv_vec_ratio"), 0.5)],
    "COMMUNICATION_OP(opName, startNs, endNs, connectionId, groupName, opId, opType)": [
        (Name(COLLECTIVE), *at(400, 700), 980, Name(GROUP), 1, Name("hcom_allReduce_"))],
    "COMMUNICATION_TASK_INFO(globalTaskId, taskType, planeId, rdmaType, srcRank, dstRank, transportType, size, "
    "linkType, opId)": [(10 + index, Name(name), plane, 65535, 0, peer, 0, 1800000 * (name == "Memcpy"), link, 1)
                        for index, (_, _, name, plane, peer, link) in enumerate(GRAPH)],
    "STEP_TIME(id, startNs, endNs)": [(9, *at(10, 1010))],
    "PYTORCH_API(startNs TEXT, endNs TEXT, globalTid, connectionId, name, sequenceNumber, fwdThreadId, inputDtypes, "
    "inputShapes, callchainId, type)": [
        python_row(20, 40, MAIN, "aten::add", 50001, None, "2,3;\r\n3", "float;\r\nfloat", 0),
        python_row(30, 32, MAIN, "Enqueue", 50002, 0), python_row(58, 64, QUEUE, "Dequeue@Add", 50002, 1),
        python_row(15, 45, MAIN, "main.py(1): step", 50003)],
    "CONNECTION_IDS(id, connectionId)": [(0, 77), (1, 77)],
    "PYTORCH_CALLCHAINS(id, stack, stackDepth)": [(0, Name("main.py(9)"), 1), (0, Name("model.py(2)"), 0)],
    "MEMORY_RECORD(component, time_stamp, total_allocated, total_reserved, total_active, stream_ptr, device_id)": [
        (Name(pool), *at(time), total << 20, 8 << 20, total << 20, 1, 3)
        for time, total in ((25, 2), (500, 1)) for pool in ("PTA", "PTA+GE")],
    "OP_MEMORY(name, size, allocationTime, releaseTime)": [(Name("aten::add"), 1 << 20, *at(25, 500))],
    "HBM(deviceId, timestampNs, bandwidth, hbmId, type)": [(3, *at(100), 4 << 20, 0, Name("read"))],
}


def write(path, *changes):
    """`changes` are SQL statements that are run on it."""
    names = {}
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA page_size = 512; PRAGMA synchronous = OFF; BEGIN;"
                               "CREATE TABLE STRING_IDS(id INTEGER PRIMARY KEY, value)")
        for table, rows in TABLES.items():
            database.execute(f"CREATE TABLE {table}")
            database.executemany(
                f"INSERT INTO {table.split('(')[0]} VALUES({','.join('?' * len(rows[0]))})",
                [[names.setdefault(cell, len(names)) if isinstance(cell, Name) else cell for cell in row]
                 for row in rows])
        database.executemany("INSERT INTO STRING_IDS VALUES(?, ?)", [(id, str(name)) for name, id in names.items()])
        database.commit()
        database.executescript(";".join(changes))
    return path
