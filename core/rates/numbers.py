"""Reading a number or a few for each of very many rows."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from sqlmodel import Session

# Rows that are let go this soon never cost the garbage collector a full pass.
_AT_A_TIME = 500


def table_of_numbers(db: Session, query: Any, kind: type[np.generic]) -> pd.DataFrame:
    """No value may be NULL."""
    found = db.connection().execute(query)
    names = list(found.keys())
    rows = chain.from_iterable(found.partitions(_AT_A_TIME))
    numbers = np.fromiter(chain.from_iterable(rows), kind)
    return pd.DataFrame(numbers.reshape(-1, len(names)), columns=names)
