"""Prints the man page, with a section made of each command's --help.

Usage: write-page.py TEMPLATE UMBER [COMMAND THAT IS NOT BUILT...]
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# An indented flag, and its description, which may go on in lines that are indented further.
ROW = re.compile(r"^  (\S.*?)  +([A-Z][a-z ].*(?:\n   +.*)*)", re.M)


def escape(text: str) -> str:
    """Gives one line, in which nothing is a request and what is typed stays ASCII."""
    line = " ".join(text.split())
    return r"\&" + line.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def typed(text: str) -> str:
    """Sets placeholders in italics, and the words around them in bold."""
    def style(word: re.Match[str]) -> str:
        is_placeholder = re.fullmatch(r"[A-Z]+(\.[a-z]+)?|WxH", word[0])
        return rf"\f{'I' if is_placeholder else 'B'}{word[0]}\fR"

    return re.sub(r"(?:\\-|\w)(?:\\-|\w|\.(?=[a-z]))*", style, escape(text))


def paragraph(text: str) -> Iterator[str]:
    heading, _, rest = text.partition(":\n")
    if text.startswith("Usage:"):
        yield "\n.br\n".join(map(typed, text.removeprefix("Usage:").splitlines()))
    elif ROW.match(text):
        for flag, description in ROW.findall(text):
            yield from (".TP", typed(flag), escape(description))
    elif rest.startswith("  -"):
        yield from (".TP", escape(heading), ", ".join(map(typed, re.split(r"\s\s+", rest.strip()))))
    else:
        yield from (".PP", escape(text))


def main(template: str, program: str, *absent: str) -> None:
    def ask(*words: str) -> str:
        return subprocess.check_output([Path(program).resolve(), *words], text=True)

    lines = []
    for command, summary in ROW.findall(ask("--help")):
        if command not in absent:
            lines += [f".SS {escape(command)}", escape(summary + "."), ".PP"]
            for text in ask(command, "--help").split("\n\n"):
                lines += paragraph(text)

    page = Path(template).read_text().replace("@VERSION@", ask("--version").strip())
    sys.stdout.write(page.replace("@COMMANDS@", "\n".join(lines)))


if __name__ == "__main__":
    main(*sys.argv[1:])
