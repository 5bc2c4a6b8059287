"""Pieces of Markdown, in which text stays text."""

import re
from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def plain(text: str) -> str:
    """Text that Markdown shows as written. An underscore inside a word needs no escape."""
    return re.sub(
        r"[\\`*\[\]<>|#$&~!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split())
    )


def paragraphs(text: str) -> list[str]:
    """Each line is one. None turns into a list, a rule or a heading's underline."""
    lines = filter(None, map(plain, text.splitlines()))
    return [re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", line) for line in lines]


def verbatim(text: str, language: str = "text") -> str:
    """A block whose fence is longer than any that the text holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
