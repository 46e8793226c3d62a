"""What happens to a capture when it is copied, and leaves no broken byte; and the property that
either nothing changes or something is said."""

import json
import os
import random
import re
import shutil
import struct
import subprocess
from collections import defaultdict
from pathlib import Path

from harness import OUTPUT, PROGRAM, read_csv

# More rounds, or other ones, for a longer search.
ROUNDS = int(os.environ.get("MSPROF_PARSE_ROUNDS", 1))
SEED = int(os.environ.get("MSPROF_PARSE_SEED", 1))

# A part of a file's name, the size of its records, and where they hold times.
TIMES = (("stars_soc.data", 64, (8,)), ("hwts.data", 64, (8,)), ("ffts_profile", 128, (112, 120)),
         ("api_event", 40, (16, 24)), (".compact.", 64, (16,)), (".additional.tensor", 256, (16,)),
         (".additional.context", 256, (16,)), (".additional.hccl", 256, (16,)))
COLUMNS = ("Op Name", "Stream ID", "Task ID", "Task Start Time(us)", "Task Duration(us)")


def list_streams(capture):
    """Each file, or the slices of one in order, by its path in the capture without a number."""
    streams = defaultdict(list)
    for path in sorted(capture.rglob("*")):
        if path.is_file() and path.suffix != ".done":
            streams[re.sub(r"(?<=\.slice_)\d+$", "", str(path.relative_to(capture)))].append(path)
    return {name: sorted(paths, key=lambda path: (len(path.name), path.name)) for name, paths in streams.items()}


def drop(path):
    path.unlink(missing_ok=True)
    Path(f"{path}.done").unlink(missing_ok=True)


def put(path, data):
    """A new file, since the old one is a hard link to the original."""
    drop(path)
    path.write_bytes(data)
    Path(f"{path}.done").write_text(f"filesize:{len(data)}\n")


def layout_of(name):
    return next(((size, offsets) for part, size, offsets in TIMES if part in name), None)


def cut_into_slices(capture, pieces=4):
    """As the collector would have, had the run been longer."""
    for name, paths in list_streams(capture).items():
        if layout_of(name) and len(paths) == 1:
            data, size = paths[0].read_bytes(), layout_of(name)[0]
            step = max(1, -(-len(data) // size // pieces)) * size
            for number, at in enumerate(range(0, len(data), step)):
                put(capture / f"{name}{number}", data[at:at + step])


def shift(path, size, offsets, ticks):
    data = bytearray(path.read_bytes())
    for at in (start + offset for start in range(0, len(data) - size + 1, size) for offset in offsets):
        (tick,) = struct.unpack_from("<Q", data, at)
        if 0 < tick < 2**63:
            struct.pack_into("<Q", data, at, max(1, tick + ticks))
    put(path, data)


def befall(capture, other, rng):
    """Lets one mishap befall the capture, and says which. `other` is another run."""
    streams, theirs = list_streams(capture), list_streams(other)
    while True:
        name = rng.choices(list(streams), [4 if layout_of(name) else 1 for name in streams])[0]
        paths, kind = streams[name], rng.choice(("removed", "repeated", "shifted", "swapped"))
        first = rng.randrange(len(paths))
        chosen = paths[first:] if rng.random() < 0.7 else paths[first:first + 1]
        if kind == "removed":
            for path in chosen:
                drop(path)
        elif kind == "repeated" and name.endswith(".slice_") and rng.random() < 0.5:
            for number, path in enumerate(chosen, len(paths)):
                put(capture / f"{name}{number}", path.read_bytes())
        elif kind == "repeated":
            kind = "repeated in place"
            put(paths[-1], b"".join(path.read_bytes() for path in [paths[-1], *chosen]))
        elif kind == "shifted" and layout_of(name):
            ticks = rng.choice((-1, 1)) * rng.choice((10**7, 10**9, 10**12))  # from 0.1 s to hours
            kind = f"shifted by {ticks} ticks"
            for path in chosen:
                shift(path, *layout_of(name), ticks)
        elif kind == "swapped" and len(theirs.get(name, ())) > first:
            for path in chosen:
                drop(path)
            for path in theirs[name][first:first + 1 if chosen[-1] != paths[-1] else None]:
                put(capture / path.relative_to(other), path.read_bytes())
        else:
            continue
        return f"{name}: {len(chosen)} of {len(paths)} from {first} {kind}"


def outcome(capture, out):
    """The kernels with their times, and what was said."""
    result = subprocess.run([PROGRAM, capture, "-o", out, "--only", "op_summary", "--jobs", "1"],
                            capture_output=True, text=True, timeout=300)
    assert result.returncode in (0, 1, 3), result.stderr
    kernels = sorted([row[column] for column in COLUMNS]
                     for path in out.rglob("op_summary*.csv") for row in read_csv(path))
    said = {(entry["severity"], entry["file"], entry["cause"], entry["count"])
            for path in out.rglob(f"{OUTPUT}/manifest.json") for entry in json.loads(path.read_text())["diagnostics"]}
    shutil.rmtree(out, ignore_errors=True)
    return kernels, said if result.returncode != 1 else {result.stderr}, result.returncode


def assert_nothing_is_silent(case, capture, other, mishaps):
    """A change needs a diagnostic that the whole capture does not have."""
    folder = case.fresh()
    kernels, said, code = outcome(capture, folder / "out")
    case.assertEqual(code, 0, said)
    case.assertTrue(kernels)
    changed = 0
    for seed in range(SEED, SEED + mishaps * ROUNDS):
        copy = Path(shutil.copytree(capture, folder / capture.name, copy_function=os.link))
        mishap = befall(copy, other, random.Random(f"{capture.name} {len(kernels)} {seed}"))
        now, now_said, _ = outcome(copy, folder / "out")
        shutil.rmtree(copy)
        changed += now != kernels
        with case.subTest(mishap, seed=seed):
            case.assertTrue(now == kernels or now_said - said, f"{len(now)} of {len(kernels)} kernels, in silence")
    case.assertTrue(changed, "no mishap changed a kernel")
