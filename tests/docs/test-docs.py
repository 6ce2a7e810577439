"""Runs each page's commands and samples in order, in one shell and a scratch folder of its own.

Usage: test-docs.py BUILD_DIR [--long] [PAGE...]

The folder looks like a checkout with a build, and has the files of samples/. An installed Umber is
on PATH, and the session bus is private. departures.py lists all that is not run as it is typed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from fnmatch import fnmatch
from pathlib import Path

import departures
import pages

HERE = Path(__file__).resolve().parent
SOURCE_ROOT = HERE.parents[1]
BUILD_ROOT = Path(sys.argv[1]).resolve()
PAGES = pages.read_all(SOURCE_ROOT)
IS_LONG = "--long" in sys.argv
CHOSEN = [word for word in sys.argv[2:] if word != "--long"]

PLACEHOLDER = re.compile(r"(?<= )(\[.*\]|[A-Z]{3,}(\.\.\.|…)?)(?= |$)")
PROGRAM = re.compile(r"(\S+=\S+ )*(\S*\bumber [a-z-]+|\S+)")
PATH = re.compile(r"(?:(?<= )|^)(?:\.\./)?((?:build|scripts|tests|examples|\.ci)/[\w./-]+)")


def check_only(command):
    """For what is not run as it is typed."""
    checks = [f"test -e {path}" for path in PATH.findall(command)]
    program = PROGRAM.match(command)
    flags = re.findall(r"(?<=[ \[])--?[A-Za-z][\w-]*", command[program.end():])
    if re.match(r"umber|build/|tests/benchmark/", program[2]):
        checks.append(shlex.join(["has_flags", program[0], *flags]))
    return "\n".join(checks)


class Script:
    """Turns a page into shell commands, and notes which departures that takes."""

    def __init__(self, page, is_long=IS_LONG):
        self.page = page
        self.is_long = is_long
        self.used = set()
        lines = [(HERE / "shell.sh").read_text(), "set -x", departures.GIVEN.get(page, "")]
        self.text = "\n".join(lines + [self.translate(step) for step in PAGES[page]])

    def rows(self, table):
        return [row for row in table if any(fnmatch(self.page, each) for each in row[0].split("|"))]

    def find(self, table, text):
        for row in self.rows(table):
            if re.match(row[1], text):
                self.used.add(row)
                return row
        return None

    def translate(self, step):
        is_command = step.language == "sh"
        if row := self.find(departures.ELSEWHERE, step.text if is_command else "sample"):
            proof = row[3].format(heading=step.heading, page=Path(self.page).name,
                                  words=step.text.split())
            assert proof in (SOURCE_ROOT / row[2]).read_text(), f"{row[2]} lacks {proof!r}"
            return check_only(step.text) if step.text.startswith(("umber", "scripts/")) else ""
        if not is_command:
            row = self.find(departures.SAMPLES, step.language + " ")
            assert row, f"departures.py does not say how to run a sample in {step.language}"
            return f"cat > sample <<'END OF SAMPLE'\n{step.text}END OF SAMPLE\n{strict(row[2])}"

        names_no_file = step.is_inline and re.match(r"umber[^.]*$", step.text)
        is_left_out = self.find(departures.LONG, step.text) and not self.is_long
        command = self.cut_down(step.text)
        if self.find(departures.NOT_RUN, step.text) or is_left_out:
            return check_only(step.text)
        if row := self.find(departures.BENCHMARKS, command):
            command = f"({re.match(row[1], command)[0]} {row[2]}) | prints {shlex.quote(row[3])}"
        elif not PLACEHOLDER.search(step.text):
            return check_only(step.text) if names_no_file else strict(command)

        assert row or not PLACEHOLDER.search(command), f"departures.py does not fill in {command}"
        return f"{check_only(step.text)}\n{strict(command)}"

    def cut_down(self, command):
        for row in self.rows(departures.CUT_DOWN):
            command, count = re.subn(row[1], row[2], command)
            self.used.update([row] * count)
        return command


def strict(command):
    """set -e lets the left of && fail."""
    return f"{command}\n(exit $?)"


class Docs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        root = cls.scratch / "root"
        subprocess.run(["meson", "install", "-C", BUILD_ROOT, "--no-rebuild", "--quiet",
                        "--destdir", root], check=True)

        [command] = root.rglob("bin/umber")
        [package] = root.rglob("umber-1.0.pc")
        [service] = root.rglob("*.service")
        [typelib] = root.rglob("*.typelib")
        package.write_text(package.read_text().replace("prefix=", f"prefix={root}", 1))
        service.write_text(service.read_text().replace('Exec="', f'Exec="{root}'))
        cls.env = dict(
            os.environ, SOURCE_ROOT=str(SOURCE_ROOT), BUILD_ROOT=str(BUILD_ROOT),
            PATH=f"{command.parent}:{os.environ['PATH']}", PKG_CONFIG_PATH=str(package.parent),
            GI_TYPELIB_PATH=str(typelib.parent), XDG_DATA_DIRS=f"{service.parents[2]}:/usr/share",
            LD_LIBRARY_PATH=str(package.parents[1]), PYTHONDONTWRITEBYTECODE="1")

    def make_checkout(self):
        """What a page writes stays in it: only the folders that pages just read are links."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        shutil.copytree(HERE / "samples", folder, dirs_exist_ok=True)
        shutil.copytree(SOURCE_ROOT / "examples", folder / "examples")
        # These copies are not executable, so no page can start an installation or a build.
        for name in ".ci", "scripts":
            shutil.copytree(SOURCE_ROOT / name, folder / name, copy_function=shutil.copyfile)
        (folder / "tests").symlink_to(SOURCE_ROOT / "tests")
        (folder / "build").mkdir()
        for path in BUILD_ROOT.iterdir():
            if path.name not in ("examples", "out", "stamp", "stamp.d"):
                (folder / "build" / path.name).symlink_to(path)
        (folder / "in.bin").write_bytes(bytes(1 << 16))
        shutil.copy(SOURCE_ROOT / "docs/playground.png", folder / "photo.png")
        return folder

    def run_script(self, text):
        folder = self.make_checkout()
        private = {name: str(folder) for name in ("XDG_RUNTIME_DIR", "XDG_CACHE_HOME")}
        with tempfile.TemporaryFile() as log:
            status = subprocess.call(["dbus-run-session", "--", "bash", "-c", text], cwd=folder,
                                     env=self.env | private, stdin=subprocess.DEVNULL,
                                     stdout=subprocess.DEVNULL, stderr=log)
            log.seek(0)
            return status, "\n".join(log.read().decode(errors="replace").splitlines()[-20:])

    def test_pages(self):
        for page in CHOSEN or PAGES:
            if PAGES[page]:
                with self.subTest(page):
                    status, log = self.run_script(Script(page).text)
                    self.assertEqual(status, 0, f"see tests/docs/departures.py\n{log}")

    def test_each_departure_is_needed(self):
        used = set().union(*(Script(page, is_long=True).used for page in PAGES))
        rows = (departures.ELSEWHERE + departures.NOT_RUN + departures.LONG +
                departures.BENCHMARKS + departures.CUT_DOWN + departures.SAMPLES)
        self.assertEqual([row for row in rows if row not in used], [])
        self.assertLessEqual(set(departures.GIVEN), set(PAGES))

    def test_a_wrong_page_fails(self):
        self.addCleanup(PAGES.pop, "wrong.md")
        for text in [
            "    unheard-of blur.hlsl",
            "    umber compile absent.frag && true",
            "    $ umber compile blur.frag --absent\n    done",
            "    umber cache [--cache-dir DIR] --absent",
            "    tests/benchmark/absent.py",
            "    tests/benchmark/limits.py [--absent]",
            "    scripts/test --suite absent",
            "See `umber batch --absent`.",
            '```json\n{"extends": "absent"}\n```',
        ]:
            with self.subTest(text):
                PAGES["wrong.md"] = list(pages.read_markdown(f"# Wrong\n\n{text}\n"))
                self.assertNotEqual(self.run_script(Script("wrong.md").text)[0], 0)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], defaultTest="Docs.test_pages" if CHOSEN else None)
