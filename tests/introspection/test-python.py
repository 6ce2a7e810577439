"""The library from Python, through the typelib."""

import json
import threading
import unittest

import gi

gi.require_version("Umber", "1.0")
from gi.repository import Gio, GLib, GObject, Umber  # noqa: E402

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


def make_request(text):
    request = Umber.Request.new_for_text("blur.hlsl", text)
    request.props.profile = "ps_6_0"
    return request


def compile_async(pipeline, request, cancellable=None):
    finished = []
    pipeline.compile_async(request, cancellable, lambda _, done: finished.append(done))
    while not finished:
        GLib.MainContext.default().iteration(True)
    return pipeline.compile_finish(finished[0])


class Greeter(GObject.Object, Umber.Pass):
    greeting = GObject.Property(type=str, default="hello")

    def do_run(self, context):
        where = threading.current_thread().name
        context.report_literal(Umber.Severity.WARNING, 0, 0, f"{self.greeting} from {where}")
        return True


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
                         (Umber.Severity.ERROR, "blur.hlsl", 8, 10))
        self.assertIn("tnit", found.message)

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

    def test_callback_that_fails(self):
        def resolve(path):
            raise GLib.Error("the disk is gone", "test", 1)

        request = make_request('#include "blur.hlsli"\n')
        request.set_include_resolver(resolve)
        [found] = self.pipeline.compile(request, None).get_diagnostics()
        self.assertEqual(found.props.message, "cannot read 'blur.hlsli': the disk is gone")

    def test_only_what_functions_take_is_bound(self):
        enums = {name for name in dir(Umber) if isinstance(getattr(Umber, name), type)
                 and issubclass(getattr(Umber, name), int)}
        self.assertEqual(enums, {"Error", "FeatureFlags", "FeatureKind", "Severity", "Stage",
                                 "Warnings"})
        self.assertEqual(make_request("").get_stage(), Umber.Stage.FRAGMENT)

    def test_cancelling(self):
        cancellable = Gio.Cancellable()
        cancellable.cancel()
        with self.assertRaises(GLib.Error) as caught:
            compile_async(self.pipeline, make_request(BLUR), cancellable)
        self.assertTrue(caught.exception.matches(Gio.io_error_quark(), Gio.IOErrorEnum.CANCELLED))

    def test_pass_in_python(self):
        Umber.Registry.get_default().add_feature("greet", None, Greeter, Umber.FeatureFlags.NONE)
        pipeline = Umber.Pipeline.new_from_json(
            '{"extends": "vulkan", "passes": [{"name": "greet", "greeting": "hi"}, "greet"]}')

        result = compile_async(pipeline, make_request(BLUR))
        self.assertEqual([each.props.message for each in result.get_diagnostics()],
                         ["hi from MainThread", "hello from MainThread"])


if __name__ == "__main__":
    unittest.main()
