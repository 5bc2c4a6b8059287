"""Ordinary numbers that have the shape of personal ones."""

import re

from core.scanner.shapes import Match, after, before, cue

_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?:{_YEAR}[-./ ][01]?\d[-./ ][0-3]?\d|[0-3]?\d[-./ ][0-3]?\d[-./ ]{_YEAR})(?: \d{{2,4}})?"
)
_HOURS_OR_YEARS = re.compile(rf"(?:[0-2]\d\.?[0-5][05]|{_YEAR})[- ](?:[0-2]\d\.?[0-5][05]|{_YEAR})")
_ROUND = re.compile(r"\d*00(?:-\d*00)+|\+?[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000|\+?[1-9]\d?0{5,7}")
_CATALOG_LABEL = re.compile(
    cue(
        "isbn(?:-1[03])?|issn|doi|nsn|niin|ndc|cas|sku|p/n|s/n|part|serial|model|lot|patent|order"
        r"|invoice|catalog(?:ue)?|cat|stock|tracking|version|build|accession|ec"
    )
    + r"(?i:[ .:#]|number|no|is){0,6}\Z|(?i:10\.\d{4,9}/)\S*\Z"
)
_UNIT = re.compile(
    " ?"
    + cue(
        "k?m|mm|cm|nm|[kmµ]?g|ml|[kmg]?hz|k?da|ppm|rpm|bp|ms|usd|eur|gbp|dollars|euros|pounds"
        "|met(?:er|re)s|miles|feet|seconds|cells|people|times|units|rounds|users|tokens"
        "|characters|bytes|fps|years|copies|words|rows"
    )
)
_NUMBERED_NAME = re.compile(r"(?:text|call|contact|ring|grid|coord)[a-z]*-\d+")
_UUID_BEFORE = re.compile(r"(?i:(?:-[0-9a-f]{4}){3})-\Z")
_NUMBER_BEFORE = re.compile(r"(?<![\d.-])\d+ \Z")
_NUMBER_AFTER = re.compile(r" \d+(?![\d/:-])")


def is_date_or_amount(number: str) -> bool:
    return any(pattern.fullmatch(number) for pattern in (_DATE, _HOURS_OR_YEARS, _ROUND))


def has_unit(match: Match) -> bool:
    return bool(_UNIT.match(after(match)))


def is_catalog_number(match: Match) -> bool:
    return bool(_CATALOG_LABEL.search(before(match)))


def is_identifier(match: Match) -> bool:
    """The name of a row, such as `text-0012345`, or the end of a UUID."""
    return bool(_NUMBERED_NAME.fullmatch(match[0]) or _UUID_BEFORE.search(before(match, 16)))


def is_in_row_of_numbers(match: Match) -> bool:
    return bool(_NUMBER_BEFORE.search(before(match, 12)) or _NUMBER_AFTER.match(after(match)))


def stands_for_itself(match: Match) -> bool:
    """Whether groups of digits that have no cue are one number, and not a code or a series."""
    groups = match[0].split(" ")
    if len(groups) > 2 and all(group.isdecimal() for group in groups):
        round_numbers = all(group[-1] in "05" for group in groups) and "555" not in groups
        if round_numbers or is_in_row_of_numbers(match):
            return False
    return not (is_date_or_amount(match[0]) or has_unit(match) or is_catalog_number(match))
