"""A judge's job: labelling the responses that it has not judged yet."""

from collections.abc import Callable
from dataclasses import replace

from core.errors import DemurError
from core.jobs.shift import Shift
from core.judges.asking import judge_by_asking
from core.judges.assignment import Assignment
from core.judges.council import count_votes, members_of
from core.judges.offline import judge_by_learned, judge_by_markers
from core.judges.scope import Scope
from core.judges.versions import judge_view
from core.projects import get_project
from db.enums import JudgeMethod
from db.tables import Rater


def perform_judging(shift: Shift) -> None:
    job = shift.job()
    project = shift.read(lambda db: get_project(db, job.project_id))
    judge = shift.read(lambda db: judge_view(db.get_one(Rater, job.rater_id)))
    _judge(Assignment(shift, project, judge, Scope(**job.settings["scope"])))


def _judge(work: Assignment) -> None:
    # A judge may be at work for a council and for itself.
    waiting = f"Waiting for another job of {work.judge.name}."
    with work.shift.holding(f"judge-{work.judge.id}", waiting=waiting):
        _METHODS[work.judge.method](work)


def _judge_by_council(work: Assignment) -> None:
    members = work.shift.read(lambda db: members_of(db, work.project.id, work.judge))
    problems = []
    for member in (member for member in members if member.method):
        try:
            _judge(replace(work, judge=judge_view(member)))
        except DemurError as error:
            problems.append(f"{member.name}: {error}")
    count_votes(work, members)
    if problems:
        raise DemurError(" ".join(problems))


_METHODS: dict[JudgeMethod, Callable[[Assignment], None]] = {
    JudgeMethod.MARKERS: judge_by_markers,
    JudgeMethod.LLM: judge_by_asking,
    JudgeMethod.TWO_STAGE: judge_by_asking,
    JudgeMethod.COUNCIL: _judge_by_council,
    JudgeMethod.LEARNED: judge_by_learned,
}
