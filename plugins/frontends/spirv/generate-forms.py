#!/usr/bin/env python3
"""Turns Khronos's grammar of SPIR-V into the tables of grammar.c.

Usage: generate-forms.py spirv.core.grammar.json grammar-tables.h
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any, Iterator

NAMED_KINDS = ["Capability", "Decoration", "ExecutionMode", "ExecutionModel", "StorageClass"]
N_DIRECT_OPCODES = 512

# What declares or branches has to be understood, and cannot pass through.
STRUCTURAL = {"Annotation", "Constant-Creation", "Control-Flow", "Debug", "Extension", "Function",
              "Mode-Setting", "Type-Declaration", "Pipe", "Device-Side_Enqueue"}

# Newer than the oldest headers that Umber builds with: a name, and how many ids it takes.
NEWER_INSTRUCTIONS = {
    4427: ("FmaKHR", 3),
    5110: ("GroupNonUniformQuadAllKHR", 1),
    5111: ("GroupNonUniformQuadAnyKHR", 1),
    5340: ("RayQueryGetIntersectionTriangleVertexPositionsKHR", 2),
}


def get_letter(operand: dict[str, Any], kinds: dict[str, Any]) -> str:
    """An operand's letter in SpvForm.operands."""
    kind = operand["kind"]
    if kind in ("ImageOperands", "MemoryAccess"):
        return "m" if kind == "ImageOperands" else "a"
    if kind.startswith("Id"):
        letter = "i"
    elif kind == "LiteralInteger" or ("enumerants" in kinds[kind] and not any(
            "parameters" in each for each in kinds[kind]["enumerants"])):
        letter = "l"
    else:
        return "x"
    return letter.upper() if operand.get("quantifier") == "*" else letter


def describe(instruction: dict[str, Any], kinds: dict[str, Any]) -> tuple[str, str]:
    """An instruction's name, and the fields of its SpvForm after the opcode."""
    operands = instruction.get("operands", [])
    has_type = any(each["kind"] == "IdResultType" for each in operands)
    has_result = any(each["kind"] == "IdResult" for each in operands)
    operands = operands[has_type + has_result:]
    letters = "".join(get_letter(each, kinds) for each in operands)
    is_for_kernels = set(instruction.get("capabilities", ["Shader"])) <= {"Kernel", "Addresses"}
    passes = not (instruction.get("class") in STRUCTURAL or has_result != has_type
                  or is_for_kernels or "x" in letters or len(letters) > 15)
    n_required = sum("quantifier" not in each for each in operands)
    return (instruction["opname"].removeprefix("Op"),
            f'{has_type:d}, {has_result:d}, {passes:d}, {n_required}, "{letters * passes}"')


def count_parameters(enumerant: dict[str, Any]) -> int:
    """In words, or -1 if that varies."""
    parameters = enumerant.get("parameters", [])
    varies = any("quantifier" in each or each["kind"] == "LiteralString" for each in parameters)
    return -1 if varies else len(parameters)


def tables(grammar: dict[str, Any]) -> Iterator[str]:
    kinds = {kind["kind"]: kind for kind in grammar["operand_kinds"]}
    forms = {opcode: (name, f'1, 1, 1, {count}, "{"i" * count}"')
             for opcode, (name, count) in NEWER_INSTRUCTIONS.items()}
    for instruction in grammar["instructions"]:
        forms.setdefault(instruction["opcode"], describe(instruction, kinds))
    opcodes = sorted(forms)

    yield "/* Made from SPIR-V's grammar by generate-forms.py. */\n"
    yield "static const SpvForm forms[] = {"
    yield from (f"  {{ {opcode}, {forms[opcode][1]} }}," for opcode in opcodes)
    yield f"}};\n\nstatic const guint16 form_of_opcode[{N_DIRECT_OPCODES}] = {{"
    yield from (f"  [{opcode}] = {row}," for row, opcode in enumerate(opcodes)
                if opcode < N_DIRECT_OPCODES)

    names = {("Op", opcode): forms[opcode][0] for opcode in opcodes}
    counts = {}
    for kind in NAMED_KINDS:
        for each in kinds[kind]["enumerants"]:
            counts[kind, each["value"]] = count_parameters(each)
            names[kind, each["value"]] = min(names.get((kind, each["value"]), each["enumerant"]),
                                             each["enumerant"], key=lambda name: "NV" in name)
    yield "};\n\nstatic const struct"
    yield "{ guint16 kind, number; gint8 n_parameters; char name[%d]; } names[] = {" % (
        max(map(len, names.values())) + 1)
    yield from (f'  {{ SpvNames{kind}, {number}, {counts.get((kind, number), -1)}, "{name}" }},'
                for (kind, number), name in names.items())
    yield "};"


if __name__ == "__main__":
    source, output = map(Path, sys.argv[1:])
    output.write_text("\n".join(tables(json.loads(source.read_text()))) + "\n")
