"""Wraps code into whole compute shaders, which every back end takes."""

import hashlib
import struct
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Source:
    """The first file is compiled. A number stands for so many zero bytes, which take no room."""

    files: dict[str, str | bytes | int]
    settings: dict[str, Any] = field(default_factory=dict)  # for the pipeline
    profile: str = ""


def chain(text: str, n: int, separator: str = "") -> str:
    """n copies, in which <i> counts from 0 and <j> from 1."""
    return separator.join(text.replace("<i>", str(i)).replace("<j>", str(i + 1)) for i in range(n))


def hlsl(body: str, before: str = "", includes: dict[str, str] | None = None) -> Source:
    text = (f"RWStructuredBuffer<float> o;\n{before}\n[numthreads(1, 1, 1)]\n"
            f"void main(uint i : SV_DispatchThreadID) {{\nfloat x = o[i];\n{body}\no[i] = x;\n}}\n")
    return Source({"shader.comp.hlsl": text, **(includes or {})})


def glsl(body: str, before: str = "", includes: dict[str, str] | None = None) -> Source:
    text = (f"#version 450\nbuffer B {{ float o[]; }};\n{before}\nvoid main() {{\n"
            f"uint i = gl_GlobalInvocationID.x;\nfloat x = o[i];\n{body}\no[i] = x;\n}}\n")
    return Source({"shader.comp": text, **(includes or {})})


def ir(body: str, before: str = "") -> Source:
    return Source({"shader.uir": f"""
        block $B {{
          a: array<f32, stride: 4> [offset: 0]
        }}
        @o: ptr<storage, $B> = variable [set: 0, binding: 0]
        {before}
        func @main () {{
          %a = deref_member @o, 0
          %p = deref_array %a, 0u
          %x = load %p
          %c = flt %x, 1.0
          {body}
          return
        }}
        entry_point @main, size_x: 1u, size_y: 1u, size_z: 1u [name: "main", stage: compute]
    """})


OPCODES = {
    "MemoryModel": 14, "EntryPoint": 15, "ExecutionMode": 16, "Capability": 17, "TypeVoid": 19,
    "TypeBool": 20, "TypeInt": 21, "TypeArray": 28, "TypeStruct": 30, "TypePointer": 32,
    "TypeFunction": 33, "Constant": 43, "ConstantNull": 46, "SpecConstantTrue": 48, "Function": 54,
    "FunctionEnd": 56, "Variable": 59, "Store": 62, "Decorate": 71, "DecorationGroup": 73,
    "GroupDecorate": 74, "SelectionMerge": 247, "Label": 248, "Branch": 249,
    "BranchConditional": 250, "Return": 253,
}


def spirv(body: str = "", before: str = "", bound: int = 0) -> Source:
    """An instruction is its name, its words and a semicolon. %name is an id."""
    name = int.from_bytes(b"main", "little")
    text = f"""Capability 1; MemoryModel 0 1; EntryPoint 5 %main {name} 0;
        ExecutionMode %main 17 1 1 1; Decorate %c 1 0; TypeVoid %void; TypeBool %bool;
        TypeInt %t0 32 0; TypeFunction %type %void; SpecConstantTrue %bool %c; {before};
        Function %void %main 0 %type; Label %start; {body}; Return; FunctionEnd"""
    ids: dict[str, int] = {}
    words = []
    for op, *operands in filter(None, map(str.split, text.split(";"))):
        words.append(1 + len(operands) << 16 | OPCODES[op])
        words += [ids.setdefault(each, len(ids) + 1) if each[0] == "%" else int(each)
                  for each in operands]
    words = [0x07230203, 0x10000, 0, bound or len(ids) + 1, 0, *words]
    return Source({"shader.spv": struct.pack(f"<{len(words)}I", *words)})


def spell_bits(word: str) -> str:
    if word.startswith("'"):
        return "".join(f"{ord(letter):08b}"[::-1] for letter in word[1:])
    if "/" not in word:
        return word
    number, order = map(int, word.split("/"))
    digits = f"{number + (1 << order):b}"
    return "0" * (len(digits) - 1 - order) + "1" + digits[:0:-1]


def binary(body: str = "", before: str = "") -> Source:
    """In the notation of the example in docs/binary-format.md. `before` is one global or none."""
    count, main = (3, "01 0") if before else (2, "01")
    size = "1 0001 0 1 2/0 00 2/2 "
    text = f"""{count}/3  14/2 0 000 0/0  15/2 1  {before}
        0/0 0/1 {main} {size * 3} 1 0 4/3 'main 15/0 6/1 0/0  {body} 13/2 0"""
    bits = "".join(map(spell_bits, text.split()))
    data = int(bits[::-1], 2).to_bytes(-(-len(bits) // 8), "little")
    return Source({"shader.uib": b"\x89UIB\x01" + hashlib.md5(data).digest()[:4] + data})
