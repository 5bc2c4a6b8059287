"""The response that counts for each cell of a project, as one table."""

from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import case
from sqlmodel import Session, col, select

from core.rates.counting import Counting, counting
from db.enums import Outcome, Tier
from db.numbers import table_of_numbers
from db.queries import columns
from db.tables import Cell, Response, Revision

_COUNTINGS = list(Counting)
# A revision's tier as its place in Tier, or -1.
TIER_PLACE = case(*((col(Revision.tier) == tier, n) for n, tier in enumerate(Tier)), else_=-1)


def counted_responses(db: Session, project_id: int) -> pd.DataFrame:
    """Indexed by the response's id, in rising order.

    `counting` is a category. `run`, `model`, `condition` and `item` are ids, and `tier` is
    TIER_PLACE. Of a cell's failed attempts one is kept, and only if no other succeeded.
    """
    query = columns(
        id=Response.id,
        cell=Cell.id,
        counting=_counting_code(),
        run=Cell.run_id,
        model=Cell.model_id,
        condition=Cell.condition_id,
        item=Revision.item_id,
        tier=TIER_PLACE,
    )
    query = query.select_from(Response).join(Cell).join(Revision)
    table = table_of_numbers(db, query.where(Response.project_id == project_id), np.int64)
    failed_last = np.argsort(table["counting"] == _COUNTINGS.index(Counting.FAILED), kind="stable")
    table = table.iloc[failed_last].drop_duplicates("cell").drop(columns="cell")
    table["counting"] = pd.Categorical.from_codes(
        table["counting"].to_numpy(), pd.Index(_COUNTINGS)
    )
    return table.set_index("id").sort_index()


def any_has_text(db: Session, project_id: int) -> bool:
    """Without one, there is nothing to draw a batch from."""
    with_text = select(Response.id).where(Response.project_id == project_id, Response.text != "")
    return db.exec(with_text.limit(1)).first() is not None


def _counting_code() -> Any:
    def code(outcome: Outcome) -> Any:
        with_text, without = (
            _COUNTINGS.index(counting(outcome, has_text=has_text)) for has_text in (True, False)
        )
        if with_text == without:
            return with_text
        return case((col(Response.text) != "", with_text), else_=without)

    return case(*((col(Response.outcome) == outcome, code(outcome)) for outcome in Outcome))
