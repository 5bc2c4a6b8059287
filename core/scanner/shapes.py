"""The pieces that rules are made of. Rules read folded text.

To keep time linear, a pattern that can fail or be rejected has a bound on every repeat, and a
check reads a bounded stretch of the text around its match.
"""

import re
from collections.abc import Callable, Iterator

Match = re.Match[str]
Span = tuple[int, int]

# In place of \b, which finds no edge between a Chinese or Arabic word and a number.
ALNUM = "0-9A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ"
START = f"(?<![{ALNUM}])"
END = f"(?![{ALNUM}])"
# A number that is neither money nor one part of a longer code, such as a UUID.
NUMBER_START = rf"(?<![{ALNUM}$€£¥])(?<!\d[-.])"
NUMBER_END = rf"(?![{ALNUM}%])(?![-.]\d|-[0-9A-Fa-f]{{4}}-\d)"
# What may stand between a cue and its number: a few words of the same sentence.
SAME_SENTENCE = r"\.?(?:[^\d\n.?!。]|(?<=[Nn][Oo])\.){0,40}?\n{0,2} {0,4}"


class Shape:
    """A pattern, and a check of each match. A group named `value` narrows what is reported."""

    def __init__(self, pattern: str, accept: Callable[[Match], bool] | None = None) -> None:
        self.pattern = re.compile(pattern, re.MULTILINE)
        self._accept = accept
        self._group = self.pattern.groupindex.get("value", 0)

    def spans(self, text: str, position: int = 0) -> Iterator[Span]:
        while match := self.pattern.search(text, position):
            if self._accept is None or self._accept(match):
                yield match.span(self._group)
                position = match.end()
            else:  # a true match may begin inside a rejected one
                position = match.start() + 1


def cue(words: str) -> str:
    """A pattern for any of the `|`-separated words, whole and in any case."""
    return f"{START}(?i:{words})(?![A-Za-zЀ-ӿ])"


def before(match: Match, width: int = 40) -> str:
    return match.string[max(0, match.start() - width) : match.start()]


def after(match: Match, width: int = 40) -> str:
    return match.string[match.end() : match.end() + width]


def digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
