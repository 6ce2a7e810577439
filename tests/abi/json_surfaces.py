"""The keys of what has no schema: from real output, and from the tables that input is held to."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
LIB = Path(__file__).resolve().parents[2] / "lib"

TABLES = {
    "plugin-manifest": ("umber-plugin.c", "manifest_fields"),
    "plugin-manifest.features": ("umber-plugin.c", "feature_fields"),
    "call.request": ("umber-call.c", "request_keys"),
    "call.options": ("umber-call.c", "option_keys"),
}
# A type has the same keys wherever it stands.
TYPES = ("type", "element")
# The keys of these are the user's own words.
OPEN = ("defines",)


def accepted_keys():
    for title, (file, table) in TABLES.items():
        [source] = LIB.rglob(file)
        [rows] = re.findall(rf"(?s) {table}\[\] = (.*?);", source.read_text())
        yield from (f"key {title}.{key}" for key in re.findall(r'\{ "([\w-]+)",', rows))


def keys_of(value, path):
    if isinstance(value, list):
        for each in value:
            yield from keys_of(each, path)
    elif isinstance(value, dict):
        for key, part in value.items():
            yield f"key {path}.{key}"
            if key not in OPEN:
                yield from keys_of(part, "reflected-type" if key in TYPES else f"{path}.{key}")


def written_keys():
    library, pixel = SAMPLES / "library.hlsl", SAMPLES / "pixel.hlsl"
    reflect = ["-o", "code", "--reflect", "reflection"]
    batch = ["batch", SAMPLES / "shaders.json", "--no-cache", "--output-dir", "."]
    runs = [
        ("reflection", ["compile", library, "-T", "lib_6_3", *reflect,
                        "--set", "spirv.target-env=universal1.5"]),
        ("reflection", ["compile", pixel, "-T", "ps_6_0", "--pipeline", "gl", *reflect]),
        ("report", [*batch, "--shard", "0/2", "--report", "report"]),
        ("index.json", batch),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for output, arguments in runs:
            done = subprocess.run([os.path.abspath(os.environ["UMBER"]), *arguments], cwd=folder,
                                  capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            yield from keys_of(json.loads(Path(folder, output).read_text()), Path(output).stem)
