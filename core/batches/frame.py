"""The responses that a batch is drawn from."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlmodel import Session, col, select

from core.batches.plan import BatchPlan
from core.models.names import model_ids
from core.names import pick
from core.rates.counting import Counting, counting
from core.rates.responses import TIER_PLACE
from core.runs.with_text import without_text
from db.enums import Outcome, Tier
from db.numbers import Packing, id_bound, joined, numbers_in
from db.tables import Cell, Condition, Model, Response, Revision, Run

Ids = NDArray[np.int64]

# In a rate, any other outcome decides by itself or is left out, so a label would change nothing.
LABEL_DECIDES = [each for each in Outcome if counting(each, has_text=True) is Counting.BY_LABEL]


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
    """`model` and `condition` as ids, and `tier` as TIER_PLACE, indexed by rising id."""
    packing = Packing(
        id=(Response.id, id_bound(db, Response)),
        model=(Cell.model_id, id_bound(db, Model)),
        condition=(Cell.condition_id, id_bound(db, Condition)),
        tier=(TIER_PLACE + 1, len(Tier) + 1),
    )
    query = select(packing.aggregate).select_from(Response).join(Cell).join(Revision)
    query = query.where(Response.project_id == project_id, col(Response.outcome).in_(LABEL_DECIDES))
    if plan.run is not None:
        runs = dict(db.exec(select(Run.name, Run.id).where(Run.project_id == project_id)).all())
        query = query.where(Cell.run_id == pick(runs, plan.run, "run"))
    if plan.models:
        models = model_ids(db, project_id)
        wanted = [pick(models, name, "model") for name in plan.models]
        query = query.where(col(Cell.model_id).in_(wanted))
    if plan.tiers:
        query = query.where(col(Revision.tier).in_(plan.tiers))
    rows = pd.DataFrame(packing.unpack(db.exec(query).one())).set_index("id").sort_index()
    blank = numbers_in(db.exec(select(joined(Response.id)).where(*without_text(project_id))).one())
    return rows.assign(tier=rows["tier"] - 1).loc[~rows.index.isin(blank)]
