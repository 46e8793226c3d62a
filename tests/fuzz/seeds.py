#!/usr/bin/env python3
"""Write each target's seeds, from the generators, to OUT/TARGET. Usage: seeds.py PROGRAM OUT

PROGRAM is a built msprof-parse: its exports are the seeds of the import target."""

import gzip
import io
import json
import lzma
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
from pathlib import Path

GENERATORS = Path(__file__).resolve().parents[1] / "generators"
sys.path.insert(0, str(GENERATORS))

import make_aicpu_collectives  # noqa: E402
import make_framework  # noqa: E402
import make_ftrace  # noqa: E402
import make_optune  # noqa: E402
import make_system  # noqa: E402
import make_tasks  # noqa: E402
import planted_database  # noqa: E402
import planted_run  # noqa: E402
from make_training import MAGIC, NODE, RUNTIME  # noqa: E402
from planted import START_US, Planted, all_reduce, host_tick  # noqa: E402

OUTPUTS, WINDOWS, VARIANT = range(4), range(16, 32, 4), 32  # the options in capture.c
RECORDS = 3840  # a multiple of each record size


def bundle(files, options=0):
    return bytes([options]) + b"".join(b"\n==> %s\n%s" % (name.encode(), data) for name, data in files.items())


def shrunk(path, most):
    data = path.read_bytes()
    if path.name == "sample.json":
        return make_optune.encode({key: value for key, value in json.loads(data).items() if value not in ("", "off")})
    is_binary = path.parent.name == "data" and b"\0" in data and ".variable." not in path.name
    return data[:most] if is_binary else data


