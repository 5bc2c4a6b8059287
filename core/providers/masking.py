"""Hides a key that comes back in a reply or an error."""

import functools
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

MASK = "[key hidden]"

# Local servers get keys such as "x", "test" or "1234", which also occur in ordinary text.
_ORDINARY = re.compile(r".{1,5}|[A-Za-z]{1,15}|\d{1,11}")
_CALLED_A_KEY = r"""((?i:bearer |api.?key(?: provided)?[\\"']*\s*[:=][\s\\"']*))"""


def could_be_ordinary_text(key: str) -> bool:
    return _ORDINARY.fullmatch(key) is not None


def masked(value: Any, keys: Iterable[str]) -> Any:
    """A copy of a string, or of JSON, without the keys. Other values are returned as they are."""
    for key in sorted(set(keys) - {""}, key=len, reverse=True):
        value = _without(key, value)
    return value


def _without(key: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without(key, each) for name, each in value.items()}
    if isinstance(value, list):
        return [_without(key, each) for each in value]
    if not isinstance(value, str):
        return value
    pattern, replacement = _rule_for(key)
    return pattern.sub(replacement, value)


@functools.lru_cache(maxsize=256)
def _rule_for(key: str) -> tuple[re.Pattern[str], str]:
    if could_be_ordinary_text(key):
        return re.compile(rf"{_CALLED_A_KEY}{re.escape(key)}(?![\w-])"), rf"\1{MASK}"
    # A raw body may hold the key with JSON's or a URL's escapes.
    return re.compile("".join(map(_any_spelling, key))), MASK


def _any_spelling(character: str) -> str:
    if character.isalnum():
        return character
    escapes = rf"\\u{ord(character):04x}|{re.escape(quote(character, safe=''))}"
    return rf"(?:\\*{re.escape(character)}|(?i:{escapes}))"
