"""What one rater, or the consensus, said of the responses that it labelled."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlmodel import Session, col, select

from core.agreement.consensus import consensus_on
from core.agreement.ratings import Ratings
from core.agreement.scales import Scale
from core.labeling.labels import STANDING_AS_INDEXED
from core.projects import ProjectView
from core.results.choice import ChosenRater
from core.results.figures import Ids
from db.numbers import joined, numbers_in
from db.tables import Label


@dataclass(frozen=True)
class Said:
    """One entry for each response, in any order."""

    ids: Ids
    codes: dict[Scale, Ids]


def standing_by(rater_id: int, project: ProjectView) -> tuple[Any, ...]:
    return Label.rater_id == rater_id, Label.rubric_id == project.rubric_id, STANDING_AS_INDEXED


def said_by(db: Session, rater: ChosenRater, project: ProjectView) -> Said:
    """For one rater. The consensus is `said_by_people`."""
    query = select(Label.value, joined(Label.response_id)).group_by(col(Label.value))
    given = dict(db.exec(query.where(*standing_by(next(iter(rater.ids), 0), project))).all())
    ids = [numbers_in(given.get(name, "")) for name in project.rubric.label_names]
    codes: Any = np.repeat(np.arange(len(ids), dtype=np.int16), [len(each) for each in ids])
    by_scale: dict[Scale, Any] = {
        each: each.recode(project.rubric, codes).astype(np.int16) for each in Scale
    }
    return Said(np.concatenate(ids), by_scale)


def said_by_people(ratings: Ratings) -> Said:
    given = (ratings.rubric, ratings.votes, ratings.adjudications)
    return Said(ratings.response_ids, {each: consensus_on(each, *given).codes for each in Scale})
