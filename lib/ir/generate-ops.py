#!/usr/bin/env python3
"""Turns ops.def into C and into the reference page.

Usage: generate-ops.py ops.def OUTPUT...   Each output's file name says what goes into it.
"""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterator

SIGNED, UNSIGNED = ["I8", "I16", "I32", "I64"], ["U8", "U16", "U32", "U64"]
FLOATS = ["F16", "F32", "F64"]
# A class's bases, and the field of UmberLane through which its arithmetic sees a lane.
CLASSES = {
    "bool": (["BOOL"], "u"),
    "sint": (SIGNED, "i"),
    "uint": (UNSIGNED, "u"),
    "int": (SIGNED + UNSIGNED, "u"),
    "i32": (["I32"], "i"),
    "u32": (["U32"], "u"),
    "u64": (["U64"], "u"),
    "f32": (["F32"], "f"),
    "short_float": (["F16", "F32"], "f"),
    "float": (FLOATS, "f"),
    "number": (SIGNED + UNSIGNED + FLOATS, ""),
    "basic": (["BOOL"] + SIGNED + UNSIGNED + FLOATS, ""),
}
LANE_TYPES = {"u": "guint64", "i": "gint64", "f": "double"}
KINDS = ("matrix", "pointer", "image", "sampler", "acceleration_structure")
EFFECTS = ("reads", "writes", "convergent", "terminates", "declares")
PROPERTIES = ("commutative", "lanewise", "construct", "jump", "deref", "unlisted")
ROW = re.compile(r"(?P<number>\d+) (?P<name>\w+) \((?P<operands>.*?)\)(?: -> (?P<result>.+?))?"
                 r"  (?P<words>.+?)(?:  \{ (?P<arithmetic>.+) \}(?: if (?P<guard>.+))?)?")
BANNER = "/* Made from ops.def by generate-ops.py. */\n"


@dataclass
class Operand:
    name: str
    pattern: str
    optional: bool
    repeats: bool

    @property
    def c_type(self) -> str:
        if self.pattern == "index":
            return "guint32"
        return f"Umber{self.pattern}" if self.pattern[0].isupper() else "UmberValue"


@dataclass
class Op:
    number: int
    name: str
    signature: str
    operands: list[Operand]
    result: str
    stated: bool
    words: list[str]
    settings: dict[str, str]
    arithmetic: str | None
    guard: str | None
    section: str
    description: list[str] = field(default_factory=list)

    @property
    def enumerator(self) -> str:
        return f"UMBER_OP_{self.name.upper()}"

    @property
    def variadic(self) -> bool:
        return bool(self.operands) and self.operands[-1].repeats

    def position(self, name: str) -> int:
        return [operand.name for operand in self.operands].index(name)

    def lane_field(self, pattern: str) -> str:
        word = pattern.partition("[")[0]
        if word in CLASSES:
            return CLASSES[word][1]
        return self.lane_field(self.operands[self.position(word)].pattern)


def parse_operand(text: str) -> Operand:
    name, pattern = text.split(": ")
    return Operand(name, pattern.removesuffix("...").removesuffix("?"),
                   pattern.endswith("?"), pattern.endswith("..."))


def parse_row(line: str, section: str) -> Op:
    row = ROW.fullmatch(line)
    if not row:
        sys.exit(f"ops.def: cannot read the row {line!r}")
    words = [word for word in row["words"].split() if "=" not in word]
    if unknown := set(words) - {"pure", *EFFECTS, *PROPERTIES}:
        sys.exit(f"ops.def: {row['name']} has the unknown word {unknown.pop()!r}")
    result = row["result"] or ""
    return Op(int(row["number"]), row["name"],
              f"({row['operands']})" + (f" -> {result}" if result else ""),
              [parse_operand(text) for text in row["operands"].split(", ") if text],
              result.removeprefix("stated "), result.startswith("stated "), words,
              dict(re.findall(r"(\w+)=(\w+)", row["words"])),
              row["arithmetic"], row["guard"], section)


def parse(text: str) -> list[Op]:
    ops: list[Op] = []
    section = ""
    for line in text.splitlines():
        if line.startswith("=="):
            section = line[2:].strip()
        elif line.startswith(" "):
            ops[-1].description.append(line.strip())
        elif line and not line.startswith("#"):
            ops.append(parse_row(line, section))
    if len({op.number for op in ops}) != len(ops):
        sys.exit("ops.def: two ops have one number")
    return ops


