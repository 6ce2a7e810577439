"""The man page formats without a warning, and says all that the help texts do.

Usage: test-manual.py PAGE
"""

import re
import sys
import unittest
from pathlib import Path

from harness import SOURCE_ROOT, CommandTest

PAGE = Path(sys.argv[1]).resolve()


def words(text):
    return re.findall(r"[^\s,:]+", text)


class Manual(CommandTest):
    def format(self, page):
        done = self.run_program("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=2000n", page)
        self.assertEqual(done.stderr, "")
        return done.stdout.decode()

    def setUp(self):
        super().setUp()
        self.text = self.format(PAGE)

    def test_each_command_has_its_help(self):
        commands = re.findall(r"(?m)^  ([a-z-]+)  +(.*)", self.umber("--help").stdout.decode())
        sections = dict(re.findall(r"(?m)^   ([a-z-]+)\n((?:    .*\n|\n)*)", self.text))
        self.assertIn("compile", sections)
        for command, summary in commands:
            if command == "run" and not list(PAGE.parents[2].glob("tools/run/umber-run")):
                continue
            text = self.umber(command, "--help").stdout.decode().removeprefix("Usage:")
            self.assertEqual(words(sections[command]), words(f"{summary}. {text}"))

    def test_the_playground_has_a_page_with_its_shortcuts(self):
        folder = SOURCE_ROOT / "introspection/playground"
        source = (folder / "umber_playground/application.py").read_text()
        keys = [each.replace("<Control>", "ctrl+").replace("<Shift>", "shift+")
                for each in re.findall(r'"(<Control>.*)"', source)]
        text = self.format(folder / "umber-playground.1").lower()
        self.assertCountEqual(re.findall(r"ctrl\+\S+", text), keys)

    def test_each_variable_is_named(self):
        sources = [path for part in ("lib", "tools") for path in (SOURCE_ROOT / part).rglob("*.c")]
        read = {name for path in sources
                for name in re.findall(r'getenv \("(UMBER_\w+)', path.read_text())}
        self.assertEqual(set(re.findall(r"\bUMBER_\w+", self.text)), read)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
