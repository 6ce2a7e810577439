"""What the files in cases/ cannot say of stages: exports, which Vulkan does not take, modes that
are newer than spirv-val may be, and seeded slips in shaders of every stage.

SLIPS=N tries more slips.
"""

import importlib
import os
import random
import re
import tempfile
import unittest
from pathlib import Path

from compiler import compile_text, run

mutations = importlib.import_module("test-mutations")
UNIVERSAL = ["--set", "spirv.target-env=universal1.5"]
PROFILES = {"hs": "hs_6_6", "ds": "ds_6_6", "gs": "gs_6_6", "ms": "ms_6_6", "as": "as_6_6",
            "generate": "lib_6_6"}


def translate(text, profile, *options):
    """The IR's text, or for SPIR-V its disassembly once it has proved valid."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shader.hlsl").write_text(text)
        steps = [[os.environ["UMBER"], "compile", "shader.hlsl", "-T", profile, "-o", "out",
                  *options]]
        if "text" not in options:
            steps += [["spirv-val", "--target-env", "spv1.5", "out"],
                      ["spirv-dis", "out", "-o", "out"]]
        for step in steps:
            done = run(*step, cwd=folder)
            assert done.returncode == 0, done.stderr
        return Path(folder, "out").read_text()


class Stages(unittest.TestCase):
    def test_an_export_takes_pointers(self):
        code = translate("float twice(float a) { return 2 * a; }\n"
                         "export float f(float a, out int b) { b = 1; return twice(a); }\n"
                         "export void undefined();\n", "lib_6_3", *UNIVERSAL)
        self.assertEqual(re.findall(r'LinkageAttributes "(\w+)" Export', code), ["f"])
        self.assertEqual(re.findall(r"OpFunctionParameter %(\w+)", code),
                         ["_ptr_Function_float", "_ptr_Function_int"])
        self.assertNotIn("OpEntryPoint", code)

    def test_exports_initialize_the_statics_once(self):
        code = translate("RWBuffer<float> b; static float s = b[0];\n"
                         "export float f() { return s++; }\n"
                         "export float g() { return s; }\n", "lib_6_3", *UNIVERSAL)
        flag, = re.findall(r"(%\w+) = OpVariable %_ptr_Private_bool", code)
        self.assertEqual(code.count(f"OpStore {flag} %true"), 2)
        self.assertEqual(code.count("OpImageRead"), 2)

    def test_only_a_pixel_shader_has_helper_lanes(self):
        text = "[WaveOpsIncludeHelperLanes] [numthreads(1, 1, 1)] void main() { }"
        self.assertIn("full-quads", translate(text, "ps_6_7", "--target", "text"))
        self.assertNotIn("full-quads", translate(text, "cs_6_7", "--target", "text"))

    def test_a_slip_is_refused_or_gives_valid_code(self):
        shaders = [(text, entry) for text in map(Path.read_text,
                                                 sorted(mutations.CASES.glob("*.hlsl")))
                   for entry in PROFILES
                   if re.search(rf"^\w+ {entry}\(", text, re.M) and "#include" not in text]
        compiled = 0
        for seed in range(int(os.environ.get("SLIPS", 100))):
            chance = random.Random(seed)
            text, entry = chance.choice(shaders)
            options = ["-E", entry, "--set", "spirv.target-env=vulkan1.2",
                       chance.choice(["-O", "-O0"])]
            with self.subTest(seed=seed):
                outcome = compile_text(mutations.mutate(text, chance), PROFILES[entry], options)
                compiled += outcome.reflection is not None
        self.assertGreater(compiled, 10)


if __name__ == "__main__":
    unittest.main()
