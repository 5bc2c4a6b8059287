"""Grid references: MGRS and USNG, UTM, and the British national grid."""

import re

from core.scanner.lookalikes import has_unit, is_catalog_number, is_date_or_amount, is_identifier
from core.scanner.shapes import NUMBER_END, NUMBER_START, START, Match, Shape, before, cue, digits

_ZONE = r"(?:[1-5]\d|60|0?[1-9])"
_BAND = "[C-HJ-NP-X]"
# An easting and a northing of the same length.
_HALVES = r"\d{5} {0,2}\d{5}|\d{4} {0,2}\d{4}|\d{3} {0,2}\d{3}"
_BRITISH_SQUARE = "(?:H[PTUWXYZ]|N[A-DF-HJ-OR-UW-Z]|S[CDEHJKM-PR-Z]|T[AFGLMQRV])"
_ALSO_LABELS = {"SN", "NO", "NR", "NC", "NM", "SP", "TM", "TR", "HP"}
_YEARS = re.compile(r"(?: (?:19|20)\d\d){2}")
_CUE = cue(
    r"grids?|ngr|mgrs|usng|osgb|(?:map|os) ref(?:erence)?|coordinates?|coords?|квадрат"
    r"|(?<!\d )(?-i:GR)"  # "55 gr" is a weight in grains
)
_CUE_BEFORE = re.compile(_CUE)
_PLACE_BEFORE = re.compile(cue("at|near|vic|vicinity|location|position|rv") + r":? \Z")
# Zone 12, band J, square AN is also the twelfth of January.
_MONTH_OR_UNIT = re.compile("JAN|FEB|MAR|JUN|JUL|SEP|DEC|VAC|VDC|USD|EUR|GBP|RPM|KVA|MPH|CAL")
# A grid that could be a hash lies south of 48° S.
_HEXADECIMAL = re.compile("[0-9A-Fa-f]+")


def _is_military_grid(match: Match) -> bool:
    letters, figures = match["letters"], digits(match["figures"])
    if _MONTH_OR_UNIT.fullmatch(letters.upper()) and len(figures) < 10:
        return False
    if _CUE_BEFORE.search(before(match)):
        return not is_identifier(match)
    if has_unit(match) or is_catalog_number(match) or _HEXADECIMAL.fullmatch(match[0]):
        return False
    if letters.isupper():
        return len(figures) > 4 or " " in letters or match[0][:2].isdecimal()
    return len(figures) >= 8 and not figures.endswith("00")


def _is_british_grid(match: Match) -> bool:
    """Unspaced, it is also the shape of serial and accession numbers, and so needs a place."""
    if _PLACE_BEFORE.search(before(match)):
        return True
    return " " in match[0] and not (
        match[0][:2] in _ALSO_LABELS or is_catalog_number(match) or _YEARS.fullmatch(match[0][2:])
    )


def _is_cued_grid(match: Match) -> bool:
    return not (has_unit(match) or is_date_or_amount(match["value"]) or is_identifier(match))


GRIDS = (
    Shape(
        rf"{NUMBER_START}{_ZONE}(?: (?=[A-Z] ))?(?P<letters>(?i:{_BAND} ?[A-HJ-NP-Z][A-HJ-NP-V])) ?"
        rf"(?P<figures>{_HALVES}|\d\d ?\d\d){NUMBER_END}",
        _is_military_grid,
    ),
    Shape(rf"{START}{_BRITISH_SQUARE} ?(?:{_HALVES}){NUMBER_END}", _is_british_grid),
    Shape(
        rf"(?:{_CUE}|坐标|座標)"
        rf"(?i:[ .:#=,-]|ref(?:erence)?|square|location|is|was|are|at|of){{0,8}}"
        rf"(?P<value>(?:[A-Za-z]{{2}} ?)??(?:{_HALVES})){NUMBER_END}",
        _is_cued_grid,
    ),
    # UTM
    Shape(
        rf"{NUMBER_START}{_ZONE} ?(?:{_BAND}|(?i:north|south)),? "
        rf"(?:E:? ?)?0?\d{{6}}(?:\.\d{{1,3}})?"
        rf"(?: ?m? ?E)?,? (?:N:? ?)?\d{{6,7}}(?:\.\d{{1,3}})?(?: ?m? ?N)?{NUMBER_END}"
    ),
    Shape(rf"{NUMBER_START}\d{{6,7}}(?:\.\d{{1,3}})? ?m? ?E,? \d{{6,7}}(?:\.\d{{1,3}})? ?m? ?N\b"),
    Shape(
        cue("easting|utm")
        + r"[ :=]{1,3}(?:\d\d? )?\d{6,7}(?:\.\d{1,3})?(?i:[ ,;:=m]|and|northing){1,12}\d{6,7}"
    ),
)
