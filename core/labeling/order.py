"""Each person meets a batch in an order of their own, the same on every visit."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import count
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, cast

SHUFFLE_PRIME = 2**31 - 1


def _number(*of: object) -> int:
    return int.from_bytes(blake2b(repr(of).encode(), digest_size=8).digest())


def own_order(shuffle: Any, person_id: int) -> ColumnElement[int]:
    """Multiplying modulo a prime reorders the random numbers, with nothing stored for a person."""
    factor = 1 + _number("order", person_id) % (SHUFFLE_PRIME - 1)
    return cast(shuffle, BigInteger) * factor % SHUFFLE_PRIME


def check_turns(person_id: int, start: int, every: int) -> Iterator[int]:
    """How many ordinary responses come before each further check, once `start` have been met.

    There is one in each run of `every` responses, at a place that cannot be learned by counting.
    """
    runs = count(start // every) if every else ()
    places = (run * every + _number("check", person_id, run) % every for run in runs)
    ahead = (place - start for place in places if place >= start)
    return (place - checks for checks, place in enumerate(ahead))
