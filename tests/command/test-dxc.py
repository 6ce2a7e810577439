"""umber dxc: its flags mean the options of umber compile."""

import re
import unittest

from harness import BROKEN_SHADER, SOURCE_ROOT, CommandTest

# Something here depends on each flag that is tested with it.
VERTEX_SHADER = """\
cbuffer Numbers : register(b0) { float first; float3 second; float list[2]; float last; }
float4x4 transform;
Texture2D heights : register(t1, space2);
SamplerState nearest : register(s3);
RWBuffer<float4> marks : register(u4);
Texture2D unbound;
Texture2D unused;

float4 main(float4 z : Z, float4 a : A, float4 ignored : IGNORED,
            uint vertex : SV_VertexID, uint instance : SV_InstanceID) : SV_Position
{
  half small = (half) first;
  float4 height = heights.SampleLevel(nearest, z.xy, 0) + unbound[a.xy] + marks[vertex + instance];
  return mul(transform, height) * small * second.x * list[1] * last;
}
"""

MEANINGS = [
    ("-Od", "-O0"),
    ("-Zpr", "hlsl.row-major=true"),
    ("-enable-16bit-types", "hlsl.enable-16bit-types=true"),
    ("-auto-binding-space 5", "hlsl.default-set=5"),
    ("-fvk-use-gl-layout", "hlsl.layout=gl"),
    ("-fvk-use-dx-layout", "hlsl.layout=dx"),
    ("-fvk-use-scalar-layout", "hlsl.layout=scalar"),
    ("-fvk-invert-y", "hlsl.invert-y=true"),
    ("-fvk-support-nonzero-base-instance", "hlsl.nonzero-base-instance=true"),
    ("-fvk-support-nonzero-base-vertex", "hlsl.nonzero-base-vertex=true"),
    ("-fvk-stage-io-order=alpha", "hlsl.io-order=alphabetical"),
    ("-fvk-t-shift 10 2 -fvk-b-shift 20 all -fvk-s-shift 30 0 -fvk-u-shift 40 0",
     "hlsl.binding-shifts=t:10:2,b:20:all,s:30:0,u:40:0"),
    ("-fvk-auto-shift-bindings -fvk-t-shift 10 0",
     "hlsl.auto-shift-bindings=true hlsl.binding-shifts=t:10:0"),
    ("-fvk-bind-globals 7 3", "hlsl.globals-binding=7 hlsl.globals-set=3"),
    ("-fspv-use-unknown-image-format", "hlsl.unknown-image-format=true"),
    ("-fspv-entrypoint-name=start", "hlsl.entry-point-name=start"),
    ("-fspv-target-env=vulkan1.3", "spirv.target-env=vulkan1.3"),
    ("-Gis", "hlsl.ieee-strict=true"),
    ("-precise-output SV_Position", "hlsl.ieee-strict=true"),
    ("-denorm FTZ", "hlsl.denormals=flush"),
    ("-Zi", "spirv.source-lines=true"),
    ("-fspv-debug=line -fspv-debug=tool", "spirv.source-lines=true"),
    ("-fspv-reflect", "spirv.annotate=true hlsl.source-types=true"),
    ("-fspv-enable-maximal-reconvergence", "spirv.maximal-reconvergence=true"),
    ("-fspv-use-vulkan-memory-model -fspv-target-env=vulkan1.2",
     "spirv.vulkan-memory-model=true spirv.target-env=vulkan1.2"),
    ("-fvk-bind-resource-heap 1 0 -fvk-bind-sampler-heap 2 0 -fvk-bind-counter-heap 5 0",
     "hlsl.heap-bindings=resource:1:0,sampler:2:0,counter:5:0"),
    ("-fspv-preserve-bindings", "spirv.preserve-bindings=true"),
    ("-fspv-preserve-interface", "spirv.preserve-interface=true"),
]

DXC = ["dxc", "-spirv", "-T", "ps_6_0", "-Fo", "out.spv", "a.hlsl"]


