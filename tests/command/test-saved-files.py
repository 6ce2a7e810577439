"""A source, an include or a response file gives the same code however an editor saved it."""

import os
import unittest

from harness import CommandTest

FILES = {
    "a.hlsl": """\
#include "inc/gain.h"
/* COMMENT */
#define SCALED(x) \\
  ((x) * gain() * BOOST)
float4 main(float4 color : COLOR) : SV_Target { return SCALED(color) + __LINE__; } // COMMENT
""",
    "inc/gain.h": """\
#pragma once
#ifndef GAIN // COMMENT
float gain() { return __LINE__; }
#endif
""",
    "flags": "-spirv -T ps_6_0\n# COMMENT\n-D BOOST=7\n",
}

WAYS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16, low byte first": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "UTF-16, high byte first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Notepad's Unicode": lambda text: text.replace("COMMENT", "\u00e9\U0001f600")
                                          .replace("\n", "\r\n").encode("utf-16"),
    "Latin-1 in comments": lambda text: text.replace("COMMENT", "caf\u00e9's").encode("latin-1"),
    "any bytes in comments": lambda text: text.encode().replace(b"COMMENT", b"\xff\x80\x1a\x01\""),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blanks at the ends of lines": lambda text: text.replace("\n", " \t\n").encode(),
}


class SavedFiles(CommandTest):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            self.write(name, text)
        self.clean = self.dxc().stdout

    def dxc(self, *words, **options):
        return self.umber("dxc", "@flags", "a.hlsl", "-Fo", "-", *words, **options)

    def test_encodings_and_line_ends(self):
        for name, text in FILES.items():
            for way, save in WAYS.items():
                with self.subTest(name=name, way=way):
                    self.write(name, save(text))
                    done = self.dxc()
                    self.assertEqual((done.stdout, done.stderr), (self.clean, ""))
            self.write(name, text)

    def test_utf16_is_not_guessed(self):
        for name, text in FILES.items():
            for contents in text.encode("utf-16-le"), text.encode("utf-16")[:-1]:
                with self.subTest(name=name, start=contents[:2]):
                    self.write(name, contents)
                    self.assertIn("UTF-16", self.dxc(status=1).stderr)
            self.write(name, text)

    def include(self, *names):
        """Has the source include each, and keeps its later lines where they were."""
        lines = "".join(f"#include {name}\n" for name in names)
        self.write("a.hlsl", lines + "#line 2\n" + FILES["a.hlsl"].split("\n", 1)[1])

    def test_backslashes(self):
        for name in r'"inc\gain.h"', r'"inc\\gain.h"', r'".\inc\..\inc\gain.h"', r"<inc\gain.h>":
            with self.subTest(name):
                self.include(name)
                done = self.dxc("-I", ".\\")
                self.assertEqual((done.stdout, done.stderr), (self.clean, ""))

    def test_letter_case(self):
        self.include(r'"INC\Gain.H"')
        done = self.dxc()
        self.assertEqual(done.stdout, self.clean)
        self.assertRegex(done.stderr, "^a.hlsl:1:10: warning: .*letter case")
        self.assertEqual(self.dxc("-WX", "-Wno-nonportable-include-path").stdout, self.clean)

        self.write("inc/GAIN.h", "")
        self.assertIn("both", self.dxc(status=1).stderr)

    def test_once_through_different_paths(self):
        os.symlink("inc", self.folder / "link")
        os.link(self.folder / "inc/gain.h", self.folder / "hard.h")
        self.include('"inc/gain.h"', r'"inc\..\inc\gain.h"', '"Inc/GAIN.h"', '"link/gain.h"',
                     '"hard.h"', "<gain.h>", f'"{self.folder}/inc/gain.h"')
        self.assertEqual(self.dxc("-I", "inc").stdout, self.clean)


if __name__ == "__main__":
    unittest.main()
