#!/usr/bin/env python3
"""Write each target's seeds, from the generators, to OUT/TARGET. Usage: seeds.py PROGRAM OUT

PROGRAM is a built msprof-parse: its exports are the seeds of the import target."""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GENERATORS = Path(__file__).resolve().parents[1] / "generators"
sys.path.insert(0, str(GENERATORS))

import make_aicpu_collectives  # noqa: E402
import make_framework  # noqa: E402
import make_ftrace  # noqa: E402
import make_optune  # noqa: E402
import make_system  # noqa: E402
import make_tasks  # noqa: E402
from planted import Planted, all_reduce  # noqa: E402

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
    return capture.write(tempfile.mkdtemp())


def training(ranks):
    return generate("make_training.py", "--seed=1", f"--ranks={ranks}", "--steps=1", "--layers=1")


def records():
    for number, case in enumerate(make_tasks.CASES):
        files = files_below(generate("make_tasks.py", "--case", case)[0], 2 * RECORDS)
        yield from (bundle(files, output + number % 2 * VARIANT) for output in OUTPUTS)
    for folder in (small_job(), make_aicpu_collectives.build().write(tempfile.mkdtemp())):
        yield from (bundle(files_below(folder), output + window) for output in OUTPUTS for window in (0, *WINDOWS))
    yield from (bundle(files_below(training(2)[0], 4 * RECORDS), output + VARIANT) for output in OUTPUTS)


def sampled():
    for case in make_system.CASES:
        files = files_below(generate("make_system.py", "--case", case, "--samples=3")[0], RECORDS)
        yield from (bundle(files, options) for options in (*OUTPUTS, WINDOWS[2], VARIANT))


def framework():
    for layout in make_framework.LAYOUTS:
        folder = make_framework.build(small_job(), Path(tempfile.mkdtemp()), layout, 1, 2)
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
    gaps = files_below(capture.write(tempfile.mkdtemp()), prefix="PROF/")
    for seed, dialect in enumerate(make_ftrace.DIALECTS):
        host = make_ftrace.Host(seed, 2, 4, dialect)
        for _ in range(60):
            host.step()
        text = host.trace.text().encode()
        yield from map(bundle, ({"trace": text}, {"trace": text} | gaps, {"trace": gzip.compress(text, mtime=0)}))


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
    whole = json.loads(run(program, "summary", scratch, "--format=json", "--top=3"))
    for capture in whole["captures"]:
        capture |= {key: rows[:4] for key, rows in capture.items() if isinstance(rows, list)}
    base, new = (json.dumps(whole | dict(captures=whole["captures"][first:])).encode() for first in (0, 2))
    yield from (bundle({"base/summary.json": base, "new/summary.json": new}, cut) for cut in (0, 1))


def main(program, out):
    tempfile.tempdir = tempfile.mkdtemp(prefix="seeds-")
    try:
        for target, seeds in {"records": records(), "sampled": sampled(), "framework": framework(),
                              "ftrace": ftrace(), "operator": operator(), "import": imports(program)}.items():
            Path(out, target).mkdir(parents=True, exist_ok=True)
            for number, seed in enumerate(seeds):
                Path(out, target, f"seed-{number}").write_bytes(seed)
    finally:
        shutil.rmtree(tempfile.tempdir)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
