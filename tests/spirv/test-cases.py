"""Compiles each .uir file of a folder for every target environment, and validates the output.

Comments say what else must hold. A list of environments in brackets limits one to those, where
"-1.1" is up to vulkan1.1 and "1.2-" is from vulkan1.2 on.

    #: set OPTION=VALUE       an option of the back end
    #: needs INSTRUCTION      skip the case if SPIRV-Tools is too old to know this
    #: has REGEX              the disassembly matches; ";" stands for the end of a line
    #: lacks REGEX
    #: [1.3-] 2 REGEX         it matches that many times
    #: capabilities A B       exactly these, and Shader
    #: error TEXT             the compile fails with this message, which points at this line
    #: warning TEXT           the same, but the compile succeeds
"""

import re
import sys
import tempfile
import traceback
from pathlib import Path

import toolchain

DIRECTIVE = re.compile(r"#: (?:\[(\S+)\] )?(\w+) ?(.*)")


def applies(span, environment):
    first, dash, last = (span or "-").partition("-")
    version = environment.removeprefix("vulkan")
    return first <= version <= (last or "9") if dash else version == first


def read_directives(source, environment):
    for number, line in enumerate(source.read_text().splitlines(), 1):
        match = DIRECTIVE.search(line)
        if match and applies(match[1], environment):
            yield number, match[2], match[3]


def check_listing(listing, verb, text):
    if verb == "capabilities":
        found = set(re.findall(r"OpCapability (\w+)", listing))
        assert found == {"Shader", *text.split()}, f"the capabilities are {sorted(found)}"
        return

    count = len(re.findall(text.replace(";", r"\n"), listing))
    holds = count > 0 if verb == "has" else count == (0 if verb == "lacks" else int(verb))
    assert holds, f"'{verb} {text}' matches {count} times in\n{listing}"


def check(source, environment, output):
    directives = list(read_directives(source, environment))
    settings = [text for _, verb, text in directives if verb == "set"]
    errors = [(number, text) for number, verb, text in directives if verb == "error"]
    for name in toolchain.UNIVERSAL:
        environment = name if f"target-env={name}" in settings else environment
    done = toolchain.compile_unoptimized(source, output, environment, settings)

    if errors:
        number, text = errors[0]
        assert done.returncode == 1 and not output.exists(), f"it gave status {done.returncode}"
        assert re.search(rf":{number}:\d+: error: .*{re.escape(text)}", done.stderr), done.stderr
        return

    assert done.returncode == 0, done.stderr
    toolchain.validate(output, environment)
    listing = toolchain.disassemble(output)
    for number, verb, text in directives:
        if verb == "warning":
            assert re.search(rf":{number}:\d+: warning: .*{re.escape(text)}", done.stderr)
        elif verb not in ("set", "needs"):
            check_listing(listing, verb, text)


def main():
    sources = [source for path in map(Path, sys.argv[1:])
               for source in (sorted(path.glob("*.uir")) if path.is_dir() else [path])]
    assert sources
    print(f"1..{len(sources)}")

    for number, source in enumerate(sources, 1):
        needs = re.findall(r"#: needs (.*)", source.read_text())
        if not all(map(toolchain.knows, needs)):
            print(f"ok {number} {source.stem} # SKIP it needs a newer SPIRV-Tools")
            continue

        with tempfile.TemporaryDirectory() as folder:
            try:
                for environment in toolchain.ENVIRONMENTS:
                    check(source, environment, Path(folder, f"{environment}.spv"))
                print(f"ok {number} {source.stem}")
            except AssertionError:
                print(f"not ok {number} {source.stem} for {environment}", flush=True)
                traceback.print_exc(limit=0)


main()
