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


def verbatim(text: str) -> str:
    """A block whose fence is longer than any that the text holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
