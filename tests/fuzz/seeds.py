#!/usr/bin/env python3
"""Write each target's seeds, from the generators, to OUT/TARGET. Usage: seeds.py PROGRAM OUT

PROGRAM is a built msprof-parse: its exports are the seeds of the targets that read them."""

import gzip
import io
import json
import lzma
import re
import shutil
import sqlite3
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
import zlib
from contextlib import closing
from functools import cache
from pathlib import Path

GENERATORS = Path(__file__).resolve().parents[1] / "generators"
sys.path.insert(0, str(GENERATORS))

import make_aicpu_collectives  # noqa: E402
import make_framework  # noqa: E402
import make_ftrace  # noqa: E402
import make_optune  # noqa: E402
import make_system  # noqa: E402
import make_tasks  # noqa: E402
import make_units  # noqa: E402
import planted_database  # noqa: E402
import planted_job  # noqa: E402
import planted_run  # noqa: E402
from make_training import MAGIC, NODE, RUNTIME  # noqa: E402
from planted import START_US, Planted, all_reduce, host_tick  # noqa: E402

OUTPUTS, WINDOWS, VARIANT, IN_GBK = range(4), range(16, 32, 4), 32, 64  # the options in capture.c
RECORDS = 3840  # a multiple of each record size
NAMED_IN_SOURCE = {word for path in GENERATORS.parents[1].glob("src/**/*.[ch]")
                   for key in re.findall(r'"([\w.]+)"', path.read_text()) for word in key.split(".")}


def bundle(files, options=0):
    return bytes([options]) + b"".join(b"\n==> %s\n%s" % (name.encode(), data) for name, data in files.items())


def shrunk(path, most):
    data = path.read_bytes()
    if path.name.startswith(("sample.json", "info.json", "start_info", "end_info")) and path.suffix != ".done":
        return make_optune.encode(json.loads(data, object_hook=lambda members: {
            key: value for key, value in members.items() if key in NAMED_IN_SOURCE and value not in ("", "off")}))
    is_binary = path.parent.name == "data" and b"\0" in data and ".variable." not in path.name
    return data[:most] if is_binary else data


def files_below(folder, most=None, prefix=""):
    """Small seeds run fast: binary data keeps its first `most` bytes, and only data keeps one .done twin."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    twins = [path for path in paths if path.suffix == ".done" and path.parent.name == "data"][:1]
    return {prefix + str(path.relative_to(folder)): shrunk(path, None if Path(f"{path}.done") in twins else most)
            for path in paths if path.suffix != ".done" or path in twins}


def each_alone(files, seen):
    """One data file and its folder's metadata. A kind that has been seen with the same chip is left out."""
    chip = re.search(rb'"platform_version": ?"(\d+)"', b"".join(files.values()))[1]
    for name, data in files.items():
        folder, _, file = name.partition("/data/")
        if file and not file.endswith(".done") and (kind := (folder != "host" and chip, file)) not in seen:
            seen.add(kind)
            short = data[:768] if b"\0" in data else data[:data.rfind(b"\n", 0, 1500) + 1]
            yield bundle({other: text for other, text in files.items() if str(Path(other).parent) == folder}
                         | {name: short}, len(seen) % len(OUTPUTS))


def run(*words):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout.strip()


def generate(script, *words):
    out = Path(tempfile.mkdtemp())
    run(sys.executable, GENERATORS / script, out, *words)
    return sorted(out.iterdir())


def small_job():
    capture = all_reduce()
    for step in (1, 2):
        start = step * 1000
        capture.step(step, start, start + 900)
        capture.mstx("forward", start, start + 500, step)
        capture.flip(start, 2, step)
        for task in range(step * 10, step * 10 + 3):
            capture.kernel(f"op{task % 2}", start + task * 20, 10, task, shape=(2, 3), on_cpu=task % 3 == 0)
            capture.counters(start + task * 20 + 10, 2, task, 1000)
    return capture


def written(planted):
    return planted.write(tempfile.mkdtemp())


