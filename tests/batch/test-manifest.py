"""A manifest's keys, its mistakes, and the names of outputs."""

import hashlib
import json
import unittest

from batches import SHADER, BatchTest
from harness import BROKEN_SHADER, PIXEL_SHADER

STAGES = """\
float4 vertex(float4 p : POSITION) : SV_Position { return p; }
float4 pixel() : SV_Target { return 1; }
"""


class Manifest(BatchTest):
    def test_outputs_are_those_of_compile(self):
        self.write("m/inc/gain.h", "#define GAIN 5\n")
        self.write("m/src/b.frag", '#include "gain.h"\n' + PIXEL_SHADER)
        self.write("m/slow.json", {"extends": "vulkan", "optimize": False})
        a = {"source": "..\\a.hlsl", "profile": "ps_6_0"}
        cases = [
            (a, "a.spv", []),
            ({**a, "output": "e.spv", "entry": "other"}, "e.spv", ["-E", "other"]),
            ({**a, "output": "i.spv", "defines": {"GAIN": 3}}, "i.spv", ["-DGAIN=3"]),
            ({**a, "output": "f.spv", "defines": {"GAIN": 0.1}}, "f.spv", ["-DGAIN=0.1"]),
            ({**a, "output": "p.spv", "pipeline": "slow.json"}, "p.spv", ["-O0"]),
            ({**a, "output": "o.spv", "optimize": False}, "o.spv", ["-O0"]),
            ({**a, "output": "deep/s.spv", "strip": True}, "deep/s.spv", ["--strip"]),
            ({**a, "target": "text"}, "a.uir", ["--target", "text"]),
            ({**a, "output": "v.spv", "set": {"spirv.target-env": "vulkan1.3"}}, "v.spv",
             ["--set", "spirv.target-env=vulkan1.3"]),
            ({"source": "src/b.frag", "reflect": "b.json", "depfile": "b.d"}, "src/b.frag.spv",
             ["-DGAIN=5"]),
        ]
        manifest = {"version": 1, "pipeline": "vulkan", "output-dir": "out",
                    "include-dirs": ["inc"], "set": {"spirv.target-env": "vulkan1.1"},
                    "shaders": [shader for shader, _, _ in cases]}
        self.write("m/m.json", "\ufeff" + json.dumps(manifest, indent=1).replace("\n", "\r\n"))

        self.assertEqual(self.umber("batch", "m/m.json", "--no-cache").stderr, "")
        for _, output, flags in cases:
            with self.subTest(output):
                self.assertEqual(self.read("m/out/" + output),
                                 self.compile("--set", "spirv.target-env=vulkan1.1", *flags))
        self.assertIn("resources", json.loads(self.read("m/out/b.json")))
        self.assertEqual(self.read("m/out/b.d"),
                         b"m/out/src/b.frag.spv: m/src/b.frag m/inc/gain.h\n")

    def test_a_target_keeps_an_extension_that_it_shares(self):
        self.write("m.json", {"shaders": [
            {**SHADER, "pipeline": ["gl", "gles"], "output": "{pipeline}.glsl"}]})
        self.umber("batch", "m.json")
        self.assertEqual(self.read("gl.glsl"), self.compile("--pipeline", "gl"))
        self.assertEqual(self.read("gles.glsl"), self.compile("--pipeline", "gles"))

    def test_defines_keep_their_type(self):
        self.write("a.hlsl", "float4 main() : SV_Target { return float4(A / 2, B / 2, C, D); }")
        self.write("m.json", {"defines": {"A": 1.0, "B": 9}, "shaders": [
            {**SHADER, "defines": {"B": 1, "C": True, "D": "3 + 4"}}]})
        self.umber("batch", "m.json")
        self.assertEqual(self.read("a.spv"), self.compile("-DA=1.0", "-DB=1", "-DC=1", "-DD=7"))

    def test_many_threads_give_the_bytes_of_one(self):
        self.write("bad.hlsl", BROKEN_SHADER)
        shaders = [{"source": "a.hlsl" if i % 10 else "bad.hlsl", "output": f"{i % 7}/{i}.spv",
                    "defines": {"GAIN": i}} for i in range(200)]
        runs = []
        for threads in "1", "8":
            self.write("m.json", {"profile": "ps_6_0", "output-dir": threads, "shaders": shaders})
            done = self.umber("batch", "m.json", "-j", threads, "--no-cache", status=1)
            runs.append((done.stderr, {name[2:]: code for name, code in self.files().items()
                                       if name.startswith(threads + "/")}))

        self.assertEqual(runs[0], runs[1])
        self.assertEqual(len(set(runs[0][1].values())), 180)

    def test_every_failure_is_reported(self):
        self.write("bad.hlsl", BROKEN_SHADER)
        self.write("m.json", {"profile": "ps_6_0", "shaders": [
            {"source": "bad.hlsl"}, {"source": "none.hlsl"}, {"source": "a.hlsl"}]})
        self.assertRegex(self.umber("batch", "m.json", status=1).stderr,
                         r"(?s)^bad.hlsl:3:9: error: .*cannot read 'none.hlsl'.*2 of 3 shaders")
        self.assertEqual(set(self.files()), {"a.hlsl", "bad.hlsl", "m.json", "a.spv"})

    def test_no_output_replaces_another_shader_s_input(self):
        self.write("gain.h", "#define GAIN 5\n")
        self.write("b.hlsl", '#include "gain.h"\n#error\n')
        self.write("p.json", {"extends": "vulkan"})
        for name in "gain.h", "p.json":
            self.write("m.json", {"shaders": [
                {**SHADER, "output": name}, {**SHADER, "source": "b.hlsl", "pipeline": "p.json"}]})
            self.assert_refused(["batch", "m.json", "-j1"], f"cannot write '{name}'")

    def test_single_backslashes(self):
        for paths, message in [(r'"output-dir": "build\shaders"', "m.json:1: a string has an"),
                               (r'"output-dir": "fx\new"', "$.output-dir: the path has a"),
                               (r'"include-dirs": ["a\b"]', "$.include-dirs[0]: the path has a")]:
            self.write("m.json", f'{{"$schema": "", {paths}, "shaders": [{json.dumps(SHADER)}]}}')
            self.assert_refused(["batch", "m.json"], message)

    def test_manifest_errors_come_before_any_compile(self):
        other = {**SHADER, "output": "b.spv"}
        for shader, message in [
            ("a.hlsl", "$.shaders[1]: expected an object, not a string"),
            ({}, "$.shaders[1]: the key 'source' is missing"),
            ({**other, "entyr": "f"}, "$.shaders[1].entyr: unknown key 'entyr'; did you mean"),
            ({**other, "profile": "ps"}, "$.shaders[1].profile: unknown profile 'ps'"),
            ({**other, "defines": {"A": [0, 1]}}, "$.shaders[1]: 'b.spv' is named twice"),
            ({**SHADER, "defines": {"A": [0, "0"]}}, "$.shaders[1]: 'a.A-0.spv' is named twice"),
            ({**SHADER, "defines": {"A": []}}, "$.shaders[1].defines.A: the list is empty"),
            ({**SHADER, "defines": {"A": [0, [1]]}}, "$.shaders[1].defines.A[1]: expected a"),
            ({**SHADER, "defines": {f"A{i}": [0, 1] for i in range(200)}},
             "$.shaders[1]: with this shader, the manifest has more than the limit of 1000000"),
            ({**SHADER, "defines": {"A": [0, 1]}, "exclude": [{"B": 1}]},
             "$.shaders[1].exclude[0].B: no permutation has B=1"),
            ({**SHADER, "defines": {"A": [0, 1]}, "exclude": [{"A": [1, 2]}]},
             "$.shaders[1].exclude[0].A[1]: no permutation has A=2"),
            ({**other, "exclude": [{}]}, "exclude[0]: it would exclude every permutation"),
            ({**SHADER, "defines": {"FOG": [0, 1]}, "output": "{FGO}.spv"},
             "$.shaders[1].output: unknown placeholder 'FGO'; did you mean 'FOG'?"),
            ({**SHADER, "source": "*.hsll"}, "$.shaders[1].source: no file matches '*.hsll'"),
            ({**SHADER, "source": []}, "$.shaders[1].source: the list is empty"),
            ({**SHADER, "entry": [3]}, "$.shaders[1].entry[0]: expected a string or an object"),
            ({**SHADER, "entry": [{"name": "f", "profile": "p"}]}, "entry[0].profile: unknown"),
            ({**SHADER, "pipeline": ["vulkan", "vulcan"]}, "pipeline[1]: unknown stock pipeline"),
            ({**other, "defines": {"A": "1\n2"}}, "$.shaders[1].defines: cannot define"),
            ({**other, "pipeline": "vulcan"}, "$.shaders[1].pipeline: unknown stock pipeline"),
            ({**other, "target": "txet"}, "$.shaders[1].target: unknown target 'txet'"),
            ({**other, "set": {"hlsl.row-major": 1}},
             "$.shaders[1].set['hlsl.row-major']: expected a boolean"),
            ({**other, "output": "x/../a.spv"}, "is also an output of $.shaders[0]"),
            ({**other, "output": f"{self.folder.resolve()}/a.spv"}, "is also an output of"),
            ({**other, "output": "a.hlsl"}, "$.shaders[1]: it would overwrite the input 'a.hlsl'"),
            ({**other, "reflect": "m.json"}, "it would overwrite the input 'm.json'"),
        ]:
            with self.subTest(shader):
                self.write("m.json", {"shaders": [SHADER, shader]})
                done = self.assert_refused(["batch", "m.json"], message)
                self.assertIn("m.json: $.shaders[1]", done.stderr)

        self.write("m.json", '{"shaders": [\n{"source": }]}')
        self.assert_refused(["batch", "m.json"], "m.json:2:")

    def test_the_batch_s_own_files_are_checked_too(self):
        self.write("m.json", {"shaders": [SHADER], "index": "a.spv"})
        self.assert_refused(["batch", "m.json"], "'a.spv' is also the index")
        self.write("m.json", {"shaders": [SHADER], "exclude": [{"A": 1}]})
        self.assert_refused(["batch", "m.json"], "m.json: $.exclude[0].A: no permutation has A=1")
        self.write("m.json", {"shaders": [SHADER]})
        self.assert_refused(["batch", "m.json", "--report=m.json"], "overwrite the input 'm.json'")

        self.write("gain.h", "#define GAIN 5\n")
        self.write("a.hlsl", '#include "gain.h"\n' + PIXEL_SHADER)
        self.umber("batch", "m.json")
        for flag in "--report", "--stamp":
            self.assert_refused(["batch", "m.json", flag, "gain.h"], "cannot write 'gain.h'")

    def test_no_output_replaces_a_binary_source_by_another_name(self):
        self.write("b.spv", self.compile("-O0"))
        (self.folder / "link.spv").symlink_to("b.spv")
        self.write("m.json", {"shaders": [{**SHADER, "output": "link.spv"},
                                          {"source": "b.spv", "output": "/dev/null"}]})
        self.assert_refused(["batch", "m.json", "-j1"], "cannot write 'link.spv'")

    def test_permutations(self):
        self.manifest(
            {"source": "a.hlsl", "defines": {"GAIN": [None, 3, 0.5], "X": 1, "ON": [False, True]},
             "exclude": [{"GAIN": [3, 0.5], "ON": True, "TOP": "b"}]},
            {"source": "a.hlsl", "defines": {"TOP": "c"}, "output": "one.spv"},
            defines={"TOP": ["a", "b"]}, exclude=[{"TOP": "a", "ON": False}], index="index.json",
            reflect=True)
        self.assertEqual(self.batch(), (8, 0, 0, 8))

        expected = [("a.TOP-a.ON-1.spv", {"TOP": "a", "ON": "1"}),
                    ("a.TOP-a.GAIN-3.ON-1.spv", {"TOP": "a", "GAIN": "3", "ON": "1"}),
                    ("a.TOP-a.GAIN-0.5.ON-1.spv", {"TOP": "a", "GAIN": "0.5", "ON": "1"}),
                    ("a.TOP-b.ON-0.spv", {"TOP": "b", "ON": "0"}),
                    ("a.TOP-b.ON-1.spv", {"TOP": "b", "ON": "1"}),
                    ("a.TOP-b.GAIN-3.ON-0.spv", {"TOP": "b", "GAIN": "3", "ON": "0"}),
                    ("a.TOP-b.GAIN-0.5.ON-0.spv", {"TOP": "b", "GAIN": "0.5", "ON": "0"}),
                    ("one.spv", {})]
        self.assertEqual(self.json("out/index.json"), {"version": 1, "shaders": [
            {"source": "a.hlsl", "profile": "ps_6_0", "pipeline": "vulkan", "defines": defines,
             "specialize": {}, "output": name, "reflection": name + ".json"}
            for name, defines in expected]})
        for name, defines in expected:
            flags = [f"-D{key}={value}" for key, value in defines.items()]
            self.assertEqual(self.read("out/" + name), self.compile(*flags))
            self.assertEqual(self.read(f"out/{name}.json"), self.compile(*flags, "--reflect", "-"))

    def test_specializations_make_permutations(self):
        self.write("a.hlsl", "[[vk::constant_id(3)]] const bool lit = false;\n"
                             "float4 main() : SV_Target { return lit ? 2 : 5; }")
        self.manifest({"source": "a.hlsl", "specialize": {"lit": [False, True]}})
        self.batch()
        self.assertEqual(self.outputs(), {
            f"a.lit-{value}.spv": self.compile("--specialize", "lit=" + value)
            for value in ("false", "true")})

    def test_entry_points_and_pipelines(self):
        self.write("s.hlsl", STAGES)
        self.write("p/slow.json", {"extends": "vulkan", "optimize": False, "backend": "text"})
        self.manifest({"source": "s.hlsl", "pipeline": ["vulkan", "p\\slow.json"],
                       "entry": [{"name": "vertex", "profile": "vs_6_0"}, "pixel"]})
        self.batch()
        self.assertEqual(self.outputs(), {
            f"s.{entry}.{ending}": self.compile("-E", entry, "--pipeline", pipeline,
                                                source="s.hlsl", profile=profile)
            for entry, profile in [("vertex", "vs_6_0"), ("pixel", "ps_6_0")]
            for ending, pipeline in [("vulkan.spv", "vulkan"), ("slow.uir", "p/slow.json")]})

    def test_names_stay_plain(self):
        odd = ["a b", "../x", '$(y)"%\\', "é"]
        long = {f"A_RATHER_LONG_NAME_{i}": [1] for i in range(12)}
        self.manifest({"source": "a.hlsl", "defines": {"V": odd}},
                      {"source": "a.hlsl", "defines": long},
                      {"source": "a.hlsl", "output": "{as-is}.spv"}, index="i.json")
        self.batch()
        digest = hashlib.sha256(".".join(name + "-1" for name in long).encode()).hexdigest()
        self.assertEqual(set(self.outputs()), {
            "a.V-a~20b.spv", "a.V-..~2Fx.spv", "a.V-~24~28y~29~22~25~5C.spv", "a.V-~C3~A9.spv",
            f"a.{digest[:16]}.spv", "{as-is}.spv", "i.json"})
        self.assertEqual([each["defines"]["V"] for each in self.json("out/i.json")["shaders"][:4]],
                         odd)

    def test_templates(self):
        self.write("fx/b.frag.hlsl", PIXEL_SHADER)
        self.manifest({"source": "fx/*.hlsl", "defines": {"GAIN": [1, 2], "B": [0]},
                       "output": "{pipeline}\\{name}_{entry}_{GAIN}.{extension}",
                       "reflect": "{source}-{permutation}.json"})
        self.batch()
        self.assertEqual(set(self.outputs()), {
            "vulkan/b.frag_main_1.spv", "vulkan/b.frag_main_2.spv", "fx/b.frag-GAIN-1.B-0.json",
            "fx/b.frag-GAIN-2.B-0.json"})

    def test_no_value_leads_out_of_the_output_folder(self):
        """If one did, its output would still be in this test's folder."""
        rest = str(self.folder.resolve()).lstrip("/")
        self.manifest({"source": "a.hlsl", "defines": {"V": ["..", ".", None]},
                       "output": f"{{V}}/{rest}/a.spv"})
        self.batch()
        self.assertEqual(set(self.outputs()),
                         {f"{start}{rest}/a.spv" for start in ("~2E~2E/", "~2E/", "")})

        self.manifest({"source": "a.hlsl", "defines": {"V": ["x", ""]}, "output": "v/{V}"})
        self.assert_refused(["batch", "m.json"], "$.shaders[0]: the output 'out/v/' lacks a file's")

    def test_globs(self):
        for name in ["s/z.hlsl", "s/b.hlsl", "s/d/e/c.hlsl", "s/d/old.hlsl", "s/.hidden.hlsl",
                     "s/.git/x.hlsl", "s/[x].hlsl", "s/b.txt", "s/dir.hlsl/y.h", "out/made.hlsl"]:
            self.write(name, PIXEL_SHADER)
        (self.folder / "s/loop").symlink_to(".")
        for source, unwanted, expected in [
            ("s/*.hlsl", [], ["s/[x].hlsl", "s/b.hlsl", "s/z.hlsl"]),
            ("s\\?.*", [], ["s/b.hlsl", "s/b.txt", "s/z.hlsl"]),
            ("**/*.hlsl", ["**/old.*", "./a.hlsl", "none/*"],
             ["s/[x].hlsl", "s/b.hlsl", "s/d/e/c.hlsl", "s/z.hlsl"]),
            (["s/z.hlsl", "s/d/**", "*/z.hlsl"], [], ["s/z.hlsl", "s/d/e/c.hlsl", "s/d/old.hlsl"]),
        ]:
            with self.subTest(source):
                self.manifest({"source": source, "exclude-sources": unwanted + ["s/b.txt"]},
                              index="i.json")
                self.batch()
                self.assertEqual([each["source"] for each in self.json("out/i.json")["shaders"]],
                                 [name for name in expected if name != "s/b.txt"])

    def test_the_command_line_wins(self):
        self.manifest({"source": "a.hlsl", "defines": {"GAIN": 3, "A": [0, 1], "B": [0, 1]},
                       "set": {"spirv.target-env": "vulkan1.1"}, "exclude": [{"A": 0, "B": 0}]})
        self.batch("-DGAIN=7", "-DA", "--set", "spirv.target-env=vulkan1.3", "--output-dir=there")
        code = self.compile("-DGAIN=7", "--set", "spirv.target-env=vulkan1.3")
        self.assertEqual(self.outputs("there"), {"a.A-1.B-0.spv": code, "a.A-1.B-1.spv": code})
        self.assert_refused(["batch", "m.json", "-D1"], "cannot define '1=1'")
        self.assert_refused(["batch", "m.json", "--set=spirv.x=1"], "unknown spirv option 'x'")

    def test_bad_usage(self):
        for flags, message in [(["--shard=2/2"], "I from 0"), (["--shard="], "I from 0"),
                               (["--slurm=0"], "a number"), (["--depfile=d"], "needs --stamp"),
                               (["--watch", "--slurm=2"], "exclude one another"),
                               (["--merge"], "the report of each"), (["--cache-dir="], "empty")]:
            self.assert_refused(["batch", "m.json", *flags], message, status=2)
        self.assert_refused(["batch"], "one manifest", status=2)
        self.assert_refused(["batch", "m.json", "-j0"], "-j takes a number", status=2)


if __name__ == "__main__":
    unittest.main()
