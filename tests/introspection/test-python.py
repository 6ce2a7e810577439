"""The library from Python, through the typelib."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import GLib, Umber, compile_async, make_request
from gi.repository import Gio

BLUR = """\
cbuffer Blur : register(b2, space1) { float2 stride; float4 tint; }
Texture2D photo : register(t0);
Texture2D spare : register(t3);
SamplerState smooth : register(s1);

float4 main(float2 uv : TEXCOORD) : SV_Target
{
  return tint * (photo.Sample(smooth, uv - stride) + photo.Sample(smooth, uv + stride));
}
"""


class Python(unittest.TestCase):
    def setUp(self):
        self.pipeline = Umber.Pipeline.new_from_json('{"extends": "vulkan"}')

    def test_code(self):
        result = self.pipeline.compile(make_request(BLUR), None)
        self.assertTrue(result.props.succeeded)
        self.assertEqual(result.get_code().get_data()[:8], b"\x03\x02\x23\x07\x00\x05\x01\x00")
        self.assertEqual(list(result.get_diagnostics()), [])

    def test_bad_shader_does_not_raise(self):
        result = self.pipeline.compile(make_request(BLUR.replace("tint *", "tnit *")), None)
        self.assertFalse(result.props.succeeded)
        self.assertIsNone(result.get_code())

        found = result.get_diagnostics()[0].props
        self.assertEqual((found.severity, found.file, found.line, found.column),
                         (Umber.Severity.ERROR, "a.hlsl", 8, 10))
        self.assertEqual((found.length, found.end_line, found.end_column), (4, 8, 14))
        self.assertIn("tnit", found.message)

    def test_diagnostics_cannot_be_changed(self):
        found = self.pipeline.compile(make_request("#warning a\n#error b"), None).get_diagnostics()
        self.assertFalse(hasattr(found, "remove_all"))
        found.run_dispose()
        self.assertEqual([each.props.line for each in found], [1, 2])
        self.assertEqual((found.get_item_type().pytype, found.get_item(2)),
                         (Umber.Diagnostic, None))

    def test_bad_pipeline_raises(self):
        with self.assertRaises(GLib.Error) as caught:
            Umber.Pipeline.new_from_json('{"extends": "vulkan", "passes": ["inlien"]}')
        self.assertTrue(caught.exception.matches(Umber.error_quark(), Umber.Error.INVALID_PIPELINE))
        self.assertIn("$.passes[0]", caught.exception.message)

    def test_reflection(self):
        result = self.pipeline.compile(make_request(BLUR), None)
        reflection = json.loads(result.get_reflection().to_json())
        resources = {each["name"]: each for each in reflection["resources"]}

        self.assertEqual({name: (each["set"], each["binding"], each["used"])
                          for name, each in resources.items()},
                         {"Blur": (1, 2, True), "photo": (0, 0, True), "spare": (0, 3, False),
                          "smooth": (0, 1, True)})
        self.assertEqual([(each["name"], each["offset"])
                          for each in resources["Blur"]["type"]["members"]],
                         [("stride", 0), ("tint", 16)])
        self.assertEqual(reflection["entry-points"][0]["stage"], "fragment")

    def test_includes_from_a_callback(self):
        files = {"lib/blur.hlsli": GLib.Bytes(BLUR.encode())}
        request = make_request('#include "blur.hlsli"\n')
        request.add_include_dir("lib")
        request.set_include_resolver(files.get)

        result = compile_async(self.pipeline, request)
        self.assertEqual(result.get_dependencies(), ["lib/blur.hlsli"])
        self.assertEqual(result.get_code().get_data(),
                         self.pipeline.compile(make_request(BLUR), None).get_code().get_data())

    def test_a_table_of_names_is_a_resolver(self):
        files = {"lib/a.h": '#include "./deep/b.h"', "lib/deep/b.h": '#include "../../c.h"',
                 "c.h": '#include "../../out/./d.h"', "../../out/d.h": BLUR}
        request = make_request('#include "lib/a.h"')
        request.set_include_resolver(
            lambda path: GLib.Bytes(files[path].encode()) if path in files else None)
        self.assertEqual(self.pipeline.compile(request, None).get_code().get_data(),
                         self.pipeline.compile(make_request(BLUR), None).get_code().get_data())

    def test_includes_from_resources(self):
        files = {"main.hlsl": '#include "../lib/once.h"\n#include <once.h>',
                 "once.h": "#pragma once\n" + BLUR,
                 "all.xml": '<gresources><gresource prefix="/test">'
                            '<file alias="app/main.hlsl">main.hlsl</file>'
                            '<file alias="lib/once.h" compressed="true">once.h</file>'
                            "</gresource></gresources>"}
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text)
            subprocess.run(["glib-compile-resources", "all.xml"], cwd=folder, check=True)
            Gio.resources_register(Gio.Resource.load(f"{folder}/all.gresource"))

        request = Umber.Request.new_for_path("resource:///test/app/main.hlsl")
        request.props.profile = "ps_6_0"
        [found] = self.pipeline.compile(request, None).get_diagnostics()
        self.assertEqual((found.props.line, found.props.message), (2, "'once.h' file not found"))

        request.add_include_dir("resource:///test/lib")
        self.assertEqual(self.pipeline.compile(request, None).get_code().get_data(),
                         self.pipeline.compile(make_request(BLUR), None).get_code().get_data())

    def test_callback_that_fails(self):
        def resolve(path):
            raise GLib.Error("the disk is gone", "test", 1)

        request = make_request('#include "blur.hlsli"\n')
        request.set_include_resolver(resolve)
        [found] = self.pipeline.compile(request, None).get_diagnostics()
        self.assertEqual(found.props.message, "cannot read 'blur.hlsli': the disk is gone")

    def test_cancelling(self):
        cancellable = Gio.Cancellable()
        cancellable.cancel()
        with self.assertRaises(GLib.Error) as caught:
            compile_async(self.pipeline, make_request(BLUR), cancellable)
        self.assertTrue(caught.exception.matches(Gio.io_error_quark(), Gio.IOErrorEnum.CANCELLED))


if __name__ == "__main__":
    unittest.main()
