"""What the ptx back end says of a kernel and what it refuses. tests/execute has the values."""

import json
import re
import shutil
import struct
import subprocess
import unittest

from harness import UMBER, CommandTest

LAUNCHED = """\
struct Pushed { float scale; uint index; };
[[vk::push_constant]] Pushed pushed;
[[vk::binding(1, 2)]] RWStructuredBuffer<float> results;
[[vk::binding(3)]] StructuredBuffer<float> tables[4];
[[vk::binding(4)]] cbuffer Constants { float bias; }
[[vk::binding(5)]] StructuredBuffer<float> unused;
groupshared double shared_sums[5];
[numthreads(5, 2, 1)] void main(uint i : SV_GroupIndex)
{
  float own[100];
  for (uint k = 0; k < pushed.index; k++)
    own[k] = tables[pushed.index][k];
  shared_sums[i % 5] = own[i];
  GroupMemoryBarrierWithGroupSync();
  results[i] = (float)shared_sums[4 - i % 5] * pushed.scale + bias;
}
"""

VAST = """\
@vast: ptr<workgroup, array<u32, 20000000>> = variable
func @main () {
  %0 = deref_array @vast, 1u
  store.volatile %0, 1u
  return
}
entry_point @main, size_x: 1u, size_y: 1u, size_z: 1u [name: "main", stage: compute]
"""

INPUT_READ_AS = """\
@group: ptr<input, %s> = variable [builtin: workgroup-id]
@lane: ptr<input, u32> = variable [builtin: local-invocation-index]
@kept: ptr<workgroup, %s> = variable
func @main () {
  %%lane = load @lane
  %%0: %s = load_at_offset @group, offset: %s, alignment: 1
  store.volatile @kept, %%0
  return
}
entry_point @main, size_x: 2u, size_y: 1u, size_z: 1u, interface: @group, @lane \
[name: "main", stage: compute]
"""

STRAYING = """\
RWStructuredBuffer<uint> numbers;
groupshared uint few[2];
[numthreads(1, 1, 1)] void main()
{
  uint far = numbers[0], before;
  few[far] = 9;
  numbers[far] = 9;
  InterlockedAdd(numbers[far], 1, before);
  numbers[1] = numbers[far] + few[far + 1] + before + 1;
}
"""

TWINS = """\
@word: ptr<workgroup, u32> = variable
func @main () {
  %0 = load @word
  %1 = bit_insert %0, %0, 256u, 4294967295u
  store.volatile @word, %1
  return
}
entry_point @main, size_x: 1u, size_y: 1u, size_z: 1u [name: "twin", stage: compute]
entry_point @main, size_x: 2u, size_y: 1u, size_z: 1u [name: "twin", stage: compute]
"""

SIBLINGS = """\
RWStructuredBuffer<uint> a, b, c;
groupshared uint cells[64];
static const uint table[4] = { 1, 5, 7, 9 };
uint mix(uint x)
{
  cells[x % 64] = x;
  if (x > 3) x += WaveActiveSum(x);
  return table[x % 4] + cells[1];
}
[shader("compute")] [numthreads(8, 1, 1)] void one(uint i : SV_GroupIndex) { c[i] = mix(a[i]); }
[shader("compute")] [numthreads(64, 1, 1)] void two(uint i : SV_GroupIndex) { a[i] = table[i % 4]; }
[shader("compute")] [numthreads(32, 1, 1)] void three(uint i : SV_GroupIndex) { b[i] = mix(c[i]); }
"""


def kernel(declarations, body="", size="1, 1, 1", name="main"):
    return (f"RWStructuredBuffer<float> data;\n{declarations}\n"
            f"[numthreads({size})] void {name}(uint i : SV_GroupIndex)\n{{\n{body}\n}}\n")