def rare_records():
    """The kinds that no generated case holds."""
    capture = small_job()
    capture.report("compact.node_attr_info", NODE, 2, 1196, struct.pack("<Q4xQ", capture.key("op0"), capture.key("a")))
    capture.track(3000, 2, 40, "MEMCPY_ASYNC")
    capture.report("compact.memcpy_info", RUNTIME, 0, 3000, struct.pack("<2QH", 4096, 1024, 1))
    capture.run(3010, 5, 2, 40, 11)
    capture.track(3100, 2, 0, "FLIP_TASK", flips=1)
    capture.names[1] = b"binary"
    capture.on_host("compact.task_track", struct.pack(
        "<HHIIIQ4HQQ6H4x", MAGIC, RUNTIME, 802, 100, 40, host_tick(3200), 0, 2, 41, 0, 0, 1, *[2] * 6))
    capture.report("additional.capture_op_info", NODE, 0, 3200, struct.pack(
        "<5I2H3Q8x2I11I", 1, 0, 2, 41, 0, 1, 1, *[capture.key("op0")] * 3, 0, 1, 0, *[2] * 10))
    capture.run(3210, 5, 2, 41)
    for time, size in ((1100, 4096), (1300, -4096)):
        capture.report("additional.task_memory_info", NODE, 0, time,
                       struct.pack("<Qq3QI", 64, size, capture.key("op0"), 4096, 8192, 0))
    return capture


def version_2_samples():
    capture = Planted()
    capture.info = dict(version="2.0")
    for sample in range(4):
        time = (START_US + 1000 * sample) * 1000
        capture.on_device("hbm", b"".join(struct.pack("<8x2I2Q", way, 0, 100, time) for way in range(2)))
        capture.on_device("llc", b"".join(struct.pack("<4x3IQ", 9, event, 0, time) for event in (0, 1, 2, 0x13, 0x20)))
    return capture


def planted_framework(layout, fixed_bytes):
    run = planted_run.Run(rare_records(), layout)
    frame, fields = planted_run.frame, planted_run.fields
    for step, start in ((1, 1000), (2, 2000)):
        run.op(f"ProfilerStep#{step}", start, start + 900)
        run.op("forward", start + 100, start + 500, types="float", shapes="2,3;4", stack="a;b", sequence=step, flow=1)
        run.op("aten::back", start + 600, start + 700, thread=7, sequence=step, forward=1)
        run.op("flow", start + 50, start + 50, flow=1)
        if not run.is_torch:
            run.files["mindspore.record_shapes"] += frame(0, fields([(0, "op"), (1, "2,3")]))
            run.files["mindspore.memory_usage"] += frame(0, struct.pack(
                "<I4Qq6Q", 0, 100, 100, host_tick(start), 64, (512, -1)[step - 1], *[512] * 6) + fields([(13, "op")]))
            continue
        run.queued("op", step, start + 110, start + 120, 100, pops=False)
        run.queued("op", step, start + 190, start + 450, 100, pops=True)
        run.memory(start + 200, 64, (512, -512)[step - 1], 512, 1024, fixed_bytes=fixed_bytes)
        run.files["torch.python_tracer_hash"] += frame(0, struct.pack("<Q", step) + fields([(1, "Linear######1")]))
        run.files["torch.gc_record"] += struct.pack("<3Q", 100, host_tick(start), host_tick(start + 5))
        for tag in (0, 2, 3, 1):
            run.files["torch.python_tracer_func"] += struct.pack("<4QB", host_tick(start), 100, 100, step, tag)
    return run


def training(ranks):
    return generate("make_training.py", "--seed=1", f"--ranks={ranks}", "--steps=1", "--layers=1")


def records():
    seen = set()
    for number, case in enumerate(make_tasks.CASES):
        files = files_below(generate("make_tasks.py", "--case", case)[0], RECORDS)
        yield from each_alone(files, seen)
        yield from (bundle(files, output + number % 2 * VARIANT) for output in OUTPUTS)
    for folder in map(written, (rare_records(), make_aicpu_collectives.build())):
        files = files_below(folder)
        yield from each_alone(files, seen)
        yield from (bundle(files, output + window) for output in OUTPUTS for window in (0, *WINDOWS))
        yield bundle({name: data for name, data in files.items() if "dev_start" not in name})
    yield from (bundle(files_below(training(2)[0], 4 * RECORDS), output + VARIANT) for output in OUTPUTS)


