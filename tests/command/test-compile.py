"""umber compile and umber inspect."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
import unittest

from harness import BROKEN_SHADER, SPIRV_MAGIC, UMBER, CommandTest

COMPILE = ["compile", "a.hlsl", "-T", "ps_6_0"]


class Flags(CommandTest):
    def test_each_flag_changes_the_code(self):
        variants = [[], ["-O0"], ["-DGAIN=3"], ["-D", "GAIN"], ["-E", "other"], ["--strip"],
                    ["--target", "text"], ["--set", "spirv.target-env=vulkan1.0"]]
        self.assertEqual(len({self.compile(*flags) for flags in variants}), len(variants))

    def test_an_option_of_another_back_end_is_told(self):
        def told(*flags):
            return self.umber(*COMPILE, "-o", "a.out", *flags).stderr

        self.assertIn("warning: --set glsl.flip-y has no effect, since the target is 'essl'",
                      told("--pipeline", "gles", "--set", "glsl.flip-y=true"))
        self.assertEqual(told("--pipeline", "gles", "--set", "essl.flip-y=true"), "")
        self.assertEqual(told("--set", "hlsl.row-major=true"), "")

    def test_empty_code_is_told(self):
        self.assertIn("a.out: warning: it is empty",
                      self.umber(*COMPILE, "--target", "interpreter", "-o", "a.out").stderr)
        self.assertEqual(self.umber(*COMPILE, "--target", "interpreter").stderr, "")

    def test_later_wins(self):
        self.write("p.json", {"extends": "vulkan", "backend": {"target-env": "vulkan1.1"},
                              "optimize": False})
        self.assertEqual(self.compile()[4:8], bytes([0, 5, 1, 0]))
        self.assertEqual(self.compile("--pipeline", "p.json")[4:8], bytes([0, 3, 1, 0]))
        self.assertEqual(
            self.compile("--set=spirv.target-env=vulkan1.2", "-O", "--pipeline", "p.json"),
            self.compile())

    def test_name_gives_the_stage(self):
        self.write("a.frag", self.read("a.hlsl"))
        self.assertEqual(self.umber("compile", "a.frag").stdout, self.compile())

    def test_glsl_without_a_version_gets_a_hint(self):
        self.write("a.frag", "varying vec4 v; void main() { gl_FragColor = v; }")
        self.assert_refused(["compile", "a.frag"], "GLSL must start with #version")

    def test_spirv_is_known_under_any_name(self):
        self.compile("-o", "a.spv")
        self.write("a.bin", self.read("a.spv"))
        self.assertEqual(self.umber("compile", "a.bin").stdout,
                         self.umber("compile", "a.spv").stdout)

    def test_stored_ir_compiles_as_its_source(self):
        self.compile("-O0", "-o", "a.uir")
        self.assertTrue(self.read("a.uir").startswith(b"version 1\n"))
        self.assertEqual(self.umber("compile", "a.uir").stdout, self.compile())

    def test_stored_ir_must_have_the_entry_point(self):
        self.compile("-o", "a.uir")
        self.assertEqual(self.compile("-E", "main", source="a.uir"), self.compile(source="a.uir"))
        for flags, message in [("-E other", "has no entry point 'other'"),
                               ("-T vs_6_0", "has no vertex entry point\n"),
                               ("-T ps_6_0 -E other", "has no fragment entry point 'other'")]:
            self.assert_refused(["compile", "a.uir", *flags.split()], message)

    def test_entry_points_of_stored_ir_are_picked(self):
        self.write("a.uir", "".join(
            f"func @{name} () {{\n return\n}}\n"
            f'entry_point @{name} [name: "{name}", stage: {stage}]\n'
            for name, stage in [("a", "vertex"), ("b", "fragment"), ("c", "fragment")]))
        for flags, names in ("", "abc"), ("-T ps_6_0", "bc"), ("-E a", "a"), ("-Tps_6_0 -Ec", "c"):
            done = self.umber("compile", "a.uir", "--reflect", "-", *flags.split())
            self.assertEqual([each["name"] for each in json.loads(done.stdout)["entry-points"]],
                             list(names))

    def test_stored_ir_with_any_line_ends(self):
        text = b"# A comment\n" + self.compile("--target", "text")
        for end in b"\r\n", b"\r":
            self.write("a.uir", text.replace(b"\n", end))
            self.assertEqual(self.compile(source="a.uir"), self.compile())

    def test_extension_picks_the_target(self):
        self.write("p.json", {"extends": "vulkan", "backend": "text"})
        self.compile("--pipeline", "p.json", "-o", "a.spv")
        self.compile("--pipeline", "p.json", "-o", "a.other")
        self.compile("--target", "text", "-o", "b.spv")
        self.assertTrue(self.read("a.spv").startswith(SPIRV_MAGIC))
        self.assertEqual(self.read("a.other"), self.compile("--target", "text"))
        self.assertEqual(self.read("b.spv"), self.read("a.other"))

    def test_a_target_keeps_an_extension_that_it_shares(self):
        for pipeline, output, version in [
            ("gles", "a.glsl", b"320 es"), ("gles", "b.GLSL", b"320 es"),
            ("gl", "c.essl", b"320 es"), ("vulkan", "d.glsl", b"450 core"),
        ]:
            self.compile("--pipeline", pipeline, "-o", output)
            self.assertEqual(self.read(output).splitlines()[0], b"#version " + version)

    def test_help_is_a_word_too(self):
        self.assertEqual(self.umber("help").stdout, self.umber("--help").stdout)
        self.assertEqual(self.umber("help", "batch").stdout, self.umber("batch", "--help").stdout)

    def test_bad_usage(self):
        for words, message in [
            ([], "Usage:"),
            (["complie"], "did you mean 'compile'?"),
            (["compile"], "no source file"),
            ([*COMPILE, "b.hlsl"], "'b.hlsl' is a second source"),
            ([*COMPILE, "--fast"], "unknown option '--fast'"),
            ([*COMPILE, "-x"], "unknown option '-x'"),
            ([*COMPILE, "-O9"], "unknown option '-O9'"),
            ([*COMPILE, "-o"], "'-o' needs a value"),
            ([*COMPILE, "-T", "ps_9_0"], "unknown profile 'ps_9_0'"),
            ([*COMPILE, "-D", "A=1\n#error"], "cannot define"),
            ([*COMPILE, "--set", "spirv"], "FEATURE.KEY=VALUE"),
            ([*COMPILE, "--depfile", "d"], "--depfile needs -o"),
            ([*COMPILE, "-o", "x", "--reflect", "x"], "a file of their own"),
            ([*COMPILE, "-o", "x", "--reflect", "./x"], "a file of their own"),
        ]:
            with self.subTest(words):
                self.assert_refused(words, message, status=2)

    def test_bad_input(self):
        self.write("p.json", {"extends": "vulkan", "passes": ["dead-cod"]})
        self.write("shift.json", {"extends": "vulkan", "set": {
            "hlsl.binding-shifts": ["x"], "hlsl.hlsl-version": 2018}})
        for words, message in [
            (["compile", "none.hlsl"], "cannot read 'none.hlsl': No such file"),
            (["compile", "."], "Is a directory"),
            (["compile", "/dev/zero"], "larger than the limit"),
            ([*COMPILE, "--pipeline", "p.json"],
             "p.json: $.passes[0]: unknown pass 'dead-cod'; did you mean 'dead-code'?"),
            ([*COMPILE, "--pipeline", "shift.json"], "shift.json: $.set['hlsl.binding-shifts']: "),
            ([*COMPILE, "--set", "hlsl.binding-shifts=x"], "umber: error: hlsl.binding-shifts: "),
            ([*COMPILE, "--pipeline", "vulcan"], "did you mean 'vulkan'?"),
            ([*COMPILE, "--pipeline", "opengl-es"], "gl, gles, ptx"),
            ([*COMPILE, "--target", "spriv"], "did you mean 'spirv'?"),
            ([*COMPILE, "--set", "spirv.targetenv=1"], "did you mean 'target-env'?"),
            ([*COMPILE, "--set", "hlsl.layout=std430"], "it is one of vulkan, gl, dx, scalar"),
        ]:
            with self.subTest(words):
                self.assert_refused([*words, "-o", "out"], message)


class Outputs(CommandTest):
    def test_shader_error_keeps_the_old_output(self):
        self.write("a.hlsl", BROKEN_SHADER)
        self.write("a.spv", "old")
        done = self.assert_refused(
            [*COMPILE, "-o", "a.spv", "--reflect", "r", "--depfile", "d"], "a.hlsl:3:9: error: ")
        self.assertEqual(done.stderr.split("\n")[1], "\treturn missing;")
        self.assertRegex(done.stderr.split("\n")[2], r"^\t {7}\^~*$")

    def test_one_failed_output_writes_none(self):
        self.assert_refused([*COMPILE, "--reflect", "r", "-o", "none/a.spv"],
                            "cannot write 'none/a.spv'")
        self.assert_refused([*COMPILE, "--reflect", "r", "-o", "/dev/full"], "No space left")

    def test_short_write_keeps_the_old_output(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.write("a.spv", "old")
        self.assert_refused([*COMPILE, "-o", "a.spv"], "too large", preexec_fn=limit_file_size)

    def test_source_is_never_overwritten(self):
        os.symlink("a.hlsl", self.folder / "link")
        for name in "a.hlsl", "./a.hlsl", "link":
            self.assert_refused([*COMPILE, "-o", name], "is a source")

    def test_pipeline_is_an_input(self):
        self.write("base.json", {"extends": "vulkan"})
        self.write("p.json", {"extends": "base.json"})
        for name in "p.json", "base.json":
            self.assert_refused([*COMPILE, "--pipeline", "p.json", "--reflect", name], "input")

        self.compile("--pipeline", "p.json", "-o", "a.spv", "--depfile", "d")
        self.assertEqual(self.read("d"), b"a.spv: a.hlsl base.json p.json\n")

    def test_devices_and_links(self):
        code = self.compile()
        self.assertTrue(code.startswith(SPIRV_MAGIC))
        self.assertEqual(self.compile("-o", "/dev/stdout"), code)
        self.assertEqual(self.compile("-o", "/dev/null"), b"")
        self.assertEqual(self.compile(source="/dev/stdin", input=self.read("a.hlsl")), code)

        self.write("real", "old")
        os.symlink("real", self.folder / "link")
        self.compile("-o", "link")
        self.assertEqual(self.read("real"), code)

    def test_terminal_gets_no_binary(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        self.assert_refused(COMPILE, "no text for a terminal", stdout=ends[1])

    def test_depfile(self):
        self.write("in c/$a#b.h", "#pragma once\n")
        self.write("b.hlsl", '#include "$a#b.h"\n#include "a.hlsl"\n#include "in c/$a#b.h"\n')
        self.compile("-I", "in c", "-o", "c:d.spv", "--depfile", "d", source="b.hlsl")
        self.assertEqual(self.read("d"), rb"c\:d.spv: b.hlsl in\ c/$$a\#b.h a.hlsl" + b"\n")
        for name in "a\nb", "a;b", "a=b", "a!=b", "a|b":
            self.assert_refused([*COMPILE, "-o", name, "--depfile", "d"], "no way to spell")

    def test_stripped_code_keeps_its_reflection(self):
        self.compile("--reflect", "plain.json")
        self.compile("--strip", "-o", "a.spv", "--reflect", "stripped.json")
        self.assertEqual(self.read("stripped.json"), self.read("plain.json"))
        self.assertEqual(self.read("a.spv"), self.compile("--strip"))


class Messages(CommandTest):
    def on_a_terminal(self, **env):
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        subprocess.run([UMBER, *COMPILE], cwd=self.folder, stderr=writer, timeout=120,
                       env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **env})
        os.write(writer, b"\0")
        text = b""
        while not text.endswith(b"\0"):
            text += os.read(reader, 4096)
        return text[:-1].decode().replace("\r\n", "\n")

    def test_colour(self):
        self.write("a.hlsl", BROKEN_SHADER)
        plain = self.umber(*COMPILE, status=1).stderr
        coloured = self.on_a_terminal()
        self.assertRegex(coloured, r"(?s)\x1b\[1;31m error:.*\x1b\[1;32m\s+\^")
        self.assertEqual(re.sub(r"\x1b\[[\d;]*m", "", coloured), plain)
        self.assertEqual(self.on_a_terminal(NO_COLOR="1"), plain)
        self.assertEqual(self.on_a_terminal(TERM="dumb"), plain)

    def test_json(self):
        self.write("a.hlsl", BROKEN_SHADER)
        self.write("m.json", {"profile": "ps_6_0", "shaders": [{"source": "a.hlsl"}]})
        found = json.loads(self.umber(*COMPILE, "--diagnostics", "json", status=1).stderr)
        self.assertIn("'missing'", found["message"])
        self.assertEqual({**found, "message": ""}, {
            "severity": "error", "message": "", "file": "a.hlsl", "line": 3, "column": 9,
            "length": 7, "end-line": 3, "end-column": 16})

        lines = self.umber("batch", "m.json", "--diagnostics=json", status=1).stderr.splitlines()
        self.assertEqual([json.loads(line) for line in lines],
                         [found, {"severity": "error", "message": "1 of 1 shaders failed"}])
        self.assert_refused([*COMPILE, "--diagnostics=xml"], "text or json", status=2)

    def test_letter_case_of_includes(self):
        self.write("inc/Lib/Gain.h", "#define GAIN 3\n")
        self.write("b.hlsl", '#include "lib\\..\\LIB/gain.H"\n#include "a.hlsl"\n')
        words = ["compile", "b.hlsl", "-T", "ps_6_0", "-I", "inc", "-I", "last"]
        done = self.umber(*words)
        self.assertRegex(done.stderr, "^b.hlsl.*: warning: .*'inc/Lib/../Lib/Gain.h'")
        self.assertEqual(done.stdout, self.compile("-DGAIN=3"))

        self.write("inc/Lib/gain.h", "")
        self.assertRegex(self.assert_refused(words, "b.hlsl:1:10: error: ").stderr,
                         "both '.*/Gain.h' and '.*/gain.h'")

        self.write("b.hlsl", '#include "Lib/GAIN.h"\n#include "a.hlsl"\n')
        self.write("last/Lib/GAIN.h", "#define GAIN 4\n")
        done = self.umber(*words)
        self.assertEqual((done.stdout, done.stderr), (self.compile("-DGAIN=4"), ""))


class Debugging(CommandTest):
    def trace(self, switches, *flags, skip=""):
        return self.umber(*COMPILE, *flags, env={"UMBER_DEBUG": switches, "UMBER_SKIP": skip})

    def test_time_and_skip(self):
        self.assertIn(" us  dead-code\n", self.trace("time").stderr)
        self.assertNotIn("dead-code", self.trace("time", skip="unroll,dead-code").stderr)

    def test_watching_leaves_the_code_alone(self):
        done = self.trace("print,roundtrip,validate")
        self.assertIn("umber: after inline\nversion 1\n", done.stderr)
        self.assertEqual(done.stdout, self.compile())

    def test_lowerings_run_only_for_work(self):
        self.assertNotIn("lower-exits", self.trace("time").stderr)
        self.write("a.hlsl", "float4 main(int n : N) : SV_Target { while (n > 9) n /= 3; "
                             "return n; }")
        self.assertIn(" us  lower-exits", self.trace("time").stderr)

    def test_library_is_silent(self):
        self.assertEqual(self.trace("").stderr, "")


class Inspect(CommandTest):
    def test_list_opens_no_plugin(self):
        done = self.umber("inspect", env={"UMBER_DEBUG": "registry"})
        self.assertRegex(done.stdout.decode(), r"(?m)^backend +spirv +\S")
        self.assertRegex(done.stdout.decode(), r"(?m)^pipeline +vulkan +Optimized")
        self.assertNotIn("opening", done.stderr)

    def test_options_of_a_plugin_on_the_path(self):
        env = {"UMBER_PLUGIN_PATH": "none::" + os.environ["TEST_PLUGIN_DIR"]}
        found = json.loads(self.umber("inspect", "probe", "--json", env=env).stdout)["features"]
        [probe] = [feature for feature in found if feature["kind"] == "backend"]
        options = {option["name"]: option for option in probe["options"]}

        self.assertEqual({name: option["type"] for name, option in options.items()},
                         {"fast": "boolean", "bias": "integer", "width": "integer", "words": "list",
                          "label": "string", "scope": "choice", "ordering": "flags"})
        self.assertEqual([options["bias"][key] for key in ("minimum", "maximum")], [-5, 5])
        self.assertEqual(options["scope"]["default"], "invocation")
        self.assertIn(b"  fast: boolean; false by default\n      Whether to hurry\n",
                      self.umber("inspect", "probe", env=env).stdout)

    def test_stock_pipeline(self):
        self.assertRegex(self.umber("inspect", "vulkan").stdout, rb"^pipeline +vulkan +Opt.*\n$")

    def test_unknown_feature(self):
        self.assert_refused(["inspect", "hsll"], "did you mean 'hlsl'?")


if __name__ == "__main__":
    unittest.main()
