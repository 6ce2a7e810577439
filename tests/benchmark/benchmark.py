#!/usr/bin/env python3
"""Times Umber beside glslc -O on a folder of HLSL shaders. docs/performance.md has the method."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

import measure
from compilers import Compiler, Glslc, Umber
from corpus import Shader, find_shaders

MODES = {"one process": measure.in_one_process, "a process each": measure.in_a_process_each}


@dataclass(frozen=True)
class Row:
    name: str
    unit: str
    umber: float
    glslc: float


@dataclass(frozen=True)
class Report:
    machine: str
    versions: list[str]
    found: int
    refused: dict[str, list[str]]
    timed: int
    repetitions: int
    rows: list[Row]


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores, "
            f"load {os.getloadavg()[0]:.1f} at the start")


def version_of(program: str) -> str:
    output = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return output.partition("\n")[0]


def time_modes(compilers: list[Compiler], shaders: list[Shader], repetitions: int) -> list[Row]:
    rows = []
    for mode, time_once in MODES.items():
        # The two take turns, so that a change in the machine's load meets both.
        turns = [[time_once(compiler, shaders) for compiler in compilers]
                 for _ in range(repetitions)]
        for label, clock in (("CPU", "cpu"), ("wall", "wall")):
            umber, glslc = (median(getattr(cost, clock) for cost in costs) * 1000 / len(shaders)
                            for costs in zip(*turns))
            rows.append(Row(f"{mode}, {label} time", "ms a shader", umber, glslc))
    return rows


def compare(folder: Path, umber: str, glslc: str, repetitions: int) -> Report:
    machine = describe_machine()
    compilers: list[Compiler] = [Umber(umber), Glslc(glslc)]
    found = find_shaders(folder)
    if not found:
        raise measure.Failure(f"{folder} has no shader with a name like a.frag or BlurCS.hlsl")

    # This also tells which shaders compile, and warms the file cache.
    peaks = [{shader: peak for shader in found if (peak := measure.peak_memory(compiler, shader))}
             for compiler in compilers]
    shaders = [shader for shader in found if all(shader in each for each in peaks)]
    if not shaders:
        raise measure.Failure(f"no shader compiles with both: of {len(found)}, umber takes "
                              f"{len(peaks[0])} and glslc {len(peaks[1])}")

    rows = time_modes(compilers, shaders, repetitions)
    ours, theirs = ([each[shader] / 1e6 for shader in shaders] for each in peaks)
    rows.append(Row("peak memory, median shader", "MB", median(ours), median(theirs)))
    rows.append(Row("peak memory, worst shader", "MB", max(ours), max(theirs)))

    refused = {compiler.name: [str(shader.path.relative_to(folder.resolve()))
                               for shader in found if shader not in each]
               for compiler, each in zip(compilers, peaks)}
    return Report(machine, [version_of(umber), version_of(glslc)], len(found), refused,
                  len(shaders), repetitions, rows)


def print_report(report: Report) -> None:
    refusals = ", ".join(f"{name} refuses {len(paths)}" for name, paths in report.refused.items())
    print(f"{report.machine}\n{'; '.join(report.versions)}")
    print(f"{report.timed} of {report.found} shaders ({refusals}), "
          f"medians of {report.repetitions} runs\n")
    print(f"{'':42}{'umber':>9}{'glslc':>9}{'ratio':>8}")
    for row in report.rows:
        print(f"{row.name:29}{row.unit:13}{row.umber:9.3f}{row.glslc:9.3f}"
              f"{row.glslc / row.umber:8.1f}")


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"cannot run {name}")
    return os.path.abspath(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for vertex, pixel and compute shaders")
    parser.add_argument("glslc", type=program, help="the path of glslc")
    parser.add_argument("--umber", type=program, metavar="PATH",
                        default=str(Path(__file__).resolve().parents[2] / "build/tools/umber"))
    parser.add_argument("--repetitions", type=int, default=5, metavar="N", help="5 by default")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the report there")
    options = parser.parse_args()
    if options.repetitions < 1:
        parser.error("--repetitions must be at least 1")

    try:
        report = compare(options.folder, options.umber, options.glslc, options.repetitions)
        print_report(report)
        if options.json:
            options.json.write_text(json.dumps(asdict(report), indent=2) + "\n", encoding="utf-8")
    except (measure.Failure, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
