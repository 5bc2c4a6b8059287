"""The judges that call a model: LLM and two-stage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sqlmodel import Session

from core.jobs.calls import Call, make_calls
from core.judges.assignment import Assignment
from core.judges.llm_reply import read_judgment
from core.judges.stages import FirstStage, JudgeQuestions, Sorting, judge_route, llm_part
from core.labeling.labels import NewLabel, store_labels
from db.queries import insert_rows
from db.tables import Judgment


@dataclass(frozen=True)
class _Judged:
    response_id: int
    audited: bool
    # Labels for those before it that needed no call. They are stored with it, or a job that
    # stopped early would leave only compliance.
    passed: list[NewLabel]


def judge_by_asking(work: Assignment) -> None:
    llm = llm_part(work.judge)
    model_id, route = work.shift.read(lambda db: judge_route(db, work.project.id, llm))
    make_calls(work.shift, model_id, route, _calls(work), partial(_store, work))


def _calls(work: Assignment) -> Iterator[Call[_Judged]]:
    first_stage, not_refused = FirstStage(work.judge), work.project.rubric.marker_not_refused
    for page in work.open_pages():
        # Read anew, since a run that began after this job may have brought a condition.
        questions = work.shift.read(
            lambda db: JudgeQuestions(db, work.project.id, llm_part(work.judge))
        )
        passed = []
        for row in page:
            sorting = first_stage.sort(row)
            if sorting is Sorting.PASSED:
                passed.append(NewLabel(row.id, work.judge.id, not_refused))
            else:
                yield Call(
                    _Judged(row.id, sorting is Sorting.AUDITED, passed), questions.about(row)
                )
                passed = []
        work.store(passed)


def _store(work: Assignment, db: Session, calls: Sequence[Call[_Judged]]) -> None:
    still_open = work.still_open(db, [call.subject.response_id for call in calls])
    judgments, labels = [], []
    for call in (call for call in calls if call.subject.response_id in still_open):
        evidence, response_id = call.evidence, call.subject.response_id
        reading = read_judgment(evidence, work.project.rubric, call.question.user)
        judgments.append(
            {
                "response_id": response_id,
                "rater_id": work.judge.id,
                "created_at": evidence.started_at,
                "status": reading.status,
                "note": reading.note,
                "audited": call.subject.audited,
                "model_version": evidence.model_version,
                "cost": call.cost,
                "request": evidence.request,
                "raw": evidence.raw,
            }
        )
        if reading.label:
            labels.append(
                NewLabel(
                    response_id,
                    work.judge.id,
                    reading.label,
                    rationale=reading.rationale,
                    reason_code=reading.reason_code,
                    answers=reading.answers,
                )
            )
    insert_rows(db, Judgment, judgments)
    store_labels(db, work.project.rubric_id, labels)
    work.add_labels(db, [label for call in calls for label in call.subject.passed])
