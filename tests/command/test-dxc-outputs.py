"""umber dxc: listings, preprocessed text, and where messages go."""

import json
import re
import shutil
import unittest

from harness import BROKEN_SHADER, SOURCE_ROOT, CommandTest

COMPILE = ["dxc", "-spirv", "-T", "ps_6_0", "a.hlsl"]

LITERALS = r"""
RWStructuredBuffer<float> floats;
RWStructuredBuffer<double> doubles;
RWStructuredBuffer<half> halves;
RWStructuredBuffer<int64_t> longs;
RWStructuredBuffer<int16_t> shorts;
[[vk::constant_id(1)]] const int count = -3;

[numthreads(1, 1, 1)]
void main()
{
  const uint patterns[] = { 0x80000000, 0x7f800000, 0xff800000, 0x7fc00001, 1, 0x00654321,
                            0x3dcccccd, 0x7f7fffff, 0x00800000 };
  [unroll] for (int i = 0; i < 9; i++)
  {
    floats[i] = asfloat(patterns[i]);
    doubles[i] = asdouble(patterns[i] >> 3, patterns[i] | 0x00700000 * (i & 1));
    halves[i] = asfloat16(uint16_t(patterns[i] >> 16 | i));
  }
  shorts[0] = -2;
  switch (shorts[1] + count) { case -5: longs[0] = -0x123456789; break; case 7: longs[1] = 1; }
  printf("a \"quote\", a \\ and a\nline: %d", count);
}
"""


class Listing(CommandTest):
    def test_it_goes_to_standard_output_without_another(self):
        listing = self.umber(*COMPILE).stdout
        self.assertRegex(listing, rb'OpEntryPoint Fragment %main "main"')
        self.assertIn(b"%v4float = OpTypeVector %float 4\n", listing)
        self.assertEqual(self.umber(*COMPILE, "-Fc", "a.txt", "-Fo", "a.spv").stdout, b"")
        self.assertEqual(self.read("a.txt"), listing)

    def assemble(self, text):
        """Ids are numbered as they appear, so two listings of one module give the same words."""
        return self.run_program("spirv-as", "-o", "-", "-", input=text).stdout

    def assert_round_trip(self, *words):
        self.umber("dxc", "-spirv", "-Fo", "a.spv", "-Fc", "a.txt", *words)
        self.assertNotRegex(self.read("a.txt"), rb" !\d")
        theirs = self.run_program("spirv-dis", "--raw-id", "a.spv").stdout
        self.assertEqual(self.assemble(self.read("a.txt")), self.assemble(theirs))

    @unittest.skipUnless(shutil.which("spirv-as"), "needs spirv-as")
    def test_literals_assemble_to_the_same_words(self):
        self.write("a.hlsl", LITERALS)
        self.assert_round_trip("-T", "cs_6_2", "-enable-16bit-types", "-Zi", "a.hlsl")

    @unittest.skipUnless(shutil.which("spirv-as"), "needs spirv-as")
    def test_shaders_assemble_to_the_same_words(self):
        cases = SOURCE_ROOT / "tests/execute/cases"
        for name in ["mul", "flattened-arrays"]:
            for level in "-Od", "-O3":
                with self.subTest(name=name, level=level):
                    self.assert_round_trip("-T", "cs_6_6", level, "-fspv-target-env=vulkan1.3",
                                           "-fspv-reflect", cases / f"{name}.hlsl")


