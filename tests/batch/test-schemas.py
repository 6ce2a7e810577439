"""The JSON Schemas take the documents that Umber takes, and know the keys that it knows."""

import json
import re
import sys
import unittest

from batches import SHADER, BatchTest
from harness import SOURCE_ROOT

SKIPPED = 77

try:
    from jsonschema import Draft7Validator
except ImportError:
    print("needs the Python module jsonschema")
    sys.exit(SKIPPED)

MANIFEST, PIPELINE = (json.loads((SOURCE_ROOT / f"data/schemas/{name}.schema.json").read_text())
                      for name in ("manifest", "pipeline"))


def read_keys(path, table):
    """Those in a table of the C source."""
    source = (SOURCE_ROOT / path).read_text()
    rows = re.search(table + r"\[\] = {(.*?)};", source, re.S)[1]
    if "SHARED_FIELDS" in rows:
        rows += re.search(r"#define SHARED_FIELDS(.*?)\n\n", source, re.S)[1]
    return set(re.findall(r'{ "(.*?)"', rows))


class Schemas(BatchTest):
    def test_they_have_the_keys_of_the_readers(self):
        reader = "lib/service/batch/umber-manifest.c"
        shader = MANIFEST["definitions"]["shader"]
        for schema, keys in [(MANIFEST, read_keys(reader, "manifest_fields")),
                             (shader, read_keys(reader, "shader_fields")),
                             (PIPELINE, read_keys("lib/core/umber-description.c", "layer_fields"))]:
            Draft7Validator.check_schema(schema)
            self.assertEqual(set(schema["properties"]), keys)

    def test_they_take_the_project_s_own_files(self):
        for path in SOURCE_ROOT.glob("data/pipelines/*.json"):
            Draft7Validator(PIPELINE).validate(json.loads(path.read_text()))
        for path in SOURCE_ROOT.glob("examples/**/shaders.json"):
            Draft7Validator(MANIFEST).validate(json.loads(path.read_text()))
        page = (SOURCE_ROOT / "docs/batch.md").read_text()
        Draft7Validator(MANIFEST).validate(json.loads(re.search("```json(.*?)```", page, re.S)[1]))

    def assert_agree(self, schema, words, good, bad):
        for document in good + bad:
            with self.subTest(document):
                self.write("d.json", document)
                self.umber(*words, status=int(document in bad))
                self.assertEqual(Draft7Validator(schema).is_valid(document), document in good)

    def test_manifests(self):
        good = [{"source": ["a.hlsl"], "exclude-sources": "b*", "pipeline": ["vulkan"],
                 "entry": ["main", {"name": "other", "profile": "ps_6_1"}], "reflect": True,
                 "defines": {"A": [None, 1, "x"], "B": 0.5}, "exclude": [{"A": [1, None]}],
                 "depfile": "{entry}{A}.d", "set": {"hlsl.row-major": True}}]
        bad = [{"source": []}, {"index": "i"}, {"entry": {"name": "main"}}, {"entry": [{}]},
               {"defines": {"A": []}}, {"defines": {"A": [[1]]}}, {"exclude": [{}]},
               {"output": True}, {"output": "a\tb"}, {"include-dirs": "inc"}, {"set": {"x": 1}}]
        good, bad = ([{"shaders": [{**SHADER, **each}]} for each in some] for some in (good, bad))
        self.assert_agree(MANIFEST, ["batch", "d.json"], good + [{"version": 1, "shaders": []}],
                          bad + [{}, {"version": 2, "shaders": []}, {"shaders": [{}]}])

    def test_pipelines(self):
        good = [{"frontend": {"name": "hlsl", "hlsl-version": 2018}, "warnings": "error",
                 "backend": {"target-env": "vulkan1.1"}, "first-passes": [{"name": "inline"}],
                 "passes": [{"when-optimizing": [{"repeat": ["simplify"]}]}]}]
        bad = [{"target": "spirv"}, {"passes": "inline"}, {"passes": [3]}, {"passes": [{}]},
               {"passes": [{"repeat": [], "when-optimizing": []}]}, {"warnings": "all"},
               {"passes": [{"repeat": [{"nme": "inline"}]}]}, {"frontend": {"name": 1}}]
        good, bad = ([{"extends": "vulkan", **each} for each in some] for some in (good, bad))
        self.assert_agree(PIPELINE, ["compile", "a.hlsl", "-Tps_6_0", "--pipeline=d.json"], good,
                          bad + [{"passes": []}])


if __name__ == "__main__":
    unittest.main()
