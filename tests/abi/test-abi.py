"""What the plugins export, and what they and the library link: test-abi.py LIBRARY PLUGIN..."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARY, *PLUGINS = map(Path, sys.argv[1:])


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def exports(path):
    names = output_of("nm", "-D", "--defined-only", "--format=just-symbols", path).split()
    # The linker adds its own marks where a library that it links, such as LLVM, exports them.
    return sorted(name for name in set(names) - {"__bss_start", "_edata", "_end"}
                  if not name.startswith("__odr_asan"))


class Abi(unittest.TestCase):
    maxDiff = None

    def test_a_plugin_exports_only_its_entry(self):
        for plugin in PLUGINS:
            self.assertEqual(exports(plugin),
                             [f"umber_plugin_entry_{plugin.stem.replace('-', '_')}"])

    def test_only_the_glsl_and_cpu_plugins_link_another_compiler(self):
        for path in (LIBRARY, *(each for each in PLUGINS if each.stem not in ("glsl", "cpu"))):
            libraries = " ".join(re.findall(r"^\s*(\S+) =>", output_of("ldd", path), re.M))
            self.assertIn("libglib", libraries)
            self.assertNotRegex(libraries, "(?i)glslang|spirv|shaderc|llvm", path)
            # A static copy shows in the symbols.
            self.assertNotRegex(output_of("nm", path), r"glslang|spvtools|\bspv[A-Z]|LLVM", path)


unittest.main(argv=sys.argv[:1])
