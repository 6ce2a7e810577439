"""Prints, as C, the table of the plugins that are linked into the library.

Usage: list-static-plugins.py MANIFEST...
"""

import json
import sys
from pathlib import Path


def quote(text: str) -> str:
    """ASCII JSON as a C string. Question marks are escaped so that none starts a trigraph."""
    return json.dumps(text).replace("?", r"\?")


def main() -> None:
    manifests = [json.loads(Path(path).read_bytes()) for path in sys.argv[1:]]
    entries = ["umber_plugin_entry_" + each["name"].replace("-", "_") for each in manifests]

    print('#include "umber-plugin-private.h"\n')
    for entry in entries:
        print(f"extern const UmberPluginEntry {entry};")
    print("\nconst UmberStaticPlugin umber_static_plugins[] = {")
    for manifest, entry in zip(manifests, entries):
        print(f"  {{ {quote(json.dumps(manifest))}, &{entry} }},")
    print("  { NULL, NULL },\n};")


if __name__ == "__main__":
    main()
