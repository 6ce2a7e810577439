"""Prints, as C, the manifests of the plugins that are built with the library.

Usage: list-bundled-plugins.py NAMES MANIFEST...

NAMES, parted by commas, are the plugins that are linked in.
"""

import json
import sys
from pathlib import Path
from typing import Any

from c_text import quote


def spell_feature(feature: dict[str, Any]) -> str:
    lists = ["(char *[]) { " + "".join(f"{quote(word)}, " for word in feature.get(key, []))
             + "NULL }" for key in ("extensions", "lowers", "acts-on")]
    fields = [quote(feature["name"]), "UMBER_FEATURE_" + feature["kind"].upper(),
              quote(feature.get("summary", "")), *lists, str(int(feature.get("default", False))),
              quote(feature["opens-with"]) if "opens-with" in feature else "NULL",
              str(int(feature.get("has-options", True)))]
    return "{ " + ", ".join(fields) + " }"


def main() -> None:
    entries = {name: "umber_plugin_entry_" + name.replace("-", "_")
               for name in sys.argv[1].split(",") if name}

    print('#include "umber-plugin-private.h"\n')
    for entry in entries.values():
        print(f"extern const UmberPluginEntry {entry};")

    print("\nconst UmberBundledPlugin umber_bundled_plugins[] = {")
    for path in sys.argv[2:]:
        manifest = json.loads(Path(path).read_bytes())
        name = manifest["name"]
        print(f"  {{ {quote(name)}, {'&' + entries[name] if name in entries else 'NULL'},")
        print("    (const UmberFeatureRecord[]) {")
        for feature in manifest["features"]:
            print(f"      {spell_feature(feature)},")
        print("      { NULL } } },")
    print("  { NULL },\n};")


if __name__ == "__main__":
    main()