def files_below(folder, most=None, prefix=""):
    """Small seeds run fast: binary data keeps its first `most` bytes, and only data keeps one .done twin."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    twins = [path for path in paths if path.suffix == ".done" and path.parent.name == "data"][:1]
    return {prefix + str(path.relative_to(folder)): shrunk(path, None if Path(f"{path}.done") in twins else most)
            for path in paths if path.suffix != ".done" or path in twins}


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
    for number, case in enumerate(make_tasks.CASES):
        files = files_below(generate("make_tasks.py", "--case", case)[0], 2 * RECORDS)
        yield from (bundle(files, output + number % 2 * VARIANT) for output in OUTPUTS)
    for folder in map(written, (rare_records(), make_aicpu_collectives.build())):
        files = files_below(folder)
        yield from (bundle(files, output + window) for output in OUTPUTS for window in (0, *WINDOWS))
        yield bundle({name: data for name, data in files.items() if "dev_start" not in name})
    yield from (bundle(files_below(training(2)[0], 4 * RECORDS), output + VARIANT) for output in OUTPUTS)


def sampled():
    for case in make_system.CASES:
        files = files_below(generate("make_system.py", "--case", case, "--samples=3")[0], RECORDS)
        yield from (bundle(files, options) for options in (*OUTPUTS, WINDOWS[2], VARIANT))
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
    folder = make_framework.build(training(1)[0], Path(tempfile.mkdtemp()), "torch", 1, 2)
    yield bundle({name: data[:2 * RECORDS] for name, data in files_below(folder).items() if "PROF" not in name})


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
        yield from map(bundle, ({"trace": text}, {"trace": text} | gaps, {"trace": gzip.compress(text, mtime=0)}))
    forms = (text.decode().encode("utf-16"), b"TRACE:\n" + zlib.compress(text),
             b'<!DOCTYPE html>\n<script>var data = "\\\n' + text.replace(b"\n", b"\\n\\\n") + b'";\n</script>\n')
    yield from (bundle({"trace": form}) for form in forms)


def operator():
    blocks = make_optune.every_block()
    blocks[make_optune.CACHE]["Cacheline Records"][5:] = []
    yield bundle({"visualize_data.bin": make_optune.container(blocks)}, 3)
    source = {"source": make_optune.block(make_optune.SOURCE, blocks.pop(make_optune.SOURCE), make_optune.KERNEL_PATH)}
    loose = {f"blocks/{kind}": make_optune.encode(value) for kind, value in blocks.items()}
    yield bundle(loose | source)
    yield from (bundle({name: data} | source, 1) for name, data in loose.items())
    trace = make_optune.encode(make_optune.timeline())
    yield bundle({"trace.json": trace}, 3)
    yield bundle({f"{core}/trace.json": trace for core in make_optune.CORES}, 1)


def imports(program):
    scratch = Path(tempfile.mkdtemp())
    exported = []
    for rank, capture in enumerate(training(3)):
        folder = make_framework.build(capture, scratch / str(rank), "torch", 1, 2)
        run(program, folder, "--type=all")
        exported.append({path.name: path.read_bytes() for path in folder.glob("ASCEND_PROFILER_OUTPUT/*")})
    metadata = make_optune.encode(dict(
        distributed_args=dict(world_size=4, pipeline_model_parallel_size=2),
        parallel_group_info=dict(a=dict(group_name="default_group", global_ranks=[0, 1, 2, 3]))))
    steps = "step_trace_time.csv"
    for names in ([steps], [steps, "communication.json"], [steps, "communication_matrix.json"], ["analysis.db"]):
        files = {f"base/rank_{rank}/{name}": each[name] for rank, each in enumerate(exported) for name in names}
        files |= {f"new/rank_0/{name}": exported[1][name] for name in names}
        yield from (bundle(files | {"base/rank_0/profiler_metadata.json": metadata}, cut) for cut in (0, 1))
    tables = {f"base/{name}": data[:4000] for name, data in exported[0].items() if name.endswith(".csv")}
    yield from (bundle(tables, options) for options in (0, 1, 2))
    whole = json.loads(run(program, "summary", scratch, "--format=json", "--top=3"))
    for capture in whole["captures"]:
        capture |= {key: rows[:4] for key, rows in capture.items() if isinstance(rows, list)}
    base, new = (json.dumps(whole | dict(captures=whole["captures"][first:])).encode() for first in (0, 2))
    yield from (bundle({"base/summary.json": base, "new/summary.json": new}, cut) for cut in (0, 1))


def databases(program):
    planted = planted_database.write(Path(tempfile.mkdtemp(), "planted")).read_bytes()
    yield from (bundle({"ascend_pytorch_profiler.db": planted}, options) for options in (*OUTPUTS, *WINDOWS))
    yield bundle({"ascend_pytorch_profiler.db.gz": gzip.compress(planted, mtime=0)})
    for capture in (small_job(), make_aicpu_collectives.build()):
        folder = written(capture)
        run(program, folder, "--type=db")
        (path,) = folder.glob("msprof_*.db")
        with closing(sqlite3.connect(path)) as database:
            database.executescript("DROP TABLE ENUM_MODULE; PRAGMA page_size = 512; VACUUM")
        yield from (bundle({path.name: path.read_bytes()}, options) for options in OUTPUTS)


def timelines(program):
    captures = [planted_framework(next(iter(planted_run.LAYOUTS)), 77), planted_framework("mindspore-54", None),
                make_aicpu_collectives.build(), version_2_samples()]
    for folder in map(written, captures):
        subprocess.run([program, folder], capture_output=True)  # some are damaged on purpose
        files = {path.name: path.read_bytes() for pattern in ("trace_view.json", "kernel_details.csv")
                 for path in folder.rglob(pattern)} or {"msprof.json": next(folder.rglob("msprof_*.json")).read_bytes()}
        yield from (bundle(files, output + window) for output in OUTPUTS for window in (0, *WINDOWS))
        yield bundle({name: data[:-len(data) // 2] if "json" in name else data for name, data in files.items()})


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
        for target, seeds in {"records": records(), "sampled": sampled(), "framework": framework(),
                              "ftrace": ftrace(), "operator": operator(), "import": imports(program),
                              "archive": archives(), "database": databases(program),
                              "timeline": timelines(program)}.items():
            Path(out, target).mkdir(parents=True, exist_ok=True)
            for number, seed in enumerate(seeds):
                Path(out, target, f"seed-{number}").write_bytes(seed)
    finally:
        shutil.rmtree(tempfile.tempdir)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
