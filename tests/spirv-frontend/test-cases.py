"""Assembles each file of cases/, and checks what Umber makes of it. Then it damages them all.

Usage: test-cases.py DAMAGE [EXECUTION_RUNNER]

A case without an entry point goes into frame.spvasm: what is before its line "; BODY" as
declarations. Unless it expects an error, it must be valid, and so must Umber's output at -O0 and
-O and after a trip through each serializer. Comments say what else must hold:

    ;: version 1.4            of SPIR-V, if not 1.3
    ;: ir REGEX               the IR as it is read matches; ";" stands for the end of a line
    ;: out REGEX              the disassembly of the optimized output does
    ;: ir-lacks, out-lacks    or it does not
    ;: from A B C to W X Y Z  the frame's three numbers, and the four that it must then write
    ;: error TEXT             reading fails with this message
"""

import os
import re
import struct
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

HERE = Path(__file__).parent


def run(*command, status=0):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == status, f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def compile_to(source, output, *options, status=0):
    return run(os.environ["UMBER"], "compile", source, "-o", output, *options, status=status)


def validate(binary):
    run("spirv-val", "--target-env", "vulkan1.3", binary)


def assemble(text, version, binary):
    if "OpEntryPoint" not in text:
        declarations, _, body = text.rpartition("; BODY\n")
        text = ((HERE / "frame.spvasm").read_text()
                .replace("; DECLARATIONS\n", declarations).replace("; BODY\n", body))
    binary.with_suffix(".spvasm").write_text(text)
    run("spirv-as", "--target-env", f"spv{version}", "-o", binary, binary.with_suffix(".spvasm"))


def execute(ir, numbers, scratch, runner):
    given, wanted = numbers.split(" to ")
    case = scratch / "executed.uir"
    case.write_text(f"#! buffer data {given} 0 0 0 0\n#! expect data {given} {wanted}\n{ir}")
    run(*runner, case)


def check_byte_order(binary, ir, scratch):
    words = struct.unpack(f"<{binary.stat().st_size // 4}I", binary.read_bytes())
    (scratch / "big.spv").write_bytes(struct.pack(f">{len(words)}I", *words))
    compile_to(scratch / "big.spv", scratch / "big.uir", "-O0", "--target", "text")
    assert (scratch / "big.uir").read_text() == ir, "the other byte order reads differently"


def check(source, binary, scratch, runner):
    directives = re.findall(r"^;: (\S+) (.*)", source.read_text(), re.M)
    assemble(source.read_text(), dict(directives).get("version", "1.3"), binary)
    output = scratch / "out.spv"

    if "error" in dict(directives):
        message = compile_to(binary, output, status=1)
        assert re.search(r"at byte \d+", message) and dict(directives)["error"] in message, message
        return

    validate(binary)
    compile_to(binary, scratch / "read.uir", "-O0", "--target", "text")
    compile_to(binary, scratch / "read.uib", "-O0", "--target", "binary")
    for start, level in ((scratch / "read.uir", "-O0"), (scratch / "read.uib", "-O"),
                         (binary, "-O")):
        compile_to(start, output, level)
        validate(output)

    texts = {"ir": (scratch / "read.uir").read_text(),
             "out": run("spirv-dis", "--no-indent", output)}
    check_byte_order(binary, texts["ir"], scratch)

    for verb, text in directives:
        subject, _, lacks = verb.partition("-")
        if subject in texts:
            found = re.search(text.replace(";", r"\s*(?:;|\n)\s*"), texts[subject])
            assert bool(found) != bool(lacks), f"'{verb} {text}' fails in\n{texts[subject]}"
        elif verb != "version":
            assert verb == "from", f"there is no directive '{verb}'"
            if runner:
                execute(texts["ir"], text, scratch, runner)


def report(number, name, work, *arguments):
    try:
        work(*arguments)
    except AssertionError:
        print(f"not ok {number} {name}")
        print("# " + traceback.format_exc().replace("\n", "\n# "))
    else:
        print(f"ok {number} {name}")


def main():
    damage, *runner = sys.argv[1:]
    sources = sorted((HERE / "cases").glob("*.spvasm"))
    print(f"1..{len(sources) + 1}")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        binaries = [scratch / f"{source.stem}.spv" for source in sources]
        for number, (source, binary) in enumerate(zip(sources, binaries), 1):
            report(number, source.stem, check, source, binary, scratch, runner)
        report(len(sources) + 1, "damage", run, damage, 400, *binaries)


if __name__ == "__main__":
    main()
