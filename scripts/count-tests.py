"""Sums up a testlog.json. Meson counts programs, where one that speaks TAP holds many tests."""

import json
import re
import sys
from collections import Counter


def count(log: str) -> Counter[str]:
    tally: Counter[str] = Counter()
    with open(log, encoding="utf-8") as lines:
        for program in map(json.loads, lines):
            cases = Counter("failed" if line.startswith("not") else
                            "skipped" if "# SKIP" in line else "passed"
                            for line in re.findall(r"^(?:not )?ok\b.*", program["stdout"], re.M))
            if program["result"] not in ("OK", "SKIP"):
                cases["failed"] = max(cases["failed"], 1)
            elif not cases:
                cases["passed" if program["result"] == "OK" else "skipped"] = 1
            tally += cases
    return tally


if __name__ == "__main__":
    total = count(sys.argv[1])
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")
