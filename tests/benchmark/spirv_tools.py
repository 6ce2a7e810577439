#!/usr/bin/env python3
"""What spirv-opt -O does, to many modules in one process.

    spirv_tools.py LIBRARY validate|skip-validation MODULE...

Module N goes to N.spv in the current folder, unless the optimizer refuses it.
"""

import sys
from ctypes import CDLL, POINTER, Structure, byref, c_bool, c_size_t, c_void_p, string_at
from pathlib import Path

SPV_ENV_UNIVERSAL_1_6 = 24


class Binary(Structure):
    _fields_ = [("words", c_void_p), ("count", c_size_t)]


def optimize(tools: CDLL, code: bytes, validate: bool) -> bytes | None:
    # An optimizer's passes run only once.
    optimizer = c_void_p(tools.spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_6))
    options = c_void_p(tools.spvOptimizerOptionsCreate())
    binary = POINTER(Binary)()
    tools.spvOptimizerOptionsSetRunValidator(options, c_bool(validate))
    tools.spvOptimizerRegisterPerformancePasses(optimizer)

    status = tools.spvOptimizerRun(optimizer, code, c_size_t(len(code) // 4), byref(binary),
                                   options)
    result = string_at(binary.contents.words, binary.contents.count * 4) if status == 0 else None

    tools.spvBinaryDestroy(binary)
    tools.spvOptimizerOptionsDestroy(options)
    tools.spvOptimizerDestroy(optimizer)
    return result


def main() -> None:
    tools = CDLL(sys.argv[1])
    tools.spvOptimizerCreate.restype = tools.spvOptimizerOptionsCreate.restype = c_void_p
    for number, path in enumerate(sys.argv[3:]):
        if result := optimize(tools, Path(path).read_bytes(), sys.argv[2] == "validate"):
            Path(f"{number}.spv").write_bytes(result)


if __name__ == "__main__":
    main()
