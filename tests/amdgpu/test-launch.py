"""What reflection says of a kernel, and what the back end refuses."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

EVERY_ARGUMENT = """
struct Push { float4 scale; uint count; };
[[vk::push_constant]] Push push;
[[vk::binding(3, 1)]] RWStructuredBuffer<float> made;
[[vk::binding(4, 1)]] StructuredBuffer<float> given[2];
[[vk::binding(5, 1)]] StructuredBuffer<float> unused;
groupshared float cells[40];

[numthreads(8, 5, 1)] void main(uint i : SV_GroupIndex)
{
  float own[100];
  own[i] = cells[i] = given[push.count][i];
  GroupMemoryBarrierWithGroupSync();
  made[i] = own[push.count] * cells[39 - i];
}
"""


def crowd(invocations, count, index):
    """A shader that keeps so many values across a barrier."""
    return f"""
        StructuredBuffer<uint> given; RWStructuredBuffer<uint> made;
        [numthreads({invocations}, 1, 1)] void main(uint i : SV_GroupIndex, uint g : SV_GroupID)
        {{
          uint kept[{count}];
          [unroll] for (uint k = 0; k < {count}; k++) kept[k] = given[{index} + 32 * k];
          AllMemoryBarrierWithGroupSync();
          [unroll] for (uint k = 0; k < {count}; k++) InterlockedAdd(made[i], kept[k]);
        }}"""


def run(source, profile="cs_6_0", kernel=0):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.hlsl").write_text(source)
        done = subprocess.run([os.environ["UMBER"], "compile", "a.hlsl", "-T", profile, "-o",
                               "a.hsaco", "--reflect", "a.json"],
                              cwd=folder, capture_output=True, text=True)
        if done.returncode != 0:
            return done
        assert Path(folder, "a.hsaco").read_bytes()[:4] == b"\x7fELF"
        return json.loads(Path(folder, "a.json").read_text())["entry-points"][kernel]["target"]


class Launch(unittest.TestCase):
    def test_arguments(self):
        target = run(EVERY_ARGUMENT)
        places = {(it["kind"], it.get("set"), it.get("binding")): (it["offset"], it["size"])
                  for it in target["arguments"]}
        self.assertEqual({key: size for key, (_, size) in places.items()}, {
            ("buffer", 1, 3): 8, ("buffer-size", 1, 3): 4, ("buffer-table", 1, 4): 8,
            ("push-constants", None, None): 20})

        end = 0
        for offset, size in places.values():
            self.assertGreaterEqual(offset, end)
            end = offset + size
        self.assertGreaterEqual(target["argument-size"], end)
        self.assertEqual([target[key] for key in ("name", "wave-size", "workgroup-memory",
                                                  "private-memory", "spills")],
                         ["main", 32, 160, 400, 0])

    def test_a_kernel_is_the_same_after_another(self):
        main = EVERY_ARGUMENT.replace("[numthreads", '[shader("compute")] [numthreads')
        start = main.index("[shader")
        both = main + main[start:].replace("main", "twin")
        self.assertEqual(run(both, "lib_6_3", 1), run(main, "lib_6_3") | {"name": "twin"})

    def test_a_lone_invocation_keeps_to_the_scalar_unit(self):
        source = """RWStructuredBuffer<uint> made;
            [numthreads(%d, 1, 1)] void main(uint i : SV_DispatchThreadID)
            { uint a = 1, b = 1, c = 1;
              for (uint k = i; k < 99; k++) { a += b * k; b ^= c; c += a; }
              made[0] = a + b + c; }"""
        self.assertEqual(run(source % 1)["vector-registers"], 1)
        self.assertGreater(run(source % 2)["vector-registers"], 3)

    def test_a_large_workgroup_has_fewer_registers(self):
        small, large = run(crowd(64, 150, "i")), run(crowd(1024, 150, "i"))
        self.assertEqual((small["spills"], small["private-memory"]), (0, 0))
        self.assertGreater(small["vector-registers"], 150)
        self.assertLessEqual(large["vector-registers"], 96)
        self.assertGreater(large["private-memory"], 4 * (150 - 96))

    def test_spilled_scalars_count_against_the_registers(self):
        target = run(crowd(1024, 256, "(k % 3 ? g : i)"))
        self.assertLessEqual(target["vector-registers"], 96)
        self.assertGreater(target["spills"], 50)


class Refusals(unittest.TestCase):
    def check(self, message, source, profile="cs_6_0"):
        done = run(source, profile)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, rf"a.hlsl:1:.*the target 'amdgpu' does not support {message}")

    def test_other_stages(self):
        self.check("the stage 'fragment'", "float4 main() : SV_Target { return 1; }", "ps_6_0")

    def test_images(self):
        self.check("textures, images, typed buffers or samplers, such as 'a'",
                   "RWTexture2D<float> a; [numthreads(1, 1, 1)] void main() { a[int2(0, 0)] = 1; }")

    def test_too_much_memory(self):
        main = ("RWStructuredBuffer<uint> a; [numthreads(1, 1, 1)] void main() "
                "{ big[a[0]] = 1; a[1] = big[a[2]]; }")
        self.check("more than 65536 bytes of workgroup memory",
                   "groupshared uint big[16385];" + main)
        self.check("more than 131072 bytes of private memory", "static uint big[32769];" + main)


unittest.main()
