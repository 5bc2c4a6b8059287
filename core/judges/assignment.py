"""One judge's work within a job."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from core.jobs.shift import Shift
from core.judges.scope import Scope, responses_to_judge, unjudged_by
from core.judges.versions import JudgeView
from core.labeling.labels import NewLabel, store_labels
from core.projects import ProjectView
from db.tables import Response

_PAGE_SIZE = 1000


@dataclass(frozen=True)
class Assignment:
    shift: Shift
    project: ProjectView
    judge: JudgeView
    scope: Scope

    def open_pages(self, *conditions: Any) -> Iterator[Sequence[Any]]:
        """Rows of `responses_to_judge` that have no verdict yet, until the job is cancelled."""
        query = responses_to_judge(self.project.id).where(unjudged_by(self.judge.id), *conditions)
        query = self.shift.read(lambda db: self.scope.narrow(db, self.project.id, query))
        for page in self.shift.pages(query, col(Response.id), _PAGE_SIZE):
            self.shift.job()
            yield page

    def still_open(self, db: Session, response_ids: Sequence[int]) -> set[int]:
        """After a database outage, a second worker may have got there first."""
        among = select(Response.id).where(col(Response.id).in_(response_ids))
        return set(db.exec(among.where(unjudged_by(self.judge.id))))

    def store(self, labels: Sequence[NewLabel]) -> None:
        def add(db: Session) -> None:
            wanted = self.still_open(db, [label.response_id for label in labels])
            new = [label for label in labels if label.response_id in wanted]
            store_labels(db, self.project.rubric_id, new)

        if labels:
            self.shift.write(add)

    def label_all(self, label_page: Callable[[Sequence[Any]], Sequence[NewLabel]]) -> None:
        for page in self.open_pages():
            self.store(label_page(page))
