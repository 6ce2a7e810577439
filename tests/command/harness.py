"""Runs the command in an empty folder of each test's own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

UMBER = os.environ["UMBER"]
SOURCE_ROOT = Path(__file__).resolve().parents[2]
SPIRV_MAGIC = b"\x03\x02\x23\x07"

PIXEL_SHADER = """\
#ifndef GAIN
#define GAIN 2
#endif
float4 tint;
float4 brighten(float4 color)
{
  [unroll] for (int i = 0; i < 2; i++)
    color *= GAIN;
  return color;
}
float4 main(float4 color : COLOR) : SV_Target { return brighten(color) * tint; }
float4 other() : SV_Target { return 1; }
"""

BROKEN_SHADER = "float4 main() : SV_Target\n{\n\treturn missing;\n}\n"


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("a.hlsl", PIXEL_SHADER)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, dict):
            contents = json.dumps(contents)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return {str(path.relative_to(self.folder)): path.read_bytes()
                for path in self.folder.rglob("*") if path.is_file()}

    def run_program(self, *words, status=0, env=None, **options):
        options = {"stdout": subprocess.PIPE, "cwd": self.folder, **options}
        done = subprocess.run(words, stderr=subprocess.PIPE, env={**os.environ, **(env or {})},
                              timeout=120, **options)
        done.stderr = done.stderr.decode()
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("Sanitizer", done.stderr)
        return done

    def umber(self, *words, **options):
        return self.run_program(UMBER, *words, **options)

    def compile(self, *words, source="a.hlsl", profile="ps_6_0", **options):
        return self.umber("compile", source, "-T", profile, *words, **options).stdout

    def assert_refused(self, words, message, status=1, **options):
        """The command fails with the message, and leaves every file as it was."""
        before = self.files()
        done = self.umber(*words, status=status, **options)
        self.assertIn(message, done.stderr)
        self.assertEqual(self.files(), before)
        return done
