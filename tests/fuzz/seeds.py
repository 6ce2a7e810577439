"""The first inputs of each target: the repository's own tests, and what Umber makes of them."""

import ast
import json
import re
import subprocess
import tempfile
from itertools import cycle
from pathlib import Path

from dictionaries import ROOT, list_options, list_passes

TESTS = ROOT / "tests"

# Each seed goes to SPIR-V, and to the next of these.
OTHER_ROUTES = ["optimize=false reflect", "target=glsl", "target=amdgpu", "target=interpreter",
                "target=essl", "target=ptx", "target=text", "target=binary optimize=false"]

# A short stand-in for the execution tests' put.hlsli, so that most changes hit the case itself.
PUT = """RWStructuredBuffer<uint> results; static uint n_results;
template<typename T> T hide(T v) { return results[0] ? (T)0 : v; }
template<typename T> void put(T v) { results[n_results++] = any(v); }
"""


def strip_comments(text, mark):
    text = re.sub(rf"(?:^| +){mark}.*", "", text, flags=re.M)
    return re.sub(r"^\s+", "", text, flags=re.M)


def c_strings(path):
    """Its string literals, with neighbours joined."""
    for run in re.findall(r'(?:"(?:[^"\\\n]|\\.)*"\s*)+', path.read_text()):
        try:
            yield ast.literal_eval(f"({run})")
        except SyntaxError:
            pass


def with_includes(path):
    text = re.sub(r"\bput[234]\(", "put(", path.read_text()).replace('#include "put.hlsli"', PUT)
    text = strip_comments(text, "//")
    for name in re.findall(r'#include "(.*)"', text):
        if (path.parent / name).exists():
            text += f"//// {name}\n{with_includes(path.parent / name)}"
    return text


def hlsl_sources():
    for path in sorted(TESTS.rglob("*.hlsl")):
        whole = path.read_text(errors="replace")
        _, *pieces = re.split(r"^//--- [^:\n]+: (.*)\n", whole, flags=re.M)
        for words, text in zip(pieces[::2], pieces[1::2]):
            route = "profile=" + words.replace("--set ", "").replace("-E ", "entry=")
            yield route, strip_comments(text, "//")
            if "// error" in text:
                yield route, strip_comments(re.sub(r".*// error.*", "", text), "//")
        if pieces or "findings" in path.parts:
            continue

        text = with_includes(path)
        options = " ".join(re.findall(r"^//! option (\S+)", whole, re.M))
        for name in sorted({*re.findall(r"\b(main|[vhdgpam]s)\(", text)}) or [None]:
            stage = name if name != "main" else "cs" if "numthreads" in text else "ps"
            entry = f"profile={stage}_6_6 entry={name}" if name else "profile=lib_6_6"
            yield f"{entry} {options}".strip(), text


def hlsl_seeds(umber):
    yield from hlsl_sources()
    headers = '//// plain.h\nplain\n//// once.h\n#pragma once\n//// self.h\n#include "self.h"\n'
    for text in c_strings(TESTS / "preprocess/cases.c"):
        if "#" in text:
            yield "hlsl.preprocess-only=true", f"{text}\n{headers * ('include' in text)}"


def text_sources():
    for path in sorted(TESTS.rglob("*.uir")):
        if "findings" in path.parts:
            continue
        text = path.read_text().partition("\n--- ")[0]
        passes = re.findall(r"[\w-]+", "".join(re.findall(r"^run: (.*)", text, re.M)))
        route = " ".join(f"first-pass={name}" for name in passes)
        yield route, strip_comments(re.sub(r"^\w+: .*", "", text, flags=re.M), "#")


