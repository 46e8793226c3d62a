"""The real tarballs give the answers of their unpacked folders."""

import os

from harness import SHARED, Case, main


class RealArchives(Case):
    def test_each_command_answers_as_for_the_folder(self):
        for command, name, code in (("info", "field/killed", 3), ("summary", "field/sweep", 0),
                                    ("cluster", "corpus/train-4-ranks", 0), ("cluster", "field/cluster", 1),
                                    ("summary", "corpus/real-a2-qwen-l0", 0)):
            with self.subTest(name):
                folder, archive = os.path.realpath(self.unpack(name)), os.path.realpath(SHARED / f"{name}.tar.xz")
                plain, packed = (self.run_program(command, path, "--format=json", code=code)
                                 for path in (folder, archive))
                self.assertEqual(packed.stdout, plain.stdout.replace(folder, archive))
                self.assertEqual(packed.stderr.count("\n"), plain.stderr.count("\n"))


if __name__ == "__main__":
    main(needs_shared=True)