def sampled():
    seen = set()
    for case in make_system.CASES:
        files = files_below(generate("make_system.py", "--case", case, "--samples=3")[0], RECORDS)
        yield from each_alone(files, seen)
        yield from (bundle(files, options) for options in (*OUTPUTS, WINDOWS[2], VARIANT))
    for build in make_units.CASES.values():
        files = files_below(written(build()))
        yield from each_alone(files, seen)
        yield from (bundle(files, options) for options in (*OUTPUTS, WINDOWS[2]))
    yield from (bundle(files_below(written(version_2_samples())), output) for output in OUTPUTS)


def framework():
    folders = [make_framework.build(written(small_job()), Path(tempfile.mkdtemp()), layout, 1, 2)
               for layout in ("torch", "mindspore-54")]
    folders += [written(planted_framework(layout, fixed_bytes)) for layout, fixed_bytes in
                zip((*planted_run.LAYOUTS, "mindspore-54"), (77, 76, 58, *[None] * 4))]
    for folder in folders:
        files = files_below(folder)
        alone = {name: data for name, data in files.items() if not name.startswith("PROF")}
        yield from (bundle(each, options) for each in (files, alone) for options in (*OUTPUTS, *WINDOWS))
        yield from (bundle({name: data[:1000]}) for name, data in alone.items() if name.startswith("FRAMEWORK"))
    folder = make_framework.build(training(1)[0], Path(tempfile.mkdtemp()), "torch", 1, 2)
    yield bundle({name: data[:2 * RECORDS] for name, data in files_below(folder).items() if "PROF" not in name})


def pieces():
    for seed in range(8):
        job = planted_job.Job(seed, steps=4, framework=seed % 4 == 1, oddities=seed % 2 * 0.1, work=(2, 4))
        files = files_below(written(job))
        yield from (bundle(files, window + 4 * (seed % 3) + 16 * (window != seed % 4)) for window in range(4))


def ftrace():
    capture = Planted()
    capture.thread = 1000
    for task, start in enumerate((10, 200, 600, 2000)):
        capture.kernel("op", start, 5, task)
    gaps = files_below(written(capture), prefix="PROF/")
    for seed, dialect in enumerate(make_ftrace.DIALECTS):
        host = make_ftrace.Host(seed, 2, 4, dialect)
        for _ in range(60):
            host.step()
        host.trace.lines.insert(1, "# entries-in-buffer/entries-written: 50/60   #P:2")
        host.trace.lines.insert(30, ("CPU:0 [LOST 17 EVENTS]", "CPU:1 [17 EVENTS DROPPED]")[seed % 2])
        text = host.trace.text().encode()
        lines = text.splitlines(keepends=True)
        yield from (bundle({"trace": b"".join(lines[first:first + 8])}) for first in range(0, len(lines), 16))
        yield from map(bundle, ({"trace": text}, {"trace": text} | gaps, {"trace": gzip.compress(text, mtime=0)}))
    forms = (text.decode().encode("utf-16"), b"TRACE:\n" + zlib.compress(text),
             b'<!DOCTYPE html>\n<script>var data = "\\\n' + text.replace(b"\n", b"\\n\\\n") + b'";\n</script>\n')
    yield from (bundle({"trace": form}) for form in forms)


def operator():
    blocks = make_optune.every_block()
    blocks[make_optune.CACHE]["Cacheline Records"][5:] = []
    yield bundle({"visualize_data.bin": make_optune.container(blocks)}, 3)
    source = {"source": make_optune.block(make_optune.SOURCE, blocks.pop(make_optune.SOURCE), make_optune.KERNEL_PATH)}
    loose = {str(kind): make_optune.encode(value) for kind, value in blocks.items()}
    yield bundle(loose | source)
    yield from (bundle({name: data} | also, 1) for name, data in loose.items() for also in ({}, source))
    trace = make_optune.encode(make_optune.timeline())
    yield bundle({"trace.json": trace}, 3)
    yield bundle({f"{core}/trace.json": trace for core in make_optune.CORES}, 1)


