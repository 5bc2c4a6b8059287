"""A project's standing labels, as one table of responses by raters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, ColumnElement, case, cast
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from core.agreement.subjects import subjects_of
from core.errors import NotFound
from core.labeling.raters import CONSENSUS, rater_title, raters_of
from core.models.names import model_ids
from core.phrases import some_of
from core.rubrics.rubric import Rubric, current_rubric
from core.stats.agreement import MISSING
from db.enums import RaterKind, Say
from db.numbers import joined, numbers_in, union_of
from db.queries import unindexed
from db.tables import STANDING, Cell, Label, Rater, Response, Revision

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class RaterView:
    name: str
    # The consensus has the kind of the labels that it is made of.
    kind: str
    votes: bool = False

    @property
    def title(self) -> str:
        return rater_title(self.name, self.kind)

    @property
    def is_consensus(self) -> bool:
        return self.name == CONSENSUS

    @property
    def is_judge(self) -> bool:
        """Any rater without a say, so an imported judge's column too."""
        return not self.votes and not self.is_consensus


@dataclass(frozen=True)
class Ratings:
    rubric: Rubric
    raters: tuple[RaterView, ...]
    # Responses by raters: positions in the rubric's labels, or MISSING.
    codes: NDArray[np.int64]
    adjudications: NDArray[np.int64]
    item_ids: Ids
    # Sorted.
    response_ids: Ids
    consensus_kind: str
    model_ids: Ids
    revision_ids: Ids

    @property
    def votes(self) -> NDArray[np.int64]:
        """People's own labels, with no adjudication among them."""
        return self.codes[:, [rater.votes for rater in self.raters]]

    @cached_property
    def by_people(self) -> NDArray[np.bool_]:
        """The rows with a vote or an adjudication."""
        return np.asarray((self.votes != MISSING).any(axis=1) | (self.adjudications != MISSING))

    def column(self, name: str) -> NDArray[np.int64]:
        """All MISSING for a rater that has labelled none of these responses."""
        for position, rater in enumerate(self.raters):
            if rater.name == name:
                return self.codes[:, position]
        return np.full(len(self.codes), MISSING, np.int64)


def rater_view(rater: Rater) -> RaterView:
    return RaterView(rater.name, rater.kind.value, rater.say is Say.VOTES)


def consensus_view(kind: str) -> RaterView:
    """While nobody has voted it has no kind, and waits for people."""
    return RaterView(CONSENSUS, kind or RaterKind.HUMAN.value)


def named_model_id(db: Session, project_id: int, model: str) -> int:
    models = model_ids(db, project_id)
    if model not in models:
        raise NotFound(f"There is no model `{model}`. Found: {some_of(models) or 'none'}.")
    return models[model]


def load_ratings(
    db: Session, project_id: int, among: ColumnElement[bool] | bool = True, *, compared: Any = None
) -> Ratings:
    """`among` narrows the labels, by a condition on the label, its response or its cell.

    `compared` is a query for the ids of the responses, where only some are wanted.
    """
    everyone = raters_of(db, project_id)
    if compared is None:
        # Most responses have only the marker judge's label, and so nothing to compare it with.
        other = aliased(Label)
        first_rule = next((rater.id for rater in everyone if rater.kind is RaterKind.RULE), None)
        compared = select(other.response_id).where(
            col(other.rater_id).in_([rater.id for rater in everyone if rater.id != first_rule])
        )
    labels = select(Label.id).join(Response).join(Cell).join(Revision)
    labels = labels.where(col(Label.response_id).in_(compared)).where(among)
    return _tabulate(db, project_id, everyone, labels)


def ratings_by(
    db: Session, project_id: int, raters: Sequence[Rater], *, compared: Any = None
) -> Ratings:
    """These raters' labels: all of them, or those of the responses that `compared` selects."""
    ids = [rater.id for rater in raters]
    if compared is None:
        wanted = [col(Label.rater_id).in_(ids)]
    else:
        wanted = [col(Label.response_id).in_(compared), unindexed(Label.rater_id).in_(ids)]
    return _tabulate(db, project_id, raters, select(Label.id).where(*wanted))


def _tabulate(db: Session, project_id: int, raters: Sequence[Rater], labels: Any) -> Ratings:
    rubric_id, rubric = current_rubric(db, project_id)
    labels = labels.where(Label.rubric_id == rubric_id, STANDING)
    db.flush()
    given = _labels_by_rater(db, labels, rubric)
    raters = [rater for rater in raters if rater.id in given]
    response_ids = union_of([ids for ids, _ in given.values()])
    rating = [rater for rater in raters if rater.say is not Say.ADJUDICATES]
    codes = np.full((len(response_ids), len(rating)), MISSING, np.int64, order="F")
    for position, rater in enumerate(rating):
        ids, values = given[rater.id]
        codes[np.searchsorted(response_ids, ids), position] = values
    adjudications = np.full(len(response_ids), MISSING, np.int64)
    if settlers := [rater.id for rater in raters if rater.say is Say.ADJUDICATES]:
        settled = labels.with_only_columns(Label.response_id, _code(rubric))
        in_order = settled.where(col(Label.rater_id).in_(settlers)).order_by(Label.id)
        latest: dict[int, int] = dict(map(tuple, db.connection().execute(in_order)))
        adjudications[np.searchsorted(response_ids, list(latest))] = list(latest.values())
    subjects = subjects_of(db, project_id, response_ids)
    return Ratings(
        rubric=rubric,
        raters=tuple(map(rater_view, rating)),
        codes=codes,
        adjudications=adjudications,
        item_ids=subjects.item_ids,
        response_ids=response_ids,
        consensus_kind=consensus_kind(raters),
        model_ids=subjects.model_ids,
        revision_ids=subjects.revision_ids,
    )


def consensus_kind(raters: Sequence[Rater]) -> str:
    return " and ".join(sorted({rater.kind for rater in raters if rater.say is not Say.NONE}))


def _code(rubric: Rubric) -> Any:
    positions = {name: position for position, name in enumerate(rubric.label_names)}
    return case(positions, value=col(Label.value), else_=MISSING)


def _labels_by_rater(db: Session, labels: Any, rubric: Rubric) -> dict[int, tuple[Ids, Ids]]:
    """Each rater's responses and codes. A label travels as one number, since there are so many."""
    base = len(rubric.labels) - MISSING
    packed = cast(col(Label.response_id), BigInteger) * base + _code(rubric) - MISSING
    query = labels.with_only_columns(Label.rater_id, joined(packed)).group_by(Label.rater_id)
    given = {}
    for rater_id, text in db.connection().execute(query):
        ids, codes = np.divmod(numbers_in(text), base)
        given[rater_id] = ids, codes + MISSING
    return given
