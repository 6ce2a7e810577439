"""The JSON that --reflect writes, from IR that states every number."""

import json
import unittest

from harness import CommandTest

MODULE = """\
block $Scene {
  view: f32x3x4 [offset: 0, matrix-stride: 16, row-major]
  weights: array<f32, 2, stride: 16> [offset: 48]
}
block $Data {
  items: array<u32, stride: 4> [offset: 0]
}

@scene: ptr<uniform, $Scene> = variable [set: 1, binding: 2]
@data: ptr<storage, $Data> = variable [set: 0, binding: 0, read-only]
@push: ptr<push-constant, $Scene> = variable
@photo: ptr<resource, image<cube, f32, arrayed>> = variable [set: 0, binding: 1]
@counts: ptr<resource, array<image<2d, u32, storage, format: r32ui>, 4>> = variable [set: 0,
  binding: 2]
@texels: ptr<resource, image<buffer, f32>> = variable [set: 0, binding: 3]
@linear: ptr<resource, sampler> = variable [set: 0, binding: 4]
@hidden: ptr<private, f32> = variable
@id: ptr<input, u32> = variable [location: 3, interpolation: flat, semantic: "ID"]
@depth: ptr<output, f32> = variable [builtin: frag-depth]
@width = spec_constant 8u [spec-id: 5]
@gain = spec_constant 0.5 [spec-id: 6]

func @shade () {
  %0 = load @linear
  store @depth, 1.0
  return
}
func @count () {
  return
}

entry_point @shade, interface: @id, @depth [name: "shade", stage: fragment]
entry_point @count, size_x: @width, size_y: 2u, size_z: 1u [name: "count", stage: compute]
"""

F32 = {"kind": "scalar", "base": "f32"}
U32 = {"kind": "scalar", "base": "u32"}


class Reflection(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.uir", MODULE)
        done = self.umber("compile", "a.uir", "-O0", "--target", "text", "--reflect", "-")
        self.reflection = json.loads(done.stdout)
        self.resources = {each["name"]: each for each in self.reflection["resources"]}

    def test_entry_points(self):
        self.assertEqual(self.reflection["entry-points"], [
            {"name": "shade", "stage": "fragment",
             "inputs": [{"name": "id", "location": 3, "interpolation": ["flat"], "semantic": "ID",
                         "used": False, "type": U32}],
             "outputs": [{"name": "depth", "builtin": "frag-depth", "used": True, "type": F32}]},
            {"name": "count", "stage": "compute", "workgroup-size": [8, 2, 1],
             "inputs": [], "outputs": []},
        ])

    def test_bindings(self):
        self.assertEqual(
            {name: (each["kind"], each.get("set"), each.get("binding"), each["used"])
             for name, each in self.resources.items()},
            {"scene": ("uniform-buffer", 1, 2, False),
             "data": ("storage-buffer", 0, 0, False),
             "push": ("push-constants", None, None, False),
             "photo": ("sampled-image", 0, 1, False),
             "counts": ("storage-image", 0, 2, False),
             "texels": ("uniform-texel-buffer", 0, 3, False),
             "linear": ("sampler", 0, 4, True)})

    def test_members(self):
        view, weights = self.resources["scene"]["type"]["members"]
        self.assertEqual(view, {"name": "view", "offset": 0, "size": 48, "matrix-stride": 16,
                                "row-major": True,
                                "type": {"kind": "matrix", "base": "f32", "columns": 4, "rows": 3}})
        self.assertEqual(weights["offset"], 48)
        self.assertEqual(weights["type"],
                         {"kind": "array", "length": 2, "stride": 16, "element": F32})

        self.assertIs(self.resources["data"]["read-only"], True)
        self.assertEqual(self.resources["data"]["type"]["members"][0]["type"],
                         {"kind": "array", "stride": 4, "element": U32})

    def test_images(self):
        self.assertEqual(self.resources["counts"]["type"], {
            "kind": "array", "length": 4,
            "element": {"kind": "image", "base": "u32", "dimension": "2d", "flags": ["storage"],
                        "format": "r32ui"}})

    def test_specialization_constants(self):
        self.assertEqual(self.reflection["specialization-constants"], [
            {"name": "width", "spec-id": 5, "default": 8, "type": U32},
            {"name": "gain", "spec-id": 6, "default": 0.5, "type": F32},
        ])


if __name__ == "__main__":
    unittest.main()