@cache
def exported_job(program):
    job = Path(tempfile.mkdtemp())
    for rank, capture in enumerate(training(3)):
        run(program, make_framework.build(capture, job / str(rank), "torch", 1, 2), "--type=all")
    return job


def one_run(program):
    return next(exported_job(program).glob("0/**/ASCEND_PROFILER_OUTPUT")).parent


def first_lines(data, count=4):
    return b"".join(data.splitlines(keepends=True)[:count])


def pruned(value):
    """JSON with fewer rows and collectives."""
    if isinstance(value, list):
        return [pruned(each) for each in value[:2]]
    if isinstance(value, dict):
        names = [name for name in value if "@" in name or "-" in name]
        return {name: pruned(each) for name, each in value.items() if name not in names[1:-1]}
    return value


def tables(program):
    files = {path.name: path.read_bytes() for path in exported_job(program).glob("0/**/*.csv")}
    small = {name: first_lines(data) for name, data in files.items()}
    small |= {path.name: make_optune.encode(pruned(json.loads(path.read_bytes())))
              for path in exported_job(program).glob("0/**/ASCEND_PROFILER_OUTPUT/communication*.json")}
    steps = {"step_trace_time.csv": small["step_trace_time.csv"]}
    metadata = {"profiler_metadata.json": make_optune.encode(dict(
        distributed_args=dict(world_size=4, pipeline_model_parallel_size=2),
        parallel_group_info=dict(a=dict(group_name="default_group", global_ranks=[0, 1, 2, 3]))))}
    for name, data in small.items():
        yield from (bundle({name: data} | also, OUTPUTS[-1]) for also in ({}, steps | metadata))
        yield bundle({name: b"\xef\xbb\xbftitle\r\n" + data.replace(b",", b";").replace(b".", b",")} | steps)
    yield from (bundle(small, options) for options in (*OUTPUTS, *WINDOWS, IN_GBK))
    run_folder = one_run(program)
    identity = {str(path.relative_to(run_folder)): shrunk(path, None) for pattern in (
        "profiler_info*.json", "PROF_*/device_*/info.json.?") for path in run_folder.glob(pattern)}
    manifest = pruned(json.loads((run_folder / "ASCEND_PROFILER_OUTPUT/manifest.json").read_bytes()))
    kept = {"kernel_details.csv": small["kernel_details.csv"], "manifest.json": make_optune.encode(manifest)}
    yield bundle({f"host_7_20260101_ascend_pt/{name}": data for name, data in (identity | {
        f"ASCEND_PROFILER_OUTPUT/{name}": data for name, data in kept.items()}).items()}, OUTPUTS[-1])
    yield bundle({"kernel_details.csv.gz": gzip.compress(small["kernel_details.csv"], mtime=0)})
    yield bundle({"cluster_step_trace_time.csv": b"Step,Type,Index,Computing,Communication(Not Overlapped),Free\n"
                  b"1,rank,0,5,1,2\n1,rank,1,5,2,1\n1,stage,\"(0, 1)\",5,2,2\n"}, OUTPUTS[-1])


def summaries(program):
    whole = pruned(json.loads(run(program, "summary", exported_job(program), "--format=json")))
    base, new = (make_optune.encode(whole | dict(captures=whole["captures"][first:])) for first in (0, 1))
    yield from (bundle({"base/summary.json": base, "new/summary.json": new}, cut) for cut in (0, 1))
    capture = whole["captures"][0]
    figures = {key: value for key, value in capture.items() if not isinstance(value, (list, dict))}
    for key in sorted(capture.keys() - figures.keys()):
        yield bundle({"base/summary.json": make_optune.encode(whole | dict(captures=[figures | {key: capture[key]}]))})
    for path in sorted(GENERATORS.parent.glob("stored/summary*.json")):
        yield bundle({"base/summary.json": make_optune.encode(pruned(json.loads(path.read_bytes())))})


