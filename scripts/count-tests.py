"""Sums up a testlog.json. Meson counts programs, but one with TAP or unittest holds many tests."""

import json
import re
import sys
from collections import Counter


def count(log: str) -> Counter[str]:
    tally: Counter[str] = Counter()
    with open(log, encoding="utf-8") as lines:
        for program in map(json.loads, lines):
            output = program.get("stdout", "")
            cases = Counter("failed" if line.startswith("not") else
                            "skipped" if "# SKIP" in line else "passed"
                            for line in re.findall(r"^(?:not )?ok\b.*", output, re.M))
            if program["result"] not in ("OK", "SKIP"):
                cases["failed"] = max(cases["failed"], 1)
            elif not cases:
                ran = re.search(r"^Ran (\d+) tests?", program.get("stderr", ""), re.M)
                cases["passed" if program["result"] == "OK" else "skipped"] = (
                    int(ran[1]) if ran else 1)
            tally += cases
    return tally


if __name__ == "__main__":
    total = count(sys.argv[1])
    if total["skipped"]:
        print(f"{total['skipped']} skipped")
    print(f"{total['passed']} passed, {total['failed']} failed")
