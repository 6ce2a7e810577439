"""Checks the diagnostics and the interfaces of the shaders in cases/.

A file holds many shaders. Each starts at a line "//--- NAME: PROFILE OPTION...", whose options are
those of `umber compile`. Comments say what is expected:

    // error: TEXT      a diagnostic on this line that contains TEXT; likewise warning and note.
                        On a line of its own, one that has no line. Every diagnostic is expected,
                        but notes only in a shader that expects one.
    //: NAME KEY=VALUE  reflection has something of this name, or OUTER.INNER, with these values
    //+ TEXT            the disassembly has this text; with "//-", it has not
    //~ TEXT            a diagnostic underlines just this text
    //! OP...           all float arithmetic with these opcodes is precise, and no other is
"""

import json
import re
import unittest
from pathlib import Path

from compiler import compile_text


def named_items(value, prefix=""):
    """Everything in reflection that has a name, with the members of its type."""
    if isinstance(value, list):
        for each in value:
            yield from named_items(each, prefix)
    elif isinstance(value, dict):
        if "name" in value and ("type" in value or "stage" in value):
            yield prefix + value["name"], value
            prefix = "" if "stage" in value else f"{prefix}{value['name']}."
        yield from named_items(list(value.values()), prefix)


def spell(value):
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


class Case(unittest.TestCase):
    def __init__(self, name, words, text):
        super().__init__()
        self.name, self.words, self.text = name, words, text

    def __str__(self):
        return self.name

    def check_diagnostics(self, diagnostics):
        unseen = []
        for number, line in enumerate(self.text.splitlines(), 1):
            for severity, text in re.findall(r"// (error|warning|note): (.*?) *(?=// |$)", line):
                unseen.append((0 if line.startswith("//") else number, severity, text))

        if all(severity != "note" for _, severity, _ in unseen):
            diagnostics = [each for each in diagnostics if each[1] != "note"]
        for line, severity, message in diagnostics:
            matches = [each for each in unseen
                       if each[:2] == (line, severity) and each[2] in message]
            self.assertTrue(matches, f"unexpected, at line {line}: {severity}: {message}")
            unseen.remove(matches[0])
        self.assertEqual(unseen, [])

    def check_precise(self, disassembly, expected):
        arithmetic = re.findall(r"(%\w+) = Op(F(?:Add|Sub|Mul|Div)) ", disassembly)
        self.assertLessEqual(expected, {op for _, op in arithmetic})
        for value, op in arithmetic:
            self.assertEqual(f"OpDecorate {value} NoContraction" in disassembly, op in expected, op)

    def runTest(self):
        shapes = re.findall(r"^//([+-]) (.*)", self.text, re.M)
        precise = re.search(r"^//! (.*)", self.text, re.M)
        outcome = compile_text(self.text, self.words[0], self.words[1:], bool(shapes or precise))
        if precise:
            self.check_precise(outcome.disassembly, set(precise[1].split()))
        self.check_diagnostics(outcome.diagnostics)
        underlined = [line[len(before):][:len(marks)] for line, before, marks
                      in re.findall(r"^(.*)\n( *)(\^~*)$", outcome.messages, re.M)]
        for text in re.findall(r"^//~ (.*)", self.text, re.M):
            self.assertIn(text, underlined)

        items = dict(named_items(outcome.reflection))
        for name, *facts in map(str.split, re.findall(r"^//: (.*)", self.text, re.M)):
            self.assertIn(name, list(items))
            for key, _, value in (fact.partition("=") for fact in facts):
                found = items[name].get(key, items[name].get("type", {}).get(key))
                self.assertEqual(spell(found), value, f"{name} {key}")
        for sign, text in shapes:
            self.assertEqual(text in outcome.disassembly, sign == "+", text)


def load_tests(loader, tests, pattern):
    suite = unittest.TestSuite()
    for path in sorted(Path(__file__).with_name("cases").glob("*.hlsl")):
        _, *pieces = re.split(r"^//--- ([^:\n]+): (.*)\n", path.read_text(), flags=re.M)
        assert pieces, f"{path} has no shader"
        for name, words, text in zip(pieces[::3], pieces[1::3], pieces[2::3]):
            suite.addTest(Case(f"{path.stem}: {name}", words.split(), text))
    return suite


if __name__ == "__main__":
    loader = unittest.TestLoader()
    loader.loadTestsFromTestCase = lambda case: unittest.TestSuite()
    unittest.main(testLoader=loader)
