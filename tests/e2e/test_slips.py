"""A slip on the command line, or a link that leads nowhere, costs no file and hides no rank."""

import shutil
import zipfile

from harness import SAMPLE, Case, contents, main


class Slips(Case):
    def test_a_mistyped_command_gets_a_suggestion_and_writes_nothing(self):
        capture = self.sample()
        for typed, meant in dict(sumary="summary", Summary="summary", summarize="summary", sum="summary", dif="diff",
                                 exprot="export", clsuter="cluster", reprot="report", ifno="info", ops="op",
                                 help="--help").items():
            result = self.run_program(typed, capture, "--top", 3, code=2, cwd=self.scratch)
            self.assert_says(result.stderr, typed, f"did you mean {meant}?")
        for words in ([capture, "summary"], ["-q", "summary", capture], ["-j", 2, "summary", capture]):
            self.assert_says(self.run_program(*words, code=2, cwd=self.scratch).stderr, "msprof-parse summary")
        self.assertEqual(contents(capture), contents(SAMPLE))

    def test_a_path_or_a_value_that_resembles_a_command_is_taken_as_it_is(self):
        folder = self.sample("sumary").parent
        self.run_program("sumary", "-o", "report", cwd=folder)
        self.assertTrue(contents(folder / "report"))
        self.assert_says(self.run_program("rank0", code=1, cwd=folder).stderr, "rank0", "No such file")

    def test_no_command_writes_over_a_file_of_another_type(self):
        folder, saved = self.fresh(), self.run_program("summary", SAMPLE, "--format", "json").stdout
        for name, text in {"saved.json": saved, "notes.xlsx": "mine", "notes.html": "mine", "empty.json": ""}.items():
            (folder / name).write_text(text)
        (folder / "link.json").symlink_to("saved.json")
        with zipfile.ZipFile(folder / "job.zip", "w") as archive:
            archive.writestr("a", "b")
        shutil.copy(SAMPLE / "host/info.json", folder / "summary.json")
        before = contents(folder)
        for words in (["summary", SAMPLE, "--xlsx"], ["cluster", folder / "saved.json", "--xlsx"],
                      ["diff", folder / "saved.json", SAMPLE, "--xlsx"], ["report", SAMPLE, "--html"]):
            for name in before:
                self.assert_says(self.run_program(*words, folder / name, code=1).stderr, name, "another type")
        self.assert_says(self.run_program("summary", SAMPLE, "-o", folder, code=1).stderr, "another type")
        self.assertEqual(contents(folder), before)

    def test_a_command_replaces_its_own_type_and_an_empty_placeholder(self):
        for words in (["summary", SAMPLE, "--xlsx"], ["report", SAMPLE, "--html"]):
            placeholder = self.fresh() / "tmp.a1B2"
            placeholder.touch()
            for _ in range(2):
                self.run_program(*words, placeholder)
            self.assertGreater(placeholder.stat().st_size, 1000)
        for _ in range(2):
            self.run_program("summary", SAMPLE, "-o", self.scratch)

    def test_a_link_that_leads_nowhere_is_a_warning_in_every_command(self):
        for place in ("rank1", "node.example/rank1", "PROF/device_1"):
            job = self.sample().parent
            (job / place).parent.mkdir(exist_ok=True)
            (job / place).symlink_to(self.scratch / "not-mounted")
            for words in (["export", "-o", self.fresh()], ["info"], ["summary"], ["cluster"], ["diff", SAMPLE],
                          ["report", "--html", self.fresh() / "page.html"]):
                self.assert_says(self.run_program(*words, job, code=3).stderr, "warning", place, "not-mounted")

    def test_a_broken_link_to_a_log_is_no_lost_rank(self):
        job = self.sample().parent
        (job / "latest.log").symlink_to("rotated")
        self.assertEqual(self.run_program("summary", job).stderr, "")


if __name__ == "__main__":
    main()
