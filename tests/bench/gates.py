#!/usr/bin/env python3
"""How often the gates err, over seeded pairs and jobs whose true change is known. Exits 1 if a change of 10% passes
a limit of 5%, or if over 1% of the unchanged ones are failed."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/generators"))
from planted_loop import Loop  # noqa: E402

LIMIT, CHANGE = 5, 1.1


class Workload:
    """What two runs, or the ranks of a job, have in common."""

    def __init__(self, rng, steps):
        self.rng, self.marked, self.steps = rng, rng.random() < 0.5, steps
        self.body = [(f"op{i}", rng.uniform(20, 400)) for i in range(rng.choice((1, 2, 3, 6)))]
        self.prologue = [(f"init{i}", rng.uniform(20, 400)) for i in range(rng.choice((0, 0, 3)))]
        self.noise, self.outliers = rng.uniform(0.005, 0.03), rng.choice((0, 0.02, 0.05))
        self.warmup = rng.choice(((), (3,), (2.5, 1.5), (4, 2, 1.3)))

    def length(self):
        return self.rng.randint(*self.steps)

    def run(self, length, factor=1, **identity):
        rng = self.rng
        factors = [factor * rng.lognormvariate(0, self.noise) *
                   (rng.uniform(1.5, 4) if rng.random() < self.outliers else 1) for _ in range(length)]
        for i, slower in enumerate(self.warmup):
            factors[i] *= slower
        return Loop(factors, self.marked, self.body, self.prologue, pause=2, **identity)


def ask(parser, *words):
    result = subprocess.run([parser, *words, "--format=json"], capture_output=True, text=True)
    return result.returncode, json.loads(result.stdout)


def try_pair(parser, folder, workload, factor):
    """Whether the gate was right, and whether the interval holds the true change."""
    length = workload.length()
    sides = [workload.run(length).write(folder / "base"),
             workload.run(length if workload.rng.random() < 0.3 else workload.length(), factor).write(folder / "new")]
    code, answer = ask(parser, "diff", *sides, f"--fail-above={LIMIT}")
    low, high = answer["low_percent"], answer["high_percent"]
    covered = low is not None and low <= 100 * (factor - 1) <= high
    return code == (4 if factor > 1 else 0), covered


def try_job(parser, folder, workload, factor):
    ranks, length = workload.rng.choice((2, 4, 8)), workload.length()
    slow = workload.rng.randrange(ranks)
    for rank in range(ranks):
        workload.run(length + workload.rng.choice((0, 0, 1, 5)), factor if rank == slow else 1, rank=rank,
                     device=rank).write(folder, f"PROF_{rank}")
    code, answer = ask(parser, "cluster", folder, "--fail-on-slow", f"--speed-threshold={LIMIT}")
    return (code, answer["slow_ranks"]) == ((4, [slow]) if factor > 1 else (0, [])), False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parser", default=ROOT / "build/msprof-parse")
    parser.add_argument("--cases", type=int, default=200, help="of each of the four kinds")
    parser.add_argument("--steps", type=int, nargs=2, default=(12, 60), metavar=("FEWEST", "MOST"))
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    holds = True
    for kind, attempt in (("pairs", try_pair), ("jobs", try_job)):
        for factor in (1, CHANGE):
            counts = Counter()
            for case in range(options.cases):
                workload = Workload(random.Random(f"{options.seed} {kind} {factor} {case}"), options.steps)
                with tempfile.TemporaryDirectory() as folder:
                    right, covered = attempt(options.parser, Path(folder), workload, factor)
                counts.update(wrong=not right, covered=covered)
            change = "10% slower" if factor > 1 else "unchanged"
            print(f"{options.cases} {kind}, {change}: {counts['wrong']} judged wrongly"
                  + f"; the interval holds the true change in {counts['covered']}" * (kind == "pairs"))
            holds &= counts["wrong"] <= (0 if factor > 1 else options.cases / 100)
    sys.exit(not holds)


if __name__ == "__main__":
    main()
