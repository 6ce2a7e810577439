"""Includes and defines. A shader shows which declarations it got by the names of its outputs."""

import unittest

from harness import GlslTest, places

V450 = "#version 450\n"
MAIN = "\nvoid main() {}\n"


class Includes(GlslTest):
    def assert_outputs(self, cases, **keys):
        sources = {f"{i}.frag": V450 + text + MAIN for i, (text, _) in enumerate(cases)}
        for result, (text, names) in zip(self.compile_cleanly(sources, **keys).values(), cases):
            self.assertEqual(" ".join(places(result, "outputs")), names, text)

    def test_search_and_depfile(self):
        self.write({
            "lib/first.glsl": '#include "second.glsl"\nout int first;',
            "lib/second.glsl": "#include <third.glsl>\nout int second;\n",
            "path/third.glsl": b"\xff\xfe" + "out int third; // end".encode("utf-16-le"),
            "unreached.glsl": "",
        })
        source = V450 + '#include "lib/first.glsl"\n#if A\n#include "unreached.glsl"\n#endif' + MAIN
        result = self.compile_cleanly({"a.frag": source}, **{"include-dirs": ["path"]})["a.frag"]
        self.assertEqual(places(result, "outputs"), {"third": 0, "second": 1, "first": 2})
        self.assertEqual(result.depfile.replace("\\\n", "").splitlines()[0].split()[1:],
                         ["a.frag", "lib/first.glsl", "lib/second.glsl", "path/third.glsl"])

    def test_conditions(self):
        self.write({"x": "out int x;", "y": "out int y;", "set": "#define SET(n) (n + 1)"})
        either = '\n#include "x"\n#else\n#include "y"\n#endif'
        self.assert_outputs([
            ('#if 0\n#include "absent"\n#endif', ""),
            ('// #include "absent"\n/*\n#include "absent"\n*/', ""),
            ('/* a\n */ # /* b */ inc\\\nlude "x" // c', "x"),
            ("#if 1" + either, "x"),
            ("#if 1 - 1" + either, "y"),
            ("#ifdef GL_ES" + either, "y"),
            ("#ifdef VULKAN" + either, "x"),
            ("#ifdef GL_EXT_multiview" + either, "x"),
            ("#if __LINE__ == 2 && __VERSION__ == 450" + either, "x"),
            ('#include "set"\n#if SET(1) == 2' + either, "x"),
            ("#define A\n#undef A\n#ifdef A" + either, "y"),
            ("#if 2 > 3\n#define A\n#endif\n#ifdef A" + either, "y"),
            ("#if 3 > 2\n#define A\n#endif\n#ifdef A" + either, "x"),
            ("#define A\n#if 3 > 2\n#undef A\n#endif\n#ifndef A" + either, "x"),
            ('#if 2 > 3\n#include "absent"\n#elif 3 > 2' + either, "x"),
            ('#if 3 > 2\n#elif 1\n#include "absent"\n#else\n#include "absent"\n#endif', ""),
            ('#if 2 > 3\n#if 1\n#include "absent"\n#endif\n#elif 0' + either, "y"),
            ('#if 3 > 2\n#if 2 > 3\n#include "absent"\n#endif\n#include "x"\n#endif', "x"),
        ])

    def test_guards_and_cycles(self):
        self.write({
            "a": '#ifndef A\n#define A\n#include "b"\nout int a;\n#endif\n',
            "b": '#if !defined B\n#define B\n#include "a"\n#include "b"\nout int b;\n#endif\n',
            "once": '#pragma once\n#include "./once"\nout int once;\n',
            "maybe": "#if N == 2\n#pragma once\n#endif\nout int NAME;\n",
        })
        again = '#undef N\n#undef NAME\n#define N {0}\n#define NAME n{0}\n#include "maybe"\n'
        self.assert_outputs([
            ('#include "a"\n#include "b"\n#include "a"', "b a"),
            ('#include "b"', "a b"),
            ('#include "once"\n#include "once"', "once"),
            ("".join(again.format(n) for n in (1, 2, 3)), "n1 n2"),
        ])

    def test_names_stay_text(self):
        names = ["a b", "caf\u00e9", "it's", "%s%n", "0:1: x", "a#b$"]
        self.write({name: "\nint bad = ;\n" for name in names})
        self.compile({f"{i}.frag": f'{V450}#include "{name}"' for i, name in enumerate(names)})
        self.assertEqual([(m["file"], m["line"]) for m in self.messages if "line" in m],
                         [(name, 2) for name in names])

    def test_lines_go_on_after_an_include(self):
        self.write({"three": "\n\nconst int i = 1;"})
        self.assert_refusals([
            (f"{version}.frag", f'#version {version}\n#include "three"\nvoid main() {{ x; }}',
             "3: error: 'x': undeclared") for version in (100, 120, 450)
        ])

    def test_refusals(self):
        self.write({"x": "out int x;"})
        self.assert_refusals([
            ("absent.frag", V450 + '#if 2 > 1\n#include "no"\n#endif', "3: error: 'no' file not"),
            ("macro.frag", V450 + "#include NAME\n", '2: error: #include takes "FILE" or <FILE>'),
            ("more.frag", V450 + '#include "x" y\n', '2: error: #include takes "FILE" or <FILE>'),
            ("late.frag", V450 + 'int a; /*\n*/ #include "x"' + MAIN, "3: error: '#'"),
        ])
        self.compile({"a.frag": V450 + '#include "loop"', "loop": '\n#include "loop"'})
        self.assertIn("2: error: #include nests deeper than the limit of 200", self.told("loop"))

    def test_defines(self):
        self.assert_outputs([
            ("out int NAME;", "given"),
            ("#if N == 3\nout int three;\n#endif", "three"),
            ("out int NOTED;\nout int after;", "noted after"),
        ], defines={"NAME": "given", "N": 3, "NOTED": "noted // \\", "UNUSED": "\\"})

    def test_the_last_define_wins(self):
        self.write({"a.frag": V450 + "#if N != 2 || VULKAN != 1\n#error\n#endif" + MAIN})
        done = self.umber("compile", "a.frag", "-DN=1", "-DN=2", "-DVULKAN")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_define_cannot_hide_the_source(self):
        self.compile({"a.frag": V450 + MAIN + "/* */"}, defines={"A": "/*"})
        self.assertEqual(self.told("<command line>"),
                         ["2: error: this comment has no closing '*/'"])


unittest.main()
