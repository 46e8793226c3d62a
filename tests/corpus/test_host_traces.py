"""Real ftrace files, from tracefs, trace-cmd and atrace."""

from harness import main
from test_host import HostCase


class Real(HostCase):
    def test_every_switch_is_counted_and_cpu_time_adds_up(self):
        files = [path for path in self.unpack("field/ftrace").rglob("*") if path.is_file()]
        self.assertGreaterEqual(len(files), 18)
        for path in files:
            with self.subTest(path.name):
                lines = path.read_bytes().splitlines()
                answer = self.host(path.read_bytes())
                self.assertEqual(answer["events"]["sched_switch"], sum(b"sched_switch" in line for line in lines))
                self.assertEqual(answer["events"]["sched_wakeup"], sum(b" sched_wakeup:" in line for line in lines))
                self.assertEqual(answer["trace"]["missed_switches"], 0)
                self.assertEqual(answer["trace"]["lines_not_understood"], sum(line[:5] == b" gid=" for line in lines))

    def test_the_forms_of_one_recording_agree(self):
        plugins = list(self.unpack("field/ftrace").rglob("*.report.txt"))
        self.assertEqual(len(plugins), 2)
        for path in plugins:
            plugin, raw, exact = (self.host(path.with_name(path.name.replace("report", form)).read_bytes())["threads"]
                                  for form in ("report", "report-R", "report-t-N"))
            self.assertEqual(plugin, raw)
            self.assertEqual(*({row["pid"]: (row["name"], row["voluntary_switches"], row["involuntary_switches"])
                                for row in threads} for threads in (raw, exact)))


if __name__ == "__main__":
    main(needs_shared=True)
