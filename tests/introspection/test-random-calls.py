"""No order of calls crashes the host. UMBER_TEST_SEEDS=N tries so many seeds."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

STEPS = 8000


class RandomCalls(unittest.TestCase):
    def check(self, seed, folder):
        # All that a call may write, start or connect to is in the folder.
        # Freed memory is overwritten.
        env = dict(os.environ, G_DEBUG="", MALLOC_PERTURB_="165", G_SLICE="always-malloc",
                   DBUS_SESSION_BUS_ADDRESS=f"unix:path={folder}/no-bus",
                   **dict.fromkeys(("HOME", "PATH", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"), folder))
        for name in ("UMBER_SERVER", "UMBER_CACHE_DIR"):
            env.pop(name, None)
        done = subprocess.run(
            [sys.executable, "-B", Path(__file__).resolve().with_name("random-calls.py"), str(seed),
             str(STEPS)], cwd=folder, env=env, capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stderr[-2000:])

        # A precondition of Umber's may trip. One of GLib's means that Umber went on past a fault.
        self.assertEqual(set(re.findall(r"GLib\S*-(?:CRITICAL|WARNING).*|.*Warning: .*",
                                        done.stderr)),
                         set())
        tally = json.loads(done.stdout)
        self.assertEqual(tally["missed"], [])
        self.assertGreater(tally["answered"], STEPS / 4)
        self.assertGreater(tally["valid after edits"], 10)

    def test_seeds(self):
        for seed in range(int(os.environ.get("UMBER_TEST_SEEDS", 2))):
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as folder:
                self.check(seed, folder)


if __name__ == "__main__":
    unittest.main()
