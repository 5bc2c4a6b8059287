"""When two cells hold the same label."""

import re
from decimal import Decimal

from core.names import folded

_NUMBER = re.compile(r"[+-]?(\d{1,30}(\.\d{0,30}|,0{1,2})?|\.\d{1,30})(e[+-]?\d{1,2})?")


def class_of(label: str) -> str:
    """Spaces, letter case, and `1` against `1.0` do not make a new class."""
    text = folded(label)
    if not _NUMBER.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    digits = f"{number:f}" if number else "0"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
