"""What the cache's key covers, its limit, and that nothing done to it gives a wrong output."""

import os
import random
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from batches import BatchTest
from harness import PIXEL_SHADER, UMBER

PLUGIN_BUILDS = Path(sys.argv.pop(1))

MISS, HIT = (1, 0), (0, 1)


class Key(BatchTest):
    def setUp(self):
        super().setUp()
        self.write("inc/gain.h", "#define GAIN 3\n")
        self.write("a.hlsl", '#include "gain.h"\n' + PIXEL_SHADER)
        self.shader = {"source": "a.hlsl", "include-dirs": ["first", "inc"]}
        self.manifest(self.shader)

    def expect(self, outcome, **options):
        """A miss is a hit the next time. Either way, all is as without a cache."""
        self.batch("--no-cache", "--output-dir=fresh", **options)
        messages = self.messages
        for each in outcome, HIT:
            self.assertEqual(self.batch(**options)[:2], each)
            self.assertEqual((self.outputs(), self.messages), (self.outputs("fresh"), messages))
            shutil.rmtree(self.folder / "out")
        shutil.rmtree(self.folder / "fresh")

    def test_contents_count_and_times_do_not(self):
        self.expect(MISS)
        header = self.folder / "inc/gain.h"
        times = header.stat()
        header.write_text("#define GAIN 4\n")
        os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
        self.expect(MISS)

        self.write("inc/gain.h", "#define GAIN 3\n")
        self.write("inc/unused.h", "")
        self.expect(HIT)
        self.write("a.hlsl", '#include "gain.h"\n' + PIXEL_SHADER.replace("* tint", "+ tint"))
        self.expect(MISS)

    def test_shaders_that_are_compiled_together_keep_apart(self):
        bodies = {
            3: "return missing;",  # fails in the front end
            5: "float4 x = GAIN; [unroll] for (int i = 0; i < 900; i++) x = x * p + i; return x;",
            6: "return WaveActiveSum(p);",  # fails in the back end
        }
        for i in range(40):
            body = bodies.get(i % 10, "return p * GAIN;")
            self.write(f"inc/{i}.h", f"#define GAIN {i}\n")
            self.write(f"many/{i:02}.hlsl",
                       f'#include "{i}.h"\nfloat4 main(float4 p : P) : SV_Target {{ {body} }}')
        self.manifest({"source": "many/*.hlsl", "include-dirs": ["inc"]},
                      set={"spirv.target-env": "vulkan1.0"})
        self.assertEqual(self.batch("-j1", status=1), (32, 0, 8, 32))

        self.write("inc/1.h", "#define GAIN 0.5\n")
        self.assertEqual(self.batch("-j1", status=1), (1, 31, 8, 1))
        for i in range(3):
            alone = self.umber("compile", f"many/{i:02}.hlsl", "-Tps_6_0", "-Iinc",
                               "--set=spirv.target-env=vulkan1.0", "-o-").stdout
            self.assertIn(alone, self.outputs().values())

    def test_an_include_that_was_not_found(self):
        self.expect(MISS)
        self.write("first/gain.h", "#define GAIN 9\n")
        self.expect(MISS)

        self.write("a.hlsl", '#if __has_include("x.h")\n#define GAIN 6\n#endif\n' + PIXEL_SHADER)
        self.expect(MISS)
        self.write("inc/X.H", "")
        self.expect(MISS)

    def test_an_include_in_the_wrong_case(self):
        (self.folder / "inc/gain.h").rename(self.folder / "inc/Gain.h")
        self.expect(MISS)
        self.assertIn("letter case differs", self.messages)
        self.write("first/GAIN.h", "#define GAIN 9\n")
        self.expect(MISS)
        self.write("first/gAIN.h", "")
        self.assertEqual(self.batch(status=1), (0, 0, 1, 0))

    def test_a_copy_differs_from_a_link(self):
        once = "#pragma once\n+ 1\n"
        self.write("one.h", once)
        self.write("two.h", once)
        self.write("a.hlsl", 'float4 main() : SV_Target { return 0\n#include "one.h"\n'
                             '#include "two.h"\n; }')
        self.expect(MISS)
        (self.folder / "two.h").unlink()
        (self.folder / "two.h").symlink_to("one.h")
        self.expect(MISS)

    def test_every_option_counts(self):
        self.expect(MISS)
        for change in [{"defines": {"A": 1}}, {"entry": "other"}, {"profile": "ps_6_1"},
                       {"optimize": False}, {"strip": True}, {"reflect": True},
                       {"strip": True, "reflect": True}, {"zero-initialize": True},
                       {"target": "text"}, {"include-dirs": ["inc"]},
                       {"set": {"spirv.target-env": "vulkan1.3"}},
                       {"set": {"hlsl.row-major": True}}]:
            with self.subTest(change):
                self.manifest({**self.shader, **change})
                self.expect(MISS)

        self.manifest({**self.shader, "pipeline": "p.json"})
        for pipeline in [{}, {"passes": ["strip"]}, {"warnings": "ignore"}, {"frontend": "hlsl"},
                         {"passes": [{"name": "zero-initialize", "workgroup": False}]},
                         {"passes": [{"name": "zero-initialize", "workgroup": True}]}]:
            self.write("p.json", {"extends": "vulkan", **pipeline})
            self.expect(MISS)

        self.manifest({**self.shader, "output": "renamed.spv", "depfile": "/dev/null"})
        self.expect(HIT)
        self.expect(MISS, env={"UMBER_SKIP": "dead-code"})

    def install(self, build):
        self.write("plugins/edition.so", (PLUGIN_BUILDS / f"edition-{build}.so").read_bytes())
        self.write("plugins/edition.json", {"name": "edition", "features": [
            {"name": "edition", "kind": "pass"}]})
        return {"env": {"UMBER_PLUGIN_PATH": "plugins"}}

    def test_the_build_of_each_plugin_that_is_used(self):
        self.expect(MISS)
        self.expect(HIT, **self.install("first"))

        self.write("p.json", {"extends": "vulkan", "passes": ["edition"]})
        self.manifest({**self.shader, "pipeline": "p.json"})
        for build, outcome in ("first", MISS), ("second", MISS), ("first", HIT):
            self.expect(outcome, **self.install(build))
            self.assertIn(f"the {build} edition", self.messages)

        for _ in range(2):
            self.assertEqual(self.batch(**self.install("nameless"))[:2], MISS)

    def test_every_digit_of_an_option_counts(self):
        self.write("p.json", {"extends": "vulkan", "passes": ["edition"]})
        for tolerance in 1e-8, 2e-8:
            self.manifest({**self.shader, "pipeline": "p.json",
                           "set": {"edition.tolerance": tolerance}})
            self.expect(MISS, **self.install("first"))
            self.assertIn(f"within {tolerance}", self.messages)

    def test_the_build_of_the_library(self):
        """A copy of the library, with one bit of its build ID changed, stands for another build."""
        library = next(Path(UMBER).parents[1].glob("lib/libumber-*.so.0"))
        code = library.read_bytes()
        at = code.index(b"\x03\0\0\0GNU\0") + 8
        self.expect(MISS)
        self.write("lib/umber-config.h", "")
        for folder in "plugins", "data":
            (self.folder / folder).symlink_to(library.parents[1] / folder)
        for bit, outcome in (0, HIT), (1, MISS):
            self.write("lib/" + library.name, code[:at] + bytes([code[at] ^ bit]) + code[at + 1:])
            self.expect(outcome, env={"LD_LIBRARY_PATH": str(self.folder / "lib")})

    def test_another_checkout_shares_it(self):
        self.expect(MISS)
        shutil.copytree(self.folder, self.cache.parent / "copy")
        self.assertEqual(self.batch(cwd=self.cache.parent / "copy")[:2], HIT)

    def test_warnings_are_told_again(self):
        self.write("inc/gain.h", "#warning mind the gap\n")
        self.expect(MISS)
        self.assertRegex(self.messages, r"inc/gain.h:1:2: warning: mind the gap.*\n#warning mind")


