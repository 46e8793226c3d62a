"""verify on the reference's outputs, and on torch_npu's own export of a real capture."""

import random
import shutil
from decimal import Decimal

import test_verify
from harness import SHARED, main, one


class Corpus(test_verify.Verifying):
    def test_each_case_with_its_expected_files(self):
        for archive in sorted(SHARED.glob("corpus/*.tar.xz")):
            case = archive.name.removesuffix(".tar.xz")
            with self.subTest(case):
                root = self.unpack(f"corpus/{case}")
                shutil.copytree(root / "expected", root / "input", dirs_exist_ok=True)
                # MindSpore's cases expect a list of operators, and hold no export.
                self.verify(root / "input", code=1 if any(root.glob("expected/*/ops.json")) else 0)
                shutil.rmtree(root)

    def test_qwen_with_its_real_export(self):
        run = one(self.unpack("field/exported"), "**/ascendfast-qwen/*_ascend_pt")
        shutil.copytree(self.unpack("corpus/real-a2-qwen-l0") / "input", run, dirs_exist_ok=True)
        answer = self.verify(run)
        rows = {row["output"]: row["agree"] + row["known"] for row in answer["outputs"]}
        self.assertEqual(rows["framework/kernel_details.csv"], 3957)
        self.assertEqual(rows["framework/ascend_pytorch_profiler.db: COMPUTE_TASK_INFO"], 3957)
        self.assertNotIn("npu-host", str(answer))
        test_verify.change_csv(one(run, "*/kernel_details.csv"), "Duration(us)", Decimal("0.01"), random.Random(1))
        self.assertEqual([row["column"] for row in self.verify(run, code=4)["unknown"]], ["Duration(us)"])


if __name__ == "__main__":
    main(needs_shared=True)