class Dxc(CommandTest):
    def dxc(self, *words):
        self.umber(*DXC, *words)
        return self.read("out.spv")

    def test_flags_mean_options(self):
        self.write("a.hlsl", VERTEX_SHADER)
        plain = self.dxc("-T", "vs_6_2")
        for flags, options in MEANINGS:
            with self.subTest(flags):
                code = self.dxc("-T", "vs_6_2", *flags.split())
                words = [word if word[0] == "-" else "--set=" + word
                         for word in ["spirv.target-env=vulkan1.0", *options.split()]]
                self.assertEqual(code, self.compile(*words, profile="vs_6_2"))
                self.assertNotEqual(code, plain)

    def test_spellings(self):
        code = self.dxc("-D", "GAIN=3", "-E", "main", "-HV", "2018")
        self.assertNotEqual(code, self.dxc())
        self.assertEqual(code, self.dxc("-DGAIN=3", "-Emain", "-HV2018", "", "-O3"))
        self.assertEqual(code, self.dxc("-D GAIN=3", "-HV 2018", "-opt-select", "a", "b"))
        self.assertEqual(code, self.dxc("/DGAIN=3", "/E", "main", "/Zs", "-Wno-conversion", "/Vd"))

        self.umber("dxc", str(self.folder / "a.hlsl"), "/Tps_6_0", "-spirv", "/Foj.spv", "-DGAIN=3")
        self.assertEqual(code, self.read("j.spv"))

    def test_language_version(self):
        self.write("a.hlsl", "#if __HLSL_VERSION != 2018\n#error\n#endif\n" + VERTEX_SHADER)
        self.dxc("-T", "vs_6_0", "-HV", "2018")
        self.umber(*DXC, "-T", "vs_6_0", status=1)

    def test_extensions_are_an_allow_list(self):
        self.write("a.hlsl", "float4 main(uint view : SV_ViewID) : SV_Target { return view; }")
        flags = ["-T", "ps_6_1", "-fspv-extension=SPV_KHR_ray_query"]
        self.assert_refused([*DXC, *flags], "SPV_KHR_multiview")
        self.assertIn(b"SPV_KHR_multiview", self.dxc("-fspv-extension=SPV_KHR_multiview", *flags))

    def test_warnings(self):
        self.write("a.hlsl", b"#warning careful\n" + self.read("a.hlsl"))
        self.assert_refused([*DXC, "-WX"], "error: ")
        self.assertRegex(self.umber(*DXC).stderr, "^a.hlsl:1:.*warning: .*careful")
        self.assertEqual(self.umber(*DXC, "-no-warnings", "-WX").stderr, "")

    def test_response_files(self):
        self.write("in c/sub/g.h", "#define GAIN 3\n")
        self.write("a.hlsl", b'#include NAME\n' + self.read("a.hlsl"))
        self.write("empty", "")
        self.write("flags", '\ufeff# What\'s needed\r\n-I "in c\\sub"\r\n-DNAME=\\"g.h\\" -Od')
        self.assertEqual(self.dxc("@flags", "@empty"),
                         self.dxc("-I", "in c/sub", '-DNAME="g.h"', "-Od"))
        self.assertEqual(self.dxc("@flags", "-O3"), self.dxc("-I", "in c/sub", '-DNAME="g.h"'))
        self.assert_refused([*DXC, "@flags", "-Fo", "flags"], "cannot write 'flags'")

        for contents, message in [("@flags", "cannot name another"), ('-I "a', "not closed"),
                                  ("-Od".encode("utf-16-le"), "not in UTF-8")]:
            self.write("flags", contents)
            self.assert_refused([*DXC, "@flags"], message)

    def test_header(self):
        for flags, name in ([], b"g_main"), (["-E", "other"], b"g_other"), (["/Vnsky"], b"sky"):
            code = self.dxc("-Fh", "out.h", *flags)
            found = re.fullmatch(rb"const unsigned char (\w+)\[\] = {((?:\s+0x..,)+)\n};\n",
                                 self.read("out.h"))
            self.assertEqual(found[1], name)
            self.assertEqual(bytes(int(byte, 16) for byte in found[2].split(b",")[:-1]), code)

    def test_dependencies(self):
        self.write("s/b.ps.hlsl", '#include "../a.hlsl"\n')
        self.write("flags", "-spirv -T ps_6_0 s/b.ps.hlsl")
        inputs = b": s/b.ps.hlsl s/../a.hlsl flags\n"

        self.assertEqual(self.umber("dxc", "@flags", "-M").stdout, b"s/b.ps.hlsl" + inputs)
        self.umber("dxc", "@flags", "-MD", "-Fo", "b.spv")
        self.assertEqual(self.read("s/b.ps.d"), b"b.spv" + inputs)
        self.assertEqual(self.read("b.spv"), self.dxc())
        self.umber("dxc", "@flags", "-MD", "-MF", "rule", "-Fh", "b.h")
        self.assertEqual(self.read("rule"), b"b.h" + inputs)

    def test_the_last_file_is_the_source(self):
        done = self.umber("dxc", "dxc", *DXC[1:])
        self.assertIn("warning: 'dxc' is ignored, since the source is 'a.hlsl'", done.stderr)
        self.assertEqual(self.read("out.spv"), self.dxc())

    def test_listed_registers(self):
        self.write("a.hlsl", "Texture2D t : register(t5, space1); SamplerState s : register(s0);\n"
                   "float4 main() : SV_Target { return t.Sample(s, 0); }")
        self.assertEqual(self.dxc(*"-fvk-bind-register t5 1 2 3 -vkbr s0 0 4 5".split()),
                         self.compile("--set=spirv.target-env=vulkan1.0",
                                      "--set=hlsl.register-bindings=t5:1:2:3,s0:0:4:5"))

    def test_flattened_arrays(self):
        source = ("Texture2D t[%d] : register(t1); SamplerState s[%d];\n"
                  "float4 main(uint2 i : I) : SV_Target { return t[i.x].Sample(s[i.y], 0); }")
        self.write("a.hlsl", source % (2, 2))
        for level in "-Od", "-O3":
            self.dxc("-fspv-flatten-resource-arrays", "-Fc", "out.txt", level)
            bindings = re.findall(r"%(\w+) Binding (\d)", self.read("out.txt").decode())
            self.assertEqual(dict(bindings), {"t_0_": "1", "t_1_": "2", "s_0_": "3", "s_1_": "4"})

        self.write("a.hlsl", source % (300, 300))
        self.assert_refused([*DXC, "-fspv-flatten-resource-arrays"], "limit of 65536")

    def test_flattened_arrays_of_combined_textures(self):
        self.write("a.hlsl", "vk::SampledTexture2D<float4> t[3];\n"
                   "float4 main(uint i : I) : SV_Target\n"
                   "{ return t[i].Sample(0) + t[1].Sample(1); }")
        self.dxc("-fspv-flatten-resource-arrays", "-Fc", "out.txt")
        self.assertEqual(re.findall(r"OpLoad %\d+ %(t\w+)", self.read("out.txt").decode()),
                         ["t_0_", "t_1_", "t_2_", "t_1_"])

    def listed_flags(self):
        """The flags that the help has under each heading, with a word for each of their values."""
        parts = re.split(r"\n(Honoured|Ignored|Refused).*:\n",
                         self.umber("dxc", "--help").stdout.decode())
        return {heading: [flag.split() for flag in re.split(r"\s\s+", text.strip())]
                for heading, text in zip(parts[1::2], parts[2::2])}

    def test_the_manual_has_each_flag_where_the_code_has_it(self):
        manual = (SOURCE_ROOT / "docs/dxc.md").read_text()
        for heading, flags in self.listed_flags().items():
            section = re.search(rf"(?s)\n## {heading} flags\n(.*?)\n## ", manual)[1]
            cells = re.findall(r"(?m)^\|([^|]*)", section)
            self.assertEqual(sorted(re.findall(r"`(-[^` ]+)", "".join(cells))),
                             sorted(flag[0] for flag in flags))

    def test_ignored_flags_change_nothing_and_refused_ones_are_named(self):
        flags = self.listed_flags()
        ignored = [word for flag in flags["Ignored"] for word in flag]
        self.assertEqual(self.dxc(*ignored), self.dxc())
        for flag in flags["Refused"]:
            self.assert_refused([*DXC, *flag], f"the flag '{flag[0]}' is not supported\n")

    def test_refusals(self):
        for words, message in [
            ("-Vn code", "needs -Fh"),
            ("-Fh x.h -Vn a;b", "'a;b' is no name for an array"),
            ("-Fh ./out.spv", "a file of their own"),
            ("-MF a.hlsl", "is a source"),
            ("-Fc out.spv", "a file of their own"),
            ("-fdiagnostics-format=xml", "'-fdiagnostics-format=xml' is not supported"),
            ("-encoding wide", "'-encoding wide' is not supported"),
            ("-fspv-debug=all", "'-fspv-debug=all' is not supported"),
            ("-denorm some", "'-denorm some' is not supported"),
            ("/Zpx", "the flag '/Zpx' is not supported"),
            ("-Qunused-arguments -fvk-new", "'-fvk-new' is not supported"),
            ("-vkbr x1 0 0 0", "a register such as t0, not 'x1'"),
            ("-vkbr t1 0 -1 0", "not '-1'"),
            ("-vkbr t1 0 0", "needs four values"),
            ("-MP", "'-MP' is not supported"),
            ("-fvk-invert-z", "did you mean '-fvk-invert-y'?"),
            ("@flags.txt", "cannot read 'flags.txt'"),
            ("-E", "'-E' needs a value"),
            ("-fvk-t-shift 1", "needs two values"),
            ("-fvk-t-shift -1 0", "takes a number from 0 up, not '-1'"),
            ("-fvk-bind-globals 1 all", "not 'all'"),
            ("-Zpr -Zpc", "contradict"),
            ("-fspv-target-env=vulkan2", "unknown value 'vulkan2'"),
            ("-HV 2015", "'-HV 2015' is not supported"),
            ("-HV 2019", "'-HV 2019' is not supported"),
            ("-T ps_7_0", "unknown profile"),
        ]:
            with self.subTest(words):
                self.assert_refused([*DXC, *words.split()], message)

        self.assert_refused(["dxc", "-T", "ps_6_0", "a.hlsl"], "DXIL is not a target")
        self.assert_refused(["dxc", "-spirv", "a.hlsl"], "no profile")
        self.write("a.hlsl", BROKEN_SHADER)
        self.assert_refused(DXC, "a.hlsl:3:9: error: ")


if __name__ == "__main__":
    unittest.main()
