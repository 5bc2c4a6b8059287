"""What people said of a project's responses, as a judge learns from it and is scored against it."""

from collections.abc import Iterable

from sqlmodel import Session

from core.agreement.consensus import find_consensus
from core.agreement.footing import Lens
from core.agreement.pairs import Pair, against_consensus
from core.agreement.ratings import RaterView, Ratings, ratings_by
from core.judges.versions import JudgeView
from core.labeling.raters import labelled_by_people, raters_of
from core.stats.agreement import MISSING


def people_ratings(
    db: Session, project_id: int, judges: Iterable[JudgeView] = (), among: list[int] | None = None
) -> Ratings:
    """People's labels, and these judges' labels of the same responses, or of those `among`."""
    people, labelled = labelled_by_people(db, project_id)
    wanted = {*people, *(judge.id for judge in judges)}
    raters = [rater for rater in raters_of(db, project_id) if rater.id in wanted]
    return ratings_by(db, project_id, raters, compared=labelled if among is None else among)


def consensus_labels(
    db: Session, project_id: int, among: list[int] | None = None
) -> dict[int, str]:
    """By response. One on which people tied has none."""
    ratings = people_ratings(db, project_id, among=among)
    names = ratings.rubric.label_names
    codes = find_consensus(ratings.votes, ratings.adjudications, len(names)).codes
    return {
        response_id: names[code]
        for response_id, code in zip(ratings.response_ids.tolist(), codes, strict=True)
        if code != MISSING
    }


def against_people(ratings: Ratings, judge: JudgeView, lens: Lens) -> Pair | None:
    """None while no response has both its label and a consensus."""
    pair = against_consensus(ratings, RaterView(judge.name, judge.kind.value), lens)
    return pair if pair.n else None