class PtxTest(CommandTest):
    def translate(self, source, *words):
        self.write("a.hlsl", source)
        self.compile("-o", "a.ptx", "--reflect", "a.json", *words, profile="cs_6_0")
        if shutil.which("ptxas"):
            self.run_program("ptxas", "-arch=sm_75", "--warning-as-error", "a.ptx", "-o", "a.cubin")
        entry_point, = json.loads(self.read("a.json"))["entry-points"]
        return self.read("a.ptx").decode(), entry_point["target"]

    def refuse(self, source, message, profile="cs_6_0"):
        self.write("a.hlsl", source)
        done = self.umber("compile", "a.hlsl", "-T", profile, "--pipeline", "ptx", status=1)
        self.assertRegex(done.stderr, message)

    def test_launch(self):
        code, facts = self.translate(LAUNCHED)
        self.assertEqual(facts, {
            "name": "main", "wave-size": 32, "workgroup-memory": 40, "private-memory": 400,
            "argument-size": 40,
            "arguments": [
                {"kind": "buffer", "offset": 0, "size": 8, "set": 2, "binding": 1},
                {"kind": "buffer", "offset": 8, "size": 8, "set": 0, "binding": 4},
                {"kind": "buffer-table", "offset": 16, "size": 8, "set": 0, "binding": 3},
                {"kind": "buffer-size", "offset": 24, "size": 4, "set": 2, "binding": 1},
                {"kind": "push-constants", "offset": 32, "size": 8},
            ],
            "instructions": len(re.findall(r"^  [^. ].*;$", code, re.M)),
        })
        self.assertIn(".entry main (.param .align 16 .b8 $arguments[40])\n.reqntid 5, 2, 1", code)

    def test_without_checks(self):
        code, facts = self.translate(LAUNCHED, "--set", "ptx.check-bounds=false")
        self.assertNotIn("buffer-size", [argument["kind"] for argument in facts["arguments"]])
        self.assertNotRegex(code, r"@\S+ (ld|st)\.")

    def test_denormals(self):
        source = kernel("", "data[0] *= data[1];")
        self.assertIn("mul.ftz.f32", self.translate(source)[0])
        self.assertIn("mul.f32", self.translate(source, "--set", "ptx.denormals=preserve")[0])

    def test_precise_is_not_fused(self):
        code, _ = self.translate(kernel("", "precise float x = data[0] * i + 1; data[0] = x;"))
        self.assertIn("mul.rn.", code)
        self.assertIn("add.rn.", code)

    def test_names(self):
        for name, symbol in ("add", "add"), ("WARP_SZ", "_kernel0"), ("_", "_kernel0"):
            code, facts = self.translate(kernel("", name=name), "-E", name)
            self.assertEqual(facts["name"], symbol)
            self.assertIn(f".entry {symbol} ()", code)

    def test_what_ptxas_would_refuse(self):
        self.write("a.uir", TWINS)
        code = self.umber("compile", "a.uir", "--pipeline", "ptx", "-o", "-").stdout.decode()
        self.assertEqual(re.findall(r"\.entry (\w+)", code), ["twin", "_kernel1"])
        self.assertRegex(code, r"bfi\.b32 .*, 255, 255;")

    def test_a_kernel_is_the_same_among_others(self):
        def translate(*words):
            return self.umber("compile", "a.hlsl", "--pipeline", "ptx", "-o", "-",
                              *words).stdout.decode().partition(".address_size 64\n")[2]

        self.write("a.hlsl", SIBLINGS)
        alone = [translate("-T", "cs_6_0", "-E", name) for name in ("one", "two", "three")]
        self.assertEqual([code.count(".entry") for code in alone], [1, 1, 1])
        self.assertCountEqual(translate("-T", "lib_6_3").splitlines(), "".join(alone).splitlines())

    def test_refusals(self):
        self.refuse("float4 main() : SV_Target { return 1; }", "the stage 'fragment'", "ps_6_0")
        self.refuse(kernel("RWTexture2D<float> t;", "t[uint2(i, 0)] = 1;"),
                    r"a.hlsl:5:.*the target 'ptx' does not support the op 'image_store'")
        self.refuse(kernel("Buffer<float> typed;", "data[0] = typed[i];"), "this type of 'image'")
        self.refuse(kernel("", 'printf("%u", i);'), r"a.hlsl:5:.*the op 'debug_print'")

    def test_inputs_are_read_as_they_are(self):
        both = ["ptx", "amdgpu"]
        for declared, read, offset, targets, message in [
            ("u64x3", "u64x3", "0u", both, "this input"),
            ("u32x3", "u64x3", "0u", both, "reading an input as another type"),
            ("u32x3", "u32x2", "%lane", ["ptx"], "reading several lanes of an input"),
        ]:
            self.write("a.uir", INPUT_READ_AS % (declared, read, read, offset))
            for target in targets:
                self.assertIn(f"'{target}' does not support {message}",
                              self.umber("compile", "a.uir", "--target", target, status=1).stderr)

    def test_limits(self):
        self.refuse(kernel("groupshared float many[12289];", "many[i] = 1; data[0] = many[7];"),
                    "more than 49152 bytes of workgroup memory; this shader has 49156")
        self.refuse(kernel("struct P { float x[1024]; }; [[vk::push_constant]] P p;",
                           "data[0] = p.x[i];"),
                    "more than 4096 bytes of buffer addresses and push constants")
        self.refuse(kernel("static float own[200000];", "own[i] = 1; data[0] = own[data[1]];"),
                    "bytes of an invocation's own arrays")
        self.write("vast.uir", VAST)
        self.assertIn("a variable of more than 16777216 scalars",
                      self.umber("compile", "vast.uir", "--target", "ptx", status=1).stderr)

    def test_bounds_on_a_gpu(self):
        self.write("a.hlsl", STRAYING)
        self.write("in.bin", struct.pack("2I", 1 << 28, 7))
        words = ("run", "a.hlsl", "-T", "cs_6_0", "--target", "ptx", "--buffer", "numbers=in.bin",
                 "--save", "numbers=out.bin")
        done = subprocess.run([UMBER, *words], cwd=self.folder, capture_output=True, text=True)
        if "running PTX needs an NVIDIA GPU" in done.stderr:
            self.assertEqual(done.returncode, 1)
            self.skipTest(done.stderr.strip())
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(struct.unpack("2I", self.read("out.bin")), (1 << 28, 1))


if __name__ == "__main__":
    unittest.main()
