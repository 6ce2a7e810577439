"""umber batch."""

import json
import unittest

from harness import BROKEN_SHADER, PIXEL_SHADER, CommandTest

SHADER = {"source": "a.hlsl", "profile": "ps_6_0"}


class Batch(CommandTest):
    def test_outputs_are_those_of_compile(self):
        self.write("m/inc/gain.h", "#define GAIN 5\n")
        self.write("m/src/b.frag", '#include "gain.h"\n' + PIXEL_SHADER)
        self.write("m/slow.json", {"extends": "vulkan", "optimize": False})
        a = {"source": "..\\a.hlsl", "profile": "ps_6_0"}
        cases = [
            (a, "a.spv", []),
            ({**a, "output": "e.spv", "entry": "other"}, "e.spv", ["-E", "other"]),
            ({**a, "output": "i.spv", "defines": {"GAIN": 3}}, "i.spv", ["-DGAIN=3"]),
            ({**a, "output": "f.spv", "defines": {"GAIN": 0.1}}, "f.spv", ["-DGAIN=0.1"]),
            ({**a, "output": "p.spv", "pipeline": "slow.json"}, "p.spv", ["-O0"]),
            ({**a, "output": "o.spv", "optimize": False}, "o.spv", ["-O0"]),
            ({**a, "output": "deep/s.spv", "strip": True}, "deep/s.spv", ["--strip"]),
            ({**a, "target": "text"}, "a.uir", ["--target", "text"]),
            ({**a, "output": "v.spv", "set": {"spirv.target-env": "vulkan1.3"}}, "v.spv",
             ["--set", "spirv.target-env=vulkan1.3"]),
            ({"source": "src/b.frag", "reflect": "b.json", "depfile": "b.d"}, "src/b.frag.spv",
             ["-DGAIN=5"]),
        ]
        manifest = {"version": 1, "pipeline": "vulkan", "output-dir": "out",
                    "include-dirs": ["inc"], "set": {"spirv.target-env": "vulkan1.1"},
                    "shaders": [shader for shader, _, _ in cases]}
        self.write("m/m.json", "\ufeff" + json.dumps(manifest, indent=1).replace("\n", "\r\n"))

        self.assertEqual(self.umber("batch", "m/m.json", "--no-cache").stderr, "")
        for _, output, flags in cases:
            with self.subTest(output):
                self.assertEqual(self.read("m/out/" + output),
                                 self.compile("--set", "spirv.target-env=vulkan1.1", *flags))
        self.assertIn("resources", json.loads(self.read("m/out/b.json")))
        self.assertEqual(self.read("m/out/b.d"),
                         b"m/out/src/b.frag.spv: m/src/b.frag m/inc/gain.h\n")

    def test_defines_keep_their_type(self):
        self.write("a.hlsl", "float4 main() : SV_Target { return float4(A / 2, B / 2, C, D); }")
        self.write("m.json", {"defines": {"A": 1.0, "B": 9}, "shaders": [
            {**SHADER, "defines": {"B": 1, "C": True, "D": "3 + 4"}}]})
        self.umber("batch", "m.json")
        self.assertEqual(self.read("a.spv"), self.compile("-DA=1.0", "-DB=1", "-DC=1", "-DD=7"))

    def test_many_threads_give_the_bytes_of_one(self):
        self.write("bad.hlsl", BROKEN_SHADER)
        shaders = [{"source": "a.hlsl" if i % 10 else "bad.hlsl", "output": f"{i % 7}/{i}.spv",
                    "defines": {"GAIN": i}} for i in range(200)]
        runs = []
        for threads in "1", "8":
            self.write("m.json", {"profile": "ps_6_0", "output-dir": threads, "shaders": shaders})
            done = self.umber("batch", "m.json", "-j", threads, status=1)
            runs.append((done.stderr, {name[2:]: code for name, code in self.files().items()
                                       if name.startswith(threads + "/")}))

        self.assertEqual(runs[0], runs[1])
        self.assertEqual(len(set(runs[0][1].values())), 180)

    def test_every_failure_is_reported(self):
        self.write("bad.hlsl", BROKEN_SHADER)
        self.write("m.json", {"profile": "ps_6_0", "shaders": [
            {"source": "bad.hlsl"}, {"source": "none.hlsl"}, {"source": "a.hlsl"}]})
        self.assertRegex(self.umber("batch", "m.json", status=1).stderr,
                         r"(?s)^bad.hlsl:3:9: error: .*cannot read 'none.hlsl'.*2 of 3 shaders")
        self.assertEqual(set(self.files()), {"a.hlsl", "bad.hlsl", "m.json", "a.spv"})

    def test_no_output_replaces_another_shader_s_input(self):
        self.write("gain.h", "#define GAIN 5\n")
        self.write("b.hlsl", '#include "gain.h"\n#error\n')
        self.write("p.json", {"extends": "vulkan"})
        for name in "gain.h", "p.json":
            self.write("m.json", {"shaders": [
                {**SHADER, "output": name}, {**SHADER, "source": "b.hlsl", "pipeline": "p.json"}]})
            self.assert_refused(["batch", "m.json", "-j1"], f"cannot write '{name}'")

    def test_single_backslashes(self):
        for paths, message in [(r'"output-dir": "build\shaders"', "m.json:1: a string has an"),
                               (r'"output-dir": "fx\new"', "$.output-dir: the path has a"),
                               (r'"include-dirs": ["a\b"]', "$.include-dirs[0]: the path has a")]:
            self.write("m.json", f'{{"$schema": "", {paths}, "shaders": [{json.dumps(SHADER)}]}}')
            self.assert_refused(["batch", "m.json"], message)

    def test_manifest_errors_come_before_any_compile(self):
        other = {**SHADER, "output": "b.spv"}
        for shader, message in [
            ("a.hlsl", "$.shaders[1]: expected an object, not a string"),
            ({}, "$.shaders[1]: the key 'source' is missing"),
            ({**other, "entyr": "f"}, "$.shaders[1].entyr: unknown key 'entyr'; did you mean"),
            ({**other, "profile": "ps"}, "$.shaders[1].profile: unknown profile 'ps'"),
            ({**other, "defines": {"A": [0, 1]}}, "$.shaders[1].defines.A: permutations"),
            ({**other, "defines": {"A": "1\n2"}}, "$.shaders[1].defines: cannot define"),
            ({**other, "pipeline": "vulcan"}, "$.shaders[1].pipeline: unknown stock pipeline"),
            ({**other, "target": "txet"}, "$.shaders[1].target: unknown target 'txet'"),
            ({**other, "set": {"hlsl.row-major": 1}},
             "$.shaders[1].set['hlsl.row-major']: expected a boolean"),
            ({**other, "output": "x/../a.spv"}, "is also an output of $.shaders[0]"),
            ({**other, "output": "a.hlsl"}, "$.shaders[1]: it would overwrite the input 'a.hlsl'"),
            ({**other, "reflect": "m.json"}, "it would overwrite the input 'm.json'"),
        ]:
            with self.subTest(shader):
                self.write("m.json", {"shaders": [SHADER, shader]})
                done = self.assert_refused(["batch", "m.json"], message)
                self.assertIn("m.json: $.shaders[1]", done.stderr)

        self.write("m.json", '{"shaders": [\n{"source": }]}')
        self.assert_refused(["batch", "m.json"], "m.json:2:")

    def test_bad_usage(self):
        self.assert_refused(["batch"], "one manifest", status=2)
        self.assert_refused(["batch", "m.json", "-j0"], "-j takes a number", status=2)


if __name__ == "__main__":
    unittest.main()
