"""`advise` as a command: its accounting, jobs, sweeps, windows, formats and gate."""

import csv
import io
import shutil
from random import Random

from harness import ROOT, Case, main
from planted_model import Kernel, Model, fused_layer, kernels, write_table

NORM = kernels("Pow ReduceMean Add Rsqrt Mul Mul")
CALLS = ("aclrtMalloc", "aclrtMemcpy", "aclopCompileAndExecute", "aclrtSynchronizeStream")
PIECES = ("Pow ReduceMean Add Rsqrt Mul", "Mul Slice Neg Concat Mul Add", "OnesLike Triu", "Cast Cast", "Transpose",
          "BatchMatMul SoftmaxV2 BatchMatMul", "Swish Mul", "Cos Sin", "TransData", "Index", "Axpy Mul Add " * 9)


def unfused(rank=0, norms=1):
    return Model(rank).loop(lambda model, _: model.work(fused_layer() + NORM * norms))


def random_step(rng):
    """Every cause at once, and on top of each other."""
    def step(model, _):
        for _ in range(12):
            model.work(kernels(rng.choice(PIECES), rng.choice((5, 30, 120)), gap=rng.choice((0, 0, 15)),
                               blocks=rng.choice((1, 20)), core=rng.choice(("AI_CORE", "AI_CORE", "AI_CPU"))),
                       late=rng.random() < 0.5)
            model.work([Kernel("Cast", rng.randrange(20, 300), stream=rng.randrange(6, 900), aside=True)])
            model.set_frequency(rng.choice((900, 1800)))
            start, end = model.pause(rng.choice((2, 200, 1500)))
            for call in rng.sample(CALLS, 2):
                model.call(20000, call, start - rng.randrange(50), rng.uniform(start, end + 50))
            model.all_reduce(rng.choice((5, 900)), rng.choice((10, 900)), rng.choice((4096, 2 * 10**6)),
                             rng.choice((64, 2**24)), hidden=rng.random() < 0.3)
            model.time += 1
        model.time += 2000
    return step


