"""What people said of a project's responses, as a judge learns from it and is scored against it."""

from sqlmodel import Session, col

from core.agreement.consensus import find_consensus
from core.agreement.pairs import Pair, against_consensus
from core.agreement.ratings import Ratings, load_ratings
from core.judges.versions import JudgeView
from core.labeling.raters import labelled_by_people
from core.stats.agreement import MISSING
from db.tables import Label


def _ratings(db: Session, project_id: int, *judge_ids: int) -> Ratings:
    people, labelled = labelled_by_people(db, project_id)
    raters = col(Label.rater_id).in_([*people, *judge_ids])
    return load_ratings(db, project_id, raters & col(Label.response_id).in_(labelled))


def consensus_labels(db: Session, project_id: int) -> dict[int, str]:
    """By response. One on which people tied has none."""
    ratings = _ratings(db, project_id)
    names = ratings.rubric.label_names
    codes = find_consensus(ratings.codes, ratings.adjudications, len(names)).codes
    return {
        response_id: names[code]
        for response_id, code in zip(ratings.response_ids.tolist(), codes, strict=True)
        if code != MISSING
    }


def against_people(db: Session, project_id: int, judge: JudgeView) -> Pair | None:
    """None while no response has both its label and a consensus."""
    ratings = _ratings(db, project_id, judge.id)
    names = [rater.name for rater in ratings.raters]
    pair = against_consensus(ratings, names.index(judge.name)) if judge.name in names else None
    return pair if pair and pair.n else None
