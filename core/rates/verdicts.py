"""What a judge, and people, say of each response: a refusal or not."""

from collections.abc import Collection, Mapping
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
from sqlalchemy import Integer, case, cast
from sqlmodel import Session, col, func, select

from core.agreement.consensus import consensus_on
from core.agreement.ratings import Ratings
from core.agreement.scales import Scale
from core.labeling.raters import raters_of
from core.rates.counting import Counting
from core.rates.responses import places_in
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
    return ranked_judges([judge for judge in judges if judge.id in counts], counts)[0]


def ranked_judges(judges: list[Rater], counts: Mapping[int, int]) -> tuple[list[Rater], float]:
    """Those that labelled the most, or nearly, move to the front. Also how many that takes."""
    enough = NEARLY_ALL * max((counts[judge.id] for judge in judges), default=0)
    return sorted(judges, key=lambda judge: counts[judge.id] < enough), enough


def judge_verdicts(
    db: Session, judge_id: int, rubric_id: int, refusals: Collection[str]
) -> pd.DataFrame:
    """By response: `verdict` as 0 or 1, and `probability` of a refusal where the judge gave one."""
    stored = col(Label.probabilities)
    chance = reduce(add, (func.coalesce(stored[name].as_float(), 0.0) for name in refusals))
    steps = cast(func.round(chance * _STEPS), Integer)
    packing = Packing(
        id=(Label.response_id, id_bound(db, Response)),
        verdict=(case((col(Label.value).in_(refusals), 1), else_=0), 2),
        # Rounded probabilities can add up to a little over 1.
        steps=(case((stored.is_not(None), steps + 1), else_=0), 2 * _STEPS),
    )
    own = (Label.rater_id == judge_id, Label.rubric_id == rubric_id, STANDING)
    found = packing.unpack(db.exec(select(packing.aggregate).where(*own)).one())
    given = np.where(found["steps"], np.minimum((found["steps"] - 1) / _STEPS, 1), np.nan)
    return pd.DataFrame(
        {"verdict": found["verdict"], "probability": given}, found["id"], copy=False
    )


def with_labels(
    responses: pd.DataFrame, said: pd.DataFrame, people: Ratings, scale: Scale
) -> pd.DataFrame:
    """Adds `by_label`, the judge's `verdict` and `score`, `consensus` and `tied`.

    `said` is as `judge_verdicts` gives it. What nobody said is NaN.
    """
    found = consensus_on(scale, people.rubric, people.votes, people.adjudications)
    by_judge, by_people = (
        places_in(ids, responses.index.to_numpy())
        for ids in (said.index.to_numpy(), people.response_ids)
    )
    consensus = np.where(found.codes == MISSING, np.nan, found.codes)
    # A response with no label has the place -1, and so picks the entry that is added.
    return responses.assign(
        by_label=responses["counting"] == Counting.BY_LABEL,
        verdict=np.append(said["verdict"], np.nan)[by_judge],
        score=np.append(said["probability"].fillna(said["verdict"]), np.nan)[by_judge],
        consensus=np.append(consensus, np.nan)[by_people],
        tied=np.append(found.tied, False)[by_people],
    )
