"""ascend_pytorch_profiler.db against a real one, and against what torch_npu made of constructed files."""

import json
import shutil
from collections import Counter
from decimal import Decimal

from harness import Case, main, one, query, read_csv

# Columns that hold an id of STRING_IDS.
NAMES = {"TASK": {"taskType"}, "CANN_API": {"name"},
         "COMPUTE_TASK_INFO": {"name", "taskType", "opType", "inputFormats", "inputDataTypes", "inputShapes",
                               "outputFormats", "outputDataTypes", "outputShapes", "attrInfo", "opState",
                               "hf32Eligible"}}
# Each writer numbers rows in its own way, so an id stands for the start of the row that it names.
REFERENCES = {"connectionId": "SELECT connectionId, startNs FROM CANN_API",
              "globalTaskId": "SELECT globalTaskId, startNs FROM TASK"}
# The real file is CANN 8.5's, and we follow the reference, which is newer.
NEWER_TABLES = {"OVERLAP_ANALYSIS", "ENUM_OVERLAP_ANALYSIS_TYPE"}
RENAMED = {"blockDim": "blockNum", "mixBlockDim": "mixBlockNum"}


def tables_of(database):
    return {name: [column[1] for column in query(database, f"PRAGMA table_info({name})")]
            for (name,) in query(database, "SELECT name FROM sqlite_master WHERE type = 'table'")}


def rows_of(database, table, columns):
    strings = dict(query(database, "SELECT * FROM STRING_IDS"))
    meanings = [strings if column in NAMES.get(table, ()) else
                dict(query(database, REFERENCES[column])) if column in REFERENCES else None for column in columns]
    return Counter(tuple(value if meaning is None else meaning.get(value) for value, meaning in zip(row, meanings))
                   for row in query(database, f"SELECT {', '.join(columns)} FROM {table}"))


class RunDatabase(Case):
    def test_the_real_one_table_by_table(self):
        real = one(self.unpack("field/exported"), "**/ascendfast-qwen/*_ascend_pt")
        theirs = one(real, "*/ascend_pytorch_profiler.db")
        run = self.fresh() / real.name
        shutil.copytree(real, run, ignore=shutil.ignore_patterns("ASCEND_PROFILER_OUTPUT", "PROF_*"))
        capture = one(self.unpack("corpus/real-a2-qwen-l0"), "input/PROF_*")
        shutil.move(capture, run)
        ours = self.export(run).own / theirs.name
        our_tables, their_tables = tables_of(ours), tables_of(theirs)
        self.assertEqual(our_tables.keys() ^ their_tables.keys(), NEWER_TABLES)
        # The capture's host has been renamed, and the ids of strings are resolved below.
        for table in their_tables.keys() - {"HOST_INFO", "STRING_IDS"}:
            with self.subTest(table):
                columns = their_tables[table]
                mine = rows_of(ours, table, [RENAMED.get(column, column) for column in columns])
                other = rows_of(theirs, table, columns)
                if table.startswith("ENUM_HCCL"):  # later chips have added values
                    mine &= other
                if table == "META_DATA":  # torch_npu adds the environment of its parser, here the job's again
                    other = Counter(set(other))
                self.assertEqual(mine, other)
        self.assertEqual(their_tables["HOST_INFO"], our_tables["HOST_INFO"])

    def test_operators_and_memory_are_those_of_torch_npu_s_text(self):
        case = self.unpack("corpus/framework-torch-qwen")
        expected = one(case, "expected/*/ASCEND_PROFILER_OUTPUT")
        database = self.export(case / "input").own / "ascend_pytorch_profiler.db"
        events = json.loads((expected / "trace_view.json").read_text())
        text = "(SELECT value FROM STRING_IDS WHERE id = {})".format
        self.assertEqual(
            Counter(query(database, f"SELECT {text('name')}, 0 + startNs, endNs - startNs, globalTid & 0xFFFFFFFF, "
                                    f"sequenceNumber, {text('inputShapes')} FROM PYTORCH_API")),
            Counter((e["name"], int(Decimal(e["ts"]) * 1000), round(e["dur"] * 1000), e["tid"],
                     e["args"].get("Sequence number"), e["args"].get("Input Dims") or None)
                    for e in events if e.get("cat") in ("cpu_op", "enqueue", "dequeue")))
        starts = {e["id"]: e["ts"] for e in events if e["name"] == "torch_to_npu" and e["ph"] == "s"}
        flows = {(int(Decimal(starts[e["id"]]) * 1000), int(Decimal(e["ts"]) * 1000))
                 for e in events if e["name"] == "torch_to_npu" and e["ph"] == "f"}
        links = set(query(database, """SELECT 0 + api.startNs, t.startNs FROM PYTORCH_API api
            JOIN CONNECTION_IDS c ON c.id = api.connectionId JOIN TASK t ON t.connectionId = c.connectionId
            JOIN COMPUTE_TASK_INFO USING (globalTaskId)"""))
        self.assertEqual((len(links), links - flows), (3957, set()))
        self.assertEqual(
            Counter(query(database, f"SELECT {text('name')}, size, allocationTime FROM OP_MEMORY")),
            Counter((row["Name"], round(float(row["Size(KB)"]) * 1024), int(Decimal(row["Allocation Time(us)"]) * 1000))
                    for row in read_csv(expected / "operator_memory.csv")))


if __name__ == "__main__":
    main(needs_shared=True)
