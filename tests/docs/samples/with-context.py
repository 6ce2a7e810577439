"""Runs a sample, with the imports and the objects that its page takes for granted."""

import json
import struct
import sys
from pathlib import Path

import gi

gi.require_versions({"Umber": "1.0", "Gdk": "4.0"})
from gi.repository import Umber  # noqa: E402

SHADER = """
struct Light { float3 color; };
struct Fog { bool on; };
cbuffer Frame { float time; Light lights[2]; Fog fog; float2x2 turn; };
float4 main() : SV_Target { return float4(lights[1].color, time); }
"""

sample = Path(sys.argv[1]).read_text()
request = Umber.Request.new_for_text("lit.frag.hlsl", SHADER)
result = Umber.Pipeline.new("vulkan").compile(request, None)
context = {"json": json, "struct": struct, "Umber": Umber, "request": request, "result": result,
           "reflection": result.get_reflection(), "width": 4, "height": 4}

# GTK and LLVM are slow to load.
if "Gdk" in sample:
    from gi.repository import Gdk

    executable = Umber.Pipeline.new("cpu").compile(request, None).create_executable(None)
    executable.set_uniform("time", [1])
    context.update(Gdk=Gdk, executable=executable)

exec(sample, context)
