"""UmberBatch from Python, with what only a program can give it: features and a cancellable."""

import contextlib
import io
import json
import re
import tempfile
import threading
import unittest
from pathlib import Path

import gi

gi.require_version("Umber", "1.0")
from gi.repository import Gio, GLib, GObject, Umber  # noqa: E402

PAGE = Path(__file__).resolve().parents[2] / "docs/batch.md"


class Witness(GObject.Object, Umber.Pass):
    """Tells `see` of each shader."""

    def do_run(self, context):
        Witness.see()
        return True


class Library(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        Path("a.frag").write_text("#warning hm\nfloat4 main() : SV_Target { return N; }")
        Path("p.json").write_text('{"extends": "vulkan", "passes": ["witness"]}')

    def write_manifest(self, pipeline):
        Path("shaders.json").write_text(json.dumps({"pipeline": pipeline, "shaders": [
            {"source": "a.frag", "defines": {"N": list(range(8))}}]}))

    def make_batch(self, see):
        Witness.see = see
        self.write_manifest("p.json")
        registry = Umber.Registry.new()
        registry.add_feature("witness", None, Witness, Umber.FeatureFlags.NONE)
        batch = Umber.Batch.new("shaders.json", registry)
        batch.set_n_threads(4)
        return batch

    def test_the_example(self):
        self.write_manifest("vulkan")
        example = re.search("```python\n(.*?)```", PAGE.read_text(), re.S)[1]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            for _ in range(2):
                exec(example.replace("DiskCache.new(None)", "DiskCache.new('cache')"))
        self.assertRegex(printed.getvalue(), "^8 0 0\n1 hm\n0 in 8 shaders.*\n0 8 0\n1 hm\n")

    def test_a_program_s_feature_stays_on_its_thread_and_out_of_the_cache(self):
        threads, finished = [], []
        batch = self.make_batch(lambda: threads.append(threading.current_thread()))
        batch.set_cache(Umber.DiskCache.new("cache"))
        self.assertEqual(batch.run(None).get_n_compiled(), 8)

        batch.run_async(None, lambda _, result: finished.append(result))
        while not finished:
            GLib.MainContext.default().iteration(True)
        self.assertEqual(batch.run_finish(finished[0]).get_n_compiled(), 8)
        self.assertEqual(threads, [threading.main_thread()] * 16)

    def test_cancelling(self):
        cancellable = Gio.Cancellable()
        batch = self.make_batch(lambda: batch.get_progress().n_done == 3 and cancellable.cancel())
        with self.assertRaisesRegex(GLib.Error, "cancelled"):
            batch.run(cancellable)
        self.assertEqual(len(list(Path().glob("*.spv"))), 3)
        self.assertEqual(batch.run(None).get_n_changed(), 5)

    def test_a_watcher_ends_the_watch(self):
        rounds = []

        def hear(report, error):
            rounds.append(error.message if error else report.get_n_compiled())
            Path("shaders.json").write_text("{}")
            return error is None

        self.make_batch(lambda: None).watch(None, hear)
        self.assertEqual(rounds, [8, "shaders.json: $: the key 'shaders' is missing"])


if __name__ == "__main__":
    unittest.main()
