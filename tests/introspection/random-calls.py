"""Calls all of the typelib in a random order, with whatever earlier calls gave.

Usage: random-calls.py SEED STEPS      It works in the current folder, and prints a tally as JSON.
Run it through test-random-calls.py, which keeps it from the user's bus, cache and Slurm.
"""

import collections
import json
import random
import re
import sys
import threading
from pathlib import Path

from support import GLib, GObject, Umber, make_request, parse
from gi import _gi
from gi.repository import Gio

OPS_TABLE = (Path(__file__).parents[2] / "lib/ir/ops.def").read_text()
OPS = re.findall(r"^\d+ (\w+)", OPS_TABLE, re.M)
COMMON_OPS = ("fadd fmul.precise iadd load store extract construct constant if loop scope switch "
              "exit continue repeat return variable function call deref_member deref_array "
              "deref_cast deref_pointer_as_array select spec_constant entry_point").split()
SHADERS = ["""\
#include "a.h"
cbuffer Scene { float4x4 view; float4 tints[3]; int count; }
Texture2D photo; SamplerState smooth;
float4 shade(float2 uv) { if (uv.x > 1) return 0; return photo.Sample(smooth, uv); }
float4 main(float2 uv : TEXCOORD) : SV_Target {
  float4 sum = 0;
  for (int i = 0; i < count; i++)
    switch (i) { case 1: continue; default: sum += shade(uv * i) * tints[i]; }
  return mul(view, sum);
}""", "float4 main(float4 c : COLOR) : SV_Target { float2 cut = c; return saturate(c); }", "float4"]
COMPUTE = """RWStructuredBuffer<uint> data; [[vk::constant_id(0)]] const uint n = 2;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { data[i] += n; }"""
DESCRIPTIONS = [json.dumps(each) for each in (
    {"extends": "vulkan"}, {"backend": "interpreter"}, {"backend": "binary"},
    {"extends": "vulkan", "first-passes": ["meddle"], "passes": ["meddle"]},
    {"extends": "vulkan", "passes": ["meddle", "inline", "meddle"], "backend": "text"},
    {"frontend": "meddle", "backend": "meddle"})]
# No text is a path outside the current folder, or the address of anything.
TEXTS = ["", "main", "a.hlsl", "a.h", "a.uir", "data", "Scene", "count", "tints[1]", "photo",
         "é" * 300, "ps_6_0", "cs_6_0", "vulkan", "hlsl", "spirv", "text", "binary", "meddle",
         "interpreter", "inline", "spirv.target-env", "0:0", "-1", "1,2", "workgroup", "none", "{}",
         "%s%n", "resource:///none.hlsl", *SHADERS]
BY_PARAMETER = {
    "op": COMMON_OPS * 8 + OPS,
    "json": DESCRIPTIONS,
    "manifest": ["batch.json"],
    "serializer": ["text", "binary", "meddle"],
    "frontend": ["hlsl", "meddle", "spirv"],
    "name": "a b value parent source target values index f32 f32x4 u32 i32 bool sampler".split(),
}
NUMBERS = [0, 0, 1, 1, 2, 3, 4, 16, 255, 1000, 2**16, 2**31 - 1, 2**32 - 1, 2**63 - 1, -1]
REALS = [0., 1., -.5, 1e300, float("nan"), float("inf")]
Tag = _gi.TypeTag


class Meddler(GObject.Object, Umber.Frontend, Umber.Pass, Umber.Backend, Umber.Serializer):
    """Goes on with the random calls, in mid-compile."""

    def work(self, context):
        caller.meddle(context)
        return caller.random.random() < .95

    do_translate = do_run = do_emit = do_read = do_write = work


def list_functions():
    for info in _gi.Repository.get_default().get_infos("Umber"):
        if isinstance(info, _gi.FunctionInfo):
            yield None, info
        elif isinstance(info, (_gi.ObjectInfo, _gi.InterfaceInfo, _gi.StructInfo)):
            yield from ((getattr(Umber, info.get_name()), each) for each in info.get_methods())


def is_huge(thing):
    """Converting such an image again and again would take minutes."""
    return isinstance(thing, Umber.Image) and 2**20 < (
        thing.get_width() * thing.get_height() * thing.get_depth() * thing.get_n_layers())


