"""A council: its members vote, and a response with no majority is left to people."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlmodel import Session, col

from core.judges.assignment import Assignment
from core.judges.scope import rater_among, unjudged_by
from core.judges.versions import JudgeView
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import raters_of
from core.rubrics.answers import answerable_questions, applying
from db.enums import JudgmentStatus
from db.queries import columns, insert_rows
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


def _most_gave(details: Sequence[str | None]) -> str | None:
    """A member that gave none counts too, so one voice does not speak for the council."""
    ((detail, count),) = Counter(details).most_common(1)
    return detail if 2 * count > len(details) else None


def count_votes(work: Assignment, members: list[Rater]) -> None:
    """A response waits for a member whose call failed, but not for one that abstained.

    Each is decided once, so an imported column that has no label for it by then has no vote.
    """
    all_heard = [~unjudged_by(member.id) for member in members if member.method]
    for page in work.open_pages(*all_heard):
        work.shift.write(partial(_decide, work, members, [row.id for row in page]))


def _decide(work: Assignment, members: list[Rater], response_ids: list[int], db: Session) -> None:
    given = columns(
        response_id=Label.response_id,
        rater_id=Label.rater_id,
        value=Label.value,
        reason_code=Label.reason_code,
        answers=Label.answers,
    ).where(
        col(Label.response_id).in_(response_ids),
        rater_among(Label.rater_id, [member.id for member in members]),
        Label.rubric_id == work.project.rubric_id,
        STANDING,
    )
    votes: defaultdict[int, list[Any]] = defaultdict(list)
    for vote in db.exec(given):
        votes[vote.response_id].append(vote)
    questions = answerable_questions(work.project.rubric)
    labels, ties = [], []
    for response_id in sorted(work.still_open(db, response_ids)):
        cast = {vote.rater_id: vote.value for vote in votes[response_id]}
        record = "; ".join(f"{member.name}: {cast.get(member.id, 'no vote')}" for member in members)
        if label := majority(list(cast.values())):
            won = [vote for vote in votes[response_id] if vote.value == label]
            answers = {
                question.name: _most_gave([(vote.answers or {}).get(question.name) for vote in won])
                for question in questions
            }
            labels.append(
                NewLabel(
                    response_id,
                    work.judge.id,
                    label,
                    rationale=record,
                    reason_code=_most_gave([vote.reason_code for vote in won]),
                    answers=applying(questions, label, answers) or None,
                )
            )
        else:
            tie = {"response_id": response_id, "rater_id": work.judge.id, "note": record}
            ties.append(tie | {"status": JudgmentStatus.TIE})
    store_labels(db, work.project.rubric_id, labels)
    insert_rows(db, Judgment, ties)
