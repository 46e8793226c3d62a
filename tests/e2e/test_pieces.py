"""A window that is read in pieces equals the same window cut from the whole capture."""

import os
import random

from harness import edit, main, one, rewrite
from pieces import PiecesCase
from planted_job import Job

SEEDS = range(int(os.environ.get("MSPROF_PARSE_SEEDS", 12)))


class Property(PiecesCase):
    def test_any_window_of_any_job(self):
        shares = []
        for seed in SEEDS:
            chance = random.Random(seed)
            job = Job(seed, steps=12, framework=seed % 3 == 1, marks_launched=seed % 4 != 2,
                      oddities=chance.choice((0, 0.005, 0.03)))
            capture, start = job.write(self.fresh()), chance.randrange(job.capture.length)
            first = chance.randrange(1, 13)
            for window in (("--step", f"{first}-{first + chance.randrange(2)}"),
                           chance.choice((("--time", f"{start}-{start + chance.randrange(1, 900)}"),
                                          ("--range", f"phase{chance.choice((3, 6, 9))}")))):
                with self.subTest(seed=seed, window=window):
                    shares.append(self.compare(capture, *window, piece_bytes=chance.choice((6000, 12000)),
                                               jobs=chance.choice((1, 3))))
        cheap = [share for share in shares if isinstance(share, float) and share < 0.6]
        self.assertGreater(len(cheap), len(shares) / 2, shares)

    def test_a_training_job_with_contexts_and_each_framework(self):
        capture = one(self.training(steps=8, slice_bytes=20000), "PROF_*")
        self.assertLess(self.compare(capture, "--step", "5", piece_bytes=20000), 0.7)
        for layout in ("torch", "mindspore-74"):
            run = self.generate("make_framework.py", source=capture, layout=layout, seed=1, steps=8)
            self.assertLess(self.compare(run, "--step", "5", piece_bytes=20000), 0.7)

    def test_a_window_that_is_not_there(self):
        capture = Job(1, framework=True).write(self.fresh())
        for window in (("--step", "99"), ("--time", "9s-10s"), ("--range", "none")):
            self.assertLess(self.compare(capture, *window, piece_bytes=8000), 0.5)


class WholeInstead(PiecesCase):
    def test_graphs(self):
        self.assertIn("graphs", self.compare(Job(1, graph=True).write(self.fresh()), "--step", "4",
                                             piece_bytes=8000))

    def test_inferred_steps(self):
        job = self.generate("make_training.py", "--no-marks", seed=1, ranks=1, steps=6, layers=1)
        self.assertIn("inferred", self.compare(job, "--step", "3", piece_bytes=20000))
        self.assertLess(self.compare(job, "--time", "1ms-2ms", piece_bytes=20000), 0.7)

    def test_wraps_that_nobody_logged(self):
        job = Job(2)
        job.capture.files = {name: data for name, data in job.capture.files.items() if "ts_track" not in name}
        tracks = job.capture.files["host/data/aging.compact.task_track.slice_0"]
        tracks[:] = b"".join(tracks[at:at + 64] for at in range(0, len(tracks), 64) if tracks[at + 32] != 98)
        self.assertIn("task ids", self.compare(job.write(self.fresh()), "--time", "3ms-4ms", piece_bytes=8000))

    def test_damage_outside_the_window_is_told(self):
        def junk(data):
            return data[:-6400] + bytes(64) + data[-6336:]

        for stem, harm, change in (("stars_soc", edit, lambda data: data[:-1000]), ("task_track", edit, junk),
                                   ("api_event", rewrite, lambda data: data[:-4000]),
                                   ("stars_soc", rewrite, lambda data: data[:-6400])):
            capture = Job(3).write(self.fresh())
            harm(one(capture, f"*/data/*{stem}*slice_0"), change)
            self.compare(capture, "--step", "2", piece_bytes=8000)
            self.assertEqual(self.results(capture, ("--step", "2"), 8000, 2)[0]["codes"], (3, 3))


if __name__ == "__main__":
    main()
