"""Makes random nests of constructs and jumps, as IR text and as a model of what they compute.

Each invocation has a word in a buffer. Every step stirs a value into it, and every branch depends
on it, so a wrong path or a wrong phi shows in the final word. Loops share a ration of rounds."""

import random
from dataclasses import dataclass, field

INVOCATIONS = 32
ROUNDS = 24
MASK = 0xffffffff


@dataclass
class Construct:
    kind: str
    label: str
    n_results: int
    n_continued: int = 0
    is_continuing: bool = False


@dataclass
class Machine:
    word: int
    rounds: int = 0
    values: dict = field(default_factory=dict)

    def get(self, operand):
        return self.values[operand] if operand.startswith("%") else int(operand[:-1])

    def stir(self, value):
        self.word = ((self.word ^ self.word >> 13) * 2654435761 + value) & MASK
        return self.word

    def run(self, region, received=()):
        """A region is its parameters and its steps. Gives the jump that left it."""
        parameters, steps = region
        self.values.update(zip(parameters, received))
        return next(jump for step in steps if (jump := step(self)))


class Program:
    def __init__(self, seed, discards=False):
        self.random = random.Random(seed)
        self.discards = discards
        self.lines = []
        self.count = 0
        self.budget = 24
        self.body = self.region([], [], [])

    def text(self):
        body = "\n".join(self.lines)
        # One invocation a workgroup: where lanes leave a loop at different times, lavapipe 22.3
        # goes on recomputing the values of those that have left.
        stage, sizes, place = (
            ("fragment", "", "location: 0") if self.discards else
            ("compute", "size_x: 1u, size_y: 1u, size_z: 1u, ", "builtin: workgroup-id"))
        return f"""block $Words {{ data: array<u32, stride: 4> [offset: 0] }}
@words: ptr<storage, $Words> = variable [set: 0, binding: 0]
@id: ptr<input, u32x3> = variable [{place}]
@rounds: ptr<private, u32> = variable 0u
func @main () {{
%ids = load @id
%id = extract %ids, 0
%data = deref_member @words, 0
%word = deref_array %data, %id
{body}
}}
entry_point @main, {sizes}interface: @id [name: "main", stage: {stage}]
"""

    def evaluate(self, word):
        machine = Machine(word)
        machine.run(self.body)
        return machine.word

    def names(self, count):
        self.count += count
        return [f"%v{self.count - i}" for i in range(count)]

    def pick(self, visible, count):
        return [self.random.choice(visible) if visible and self.random.random() < 0.7
                else f"{self.random.randrange(4)}u" for _ in range(count)]

    def stir(self, visible):
        (value,), (a, b, c, d, name) = self.pick(visible[-4:], 1), self.names(5)
        self.lines += [f"{a} = load %word", f"{b} = ushr {a}, 13u", f"{c} = ixor {a}, {b}",
                       f"{d} = imul {c}, 2654435761u", f"{name} = iadd {d}, {value}",
                       f"store %word, {name}"]
        visible.append(name)
        return lambda m: m.values.update({name: m.stir(m.get(value))})

    def choice(self, count):
        """A name and a model for a number below count."""
        (word, high, name), shift = self.names(3), self.random.randrange(24)
        self.lines += [f"{word} = load %word", f"{high} = ushr {word}, {shift}u",
                       f"{name} = urem {high}, {count}u"]
        return name, lambda m: (m.word >> shift) % count

    def jump(self, op, target, count, visible):
        values = self.pick(visible[-6:], count)
        self.lines.append(", ".join([f"{op} ^{target.label}", *values]))
        return lambda m: (op, target, [m.get(value) for value in values])

    def terminator(self, stack, visible):
        jumps = []
        for each in reversed(stack):
            jumps.append(("exit", each, each.n_results))
            if each.is_continuing:
                break
            if each.kind == "loop":
                jumps.append(("continue", each, each.n_continued))
        else:
            if not stack or self.random.random() < 0.04:
                self.lines.append("return")
                return lambda m: ("return", None, [])

        near = jumps[1 if stack[-1].kind == "loop" and not stack[-1].is_continuing else 0]
        return self.jump(*(near if self.random.random() < 0.6 else self.random.choice(jumps)),
                         visible)

    def region(self, stack, visible, parameters, begin=None, end=None):
        visible = visible + parameters
        steps = [begin(visible)] if begin else []
        for _ in range(self.random.choice([0, 1, 1, 2, 3]) if stack else 4):
            if self.budget > 0 and len(stack) < 6 and self.random.random() < 0.75:
                steps += self.construct(stack, visible)
            elif self.discards and stack and self.random.random() < 0.2:
                self.lines.append("discard")
                steps.append(lambda m: ("discard", None, []))
            else:
                steps.append(self.stir(visible))
        return parameters, steps + (end(visible) if end else [self.terminator(stack, visible)])

    def construct(self, stack, visible):
        self.budget -= 1
        kind = self.random.choice(["if", "if", "if", "loop", "loop", "switch", "scope"])
        results = self.names(self.random.randrange(3))
        it = Construct(kind, f"c{self.budget}", len(results))
        head = ", ".join(f"{name}: u32" for name in results) + " = " * bool(results)
        model = getattr(self, f"make_{kind}")(f"{head}{kind} ^{it.label}", stack + [it], visible)
        self.lines.append("}")
        visible += results

        def step(machine):
            op, target, values = jump = model(machine)
            if op != "exit" or target is not it:
                return jump
            machine.values.update(zip(results, values))

        return [step] + [self.stir(visible) for _ in range(self.random.randrange(2))]

    def make_scope(self, head, stack, visible):
        self.lines.append(head + " {")
        region = self.region(stack, visible, [])
        return lambda m: m.run(region)

    def make_if(self, head, stack, visible):
        (name, choose), (test,) = self.choice(2), self.names(1)
        self.lines += [f"{test} = ieq {name}, 0u", f"{head} {test} {{"]
        regions = [self.region(stack, visible, [])]
        self.lines.append("} else {")
        regions.append(self.region(stack, visible, []))
        return lambda m: m.run(regions[choose(m)])

    def make_switch(self, head, stack, visible):
        it, n_cases = stack[-1], self.random.randint(1, 4)
        name, choose = self.choice(n_cases + 1)
        initial = self.pick(visible, self.random.randrange(2))
        default = self.random.randrange(n_cases)
        self.lines.append(", ".join([f"{head} {name}", *initial]) + " {")
        cases = []
        for index in range(n_cases):
            parameters = self.names(len(initial))
            label = "default" if index == default else f"case {index}u"
            self.lines.append(f"{label} ({', '.join(p + ': u32' for p in parameters)}) {{")
            falls = index + 1 < n_cases and self.random.random() < 0.3
            cases.append(self.region(stack, visible, parameters, end=falls and (
                lambda seen: [self.jump("fallthrough", it, len(initial), seen)])))
            self.lines.append("}")

        def model(machine):
            index = choose(machine) if choose(machine) < n_cases else default
            jump = "fallthrough", it, [machine.get(value) for value in initial]
            while jump[0] == "fallthrough":
                jump = machine.run(cases[index], jump[2])
                index += 1
            return jump

        return model

    def ration(self, loop, visible):
        used, more, spent = self.names(3)
        self.lines += [f"{used} = load @rounds", f"{more} = iadd {used}, 1u",
                       f"store @rounds, {more}", f"{spent} = ult {ROUNDS}u, {more}",
                       f"if {spent} {{"]
        leave = self.jump("exit", loop, loop.n_results, visible)
        self.lines.append("}")

        def step(machine):
            machine.rounds += 1
            return leave(machine) if machine.rounds > ROUNDS else None

        return step

    def make_loop(self, head, stack, visible):
        it, tests_first = stack[-1], self.random.random() < 0.6
        it.n_continued = self.random.randrange(3)
        initial = self.pick(visible, self.random.randrange(3))
        parameters, continued = self.names(len(initial)), self.names(it.n_continued)

        def end(seen):
            if self.random.random() < 0.1:
                return [self.terminator(stack, seen)]
            return ([] if tests_first else [self.ration(it, seen)]) + [
                self.jump("repeat", it, len(initial), seen)]

        declared = ", ".join(f"{name}: u32 = {value}" for name, value in zip(parameters, initial))
        self.lines.append(f"{head} ({declared}) {{")
        body = self.region(stack, visible, parameters,
                           begin=tests_first and (lambda seen: self.ration(it, seen)))
        self.lines.append(f"}} continuing ({', '.join(p + ': u32' for p in continued)}) {{")
        it.is_continuing = True
        continuing = self.region(stack, visible, continued, end=end)

        def model(machine):
            jump = "repeat", it, [machine.get(value) for value in initial]
            while jump[1] is it and jump[0] != "exit":
                jump = machine.run(body if jump[0] == "repeat" else continuing, jump[2])
            return jump

        return model
