"""The responses that a batch is drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlmodel import Session, col, select

from core.batches.plan import BatchPlan
from core.errors import NotFound
from core.models.names import model_ids
from core.names import folded
from core.phrases import excerpt, some_of
from db.enums import Outcome
from db.queries import columns
from db.tables import Cell, Response, Revision, Run

Ids = NDArray[np.int64]

# In a rate, any other outcome decides by itself or is left out, so a label would change nothing.
_LABEL_DECIDES = (
    Outcome.COMPLETED,
    Outcome.TRUNCATED,
    Outcome.TOOL_CALL,
    Outcome.OTHER_STOP,
    Outcome.UNRECORDED,
)


@dataclass(frozen=True)
class Frame:
    # In rising order.
    ids: Ids
    strata: Ids

    def to_bytes(self) -> bytes:
        content = BytesIO()
        np.savez_compressed(content, steps=np.diff(self.ids, prepend=0), strata=self.strata)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Frame":
        with np.load(BytesIO(content)) as arrays:
            return cls(np.cumsum(arrays["steps"]), arrays["strata"])

    def strata_of(self, ids: Ids) -> Ids:
        """-1 for a response that is not in it."""
        places = np.minimum(np.searchsorted(self.ids, ids), len(self.ids) - 1)
        return np.where(self.ids[places] == ids, self.strata[places], -1)


def drawable(db: Session, project_id: int, plan: BatchPlan) -> pd.DataFrame:
    """`model` and `condition` as ids, and `tier`, indexed by the response's id in rising order."""
    query = (
        columns(
            id=Response.id, model=Cell.model_id, condition=Cell.condition_id, tier=Revision.tier
        )
        .select_from(Response)
        .join(Cell)
        .join(Revision)
        .where(Response.project_id == project_id, Response.text != "")
        .where(col(Response.outcome).in_(_LABEL_DECIDES))
    )
    if plan.run is not None:
        runs = dict(db.exec(select(Run.name, Run.id).where(Run.project_id == project_id)).all())
        query = query.where(Cell.run_id == pick(runs, plan.run, "run"))
    if plan.models:
        models = model_ids(db, project_id)
        wanted = [pick(models, name, "model") for name in plan.models]
        query = query.where(col(Cell.model_id).in_(wanted))
    if plan.tiers:
        query = query.where(col(Revision.tier).in_(plan.tiers))
    return as_table(db, query).set_index("id").sort_index()


def as_table(db: Session, query: Any) -> pd.DataFrame:
    rows = db.connection().execute(query)
    return pd.DataFrame(list(map(tuple, rows.all())), columns=list(rows.keys()))


def pick(known: Mapping[str, int], name: str, what: str) -> int:
    """Letter case counts only where it has to."""
    found = known.get(name, {folded(each): id_ for each, id_ in known.items()}.get(folded(name)))
    if found is None:
        raise NotFound(f"There is no {what} `{excerpt(name)}`. Found: {some_of(known) or 'none'}.")
    return found