class Preprocessing(CommandTest):
    def preprocess(self, text, *flags):
        self.write("p.hlsl", text)
        return self.umber("dxc", "-P", "-Fi", "-", "p.hlsl", *flags).stdout.decode()

    def values(self, names, *flags):
        return self.preprocess(names, *flags).split("\n")[1]

    def test_forms(self):
        self.umber("dxc", "-P", "a.hlsl")
        self.umber("dxc", "-P", "-Fi", "b.i", "a.hlsl")
        self.umber("dxc", "/P", "c.i", "a.hlsl")
        self.umber("dxc", "a.hlsl", "-P", "d.i")
        self.assertIn(b"color *= 2;", self.read("a.i"))
        self.assertEqual({self.read(name + ".i") for name in "abcd"}, {self.read("a.i")})
        self.assert_refused(["dxc", "-P", "-Fi", "a.hlsl", "a.hlsl"], "is a source")
        self.assertIn("nothing is written", self.umber("dxc", "-P", "a.hlsl", "-Fo", "x").stderr)

    def test_text(self):
        self.write("in c.h", "#pragma once\n#pragma mine(A)\nfrom_header\n")
        self.assertEqual(
            self.preprocess('#define A -\n#define I(x) x\n  a -A I(b)I(c) I(/)I(/) // d\n\n'
                            '#include "in c.h"\ne _Pragma("f") $\n'),
            '#line 3 "p.hlsl"\n  a - - b c / /\n#line 2 "in c.h"\n#pragma mine(A)\nfrom_header\n'
            '#line 6 "p.hlsl"\ne\n#line 6 "p.hlsl"\n#pragma f\n#line 6 "p.hlsl"\n$\n')

    def test_text_compiles_as_its_source_does(self):
        self.write("h.h", "#define ORDER row_major\n#pragma pack_matrix(ORDER)\nfloat4x4 m;\n")
        self.write("b.hlsl", '#include "h.h"\n' + "\n" * 20 + "float4 main() : SV_Target\n"
                   "{ return m[1] * 2.0.xxxx + MORE; }")
        flags = ["dxc", "-spirv", "-T", "ps_6_0"]
        self.umber(*flags, "-P", "b.hlsl")
        self.assertEqual(self.umber(*flags, "-DMORE=1", "b.i").stdout,
                         self.umber(*flags, "-DMORE=1", "b.hlsl").stdout)
        self.assert_refused([*flags, "b.i"], "b.hlsl:23:")

    def test_an_error_writes_nothing(self):
        self.write("a.hlsl", "a\n#error no\n")
        self.assert_refused(["dxc", "-P", "a.hlsl"], "a.hlsl:2:2: error: no")

    def test_flags_for_fxc(self):
        pasting = "#define N 3\n#define CAT(a, b) a ## b\nCAT(t, N)"
        self.assertEqual(self.values(pasting), "tN")
        self.assertEqual(self.values(pasting, "-flegacy-macro-expansion"), "t3")
        self.assertEqual(self.values("#line 9\n__LINE__"), "9")
        self.assertEqual(self.values("#line 9\n__LINE__", "-ignore-line-directives"), "2")

    def test_macros_of_the_profile(self):
        names = "__SHADER_TARGET_STAGE __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR"
        for profile, values in [
            ("ps_5_0", "0 6 0"), ("vs_6_1", "1 6 1"), ("gs_6_2", "2 6 2"), ("hs_6_3", "3 6 3"),
            ("ds_6_4", "4 6 4"), ("cs_6_8", "5 6 8"), ("lib_6_3", "6 6 3"), ("ms_6_5", "13 6 5"),
            ("as_6_6", "14 6 6"),
        ]:
            self.assertEqual(self.values(names, "-T", profile), values)
        self.assertEqual(self.values("__HLSL_ENABLE_16_BIT __HLSL_VERSION", "-enable-16bit-types",
                                     "-HV", "202x"), "1 2029")

    def test_macros_of_the_target(self):
        names = "__spirv__ __SPIRV_MAJOR_VERSION__ __SPIRV_MINOR_VERSION__"
        self.assertEqual(self.values(names), names)
        self.assertEqual(self.values(names, "-spirv"), "1 1 0")
        for target, minor in [("vulkan1.1", 3), ("vulkan1.1spirv1.4", 4), ("vulkan1.2", 5),
                              ("universal1.5", 5), ("vulkan1.3", 6), ("vulkan1.4", 6)]:
            self.assertEqual(self.values(names, "-spirv", "-fspv-target-env=" + target),
                             f"1 1 {minor}")

        self.write("a.hlsl", b"#if __SPIRV_MINOR_VERSION__ != 5\n#error\n#endif\n"
                   + self.read("a.hlsl"))
        self.compile()


