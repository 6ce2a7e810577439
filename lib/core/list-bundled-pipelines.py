"""Prints, as C, the stock pipelines that are built with the library.

Usage: list-bundled-pipelines.py PIPELINE...
"""

import json
import sys
from pathlib import Path

from c_text import quote


def spell(value: object, key: str | None = None) -> str:
    """As the initializer of an UmberJsonLiteral."""
    items = []
    if isinstance(value, (list, dict)):
        kind = "OBJECT" if isinstance(value, dict) else "ARRAY"
        members = value.items() if isinstance(value, dict) else [(None, item) for item in value]
        items = [spell(item, name) for name, item in members]
        content = ".items = (const UmberJsonLiteral[]) {\n" + ",\n".join(items or ["{ 0 }"]) + " }"
    elif isinstance(value, str):
        kind, content = "STRING", f".string = {quote(value)}"
    elif isinstance(value, int):
        kind, content = "BOOLEAN" if isinstance(value, bool) else "INTEGER", f".number = {value:d}"
    else:
        sys.exit(f"A stock pipeline cannot hold {json.dumps(value)}")

    return f"{{ UMBER_JSON_{kind}, {len(items)}, {quote(key) if key else 'NULL'}, {content} }}"


def main() -> None:
    pipelines = {path.stem: json.loads(path.read_bytes()) for path in map(Path, sys.argv[1:])}
    print('#include "umber-description-private.h"\n')
    print(f"const UmberJsonLiteral umber_bundled_pipelines = {spell(pipelines)};")


if __name__ == "__main__":
    main()
