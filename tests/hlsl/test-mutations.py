"""A shader with a slip in it is refused with a message, or gives valid SPIR-V.

The slips are seeded edits of one token each, in the execution tests' compute shaders.

    test-mutations.py [FIRST SEED] [COUNT]
"""

import random
import re
import sys
from pathlib import Path

from compiler import compile_text

CASES = Path(__file__).resolve().parent.parent / "execute" / "cases"
TOKEN = re.compile(r'"[^"\n]*"|[A-Za-z_]\w*|\d[\w.]*|[-+*/%&|^<>=!]+|\S')


def kind_of(token):
    return re.sub(r"^(bool|u?int|float|half|double).*", "type", token) == "type" or (
        "name" if token[0].isalpha() else "number" if token[0].isdigit() else token[0] in "(){}[];")


def mutate(text, chance):
    text = re.sub(r"//.*", "", text)
    tokens = [match for match in TOKEN.finditer(text)
              if not text[text.rfind("\n", 0, match.start()) + 1:].startswith("#")]
    victim = chance.choice(tokens)
    alike = [match[0] for match in tokens if kind_of(match[0]) == kind_of(victim[0])]
    replacement = chance.choice(alike) if chance.random() < 0.9 else ""
    return f"{text[:victim.start()]} {replacement} {text[victim.end():]}"


def main(first=0, count=150):
    texts = [text for text in map(Path.read_text, sorted(CASES.glob("*.hlsl")))
             if "numthreads" in text]
    compiled = 0
    for seed in range(first, first + count):
        chance = random.Random(seed)
        text = chance.choice(texts)
        options = [word for option in re.findall(r"//! option (\S+)", text)
                   for word in ("--set", option)]
        mutant = mutate(text, chance)
        try:
            outcome = compile_text(mutant, "cs_6_6", ["-I", str(CASES), *options,
                                                      chance.choice(["-O", "-O0"])])
        except AssertionError:
            print(f"seed {seed}:\n{mutant}")
            raise
        compiled += outcome.reflection is not None
    assert 0 < compiled < count, f"{compiled} of {count} compiled, so the slips test too little"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
