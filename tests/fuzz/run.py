"""Runs one fuzz target for so many minutes of CPU time. scripts/fuzz builds it and calls this."""

import argparse
import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dictionaries import make_dictionary
from seeds import make_seeds

MAX_SIZES = {"hlsl": 4096, "spirv": 6144, "text": 4096, "binary": 1024, "json": 1024}

# Each crash costs a start, which runs the whole corpus again.
MAX_CRASHES = 3

ENVIRONMENT = {
    "ASAN_OPTIONS": "quarantine_size_mb=16:malloc_context_size=3:handle_abort=1:handle_sigtrap=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "G_SLICE": "always-malloc",
    "UMBER_DEBUG": "validate",
    "UMBER_PLUGIN_PATH": "",
}


def prepare(umber, target, corpus, dictionary):
    if not corpus.exists():
        seeds = [seed for seed in make_seeds(umber, target) if len(seed) <= MAX_SIZES[target]]
        corpus.mkdir(parents=True)
        for seed in seeds:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    if not dictionary.exists():
        families = make_dictionary(umber, target)
        dictionary.write_text("".join("\t".join(family) + "\n" for family in families))


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_for(seconds, command, environment, log):
    """Gives the CPU time that it took, and whether it lasted."""
    with log.open("w") as output, tempfile.TemporaryDirectory() as scratch:
        process = subprocess.Popen(command, env=environment | {"TMPDIR": scratch}, stderr=output)
        used = 0.0
        try:
            while used < seconds and process.poll() is None:
                used = cpu_seconds(process)
                time.sleep(0.5)
        finally:
            process.send_signal(signal.SIGUSR1)
            status = process.wait()
        return used, status == 0


def main():
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, help="where the corpus and the findings are kept")
    parser.add_argument("target", choices=MAX_SIZES)
    parser.add_argument("minutes", type=float)
    options = parser.parse_args()

    target, work = options.target, options.work or options.build / "fuzz"
    corpus, findings = work / "corpus" / target, work / "findings" / target
    dictionary = work / f"{target}.words"
    prepare(options.build / "tools/umber", target, corpus, dictionary)
    findings.mkdir(parents=True, exist_ok=True)

    command = [options.build / "tests/fuzz/fuzzer", corpus, f"-max_len={MAX_SIZES[target]}",
               f"-artifact_prefix={findings}/", "-timeout=60", "-report_slow_units=60",
               "-malloc_limit_mb=500", "-mutate_depth=3", "-entropic_scale_per_exec_time=1",
               "-use_counters=0", "-entropic_feature_frequency_threshold=16",
               "-reload=0", "-print_funcs=0", "-print_final_stats=1"]
    environment = os.environ | ENVIRONMENT | {
        "UMBER_FUZZ_TARGET": target, "UMBER_FUZZ_FINDINGS": str(findings),
        "UMBER_FUZZ_DICTIONARY": str(dictionary)}

    left, log = options.minutes * 60, work / f"{target}.log"
    for _ in range(MAX_CRASHES):
        used, lasted = run_for(left, command, environment, log)
        left -= used
        text = log.read_text(errors="replace")
        progress = re.findall(r"^#\d+\s+\w+\s+cov: (\d+)", text, re.M) or ["0"]
        n_runs = re.findall(r"number_of_executed_units: (\d+)", text) or ["0"]
        print(f"{target}: {used / 60:.1f} CPU minutes, {n_runs[-1]} inputs, {progress[-1]} edges")
        if lasted:
            break
        for path in re.findall(r"Test unit written to (.*)", text):
            Path(path + ".txt").write_text(re.sub(r"(?m)^(#\d+\t|INFO).*\n", "", text))

    notes = sorted(findings.glob("*.txt"))
    for note in notes:
        text = note.read_text()
        summary = re.search("SUMMARY.*", text) or re.match(".*", text)
        print(f"{note.with_suffix('')}: {summary[0]}")
    return bool(notes) or not lasted


if __name__ == "__main__":
    sys.exit(main())
