"""Holds what would be installed to the lists of promises: test-promises.py BUILD COMPILER...

The lists only grow. docs/compatibility.md says what they stand for.
"""

import json
import os
import re
import shutil
import struct
import sys
import tempfile
import unittest
from pathlib import Path

import c_surface
import other_surfaces

BUILD, *COMPILER = sys.argv[1:]
HERE = Path(__file__).parent
INSTALLED = [Path(source) for source, target in
             json.loads(Path(BUILD, "meson-info/intro-installed.json").read_text()).items()
             if re.search(r"(?i)umber[^/]*(/schemas)?(/[^/]+)?$", target)]


def read_headers(*edits):
    with tempfile.TemporaryDirectory() as folder:
        for path in INSTALLED:
            if path.suffix == ".h":
                shutil.copy(path, folder)
        for name, old, new in edits:
            header = Path(folder, name)
            header.write_text(header.read_text().replace(old, new))
        return c_surface.read(COMPILER, Path(folder))


def exported_names():
    """Of all the libraries together, since a function may move from one to another."""
    return {name for path in INSTALLED if path.is_absolute() and path.match("libumber*.so*")
            for name in c_surface.output_of("nm", "-D", "--defined-only", "-j", path).split()
            if not name.startswith(("umber_private_", "umber_plugin_entry_", "__odr_asan"))}


def compare(promised, found):
    """What is wrong, or nothing."""
    if broken := promised - found:
        heads = {line.partition(": ")[0] for line in broken}
        changed = {line for line in found - promised if line.partition(": ")[0] in heads}
        return "\n".join(["These promises are broken. Keep the old form beside the new:",
                          *(f"{'-' if line in broken else '+'} {line}"
                            for line in sorted(broken | changed))])
    if added := found - promised:
        return "\n".join(["These are new. To promise them for good, run with UMBER_TEST_UPDATE=1:",
                          *(f"+ {line}" for line in sorted(added))])
    return ""


class Promises(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.declared = read_headers()

    def check(self, name, found, unknown=()):
        """Lines that start with any of `unknown` cannot be checked in this build."""
        path = HERE / name
        listed = set(path.read_text().splitlines())
        found = {line for line in found if not line.startswith(unknown)}
        if os.environ.get("UMBER_TEST_UPDATE") == "1":
            if not {line for line in listed - found if not line.startswith(unknown)}:
                listed |= found
                path.write_text("".join(f"{line}\n" for line in sorted(listed)))
        if complaint := compare({line for line in listed if not line.startswith(unknown)}, found):
            self.fail(f"{name}: {complaint}")

    def test_the_headers_keep_their_promises(self):
        has_wide_pointers = struct.calcsize("P") == 8
        self.check("promised-c.txt", self.declared, () if has_wide_pointers else ("member", "size"))

    def test_the_libraries_export_just_what_the_headers_declare(self):
        self.assertEqual(set(re.findall(r"(?m)^function (\w+)", "\n".join(self.declared))),
                         exported_names())

    def test_the_other_surfaces_keep_their_promises(self):
        found = other_surfaces.read(INSTALLED)
        # These need LLVM, glslang and gobject-introspection.
        optional = ("backend cpu", "frontend glsl", "frontend shadertoy", "pipeline shadertoy",
                    "gobject")
        self.check("promised-other.txt", found, tuple(
            each for each in optional if not any(line.startswith(each) for line in found)))

    def test_each_kind_of_break_is_told_and_growth_is_none(self):
        edited = read_headers(
            ("umber-arena.h", "gsize size)", "guint size)"),
            ("umber-value.h", "UmberType umber_value_get_type", "UmberValue umber_value_get_type"),
            ("umber-text.h", "umber_decode_text", "umber_decode"),
            ("umber-suggestion.h", "const char *likely;", "int more[4]; const char *likely;"),
            ("umber-diagnostic.h", "  UMBER_SEVERITY_ERROR,", "  UMBER_SEVERITY_ERROR = 7,"),
            ("umber-launch.h", "UMBER_BUNDLE_SIZE 64", "UMBER_BUNDLE_SIZE 32"),
            # The rest breaks nothing.
            ("umber-diagnostic.h", "} UmberWarnings;", "UMBER_WARNINGS_MORE } UmberWarnings;"),
            ("umber-op.h", "} UmberOpInfo;", "gpointer more; } UmberOpInfo;"),
            ("umber-frontend.h", "gpointer padding[8];", "gpointer more, padding[7];"),
        )
        self.assertEqual(re.findall(r"(?m)^- (.*?):", compare(self.declared, edited)), [
            "constant UMBER_BUNDLE_SIZE",
            "enumerator UmberSeverity.UMBER_SEVERITY_ERROR",
            "function umber_arena_alloc",
            "function umber_arena_memdup",
            "function umber_decode_text",
            "function umber_value_get_type",
            "member UmberSuggestion.distance",
            "member UmberSuggestion.likely",
            "size UmberSuggestion",
            "typedef UmberBundleWord",
        ])
        self.assertIn("UMBER_TEST_UPDATE=1", compare(self.declared, self.declared | edited))


unittest.main(argv=sys.argv[:1])
