"""One judge's work within a job."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sqlmodel import Session, col, select

from core.jobs.shift import Shift
from core.judges.scope import Scope, judgeable, responses_to_judge, unjudged_by
from core.judges.versions import JudgeView
from core.labeling.labels import NewLabel, store_labels
from core.projects import ProjectView
from db.queries import columns, in_batches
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
        ids = judgeable(self.project.id, columns(id=Response.id))
        ids = self.shift.read(lambda db: self.scope.narrow(db, self.project.id, ids))
        query = responses_to_judge(self.project.id).where(unjudged_by(self.judge.id), *conditions)
        # The ids come first, or PostgreSQL may join all of the labels again for each page.
        for stretch in self.shift.pages(ids, col(Response.id), _PAGE_SIZE):
            self.shift.job()
            among = query.where(col(Response.id).in_([row.id for row in stretch]))
            if page := self.shift.read(partial(_rows, among.order_by(Response.id))):
                yield page

    def still_open(self, db: Session, response_ids: Sequence[int]) -> set[int]:
        """After a database outage, a second worker may have got there first."""
        unjudged = select(Response.id).where(unjudged_by(self.judge.id))
        batches = (unjudged.where(col(Response.id).in_(ids)) for ids in in_batches(response_ids))
        return {response_id for batch in batches for response_id in db.exec(batch)}

    def add_labels(self, db: Session, labels: Sequence[NewLabel]) -> None:
        wanted = self.still_open(db, [label.response_id for label in labels])
        new = [label for label in labels if label.response_id in wanted]
        store_labels(db, self.project.rubric_id, new)

    def store(self, labels: Sequence[NewLabel]) -> None:
        if labels:
            self.shift.write(lambda db: self.add_labels(db, labels))

    def label_all(self, label_page: Callable[[Sequence[Any]], Sequence[NewLabel]]) -> None:
        for page in self.open_pages():
            self.store(label_page(page))


def _rows(query: Any, db: Session) -> Sequence[Any]:
    return list(db.exec(query))