class Caller:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = list(list_functions())
        self.ir_functions = [each for each in self.functions
                             if each[0] and each[0].__name__.startswith(("Ir", "TypeCache"))]
        self.classes = sorted({owner for owner, _ in self.functions
                               if owner and issubclass(owner, GObject.Object)}, key=str)
        self.pool = collections.defaultdict(lambda: collections.deque(maxlen=200))
        self.near = {}
        self.tally = collections.Counter()
        self.called = set()
        self.finished = set()
        self.depth = self.pending = 0

    def keep(self, thing):
        if isinstance(thing, (list, tuple)):
            for each in thing[:40]:
                self.keep(each)
        elif isinstance(thing, (GObject.Object, GLib.Bytes, GLib.Variant)) and not is_huge(thing):
            for kind in type(thing).__mro__:
                self.pool[kind].append(thing)
                if kind in self.near:
                    self.near[kind].append(thing)

    def focus(self, module):
        """Most calls go to one module, or they would never get past their first check."""
        self.near = {kind: [] for kind in (Umber.Module, Umber.TypeCache, Umber.IrValue,
                                           Umber.IrRegion, Umber.IrType, Umber.IrBuilder)}
        self.keep([module, module.get_type_cache(), module.get_root_region()])
        for value in module.get_root_region().walk():
            self.keep([value, value.get_value_type(), value.get_regions()])

    def choose_object(self, kind):
        choice = self.random.choice
        if self.near.get(kind) and self.random.random() < .9:
            return choice(self.near[kind])
        if self.pool[kind] and self.random.random() < .97:
            return choice(self.pool[kind])
        return kind() if kind in self.classes and not kind.__gtype__.is_abstract() else None

    def make_interface(self, info):
        choice, name = self.random.choice, info.get_name()
        if name == "AsyncReadyCallback":
            return self.finish
        if isinstance(info, _gi.CallbackInfo):
            return self.call_back
        kind = getattr(sys.modules[f"gi.repository.{info.get_namespace()}"], name)
        if isinstance(info, _gi.EnumInfo):
            return kind(choice(info.get_values()).get_value())
        if kind is Gio.Cancellable:
            cancellable = Gio.Cancellable()
            timer = threading.Timer(choice([0, .001, .1]), cancellable.cancel)
            timer.daemon = True
            timer.start()
            return cancellable
        if name == "Value":
            other = choice([None, True, 1, choice(NUMBERS), choice(REALS), choice(TEXTS), {},
                            Umber.Scope.DEVICE, self.choose_object(GObject.Object)])
            return choice([other, choice([0, 1, 2]), *[self.choose_object(Umber.IrValue)] * 3])
        if kind is Umber.IrValue and self.random.random() < .2:
            return Umber.literal(choice([0, 1, 2, -1, 2**31 - 1, choice(REALS), choice(TEXTS)]))
        return self.choose_object(kind)

    def make(self, kind, name):
        choice, tag = self.random.choice, kind.get_tag()
        if tag == Tag.INTERFACE:
            return self.make_interface(kind.get_interface())
        if tag in (Tag.UTF8, Tag.FILENAME):
            return choice(choice([TEXTS, *[BY_PARAMETER.get(name, TEXTS)] * 3]))
        if tag == Tag.ARRAY and kind.get_param_type(0).get_tag() == Tag.UINT8:
            return self.random.randbytes(choice([0, 4, 256]))
        if tag in (Tag.ARRAY, Tag.GLIST):
            return [self.make(kind.get_param_type(0), name)
                    for _ in range(choice([0, 1, 1, 2, 2, 3, 5]))]
        if tag == Tag.GTYPE:
            return choice([Meddler, GObject.Object, Umber.Pass, Umber.Module, int])
        by_tag = {Tag.BOOLEAN: [True, False], Tag.DOUBLE: REALS, Tag.FLOAT: REALS}
        return choice(by_tag.get(tag, NUMBERS))

    def make_arguments(self, info):
        parameters = info.get_arguments()
        hidden = {index for each in parameters for index in (
            each.get_type().get_array_length(), each.get_destroy(), each.get_closure()
            if each.get_type().get_tag() == Tag.INTERFACE else -1)}
        # Without a cancellable, a shader that loops for ever would do so.
        return [None if each.may_be_null() and each.get_name() != "cancellable"
                and self.random.random() < .2 else self.make(each.get_type(), each.get_name())
                for i, each in enumerate(parameters)
                if i not in hidden and each.get_direction() != _gi.Direction.OUT]

    def attempt(self, function, *arguments):
        try:
            answer = function(*arguments)
        except (GLib.Error, TypeError, OverflowError, ValueError):
            self.tally["refused"] += 1
            return None
        self.tally["answered"] += 1
        self.keep(answer)
        return answer

    def call(self, owner, info):
        name = info.get_name_unescaped()
        self.called.add((owner, name))
        arguments = self.make_arguments(info)
        if info.get_flags() & _gi.FunctionInfoFlags.IS_METHOD:
            arguments.insert(0, self.choose_object(owner))
        if name == "add_feature":
            # Under a bundled feature's name it would replace what the steps below rely on.
            arguments[1] = self.random.choice(["", "a", "meddle", "é" * 300])
        if name.endswith("_finish"):
            # GIO allows a task to be finished only once.
            if (name, *arguments) in self.finished:
                return
            self.finished.add((name, *arguments))
        if "-v" in sys.argv:
            print(owner, name, [str(each)[:70] for each in arguments], file=sys.stderr, flush=True)
        self.attempt(getattr(owner or Umber, info.get_name()), *arguments)

    def touch_property(self):
        thing = self.choose_object(self.random.choice(self.classes))
        for each in thing.list_properties() if thing is not None else []:
            if each.flags & GObject.ParamFlags.READABLE:
                self.attempt(thing.get_property, each.name)
            if each.name in ("entry", "profile") and self.random.random() < .1:
                self.attempt(thing.set_property, each.name, self.random.choice(TEXTS))

    def steps(self, count, functions=None):
        if self.depth < 3:
            self.depth += 1
            for _ in range(count):
                self.call(*self.random.choice(functions or self.functions))
            self.depth -= 1

    def call_back(self, *_):
        self.steps(3)
        return self.random.choice([None, GLib.Bytes(b""), GLib.Bytes(b""), GLib.Bytes(b"#error")])

    def finish(self, source, result, *_):
        self.keep([source, result])

    def meddle(self, context):
        self.keep([context, context.get_request()])
        self.focus(context.get_module())
        self.steps(3, [each for each in self.functions if each[0] is Umber.Context])
        self.steps(3, [each for each in self.functions if each[0] is Umber.Request])
        self.steps(self.random.choice([0, 5, 30]), self.ir_functions)

    def new_request(self):
        if self.random.random() < .3:
            request = make_request(COMPUTE)
            request.props.profile = "cs_6_0"
        else:
            request = make_request(self.random.choice(SHADERS))
        if self.random.random() < .3:
            request.set_include_resolver(self.call_back)
        self.keep(request)
        return request

    def compile(self):
        pipeline = self.attempt(Umber.Pipeline.new_from_json, self.random.choice(DESCRIPTIONS))
        if pipeline is None:
            return
        if self.random.random() < .5:
            self.use(self.attempt(pipeline.compile, self.new_request(), None))
            return

        def done(_, result):
            self.pending -= 1
            self.use(self.attempt(pipeline.compile_finish, result))

        self.pending += 1
        pipeline.compile_async(self.new_request(), None, done)

    def use(self, result):
        if result is not None:
            self.keep(list(result.get_diagnostics()))
            self.attempt(result.get_reflection)
            self.attempt(result.create_executable, None)

    def edit_and_compile(self, texts, pipelines):
        """Whatever the validator lets through, the passes and back ends must take."""
        module = parse(self.random.choice(texts))
        self.focus(module)
        for _ in range(8):
            self.steps(12, self.ir_functions)
            stored = self.attempt(module.serialize, "binary")
            if stored is None:
                return
            self.tally["valid after edits"] += 1
            request = Umber.Request.new_for_bytes("a.uib", stored)
            self.use(self.attempt(self.random.choice(pipelines).compile, request, None))

    def run(self, count):
        Path("a.h").touch()
        Path("a.hlsl").write_text(SHADERS[1])
        Path("batch.json").write_text(json.dumps({"shaders": [
            {"source": "a.hlsl", "profile": "ps_6_0", "defines": {"N": [0, 1]}}]}))
        pipelines = [Umber.Pipeline.new_from_json(each) for each in DESCRIPTIONS[:2]]
        texts = [Umber.Pipeline.new_from_json(json.dumps({**more, "backend": "text"}))
                 .compile(make_request(shader), None).get_code().get_data().decode()
                 for shader in SHADERS[:2] for more in ({}, {"extends": "vulkan"})]
        Umber.Registry.get_default().add_feature("meddle", None, Meddler, Umber.FeatureFlags.NONE)
        self.keep([GLib.Bytes(each.encode()) for each in ("", *SHADERS, *texts)])

        while self.tally["answered"] + self.tally["refused"] < count or self.pending:
            if self.tally["answered"] + self.tally["refused"] < count:
                self.compile()
                self.steps(100)
                self.touch_property()
                self.edit_and_compile(texts, pipelines)
            while GLib.MainContext.default().iteration(False):
                self.steps(5, self.ir_functions)
            if self.random.random() < .05:
                self.pool[self.random.choice(self.classes)].clear()

        missed = [f"{owner} {info.get_name()}" for owner, info in self.functions
                  if (owner, info.get_name_unescaped()) not in self.called]
        print(json.dumps({**self.tally, "functions": len(self.functions), "missed": missed}))


caller = Caller(int(sys.argv[1]))
caller.run(int(sys.argv[2]))
