"""One spelling for all the ways in which a text can be typed, quoted and escaped."""

import re
import unicodedata
from itertools import accumulate
from typing import NamedTuple

from db.text import searchable, storable

# Besides spacing: Markdown's emphasis, what joins the words of a code, and what escapes a sign.
_IGNORED = " \t\n\r\v\f\x1c\x1d\x1e\x1f*_\\"
_IGNORED_BYTES = _IGNORED.encode()
_ASCII = bytes(range(128))
_LOWER = bytes(range(256)).lower().replace(b"`", b"'")
_FEW = 16
# With any number of backslashes, since JSON is also stored inside JSON.
_BLANK_ESCAPE = re.compile(r"\\\\*+[nrt]")
_CODE_ESCAPES = re.compile(r"\\\\*+u[0-9a-fA-F]{4}(?:\\++u[0-9a-fA-F]{4})*")
_ESCAPE = re.compile(
    r'\\++(?:[nrt]|["/]|u[dD][89abAB][0-9a-fA-F]{2}\\++u[dD][c-fC-F][0-9a-fA-F]{2}|u[0-9a-fA-F]{4})'
)


class _Folds(dict[int, str]):
    """By code point. Each character is folded alone, so that a match can be traced back."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = "".join(
            "-" if unicodedata.category(char) == "Pd" or char == "\u2212" else char
            for char in unicodedata.normalize("NFKD", searchable(chr(code)))
            if char not in _IGNORED and not unicodedata.combining(char)
        )
        return folded


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Equal for texts that differ in case, spacing, accents, normal form, quotes or dashes."""
    if not text.isascii():
        # Most texts have only a few dashes and quotes, and replacing those is far quicker.
        text = storable(text)
        others = set(text.encode().translate(None, _ASCII).decode())
        if len(others) > _FEW:
            text = text.translate(_FOLDS)
        else:
            for char in others:
                text = text.replace(char, _FOLDS[ord(char)])
    # As bytes, which is many times faster than folding each character.
    return text.encode().translate(_LOWER, _IGNORED_BYTES).decode()


def unescape(text: str) -> str:
    """Reads JSON's escapes of characters and line breaks, wherever they stand."""
    return _CODE_ESCAPES.sub(_decoded, _BLANK_ESCAPE.sub(" ", text))


def _decoded(escapes: re.Match[str]) -> str:
    units = bytes.fromhex(escapes[0].replace("\\", "").replace("u", ""))
    return units.decode("utf-16-be", "replace").replace("\0", "\ufffd")


class Traced(NamedTuple):
    folded: str
    # For each character of the text, how long `folded` is up to and with it.
    ends: list[int]
    # Where each escape ends, by where it starts.
    escapes: dict[int, int]


def trace(text: str, *, unescaping: bool) -> Traced:
    pieces, escapes = list(map(_FOLDS.__getitem__, map(ord, text))), {}
    for found in _ESCAPE.finditer(text) if unescaping else ():
        start, end = found.span()
        pieces[start:end] = [fold(unescape(found[0]))] + [""] * (end - start - 1)
        escapes[start] = end
    return Traced("".join(pieces), list(accumulate(map(len, pieces))), escapes)
