"""The words that mutations put into inputs, from Umber's own tables.

A dictionary is a list of families of words that may stand for one another. The first is that of
routes, and the second that of numbers.
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

NUMBERS = """0 0 0 1 1 1 2 2 3 3 4 5 7 8 16 31 32 33 63 64 65 255 256 1024 4096 65535 65536 1000000
    1073741824 2147483647 2147483648 4294967295 4294967296 18446744073709551615 -1 -2147483648
    0u 1u 2u 4u 32u 4294967295u 0.0 1.0 0.5 1e38 1e-45 1e400""".split()

# How often a route turns to each. Making native code takes a hundred times as long as the others.
TARGETS = {"spirv": 30, "glsl": 12, "essl": 12, "ptx": 12, "amdgpu": 12, "interpreter": 10,
           "text": 6, "binary": 6, "cpu": 1}
STAGES = "vs ps cs gs hs ds as ms lib".split()
PROFILES = [f"{stage}_6_6" for stage in STAGES] + ["ps_6_0", "cs_6_9"]
LIST_ITEMS = {"binding-shifts": "t:10:all", "register-bindings": "t0:0:1:2", "warnings": "all",
              "heap-bindings": "resource:1:2", "extensions": "KHR", "entry-point-name": "other"}


def inspect(umber, *names):
    done = subprocess.run([umber, "inspect", "--json", *names], capture_output=True, check=True)
    return json.loads(done.stdout)["features"]


def list_options(umber):
    """Each as FEATURE.KEY, with some values for it."""
    for name in sorted({feature["name"] for feature in inspect(umber)}):
        for option in (each for feature in inspect(umber, name) for each in feature["options"]):
            usual = {"boolean": ["true"], "integer": ["1", "2147483647"]}.get(option["type"])
            values = option.get("values") or usual or [LIST_ITEMS.get(option["name"], "x")]
            yield f"{name}.{option['name']}", values[:8]


def list_passes(umber):
    return [feature["name"] for feature in inspect(umber) if feature["kind"] == "pass"]


def route_words(umber, target):
    words = [f"target={name}" for name, weight in TARGETS.items() for _ in range(2 * weight)]
    words += ["optimize=false"] * 30 + ["reflect"] * 8
    words += [f"{place}={name}" for name in list_passes(umber) for place in ("pass", "first-pass")]
    words += [f"pass=specialize specialize={key}={value}" for key in "01" for value in (0, 3, -1)]
    words += [f"{key}={value}" for key, values in list_options(umber) for value in values
              if target == "hlsl" or not key.startswith("hlsl.")]
    if target == "hlsl":
        words += [f"profile={profile}" for profile in PROFILES] * 2 + ["define=A=1"]
    return words


def quoted_words(path):
    return sorted({*re.findall(r'"([A-Za-z_][\w-]*)"', path.read_text())})


def hlsl_families():
    scalars = "bool int uint float half double int64_t uint16_t min16float".split()
    shapes = ["", "", "1", "2", "3", "4", "1x1", "1x3", "3x1", "2x2", "2x3", "4x4"]
    yield from (quoted_words(path) for path in (ROOT / "plugins/frontends/hlsl").rglob("*.c"))
    yield from ([scalar + shape for scalar in scalars] for shape in shapes)
    yield from ([scalar + shape for shape in shapes] for scalar in scalars)
    yield "+ - * / % << >> & | ^ && || < <= > == != ,".split()
    yield "= += *= /= <<= |= ^=".split()
    yield "x y w xy yx xx xyz xyzw wzyx rgb _m00 _11_22".split()
    yield ".x .xx .yx .xyz ._m00 [0] [1] [5] [-1] [] [2][2] ++ -- ()".split()
    yield "- ! ~ ++ (int) (bool) (float2) (uint64_t) (float2x2) (void)".split()
    yield "static const groupshared in out inout uniform precise row_major nointerpolation".split()
    yield ["break;", "continue;", "return;", "discard;", "if (true)", "while (true)", "else",
           "for (int k = 0; k < 2; k++)", "[unroll] for (int k = 0; k < 2; k++)", "case 1:",
           "default:", "struct E {};", "switch (1)"]
    yield "#define #undef #if #ifdef #elif #else #endif #include #pragma #line # ## ... \\".split()


def text_families():
    ops = re.findall(r"^\d+ (\w+) \((.*?)\)", (ROOT / "lib/ir/ops.def").read_text(), re.M)
    alike = defaultdict(list)
    for name, operands in ops:
        alike[re.sub(r"\w+: ", "", operands)].append(name)
    yield from alike.values()
    yield from ([name for name, _ in ops[start:start + 12]] for start in range(0, len(ops), 6))

    for header in ("umber-enums.h", "umber-attribute.h"):
        text = (ROOT / "lib/ir" / header).read_text()
        for body in re.findall(r"enum[^{;]*\{(.*?)\}", text, re.S):
            names = re.findall(r"^ +(UMBER_\w+)", body, re.M)
            prefix = re.match(r"(\w+_)\w*(?: \1\w*)*$", " ".join(names))[1]
            yield [name.removeprefix(prefix).lower().replace("_", "-") for name in names]

    bases = "bool i8 u8 i16 u16 i32 u32 i64 u64 f16 f32 f64".split()
    shapes = ["", "x2", "x3", "x4", "x2x2", "x3x4"]
    yield from ([base + shape for base in bases] for shape in shapes)
    yield from ([base + shape for shape in shapes] for base in bases)
    yield ["true", "false", "inf", "nan", "undefined<f32>", "undefined<u32>", "undefined<bool>"]
    yield ["f32", "u32", "array<f32>", "array<u32, 2>", "array<f32, 4294967295>", "sampler",
           "image<2d, f32>", "ptr<local, f32>", "ray-query"]
    yield from map(quoted_words, (ROOT / "plugins/serializers/text").glob("*.c"))


def json_families(umber):
    options = dict(list_options(umber))
    yield from map(quoted_words, (ROOT / "data/schemas").glob("*.json"))
    yield from (list_passes(umber), list(TARGETS), PROFILES, list(options), *options.values())
    yield [key.partition(".")[2] for key in options]
    yield [path.stem for path in (ROOT / "data/pipelines").glob("*.json")] + ["base.json"]
    yield ["true", "false", "null", "[]", "{}", '""', "[[]]", "[null]", '{"name": 1}']
    yield "source name entry pipeline permutation extension A".split()
    yield r"* ** ? .. { } {A} \n \u0000 \ud800 \u00e9 \" input.json".split()


def make_dictionary(umber, target):
    families = {"hlsl": hlsl_families(), "text": text_families(), "json": json_families(umber)}
    return [route_words(umber, target), NUMBERS,
            *(family for family in families.get(target, []) if len(family) > 1)]
