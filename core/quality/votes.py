"""People's standing labels, as a table of responses by raters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlmodel import Session, col

from core.agreement.consensus import Consensus, find_consensus
from core.labeling.raters import raters_of
from core.projects import ProjectView
from core.stats.agreement import MISSING
from db.enums import Say
from db.queries import columns
from db.tables import STANDING, Cell, Label, Response, Revision

Codes = NDArray[np.int64]


@dataclass(frozen=True)
class PeopleVotes:
    response_ids: Codes
    item_ids: Codes
    # For each column. None for one that was imported.
    person_ids: list[int | None]
    # Positions in the rubric's labels, or MISSING. No adjudication is among them.
    codes: Codes
    # The same shape, with NaN where no time was taken.
    seconds: NDArray[np.float64]
    adjudications: Codes
    classes: int

    def consensus(self) -> Consensus:
        return find_consensus(self.codes, self.adjudications, self.classes)

    def majority_without(self, column: int) -> Codes:
        others = np.delete(self.codes, column, axis=1)
        return find_consensus(others, np.full(len(others), MISSING), self.classes).codes


def load_votes(db: Session, project: ProjectView, among: Any = None) -> PeopleVotes:
    """`among` holds or selects the ids of the responses, where only some are wanted."""
    people = [rater for rater in raters_of(db, project.id) if rater.say is not Say.NONE]
    voters = [rater for rater in people if rater.say is Say.VOTES]
    codes = {name: code for code, name in enumerate(project.rubric.label_names)}
    query = columns(
        response=Label.response_id,
        item=Revision.item_id,
        rater=Label.rater_id,
        value=Label.value,
        seconds=Label.seconds,
    )
    query = query.select_from(Label).join(Response).join(Cell).join(Revision)
    query = query.where(col(Label.rater_id).in_([rater.id for rater in people]), STANDING)
    query = query.where(Label.rubric_id == project.rubric_id)
    if among is not None:
        query = query.where(col(Label.response_id).in_(among))
    labels = db.connection().execute(query.add_columns(col(Label.id))).all()

    items = dict(sorted({label[0]: label[1] for label in labels}.items()))
    rows = {response_id: row for row, response_id in enumerate(items)}
    places = {rater.id: column for column, rater in enumerate(voters)}
    votes = PeopleVotes(
        np.array(list(items), np.int64),
        np.array(list(items.values()), np.int64),
        [rater.person_id for rater in voters],
        np.full((len(rows), len(voters)), MISSING, np.int64),
        np.full((len(rows), len(voters)), np.nan),
        np.full(len(rows), MISSING, np.int64),
        len(codes),
    )
    # In the order given, since the latest adjudication counts.
    for response_id, _, rater_id, value, seconds, _ in sorted(labels, key=lambda row: row[-1]):
        row, code = rows[response_id], codes.get(value, MISSING)
        if rater_id in places:
            votes.codes[row, places[rater_id]] = code
            votes.seconds[row, places[rater_id]] = np.nan if seconds is None else seconds
        else:
            votes.adjudications[row] = code
    return votes
