"""Runs compilers, and takes their costs. A run counts only if it left all of its SPIR-V."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

from compilers import Command, Compiler
from corpus import Shader

SPIRV_MAGIC = (0x07230203).to_bytes(4, "little")
SPIRV_HEADER_SIZE = 20


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Cost:
    """In seconds. CPU time is user and system time together."""

    cpu: float = 0
    wall: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu + other.cpu, self.wall + other.wall)


@contextmanager
def empty_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="umber-benchmark-") as name:
        yield Path(name)


def run(command: Command, folder: Path) -> Cost:
    environment = {key: value for key, value in os.environ.items()
                   if key not in ("UMBER_DEBUG", "UMBER_SKIP")}
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0), (os.POSIX_SPAWN_DUP2, 1, 2)]

    # Not subprocess, whose own work would show in the time of a small compile.
    with chdir(folder):
        start = time.perf_counter()
        process = os.posix_spawnp(command.words[0], command.words, environment,
                                  file_actions=silence)
        _, status, usage = os.wait4(process, 0)
        cost = Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start)

    if status != 0:
        raise Failure(f"{command.words[0]} ended with status {os.waitstatus_to_exitcode(status)}")
    for name in command.outputs:
        code = (folder / name).read_bytes() if (folder / name).is_file() else b""
        if not code.startswith(SPIRV_MAGIC) or len(code) <= SPIRV_HEADER_SIZE:
            raise Failure(f"{command.words[0]} left no SPIR-V in {name}")
    return cost


def in_one_process(compiler: Compiler, shaders: list[Shader]) -> Cost:
    with empty_folder() as folder:
        return run(compiler.compile_all(shaders, folder), folder)


def in_a_process_each(compiler: Compiler, shaders: list[Shader]) -> Cost:
    with empty_folder() as folder:
        return sum((run(compiler.compile_one(shader, f"{i}.spv"), folder)
                    for i, shader in enumerate(shaders)), Cost())


def peak_memory(compiler: Compiler, shader: Shader) -> int | None:
    """In bytes, or None if the shader does not compile.

    A child's peak starts at its parent's size, so the parent is GNU time, which is small.
    """
    command = compiler.compile_one(shader, "out.spv")
    watched = Command(["time", "-f", "%M", "-o", "peak", *command.words], command.outputs)
    with empty_folder() as folder:
        try:
            run(watched, folder)
        except Failure:
            return None
        return int((folder / "peak").read_text()) * 1024
