"""docs/ops.md is what the op table gives. UMBER_TEST_UPDATE=1 rewrites it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/ops.md"

with tempfile.TemporaryDirectory() as folder:
    fresh = PAGE if os.environ.get("UMBER_TEST_UPDATE") == "1" else Path(folder, PAGE.name)
    subprocess.run([sys.executable, "generate-ops.py", "ops.def", fresh], cwd=ROOT / "lib/ir",
                   check=True)
    sys.exit(subprocess.run(["diff", "-u", PAGE, fresh]).returncode)