def manifests(program):
    for path in [*exported_job(program).glob("0/**/manifest.json"), *GENERATORS.parent.glob("stored/manifest*.json")]:
        yield bundle({"manifest.json": make_optune.encode(pruned(json.loads(path.read_bytes())))})
    events = b'[{"ph": "X", "name": "a\\"", "args": {"ph": "X"}}, {"ph": "s"}, {"ph": "M"}]'
    for name, data in {"a.csv": b'a,b\r\n"1,\n",N/A\n', "trace_view.json": events,
                       "communication.json": b'{"a": {"b": 1}}',
                       "msprof_1.json.gz": gzip.compress(events, mtime=0)}.items():
        yield bundle({name: data})


def sql():
    manual = (GENERATORS.parents[1] / "docs/query.md").read_text()
    recipes = re.findall(r"(?is)\b((?:select|with) .*?)(?:\"|```)", manual)
    mistakes = ["select k.nmae from kernels k", "select 'a\n名', * from kernel;", "select medain(1); -- x", "/* a"]
    yield from (bundle({"sql": text.encode()}) for text in recipes + mistakes)


def writers():
    numbers = b"i\1\2\3\nr" + struct.pack("<d", -1234.5) + b"\nd\1\2\nm" + struct.pack("<q", START_US * 1000) + b"\n\n"
    texts = "=1+1\n\x1b[31m\x9b\n</script><!--\n_x0041_ | *@a* [b](c)\n矩阵乘 e\u0301 \u202e\n".encode()
    texts += b"\xff" + b"w" * 90
    for width in (0, 30, 80, 128 + 30, 128 + 80):
        yield bundle({"name": texts, "total_us": numbers}, width)
        yield bundle({"share_percent": numbers, "a\x1bb": texts, "shape": b"t1,2;3"}, width)


def databases(program):
    planted = planted_database.write(Path(tempfile.mkdtemp(), "planted")).read_bytes()
    yield from (bundle({"ascend_pytorch_profiler.db": planted}, options) for options in (*OUTPUTS, *WINDOWS))
    yield bundle({"ascend_pytorch_profiler.db.gz": gzip.compress(planted, mtime=0)})
    (analysis,) = exported_job(program).glob("0/**/ASCEND_PROFILER_OUTPUT/analysis.db")
    yield bundle({analysis.name: analysis.read_bytes()}, OUTPUTS[-1])
    folders = [*map(written, (small_job(), make_aicpu_collectives.build())),
               *(generate("make_system.py", "--case", case, "--samples=2")[0] for case in ("hardware-mem", "io"))]
    for folder in folders:
        run(program, folder, "--type=db")
        (path,) = folder.glob("msprof_*.db")
        yield from (bundle({path.name: small_database(path)}, options) for options in OUTPUTS)
    (path,) = planted_export(program).rglob("ascend_pytorch_profiler*.db")
    yield from (bundle({path.name: small_database(path)}, options) for options in OUTPUTS)


def small_database(path, only=None):
    out = Path(shutil.copy(path, tempfile.mkdtemp()))
    with closing(sqlite3.connect(out)) as copy:
        for name, in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if name == "ENUM_MODULE" or (only and name not in only):
                copy.execute(f"DROP TABLE {name}")
        copy.executescript("PRAGMA page_size = 512; VACUUM")
    return out.read_bytes()


@cache
def planted_export(program):
    folder = written(planted_framework(next(iter(planted_run.LAYOUTS)), 77))
    subprocess.run([program, folder, "--type=all"], capture_output=True)  # it is damaged on purpose
    return folder


