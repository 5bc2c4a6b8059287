"""Latitude and longitude. One of them alone is no place, so only pairs count."""

import re

from core.scanner.lookalikes import has_unit
from core.scanner.shapes import (
    END,
    NUMBER_END,
    NUMBER_START,
    START,
    Match,
    Shape,
    after,
    before,
    cue,
)

_FRACTION = r"(?:[.,]\d{1,15})"
_WHOLE = r"(?:180|1[0-7]\d|0?\d?\d)"
_SIXTIETHS = rf"[0-5]?\d{_FRACTION}?"
_DEGREE = "(?: ?[°度]| deg(?:rees)?)"
_MINUTES = (
    rf"""{_SIXTIETHS} ?(?:['分]|min(?:utes)?)(?: ?{_SIXTIETHS} ?(?:["秒]|''|sec(?:onds)?)?)?"""
)
_ANGLE = (
    rf"{_WHOLE}(?:{_DEGREE} ?(?:{_MINUTES}|{_SIXTIETHS}(?: {_SIXTIETHS})?)"
    rf"|(?:[-: ]{_SIXTIETHS}){{1,2}}|{_FRACTION}?{_DEGREE}?)"
)
_SIGNED_ANGLE = rf"[-+]?{_WHOLE}{_DEGREE} ?{_MINUTES}"
_NORTH = (
    r"(?:[NS]|(?<=[°'\"])[ns]|[Nn]orth|[Ss]outh|(?:с|ю|пн|пд)\. ?ш\.?|شمال[اً]{0,2}|جنوب[اً]{0,2})"
)
_EAST = r"(?:[EW]|(?<=[°'\"])[ew]|[Ee]ast|[Ww]est|(?:в|з|сх|зх)\. ?д\.?|شرق[اً]{0,2}|غرب[اً]{0,2})"
_BETWEEN = r"(?:[ ,;/\n]| and |l(?:at|ong)itude){0,5}"
_DECIMAL = rf"[-+]?{_WHOLE}\.\d{{2,15}}"
_LABELLED = rf"""[ .:="']{{0,5}}(?:is |of )?(?:[NSEW] ?)?-?{_ANGLE}(?: ?[NSEW]{END})?"""
_LATITUDE = f"(?:{cue('lat|latitude|широта')}|[北南][纬緯]|[纬緯]度|خط العرض){_LABELLED}"
_LONGITUDE = (
    f"(?:{cue('lon|lng|long|longitude|долгота|довгота')}"
    f"|[东東西][经經]|[经經]度|خط الطول){_LABELLED}"
)
_AND = r"""(?:[ ,;&"'\nو]|and){0,12}"""

_PLACE = re.compile(
    cue(
        "co-?ordinates?|coords?|gps|lat|latitude|located|location|position|waypoint|maps?|geo|grid"
        "|координат[а-я]{0,3}"
    )
    + "|坐标|座標|位置|位于|经纬度|حداثيات|موقع"
)
_STATISTIC = re.compile(
    cue(
        "ci|intervals?|means?|medians?|averages?|sd|std|variances?|auc|values?|scores?|ratios?"
        "|coefficients?|estimates?|weights?|mass(?:es)?|m/z|peaks?|prices?|rates?|loss(?:es)?"
        "|vector|array|tensor|roots|results?|readings?|measurements?|times|accuracy|statistics?"
    )
    + r"|\b[a-zA-Z] ?= ?\Z|range(?: of|:)? [\[(]?\Z"
)
_DECIMAL_BEFORE = re.compile(r"\d\.\d+,? ?\Z")
_DECIMAL_AFTER = re.compile(r",? ?-?\d+\.\d\d")

# A degree, a hemisphere or a label beside a number, or two decimals in a row.
HINT = re.compile(
    r"\d(?: ?(?:[°度NSсюпشج]|deg|min|north|south)|\.\d{2,15}[ ,;]{1,3}[-+]?\d)"
    r"|[NS] ?\d|(?i:lat|широта)|[纬緯]|العرض"
)


def _is_more_than_units(match: Match) -> bool:
    """`5 N, 10 W` is newtons and watts."""
    return bool(re.search(r"°|deg|\.\d\d|\.\d[NS]|\d[-: ]\d\d?[-: .]\d", match[0]))


def _is_place(match: Match) -> bool:
    first, second = match["first"], match["second"]
    smaller, larger = sorted((abs(float(first)), abs(float(second))))
    if smaller > 90 or larger > 180 or larger < 1 or has_unit(match):
        return False
    lead = before(match)
    if _PLACE.search(lead):
        return True
    if _DECIMAL_BEFORE.search(lead) or _DECIMAL_AFTER.match(after(match)):
        return False
    # With no cue, precision decides, so `25.1234, 30.5678` is a place whatever it measures.
    # An interval never runs from a positive number to a negative one.
    decimals = 3 if float(first) > 0 > float(second) else 4
    precise = all(len(number.partition(".")[2]) >= decimals for number in (first, second))
    return precise and larger >= 10 and not _STATISTIC.search(lead)


DEGREES = (
    Shape(
        rf"{NUMBER_START}{_ANGLE} ?{_NORTH}{_BETWEEN}{_ANGLE} ?{_EAST}{END}", _is_more_than_units
    ),
    Shape(
        rf"{NUMBER_START}{_ANGLE} ?{_EAST}{_BETWEEN}{_ANGLE} ?{_NORTH}{END}", _is_more_than_units
    ),
    Shape(rf"{START}[NS] ?{_ANGLE}{_BETWEEN}[EW] ?{_ANGLE}{END}", _is_more_than_units),
    Shape(rf"{NUMBER_START}{_SIGNED_ANGLE}{_BETWEEN}{_SIGNED_ANGLE}"),
    # As in flight plans and signals: 385352N0770211W
    Shape(
        rf"{NUMBER_START}[0-8]\d(?:[0-5]\d){{1,2}}(?:\.\d{{1,4}})?[NS][ ,/]{{0,2}}"
        rf"[01]\d\d(?:[0-5]\d){{1,2}}(?:\.\d{{1,4}})?[EW]{END}"
    ),
    Shape(
        f"(?:{_LATITUDE}{_AND}{_LONGITUDE}|{_LONGITUDE}{_AND}{_LATITUDE})"
        r"(?!\d)"
    ),
    Shape(
        rf"{NUMBER_START}(?P<first>{_DECIMAL})°?(?: ?[,;] ?| )(?P<second>{_DECIMAL})°?{NUMBER_END}",
        _is_place,
    ),
)
