"""Installs into a folder that is not the prefix, and uses Umber from there, as the docs show.

Usage: test-installed.py MESON BUILD_DIR DOCS_DIR SANITIZERS PYTHON_WITH_GI CC...
"""

import os
import re
import shutil
import sys
import unittest
from pathlib import Path

from harness import CommandTest

MESON, BUILD_DIR, DOCS_DIR, SANITIZERS, PYTHON_WITH_GI, *CC = sys.argv[1:]

# Meson points this at the build tree, whose library would be found first.
os.environ.pop("LD_LIBRARY_PATH", None)


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", Path(DOCS_DIR, page).read_text(), re.S)[1]


class Installed(CommandTest):
    def setUp(self):
        super().setUp()
        root = self.folder / "root"
        self.run_program(MESON, "install", "-C", BUILD_DIR, "--no-rebuild", "--destdir", root)
        [self.dxc] = root.rglob("bin/umber-dxc")
        [self.package] = root.rglob("umber-1.0.pc")
        self.command = self.dxc.with_name("umber")
        self.package.write_text(self.package.read_text().replace("prefix=", f"prefix={root}", 1))

    def ask_package(self, *words):
        env = {"PKG_CONFIG_PATH": str(self.package.parent)}
        return self.run_program("pkg-config", *words, "umber-1.0", env=env).stdout.decode().split()

    def build(self, source, *flags):
        self.write("example.c", source)
        self.run_program(*CC, "-Wall", "-Werror", *flags, "example.c",
                         *([f"-fsanitize={SANITIZERS}"] if SANITIZERS != "none" else []),
                         *self.ask_package("--cflags", "--libs"))

    def test_commands(self):
        done = self.run_program(self.command, "compile", "a.hlsl", "-T", "ps_6_0",
                                env={"UMBER_DEBUG": "registry"})
        self.assertEqual(done.stdout, self.compile())
        for line in done.stderr.splitlines():
            self.assertIn(f"{self.folder}/root/", line)

        self.run_program(self.dxc, "-spirv", "-T", "ps_6_0", "a.hlsl", "-Fo", "a.spv")
        self.assertEqual(self.read("a.spv"), self.compile("--set", "spirv.target-env=vulkan1.0"))

    def test_check_backend(self):
        done = self.run_program(self.command, "check-backend", "interpreter", "for", "absent",
                                status=1)
        self.assertIn(f"no compute case in '{self.folder}/root/", done.stderr)
        done = self.run_program(self.command, "check-backend", "interpreter", "for")
        self.assertEqual(done.stdout, b"1 case: 1 passed, 0 refused, 0 failed\n")

    def test_run(self):
        if not any(self.folder.rglob("umber-run")):
            self.skipTest("it is not built")
        done = self.run_program(self.command, "run", "a.hlsl", "-T", "ps_6_0", "-E", "other",
                                "--size", "1x1", "--target", "interpreter", "--shape", "0=r8",
                                "-o", "-")
        self.assertEqual(done.stdout, b"\xff")

    def test_manual_and_completion(self):
        for folder, suffix in ("man1", ".1"), ("completions", ""):
            [file] = self.folder.rglob(f"share/*/{folder}/umber{suffix}")
            self.assertTrue(file.samefile(file.with_name(f"umber-dxc{suffix}")))

    def test_schemas(self):
        self.assertEqual({path.name for path in self.folder.rglob("share/umber-1.0/schemas/*")},
                         {"manifest.schema.json", "pipeline.schema.json"})

    def test_manifests_are_as_the_build_parsed_them(self):
        listing = self.run_program(self.command, "inspect", "--json").stdout
        [plugin_dir] = self.ask_package("--variable=plugindir")
        copies = shutil.copytree(plugin_dir, self.folder / "copies")
        for manifest in copies.glob("*.json"):
            manifest.write_text(manifest.read_text().replace('"summary": "', '"summary": "Edited '))

        env = {"UMBER_PLUGIN_PATH": str(copies)}
        edited = self.run_program(self.command, "inspect", "--json", env=env).stdout
        self.assertNotEqual(edited, listing)
        self.assertEqual(edited.replace(b"Edited ", b""), listing)
        done = self.run_program(self.command, "compile", "a.hlsl", "-Tps_6_0", env=env)
        self.assertEqual(done.stdout, self.compile())

    def test_application(self):
        [library_dir] = self.ask_package("--variable=libdir")
        self.build(example("library.md", "c"), "-o", "example", f"-Wl,-rpath,{library_dir}")
        self.assertEqual(self.run_program("./example", "a.hlsl").stdout,
                         b"%d bytes\n" % len(self.compile()))

    @unittest.skipIf(PYTHON_WITH_GI == "none", "needs introspection")
    def test_python(self):
        [typelib] = self.folder.rglob("Umber-1.0.typelib")
        [library_dir] = self.ask_package("--variable=libdir")
        done = self.run_program(
            PYTHON_WITH_GI, "-c", example("library.md", "python"),
            env={"GI_TYPELIB_PATH": str(typelib.parent), "LD_LIBRARY_PATH": library_dir})
        self.assertRegex(done.stdout, rb"^1 .*'red'")

    def test_plugin(self):
        [plugin_dir] = self.ask_package("--variable=plugindir")
        self.write(f"{plugin_dir}/acme.json", example("plugins.md", "json"))
        self.build(example("plugins.md", "c"), "-shared", "-fPIC", "-o", f"{plugin_dir}/acme.so")

        self.write("a.frag", "float4 main(float4 c : COLOR) : SV_Target { return saturate(c); }")
        self.write("p.json", {"extends": "vulkan", "passes": ["expand-saturate"],
                              "backend": "text"})
        text = self.run_program(self.command, "compile", "a.frag", "--pipeline", "p.json").stdout
        self.assertIn(b" = nclamp ", text)
        self.assertNotIn(b"fsat", text)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
