"""umber stats."""

import json
import os
import struct
import unittest

from harness import CommandTest

PLUGINS = {"UMBER_PLUGIN_PATH": os.environ["FAULTY_PLUGIN_DIR"]}
POWERS = """\
float main(float x : X) : SV_Target {
  precise float y = x;
  [unroll] for (int i = 0; i < N; i++) y *= x;
  return y;
}
"""
OP_FUNCTION = 54


def rows(done):
    return [line.split() for line in done.stdout.decode().splitlines()]


class Stats(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("power.hlsl", POWERS)
        self.write("counting.json", {"extends": "vulkan", "passes": ["count-products"]})
        self.write_manifest([2, 5])

    def write_manifest(self, values):
        self.write("m.json", {"pipeline": "counting.json", "shaders": [
            {"source": "power.hlsl", "profile": "ps_6_0", "defines": {"N": values}}]})

    def measure(self, n):
        code = self.compile("-D", f"N={n}", source="power.hlsl")
        words, opcodes, at = struct.unpack(f"{len(code) // 4}I", code), [], 5
        while at < len(words):
            opcodes.append(words[at] & 0xffff)
            at += words[at] >> 16
        return {"products": n, "instructions": len(opcodes) - opcodes.index(OP_FUNCTION),
                "code-size": len(code)}

    def test_table_and_file(self):
        two, five = self.measure(2), self.measure(5)
        before = self.files()
        done = self.umber("stats", "m.json", "-o", "run.json", env=PLUGINS)
        self.assertEqual(rows(done), [
            ["shader", *two],
            ["power.N-2.spv", *map(str, two.values())],
            ["power.N-5.spv", *map(str, five.values())],
            ["total", *(str(two[key] + five[key]) for key in two)]])
        self.assertEqual(json.loads(self.read("run.json")), {
            "version": 1, "statistics": {"power.N-2.spv": two, "power.N-5.spv": five}})
        self.assertEqual(set(self.files()) - set(before), {"run.json"})

    def test_a_failure_is_listed_and_stops_no_other(self):
        self.write_manifest(["oops", 3])
        done = self.umber("stats", "m.json", "-o", "-", env=PLUGINS, status=1)
        self.assertEqual(json.loads(done.stdout)["statistics"],
                         {"power.N-oops.spv": None, "power.N-3.spv": self.measure(3)})
        self.assertIn("1 of 2 shaders failed", done.stderr)

    def test_defines_and_options(self):
        done = self.umber("stats", "m.json", "-D", "N=5", "--set", "spirv.annotate=true", "-o", "-",
                          env=PLUGINS)
        [counts] = json.loads(done.stdout)["statistics"].values()
        self.assertEqual(counts["products"], 5)
        self.assertGreater(counts["code-size"], self.measure(5)["code-size"])

    def test_difference(self):
        self.write("old.json", {"statistics": {
            "a": {"size": 100, "spills": 0}, "b": {"size": 300, "spills": 0},
            "c": {"size": 9}, "d": None}})
        self.write("new.json", {"statistics": {
            "a": {"size": 110, "spills": 2}, "b": {"size": 240, "spills": 0},
            "c": None, "d": {"size": 7}}})
        self.assertEqual(self.umber("stats", "--diff", "old.json", "new.json").stdout.decode(), """\
size of a    100  110  +10.0%
size of b    300  240  -20.0%
spills of a    0    2       -
compiled only before: c
compiled only after: d

total   before  after  change  shaders  better  worse
size       400    350  -12.5%        2       1      1
spills       0      2       -        2       0      1
""")

    def test_refusals(self):
        self.write("odd.json", {"statistics": {"a": {"size": -1}}})
        self.write("flat.json", {"statistics": {"a": 3}})
        for words, message, status in [
            ([], "stats takes one manifest", 2),
            (["--diff", "odd.json"], "--diff takes two", 2),
            (["--diff", "m.json", "m.json"], "files that 'umber stats -o' wrote", 1),
            (["--diff", "odd.json", "odd.json"], "size: this is no count", 1),
            (["--diff", "flat.json", "flat.json"], "$.statistics.a", 1),
            (["--diff", "none.json", "odd.json"], "none.json", 1),
            (["m.json", "-o", "m.json"], "m.json", 1),
            (["m.json", "-o", "power.hlsl"], "power.hlsl", 1),
            (["m.json", "-o", "counting.json"], "counting.json", 1),
        ]:
            with self.subTest(words):
                self.assert_refused(["stats", *words], message, status, env=PLUGINS)


if __name__ == "__main__":
    unittest.main()
