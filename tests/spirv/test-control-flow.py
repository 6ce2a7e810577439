"""Random control flow must give valid SPIR-V, which computes what the model does.

    test-control-flow.py validate FIRST_SEED COUNT
    test-control-flow.py execute FIRST_SEED COUNT RUNNER      RUNNER is the execution tests'
"""

import sys
import tempfile
from pathlib import Path

import toolchain
from programs import INVOCATIONS, MASK, Program


def validate(seeds, folder):
    source, output = folder / "program.uir", folder / "program.spv"

    for seed in seeds:
        # Where discard is OpKill, it ends a block in the middle of a region.
        source.write_text(Program(seed, discards=seed % 2 == 1).text())
        environment = "vulkan1.3" if seed % 8 == 7 else "vulkan1.0"
        done = toolchain.compile_unoptimized(source, output, environment)
        assert done.returncode == 0, f"seed {seed}: {done.stderr}"
        try:
            toolchain.validate(output, environment)
        except AssertionError as error:
            sys.exit(f"seed {seed}: {error}")


def execute(seeds, folder, runner):
    words = [(i + 1) * 0x9e3779b9 & MASK for i in range(INVOCATIONS)]
    sources = [folder / f"seed-{seed}.uir" for seed in seeds]

    for seed, source in zip(seeds, sources):
        program = Program(seed)
        source.write_text(f"#! buffer words {' '.join(map(hex, words))}\n"
                          f"#! expect words {' '.join(hex(program.evaluate(w)) for w in words)}\n"
                          + program.text())

    done = toolchain.run(runner, "--keep-going", "-p", "/vulkan1.0/O0", "-p", "/vulkan1.3/O",
                         *sources)
    assert done.returncode == 0, done.stderr
    if "# SKIP" in done.stdout:
        print(done.stdout)
        sys.exit(77)
    assert done.stdout.count("\nok ") == 2 * len(sources), done.stdout


def main(job, first, count, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        {"validate": validate, "execute": execute}[job](
            range(int(first), int(first) + int(count)), Path(folder), *arguments)


main(*sys.argv[1:])
