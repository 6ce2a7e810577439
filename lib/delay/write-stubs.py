"""Prints, in x86-64 assembly, a stub for each function of some shared libraries.

Usage: write-stubs.py READELF LIBRARY...

A stub jumps to the address in its slot. While the slot is empty, it has umber_delay_find() fill
it. Each stub has sections of its own, so that the linker can drop it.
"""

import os
import re
import subprocess
import sys

# A stub leaves its names in r10 and its slot in r11, neither of which carries an argument in C.
STUB = """
  .section .text.{function}, "ax"
  .globl {function}
  .hidden {function}
  .type {function}, @function
{function}:
  _CET_ENDBR
  lea 1f(%rip), %r11
  lea 2f(%rip), %r10
  cmpq $0, (%r11)
  je fill_slot
  jmp *(%r11)
  .section .bss.{function}, "aw", @nobits
  .balign 8
1: .zero 8
  .section .rodata.{function}, "a"
2: .asciz "{library}", "{function}"
"""

# The registers that may carry arguments; rax counts the vectors of a variadic call. With the return
# address they make an even number of words, which keeps the stack aligned.
INTEGERS = ["rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax"]
N_VECTORS = 8


def spell_fill_slot() -> str:
    vectors = [(f"%xmm{i}", f"{16 * i}(%rsp)") for i in range(N_VECTORS)]
    integers = [(f"%{name}", f"{16 * N_VECTORS + 8 * i}(%rsp)") for i, name in enumerate(INTEGERS)]
    saved = [("movaps", *pair) for pair in vectors] + [("mov", *pair) for pair in integers]
    size = 16 * N_VECTORS + 8 * len(INTEGERS)

    return "\n  ".join([
        "  .text\nfill_slot:", ".cfi_startproc",
        f"sub ${size}, %rsp", f".cfi_adjust_cfa_offset {size}",
        *(f"{move} {register}, {place}" for move, register, place in saved),
        "mov %r10, %rdi", "mov %r11, %rsi", "call umber_delay_find", "mov %rax, %r11",
        *(f"{move} {place}, {register}" for move, register, place in saved),
        f"add ${size}, %rsp", f".cfi_adjust_cfa_offset -{size}",
        "jmp *%r11", ".cfi_endproc",
    ])


def main() -> None:
    print('#include <cet.h>\n\n  .section .note.GNU-stack, "", @progbits')
    print(spell_fill_slot())

    for path in sys.argv[2:]:
        listing = subprocess.check_output([sys.argv[1], "--wide", "--dynamic", "--dyn-syms", path],
                                          text=True, env=os.environ | {"LC_ALL": "C"})
        library, = re.findall(r"\(SONAME\).*\[(.*)\]", listing)
        functions = re.findall(r" FUNC +GLOBAL +DEFAULT +\d+ ((?:g|json)_\w+)", listing)
        for function in sorted(set(functions)):
            print(STUB.format(function=function, library=library), end="")


if __name__ == "__main__":
    main()
