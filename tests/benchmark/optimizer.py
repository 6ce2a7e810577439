#!/usr/bin/env python3
"""Times Umber beside SPIRV-Tools' optimizer on a folder of SPIR-V modules.

docs/performance.md has the method.
"""

import argparse
import json
import struct
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import measure
import spirv_tools
from benchmark import describe_machine, program
from compilers import Command

# Given modules and the folder that it will run in, a command that writes module N to N.spv.
Optimizer = Callable[[list[Path], Path], Command]

OP_FUNCTION = 54
OPS_OF_LINES = (8, 317)


def outputs_of(modules: list[Path]) -> list[str]:
    return [f"{number}.spv" for number in range(len(modules))]


def with_umber(umber: str, modules: list[Path], folder: Path) -> Command:
    entries = [{"source": str(module), "output": output}
               for module, output in zip(modules, outputs_of(modules))]
    (folder / "manifest.json").write_text(json.dumps({"optimize": True, "shaders": entries}),
                                          encoding="utf-8")
    return Command([umber, "batch", "-j", "1", "--no-cache", "manifest.json"], outputs_of(modules))


def with_spirv_tools(library: Path, validate: bool, modules: list[Path], folder: Path) -> Command:
    return Command([sys.executable, "-I", spirv_tools.__file__, str(library),
                    "validate" if validate else "skip-validation", *map(str, modules)],
                   outputs_of(modules))


def count_instructions(code: bytes) -> int:
    """Those in functions, but for source lines."""
    words = struct.unpack(f"<{len(code) // 4}I", code)
    count, at = 0, measure.SPIRV_HEADER_SIZE // 4
    while at < len(words):
        op = words[at] & 0xffff
        count += (count > 0 or op == OP_FUNCTION) and op not in OPS_OF_LINES
        at += words[at] >> 16
    return count


def survey(optimizer: Optimizer, modules: list[Path]) -> dict[Path, int]:
    """The size of each module that it takes. This also warms the file cache."""
    with measure.empty_folder() as folder:
        command = optimizer(modules, folder)
        subprocess.run(command.words, cwd=folder, capture_output=True)
        return {module: count_instructions((folder / output).read_bytes())
                for module, output in zip(modules, command.outputs) if (folder / output).exists()}


def time_once(optimizer: Optimizer, modules: list[Path]) -> measure.Cost:
    with measure.empty_folder() as folder:
        return measure.run(optimizer(modules, folder), folder)


def compare(optimizers: list[Optimizer], found: list[Path], repetitions: int) -> None:
    print(describe_machine())
    sizes = [survey(optimizer, found) for optimizer in optimizers]
    modules = [module for module in found if all(module in each for each in sizes)]
    counts = f"of {len(found)} modules, umber takes {len(sizes[0])} and SPIRV-Tools {len(sizes[1])}"
    if not modules:
        raise measure.Failure(f"nothing to time: {counts}")

    turns = [[time_once(optimizer, modules) for optimizer in optimizers]
             for _ in range(repetitions)]
    rows = {f"{label} time, ms a module":
            [median(getattr(cost, clock) for cost in costs) * 1000 / len(modules)
             for costs in zip(*turns)] for label, clock in (("CPU", "cpu"), ("wall", "wall"))}
    rows["instructions a module"] = [sum(map(each.__getitem__, modules)) / len(modules)
                                     for each in sizes]

    print(f"{len(modules)} timed: {counts}; medians of {repetitions} runs\n")
    print(f"{'':26}{'umber':>9}{'SPIRV-Tools':>13}{'ratio':>8}")
    for name, (ours, theirs) in rows.items():
        print(f"{name:26}{ours:9.3f}{theirs:13.3f}{theirs / ours:8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .spv files")
    parser.add_argument("library", type=Path, help="the path of libSPIRV-Tools-opt.so")
    parser.add_argument("--umber", type=program, metavar="PATH",
                        default=str(Path(__file__).resolve().parents[2] / "build/tools/umber"))
    parser.add_argument("--repetitions", type=int, default=5, metavar="N", help="5 by default")
    parser.add_argument("--skip-validation", action="store_true",
                        help="spare SPIRV-Tools its validator, as spirv-opt's flag does")
    options = parser.parse_args()
    if options.repetitions < 1:
        parser.error("--repetitions must be at least 1")
    if not options.library.is_file():
        parser.error(f"there is no file {options.library}")

    try:
        compare([partial(with_umber, options.umber),
                 partial(with_spirv_tools, options.library.resolve(), not options.skip_validation)],
                sorted(options.folder.resolve().rglob("*.spv")), options.repetitions)
    except (measure.Failure, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
