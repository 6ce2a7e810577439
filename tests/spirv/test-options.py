"""What the back end's options refuse, and what reflection says of the stages beyond graphics."""

import json
import os
import tempfile
import unittest
from pathlib import Path

import toolchain

CASES = Path(__file__).with_name("cases")


def reflect(name, environment="vulkan1.2"):
    done = toolchain.run(os.environ["UMBER"], "compile", CASES / f"{name}.uir", "--reflect", "-",
                         "--set", f"spirv.target-env={environment}")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def kinds(items):
    return {item["name"]: item["kind"] for item in items}


class Options(unittest.TestCase):
    def setUp(self):
        self.output = Path(self.enterContext(tempfile.TemporaryDirectory()), "a.spv")

    def compile(self, name, environment, *settings):
        return toolchain.compile_unoptimized(CASES / f"{name}.uir", self.output, environment,
                                             settings)

    def test_extension_names(self):
        for name in "Mine", "khr", "SPV_KHR", "SPV_KHR_", "SPV__x", "VK_KHR_ray_query":
            done = self.compile("discard", "vulkan1.2", f"extensions=KHR,{name}")
            self.assertIn(f"'{name}' is not a SPIR-V extension", done.stderr)
        done = self.compile("discard", "vulkan1.2", "extensions=KHR,SPV_NV_mesh_shader")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_newest_environment_has_version_1_6(self):
        self.compile("discard", "vulkan1.4")
        self.assertEqual(self.output.read_bytes()[4:8], bytes([0, 6, 1, 0]))

    def test_vulkan_has_no_libraries(self):
        self.assertIn("universal1.5", self.compile("exports", "vulkan1.2").stderr)

    def test_memory_model_needs_vulkan_1_1(self):
        done = self.compile("discard", "vulkan1.0", "vulkan-memory-model=true")
        self.assertIn("vulkan1.1 or later", done.stderr)


class Reflection(unittest.TestCase):
    def test_rays(self):
        found = reflect("ray-tracing")
        self.assertEqual([each["stage"] for each in found["entry-points"]],
                         ["ray-generation", "closest-hit", "miss", "intersection", "any-hit",
                          "callable"])
        self.assertEqual(kinds(found["resources"]),
                         {"scene": "acceleration-structure", "record": "shader-record"})
        self.assertEqual(kinds(found["payloads"]),
                         {"sent": "ray-payload", "received": "incoming-ray-payload",
                          "argument": "callable-data", "parameter": "incoming-callable-data",
                          "attributes": "hit-attributes"})

    def test_meshes(self):
        found = reflect("meshes")
        mesh = found["entry-points"][1]
        self.assertEqual((mesh["output-primitives"], mesh["workgroup-size"]), (2, [4, 1, 1]))
        self.assertTrue(mesh["outputs"][-1]["per-primitive"])
        self.assertEqual(kinds(found["payloads"]), {"payload": "task-payload"})

    def test_combined_images(self):
        self.assertEqual(kinds(reflect("combined-images")["resources"])["both"],
                         "combined-image-sampler")

    def test_exports(self):
        self.assertEqual([each["name"] for each in reflect("exports", "universal1.5")["exports"]],
                         ["twice", "again", "nothing"])


unittest.main()
