"""On real captures, a mishap is never silent, and health is never a warning."""

from harness import SHARED, Case, main, one
from mishaps import assert_nothing_is_silent, cut_into_slices

# Each with the run that its files are swapped with.
PAIRS = (("real-a2-qwen-l0", "real-a2-torch-relu"), ("real-a2-torch-relu", "real-a2-torch-matmul"),
         ("real-a2-mix-relu", "real-a2-mix-add"), ("real-a2-ascendc-matmul", "real-a2-ascendc-div"),
         ("real-a2-l2cache-small", "real-a2-l2cache-large"), ("real-310b-op1", "real-310b-op2"))


class RealBalance(Case):
    def real(self, name):
        capture = one(self.unpack(f"corpus/{name}"), "input/PROF*")
        cut_into_slices(capture)
        return capture

    def test_no_mishap_is_silent(self):
        for name, other in PAIRS:
            with self.subTest(name):
                assert_nothing_is_silent(self, self.real(name), self.real(other), 15)

    def test_healthy_captures_have_no_warning(self):
        names = [f"corpus/{path.name.split('.')[0]}" for path in SHARED.glob("corpus/real-*.tar.xz")]
        for name in ["field/sweep", *names]:
            captures = [host.parent for host in self.unpack(name).rglob("PROF_*/host")]
            with self.subTest(name):
                self.assertTrue(captures)
                self.assertNotIn("warning", self.run_program("info", *captures).stderr)


if __name__ == "__main__":
    main(needs_shared=True)
