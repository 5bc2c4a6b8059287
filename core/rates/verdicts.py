"""What a judge, and people, say of each response: a refusal or not."""

from collections.abc import Collection
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
from sqlalchemy import Integer, case, cast
from sqlmodel import Session, col, func, select

from core.agreement.consensus import consensus_on
from core.agreement.scales import Scale
from core.judges.people import people_ratings
from core.labeling.raters import raters_of
from core.rubrics.rubric import Rubric
from core.stats.agreement import MISSING
from db.enums import Say
from db.numbers import Packing, id_bound
from db.tables import STANDING, Label, Rater, Response

# A judge abstains now and then, and has still covered the responses.
NEARLY_ALL = 0.9
# A probability is read as a whole number of these.
_STEPS = 10**8


def judges_with_labels(db: Session, project_id: int) -> list[Rater]:
    """Imported columns too. The first is the newest of those that labelled the most, or nearly."""
    judges = [rater for rater in reversed(raters_of(db, project_id)) if rater.say is Say.NONE]
    given = select(Label.rater_id, func.count()).group_by(col(Label.rater_id))
    counts = dict(db.exec(given.where(col(Label.rater_id).in_([j.id for j in judges]))).all())
    enough = NEARLY_ALL * max(counts.values(), default=0)
    return sorted((j for j in judges if j.id in counts), key=lambda j: counts[j.id] < enough)


def rater_labels(
    db: Session, rater_id: int, rubric_id: int, rubric: Rubric, refusals: Collection[str]
) -> pd.DataFrame:
    """By response: `label` as its place in the rubric, and `probability` of a refusal or NaN."""
    stored = col(Label.probabilities)
    chance = reduce(add, (func.coalesce(stored[name].as_float(), 0.0) for name in refusals))
    steps = cast(func.round(chance * _STEPS), Integer)
    places = {name: place for place, name in enumerate(rubric.label_names)}
    packing = Packing(
        id=(Label.response_id, id_bound(db, Response)),
        label=(case(places, value=col(Label.value)), len(places)),
        # Rounded probabilities can add up to a little over 1.
        steps=(case((stored.is_not(None), steps + 1), else_=0), 2 * _STEPS),
    )
    own = (Label.rater_id == rater_id, Label.rubric_id == rubric_id, STANDING)
    found = packing.unpack(db.exec(select(packing.aggregate).where(*own)).one())
    given = np.where(found["steps"], np.minimum((found["steps"] - 1) / _STEPS, 1), np.nan)
    return pd.DataFrame({"label": found["label"], "probability": given}, found["id"], copy=False)


def judge_verdicts(
    db: Session, judge_id: int, rubric_id: int, rubric: Rubric, scale: Scale
) -> pd.DataFrame:
    """By response: `verdict` as 0 or 1, and `probability` of a refusal where the judge gave one."""
    said = rater_labels(db, judge_id, rubric_id, rubric, scale.refusals(rubric))
    return said.assign(verdict=scale.recode(rubric, said["label"].to_numpy()).astype(float))


def people_verdicts(db: Session, project_id: int, scale: Scale) -> tuple[pd.DataFrame, str]:
    """By response: `consensus` as 0, 1 or NaN, and `tied`. Also the kind of the labels."""
    ratings = people_ratings(db, project_id)
    found = consensus_on(scale, ratings.rubric, ratings.votes, ratings.adjudications)
    said = {"consensus": np.where(found.codes == MISSING, np.nan, found.codes), "tied": found.tied}
    return pd.DataFrame(said, ratings.response_ids), ratings.consensus_kind
