"""Types into an interactive bash, and reads what the completion makes of each line.

Usage: test-completion.py SCRIPT
"""

import re
import sys
import unittest
from pathlib import Path

from harness import UMBER, CommandTest

SCRIPT = Path(sys.argv[1]).resolve()
TAB, INSERT_ALL, GO_TO_START = "\t", "\x1b*", "\x01"

# What Tab adds at the ^.
TAB_ADDS = [
    "umber comp^ile ",
    "umber --vers^ion ",
    "umber compile a.h^lsl ",
    "umber compile --strip a.h^lsl ",
    "umber compile --server a.h^lsl ",
    "umber compile -O0 a.h^lsl ",
    "umber compile --zero^-initialize ",
    "umber compile --shar^",
    "umber compile -o a.h^lsl ",
    "umber compile -E a.h^",
    "umber compile -I a^ll\\ headers/",
    "umber compile -T p^s_6_",
    "umber compile --target am^dgpu ",
    "umber compile --target=bin^ary ",
    "umber compile --pipeline vu^lkan ",
    "umber compile --pipeline mi^ne.json ",
    "umber compile --diagnostics j^son ",
    "umber compile --set hl^sl.",
    "umber compile --set hlsl.row^-major=",
    "umber compile --set hlsl.row-major=t^rue ",
    "umber compile --set=hlsl.layout=sc^alar ",
    "umber compile --set spirv.target-env=u^niversal1.5 ",
    "umber compile --set absent.k^",
    "umber batch m^ine.json ",
    "umber batch a.h^",
    "umber batch -j a.h^",
    "umber batch --merge mi^ne.json ",
    "umber inspect promote^-variables ",
    "umber check-backend int^erpreter ",
    "umber new-plugin x --kind f^rontend ",
    "umber dxc -fvk-inv^ert-y ",
    "umber dxc -spirv a.h^lsl ",
    "umber dxc -meta^",
    "umber-dxc -T cs_6_5^ ",
    "umber-dxc -Fo a.h^lsl ",
    "umber-dxc -fspv-target^-env=",
    "umber absent --t^",
    "umber compile $(touch\\ ran) a.h^lsl ",
]

RUN_TAB_ADDS = [
    "umber run --buffer data=a.h^lsl ",
    "umber run --target inter^preter ",
    "umber run --spec^ialize ",
]


class Completion(CommandTest):
    def type(self, lines):
        """Gives each line as readline leaves it."""
        keys = "".join(f"{line}|{GO_TO_START}# \n" for line in lines) + "history\n"
        done = self.run_program(
            "bash", "--norc", "-i", start_new_session=True,
            input=f". /usr/share/bash-completion/bash_completion; . '{SCRIPT}'\n{keys}".encode(),
            env={"PATH": f"{Path(UMBER).parent}:/usr/bin:/bin", "HOME": str(self.folder),
                 "INPUTRC": "/dev/null", "TERM": "dumb", "HISTFILE": "", "HISTCONTROL": ""})
        self.assertNotRegex(done.stderr, "(sed|awk|grep|umber): ")
        return re.findall(r"# (.*)\|", done.stdout.decode())

    def offers(self, *starts):
        lines = self.type(start + INSERT_ALL for start in starts)
        return [set(line.split()[len(start.split(" ")) - 1:]) for start, line in zip(starts, lines)]

    def help(self, *command):
        return self.umber(*command, "--help").stdout.decode()

    def check_tab(self, cases):
        self.write("mine.json", "")
        self.write("all headers/b.h", "")
        self.assertEqual(self.type(case.partition("^")[0] + TAB for case in cases),
                         [case.replace("^", "") for case in cases])
        self.assertNotIn("ran", self.files())

    def test_tab(self):
        self.check_tab(TAB_ADDS)

    @unittest.skipUnless(Path(UMBER).with_name("run").joinpath("umber-run").exists(), "needs run")
    def test_tab_for_run(self):
        self.check_tab(RUN_TAB_ADDS)

    def test_commands_and_flags(self):
        commands = re.findall(r"(?m)^  ([a-z-]+)  ", self.help())
        self.assertEqual(self.offers("umber "), [{*commands, "--help", "--version"}])

        promised = (Path(__file__).parents[1] / "abi/promised-other.txt").read_text()
        commands = [command for command in commands if command not in ("dxc", "run")]
        self.assertEqual(
            self.offers(*(f"umber {name} -" for name in commands)),
            [{"--help", *re.findall(f"(?m)^flag {name} (.*)", promised)} for name in commands])

    def test_profiles(self):
        [profiles] = self.offers("umber compile -T ")
        refusal = self.umber("compile", "a.hlsl", "-T", "unknown", status=2).stderr
        stages, last = re.search(r"it is (.*), and a shader model up to 6_(\d+)", refusal).groups()
        self.assertEqual(profiles, {f"{stage}_6_{minor}" for stage in re.split(", | or ", stages)
                                    for minor in range(int(last) + 1)})


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
