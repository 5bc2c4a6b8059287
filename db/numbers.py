"""Reading a few numbers for each of very many rows."""

from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Text, cast, func, literal, select
from sqlmodel import Session

from db.queries import FETCHED_AT_A_TIME

if TYPE_CHECKING:
    import pandas as pd

_WORD_BITS = 62


def joined(*numbers: Any) -> Any:
    """Whole numbers, row after row, as one text. That is read several times faster than rows."""
    texts: list[Any] = [cast(each, Text) for each in numbers]
    return func.aggregate_strings(reduce(lambda left, right: left + "," + right, texts), ",")


def numbers_in(text: str) -> NDArray[np.int64]:
    return np.fromstring(text, np.int64, sep=",") if text else np.empty(0, np.int64)


def union_of(parts: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    """In rising order. Ids come nearly in order, which a stable sort uses and `np.union1d` not."""
    ids = np.sort(np.concatenate([np.empty(0, np.int64), *parts]), kind="stable")
    return ids[np.diff(ids, prepend=-1) > 0]


def are_among(ids: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.bool_]:
    """A sample's ids lie far apart, so `np.isin` would choose to sort, and be far slower."""
    return np.isin(ids, others, kind="table")


def id_bound(db: Session, table: Any) -> int:
    """Above every id that the table has."""
    return int(db.scalar(select(func.max(table.id))) or 0) + 1


class Packing:
    """Whole numbers, each from 0 to under its bound, that travel as few large ones.

    Nearly all the time that `joined` takes goes by the count of numbers.
    """

    def __init__(self, **columns: tuple[Any, int]) -> None:
        self._words: list[dict[str, tuple[Any, int]]] = []
        free = 0
        for name, (column, bound) in columns.items():
            bits = max(1, (bound - 1).bit_length())
            if bits > free:
                self._words.append({})
                free = _WORD_BITS
            self._words[-1][name] = (column, bits)
            free -= bits

    @property
    def aggregate(self) -> Any:
        return joined(*(self._packed(list(word.values())) for word in self._words))

    def unpack(self, text: str | None) -> dict[str, NDArray[np.int64]]:
        words = numbers_in(text or "").reshape(-1, len(self._words)).T
        found = {}
        for rest, word in zip(words, self._words, strict=True):
            for name, (_, bits) in reversed(word.items()):
                found[name], rest = rest & (2**bits - 1), rest >> bits
        return found

    @staticmethod
    def _packed(parts: list[tuple[Any, int]]) -> Any:
        packed: Any = cast(parts[0][0], BigInteger)
        for column, bits in parts[1:]:
            packed = packed * literal(2**bits, BigInteger) + column
        return packed


def table_of_numbers(db: Session, query: Any, kind: type[np.generic]) -> "pd.DataFrame":
    """No value may be NULL."""
    import pandas as pd  # the first page needs the rest of this module, and would wait for it

    found = db.connection().execute(query)
    names = list(found.keys())
    rows = chain.from_iterable(found.partitions(FETCHED_AT_A_TIME))
    numbers = np.fromiter(chain.from_iterable(rows), kind)
    return pd.DataFrame(numbers.reshape(-1, len(names)), columns=names)