def verified(program):
    """One output on both sides."""
    def sides(name, theirs, ours):
        return bundle({f"theirs/ASCEND_PROFILER_OUTPUT/{name}": theirs, f"ours/ASCEND_PROFILER_OUTPUT/{name}": ours})

    folders = [planted_export(program), generate("make_system.py", "--case", "two-devices", "--samples=2")[0]]
    run(program, folders[1])
    seen = set()
    for path in (path for folder in folders for name in ("ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output")
                 for path in sorted(folder.glob(f"**/{name}/*"))):
        data = path.read_bytes()
        if path.suffix == ".csv":
            yield sides(path.name, first_lines(data, 5), first_lines(data, 4))
        elif path.name.startswith(("trace_view", "msprof_")) and path.suffix == ".json":
            for seed in each_layer(path.name, data, seen):
                events = seed.split(b"\n", 2)[2]
                yield sides(path.name, events, events)
        elif path.name.startswith("ascend_pytorch"):
            for tables in (("TASK", "COMPUTE_TASK_INFO", "CANN_API"), ("TASK", "TASK_PMU_INFO", "COMMUNICATION_OP"),
                           ("PYTORCH_API", "CONNECTION_IDS", "CANN_API")):
                yield sides(path.name, *[small_database(path, (*tables, "STRING_IDS"))] * 2)
    for path in one_run(program).glob("*/communication*.json"):
        yield sides(path.name, *[make_optune.encode(pruned(json.loads(path.read_bytes())))] * 2)


def each_layer(name, timeline, seen):
    """A few events of one layer, after its name."""
    events = json.loads(timeline)
    for head in events:
        if head["name"] == "process_name" and head["args"]["name"] not in seen:
            seen.add(head["args"]["name"])
            own = [event for event in events if event["pid"] == head["pid"] and event["ph"] != "M"]
            yield from (bundle({name: make_optune.encode([head, *own[first:first + 3]])}) for first in (0, 3, 6))


def timelines(program):
    captures = [planted_framework(next(iter(planted_run.LAYOUTS)), 77), planted_framework("mindspore-54", None),
                make_aicpu_collectives.build(), version_2_samples()]
    seen = set()
    for folder in map(written, captures):
        subprocess.run([program, folder], capture_output=True)  # some are damaged on purpose
        files = {path.name: path.read_bytes() for pattern in ("trace_view.json", "kernel_details.csv")
                 for path in folder.rglob(pattern)} or {"msprof.json": next(folder.rglob("msprof_*.json")).read_bytes()}
        yield from (bundle(files, output + window) for output in OUTPUTS for window in (0, *WINDOWS))
        yield bundle({name: data[:-len(data) // 2] if "json" in name else data for name, data in files.items()})
        yield from each_layer(*next(iter(files.items())), seen)


def archives():
    files = {"PROF/host/sample.json": b"{}", "PROF/device_0/data/名": b"x" * 600, "../up": b"", "/a\\b": b"1"}
    tar, zipped = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    with tarfile.open(fileobj=tar, mode="w") as archive:
        for name, data in (files | {"inner.zip": zipped.getvalue()}).items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
        for kind in (tarfile.LNKTYPE, tarfile.SYMTYPE, tarfile.DIRTYPE, tarfile.FIFOTYPE):
            entry = tarfile.TarInfo(kind.decode())
            entry.type, entry.linkname = kind, "PROF/host/sample.json"
            archive.addfile(entry)
    plain = tar.getvalue()
    for data in (plain, gzip.compress(plain, mtime=0), lzma.compress(plain), zipped.getvalue()):
        yield bundle({"a.zip": data})
        yield bundle({"a.zip": data, "a.tar": plain, "a/PROF/host/sample.json": b"{}"}, 1)


def main(program, out):
    tempfile.tempdir = tempfile.mkdtemp(prefix="seeds-")
    try:
        for target, seeds in dict(
                records=records(), sampled=sampled(), framework=framework(), tables=tables(program),
                database=databases(program), timeline=timelines(program), summary=summaries(program),
                manifest=manifests(program), archive=archives(), ftrace=ftrace(), operator=operator(), sql=sql(),
                writers=writers(), pieces=pieces(), verify=verified(program)).items():
            Path(out, target).mkdir(parents=True, exist_ok=True)
            for number, seed in enumerate(seeds):
                Path(out, target, f"seed-{number}").write_bytes(seed)
    finally:
        shutil.rmtree(tempfile.tempdir)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
