"""What a compile loads before it starts."""

import json
import os
import re
import subprocess
import unittest

from harness import SOURCE_ROOT, UMBER, CommandTest

HEAVY = {"gio", "json-glib"}


@unittest.skipUnless(os.environ["DELAYS_LOADING"] == "true", "GIO is linked in the usual way")
class Libraries(CommandTest):
    def load(self, *words):
        done = self.umber(*words, env={"LD_DEBUG": "files"})
        return HEAVY & set(re.findall(r"calling init: .*/lib([a-z-]+)-\d", done.stderr))

    def test_a_plain_compile_needs_neither_gio_nor_json(self):
        self.write("w.hlsl", "float4 main(float4 p : P) : SV_Target { float2 q = p; return q.x; }")
        self.assertIn("warning", self.umber("compile", "w.hlsl", "-T", "ps_6_0").stderr)
        plain = ["compile", "w.hlsl", "-T", "ps_6_0", "-o", "w.spv"]
        for words in (plain, [*plain, "-O0", "--strip", "--depfile", "w.d"],
                      [*plain, "--set", "spirv.extensions=KHR", "--set", "hlsl.hlsl-version=2018"],
                      [*plain[:4], "--pipeline", "gles"],
                      ["dxc", "-spirv", "-T", "ps_6_0", "-Zi", "-fvk-use-dx-layout",
                       "-fvk-t-shift", "4", "0", "-Fo", "w.spv", "w.hlsl"]):
            with self.subTest(words):
                self.assertEqual(self.load(*words), set())

    def test_they_come_when_they_are_called(self):
        self.assertEqual(self.load("compile", "a.hlsl", "-T", "ps_6_0", "--reflect", "a.json"),
                         HEAVY)


class StockPipelines(CommandTest):
    def outcome(self, pipeline, source):
        done = subprocess.run([UMBER, "compile", source, "--pipeline", pipeline], cwd=self.folder,
                              capture_output=True, env={**os.environ, "UMBER_DEBUG": "print"})
        return done.returncode, done.stdout, done.stderr

    def test_what_is_built_in_is_what_the_file_says(self):
        self.write("a.comp.hlsl",
                   "RWStructuredBuffer<int> b;\n"
                   "[numthreads(1, 1, 1)] void main() { b[0] *= 2; }")
        self.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = p.xyxy; }")
        listed = json.loads(self.umber("inspect", "--json").stdout)["pipelines"]
        self.assertIn("vulkan", [each["name"] for each in listed])
        for name in (each["name"] for each in listed):
            with self.subTest(name):
                source = "a.glsl" if name == "shadertoy" else "a.comp.hlsl"
                built_in = self.outcome(name, source)
                self.assertEqual(built_in[0], 0, built_in[2])
                self.assertEqual(
                    built_in, self.outcome(SOURCE_ROOT / f"data/pipelines/{name}.json", source))


unittest.main()
