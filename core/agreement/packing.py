"""Many whole numbers sent as one text, which is read several times faster than rows are."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Text, cast, func


def joined(*numbers: Any) -> Any:
    """An aggregate of these columns, row after row."""
    texts: list[Any] = [cast(each, Text) for each in numbers]
    return func.aggregate_strings(reduce(lambda left, right: left + "," + right, texts), ",")


def numbers_in(text: str) -> NDArray[np.int64]:
    return np.fromstring(text, np.int64, sep=",") if text else np.empty(0, np.int64)
