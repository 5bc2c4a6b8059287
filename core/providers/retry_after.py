"""How long a provider asked us to wait."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from core.providers.loose_json import dig, objects, word

WAIT_HEADERS = ("retry-after-ms", "retry-after", "date")


def seconds_asked_for(headers: Mapping[str, str], body: Any) -> float | None:
    body = dig(body, 0) if isinstance(body, list) else body
    delay = word(*(each.get("retryDelay") for each in objects(dig(body, "error", "details"))))
    asked = (
        _number(headers.get("retry-after-ms", "")) / 1000,
        _number(headers.get("retry-after", "")),
        _until(headers.get("retry-after", ""), now=headers.get("date", "")),
        _number((delay or "").removesuffix("s")),  # Gemini's RetryInfo
    )
    return next((seconds for seconds in asked if 0 <= seconds < math.inf), None)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _until(date: str, *, now: str) -> float:
    """By the server's clock where it gives it, since ours may differ."""
    if (then := _moment(date)) is None:
        return math.nan
    return max(0.0, (then - (_moment(now) or datetime.now(UTC))).total_seconds())


def _moment(date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(date)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
