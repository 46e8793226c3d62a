"""What the tests of `query` share."""

import json

from capped import CappedCase

SHARES = "duration_us computing_us communication_us free_us overlapped_us waiting_us kernels kernel_us".split()
FIGURES = ("count(*) as count, sum(duration_us) as total_us, avg(duration_us) as mean_us, max(duration_us) as max_us,"
           "median(duration_us) as median_us, percentile(duration_us, 95) as p95_us")
# Each is worked out from the rows of events, and is named as in the summary.
REPRODUCTIONS = dict(
    work="select capture, device, count(*) as kernels, sum(duration_us) as kernel_us from kernels group by 1, 2",
    idle="select capture, device, sum(duration_us) as free_us, sum(host_delay_us) as host_late_us from gaps "
         "group by 1, 2",
    talk="select capture, device, count(*) as collectives, sum(waiting_us) as waiting_us from collectives "
         "group by 1, 2",
    top_ops=f"select capture, device, coalesce(name, 'N/A') as name, core, {FIGURES} from kernels group by 1, 2, 3, 4",
    top_types=f"select capture, device, coalesce(type, 'N/A') as name, core, {FIGURES} from kernels "
              "group by 1, 2, 3, 4",
    top_collectives=f"select capture, device, type as name, {FIGURES} from collectives where not is_fused "
                    "group by 1, 2, 3",
    top_apis="select capture, coalesce(name, 'N/A') as name, level, count(*) as count, sum(duration_us) as total_us "
             "from calls group by 1, 2, 3",
    steps="select s.capture, s.device, s.step, count(*) as kernels, sum(k.duration_us) as kernel_us "
          "from kernels k join steps s on s.id = k.step_id group by s.id",
    own_steps=f"select capture, device, step, {', '.join(SHARES)} from steps",
    captures="select * from captures")


class QueryCase(CappedCase):
    def results(self, *words, **options):
        """The rows of each statement."""
        text, all_rows = self.run_program("query", *words, "--format=json", **options).stdout, []
        while text:
            result, end = json.JSONDecoder().raw_decode(text)
            all_rows.append(result["rows"])
            text = text[end:].lstrip()
        return all_rows

    def rows(self, *words, **options):
        return [tuple(row.values()) for row in self.answer("query", *words, **options)["rows"]]

    def assert_figures(self, ours, theirs, where):
        for key in ours.keys() & theirs.keys():
            if isinstance(ours[key], float) and theirs[key] is not None:
                self.assertAlmostEqual(ours[key], theirs[key], delta=0.0011 + 1e-9 * ours[key], msg=(where, key))
            elif not (ours[key] is None and theirs[key] == 0 and where in ("idle", "talk")):
                self.assertEqual(ours[key], theirs[key], (where, key))

    def assert_reproduces_summary(self, *words, code=0):
        """Gives the names of the reproductions that had rows."""
        summaries = self.answer("summary", *words, code=code)["captures"]
        results = dict(zip(REPRODUCTIONS, self.results(*words, ";".join(REPRODUCTIONS.values()), code=code)))
        self.assertEqual(len(results["captures"]), len(summaries))
        for overview, summary in zip(results["captures"], summaries):
            own = {}
            for name, rows in results.items():
                own[name] = [row for row in rows if row["capture"] == overview["capture"]
                             and row.get("device", overview["device"]) == overview["device"]]
            self.assert_figures(overview, summary, "captures")
            self.assertEqual(bool(own["work"]), bool(summary["kernels"]))
            for name in ("work", "idle", "talk"):
                for row in own[name]:
                    self.assert_figures(row, summary, name)
            for name, keys in dict(top_ops=("name", "core"), top_types=("name", "core"), top_collectives=("name",),
                                   top_apis=("name", "level"), steps=("step",), own_steps=("step",)).items():
                theirs = {tuple(row[key] for key in keys): row for row in summary[name.removeprefix("own_")]}
                if name != "steps" and (own[name] or name != "top_apis"):
                    self.assertEqual(len(own[name]), len(theirs), name)
                for row in own[name]:
                    self.assert_figures(row, theirs[tuple(row[key] for key in keys)], name)
        return {name for name, rows in results.items() if rows}
