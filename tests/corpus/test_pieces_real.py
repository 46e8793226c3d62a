"""Windows of real captures, read in pieces."""

from harness import main
from pieces import PiecesCase


class RealPieces(PiecesCase):
    def test_they_equal_those_cut_from_the_whole(self):
        for name in ("real-a2-qwen-l0", "real-a2-largest", "real-a2-mix-add", "framework-torch-qwen"):
            with self.subTest(name):
                (capture,) = self.unpack(f"corpus/{name}").glob("**/input")
                gaps = self.answer("summary", capture)["captures"][0]["gaps"]
                start = round(min(gap["offset_us"] for gap in gaps))
                window = f"{start - 500}-{start + 2000}"
                self.assertLess(self.compare(capture, "--time", window, piece_bytes=20000), 0.7)


if __name__ == "__main__":
    main(needs_shared=True)