def pattern_fields(op: Op, pattern: str) -> str:
    """The fields of an UmberPattern."""
    word, _, lanes = pattern.rstrip("]").partition("[")
    if word in CLASSES:
        bases = " | ".join(f"1 << UMBER_BASE_{base}" for base in CLASSES[word][0])
        if lanes.isalpha():
            return f"UMBER_MATCH_LANES_OF, .bases = {bases}, .operand = {op.position(lanes)}"
        low, high = {"": (1, 4), "+": (2, 4)}.get(lanes) or (int(lanes), int(lanes))
        return f"UMBER_MATCH_NUMERIC, .bases = {bases}, .min_lanes = {low}, .max_lanes = {high}"
    if word in KINDS:
        return f"UMBER_MATCH_KIND, .kind = UMBER_KIND_{word.upper()}"
    if word in ("function", "string", "constant"):
        return f"UMBER_MATCH_OP, .op = UMBER_OP_{word.upper()}"
    if word in ("", "any", "construct", "derived", "index"):
        return f"UMBER_MATCH_{word.upper() or 'NOTHING'}"
    if word[0].isupper():
        stem = re.sub(r"\B[A-Z]", r"_\g<0>", word).lower()
        return f"UMBER_MATCH_INDEX, .get_enum = umber_{stem}_get_type"
    form = "POINTEE" if word[0] == "*" else "ELEMENT" if "." in word else "SAME"
    return f"UMBER_MATCH_{form}_OF, .operand = {op.position(word.lstrip('*').partition('.')[0])}"


def enum_header(ops: list[Op]) -> Iterator[str]:
    yield BANNER + "\n#pragma once\n\ntypedef enum\n{\n  UMBER_OP_NONE = 0,"
    yield from (f"  {op.enumerator} = {op.number}," for op in ops)
    yield "\n  /* Numbers from here on are given out by umber_op_register(). */"
    yield "  UMBER_OP_FIRST_REGISTERED = 1024,\n  UMBER_OP_LAST_REGISTERED = 2047,\n} UmberOp;"


def builder_prototype(op: Op) -> str:
    parameters = ["UmberBuilder *builder"] + ["UmberType type"] * op.stated
    for each in op.operands:
        parameters.append(f"const UmberValue *{each.name}, guint n_{each.name}" if each.repeats
                          else f"{each.c_type} {each.name}")
    return f"umber_build_{op.name} ({', '.join(parameters)})"


def buildable(ops: list[Op]) -> list[Op]:
    return [op for op in ops if "unlisted" not in op.words]


def builders_header(ops: list[Op]) -> Iterator[str]:
    yield BANNER + '\n#pragma once\n\n#include "umber-builder.h"\n\nG_BEGIN_DECLS\n'
    for op in buildable(ops):
        yield f"UMBER_AVAILABLE_IN_1_0\nUmberValue {builder_prototype(op)};"
    yield "\nG_END_DECLS"


def builders_source(ops: list[Op]) -> Iterator[str]:
    yield BANNER + '\n#include "umber-builder-private.h"\n#include "umber-constant.h"'
    for op in buildable(ops):
        fixed = [each.name if each.c_type == "UmberValue"
                 else f"umber_constant_u32 (umber_builder_get_module (builder), {each.name})"
                 for each in op.operands if not each.repeats]
        head = f"builder, {op.enumerator}, {'type' if op.stated else 'UMBER_NONE'}"
        array = f"(UmberValue[]) {{ {', '.join(fixed)} }}" if fixed else "NULL"
        if op.variadic:
            rest = op.operands[-1].name
            call = f"umber_build_joined ({head}, {array}, {len(fixed)}, {rest}, n_{rest})"
        else:
            call = f"umber_build ({head}, 0, {array}, {len(fixed)})"
        yield f"\nUmberValue\n{builder_prototype(op)}\n{{\n  return {call};\n}}"


def lane_function(op: Op) -> Iterator[str]:
    yield "\nstatic gboolean"
    yield f"compute_{op.name} (const UmberLane *in, int bits, UmberLane *out)\n{{"
    for position, each in enumerate(op.operands):
        lane = op.lane_field(each.pattern)
        yield f"  {LANE_TYPES[lane]} {each.name} = in[{position}].{lane};"
    if op.guard:
        yield f"  if (!({op.guard}))\n    return FALSE;"
    lane = op.lane_field(op.result)
    yield f"  out->{lane} = ({LANE_TYPES[lane]}) ({op.arithmetic});\n  return TRUE;\n}}"


