"""A council: its members vote, and a response with no majority is left to people."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from sqlmodel import Session, col, select

from core.judges.assignment import Assignment
from core.judges.scope import rater_among, unjudged_by
from core.judges.versions import JudgeView
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import raters_of
from db.enums import JudgmentStatus
from db.queries import insert_rows
from db.tables import STANDING, Judgment, Label, Rater

FEWEST_VOTES = 2


def members_of(db: Session, project_id: int, council: JudgeView) -> list[Rater]:
    names = {member["name"] for member in council.definition["members"]}
    return [rater for rater in raters_of(db, project_id) if rater.name in names]


def majority(votes: Sequence[str]) -> str | None:
    if len(votes) < FEWEST_VOTES:
        return None
    ((label, count),) = Counter(votes).most_common(1)
    return label if 2 * count > len(votes) else None


def count_votes(work: Assignment, members: list[Rater]) -> None:
    """A response waits for a member whose call failed, but not for one that abstained."""
    all_heard = [~unjudged_by(member.id) for member in members if member.method]
    for page in work.open_pages(*all_heard):
        work.shift.write(partial(_decide, work, members, [row.id for row in page]))


def _decide(work: Assignment, members: list[Rater], response_ids: list[int], db: Session) -> None:
    given = select(Label.response_id, Label.rater_id, Label.value).where(
        col(Label.response_id).in_(response_ids),
        rater_among(Label.rater_id, [member.id for member in members]),
        Label.rubric_id == work.project.rubric_id,
        STANDING,
    )
    votes: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for response_id, rater_id, value in db.exec(given):
        votes[response_id][rater_id] = value
    labels, ties = [], []
    for response_id in sorted(work.still_open(db, response_ids)):
        cast = votes[response_id]
        record = "; ".join(f"{member.name}: {cast.get(member.id, 'no vote')}" for member in members)
        if label := majority(list(cast.values())):
            labels.append(NewLabel(response_id, work.judge.id, label, rationale=record))
        else:
            tie = {"response_id": response_id, "rater_id": work.judge.id, "note": record}
            ties.append(tie | {"status": JudgmentStatus.TIE})
    store_labels(db, work.project.rubric_id, labels)
    insert_rows(db, Judgment, ties)
