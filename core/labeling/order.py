"""Each person meets a batch in an order of their own, the same on every visit."""

from hashlib import blake2b
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, cast

SHUFFLE_PRIME = 2**31 - 1


def _number(*of: object) -> int:
    return int.from_bytes(blake2b(repr(of).encode(), digest_size=8).digest())


def own_order(shuffle: Any, person_id: int) -> ColumnElement[int]:
    """Multiplying modulo a prime reorders the random numbers, with nothing stored for a person."""
    factor = 1 + _number("order", person_id) % (SHUFFLE_PRIME - 1)
    return cast(shuffle, BigInteger) * factor % SHUFFLE_PRIME


def is_check_turn(person_id: int, position: int, every: int) -> bool:
    """Once in each run of `every` responses, at a place that cannot be learned by counting."""
    return every > 0 and position % every == _number("check", person_id, position // every) % every
