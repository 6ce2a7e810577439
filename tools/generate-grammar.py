#!/usr/bin/env python3
"""Writes the tables of spirv-listing.c, which hold no pointers, from Khronos's grammars.

Usage: generate-grammar.py GRAMMAR-FOLDER OUTPUT
"""

import json
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

# The kinds of operand that spirv-listing.c reads by itself. Any other that is no enum is an id.
PLAIN_KINDS = {
    "IdResultType": "RESULT_TYPE",
    "IdResult": "RESULT",
    "IdRef": "ID",
    "LiteralInteger": "INTEGER",
    "LiteralString": "STRING",
    "LiteralContextDependentNumber": "NUMBER",
    "LiteralExtInstInteger": "EXTENDED_OPCODE",
    "LiteralSpecConstantOpInteger": "CONSTANT_OPCODE",
    "PairLiteralIntegerIdRef": "CASE",
}
INSTRUCTION_SETS = {
    "OPCODE": "spirv.core",
    "GLSL_OPCODE": "extinst.glsl.std.450",
}

# What the back end writes, but the oldest grammar that Umber builds with lacks.
NEWER = [
    ("Capability", 5087, "QuadControlKHR"),
    ("ExecutionMode", 5089, "RequireFullQuadsKHR"),
    ("ExecutionMode", 6023, "MaximallyReconvergesKHR"),
]


class Tables:
    def __init__(self, enums: list[Entry]) -> None:
        self.kinds = ["END", *PLAIN_KINDS.values(), *INSTRUCTION_SETS]
        self.kinds += [enum["kind"] for enum in enums if enum["category"] == "ValueEnum"]
        self.first_mask = len(self.kinds)
        self.kinds += [enum["kind"] for enum in enums if enum["category"] == "BitEnum"]
        self.rows: dict[tuple[int, int], tuple[str, tuple[int, ...]]] = {}

    def number(self, kind: str) -> int:
        if kind not in self.kinds and kind not in PLAIN_KINDS:
            kind = "LiteralInteger" if kind.startswith("Literal") else "IdRef"
        return self.kinds.index(PLAIN_KINDS.get(kind, kind))

    def add(self, kind: str, value: int, name: str, operands: list[Entry]) -> None:
        """Of the names for one value, the first stays."""
        numbers = tuple(self.number(operand["kind"]) | 0x80 * (operand.get("quantifier") == "*")
                        for operand in operands)
        self.rows.setdefault((self.number(kind), value), (name, numbers))

    def write(self) -> str:
        assert len(self.kinds) <= 0x80
        names, rows = [], []
        n_letters = 0
        operands: list[int] = []
        starts: dict[tuple[int, ...], int] = {}
        for (kind, value), (name, numbers) in sorted(self.rows.items()):
            if numbers not in starts:
                starts[numbers] = len(operands)
                operands += [*numbers, 0]
            rows.append(f"  {{ {value}, {n_letters}, {starts[numbers]}, {kind} }},\n")
            names.append(f'  "{name}\\0"\n')
            n_letters += len(name) + 1

        named = ["END", *PLAIN_KINDS.values(), *INSTRUCTION_SETS, "StorageClass"]
        return "".join([
            "/* Written by generate-grammar.py. */\n\nenum\n{\n",
            *(f"  KIND_{kind.upper()} = {self.kinds.index(kind)},\n" for kind in named),
            f"  KIND_FIRST_MASK = {self.first_mask},\n  KIND_REPEATS = 0x80,\n}};\n\n",
            "static const char grammar_names[] =\n", *names, ";\n\n",
            f"static const guint8 grammar_operands[] = {{ {', '.join(map(str, operands))} }};\n\n",
            "static const Term grammar_terms[] = {\n", *rows, "};\n",
        ])


def main(folder: Path, output: Path) -> None:
    grammars = {kind: json.loads((folder / f"{name}.grammar.json").read_text(encoding="utf-8"))
                for kind, name in INSTRUCTION_SETS.items()}
    enums = [each for each in grammars["OPCODE"]["operand_kinds"] if "enumerants" in each]
    tables = Tables(enums)

    for kind, grammar in grammars.items():
        for each in grammar["instructions"]:
            tables.add(kind, each["opcode"], each["opname"], each.get("operands", []))
    for enum in enums:
        for each in enum["enumerants"]:
            tables.add(enum["kind"], int(str(each["value"]), 0), each["enumerant"],
                       each.get("parameters", []))
    for kind, value, name in NEWER:
        tables.add(kind, value, name, [])

    output.write_text(tables.write(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
