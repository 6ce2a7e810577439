"""The command writes `.uib`, and takes it as input."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "command"))

from harness import SPIRV_MAGIC, CommandTest  # noqa: E402


class Binary(CommandTest):
    def setUp(self):
        super().setUp()
        self.compile("-o", "a.uib")

    def convert(self, source, output, *words):
        self.umber("compile", source, "-O0", "-o", output, *words)
        return self.read(output)

    def test_holds_what_the_text_does(self):
        self.compile("-o", "a.uir")
        self.assertEqual(self.read("a.uib")[:5], b"\x89UIB\x01")
        self.assertEqual(self.convert("a.uib", "b.uir"), self.read("a.uir"))
        self.assertEqual(self.convert("a.uir", "b.uib"), self.read("a.uib"))

    def test_reaches_a_back_end(self):
        self.compile("-o", "a.uir")
        code = self.convert("a.uib", "a.spv")
        self.assertEqual(code[:4], SPIRV_MAGIC)
        self.assertEqual(code, self.convert("a.uir", "b.spv"))

    def test_strip_drops_names(self):
        self.assertIn(b"tint", self.convert("a.uib", "named.uir"))
        self.convert("a.uib", "b.uib", "--strip")
        self.assertNotIn(b"tint", self.convert("b.uib", "stripped.uir"))

    def test_missing_entry_point(self):
        self.assert_refused(["compile", "a.uib", "-E", "other", "-o", "a.spv"],
                            "no entry point 'other'")

    def test_cut_short(self):
        self.write("b.uib", self.read("a.uib")[:-1])
        done = self.assert_refused(["compile", "b.uib", "-o", "b.spv"],
                                   "at byte 5: the checksum is wrong")
        self.assertIn("b.uib", done.stderr)

    def test_newer(self):
        self.write("b.uib", b"\x89UIB\x02" + self.read("a.uib")[5:])
        self.assert_refused(["compile", "b.uib", "-o", "b.spv"],
                            "at byte 4: the format has version 2")


if __name__ == "__main__":
    unittest.main()