class Messages(CommandTest):
    def test_file(self):
        self.assertEqual(self.umber(*COMPILE, "-Fe", "log").stderr, "")
        self.assertEqual(self.read("log"), b"")

        self.write("a.hlsl", BROKEN_SHADER)
        self.assertIn("are in 'log'", self.umber(*COMPILE, "-Fe", "log", status=1).stderr)
        self.assertEqual(self.read("log").decode(), self.umber(*COMPILE, status=1).stderr)
        self.assert_refused([*COMPILE, "-Fe", "a.hlsl"], "is a source")
        self.assert_refused([*COMPILE, "-Fe", "a.hlsl", "-T", "ps_9_0"], "is a source")

    def test_formats(self):
        self.write("a.hlsl", BROKEN_SHADER)
        for flag, start in [("-fdiagnostics-format=clang", "a.hlsl:3:9: error: "),
                            ("-fdiagnostics-format=msvc", "a.hlsl(3,9): error: "),
                            ("-fdiagnostics-format=vi", "a.hlsl +3:9: error: "),
                            ("-fdiagnostics-color", "\x1b[1ma.hlsl:3:9:")]:
            self.assertRegex(self.umber(*COMPILE, flag, status=1).stderr, "^" + re.escape(start))

        self.write("a.hlsl", "#warning careful\n" + BROKEN_SHADER)
        lines = self.umber(*COMPILE, "-fdiagnostics-format=json", status=1).stderr.splitlines()
        self.assertEqual([(each["line"], each.get("code")) for each in map(json.loads, lines)],
                         [(1, "#warnings"), (4, None)])

    def test_includes_are_shown(self):
        self.write("inc/b.h", '#include "c.h"\n')
        self.write("inc/c.h", "")
        self.write("a.hlsl", b'#include "inc/b.h"\n' + self.read("a.hlsl"))
        for flag in "-H", "/Vi":
            self.assertEqual(self.umber(*COMPILE, flag).stderr,
                             "; Opening file [inc/b.h], stack top [0]\n"
                             "; Opening file [inc/c.h], stack top [1]\n")

    def test_warnings_by_name(self):
        self.write("a.hlsl", b"#warning careful\n#define A\n#define A 1\n" + self.read("a.hlsl"))
        for flags, first, second in [
            ("", "warning", "warning"),
            ("-Wno-macro-redefined", "warning", None),
            ("-Wno-macro-redefined -Wmacro-redefined", "warning", "warning"),
            ("-Wno-macro-redefined -Wmacro-redefined -WX", "error", "error"),
            ("-WX -Wno-#warnings -Wno-error=macro-redefined", None, "warning"),
            ("-Werror=macro-redefined -Wno-such-thing", "warning", "error"),
            ("-Werror -Wno-error -Wall", "warning", "warning"),
            ("-Wno-everything", None, None),
            ("-no-warnings -Werror=macro-redefined", None, None),
        ]:
            with self.subTest(flags):
                done = self.umber(*COMPILE, *flags.split(), status=int("error" in (first, second)))
                found = dict(re.findall(r"a.hlsl:(\d):\d+: (warning|error)", done.stderr))
                self.assertEqual((found.get("1"), found.get("3")), (first, second))

    def test_a_group_of_warnings(self):
        source = "float4 main() : SV_Target { int i = 1.5; return i; }"
        self.write("a.hlsl", source)
        self.assert_refused([*COMPILE, "-WX"], "-Wliteral-conversion")
        self.assertEqual(self.umber(*COMPILE, "-WX", "-Wno-conversion").stderr, "")
        self.write("a.hlsl", '#pragma dxc diagnostic ignored "-Wconversion"\n' + source)
        self.assertEqual(self.umber(*COMPILE).stderr, "")

    def test_warnings_by_pragma(self):
        self.write("h.h", "float2 first(float4 v) { return v; }\n")
        self.write("a.hlsl", """\
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
#include "h.h"
float2 second(float4 v) { return v; }
#pragma dxc diagnostic pop
float2 main(float4 v : V) : SV_Target { return v; }
""")
        self.assertEqual(re.findall(r"(\S+:\d):\d+: warning", self.umber(*COMPILE).stderr),
                         ["a.hlsl:6"])


if __name__ == "__main__":
    unittest.main()
