"""`cluster`, and sharding."""

import copy
import json
import os
import shutil
import sqlite3
import subprocess
import unittest
from contextlib import closing

from harness import PROGRAM, SANITIZED, Case, contents, main, one
from workbook import Workbook

HEADER = ("Device_id,Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble,"
          "Communication(Not Overlapped and Exclude Receive),Preparing")
HEALTHY = (800.5, 150, 50)
SCHEDULERS = ("SLURM_", "OMPI_", "PMI_", "MV2_")
OUTSIDE = {name: value for name, value in os.environ.items() if not name.startswith(SCHEDULERS)}


def step_csv(times):
    computing, exposed, free = times
    return f"{HEADER}\n" + "".join(f"0,{step},{computing},{exposed},0,{exposed},{free},1000,0,0,0\n" for step in (1, 2))


def collectives(milliseconds):
    return {"step1": {"p2p": {}, "collective": {f"hcom_allReduce__1_{number}_1@7": {"Communication Time Info": {
        "Elapse Time(ms)": milliseconds, "Wait Time(ms)": 0.01}} for number in range(2)}}}


class Exported(Case):
    """Jobs made of the frameworks' files; every rank is device 0 of its own host."""

    def job(self, *ranks, stages=None):
        job = self.fresh()
        for rank, times in enumerate(ranks):
            run = job / f"host{rank}_1_2026_ascend_pt"
            (run / "ASCEND_PROFILER_OUTPUT").mkdir(parents=True)
            (run / f"profiler_info_{rank}.json").write_text("{}")
            (run / "ASCEND_PROFILER_OUTPUT/step_trace_time.csv").write_text(step_csv(times))
            if stages:
                (run / "profiler_metadata.json").write_text(json.dumps({"distributed_args": dict(
                    rank=rank, world_size=len(ranks), pipeline_model_parallel_size=stages)}))
        return job

    def add(self, job, name, documents):
        for rank, document in enumerate(documents):
            (one(job, f"host{rank}_*/ASCEND*") / name).write_text(json.dumps(document))
        return job

    def causes(self, job, *words, code=0):
        answer = self.answer("cluster", job, *words, code=code)
        causes = {rank["rank"]: rank["cause"] for rank in answer["ranks"] if rank["cause"]}
        self.assertEqual(answer["slow_ranks"], list(causes))
        return causes

    def test_the_threshold_is_the_least_difference_that_counts(self):
        job = self.job(HEALTHY, (832.52, 118, 50), HEALTHY, (700, 250, 50), HEALTHY)
        self.assertEqual(self.causes(job, "--fail-on-slow"), {})
        self.assertEqual(self.causes(job, "--speed-threshold=3", "--fail-on-slow", code=4), {1: "slow compute"})
        answer = self.answer("cluster", job)
        self.assertEqual(answer["fast_ranks"], [3])
        self.assertEqual([(row["rank"], row["step"], row["computing_diff_percent"]) for row in answer["steps"][2:4]],
                         [(1, 1, 4), (1, 2, 4)])
        self.assertEqual([rank["host"] for rank in answer["ranks"]], [f"host{rank}" for rank in range(5)])

    def test_of_two_ranks_only_the_slower_is_named(self):
        answer = self.answer("cluster", self.job((900, 50, 50), HEALTHY))
        self.assertEqual((answer["slow_ranks"], answer["fast_ranks"]), ([0], []))

    def test_a_late_host(self):
        self.assertEqual(self.causes(self.job(HEALTHY, HEALTHY, (800, 30, 170))), {2: "late host"})
        self.assertEqual(self.causes(self.job(HEALTHY, HEALTHY, (800, 110, 90))), {})

    def test_arriving_last_adds_up_small_differences(self):
        job = self.job(HEALTHY, HEALTHY, (835, 85, 80))
        self.assertEqual(self.causes(job), {})
        self.add(job, "communication.json", map(collectives, (0.15, 0.15, 0.085)))
        self.assertEqual(self.causes(job), {2: "slow compute"})
        last = self.answer("cluster", job)["ranks"][2]
        self.assertEqual((last["arrived_last_percent"], last["delay_us"]), (100, 65))
        same_times = self.add(
            self.job(HEALTHY, HEALTHY, HEALTHY), "communication.json", map(collectives, (0.15, 0.15, 0.085))
        )
        self.assertEqual(self.causes(same_times), {})
        for path in list(job.rglob("*.csv")):
            path.unlink()
        self.assertEqual(self.causes(job), {2: "arrives last"})

    def test_a_bad_port_is_blamed_and_not_its_neighbours(self):
        def matrix(rank):
            return {"step1": {"collective": {"allreduce-total@7": {f"{rank}-{peer}": {
                "Transport Type": "HCCS", "Transit Size(MB)": 3, "Transit Time(ms)": 0.3 if 4 in (rank, peer) else 0.15}
                for peer in range(6) if peer != rank}}}}

        job = self.add(self.job(*[HEALTHY] * 6), "communication_matrix.json", map(matrix, range(6)))
        self.assertEqual(self.causes(job), {4: "slow link"})
        link = self.answer("cluster", job)["slow_links"][0]
        self.assertEqual(
            [link[key] for key in ("source", "destination", "bandwidth_gb_per_s", "diff_percent", "lost_us")],
            [0, 4, 10, -50, 75],
        )

    def test_stages_are_compared_apart(self):
        times = HEALTHY, HEALTHY, (400, 550, 50), (450, 500, 50)
        self.assertEqual(self.causes(self.job(*times, stages=2)), {3: "slow compute"})

    def test_both_schemas_of_the_database(self):
        job = self.fresh()
        for rank, device_column in enumerate(("deviceId INTEGER, ", "")):
            with closing(sqlite3.connect(job / f"rank_{rank} #?.db")) as database, database:
                database.execute(f"CREATE TABLE StepTraceTime ({device_column}step TEXT, computing NUMERIC, "
                                 "communication_not_overlapped NUMERIC, free NUMERIC)")
                database.execute("INSERT INTO StepTraceTime (step, computing, communication_not_overlapped, free) "
                                 "VALUES ('1', ?, 100, 50)", (900 - 100 * rank,))
        before = contents(job)
        self.assertEqual(self.causes(job), {0: "slow compute"})
        self.assertEqual(contents(job), before)

    def test_a_csv_as_spreadsheets_save_it(self):
        job = self.job(HEALTHY, HEALTHY)
        path, text = one(job, "host1*/*/*.csv"), step_csv(HEALTHY)
        want = self.answer("cluster", job)
        for variant in (
            "\ufeff" + text.replace("\n", "\r\n"),
            text.replace("\n", "\r"),
            text.replace("800.5", "8.005E+02"),
            text.replace(",", ";"),
            "sep=;\n" + text.replace(",", ";").replace(".", ","),
            text.replace(",", "\t"),
            f"Step times,,,\n\n{text},,,,\n",
            '"' + text.strip().replace(",", '", "').replace("\n", '"\n"') + '"',
        ):
            path.write_text(variant, newline="")
            self.assertEqual(self.answer("cluster", job), want, variant)
        for data, cause in (
            (text.encode("utf-16"), "UTF-16"),
            (text.replace("800.5", '"1,80.5"').encode(), "line 2: Computing"),
            (text.replace(".", ",").encode(), "more cells"),
            (text[: len(HEADER) + 12].encode(), "cut short"),
            (b"a,b\n1,2\n", "no header"),
            (HEADER.encode(), "no rows"),
        ):
            path.write_bytes(data)
            self.assert_says(self.run_program("cluster", job, code=3).stderr, "step_trace_time.csv", cause)

    def test_the_workbook(self):
        book = self.fresh() / "cards.xlsx"
        self.run_program("cluster", self.job(HEALTHY, (900, 50, 50), HEALTHY), "--xlsx", book)
        workbook = Workbook(book)
        self.assertIn("Slow: rank 1", str(next(iter(workbook.sheets.values()))))
        self.assertEqual([(row["verdict"], row["computing (us)"]) for row in workbook.rows("ranks")],
                         [("normal", 800.5), ("slow", 900), ("normal", 800.5)])
        for feature in ("autoFilter", "pane", "drawing"):
            self.assertTrue(workbook.has("ranks", feature), feature)


