"""Archives as input: the same answers as from folders, and no harm from a bad one."""

import io
import os
import random
import resource
import shutil
import signal
import struct
import subprocess
import tarfile
import zipfile

import make_ftrace
import make_optune
from harness import OUTPUT, PROGRAM, SAMPLE, Case, Export, contents, main, one

CAPTURE = {f"PROF/{name}": data for name, data in sorted(contents(SAMPLE).items())}


def member(name, kind=tarfile.REGTYPE, **fields):
    info = tarfile.TarInfo(name)
    info.type = kind
    for field, value in fields.items():
        setattr(info, field, value)
    return info


def tar_bytes(files, packing="", first=()):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{packing}") as tar:
        for info in first:
            tar.addfile(info)
        for name, data in files.items():
            tar.addfile(member(name, size=len(data)), io.BytesIO(data))
    return stream.getvalue()


def zip_bytes(files, packing=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", packing) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def zstd_bytes(data):
    """One frame of blocks that are stored as they are."""
    blocks = [data[at:at + 65536] for at in range(0, len(data), 65536)]
    return b"\x28\xb5\x2f\xfd\x00\x58" + b"".join(
        struct.pack("<I", len(block) << 3 | (number == len(blocks)))[:3] + block
        for number, block in enumerate(blocks, 1))


def below(folder):
    return {f"{folder.name}/{name}": data for name, data in sorted(contents(folder).items())}


FORMS = {"tar": tar_bytes, "tar.gz": lambda files: tar_bytes(files, "gz"),
         "tar.xz": lambda files: tar_bytes(files, "xz"), "tar.bz2": lambda files: tar_bytes(files, "bz2"),
         "tar.zst": lambda files: zstd_bytes(tar_bytes(files)), "zip": zip_bytes}


class ArchiveCase(Case):
    def setUp(self):
        super().setUp()
        self.temporary, self.here = self.fresh(), self.fresh()
        self.environment = os.environ | {"TMPDIR": str(self.temporary)}

    def run_program(self, *words, **options):
        """No run may name the temporary folder, or leave anything in it."""
        result = super().run_program(*words, **dict(env=self.environment, cwd=self.here) | options)
        self.assertNotIn("msprof-parse-unpacked", result.stdout + result.stderr)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return result

    def put(self, name, data):
        path = self.here / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def paths(self, *words, code=0):
        return [capture["path"] for capture in self.answer("info", *words, code=code)["captures"]]


class Reading(ArchiveCase):
    def test_each_form_is_known_by_content_and_exports_as_the_folder_does(self):
        expected = self.export(SAMPLE).results()
        for form, pack in FORMS.items():
            with self.subTest(form):
                self.assertEqual(self.export(self.put("download", pack(CAPTURE))).results(), expected)

    def test_paths_name_the_entry_and_can_be_given_back(self):
        self.put("a.zip", zip_bytes(CAPTURE | {f"other/{name}": data for name, data in CAPTURE.items()}))
        self.assertEqual(self.paths("a.zip"), ["a.zip/PROF", "a.zip/other/PROF"])
        self.assertEqual(self.paths("a.zip/other"), ["a.zip/other/PROF"])
        self.assertEqual(self.paths("a.zip", "./a.zip"), ["a.zip/PROF", "a.zip/other/PROF"])
        self.assert_says(self.run_program("info", "a.zip/none", code=1).stderr, "a.zip/none", "No such file")

    def test_a_capture_at_the_root(self):
        self.put("a.tar", tar_bytes({name.replace("PROF", ".", 1): data for name, data in CAPTURE.items()}))
        self.assertEqual(self.paths("a.tar"), ["a.tar"])

    def test_an_export_goes_beside_the_archive(self):
        archive = self.put("a.tar.gz", tar_bytes(CAPTURE, "gz"))
        self.put("a/notes.txt", b"mine")
        self.put("a.tar.gz-export/notes.txt", b"mine too")
        before = contents(self.here)
        for words in ([archive], ["--export=on", f"--output={archive}"]):
            self.assert_says(self.run_program(*words).stdout, "a.tar.gz/PROF", "a.tar.gz-export/PROF")
        after = contents(self.here)
        self.assertLessEqual(before.items(), after.items())
        self.assertTrue(all(name.startswith("a.tar.gz-export/PROF/") for name in after.keys() - before.keys()))
        self.assertEqual(Export(self.here / "a.tar.gz-export/PROF").rows("op_summary"),
                         self.export(SAMPLE).rows("op_summary"))

    def test_one_archive_for_each_rank_and_all_of_them_in_another(self):
        job = self.training(ranks=3)
        expected = self.answer("cluster", job)
        for folder, form in zip(sorted(job.iterdir()), ("zip", "tar.gz", "tar")):
            self.put(f"job/{folder.name}.{form}", FORMS[form](below(folder)))
        self.put("all.zip", zip_bytes(below(self.here / "job")))
        self.run_program("job", "--analyze")
        for path in ("job", "all.zip"):
            answer = self.answer("cluster", path)
            self.assertEqual((answer["verdict"], answer["steps"]), (expected["verdict"], expected["steps"]))
        self.assertEqual(self.answer("diff", "all.zip", job, "--fail-above=0")["change_percent"], 0)
        self.run_program("report", "all.zip", "--html", "page.html")
        self.assertNotIn(str(self.temporary), (self.here / "page.html").read_text())

    def test_a_saved_summary(self):
        self.put("base.zip", zip_bytes({"summary.json": self.run_program("summary", SAMPLE, "--format=json").stdout}))
        self.assertEqual(self.answer("diff", "base.zip", SAMPLE)["change_percent"], 0)

    def test_windows_and_macos_and_chinese_names(self):
        self.put("w.zip", zip_bytes({f"性能\\{name}".replace("/", "\\"): data for name, data in CAPTURE.items()}))
        forks = {"__MACOSX/" + "/._".join(name.rsplit("/", 1)): b"\0\5\x16\7" for name in CAPTURE}
        self.put("m.zip", zip_bytes(CAPTURE | forks | {"PROF/.DS_Store": b"x"}))
        self.put("数据.tar", tar_bytes({f"训练/{name}": data for name, data in CAPTURE.items()}))
        legacy = zip_bytes({f"XYXY/{name}": data for name, data in CAPTURE.items()})
        self.put("gbk.zip", legacy.replace(b"XYXY/", "性能/".encode("gbk")))
        self.environment["LC_ALL"] = "C"
        self.assertEqual(self.paths("w.zip", "m.zip", "数据.tar"), ["w.zip/性能/PROF", "m.zip/PROF", "数据.tar/训练/PROF"])
        self.assertEqual(len(self.paths("gbk.zip")), 1)

    def test_other_archives_in_a_folder_are_not_unpacked(self):
        shutil.copytree(SAMPLE, self.here / "PROF")
        self.put("images.tar", member("cat.jpg", size=1 << 40).tobuf())
        self.put("model.pth.tar", b"\x80\2")
        self.assert_says(self.run_program("info", ".").stderr, "note", "images.tar", "not read")


class Copies(ArchiveCase):
    def test_an_archive_beside_its_copy_counts_once(self):
        for copy in ("job/PROF", "job/a/PROF"):
            with self.subTest(copy):
                self.put("job/a.tar.gz", tar_bytes(CAPTURE, "gz"))
                self.put("job/a.zip", zip_bytes(CAPTURE))
                self.assertEqual(self.paths("job"), ["job/a.tar.gz/PROF"])
                self.run_program(shutil.copytree(SAMPLE, self.here / copy))
                self.assertEqual(self.paths("job"), [copy])
                self.assertEqual(self.paths("job/a.zip", copy), [copy])
                self.assertEqual(self.paths("job/a.zip"), ["job/a.zip/PROF"])
                self.assert_says(self.run_program("info", "job").stderr, "a.zip", "counts once")
                self.assertEqual(self.answer("diff", "job", "job/a.zip")["change_percent"], 0)
                shutil.rmtree(self.here / "job")

    def test_only_what_is_the_same_counts_once(self):
        job = self.training(ranks=2)
        first, second = sorted(job.iterdir())
        self.put("job.tar", tar_bytes(below(first) | below(second)))
        copy = shutil.copytree(first, self.here / first.name)
        self.assertEqual(len(self.paths(".")), 2)
        path = next(copy.rglob("sample.json"))
        path.write_bytes(path.read_bytes().replace(b'"off"', b'"OFF"', 1) + b" ")
        self.assertEqual(len(self.paths(".")), 3)


class Confinement(ArchiveCase):
    def test_no_entry_leaves_its_folder(self):
        outside = self.fresh()
        (outside / "mine").write_text("mine")
        odd = [member("link", tarfile.SYMTYPE, linkname=str(outside)),
               member("hard", tarfile.LNKTYPE, linkname=f"{outside}/mine"),
               member("up", tarfile.LNKTYPE, linkname=f"../../../{outside.name}/mine"),
               member("soft", tarfile.SYMTYPE, linkname=f"../../../{outside.name}/mine"),
               member("pipe", tarfile.FIFOTYPE), member("device", tarfile.CHRTYPE)]
        files = {name: b"theirs" for name in (f"../../../{outside.name}/mine", f"{outside}/new", "link/mine", "hard")}
        self.put("a.tar", tar_bytes(files | CAPTURE, first=odd))
        self.put("a.zip", zip_bytes({f"..\\..\\..\\{outside.name}\\mine": b"theirs"} | CAPTURE))
        said = self.run_program("info", "a.tar", code=3).stderr
        self.assert_says(said, "a.tar/../../../", "leads out")
        self.assert_says(said, "a.tar/link", "symbolic link")
        self.assert_says(said, "warning", "a.tar/soft", "not in the archive")
        self.assert_says(said, "a.tar/up", "hard link")
        self.assert_says(said, "a.tar/device", "not a regular file")
        self.assert_says(self.run_program("info", "a.zip", code=3).stderr, "leads out")
        self.assertEqual(contents(outside), {"mine": b"mine"})

    def test_links_and_absolute_names_inside_are_read(self):
        name = "PROF/host/sample.json"
        rest = {f"/{other}": data for other, data in CAPTURE.items() if other != name}
        start = tar_bytes({"twin": CAPTURE[name]})
        for link in (member(name, tarfile.LNKTYPE, linkname="twin"),
                     member(name, tarfile.SYMTYPE, linkname="../../twin")):
            self.put("a.tar", start + tar_bytes(rest, first=[link]))
            self.assertEqual(self.export(self.here / "a.tar").results(), self.export(SAMPLE).results())


class Limits(ArchiveCase):
    def refuses(self, path, *words, **options):
        (line,) = self.run_program("summary", path, code=1, **options).stderr.splitlines()
        self.assert_says(line, "error", path.name, *words)

    def test_a_stated_size(self):
        self.refuses(self.put("a.tar", member("big", size=1 << 40).tobuf() + bytes(1024)), "limit of 1 GiB")

    def test_a_sparse_file(self):
        sparse = {"GNU.sparse.size": str(1 << 40), "GNU.sparse.numblocks": "1", "GNU.sparse.map": "0,0"}
        self.refuses(self.put("a.tar", tar_bytes({}, first=[member("holes", pax_headers=sparse)])), "limit of 1 GiB")

    def test_many_entries(self):
        frame = subprocess.run(["gzip", "-1"], input=member("a/", tarfile.DIRTYPE).tobuf() * 1000,
                               capture_output=True, check=True).stdout
        self.refuses(self.put("a.tar.gz", frame * 501), "limit of 500,000")

    def test_archives_in_archives(self):
        data = zip_bytes(CAPTURE)
        for _ in range(3):
            data = zip_bytes({"a.zip": data})
        self.assert_says(self.run_program("info", self.put("a.zip", data), code=1).stderr, "limit of 3 archives")

    def test_a_disk_that_fails(self):
        path = self.put("a.zip", zip_bytes(CAPTURE))
        self.refuses(path, "TMPDIR", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
        self.refuses(path, "TMPDIR", env=os.environ | {"TMPDIR": str(path)})

    def test_one_refusal_spares_the_other_archives(self):
        self.put("job/a.tar", member("PROF/big", size=1 << 40).tobuf() + bytes(1024))
        self.put("job/b.zip", zip_bytes(CAPTURE))
        self.assertEqual(self.paths("job", code=3), ["job/b.zip/PROF"])


class Damage(ArchiveCase):
    def test_a_cut_keeps_what_came_before(self):
        expected = self.export(SAMPLE).results()
        files = CAPTURE | {"log": random.Random(1).randbytes(1200000)}
        for form, pack in FORMS.items():
            with self.subTest(form):
                export = self.export(self.put(f"a.{form}", pack(files)[:-100000]), code=3)
                self.assert_says(export.stderr, "warning", f"a.{form}", "at log")
                self.assertEqual(export.results(), expected)

    def test_no_cut_or_changed_byte_passes_for_whole(self):
        chance, expected = random.Random(2), self.export(SAMPLE).results()
        for form in ("tar", "tar.gz", "tar.xz", "zip") * 6:
            data = bytearray(FORMS[form](CAPTURE))
            at = chance.randrange(len(data))
            if form == "tar" or chance.random() < 0.5:
                del data[at - at % 512:]
            else:
                data[at] ^= 1 << chance.randrange(8)
            out = self.fresh()
            result = subprocess.run([PROGRAM, self.put(f"a.{form}", data), "-o", out], capture_output=True,
                                    env=self.environment)
            self.assertIn(result.returncode, (0, 1, 3))
            if result.returncode == 0:
                self.assertEqual(Export(out).results(), expected, (form, at))

    def test_a_wrong_checksum(self):
        data = bytearray(tar_bytes(CAPTURE, "gz"))
        data[-6] ^= 1
        self.assert_says(self.export(self.put("a.tar.gz", data), code=3).stderr, "a.tar.gz", "may be wrong")

    def test_a_bad_entry_of_a_zip_marks_only_its_capture(self):
        files = {"A/note": b"intact text"}
        files |= {f"{rank}/{name[5:]}": data for rank in "AB" for name, data in CAPTURE.items()}
        self.put("a.zip", zip_bytes(files, zipfile.ZIP_STORED).replace(b"intact text", b"broken text"))
        result = self.run_program("a.zip", code=3)
        self.assert_says(result.stderr, "a.zip/A/note", "left out", "CRC")
        self.assert_says(result.stdout, "partial", "a.zip/A")
        self.assert_says(result.stdout, "complete", "a.zip/B")
        self.assertTrue(one(self.here / "a.zip-export/B" / OUTPUT, "op_summary*").stat().st_size)


class Signals(ArchiveCase):
    def stop_while_unpacked(self, number):
        """The note on the link comes after unpacking, and the trace then never ends."""
        self.put("a.tar", tar_bytes(CAPTURE, first=[member("latest", tarfile.SYMTYPE, linkname="PROF")]))
        with subprocess.Popen([PROGRAM, "host", "-", "--capture", "a.tar"], cwd=self.here, env=self.environment,
                              stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            self.assertIn(b"symbolic link", process.stderr.readline())
            self.assertTrue(contents(self.temporary))
            process.send_signal(number)
            process.communicate()
        self.assertEqual(process.returncode, -number)

    def test_a_signal_leaves_nothing(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            self.stop_while_unpacked(number)
            self.assertEqual(list(self.temporary.iterdir()), [])

    def test_the_next_run_removes_what_a_killed_one_left(self):
        self.stop_while_unpacked(signal.SIGKILL)
        self.assertTrue(contents(self.temporary))
        self.run_program("info", "a.tar")


class Tools(ArchiveCase):
    def test_host(self):
        host = make_ftrace.Host(1, 2, 4, next(iter(make_ftrace.DIALECTS)))
        for _ in range(60):
            host.step()
        trace = host.trace.text().encode()
        expected = self.answer("host", self.put("trace.txt", trace))["threads"]
        self.put("a.tar.gz", tar_bytes({"trace.txt": trace} | CAPTURE, "gz"))
        self.assertEqual(self.answer("host", "a.tar.gz")["threads"], expected)
        self.put("b.zip", zip_bytes({"trace.txt": trace, "notes.txt": b"x"}))
        self.assert_says(self.run_program("host", "b.zip", code=1).stderr, "2 files", "b.zip/notes.txt")
        self.assertEqual(self.answer("host", "b.zip/trace.txt")["threads"], expected)

    def test_op(self):
        data = make_optune.container(make_optune.every_block())
        plain = self.run_program("op", self.put("add/visualize_data.bin", data).parent, "--format=csv").stdout
        archive = self.put("a.zip", zip_bytes({"add/visualize_data.bin": data}))
        self.assertEqual(self.run_program("op", archive, "--format=csv").stdout.replace("a.zip/", ""), plain)
        self.run_program("op", archive, "--html", archive, code=1)
        self.assertTrue(zipfile.is_zipfile(archive))


if __name__ == "__main__":
    main()
