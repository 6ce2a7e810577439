"""Has compile-each compile the cases."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .sources import Source

DEFAULT: dict[str, Any] = {"extends": "vulkan"}

# With the default, these reach every pass and every target.
OTHER_TARGETS: dict[str, dict[str, Any]] = {
    "-O0": {"extends": "vulkan", "optimize": False},
    "zeroed": {"extends": "vulkan", "first-passes": ["zero-initialize"]},
    "gl": {"extends": "gl"},
    "gl -O0": {"extends": "gl", "optimize": False},
    "ptx": {"extends": "ptx"},
    "amdgpu": {"extends": "amdgpu"},
    "cpu": {"extends": "cpu"},
    "interpreter": {"extends": "cpu", "backend": "interpreter"},
    "text": {"backend": "text"},
    "binary": {"backend": "binary"},
}


@dataclass(frozen=True)
class Outcome:
    stack_kib: int
    peak_kib: int    # this and the time are of the process so far
    seconds: float
    error: str       # empty if it compiled


class Runner:
    def __init__(self, program: Path) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="umber-limits-")
        self.process = subprocess.Popen([program.absolute()], cwd=self.folder.name, text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def compile(self, source: Source, pipeline: dict[str, Any] = DEFAULT) -> Outcome:
        assert self.process.stdin and self.process.stdout
        for name, data in source.files.items():
            path = Path(self.folder.name, name)
            with path.open("wb") as file:
                if isinstance(data, int):
                    file.truncate(data)
                else:
                    file.write(data.encode() if isinstance(data, str) else data)

        keys = {key: value for key, value in (pipeline | source.settings).items()
                if value is not None}
        print(json.dumps(keys), next(iter(source.files)), source.profile, sep="\t",
              file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            raise RuntimeError(f"the compile ended with status {self.process.wait()}")

        stack, peak, seconds, error = answer.rstrip("\n").split("\t", 3)
        return Outcome(int(stack), int(peak), float(seconds), error)

    def close(self) -> None:
        self.process.communicate()
        self.folder.cleanup()
        if self.process.returncode != 0:
            raise RuntimeError(f"compile-each ended with status {self.process.returncode}")
