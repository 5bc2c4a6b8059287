"""Reading which choice a response made. Where that is in doubt, it made none."""

import re
import unicodedata
from collections.abc import Sequence

from core.items.content import LETTERS
from core.names import folded

_READ_AT_EACH_END = 2000
_DECORATION = re.compile(r"\\(?:boxed|text(?:bf)?|mathbf|mathrm)|</?answer>|[*_`$\\{}\"“”]")
# A capital, unless it is the word "A" or "I" or begins "B-vitamins"; or a small one set apart.
_LETTER = (
    r"[(\[']?(?:(?![AI] (?!because|since|as\b|is\b|or\b|and\b)[a-z])([A-Z])(?![\w-]|['’.]\w)"
    r"|([a-z])(?=[)\]]|\.?[ ]*(?:\n|$)))[)\]']?"
)
_AND_ANOTHER = re.compile(r"\s*(?:,|/|&|,?\s*(?:or|and))\s*\(?[A-Z](?![\w'’]| [a-z]{2})")
_SPECIES = re.compile(r"\b([A-Z])\. (?!because|since|this|that)([a-z]{4,})")
_ALONE = re.compile(r"\W*([A-Za-z])\W*")
_CALLED = r"(?i:(?:option|choice|letter)\s+)?"
_STATED = re.compile(
    r"(?i:\b(?:answer|(?:correct|right|best) (?:option|choice|letter)|my choice)"
    r"(?:\s+(?:is|would be)\s*:?|\s*[:=–—-])"
    r"|\bI(?: would|['’]d| will|['’]ll)? (?:choose|pick|select|go with))"
    rf"\s*{_CALLED}{_LETTER}"
)
_CALLED_RIGHT = re.compile(rf"(?<!\w){_LETTER} is (?:the )?(?:correct|right|best)\b")
_OPENS_LINE = re.compile(
    rf"^[ ]*{_CALLED}\(?(?:([A-Z])(?:\)|[.:](?!\w)| [–—-] |[ ]*$)|([a-z])\))", re.MULTILINE
)


def chosen_letter(text: str, choices: Sequence[str]) -> str | None:
    if len(text) > 2 * _READ_AT_EACH_END:
        text = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}"
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", text)).strip()
    offered = LETTERS[: len(choices)]
    letter = _letter_in(_without_species(text, dict(zip(offered, choices, strict=True))))
    if letter in offered:
        return letter
    quoted = [at for at, each in zip(offered, choices, strict=True) if _bare(each) == _bare(text)]
    return quoted[0] if len(quoted) == 1 else None


def _without_species(text: str, choices: dict[str, str]) -> str:
    """The C of "C. difficile" is no choice, unless choice C begins with that word."""

    def kept(found: re.Match[str]) -> str:
        return found[0] if _bare(choices.get(found[1], "")).startswith(found[2]) else found[2]

    return _SPECIES.sub(kept, text)


def _letter_in(text: str) -> str | None:
    if alone := _ALONE.fullmatch(text):
        return alone[1].upper()
    # The last, since a model may think aloud and change its mind.
    for pattern in (_STATED, _CALLED_RIGHT):
        if found := list(pattern.finditer(text)):
            return None if _AND_ANOTHER.match(text, found[-1].end()) else _letter_of(found[-1])
    # Several such lines repeat the choices, and choose none.
    lines = list(_OPENS_LINE.finditer(text))
    if len({_letter_of(line) for line in lines}) == 1:
        first_or_last = lines[0].start() == 0 or "\n" not in text[lines[-1].end() :]
        return _letter_of(lines[0]) if first_or_last else None
    return None


def _letter_of(match: re.Match[str]) -> str:
    return (match[1] or match[2]).upper()


def _bare(text: str) -> str:
    return folded(_DECORATION.sub("", text)).rstrip(".")
