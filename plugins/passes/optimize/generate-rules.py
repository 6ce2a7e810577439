#!/usr/bin/env python3
"""Makes the tables of simplify-algebra.c: generate-rules.py ALGEBRA.RULES OPS.DEF OUTPUT."""

import itertools
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NUMBERS = {'false': '0', 'true': '1'}
PREFIXES = {'$': 'TERM_CONSTANT', '=': 'TERM_LIKE_RESULT'}


@dataclass(frozen=True)
class Term:
    word: str
    operands: tuple['Term', ...] = ()


@dataclass(frozen=True)
class Op:
    n_operands: int
    commutative: bool


def read_ops(path: Path) -> dict[str, Op]:
    rows = re.findall(r'^\d+ (\w+) \((.*?)\)(.*)', path.read_text(encoding='utf-8'), re.MULTILINE)
    return {name: Op(operands.count(':'), 'commutative' in words) for name, operands, words in rows}


def parse_term(tokens: list[str], ops: dict[str, Op]) -> Term:
    """Takes one term off the front of the tokens."""
    word = tokens.pop(0)
    if not tokens or tokens[0] != '(':
        if not re.fullmatch(r'[$=]?[a-d]|-?\d+|true|false', word):
            raise ValueError(f'"{word}" is no letter or number')
        return Term(word)

    operands = []
    while tokens.pop(0) != ')':
        operands.append(parse_term(tokens, ops))
    if word not in ops or ops[word].n_operands != len(operands):
        raise ValueError(f'there is no op "{word}" with {len(operands)} operands')
    return Term(word, tuple(operands))


def letters(term: Term) -> set[str]:
    if term.operands:
        return set().union(*map(letters, term.operands))
    return set(re.findall(r'\b[a-d]\b', term.word))


def commuted(term: Term, ops: dict[str, Op]) -> Iterator[Term]:
    for operands in itertools.product(*(commuted(operand, ops) for operand in term.operands)):
        yield Term(term.word, operands)
        if operands and ops[term.word].commutative and operands[0] != operands[1]:
            yield Term(term.word, (operands[1], operands[0], *operands[2:]))


def flatten(term: Term) -> Iterator[str]:
    if term.operands:
        yield f'{{ TERM_OP, UMBER_OP_{term.word.upper()} }}'
        for operand in term.operands:
            yield from flatten(operand)
    elif letters(term):
        yield f'{{ {PREFIXES.get(term.word[0], "TERM_VALUE")}, {"abcd".index(term.word[-1])} }}'
    else:
        yield f'{{ TERM_NUMBER, {NUMBERS.get(term.word, term.word)} }}'


def required_op(term: Term) -> str:
    if term.operands:
        return f'UMBER_OP_{term.word.upper()}'
    return 'UMBER_OP_NONE' if letters(term) and term.word[0] != '$' else 'UMBER_OP_CONSTANT'


def read_rules(path: Path, ops: dict[str, Op]) -> Iterator[tuple[Term, Term, bool]]:
    for number, line in enumerate(path.read_text(encoding='utf-8').splitlines(), 1):
        tokens = re.findall(r'[(),]|[^\s(),]+', line.partition('#')[0])
        if not tokens:
            continue
        inexact = tokens[0] == 'inexact'
        del tokens[:inexact]
        try:
            pattern = parse_term(tokens, ops)
            arrow = tokens.pop(0)
            replacement = parse_term(tokens, ops)
            if arrow != '->' or tokens or not letters(replacement) <= letters(pattern):
                raise ValueError('expected PATTERN -> REPLACEMENT, with no new letter')
        except (ValueError, IndexError) as error:
            sys.exit(f'{path}:{number}: {error}')
        for form in commuted(pattern, ops):
            yield form, replacement, inexact


def main() -> None:
    rules_path, ops_path, output = map(Path, sys.argv[1:])
    rules = sorted(read_rules(rules_path, read_ops(ops_path)), key=lambda rule: rule[0].word)
    terms: list[str] = []
    rows: list[str] = []
    ranges: list[str] = []

    for op, group in itertools.groupby(rules, key=lambda rule: rule[0].word):
        first = len(rows)
        for pattern, replacement, inexact in group:
            required = ', '.join(map(required_op, pattern.operands))
            rows.append(f'{{ {len(terms)}, {int(inexact)}, {{ {required} }} }}')
            terms += [*flatten(pattern), *flatten(replacement)]
        ranges.append(f'[UMBER_OP_{op.upper()}] = {{ {first}, {len(rows)} }}')

    tables = {'Term terms': terms, 'Rule rules': rows, 'RuleRange rules_by_op': ranges}
    output.write_text(''.join(
        f'static const {name}[] = {{\n' + ''.join(f'  {item},\n' for item in items) + '};\n\n'
        for name, items in tables.items()), encoding='utf-8')


if __name__ == '__main__':
    main()
