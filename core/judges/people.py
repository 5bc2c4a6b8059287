"""What people said of a project's responses, as a judge learns from it and is scored against it."""

from collections.abc import Iterable

from sqlmodel import Session

from core.agreement.consensus import find_consensus
from core.agreement.pairs import Pair, against_consensus
from core.agreement.ratings import Ratings, load_ratings
from core.judges.scope import rater_among
from core.judges.versions import JudgeView
from core.labeling.raters import labelled_by_people
from core.stats.agreement import MISSING
from db.tables import Label


def people_ratings(db: Session, project_id: int, judges: Iterable[JudgeView] = ()) -> Ratings:
    """People's labels, and these judges' labels of the same responses."""
    people, labelled = labelled_by_people(db, project_id)
    raters = rater_among(Label.rater_id, [*people, *(judge.id for judge in judges)])
    return load_ratings(db, project_id, raters, compared=labelled)


def consensus_labels(db: Session, project_id: int) -> dict[int, str]:
    """By response. One on which people tied has none."""
    ratings = people_ratings(db, project_id)
    names = ratings.rubric.label_names
    votes = ratings.codes[:, [rater.votes for rater in ratings.raters]]
    codes = find_consensus(votes, ratings.adjudications, len(names)).codes
    return {
        response_id: names[code]
        for response_id, code in zip(ratings.response_ids.tolist(), codes, strict=True)
        if code != MISSING
    }


def against_people(ratings: Ratings, judge: JudgeView) -> Pair | None:
    """None while no response has both its label and a consensus."""
    names = [rater.name for rater in ratings.raters]
    pair = against_consensus(ratings, names.index(judge.name)) if judge.name in names else None
    return pair if pair and pair.n else None