class Advise(Case):
    def test_savings_fit_into_the_step_and_into_each_kind_of_time(self):
        kinds = dict(free_us={"launch-bound", "host-stall", "synchronization", "host-copies", "allocator-calls",
                              "operator-compilation"},
                     communication_us={"waiting-for-ranks", "slow-collectives", "small-collectives",
                                       "exposed-communication"})
        seen = set()
        for seed in range(16):
            rng = Random(seed)
            path = Model().loop(random_step(rng), rng.randint(2, 4)).write(self.fresh())
            window = rng.choice(((), (), ("--step=2",), (f"--time={rng.randrange(10000, 20000)}-40000",)))
            findings = self.answer("advise", path, *window)["findings"]
            (summary,) = self.answer("summary", path, *window)["captures"]
            with self.subTest(seed=seed, window=window):
                savings = [finding["saving_us"] for finding in findings]
                self.assertEqual(savings, sorted(savings, reverse=True))
                self.assertLessEqual(sum(savings), findings[0]["step_us"] + 0.02)
                for kind in ("computing_us", *kinds):
                    saved = sum(finding["saving_us"] for finding in findings if kind == next(
                        (key for key in kinds if finding["rule"] in kinds[key]), "computing_us"))
                    whole = max(summary[kind], sum(step[kind] for step in summary["steps"]))
                    self.assertLessEqual(saved, whole / summary["step_count"] + 0.02, kind)
            seen |= {finding["rule"] for finding in findings}
        self.assertGreaterEqual(len(seen), 15)

    def test_a_healthy_capture_and_what_was_not_checked(self):
        path = Model().loop(lambda model, _: model.work(fused_layer() * 4)).write(self.fresh())
        answer = self.answer("advise", path, "--fail-on=any")
        self.assertEqual((answer["findings"], answer["gate"]), ([], "passed"))
        reasons = {check["rule"]: check["reason"] for check in answer["not_checked"]}
        for rule, switch in (("far-from-roof", "Level1"), ("garbage-collection", "gc_detect_threshold"),
                             ("fragmentation", "profile_memory=True")):
            self.assertIn(switch, reasons[rule])
        self.assertNotIn("launch-bound", reasons)
        text = self.run_program("advise", path).stdout
        self.assert_says(text, "No findings in a step of 1.44 ms")
        self.assert_says(text, "Could not check fragmentation", "profile_memory=True")

    def test_a_benchmark_that_synchronizes_is_healthy(self):
        model = Model()
        for _ in range(100):
            model.work([Kernel("Cast", 30, gap=60)], late=True)
            model.call(20000, "aclrtSynchronizeStream", model.time - 20, model.time + 5)
        answer = self.answer("advise", model.write(self.fresh()))
        self.assertEqual(answer["findings"], [])
        self.assert_says("\n".join(answer["caveats"]), "benchmark")

    def test_a_window_does_not_make_a_program_a_benchmark(self):
        model = Model()
        model.work(fused_layer())
        model.work(kernels("Abs", gap=60) * 30, late=True)
        findings = self.answer("advise", model.write(self.fresh()), "--time=10370-20000")["findings"]
        self.assertEqual([finding["rule"] for finding in findings], ["launch-bound"])

    def test_the_place_to_look_holds_the_sequence(self):
        path = unfused().write(self.fresh())
        (finding,) = self.answer("advise", path)["findings"]
        (summary,) = self.answer("summary", path, *finding["look"].split())["captures"]
        self.assertLessEqual({"Pow", "ReduceMean", "Rsqrt"}, {row["name"] for row in summary["top_ops"]})
        self.assertLessEqual(summary["kernels"], len(NORM) + 2)

    def test_a_window(self):
        (finding,) = self.answer("advise", unfused().write(self.fresh()), "--step=2-3")["findings"]
        self.assertEqual([finding[key] for key in ("count", "time_us", "saving_us", "step_us")], [2, 120, 50, 420])

    def test_the_ranks_of_a_job_share_their_findings(self):
        job = self.fresh()
        for rank, norms in enumerate((0, 1, 2)):
            unfused(rank, norms).write(job, f"PROF_{rank}")
        answer = self.answer("advise", job)
        (finding,) = answer["findings"]
        self.assertEqual([finding[key] for key in ("count", "time_us", "saving_us", "devices", "rank")],
                         [9, 540, 50, 2, 2])
        self.assertEqual([(row["rank"], row["saving_us"]) for row in answer["devices"]], [(1, 50), (2, 100)])
        self.assert_says(self.run_program("advise", job).stdout, "On 2 of 3 devices; most on rank 2")

    def test_the_runs_of_a_sweep_keep_their_own(self):
        sweep = self.fresh()
        for label, norms in (("small", 1), ("large", 2)):
            unfused(norms=norms).write(sweep / label)
        self.assertEqual([(row["label"], row["saving_us"]) for row in self.answer("advise", sweep)["findings"]],
                         [("large", 100), ("small", 50)])

    def test_exported_files_give_the_same_and_count_once(self):
        root = self.fresh()
        path = unfused().write(root / "raw")
        (raw,) = self.answer("advise", path)["findings"]
        shutil.copytree(self.export(path).folder, root / "copy/mindstudio_profiler_output")
        for source in (root / "copy", root):
            (finding,) = self.answer("advise", source)["findings"]
            self.assertEqual([finding[key] for key in ("count", "time_us", "saving_us")],
                             [raw[key] for key in ("count", "time_us", "saving_us")])

    def test_a_table_without_start_times(self):
        path = write_table(self.fresh(), [fused_layer() + NORM] * 2)
        rows = list(csv.reader(io.StringIO(path.read_text())))
        path.write_text("".join(",".join(row[:5] + row[6:]) + "\n" for row in rows))
        answer = self.answer("advise", path)
        self.assertEqual([(row["saving_us"], row["look"]) for row in answer["findings"]], [(50, None)])
        self.assertIn("launch-bound", [check["rule"] for check in answer["not_checked"]])

    def test_a_saved_summary_is_refused(self):
        saved = self.fresh()
        self.run_program("summary", unfused().write(self.fresh()), "-o", saved)
        self.assertIn("saved summary", self.run_program("advise", saved / "summary.json", code=1).stderr)

    def test_the_gate(self):
        path = unfused().write(self.fresh())
        for rules, code in (("unfused-rms-norm", 4), ("casts,unfused-rms-norm", 4), ("any", 4), ("casts", 0),
                            ("fragmentation", 1), ("casts,fragmentation", 3), ("", 2), ("nonsense", 2)):
            with self.subTest(rules):
                self.run_program("advise", path, f"--fail-on={rules}", code=code)
        self.assertIn("did you mean unfused-rope",
                      self.run_program("advise", path, "--fail-on=unfused-rop", code=2).stderr)

    def test_names_stay_text(self):
        name = "=cmd|\x1b[2J<b>[x](y)"
        path = write_table(self.fresh(), [fused_layer() + [Kernel("Index", 90, name=name, core="AI_CPU")]] * 2)
        self.assertIn(name, self.answer("advise", path)["findings"][0]["evidence"])
        self.assertNotIn("\x1b", self.run_program("advise", path).stdout)
        self.assertNotIn("<b>[x](y)", self.run_program("advise", path, "--format=markdown").stdout)
        (row,) = csv.DictReader(io.StringIO(self.run_program("advise", path, "--format=csv").stdout))
        self.assertEqual(row["rule"], "ai-cpu-fallback")

    def test_every_rule_is_in_the_manual(self):
        message = self.run_program("advise", ".", "--fail-on=zzzzzzzzzzzz", code=2).stderr
        rules = message.split("choose from ")[1].split(", any")[0].split(", ")
        manual = (ROOT / "docs/advise.md").read_text()
        self.assertGreater(len(rules), 20)
        self.assertEqual([rule for rule in rules if f"| `{rule}` |" not in manual], [])


if __name__ == "__main__":
    main()
