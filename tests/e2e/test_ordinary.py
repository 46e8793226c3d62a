"""Input that looks odd but is whole gives the same result as the clean capture."""

import os
import random

from harness import SAMPLE, Case, Export, contents, edit, main, remove


class Ordinary(Case):
    def assert_clean(self, capture):
        export = self.export(capture)
        self.assertEqual(export.stderr, "")
        self.assertEqual(export.results(), self.export(SAMPLE).results())

    def test_any_name(self):
        for name in ("renamed", "a b&c%d$e'f\"g;[*]", "性能", "line\nbreak", os.fsdecode(b"\xff"), "file:x?y"):
            with self.subTest(name):
                capture = self.sample(name)
                self.run_program(capture.name, "--type", "all", cwd=capture.parent)
                self.assertEqual(Export(capture).results(), self.export(SAMPLE).results())

    def test_a_folder_above_or_inside_the_capture(self):
        capture = self.sample("a/b/c")
        self.assert_clean(capture.parents[2])
        self.assert_clean(capture / "device_0")

    def test_symlinks_to_files_and_folders_even_in_a_loop(self):
        capture, above = self.sample(), self.fresh()
        for path in list(capture.glob("host/data/*")):
            path.unlink()
            path.symlink_to(SAMPLE / path.relative_to(capture))
        (above / "link").symlink_to(capture)
        (above / "second link").symlink_to(capture)
        (above / "loop").symlink_to(above)
        self.assert_clean(above)

    def test_no_done_files(self):
        capture = self.sample()
        for path in list(capture.rglob("*.done")):
            path.unlink()
        self.assert_clean(capture)

    def test_crlf_and_a_byte_order_mark(self):
        capture = self.sample()
        for path in capture.rglob("*"):
            if path.is_file() and (path.parent.name != "data" or path.suffix == ".done"):
                edit(path, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n")
        self.assert_clean(capture)

    def test_litter_from_macos_and_from_the_vendors_exporter(self):
        capture = self.sample()
        for path in list(capture.rglob("*")):
            path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
        for folder in (capture / "host", capture / "device_0"):
            (folder / "sqlite").mkdir()
            for name in ("sqlite/api_event.db", "data/.DS_Store", "data/all_file.complete",
                         "data/aging.api_event.data.slice_0.complete"):
                (folder / name).write_bytes(b"litter")
        self.assert_clean(capture)

    def test_any_slicing(self):
        for seed in range(8):
            with self.subTest(seed=seed):
                rng, capture = random.Random(seed), self.sample()
                for path in list(capture.glob("*/data/*.slice_0")):
                    data = path.read_bytes()
                    remove(path)
                    cuts = sorted(rng.sample(range(1, len(data)), rng.randrange(25)))
                    for number, (start, end) in enumerate(zip([0, *cuts], [*cuts, len(data)])):
                        piece = path.with_suffix(f".slice_{number}")
                        piece.write_bytes(data[start:end])
                        if seed % 2:
                            piece.with_name(f"{piece.name}.done").write_text(f"filesize:{end - start}\n")
                self.assert_clean(capture)

    def test_a_second_export_gives_the_same_files(self):
        capture = self.sample()
        self.run_program(capture, "--type", "all", "--analyze")
        first = contents(capture)
        self.assertEqual(self.run_program(capture, "--type", "all", "--analyze").stderr, "")
        self.assertEqual(contents(capture), first)


if __name__ == "__main__":
    main()
