"""The far end of a link whose rank is not among the inputs."""

import json

from harness import Case, main
from test_cluster import HEALTHY, step_csv


class Destinations(Case):
    def of_first(self, places):
        """`places` maps each given rank to its place in one group of four."""
        job = self.fresh()
        for rank, place in places.items():
            out = job / f"host{rank}_1_2026_ascend_pt/ASCEND_PROFILER_OUTPUT"
            out.mkdir(parents=True)
            (out.parent / f"profiler_info_{rank}.json").write_text("{}")
            (out / "step_trace_time.csv").write_text(step_csv(HEALTHY))
            links = {f"{place}-{other}": {"Transport Type": "HCCS", "Transit Size(MB)": 60, "Transit Time(ms)": 4}
                     for other in range(4) if other != place and place is not None}
            (out / "communication_matrix.json").write_text(
                json.dumps({"step1": {"collective": {"allreduce-total@7": links}}}))
        return {row["place_in_group"]: (row["destination"], row["destination_is"])
                for row in self.answer("cluster", job, "--table=links") if row["source"] == min(places)}

    def test_two_ranks_place_the_rest_of_an_evenly_spaced_group(self):
        self.assertEqual(self.of_first({0: 0, 1: 1}), {1: (1, "read"), 2: (2, "estimated"), 3: (3, "estimated")})
        self.assertEqual(self.of_first({11: 1, 27: 3}), {0: (3, "estimated"), 2: (19, "estimated"), 3: (27, "read")})

    def test_no_estimate_that_the_inputs_contradict_or_do_not_support(self):
        self.assertEqual(self.of_first({0: 0, 1: 1, 4: 2})[3], (None, None))
        self.assertEqual(self.of_first({0: 0, 1: 1, 2: None})[2], (None, None))
        self.assertEqual(self.of_first({0: 0, 9: None}), dict.fromkeys((1, 2, 3), (None, None)))


if __name__ == "__main__":
    main()
