"""Reading a few numbers for each of very many rows."""

from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import Text, cast, func
from sqlmodel import Session

# Rows that are let go this soon never cost the garbage collector a full pass.
_AT_A_TIME = 500


def joined(*numbers: Any) -> Any:
    """Whole numbers, row after row, as one text. That is read several times faster than rows."""
    texts: list[Any] = [cast(each, Text) for each in numbers]
    return func.aggregate_strings(reduce(lambda left, right: left + "," + right, texts), ",")


def numbers_in(text: str) -> NDArray[np.int64]:
    return np.fromstring(text, np.int64, sep=",") if text else np.empty(0, np.int64)


def table_of_numbers(db: Session, query: Any, kind: type[np.generic]) -> pd.DataFrame:
    """No value may be NULL."""
    found = db.connection().execute(query)
    names = list(found.keys())
    rows = chain.from_iterable(found.partitions(_AT_A_TIME))
    numbers = np.fromiter(chain.from_iterable(rows), kind)
    return pd.DataFrame(numbers.reshape(-1, len(names)), columns=names)
