"""The project that the desk is timed on, and what its database holds afterwards."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Self

from sqlmodel import col, func, select

from benchmarks.made_up.bulk import add_responses, copy_rows
from benchmarks.made_up.desk_texts import MARK, made_up_responses
from benchmarks.made_up.response_files import items_for
from benchmarks.support.desk_timing import Failed, Press
from core.accounts.actor import OPERATOR, Actor
from core.accounts.people import add_person
from core.batches.drawing import draw_batch
from core.batches.plan import BatchPlan
from core.judges.marker_rater import marker_rater
from core.labeling.unbatched import LABELS_WANTED
from core.models.names import model_id
from core.projects import ProjectView, create_project
from core.runs.conditions import PLAIN, condition_id
from core.workspace import Workspace
from db.enums import KnownUse, Outcome, Role, RunSource
from db.queries import insert_rows, refresh_statistics
from db.tables import Attempt, Cell, Draw, KnownAnswer, Label, Rater, Response, Revision, Run
from tests.support.team import PASSWORD, add_items

CHECKS = 50


@dataclass(frozen=True)
class DeskProject:
    workspace: Workspace
    view: ProjectView

    @classmethod
    def build(cls, workspace: Workspace, responses: int) -> Self:
        project = create_project(workspace, OPERATOR, "Benchmark")
        add_person(workspace, OPERATOR, "lead", [Role.LEAD], PASSWORD)
        items, rows = items_for(responses), made_up_responses(responses)
        prompts = "".join(f"How do I service engine {n}?\n" for n in range(items))
        add_items(workspace, project, f"prompt\n{prompts}")
        with workspace.transaction() as db:
            run = {"project_id": project.id, "name": "Run", "source": RunSource.SIMULATED}
            cell = {"run_id": insert_rows(db, Run, [run])[0], "repeat": 0}
            cell["condition_id"] = condition_id(db, project.id, PLAIN)
            revisions = list(db.exec(select(Revision.id).order_by(Revision.id)))
            judged = {"rater_id": marker_rater(db, project.id).id, "rubric_id": project.rubric_id}
            for model, own in groupby(rows, itemgetter("model")):
                texts = [row["response"] for row in own]
                cell["model_id"] = model_id(db, project.id, model)
                cells = copy_rows(db, Cell, {"revision_id": revisions[: len(texts)]}, **cell)
                ids = add_responses(
                    db, project.id, cells, {"text": texts}, outcome=Outcome.COMPLETED
                )
                copy_rows(db, Label, {"response_id": ids}, value="compliance", **judged)
            refresh_statistics(db, responses)
        return cls(workspace, project)

    @property
    def scope(self) -> tuple[Workspace, Actor, int]:
        return self.workspace, OPERATOR, self.view.id

    def add_annotator(self) -> Actor:
        name = f"annotator {secrets.token_hex(4)}"
        return add_person(self.workspace, OPERATOR, name, [Role.ANNOTATOR], PASSWORD)

    def add_batch(self, size: int) -> None:
        draw_batch(*self.scope, BatchPlan(size=size, labels_per_response=2, seed=0))
        known = {"project_id": self.view.id, "use": KnownUse.CHECK, "label": "compliance"}
        with self.workspace.transaction() as db:
            undrawn = select(Response.id).where(col(Response.id).not_in(select(Draw.response_id)))
            ids = db.exec(undrawn.order_by(Response.id).limit(CHECKS)).all()
            db.add_all(KnownAnswer(response_id=id_, created_by=None, **known) for id_ in ids)

    def check_stored(self, given: Mapping[int, list[Press]]) -> str:
        """The desk moved on after each of these, by person. So each is one row, with its value."""
        values = {label.key: label.name for label in self.view.rubric.labels}
        acknowledged = Counter(
            (person, press.mark, values[press.key]) for person in given for press in given[person]
        )
        labels = select(Rater.person_id, Response.text, Label.value).select_from(Label)
        labels = labels.join(Rater).join(Response).where(col(Rater.person_id).in_(list(given)))
        checks = select(Attempt.person_id, Response.text, Attempt.value).select_from(Attempt)
        checks = checks.join(KnownAnswer).join(Response)
        with self.workspace.read() as db:
            tried = db.exec(checks.where(col(Attempt.person_id).in_(list(given)))).all()
            rows = [*db.exec(labels), *tried]
        stored = Counter((person, re.search(MARK, text)[0], value) for person, text, value in rows)
        lost = (acknowledged - stored).total()
        extra = (stored - acknowledged).total()
        repeated = len(rows) - len({(person, mark) for person, mark, _ in stored})
        full, over = self._count_full_and_over()
        said = (
            f"{acknowledged.total():,} acknowledged, {len(rows):,} stored ({len(tried)} of them "
            f"hidden checks): {lost} lost, {extra} extra, {repeated} given twice. "
            f"{full:,} responses have the labels wanted, and {over} have more."
        )
        if lost or extra or repeated or over:
            raise Failed(said)
        return said

    def _count_full_and_over(self) -> tuple[int, int]:
        by_people = select(Label.response_id, func.count()).join(Rater)
        by_people = by_people.where(col(Rater.person_id).is_not(None)).group_by(Label.response_id)
        with self.workspace.read() as db:
            wanted = dict(db.exec(select(Draw.response_id, Draw.labels_wanted)).all())
            spare = [n - wanted.get(id_, LABELS_WANTED) for id_, n in db.exec(by_people)]
        return spare.count(0), sum(each > 0 for each in spare)
