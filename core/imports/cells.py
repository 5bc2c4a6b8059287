"""How an item's fields are written in the cells of a sheet, and read back."""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Sequence

from core.items.content import LETTERS, Content, as_text
from core.names import folded
from core.readers.formulas import looks_like_formula
from db.text import storable

_XLSX_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LETTERED = re.compile(r"\(?(?P<letter>[A-Za-z])(?:[.):]\s+(?P<text>.+)|[.):]?)")
_QUOTED = re.compile(r"""'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)\"""")
# Python parts the entries by commas, and NumPy by spaces.
_PRINTED_LIST = re.compile(rf"\[(?>(?:(?:{_QUOTED.pattern})[,\s]*+)+)\]")
_SPECIES = re.compile(r"[A-Z]\. [a-z]{6,}")


def cell_of(content: Content, field: str) -> str:
    text = "\n".join(content.choices) if field == "choices" else as_text(content, field)
    value = getattr(content, field)
    # Entries that look like a list are put into one, so that reading it gives them back.
    is_ambiguous = isinstance(value, tuple) and listed_in(text) is not None
    return json.dumps(value, ensure_ascii=False) if is_ambiguous else text


def same_cell(one: str, other: str) -> bool:
    """Equal but for what saving a sheet in another format or program does to a cell."""
    return one == other or _bare(one) == _bare(other)


def _bare(cell: str) -> str:
    cell = _XLSX_ESCAPE.sub(lambda code: chr(int(code[1], 16)), cell.replace("x005F_", ""))
    cell = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd").strip()
    cell = unicodedata.normalize("NFC", cell)
    return cell.lstrip("'") if looks_like_formula(cell) else cell


def entries_in(cell: str) -> tuple[str, ...]:
    """One to a line, or a list."""
    listed = listed_in(cell)
    if listed is not None:
        return listed
    return tuple(line.strip() for line in cell.split("\n") if line.strip())


def listed_in(cell: str) -> tuple[str, ...] | None:
    """A list as JSON and Parquet files have it, or as pandas writes one into a cell."""
    # `[12]` alone is likelier to be a citation.
    if not cell.startswith("[") or cell.strip("[]").isdecimal():
        return None
    try:
        listed = json.loads(cell, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return _printed_list(cell)
    return tuple(map(storable, listed)) if all(isinstance(entry, str) for entry in listed) else None


def _printed_list(cell: str) -> tuple[str, ...] | None:
    if not _PRINTED_LIST.fullmatch(cell):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return tuple(storable(ast.literal_eval(each)) for each in _QUOTED.findall(cell))
    except (SyntaxError, ValueError):
        return None


def revision_in(cell: str) -> int | None:
    number = re.fullmatch(r"([0-9]{1,9})(\.0+)?", cell.strip())
    return (int(number[1]) or None) if number else None


def choices_in(cells: Sequence[str]) -> tuple[str, ...]:
    """From one cell that lists them, or from a cell for each. A gap among those is kept."""
    listed = entries_in(cells[0].strip()) if len(cells) == 1 else cells
    choices = [" ".join(choice.split()) for choice in listed]
    while choices and not choices[-1]:
        choices.pop()
    return _without_letters(choices)


def _without_letters(choices: Sequence[str]) -> tuple[str, ...]:
    """People type `A. ` before each choice. `A. baumannii` above `B. subtilis` is no lettering."""
    found = [match for choice in choices if (match := _LETTERED.fullmatch(choice))]
    letters = tuple(match["letter"].upper() for match in found if match["text"])
    is_lettered = len(choices) > 1 and letters == LETTERS[: len(choices)]
    if is_lettered and not all(map(_SPECIES.fullmatch, choices)):
        return tuple(match["text"] for match in found)
    return tuple(choices)


def key_letter(cell: str, choices: Sequence[str]) -> str | None:
    """The letter that the cell gives, or that of the choice that it spells. None for neither."""
    text = " ".join(cell.split())
    if not text or text.upper() in LETTERS[: len(choices)]:
        return text.upper()
    lettered = list(zip(LETTERS, choices, strict=False))
    for spelling in (str, folded):
        spelt = [letter for letter, choice in lettered if spelling(choice) == spelling(text)]
        if len(spelt) == 1:
            return spelt[0]
    match = _LETTERED.fullmatch(text)
    if match and (not match["text"] or (match["letter"].upper(), match["text"]) in lettered):
        return match["letter"].upper()
    return None
