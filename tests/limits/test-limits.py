"""On a small stack, what is just inside a limit compiles, and what is past it is refused by name.

The arguments are compile-each and the names of the tests."""

import sys
import unittest
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.limits.cases import AMOUNTS, BUDGETS, GLSL, SHAPES  # noqa: E402
from tests.limits.runner import OTHER_TARGETS, Runner  # noqa: E402

PROGRAM = Path(sys.argv.pop(1))


class Limits(unittest.TestCase):
    def setUp(self):
        self.runner = self.enterContext(closing(Runner(PROGRAM)))

    def check(self, limits, tries_inside=True):
        for limit in limits:
            with self.subTest(limit.name):
                if tries_inside:
                    self.assertEqual(self.runner.compile(limit.make(limit.inside)).error, "")
                self.assertIn(limit.message, self.runner.compile(limit.make(limit.past)).error)

    def test_shapes(self):
        self.check(SHAPES)

    def test_glsl(self):
        self.check(GLSL)

    def test_amounts(self):
        """What is just inside these takes long, and is left to the benchmark."""
        self.check(AMOUNTS, tries_inside=False)
        for name, source in BUDGETS.items():
            with self.subTest(name):
                self.assertEqual(self.runner.compile(source).error, "")

    def test_targets(self):
        for limit in filter(lambda limit: limit.is_deep, SHAPES):
            source = limit.make(limit.inside)
            for name, pipeline in OTHER_TARGETS.items():
                with self.subTest(limit.name, target=name):
                    self.assertEqual(self.runner.compile(source, pipeline).error, "")


if __name__ == "__main__":
    unittest.main()
