"""Messages, and files as people save them."""

import unittest

from harness import GlslTest

V450 = "#version 450\n"
MAIN = "void main() {}\n"
CLEAN = V450 + "// note\nout vec4 color;\n/* a\nb */\nvoid main() { color = vec4(1.5); }\n"


class Diagnostics(GlslTest):
    def test_an_error_has_its_place_and_no_summary(self):
        self.write({"a.frag": V450 + "void main()\n{\n  float x = 1.0 + missing;\n}\n"})
        done = self.umber("compile", "a.frag")
        self.assertEqual((done.returncode, done.stdout), (1, b""))
        self.assertEqual(done.stderr, "a.frag:4:19: error: 'missing': undeclared identifier\n"
                                      "  float x = 1.0 + missing;\n"
                                      "                  ^~~~~~~\n")

    def test_lines_in_every_version(self):
        body = "\n/* one\n two */ #define A \\\n  1\n#if 0\n\n#endif\nvoid main() { /*\n*/ x; }\n"
        self.assert_refusals([
            (f"{i}.vert", f"#version {version}{body}", "9: error: 'x': undeclared identifier")
            for i, version in enumerate(["100", "300 es", "310 es", "110", "140", "330", "450"])
        ])

    def test_line_directives(self):
        self.compile({
            "new.vert": V450 + "#line 20\nvoid main() { x; }\n",
            "old.vert": "#version 120\n#line 20\nvoid main() { x; }\n",
            "named.vert": V450 + '#line 7 "made.tpl"\n\nvoid main() { x; }\n',
            "unreached.vert": V450 + "#if 1 + 1 == 3\n#line 20\n#endif\nvoid main() { x; }\n",
        })
        self.assertEqual([(m["file"], m["line"]) for m in self.messages if "line" in m],
                         [("new.vert", 20), ("old.vert", 21), ("made.tpl", 8),
                          ("unreached.vert", 5)])

    def test_refusals(self):
        self.assert_refusals([
            ("syntax.frag", V450 + "void main() { int }\n", "2: error: syntax error"),
            ("error.frag", V450 + "#if 1\n#error Not today\n#endif\n",
             "3: error: '#error': Not today"),
            ("endif.frag", V450 + MAIN + "#if 1\n", "3: error: missing #endif"),
            ("else.frag", V450 + "#else\n" + MAIN, "2: error: '#else': mismatched"),
            ("no-main.frag", V450, "0: error: missing entry point"),
            ("empty.frag.glsl", "", "0: error: missing entry point"),
            ("no-body.frag", V450 + "void f();\nvoid main() { f(); }\n",
             "0: error: no function definition (body) found: f("),
            ("no-stage.glsl", V450 + MAIN, "0: error: the stage is not known"),
            ("extension.frag", V450 + "#extension GL_ACME_magic : require\n" + MAIN,
             "2: error: '#extension': extension not supported: GL_ACME_magic"),
            ("number.frag", "\n#version 451\n", "2: error: this is no version of GLSL"),
            ("es.frag", "#version 300\n", "1: error: version 300 takes the profile 'es'"),
            ("profile.frag", "#version 450 es\n", "1: error: version 450 takes the profile 'core'"),
            ("early.frag", "#version 120 core\n", "1: error: version 120 takes no profile"),
            ("stage.comp", "#version 330\n" + MAIN, "1: error: #version: compute shaders require"),
            ("twice.frag", V450 + V450 + MAIN, "2: error: '#version': must occur first"),
            ("line.frag", V450 + "#line N\n", "2: error: #line takes a number"),
            ("spelled.frag", "#version 100\nvoid round() {}\nvoid main() { round(1); }\n",
             "3: error: 'round': no matching overloaded function found"),
        ])

    def test_limits(self):
        self.assert_refusals([
            ("sum.frag", V450 + "in float a;\nvoid main() { a" + "+a" * 5000 + "; }",
             "3: error: the expression passes the limit of 4096 operators"),
            ("commas.frag", V450 + "void main() { int a; a" + ",a" * 100000 + "; }",
             "2: error: the expression passes the limit of 4096 operators"),
            ("inner.frag", V450 + "void main() { int a; a = (a" + ",a" * 100000 + "); }",
             "2: error: the expression passes the limit of 4096 operators"),
            ("chain.frag", V450 + "void main() { bool a;" + "if (a) ; else " * 5000 + "; }",
             "2: error: the code nests past the limit of glslang's parser"),
            ("not.frag", V450 + "#if " + "!" * 300000 + "1\n",
             "2: error: the condition passes the limit of 16384 tokens"),
            ("nest.frag", V450 + "#if " + "(" * 10000 + "\n",
             "2: error: parentheses nest deeper than the limit of 256"),
        ])

    def test_a_table_is_no_long_expression(self):
        items = ", ".join(["-1.0"] * 5000)
        self.compile_cleanly({
            "a.frag": f"{V450}const float a[] = {{{items}}}, b[] = float[]({items});{MAIN}"})

    def test_the_entry_point_is_main(self):
        self.assert_refusals([("a.frag", V450 + MAIN, "0: error: the entry point of GLSL is")],
                             entry="other")

    def test_a_warning_is_told_once(self):
        result = self.compile({"a.frag": V450 + "#extension GL_ACME_magic : enable\n" + MAIN})
        self.assertEqual(result["a.frag"].messages,
                         ["2: warning: '#extension': extension not supported: GL_ACME_magic"])
        self.assertEqual(self.messages[0]["code"], "glslang")
        self.assertIsNotNone(result["a.frag"].code)

    def test_a_later_refusal_quotes_the_line(self):
        self.write({
            "a.frag": V450 + "#extension GL_NV_shader_subgroup_partitioned : require\n"
            'in float a;\n#include "slope"\nout float b; void main() { b = f(); }',
            "slope": "float f()\n{\n  return subgroupPartitionNV(a).x;\n}\n",
        })
        done = self.umber("compile", "a.frag", "--target", "interpreter")
        self.assertIn("slope:3:3: error: the target 'interpreter' does not support SPIR-V's "
                      "instruction 'GroupNonUniformPartitionNV'\n"
                      "  return subgroupPartitionNV(a).x;\n", done.stderr)

    def test_saved_files_give_the_clean_result(self):
        results = self.compile_cleanly({
            "clean.frag": CLEAN,
            "mark.frag": b"\xef\xbb\xbf" + CLEAN.encode(),
            "little.frag": b"\xff\xfe" + CLEAN.encode("utf-16-le"),
            "big.frag": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
            "crlf.frag": CLEAN.replace("\n", "\r\n"),
            "cr.frag": CLEAN.replace("\n", "\r"),
            "unended.frag": CLEAN + "#pragma optimize(on)",
            "raw.frag": CLEAN.encode().replace(b"note", b"\xff\0\x1a'\"").replace(b"* a", b"*\0"),
            "licence.frag": "/* \u00a9 */\n\n  // x\n  #  version\t450  core // y\n" + CLEAN[13:],
            "blanks.frag": CLEAN.replace("out ", "out\f\v\t"),
            "spliced.frag": CLEAN.replace("vec4(", "ve\\\r\nc4("),
            "unreached.frag": CLEAN + "#if 2 < 1\ncaf\u00e9 $ \0\n#endif\n",
        })
        for name, result in results.items():
            self.assertEqual(result.code, results["clean.frag"].code, name)

    def test_damaged_files_name_the_cause(self):
        self.assert_refusals([
            ("nul.frag", CLEAN + "\0int hidden;", "7: error: the source has a NUL byte"),
            ("unmarked.frag.glsl", CLEAN.encode("utf-16-le"), "1: error: the source has a NUL"),
            ("odd.frag.glsl", b"\xff\xfe#\0v", "0: error: 'odd.frag.glsl' starts with UTF-16's"),
            ("space.frag", V450 + "int\u00a0x;", "2: error: the byte 0xc2 may stand only in a"),
            ("dollar.frag", V450 + "int $x;", "2: error: '$' may stand only in a comment"),
            ("comment.frag", CLEAN + "/* open\n\n", "7: error: this comment has no closing '*/'"),
        ])


unittest.main()
