"""The batches whose draws go out with a release, so that its weighted figures can be redone."""

from typing import Any

import numpy as np
import pandas as pd
from sqlmodel import Session, col

from core.batches.managing import batches_of
from core.releases.contents import Ids, among
from db.numbers import table_of_numbers
from db.queries import columns
from db.tables import Batch, Draw


def released_draws(db: Session, project_id: int, response_ids: Ids) -> pd.DataFrame:
    """`batch` and `response`, as ids."""
    query = columns(batch=Draw.batch_id, response=Draw.response_id).select_from(Draw).join(Batch)
    draws = table_of_numbers(db, query.where(col(Batch.project_id) == project_id), np.int64)
    return draws[among(draws["response"].to_numpy(), response_ids)]


def batch_facts(db: Session, project_id: int, draws: pd.DataFrame) -> list[dict[str, Any]]:
    counts = draws["batch"].value_counts().to_dict()
    return [
        {"name": batch.name, "design": batch.design, "draws": counts[batch.id]}
        | {"plan": batch.plan, "strata": batch.strata}
        for batch in batches_of(db, project_id)
        if batch.id in counts
    ]
