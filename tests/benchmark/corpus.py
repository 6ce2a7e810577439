"""Finds the vertex, pixel and compute shaders of a folder by their names."""

import re
from dataclasses import dataclass
from pathlib import Path

STAGES = {"vs": "vert", "ps": "frag", "cs": "comp"}

# a.frag, a.frag.hlsl; BlurCS.hlsl, BlurCS_16.hlsl; a.ps.hlsl, a_ps.hlsl
NAME = re.compile(r"\.(vert|frag|comp)(?:\.hlsl)?$"
                  r"|(VS|PS|CS)(?:_\w+)?\.hlsl$"
                  r"|[._](vs|ps|cs)\.hlsl$")
GLSL = re.compile(rb"^\s*#\s*version\b", re.MULTILINE)


@dataclass(frozen=True)
class Shader:
    path: Path
    stage: str  # vert, frag or comp

    @property
    def profile(self) -> str:
        return next(f"{prefix}_6_6" for prefix, stage in STAGES.items() if stage == self.stage)


def find_shaders(folder: Path) -> list[Shader]:
    shaders = []
    for path in sorted(folder.resolve().rglob("*")):
        match = NAME.search(path.name)
        if match and path.is_file() and not GLSL.search(path.read_bytes()):
            shaders.append(Shader(path, match[1] or STAGES[(match[2] or match[3]).lower()]))
    return shaders
