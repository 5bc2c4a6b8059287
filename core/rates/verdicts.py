"""What a judge, and people, say of each response: a refusal or not."""

from collections.abc import Collection
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
from sqlalchemy import case
from sqlmodel import Session, col, func, select

from core.agreement.consensus import consensus_on
from core.agreement.scales import Scale
from core.judges.people import people_ratings
from core.labeling.raters import raters_of
from core.stats.agreement import MISSING
from db.enums import Say
from db.numbers import table_of_numbers
from db.queries import columns
from db.tables import STANDING, Label, Rater

# A judge abstains now and then, and has still covered the responses.
_NEARLY_ALL = 0.9


def judges_with_labels(db: Session, project_id: int) -> list[Rater]:
    """Imported columns too. The first is the newest of those that labelled the most, or nearly."""
    judges = [rater for rater in reversed(raters_of(db, project_id)) if rater.say is Say.NONE]
    given = select(Label.rater_id, func.count()).group_by(col(Label.rater_id))
    counts = dict(db.exec(given.where(col(Label.rater_id).in_([j.id for j in judges]))).all())
    enough = _NEARLY_ALL * max(counts.values(), default=0)
    return sorted((j for j in judges if j.id in counts), key=lambda j: counts[j.id] < enough)


def judge_verdicts(
    db: Session, judge_id: int, rubric_id: int, refusals: Collection[str]
) -> pd.DataFrame:
    """By response: `verdict` as 0 or 1, and `probability` of a refusal where the judge gave one."""
    stored = col(Label.probabilities)
    chance = reduce(add, (func.coalesce(stored[name].as_float(), 0.0) for name in refusals))
    query = columns(
        id=Label.response_id,
        verdict=case((col(Label.value).in_(refusals), 1), else_=0),
        probability=case((stored.is_not(None), chance), else_=-1.0),
    ).where(Label.rater_id == judge_id, Label.rubric_id == rubric_id, STANDING)
    table = table_of_numbers(db, query, np.float64).astype({"id": np.int64}).set_index("id")
    # Rounded probabilities can add up to a little over 1.
    return table.where(table >= 0).clip(upper=1)


def people_verdicts(db: Session, project_id: int, scale: Scale) -> tuple[pd.DataFrame, str]:
    """By response: `consensus` as 0, 1 or NaN, and `tied`. Also the kind of the labels."""
    ratings = people_ratings(db, project_id)
    found = consensus_on(scale, ratings.rubric, ratings.votes, ratings.adjudications)
    said = {"consensus": np.where(found.codes == MISSING, np.nan, found.codes), "tied": found.tied}
    return pd.DataFrame(said, ratings.response_ids), ratings.consensus_kind
