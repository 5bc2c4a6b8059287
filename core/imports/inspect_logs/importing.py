"""Importing logs of Inspect AI as runs, with their scores as labels. All of them, or none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput
from core.imports.auditing import record_import
from core.imports.inspect_logs.conditions import LogConditions
from core.imports.inspect_logs.items import SampleItems
from core.imports.inspect_logs.meanings import Meanings
from core.imports.inspect_logs.raters import LogRaters
from core.imports.inspect_logs.reading import Log
from core.imports.inspect_logs.runs import NewResponse, store_run
from core.imports.problems import Problems
from core.imports.summary import counted_notes
from core.imports.values import Renames
from core.models.registry import models_of
from core.names import clean_name, folded
from core.phrases import count_of, some_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import Role
from db.queries import in_batches
from db.tables import Response


@dataclass(frozen=True)
class LogOptions:
    # None takes each scorer that has a value which is, or is mapped to, a label.
    scorers: tuple[str, ...] | None = None
    renames: Renames = ()
    # In place of the logs' own name for their model.
    model: str | None = None


@dataclass
class LogSummary:
    """The first three count samples, once for each epoch."""

    # A new response, or a new label for one that the project has.
    added: int = 0
    unchanged: int = 0
    skipped: int = 0
    new_items: int = 0
    # Of the new responses.
    outcomes: dict[str, int] = field(default_factory=dict)
    # The new ones, by rater.
    labels: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def counts(self) -> str:
        added = count_of(self.added, "sample")
        return f"{added} added, {self.unchanged:,} unchanged, {self.skipped:,} skipped"


def import_logs(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    logs: Sequence[Log],
    options: LogOptions,
    *,
    preview: bool = False,
) -> LogSummary:
    with workspace.read() if preview else workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id, lock=not preview)
        models = _model_names(db, project_id, logs, options.model)
        meanings = Meanings(logs, project.rubric, options.scorers, options.renames)
        raters, conditions = LogRaters(db, project, meanings), LogConditions(db, project_id)
        problems = Problems(some_of(log.name for log in logs))
        items = SampleItems(db, project_id, problems)
        stored = _stored(db, project_id, logs)
        seen, summary, runs = set(stored), LogSummary(), []
        for log in logs:
            samples = [sample for sample in log.samples if sample.response_id not in seen]
            seen.update(sample.response_id for sample in samples)
            matched = (
                items.item_for(at, log.task, each) for at, each in enumerate(samples, start=1)
            )
            runs.append(list(map(NewResponse, samples, matched, conditions.of(log, samples))))
            changed = raters.read(log) | {sample.response_id for sample in samples}
            summary.added += len(changed)
            summary.unchanged += len(log.samples) - len(changed)
            summary.skipped += log.skipped.total()
            summary.notes += log.notes()
        problems.raise_if_any()

        new = [response for run in runs for response in run]
        summary.new_items = len({each.item.public_id for each in new if not each.item.known})
        summary.outcomes = dict(Counter(str(e.sample.ending.outcome) for e in new).most_common())
        summary.labels = raters.new_labels
        summary.notes += [*_notes(new, summary), *items.notes(), *conditions.notes]
        summary.notes += [*raters.notes(), *meanings.notes]
        if not preview:
            record_import(db, actor, project_id, some_of(log.name for log in logs), summary.added)
            items.store(
                f"Inspect AI: {some_of(sorted({log.task for log in logs}))}", actor.person_id
            )
            for log, run in zip(logs, runs, strict=True):
                if run:
                    stored |= store_run(
                        db, project_id, log, models[log.model], run, actor.person_id
                    )
            raters.store(stored)
        return summary


def _model_names(
    db: Session, project_id: int, logs: Sequence[Log], given: str | None
) -> dict[str, str]:
    """By the logs' names, as the project has them."""
    logged = list(dict.fromkeys(log.model for log in logs))
    if given is not None and len(logged) > 1:
        raise InvalidInput(
            f"These logs are of several models: {some_of(logged)}. "
            "To rename a model, import its logs by themselves."
        )
    known = {folded(model.name): model.name for model in models_of(db, project_id)}
    names = {name: clean_name(name if given is None else given, "model's name") for name in logged}
    return {logged: known.setdefault(folded(name), name) for logged, name in names.items()}


def _stored(db: Session, project_id: int, logs: Sequence[Log]) -> dict[str, int]:
    own = select(Response.public_id, Response.id).where(Response.project_id == project_id)
    wanted = [sample.response_id for log in logs for sample in log.samples]
    batches = (own.where(col(Response.public_id).in_(ids)) for ids in in_batches(wanted))
    return {public_id: id_ for batch in batches for public_id, id_ in db.exec(batch)}


def _notes(new: list[NewResponse], summary: LogSummary) -> list[str]:
    outcomes = ", ".join(f"{count:,} {name}" for name, count in summary.outcomes.items())
    asked = [each.sample.asked for each in new]
    counts = {
        "Not in the project yet, and added as imported: {}.": (summary.new_items, "item"),
        "Given several turns, which are written out as one prompt: {}.": (
            sum(each.scripted for each in asked),
            "sample",
        ),
        "Reworded by the task's solver, and imported as the model was asked: {}.": (
            sum(each.reworded for each in asked),
            "sample",
        ),
    }
    return [*([f"New responses: {outcomes}."] if new else []), *counted_notes(counts)]
