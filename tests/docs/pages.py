"""Finds the commands and the samples of code in a page.

In Markdown, an indented block is shell commands, or a message of Umber's. If it starts with "$ ",
its other lines are output. All else belongs in a fence, which is a sample if it names a language.
"""

import os
import re
from dataclasses import dataclass

BLOCK = re.compile(r"^```(\w*)\n((?s:.*?))^```$|(?<=\n\n)((?:    .*\n|\n(?=    ))+)|`([^`]+)`"
                   r"|^#+ (.*)", re.M)
MESSAGE = re.compile(r"\S+: (error:|warning:|note:|\$\.)")
# In running text, only these are taken for commands.
INLINE = re.compile(r"(\w+=\S+ )*(umber(-dxc)?|meson|bash|pkg-config|(build|scripts|tests)/\S+) ")
# A line goes on after a backslash, and in quotes.
COMMAND = re.compile(r"""(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|(?<= )#[^\n]*|[^\n])+""", re.S)


@dataclass
class Step:
    text: str
    heading: str = ""
    language: str = "sh"
    is_inline: bool = False


def commands(text):
    if text.startswith("$ "):
        found = [COMMAND.match(text, prompt.end())[0] for prompt in re.finditer(r"(?m)^\$ ", text)]
    else:
        found = [] if MESSAGE.match(text) else COMMAND.findall(text)
    return [" ".join(re.sub(r"\\\n|(^| )#.*", " ", each).split()) for each in found]


def read_markdown(page):
    heading = ""
    for language, fenced, indented, inline, title in BLOCK.findall(page):
        heading = title or heading
        if indented or language in ("sh", "bash", "console"):
            text = fenced or re.sub(r"(?m)^    ", "", indented)
            yield from (Step(each, heading) for each in commands(text) if each)
        elif language not in ("", "text"):
            yield Step(fenced, heading, language)
        elif INLINE.match(inline):
            yield Step(" ".join(inline.split()), heading, is_inline=True)


def read_man_page(page):
    for example in re.findall(r"(?ms)^\.EX\n(.*?)^\.EE", page):
        yield from map(Step, commands(example.replace(r"\-", "-").replace(r"\e", "\\")))


def read_all(root):
    """The steps of each page below root, outside build folders."""
    pages = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "debian" and
                      not os.path.exists(f"{folder}/{name}/meson-info")]
        for name in files:
            if name.endswith((".md", ".1.in")):
                read = read_markdown if name.endswith(".md") else read_man_page
                with open(f"{folder}/{name}", encoding="utf-8") as page:
                    pages[os.path.relpath(page.name, root)] = list(read(page.read()))
    return dict(sorted(pages.items()))
