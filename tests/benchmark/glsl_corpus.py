#!/usr/bin/env python3
"""Compiles every vertex, pixel and compute shader of some folders to GLSL, and has glslangValidator
judge each result. It fails if one is turned down, or if Umber fails in any way but by naming a
limit of the language. A shader that does not compile for Vulkan either is only counted."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from corpus import STAGES, find_shaders

BATCH = 200  # files for one glslangValidator, which takes long to start
PIPELINES = {"glsl": "gl", "essl": "gles"}
ERROR = re.compile(r"error: (?:at byte \d+: )?(.*)")
LIMIT = re.compile(r"(.*?) (?:is in no version of|needs GLSL).*")


@dataclass(frozen=True)
class Source:
    path: Path
    stage: str
    language: str
    flags: tuple[str, ...] = ()


@dataclass
class Tally:
    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)


def find_sources(folder: Path) -> list[Source]:
    hlsl = {shader.path: shader for shader in find_shaders(folder)}
    sources = [Source(path, shader.stage, "HLSL", ("-T", shader.profile))
               for path, shader in hlsl.items()]
    for stage in STAGES.values():
        sources += [Source(path, stage, "GLSL")
                    for path in sorted(folder.resolve().rglob(f"*.{stage}")) if path not in hlsl]
        sources += [Source(path, stage, "SPIR-V")
                    for path in sorted(folder.resolve().rglob(f"*.{stage}.spv"))]
    return sources


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def compile_source(umber: list[str], target: list[str], source: Source, output: Path,
                   tally: Tally) -> bool:
    command = [*umber, str(source.path), *source.flags, "-o", str(output)]
    result = run(*command, *target)
    if result.returncode == 0:
        return True

    limits = [LIMIT.fullmatch(message) for message in ERROR.findall(result.stderr)]
    if result.returncode == 1 and limits and all(limits):
        tally.outcomes[source.language, "refused"] += 1
        tally.causes.update({limit[1] for limit in limits if limit})
    elif result.returncode == 1 and run(*command).returncode == 1:
        tally.outcomes[source.language, "not compiled for Vulkan either"] += 1
    else:
        tally.outcomes[source.language, "failed"] += 1
        tally.faults.append(f"{source.path}: status {result.returncode}\n{result.stderr}")
    return False


def validate(written: dict[Path, Source], tally: Tally) -> None:
    paths = list(written)
    for first in range(0, len(paths), BATCH):
        batch = paths[first:first + BATCH]
        all_pass = run("glslangValidator", *batch).returncode == 0
        for path in batch:
            result = None if all_pass else run("glslangValidator", path)
            is_valid = result is None or result.returncode == 0
            tally.outcomes[written[path].language, "accepted" if is_valid else "invalid"] += 1
            if result is not None and not is_valid:
                tally.faults.append(f"{written[path].path}\n{result.stdout}")


def measure(umber: list[str], sources: list[Source], name: str) -> Tally:
    target, version, *options = name.split(":")
    flags = ["--pipeline", PIPELINES[target]]
    for option in (f"version={version}", *options):
        flags += ["--set", f"{target}.{option}"]
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder:
        outputs = {Path(folder, f"{i}.{source.stage}"): source for i, source in enumerate(sources)}
        validate({output: source for output, source in outputs.items()
                  if compile_source(umber, flags, source, output, tally)}, tally)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--umber", default="build/tools/umber")
    parser.add_argument("--targets", nargs="+", default=["glsl:460", "essl:320"],
                        help="TARGET:VERSION[:OPTION=VALUE...]")
    parser.add_argument("--languages", nargs="+", default=["HLSL", "GLSL", "SPIR-V"])
    parser.add_argument("--unoptimized", action="store_true")
    arguments = parser.parse_args()

    umber = [arguments.umber, "compile", "-O0" if arguments.unoptimized else "-O"]
    has_faults = False
    for folder in arguments.folders:
        sources = [source for source in find_sources(folder)
                   if source.language in arguments.languages]
        for name in arguments.targets:
            tally = measure(umber, sources, name)
            print(f"{folder}, {name}: {len(sources)} shaders")
            for (language, outcome), count in sorted(tally.outcomes.items()):
                print(f"{count:6} {language} {outcome}")
            for cause, count in tally.causes.most_common():
                print(f"{count:10} {cause}")
            print(*tally.faults, sep="\n", flush=True)
            has_faults |= bool(tally.faults) or not sources
    return int(has_faults)


if __name__ == "__main__":
    sys.exit(main())
