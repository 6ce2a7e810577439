"""Runs the disassembly of a random program, exactly as the specification says. It knows only the
instructions that those programs need, and one invocation's word stands for the whole buffer."""

import operator

from programs import MASK

BINARY = {
    "OpIAdd": operator.add,
    "OpIMul": operator.mul,
    "OpUMod": operator.mod,
    "OpBitwiseXor": operator.xor,
    "OpShiftRightLogical": operator.rshift,
    "OpIEqual": operator.eq,
    "OpULessThan": operator.lt,
}
CONSTANTS = {"OpConstantTrue": 1, "OpConstantFalse": 0, "OpUndef": None}
# The only vector is the invocation's id, and phis are done as their block is entered.
SKIPPED = {"OpSelectionMerge", "OpLoopMerge", "OpCompositeExtract", "OpPhi"}


class Shader:
    def __init__(self, listing):
        self.globals = {}
        self.blocks = {}
        block = None

        for words in map(str.split, listing.splitlines()):
            result, op, *operands = [words[0], *words[2:]] if "=" in words else [None, *words]
            if op == "OpLabel":
                block = self.blocks[result] = []
            elif block is not None:
                block.append((result, op, operands))
            elif op == "OpConstant" or op in CONSTANTS:
                self.globals[result] = CONSTANTS[op] if op in CONSTANTS else int(operands[1])

    def evaluate(self, word):
        values = dict(self.globals)
        memory = {"%words": word, "%rounds": 0, "%id": 0}
        variables = {}
        previous, label = None, next(iter(self.blocks))

        while label:
            block, origin, previous = self.blocks[label], previous, label
            values.update({result: values[operands[operands.index(origin) - 1]]
                           for result, op, operands in block if op == "OpPhi"})

            for result, op, operands in block:
                if op in BINARY:
                    values[result] = BINARY[op](values[operands[1]], values[operands[2]]) & MASK
                elif op == "OpAccessChain":
                    variables[result] = operands[1]
                elif op == "OpLoad":
                    values[result] = memory[variables.get(operands[1], operands[1])]
                elif op == "OpStore":
                    memory[variables.get(operands[0], operands[0])] = values[operands[1]]
                elif op not in SKIPPED:
                    label = successor(op, operands, values)
                    break

        return memory["%words"]


def successor(op, operands, values):
    if op == "OpBranch":
        return operands[0]
    if op == "OpBranchConditional":
        return operands[2 - values[operands[0]]]
    if op == "OpSwitch":
        cases = dict(zip(map(int, operands[2::2]), operands[3::2]))
        return cases.get(values[operands[0]], operands[1])

    assert op in ("OpReturn", "OpKill", "OpDemoteToHelperInvocation"), op
    return None
