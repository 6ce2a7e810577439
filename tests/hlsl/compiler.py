"""Compiles HLSL with the command, and checks what holds of every compile."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

DIAGNOSTIC = re.compile(r"^shader\.hlsl(?::(\d+):\d+)?: (error|warning|note): (.*)$", re.M)


@dataclass
class Outcome:
    diagnostics: list  # of (line or 0, severity, message)
    reflection: dict  # None if the shader was refused
    disassembly: str
    messages: str


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace",
                          timeout=120)


def compile_text(text, profile, options=(), disassemble=False):
    """Either there is an error and no output, or the output is valid SPIR-V."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shader.hlsl").write_text(text)
        done = run(os.environ["UMBER"], "compile", "shader.hlsl", "-T", profile, "-o", "out.spv",
                   "--reflect", "out.json", *options, cwd=folder)
        diagnostics = [(int(line or 0), severity, message)
                       for line, severity, message in DIAGNOSTIC.findall(done.stderr)]
        refused = any(severity == "error" for _, severity, _ in diagnostics)

        assert done.returncode == int(refused), f"status {done.returncode}: {done.stderr}"
        assert not re.search("Sanitizer|runtime error|invalid IR", done.stderr), done.stderr
        assert Path(folder, "out.spv").exists() != refused
        if refused:
            return Outcome(diagnostics, None, "", done.stderr)

        messages = done.stderr
        packed = any(re.search("layout=(dx|scalar)", option) for option in options)
        packed |= "[-Wvector-straddle]" in messages
        done = run("spirv-val", "--target-env", "vulkan1.2", *["--scalar-block-layout"] * packed,
                   "out.spv", cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
        disassembly = run("spirv-dis", "out.spv", cwd=folder).stdout if disassemble else ""
        return Outcome(diagnostics, json.loads(Path(folder, "out.json").read_text()), disassembly,
                       messages)