def operand_patterns(op: Op) -> str:
    return "".join(f'  {{ {pattern_fields(op, each.pattern)}, .name = "{each.name}", '
                   f'.text = "{each.pattern}", .optional = {int(each.optional)} }},\n'
                   for each in op.operands)


def table_row(op: Op, signatures: list[str]) -> Iterator[str]:
    effects = [f"UMBER_EFFECT_{word.upper()}" for word in op.words if word in EFFECTS]
    properties = [word for word in op.words if word in PROPERTIES]
    properties += ["states_type"] * op.stated + ["variadic"] * op.variadic
    flags = " | ".join(f"UMBER_PROPERTY_{word.upper()}" for word in properties)
    yield "  {"
    yield (f'    {{ "{op.name}", {" | ".join(effects) or 0}, {flags or 0}, {len(op.operands)}, '
           f'{op.settings.get("regions", 0)} }},')
    yield f'    .result = {{ {pattern_fields(op, op.result)}, .text = "{op.result}" }},'
    if op.operands:
        yield f"    .operands = operands_{signatures.index(operand_patterns(op))},"
    if "rule" in op.settings:
        yield f"    .rule = umber_rule_{op.settings['rule']},"
    if op.arithmetic:
        yield f"    .compute = compute_{op.name},"
    yield "  },"


def table_source(ops: list[Op]) -> Iterator[str]:
    yield BANNER
    for header in ("arithmetic-private", "enum-types", "op-private"):
        yield f'#include "umber-{header}.h"'
    for op in ops:
        if op.arithmetic:
            yield from lane_function(op)
    # The loader copies every page that holds a pointer, so these tables have no gaps or repeats.
    signatures = sorted({operand_patterns(op) for op in ops if op.operands})
    for number, patterns in enumerate(signatures):
        yield f"\nstatic const UmberPattern operands_{number}[] = {{\n{patterns}}};"
    yield "\nconst UmberOpRow umber_op_rows[] = {\n  { { NULL } },"
    for op in ops:
        yield from table_row(op, signatures)
    yield "};\n\nconst guint16 umber_row_of_op[] = {"
    yield from (f"  [{op.enumerator}] = {row}," for row, op in enumerate(ops, start=1))
    yield "};\n\nconst guint umber_op_bound = G_N_ELEMENTS (umber_row_of_op);"
    yield "\nconst guint16 umber_ops_by_name[] = {"
    yield from (f"  {op.enumerator}," for op in sorted(ops, key=lambda op: op.name))
    yield "};\n\nconst guint umber_n_ops = G_N_ELEMENTS (umber_ops_by_name);"


def reference_page(ops: list[Op]) -> Iterator[str]:
    yield ("# Ops\n\nThis page is made from [lib/ir/ops.def](../lib/ir/ops.def), whose head "
           "explains the notation.\nRemake it with "
           "`lib/ir/generate-ops.py lib/ir/ops.def docs/ops.md`.")
    section = ""
    for op in ops:
        if op.section != section:
            section = op.section
            yield f"\n## {section}\n\n| Op | Signature | Effects | Meaning |\n|---|---|---|---|"
        meaning = [f"`{op.arithmetic}`"] if op.arithmetic else []
        meaning += [f"where `{op.guard}`"] if op.guard else []
        text = " ".join(meaning + op.description).replace("|", "\\|")
        effects = ", ".join(word for word in op.words if word in EFFECTS)
        yield f"| `{op.name}` | `{op.signature}` | {effects} | {text} |"


WRITERS: dict[str, Callable[[list[Op]], Iterator[str]]] = {
    "umber-op-enum.h": enum_header,
    "umber-op-builders.h": builders_header,
    "umber-op-builders.c": builders_source,
    "umber-op-table.c": table_source,
    "ops.md": reference_page,
}


def main() -> None:
    table, *outputs = map(Path, sys.argv[1:])
    ops = parse(table.read_text(encoding="utf-8"))
    for output in outputs:
        lines = WRITERS[output.name](ops)
        output.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
