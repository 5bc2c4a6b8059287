"""Turn the values that files hold into text."""

import json
import math
from collections.abc import Iterable
from datetime import date, time
from decimal import Decimal

from core.readers import limits
from db.text import storable


def row_texts(
    name: str, number: int, values: Iterable[object], *, verbatim: bool = False
) -> list[str]:
    """`verbatim` keeps each line break as it is."""
    tidy = storable if verbatim else clean
    try:
        texts = [tidy(value if isinstance(value, str) else as_text(value)) for value in values]
    except RecursionError:
        raise limits.nested_too_deeply(f"{name}, row {number}") from None
    if max(map(len, texts), default=0) > limits.MAX_CELL_CHARACTERS:
        raise limits.cell_too_long(f"{name}, row {number}")
    return texts


def clean(text: str) -> str:
    """One kind of line break, and nothing that a database or UTF-8 cannot hold."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return storable(text)


def as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case Decimal() if value == value.to_integral_value():
            return str(int(value))
        case bytes():
            return value.decode(errors="replace")
        case date() | time():
            return value.isoformat()
        case dict() | list() | tuple():
            if limits.is_too_deep(value):
                raise RecursionError
            return json.dumps(value, ensure_ascii=False, default=as_text)
    return str(value)


def is_blank(cells: Iterable[str]) -> bool:
    return not any(map(str.strip, cells))
