"""The command lines of the two compilers. Each writes into the folder that it runs in."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from corpus import Shader

TARGET = "vulkan1.2"


@dataclass(frozen=True)
class Command:
    words: list[str]
    outputs: list[str]


class Compiler(Protocol):
    name: str

    def compile_one(self, shader: Shader, output: str) -> Command:
        ...

    def compile_all(self, shaders: list[Shader], folder: Path) -> Command:
        ...


class Umber:
    name = "umber"

    def __init__(self, program: str) -> None:
        self.program = program

    def compile_one(self, shader: Shader, output: str) -> Command:
        return Command([self.program, "compile", "-O", "--set", f"spirv.target-env={TARGET}",
                        "-T", shader.profile, "-o", output, str(shader.path)], [output])

    def compile_all(self, shaders: list[Shader], folder: Path) -> Command:
        entries = [{"source": str(shader.path), "profile": shader.profile, "output": f"{i}.spv"}
                   for i, shader in enumerate(shaders)]
        manifest = {"optimize": True, "set": {"spirv.target-env": TARGET}, "shaders": entries}
        (folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
        return Command([self.program, "batch", "-j", "1", "--no-cache", "manifest.json"],
                       [entry["output"] for entry in entries])


class Glslc:
    name = "glslc"

    def __init__(self, program: str) -> None:
        self.words = [program, "-x", "hlsl", "-O", "-fauto-bind-uniforms", "-fauto-map-locations",
                      f"--target-env={TARGET}", "-c"]

    def compile_one(self, shader: Shader, output: str) -> Command:
        return Command([*self.words, f"-fshader-stage={shader.stage}", str(shader.path),
                        "-o", output], [output])

    def compile_all(self, shaders: list[Shader], folder: Path) -> Command:
        # A stage holds for the files after it. Outputs are named after the sources, so one
        # overwrites another of the same name.
        words = [word for shader in shaders
                 for word in (f"-fshader-stage={shader.stage}", str(shader.path))]
        return Command([*self.words, *words],
                       [shader.path.name.removesuffix(".hlsl") + ".spv" for shader in shaders])
