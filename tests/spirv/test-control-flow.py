"""Random control flow must give valid SPIR-V, which computes what the model does.

    test-control-flow.py interpret FIRST_SEED COUNT
    test-control-flow.py execute FIRST_SEED COUNT RUNNER      RUNNER is the execution tests'
"""

import sys
import tempfile
from pathlib import Path

import toolchain
from interpreter import Shader
from programs import INVOCATIONS, MASK, Program

WORDS = [(i + 1) * 0x9e3779b9 & MASK for i in range(INVOCATIONS)]


def interpret(seeds, folder):
    source, output = folder / "program.uir", folder / "program.spv"

    for seed in seeds:
        # Where discard is OpKill, it ends a block in the middle of a region.
        program = Program(seed, discards=seed % 4 == 2)
        source.write_text(program.text())
        environment = "vulkan1.3" if seed % 16 == 2 else "vulkan1.0"
        done = toolchain.compile_unoptimized(source, output, environment)
        assert done.returncode == 0, f"seed {seed}: {done.stderr}"
        try:
            toolchain.validate(output, environment)
        except AssertionError as error:
            sys.exit(f"seed {seed}: {error}")

        shader = Shader(toolchain.disassemble(output))
        for word in WORDS:
            assert shader.evaluate(word) == program.evaluate(word), f"seed {seed}, word {word}"


def execute(seeds, folder, runner):
    sources = [folder / f"seed-{seed}.uir" for seed in seeds]

    for seed, source in zip(seeds, sources):
        program = Program(seed)
        source.write_text(f"#! dispatch {INVOCATIONS}\n"
                          f"#! buffer words {' '.join(map(hex, WORDS))}\n"
                          f"#! expect words {' '.join(hex(program.evaluate(w)) for w in WORDS)}\n"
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
        {"interpret": interpret, "execute": execute}[job](
            range(int(first), int(first) + int(count)), Path(folder), *arguments)


main(*sys.argv[1:])
