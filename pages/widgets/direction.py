"""Which way a text runs. `shared/elements.js` has the same rule, for text that is being typed."""

import regex

_WORD = regex.compile(r"(?=([\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}])?)\p{L}[\p{L}\p{M}]*")


def direction(text: str) -> str:
    """A browser goes by the first letter, which is wrong for Arabic that opens with "GPS"."""
    first_line = text.lstrip()[:500].partition("\n")[0]
    words = [bool(word[1]) for word in _WORD.finditer(first_line)]
    if not words or 2 * words.count(words[0]) >= len(words):
        return "auto"
    return "ltr" if words[0] else "rtl"
