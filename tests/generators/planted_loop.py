"""Plant a capture of a loop, iteration by iteration. Times are microseconds."""

import json

from planted import Planted

BODY = (("mm", 600), ("add", 100), ("norm", 300))


class Loop(Planted):
    """Each factor scales one iteration's kernels. An iteration may also be a list of (name, duration)."""

    def __init__(self, iterations, marked=False, body=BODY, prologue=(), first_step=1, pause=20, rank=-1, device=0,
                 host="planted", pid=100, later_s=0):
        super().__init__(devices=(device,))
        self.info, self.later_s = dict(rank_id=rank, hostname=host, pid=str(pid)), later_s
        self.time, self.task = 100, 0
        self.run_all(prologue)
        for number, iteration in enumerate(iterations, first_step):
            start = self.time
            self.time += pause
            self.run_all(iteration if isinstance(iteration, list) else [(n, t * iteration) for n, t in body])
            if marked:
                self.step(number, start, self.time)
        self.length = round(self.time) + 100

    def run_all(self, kernels):
        for name, duration in kernels:
            self.task += 1
            self.kernel(name, self.time, duration, self.task)
            self.time += duration

    def metadata(self, device):
        files = super().metadata(device)
        for name in [name for name in files if name.startswith(("start_info", "end_info"))]:
            files[name] = json.dumps({key: str(int(value) + self.later_s * 10**6 * key.startswith("collection"))
                                      for key, value in json.loads(files[name]).items()})
        return files
