"""Gives digits, spaces, dashes and wide letters one spelling, and remembers where they stood."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

# Direction marks, joiners and soft hyphens, which pasting leaves in the middle of a number.
_INVISIBLE = re.compile("[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]")
_UNUSUAL = re.compile(r"[^\n -~]")
# Between digits a long dash is a hyphen. Elsewhere it parts words, and must not join them.
_LONG_DASH_IN_NUMBER = re.compile(r"—(?<=\d—)(?=\d)")
_SIGNS = {
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("’‘′ʹ´", "'"),
    **dict.fromkeys("”“″ʺ", '"'),
    **dict.fromkeys("º˚", "°"),
    **dict.fromkeys("⁄∕", "/"),
    **dict.fromkeys("،、", ","),
    "\t": " ",
    "−": "-",
    "—": "—",
    "٫": ".",
}


@dataclass(frozen=True)
class Folded:
    text: str
    dropped_before: list[int]
    """For each invisible character, the offset in `text` of the character that followed it."""

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return (
            start + bisect_right(self.dropped_before, start),
            end + bisect_right(self.dropped_before, end - 1),
        )


def fold(text: str) -> Folded:
    dropped = [match.start() - count for count, match in enumerate(_INVISIBLE.finditer(text))]
    visible = _INVISIBLE.sub("", text) if dropped else text
    plain = _UNUSUAL.sub(lambda match: _plain(match[0]), visible)
    return Folded(_LONG_DASH_IN_NUMBER.sub("-", plain) if "—" in plain else plain, dropped)


def spellings(char: str) -> str:
    """Each character that `fold` may turn this one into. An invisible one has none."""
    if _INVISIBLE.match(char):
        return ""
    plain = _plain(char) if _UNUSUAL.match(char) else char
    return "—-" if plain == "—" else plain


@lru_cache(maxsize=8192)
def _plain(char: str) -> str:
    """Always one character, so that offsets hold. NFKC of the whole text would shift them."""
    if char in _SIGNS:
        return _SIGNS[char]
    match unicodedata.category(char):
        case "Nd":
            return str(unicodedata.decimal(char))
        case "Zs":
            return " "
        case "Pd":
            return "-"
        case "No":  # a footnote's raised digit is no part of the number before it
            return char
    narrow = unicodedata.normalize("NFKC", char)
    return narrow if len(narrow) == 1 else char
