"""How files are written: slices, gzip, threads, the manifest, and failures."""

import gzip
import json
import os
import resource
import shutil
import subprocess

from harness import OUTPUT, PROGRAM, ROOT, SAMPLE, Case, Export, contents, main, one

STAMP = "20260101000000"


class Outputs(Case):
    def test_any_number_of_threads_gives_the_same_bytes(self):
        job = self.training(ranks=2, steps=4, layers=8)
        for words in (["--type", "all", "--analyze"], ["--gzip", "--slice-size", 1]):
            serial, parallel = (contents(self.export(job, "--jobs", jobs, *words).root) for jobs in (1, 8))
            self.assertGreater(len(serial), 10)
            self.assertEqual(serial, parallel)

    def test_gzip_holds_the_same_text(self):
        packed = self.export(SAMPLE, "--gzip").results()
        self.assertEqual({name.removesuffix(".gz"): gzip.decompress(data) for name, data in packed.items()},
                         self.export(SAMPLE).results())

    def test_timeline_slices_are_whole_files_that_add_up(self):
        capture = one(self.training(steps=4, layers=8), "PROF*")
        whole, sliced = self.export(capture).events(), self.export(capture, "--slice-size", 1)
        count, events = len(list(sliced.folder.glob("msprof_*"))), []
        self.assertGreater(count, 3)
        for number in range(count):
            data = (sliced.folder / f"msprof_slice_{number}_{STAMP}.json").read_bytes()
            self.assertLessEqual(len(data), 10**6)
            self.assertEqual([e for e in json.loads(data) if e["ph"] == "M"], [e for e in whole if e["ph"] == "M"])
            events += [e for e in json.loads(data) if e["ph"] != "M"]
        self.assertEqual(events, [e for e in whole if e["ph"] != "M"])

    def test_the_manifest_lists_files_in_the_order_in_which_they_appear(self):
        export = self.export(SAMPLE, "--type", "all")
        manifest = export.manifest()
        names = [file["name"] for file in manifest["files"]]
        self.assertEqual(manifest["format_version"], 1)
        self.assertEqual(export.query("PRAGMA user_version"), [(1,)])
        self.assertEqual(sorted([*names, f"{OUTPUT}/manifest.json"]), sorted(contents(export.root)))
        self.assertEqual(names, sorted(names, key=lambda name: name.endswith(".csv")))
        for file in manifest["files"]:
            if file["name"].endswith(".csv"):
                self.assertEqual(file["rows"], len(export.rows(file["kind"])))
        self.assertIn("l2_cache", [entry["kind"] for entry in manifest["absent"]])

    def test_an_export_removes_only_what_it_supersedes(self):
        capture = self.sample()
        self.run_program(capture, "--type", "all")
        self.run_program(capture, "--gzip", "--only", "op_summary")
        names = Export(capture).results()
        self.assertIn(f"op_summary_{STAMP}.csv.gz", names)
        self.assertNotIn(f"op_summary_{STAMP}.csv", names)
        self.assertIn(f"task_time_{STAMP}.csv", names)
        self.assertEqual(self.run_program(capture).stderr, "")
        self.assertEqual(Export(capture).results(), self.export(SAMPLE).results())
        self.assertIn("database", [file["kind"] for file in Export(capture).manifest()["files"]])

    def test_each_released_format_of_the_manifest_opens(self):
        manifests = sorted((ROOT / "tests/stored").glob("manifest-v*.json"))
        self.assertTrue(manifests)
        for manifest in manifests:
            export = Export(self.sample())
            export.folder.mkdir()
            for file in json.loads(manifest.read_text())["files"]:
                (export.root / file["name"]).write_text("from that release")
            (export.folder / "manifest.json").write_bytes(manifest.read_bytes())
            self.assertEqual(self.run_program(export.root).stderr, "")
            self.assertEqual(export.results(), self.export(SAMPLE).results())

    def test_a_planted_manifest_cannot_remove_other_files(self):
        capture = self.sample()
        (capture / OUTPUT).mkdir()
        (capture / OUTPUT / "manifest.json").write_text(json.dumps(dict(
            format_version=1, written_by="msprof-parse 0.1.0", files=[
                dict(name=name, kind="op_summary", rows=1)
                for name in ("host/info.json", f"{OUTPUT}/../host/end_info")])))
        self.run_program(capture)
        self.assertLessEqual(contents(SAMPLE).items(), contents(capture).items())

    def test_a_full_disk_suggests_o_and_leaves_the_last_export(self):
        capture = self.sample()
        self.run_program(capture, "--type", "all")
        before = contents(capture)
        for kind in ("text", "db"):
            result = self.run_program(capture, "--type", kind, code=1,
                                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
            self.assert_says(result.stderr, "error", "cannot write", f"msprof_{STAMP}", "-o DIR")
            self.assertEqual(contents(capture), before)

    def test_read_access_is_enough_and_an_unwritable_folder_suggests_o(self):
        capture, out = self.sample(), self.fresh()
        program = shutil.copy(PROGRAM, self.scratch)
        for folder, mode in ((self.scratch, 0o755), (capture.parent, 0o755), (capture, 0o555), (out, 0o777)):
            folder.chmod(mode)
        self.addCleanup(capture.chmod, 0o755)
        user = dict(user=65534, umask=0o027) if os.geteuid() == 0 else dict(umask=0o027)
        refused = subprocess.run([program, capture], capture_output=True, text=True, **user)
        self.assertEqual(refused.returncode, 1)
        self.assert_says(refused.stderr, "Permission denied", "-o DIR")
        subprocess.run([program, capture, "-q", "-o", out], check=True, **user)
        self.assertEqual({path.stat().st_mode & 0o777 for path in (out / OUTPUT).iterdir()}, {0o640})


if __name__ == "__main__":
    main()