class Raw(Case):
    def test_healthy_jobs_and_a_slow_rank(self):
        for ranks, seed in ((2, 1), (4, 2), (8, 3)):
            answer = self.answer("cluster", self.training(ranks=ranks, seed=seed))
            self.assertEqual((answer["slow_ranks"], answer["fast_ranks"]), ([], []))
        self.assertEqual(self.answer("cluster", self.training(ranks=6, slow_rank=4))["slow_ranks"], [4])

    def test_a_run_counts_once_and_its_exports_agree_with_it(self):
        job = self.fresh()
        for capture in self.training(ranks=4, slow_rank=3).iterdir():
            shutil.move(
                one(self.generate("make_framework.py", layout="torch", seed=1, steps=2, source=capture), "*"), job
            )
        self.run_program(job)
        result = self.run_program("cluster", job, "--format=json")
        self.assertEqual(json.loads(result.stdout)["slow_ranks"], [3])
        self.assertNotIn("repeats", result.stderr)
        self.assertEqual(self.answer("cluster", *job.rglob("analysis.db"))["slow_ranks"], [3])

    def test_stages_show_in_the_operators(self):
        (summary,) = self.answer("summary", self.training())["captures"]
        ranks = [copy.deepcopy(summary) | {"rank": rank} for rank in range(4)]
        for last in ranks[2:]:
            last["top_shapes"].append(dict(name="loss", shape=None, count=2, total_us=last["kernel_us"] / 2))
            for step in last["steps"]:
                step["computing_us"] *= 1.5
        path = self.fresh() / "job.json"
        path.write_text(json.dumps({"format_version": 1, "captures": ranks}))
        answer = self.answer("cluster", path)
        self.assertEqual(([rank["stage"] for rank in answer["ranks"]], answer["slow_ranks"]), ([0, 0, 1, 1], []))

    def test_thousands_of_summaries(self):
        saved, folder = self.answer("summary", self.training(steps=1, layers=1)), self.fresh()
        count = 300 if SANITIZED else 4096
        for rank in set(range(count)) - {17, 18, 19}:
            saved["captures"][0] |= {"rank": rank, "host": f"host{rank // 8}"}
            saved["captures"][0]["steps"][0]["computing_us"] = 9000 if rank == 222 else 8000 + rank % 50
            (folder / f"{rank}.json").write_text(json.dumps(saved, sort_keys=rank % 2 == 0))
        answer = self.answer("cluster", folder)
        self.assertEqual(
            (answer["slow_ranks"], answer["missing_ranks"], len(answer["ranks"])), ([222], [17, 18, 19], count - 3)
        )
        self.assertIn("Missing from the input: ranks 17-19.", answer["verdict"])


