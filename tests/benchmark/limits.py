#!/usr/bin/env python3
"""Measures each case of tests/limits in a process of its own, on a stack of 1 MiB. It fails if a
case past a limit takes more than 2 s of CPU time or 500 MB."""

import argparse
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.limits.cases import AMOUNTS, BUDGETS, GLSL, SHAPES, SIZES, Limit  # noqa: E402
from tests.limits.runner import DEFAULT, OTHER_TARGETS, Outcome, Runner  # noqa: E402
from tests.limits.sources import Source  # noqa: E402

MAX_SECONDS = 2
MAX_MB = 500


def megabytes(outcome: Outcome) -> float:
    return outcome.peak_kib * 1024 / 1e6


def measure(program: Path, source: Source, pipeline: dict[str, Any] = DEFAULT) -> Outcome:
    with closing(Runner(program)) as runner:
        return runner.compile(source, pipeline)


def describe(outcomes: list[Outcome]) -> str:
    if not outcomes:
        return " " * 19
    return (f"{max(each.seconds for each in outcomes):7.2f}{max(map(megabytes, outcomes)):6.0f}"
            f"{max(each.stack_kib for each in outcomes):6}")


def is_costly(outcome: Outcome) -> bool:
    return outcome.seconds > MAX_SECONDS or megabytes(outcome) > MAX_MB


def find_fault(limit: Limit, inside: list[Outcome], past: Outcome) -> str:
    if limit.message not in past.error:
        return f"not refused by name: {past.error}"
    if is_costly(past):
        return "too costly"
    return next((f"refused inside: {each.error}" for each in inside if each.error), "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", default="", metavar="TEXT", help="a part of the cases' names")
    options = parser.parse_args()
    program = options.build / "tests/limits/compile-each"
    all_inside, all_past, n_faults = [], [], 0

    print(f"{'':32}{'just inside':>19}{'far past':>19}\n{'':32}" + "      s    MB   KiB" * 2)
    for limit in SHAPES + AMOUNTS + GLSL + SIZES:
        if options.only not in limit.name:
            continue
        pipelines = [DEFAULT, *(OTHER_TARGETS.values() if limit.is_deep else [])]
        inside = [measure(program, limit.make(limit.inside), pipeline) for pipeline in pipelines]
        past = measure(program, limit.make(limit.past))
        fault = find_fault(limit, inside, past)
        print(f"{limit.name:32}{describe(inside)}{describe([past])}  {fault}".rstrip(), flush=True)
        all_inside += inside
        all_past.append(past)
        n_faults += bool(fault)

    for name, source in BUDGETS.items():
        if options.only not in name:
            continue
        past = measure(program, source)
        fault = past.error or ("too costly" if is_costly(past) else "")
        print(f"{name:32}{describe([])}{describe([past])}  {fault}".rstrip(), flush=True)
        all_past.append(past)
        n_faults += bool(fault)

    if not all_past:
        parser.error("no case has such a name")
    print(f"{'the most':32}{describe(all_inside)}{describe(all_past)}")
    return int(n_faults > 0)


if __name__ == "__main__":
    sys.exit(main())
