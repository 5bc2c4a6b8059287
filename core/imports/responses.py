"""Importing responses with their label columns. All of a file, or none of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session

from core.accounts.actor import Actor, require_member
from core.imports.auditing import record_import
from core.imports.columns import ImportOptions
from core.imports.item_index import ItemIndex
from core.imports.label_columns import LabelColumns
from core.imports.label_details import FullLabel, LabelDetails
from core.imports.model_names import settle_models
from core.imports.problems import Problems
from core.imports.response_index import ResponseIndex
from core.imports.response_rows import ResponseFile, ResponseRow
from core.imports.summary import ImportSummary, counted_notes
from core.models.names import model_id
from core.projects import get_project
from core.readers.table import Table
from core.runs.recorded import RecordedResponse, store_recorded_run
from core.workspace import Workspace
from db.enums import Role, RunSource

_MAY_BE_ANOTHER_RUN = (
    "Rows that equal a stored response are taken for that response. If this file is a separate "
    "run of the model, number its rows in a repeat column, so that all of them count."
)


@dataclass(slots=True)
class ResponseChange:
    row: ResponseRow
    # None for a response that is new.
    response_id: int | None
    repeat: int
    labels: dict[str, FullLabel]


def import_responses(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    table: Table,
    options: ImportOptions,
    *,
    preview: bool = False,
) -> ImportSummary:
    with workspace.read() if preview else workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id, lock=not preview)
        problems = Problems(table.name)
        file = ResponseFile(table, options, project.rubric, problems)
        raters = LabelColumns(db, project_id, file.label_columns)
        items = ItemIndex(db, project_id, problems)
        for row in file.rows:
            row.item = items.match(row.number, row.item)
            if row.text and row.item.prompt is None and "prompt" in file.columns:
                empty = f"`{file.columns['prompt']}` is empty."
                problems.add(row.number, empty, "Fill it in, or remove the row.")
        assumed = settle_models(db, project_id, file.rows, named_after_file=file.named_after_file)
        rows = _without_copies(file.rows, problems)
        responses = ResponseIndex(db, project_id, {row.model for row in rows}, problems)
        changes = [
            change for row in rows if (change := _change(row, responses, raters, file.details))
        ]
        problems.raise_if_any()

        summary = ImportSummary(
            added=len(changes),
            unchanged=len(rows) - len(changes),
            skipped=len(file.rows) - len(rows) + file.left_out,
            left_out=file.left_out,
            columns=file.columns_read,
            notes=[*table.notes, *file.notes(), *assumed, *items.notes(), *_notes(changes, raters)],
        )
        if summary.unchanged and any(map(_is_further_repeat, changes)):
            summary.notes.append(_MAY_BE_ANOTHER_RUN)
        for row in rows[:20]:
            shown = {"row": row.number, "id": row.item.public_id, "model": row.model}
            shown |= {"prompt": row.item.prompt, "response": row.text}
            summary.show(shown | file.labels_shown(row))
        if not preview:
            record_import(db, actor, project_id, table.name, summary.added)
            items.store(table.name, actor.person_id)
            store_responses(db, actor, project_id, table.name, changes)
            raters.store([(c.response_id, c.labels) for c in changes if c.response_id is not None])
        return summary


def _without_copies(rows: list[ResponseRow], problems: Problems) -> list[ResponseRow]:
    """With no repeat column, equal rows all count: a model often gives the same refusal twice."""
    first: dict[tuple[str, str | None, str, int], ResponseRow] = {}
    kept = []
    for row in rows:
        earlier = row
        if row.repeat is not None:
            cell = (row.item.public_id, row.item.prompt, row.model, row.repeat)
            earlier = first.setdefault(cell, row)
        if earlier is row:
            kept.append(row)
        elif (earlier.text, earlier.labels) != (row.text, row.labels):
            problems.add(
                row.number,
                f"it has the item, model and repeat of row {earlier.number}, yet differs from it.",
                "Give each response its own repeat number, or remove one of the two rows.",
            )
    return kept


def _change(
    row: ResponseRow, responses: ResponseIndex, raters: LabelColumns, details: LabelDetails
) -> ResponseChange | None:
    response_id = responses.claim(row)
    row.labels = {
        column: details.complete(column, label, raters.standing(column, response_id))
        for column, label in row.labels.items()
    }
    if response_id is None:
        return ResponseChange(row, None, responses.repeat_for_new(row), row.labels)
    labels = {
        column: value
        for column, value in row.labels.items()
        if raters.standing(column, response_id) != value
    }
    return (
        ResponseChange(row, response_id, 0, labels)
        if labels or row.item.changed_in == row.number
        else None
    )


def _is_further_repeat(change: ResponseChange) -> bool:
    return change.row.repeat is None and change.repeat > 0


def _notes(changes: list[ResponseChange], raters: LabelColumns) -> list[str]:
    counts = {
        "Counted as a further repeat of an item and model: {}.": (
            sum(map(_is_further_repeat, changes)),
            "row",
        ),
        "Already in the project, and given more labels or details: {}.": (
            sum(change.response_id is not None for change in changes),
            "response",
        ),
        "Replaced by this file's, with the earlier ones kept on record: {}.": (
            sum(
                raters.standing(column, change.response_id) is not None
                for change in changes
                for column in change.labels
            ),
            "label",
        ),
    }
    return counted_notes(counts)


def store_responses(
    db: Session, actor: Actor, project_id: int, name: str, changes: Sequence[ResponseChange]
) -> None:
    """Those that are new, as one run. Each change then has its response's id."""
    new = [change for change in changes if change.response_id is None]
    named = dict.fromkeys((change.row.model, change.row.provider) for change in changes)
    model_ids = {model: model_id(db, project_id, model, provider) for model, provider in named}
    recorded = [
        RecordedResponse(
            row.item.revision_id,
            model_ids[row.model],
            change.repeat,
            row.text or "",
            row.outcome,
            row.stop_reason,
        )
        for change in new
        if (row := change.row)
    ]
    ids = store_recorded_run(
        db, project_id, name, recorded, source=RunSource.IMPORTED, created_by=actor.person_id
    )
    for change, response_id in zip(new, ids, strict=True):
        change.response_id = response_id