def translate(umber, sources, extension, target):
    """What the sources compile to without optimizing, in one batch."""
    with tempfile.TemporaryDirectory() as name:
        folder, shaders = Path(name), []
        for number, (route, text) in enumerate(sources):
            words = dict(word.split("=", 1) for word in route.split() if "=" in word)
            main, *files = re.split(r"^//// (.*)\n", text, flags=re.M)
            for file, contents in [(f"{number}.{extension}", main), *zip(files[::2], files[1::2])]:
                (folder / file).write_text(contents)
            shaders.append({
                "source": f"{number}.{extension}", "output": f"{number}.out",
                **{key: words[key] for key in ("profile", "entry") if key in words},
                "set": {"hlsl.enable-16bit-types": "hlsl.enable-16bit-types" in words}})

        manifest = {"target": target, "optimize": False, "shaders": shaders}
        (folder / "all.json").write_text(json.dumps(manifest))
        subprocess.run([umber, "batch", "-j1", "--no-cache", folder / "all.json"],
                       capture_output=True)
        return [path.read_bytes() for path in sorted(folder.glob("*.out"))]


def compile_all(umber, target):
    for sources, extension in ((hlsl_sources(), "hlsl"), (text_sources(), "uir")):
        yield from (("", code) for code in translate(umber, sources, extension, target))


def text_seeds(umber):
    yield from text_sources()
    yield from (("", code) for code in translate(umber, hlsl_sources(), "hlsl", "text"))


def binary_seeds(umber):
    yield from compile_all(umber, "binary")
    yield from (("", path.read_bytes()) for path in sorted(TESTS.glob("binary/*/*.uib")))


def spirv_seeds(umber):
    yield from compile_all(umber, "spirv")
    frame = (TESTS / "spirv-frontend/frame.spvasm").read_text()
    for path in sorted(TESTS.glob("spirv-frontend/cases/*.spvasm")):
        text = path.read_text()
        if "OpEntryPoint" not in text:
            declarations, _, body = text.rpartition("; BODY\n")
            text = frame.replace("; DECLARATIONS\n", declarations).replace("; BODY\n", body)
        yield "", subprocess.run(["spirv-as", "--target-env", "spv1.3", "-o", "-", "-"],
                                 input=text.encode(), capture_output=True).stdout


def json_seeds(umber):
    documents = [json.loads(path.read_text()) for path in ROOT.glob("data/pipelines/*.json")]
    documents += [{"extends": "vulkan", "passes": [name]} for name in list_passes(umber)]
    documents += [{"extends": "vulkan", "set": {key: json.loads(values[0]) if values[0] == "true"
                                                else values[0]}}
                  for key, values in list_options(umber)]

    # The objects that the docs show and the batch's tests spell out, with files that exist here.
    for path in (ROOT / "docs").glob("*.md"):
        for text in re.findall(r"```json\n(.*?)```", path.read_text(), re.S):
            documents += [json.loads(text)] if re.search('"(shaders|backend)"', text) else []
    shader = {"source": "a.hlsl", "profile": "cs_6_0"}
    for path in sorted(TESTS.glob("batch/test-*.py")):
        for node in ast.walk(ast.parse(path.read_text().replace("**SHADER, ", ""))):
            try:
                keys = ast.literal_eval(node) if isinstance(node, ast.Dict) else None
            except ValueError:
                continue
            if keys:
                documents += [{"shaders": [shader], **keys}, {"shaders": [{**shader, **keys}]}]

    for document in documents:
        text = json.dumps(document, indent=0, default=repr)
        yield None, re.sub(r"(sky|lit)\.hlsl", "a.hlsl", text).replace("post/", "src/")


def make_seeds(umber, target):
    """Whole inputs."""
    others = cycle(OTHER_ROUTES)
    mark = {"text": "#", "spirv": ";"}.get(target, "//")
    for route, body in globals()[f"{target}_seeds"](umber):
        data = body if isinstance(body, bytes) else body.encode()
        for more in [""] if route is None else ["", next(others)]:
            yield " ".join(f"{mark} {route or ''} {more}".split()).encode() + b"\n" + data
    for path in sorted(TESTS.glob(f"fuzz/findings/{target}/*")):
        yield path.read_bytes()