class Store(BatchTest):
    def setUp(self):
        super().setUp()
        self.permute(range(40))

    def permute(self, gains):
        self.manifest({"source": "a.hlsl", "defines": {"GAIN": list(gains)}})

    def show(self, *words):
        text = self.umber("cache", *words).stdout.decode()
        return {key: re.sub(r"\D", "", value.split("(")[-1]) if key != "folder" else value
                for key, value in re.findall(r"(\w+): +(.*)", text)}

    def test_unchanged_outputs_keep_their_time(self):
        self.manifest({"source": "a.hlsl", "defines": {"GAIN": [1, 2]}, "reflect": True,
                       "depfile": True}, index="index.json")
        self.batch()
        paths = list((self.folder / "out").iterdir())
        for path in paths:
            os.utime(path, (1000, 1000))
        self.assertEqual(self.batch(), (0, 2, 0, 0))
        self.assertEqual(self.batch("--no-cache"), (2, 0, 0, 0))
        self.write("a.hlsl", PIXEL_SHADER.replace("*= GAIN", "*= GAIN == 1 ? 1 : 7"))
        self.assertEqual(self.batch(), (2, 0, 0, 1))
        self.assertEqual([path.name for path in paths if path.stat().st_mtime != 1000],
                         ["a.GAIN-2.spv"])

    def test_an_output_that_was_tampered_with_is_mended(self):
        self.batch()
        expected = self.outputs()
        self.write("out/a.GAIN-3.spv", expected["a.GAIN-4.spv"])
        self.write("out/a.GAIN-5.spv", "")
        self.assertEqual(self.batch(), (0, 40, 0, 2))
        self.assertEqual(self.outputs(), expected)

    def test_damaged_entries_are_compiled_again(self):
        self.batch()
        expected = self.outputs()
        chance = random.Random(1)
        sound = [path.read_bytes() for path in self.entries()]
        for i, (path, entry) in enumerate(zip(self.entries(), sound)):
            at = i if i < 8 else chance.randrange(len(entry))
            path.write_bytes([entry[:at], entry[:at] + bytes([entry[at] ^ 1]) + entry[at + 1:],
                              entry[:at].ljust(len(entry) + 1, b"\0"), sound[i - 1]][i % 4])
        for name in "ledger", "limit":
            (self.cache / "umber-results" / name).write_bytes(b"\xff" * 16)

        shutil.rmtree(self.folder / "out")
        self.assertEqual((self.batch(), self.messages), ((40, 0, 0, 40), ""))
        self.assertEqual(self.outputs(), expected)
        self.assertEqual(self.batch(), (0, 40, 0, 0))

    def test_the_least_recently_used_make_room(self):
        self.assertEqual(self.show("--limit", "200K")["limit"], "204800")
        self.batch()
        self.assertEqual(len(self.entries()), 40)
        for path in self.entries():
            os.utime(path, (1000, 1000))

        self.permute([*range(5), *range(100, 130)])
        self.assertEqual(self.batch("-j1")[:2], (30, 5))
        self.assertEqual(self.batch()[:2], (0, 35))
        self.assertLessEqual(int(self.show()["size"]), 204800)

        self.assertEqual(self.show("--limit=0.125 MiB")["entries"], "32")
        self.assertEqual(self.show("--limit=0")["entries"], "0")
        self.assertEqual((self.batch()[:2], self.messages, self.entries()), ((35, 0), "", []))

    def test_clearing_spares_other_files(self):
        self.batch("--cache-dir=.")
        self.assertEqual(self.entries(), [])
        self.assertEqual(self.show("--cache-dir=."), {
            "folder": os.path.realpath(self.folder), "entries": "40", "size": str(40 * 4096),
            "limit": str(4 << 30)})
        mine = {name for name in self.files() if not name.startswith("umber-results/")}
        self.assertEqual(self.show("--cache-dir=.", "--clear")["entries"], "0")
        self.assertEqual(set(self.files()), mine | {"umber-results/ledger"})
        for words in ["--limit=big"], ["--limit=-1"], ["--limit=1Gx"], ["clear"]:
            self.assert_refused(["cache", *words], "takes", status=2)

    def test_a_cache_that_cannot_be_written_costs_one_warning(self):
        self.assertEqual(self.batch("--cache-dir=a.hlsl"), (40, 0, 0, 40))
        self.assertRegex(self.messages, r"^a.hlsl: warning: cannot write .*\n.*in 40 shaders.*\n$")

    def test_many_processes_share_it(self):
        self.batch("--no-cache")
        self.show("--limit=100K")
        runs = [subprocess.Popen([UMBER, "batch", "m.json", "-qj2", f"--output-dir={i % 3}"],
                                 cwd=self.folder, stderr=subprocess.PIPE) for i in range(6)]
        self.assertEqual([(run.communicate()[1], run.returncode) for run in runs], [(b"", 0)] * 6)
        for i in range(3):
            self.assertEqual(self.outputs(str(i)), self.outputs())
        self.assertLessEqual(len(self.entries()), 25 + 12)


if __name__ == "__main__":
    unittest.main()
