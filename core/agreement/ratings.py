"""A project's standing labels, as one table of responses by raters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sqlalchemy import ColumnElement
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from core.errors import NotFound
from core.labeling.raters import rater_title, raters_of
from core.models.names import model_ids
from core.phrases import some_of
from core.rubrics.rubric import Rubric, current_rubric
from core.stats.agreement import MISSING
from db.enums import RaterKind, Say
from db.tables import STANDING, Cell, Label, Response, Revision


@dataclass(frozen=True)
class RaterView:
    name: str
    # The consensus has the kind of the labels that it is made of.
    kind: str
    votes: bool = False

    @property
    def title(self) -> str:
        return rater_title(self.name, self.kind)


@dataclass(frozen=True)
class Ratings:
    rubric: Rubric
    raters: tuple[RaterView, ...]
    # Responses by raters: positions in the rubric's labels, or MISSING.
    codes: NDArray[np.int64]
    adjudications: NDArray[np.int64]
    item_ids: NDArray[np.int64]
    response_ids: NDArray[np.int64]
    consensus_kind: str


def labels_for_model(db: Session, project_id: int, model: str) -> ColumnElement[bool]:
    models = model_ids(db, project_id)
    if model not in models:
        raise NotFound(f"There is no model `{model}`. Found: {some_of(models) or 'none'}.")
    return col(Cell.model_id) == models[model]


def load_ratings(
    db: Session, project_id: int, among: ColumnElement[bool] | bool = True, *, compared: Any = None
) -> Ratings:
    """`among` narrows the labels, by a condition on the label, its response or its cell.

    `compared` is a query for the ids of the responses, where only some are wanted.
    """
    rubric_id, rubric = current_rubric(db, project_id)
    everyone = raters_of(db, project_id)
    if compared is None:
        # Most responses have only the marker judge's label, and so nothing to compare it with.
        other = aliased(Label)
        first_rule = next((rater.id for rater in everyone if rater.kind is RaterKind.RULE), None)
        compared = select(other.response_id).where(
            col(other.rater_id).in_([rater.id for rater in everyone if rater.id != first_rule])
        )
    query = (
        select(Label.response_id, Label.rater_id, Label.value, Revision.item_id)
        .select_from(Label)
        .join(Response)
        .join(Cell)
        .join(Revision)
        .where(Label.rubric_id == rubric_id, STANDING, col(Label.response_id).in_(compared))
        .where(among)
        .order_by(col(Label.id))
    )
    # Plain tuples, since each judge can bring a label for every response.
    db.flush()
    rows = list(map(tuple, db.connection().execute(query)))
    labels = pd.DataFrame(rows, columns=["response", "rater", "value", "item"])
    labels["code"] = pd.Index(rubric.label_names).get_indexer(pd.Index(labels["value"]))

    items = labels.groupby("response")["item"].first()
    seen = set(labels["rater"])
    everyone = [rater for rater in everyone if rater.id in seen]
    raters = [rater for rater in everyone if rater.say is not Say.ADJUDICATES]
    is_rating = labels["rater"].isin([rater.id for rater in raters])
    codes = labels[is_rating].pivot(index="response", columns="rater", values="code")
    codes = codes.reindex(index=items.index, columns=[rater.id for rater in raters])
    latest_adjudication = labels[~is_rating].groupby("response")["code"].last().reindex(items.index)
    kinds = {rater.kind for rater in everyone if rater.say is not Say.NONE}
    return Ratings(
        rubric=rubric,
        raters=tuple(RaterView(r.name, r.kind.value, r.say is Say.VOTES) for r in raters),
        codes=codes.fillna(MISSING).to_numpy(np.int64),
        adjudications=latest_adjudication.fillna(MISSING).to_numpy(np.int64),
        item_ids=items.to_numpy(np.int64),
        response_ids=items.index.to_numpy(np.int64),
        consensus_kind=" and ".join(sorted(kinds)),
    )
