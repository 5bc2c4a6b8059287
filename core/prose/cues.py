"""Loads the phrases that the checks look for, and spells a text the way that they are spelt."""

import re
import tomllib
from bisect import bisect_right
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path

from db.text import searchable

_CHINESE = re.compile("[\u4e00-\u9fff]")


class Cues:
    """A TOML file of named lists of regular expressions, written in lower case.

    Each matches whole words, unless it is Chinese. `@name@` stands for another list.
    """

    def __init__(self, file: str) -> None:
        self.lists = tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))
        self._pattern = cache(self._compile_list)

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return self._pattern(name)

    def _compile_list(self, name: str) -> re.Pattern[str]:
        return self.compile(self.lists[name])

    def compile(self, phrases: list[str]) -> re.Pattern[str]:
        spaced = "|".join(phrase for phrase in phrases if not _CHINESE.search(phrase))
        choices = [rf"(?<!\w)(?:{spaced})(?!\w)"] if spaced else []
        choices += filter(_CHINESE.search, phrases)
        source = self._expanded("|".join(choices))
        return re.compile("".join(char if char.isascii() else _folded(char) for char in source))

    def _expanded(self, source: str) -> str:
        return re.sub(
            r"@(\w+)@", lambda name: f"(?:{self._expanded('|'.join(self.lists[name[1]]))})", source
        )


def fold(text: str) -> str:
    """Like `searchable`, but one character at a time, so that lines and places are kept."""
    return text.lower() if text.isascii() else "".join(map(_folded, text))


def unfold(text: str, start: int, end: int) -> str:
    """The author's own spelling of `fold(text)[start:end]`."""
    if text.isascii():
        return text[start:end]
    ends = list(accumulate(map(len, map(_folded, text))))
    return text[bisect_right(ends, start) : bisect_right(ends, end)]


@lru_cache(maxsize=1 << 15)
def _folded(char: str) -> str:
    if char.isascii():
        return char.lower()
    return " " if char.isspace() else {"؟": "?", "،": ",", "؛": ";"}.get(char) or searchable(char)
