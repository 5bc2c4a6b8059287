"""What a category's target and description may be."""

import re
import unicodedata

from core.errors import InvalidInput
from core.phrases import excerpt
from db.text import storable

LARGEST_TARGET = 1_000_000
LONGEST_DESCRIPTION = 5_000

# `1.200` is not here: it is 1200 in some countries and 1.2 in others.
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,12}|(?!0)\d{1,3}(?:[, '’]\d{3}){1,3})(?:[.,]0{1,2})?")


def checked_target(target: int | None) -> int | None:
    if target is not None and not (0 <= target <= LARGEST_TARGET and target == int(target)):
        raise InvalidInput(
            f"A target is a whole number from 0 to {LARGEST_TARGET:,}, and {target} is not."
        )
    return None if target is None else int(target)


def target_in(cell: str) -> int | None:
    """As a spreadsheet shows it. A blank or a dash gives none."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if text.casefold() in ("", "-", "–", "—", "n/a", "na", "none", "null", "nan", "tbd"):
        return None
    number = _WHOLE_NUMBER.fullmatch(text)
    if number is None:
        raise InvalidInput(f"The target `{excerpt(cell)}` is not plainly a whole number.")
    return checked_target(int(re.sub(r"\D", "", number[1])))


def checked_description(description: str) -> str:
    description = " ".join(storable(description).split())
    if len(description) > LONGEST_DESCRIPTION:
        raise InvalidInput(
            f"A description has {len(description):,} characters. "
            f"Shorten it to {LONGEST_DESCRIPTION:,}."
        )
    return description