class Shards(Case):
    def setUp(self):
        super().setUp()
        self.job = self.training(ranks=4, slow_rank=2, steps=1, layers=1)

    def ranks(self, shard, **variables):
        words = ["--shard", shard] if shard else []
        answer = self.answer("summary", self.job, *words, env=OUTSIDE | {k: str(v) for k, v in variables.items()})
        return [capture["rank"] for capture in answer["captures"]]

    def test_a_sharded_run_gives_the_same_result(self):
        whole = self.export(self.job)
        for count in (3, 4, 6):
            saved, out = self.fresh(), self.fresh()
            for index in range(count):
                self.run_program("summary", self.job, "--shard", f"{index}/{count}", "-o", saved)
                self.run_program(self.job, "--shard", f"{index}/{count}", "-o", out)
            self.assertEqual(self.answer("cluster", saved), self.answer("cluster", self.job))
            self.assertEqual(contents(out), contents(whole.root))
        one(saved, "summary_3_*").unlink()
        result = self.run_program("cluster", saved, code=3)
        self.assert_says(result.stderr, "shards are missing: 3")
        self.assert_says(result.stdout, "Left out: the ranks of 1 missing shard.")
        self.assertNotIn("could not be used", result.stdout)
        self.assert_says(result.stdout, "Missing", "rank 3")

    def test_auto_asks_the_scheduler_and_nothing_else_does(self):
        slurm = dict(SLURM_JOB_ID=5, SLURM_NODEID=0, SLURM_PROCID=0, SLURM_NTASKS=4)
        array = dict(SLURM_ARRAY_TASK_ID=11, SLURM_ARRAY_TASK_MIN=10, SLURM_ARRAY_TASK_COUNT=2)
        self.assertEqual(self.ranks("auto", SLURM_PROCID=1, SLURM_NTASKS=2), [1, 3])
        self.assertEqual(self.ranks("auto", PMI_RANK=2, PMI_SIZE=3), [2])
        self.assertEqual(self.ranks("auto", OMPI_COMM_WORLD_RANK=1, OMPI_COMM_WORLD_SIZE=3, **slurm), [1])
        self.assertEqual(self.ranks("auto", **array, **slurm), [1, 3])
        self.assertEqual(self.ranks("auto", SLURM_STEP_ID=0, SLURM_STEP_NUM_TASKS=2, **array, **slurm), [2])
        self.assertEqual(self.ranks(None, SLURM_PROCID=1, SLURM_NTASKS=2), [0, 1, 2, 3])
        for shard, variables in (("auto", {}), ("auto", slurm), ("2/2", {}), ("1", {})):
            self.run_program(
                "summary", self.job, "--shard", shard, code=2, env=OUTSIDE | {k: str(v) for k, v in variables.items()}
            )

    @unittest.skipUnless(
        shutil.which("orterun") and not SANITIZED, "Open MPI is not installed, or the build is sanitized"
    )
    def test_under_mpirun(self):
        saved = self.fresh()
        subprocess.run(
            [
                "mpirun",
                "--allow-run-as-root",
                "--oversubscribe",
                "--mca",
                "oob_tcp_if_include",
                "lo",
                "-n",
                "3",
                PROGRAM,
                "summary",
                self.job,
                "--shard",
                "auto",
                "-o",
                saved,
            ],
            check=True,
            timeout=120,
            env=OUTSIDE,
        )
        self.assertEqual(len(contents(saved)), 3)
        self.assertEqual(self.answer("cluster", saved), self.answer("cluster", self.job))


if __name__ == "__main__":
    main()
