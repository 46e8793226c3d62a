"""Damage that leaves no broken byte shows as streams that do not balance."""

import json
import shutil

from harness import Case, edit, main, one
from make_training import NODE
from mishaps import assert_nothing_is_silent, cut_into_slices, drop, list_streams, put, shift
from planted import Planted
from planted_run import Run

LOG = "device_0/data/stars_soc.data.0.slice_"


def kernels(count, unlogged=(), unlaunched=()):
    capture = Planted()
    for task in range(count):
        if task not in unlaunched:
            capture.launch(f"k{task}", 100 + 50 * task, 2, task)
        if task not in unlogged:
            capture.run(110 + 50 * task, 10, 2, task)
    return capture


class Planting(Case):
    def test_a_few_launches_at_an_edge_are_a_note(self):
        for unlogged in (range(5), range(35, 40)):
            self.assert_says(self.export(kernels(40, unlogged)).stderr, "note", "stars_soc", "5 launches", "no task")

    def test_many_launches_or_some_in_the_middle_are_a_warning(self):
        for unlogged, cause in ((range(20), "first records"), (range(20, 40), "last slices"), ((9, 19, 29), "dropped")):
            self.assert_says(self.export(kernels(40, unlogged), code=3).stderr, "warning",
                             f"{len(unlogged)} launches", cause)

    def test_work_queued_before_profiling_is_a_note_and_keeps_its_rows(self):
        export = self.export(kernels(40, unlaunched=range(20)))
        self.assert_says(export.stderr, "note", "20 kernels", "before profiling began")
        self.assertEqual(export.numbers("op_summary", "Task Duration(us)"), [10] * 40)

    def test_a_graph_built_before_profiling_is_a_note(self):
        capture = kernels(4)
        for run in range(20):
            capture.run(1000 + 20 * run, 10, 7, run % 5)
        export = self.export(capture)
        self.assert_says(export.stderr, "note", "20 kernels", "graph")
        self.assertEqual(len(export.rows("op_summary")), 24)

    def test_events_that_never_log_and_clocks_that_disagree_a_little_are_no_imbalance(self):
        capture = Planted()
        for task in range(0, 40, 2):
            capture.track(990 + 50 * task, 2, task, "EVENT_RECORD")
            capture.kernel("k", 600 + 50 * task, 10, task + 1, launched=1000 + 50 * task)
        self.assertNotIn(" ms) ", self.export(capture).stderr)

    def test_launch_calls_after_both_other_streams_ended(self):
        capture = kernels(4)
        for time in range(1000, 1050, 10):
            capture.call(NODE, "launch", time, time + 2, "k")
        self.assert_says(self.export(capture, code=3).stderr, "warning", "task_track", "5 launch calls")

    def test_operators_of_another_run(self):
        run = Run(kernels(4))
        run.op("aten::add", 5e6, 5e6 + 10)
        self.assert_says(self.export(run, code=3).stderr, "warning", "torch.op_range", "another run")

    def test_a_device_folder_of_another_process(self):
        path = kernels(4).write(self.fresh())
        edit(path / "device_0/info.json.0", lambda text: json.dumps(json.loads(text) | dict(pid="7")).encode())
        self.assert_says(self.export(path, code=3).stderr, "warning", "device_0", "process 7", "two runs")


class Slices(Case):
    def setUp(self):
        super().setUp()
        self.whole = one(self.training(slice_bytes=4096), "PROF*")

    def copy(self):
        capture = shutil.copytree(self.whole, self.fresh() / "PROF")
        return capture, list_streams(capture)

    def test_the_last_slices_of_each_stream(self):
        starts = self.export(self.whole).column("op_summary", "Task Start Time(us)")
        for stem in ("stars_soc", "ffts_profile", "task_track", "node_basic_info", "api_event", "context_id_info"):
            with self.subTest(stem):
                capture, streams = self.copy()
                paths = max((paths for name, paths in streams.items() if stem in name), key=len)
                for path in paths[len(paths) // 2:]:
                    drop(path)
                export = self.export(capture, code=3)
                self.assert_says(export.stderr, "warning", stem, "slices are probably missing")
                if stem in ("ffts_profile", "node_basic_info", "context_id_info"):
                    self.assertEqual(export.column("op_summary", "Task Start Time(us)"), starts)

    def test_busy_time_outlasts_the_host_records(self):
        def totals(capture, code):
            events = self.export(capture, code=code).events("Overlap Analysis", "X")
            return [sum(event["dur"] for event in events if event["name"] == name)
                    for name in ("Computing", "Communication")]

        whole = totals(self.whole, 0)
        self.assertTrue(all(whole))
        for stem in ("compact.task_track", "api_event.data"):
            capture, streams = self.copy()
            paths = streams[f"host/data/aging.{stem}.slice_"]
            for path in paths[len(paths) // 2:]:
                drop(path)
            for left, total in zip(totals(capture, 3), whole):
                self.assertAlmostEqual(left / total, 1, delta=0.02, msg=stem)

    def test_a_slice_that_is_there_twice_is_read_once(self):
        capture, streams = self.copy()
        paths = streams["host/data/aging.api_event.data.slice_"]
        put(paths[0].with_suffix(f".slice_{len(paths)}"), paths[1].read_bytes())
        export = self.export(capture, code=3)
        self.assert_says(export.stderr, "warning", f"slice_{len(paths)}", "copy of", paths[1].name)
        self.assertEqual(export.results(), self.export(self.whole).results())

    def test_a_slice_that_is_longer_than_its_done_file_says(self):
        capture, streams = self.copy()
        streams[LOG][0].with_suffix(".slice_0.done").write_text("filesize:64\n")
        self.assert_says(self.export(capture, code=3).stderr, "warning", f"{LOG}0", "4096 bytes", "64")

    def test_tasks_after_the_end(self):
        capture, streams = self.copy()
        shift(streams[LOG][-1], 64, (8,), 10**9)
        self.assert_says(self.export(capture, code=3).stderr, "warning", "stars_soc", "after the capture's end")


class Property(Case):
    def test_no_mishap_is_silent_in_training(self):
        capture, other = (one(self.training(seed=seed, slice_bytes=8192), "PROF*") for seed in (1, 2))
        assert_nothing_is_silent(self, capture, other, 40)

    def test_no_mishap_is_silent_in_graphs_or_on_other_chips(self):
        for case in ("graph", "aclgraph", "aicpu", "chip_910a"):
            runs = [one(self.generate("make_tasks.py", case=case, seed=seed), "PROF*") for seed in (1, 2)]
            for run in runs:
                cut_into_slices(run)
            with self.subTest(case):
                assert_nothing_is_silent(self, *runs, 15)


if __name__ == "__main__":
    main()
