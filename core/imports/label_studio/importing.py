"""Importing a Label Studio export with its labels. All of a file, or none of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from core.accounts.actor import Actor, require_member
from core.imports.auditing import record_import
from core.imports.item_index import ItemIndex
from core.imports.label_studio.export import Export
from core.imports.label_studio.options import LabelStudioOptions, choose_fields
from core.imports.label_studio.raters import Raters, fullest_forms, names_for
from core.imports.label_studio.task_rows import name_the_model, task_rows
from core.imports.label_studio.verdicts import ExportedVerdict, Giver, VerdictReader
from core.imports.model_names import settle_models
from core.imports.problems import Problems
from core.imports.response_index import ResponseIndex
from core.imports.response_rows import ResponseRow
from core.imports.responses import ResponseChange, store_responses
from core.imports.summary import MOST_SHOWN, ImportSummary, counted_notes
from core.labeling.raters import rater_title
from core.phrases import some_of
from core.projects import get_project
from core.workspace import Workspace
from db.enums import RaterKind, Role

_REPEATS = "Counted as a further repeat of an item and model: {}."
_JOINED = "Already in the project, and given more labels or details: {}."
_REPLACED = "Replaced by this file's, with the earlier ones kept on record: {}."
_OUTDATED = "Left out, because the project has a later one by the same rater: {}."


def import_label_studio(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    export: Export,
    options: LabelStudioOptions,
    *,
    preview: bool = False,
) -> ImportSummary:
    """The summary counts tasks."""
    with workspace.read() if preview else workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id, lock=not preview)
        name = export.table.name
        problems = Problems(name, "task")
        reader = VerdictReader(export, options, project.rubric, problems)
        columns = choose_fields(export, options, reader.label)
        same = fullest_forms(export.annotators())
        called = names_for(same.values(), options.names)
        verdicts = {task.number: reader.read(task, same) for task in export.tasks}
        givers = _by_giver(verdicts.values())
        raters = Raters(db, project_id, project.rubric_id, givers, called)

        rows = task_rows(export, columns, options, problems)
        items = ItemIndex(db, project_id, problems)
        for row in rows:
            row.item = items.match(row.number, row.item)
        is_named = "model" in columns or options.model is not None
        assumed = [] if is_named else [name_the_model(db, project_id, rows)]
        settle_models(db, project_id, rows, named_after_file=False)
        responses = ResponseIndex(db, project_id, {row.model for row in rows}, problems)
        changes, counts = _changes(rows, verdicts, responses, raters)
        problems.raise_if_any()

        controls = {"label": reader.label, "notes": reader.note, **reader.details}
        read = columns | {field: control for field, control in controls.items() if control}
        summary = ImportSummary(
            added=len(changes),
            unchanged=len(rows) - len(changes),
            skipped=export.copies,
            columns=read,
            notes=[*export.table.notes, *assumed, *_rater_notes(givers, raters), *reader.notes()],
            unit="task",
        )
        summary.notes += [*_unread(export, read.values()), *items.notes(), *_change_notes(counts)]
        for row in rows[:MOST_SHOWN]:
            summary.show(_shown(row, verdicts[row.number], raters))
        if not preview:
            record_import(db, actor, project_id, name, len(changes))
            items.store(name, actor.person_id)
            store_responses(db, actor, project_id, name, [change for change, _ in changes])
            raters.store(
                [
                    (change.response_id, giver, verdict)
                    for change, news in changes
                    for giver, verdict in news.items()
                    if change.response_id is not None
                ]
            )
        return summary


def _by_giver(
    of_tasks: Iterable[Mapping[Giver, ExportedVerdict]],
) -> dict[Giver, list[ExportedVerdict]]:
    givers = defaultdict(list)
    for verdicts in of_tasks:
        for giver, verdict in verdicts.items():
            givers[giver].append(verdict)
    return givers


def _changes(
    rows: Iterable[ResponseRow],
    verdicts: Mapping[int, Mapping[Giver, ExportedVerdict]],
    responses: ResponseIndex,
    raters: Raters,
) -> tuple[list[tuple[ResponseChange, dict[Giver, ExportedVerdict]]], Counter[str]]:
    """Each task that brings something new, with its new labels, and a count for each note."""
    counts: Counter[str] = Counter()
    changes = []
    for row in rows:
        response_id = responses.claim(row)
        news = _news(verdicts[row.number], response_id, raters, counts)
        if response_id is None or news or row.item.changed_in == row.number:
            repeat = responses.repeat_for_new(row) if response_id is None else 0
            changes.append((ResponseChange(row, response_id, repeat, {}), news))
            counts.update({_REPEATS: repeat > 0, _JOINED: response_id is not None})
    return changes, counts


def _shown(
    row: ResponseRow, verdicts: Mapping[Giver, ExportedVerdict], raters: Raters
) -> dict[str, object]:
    labels = (f"{raters.names[by]}: {verdict.value}" for by, verdict in verdicts.items())
    return {
        "task": row.number,
        "model": row.model,
        "prompt": row.item.prompt,
        "response": row.text,
        "labels": "; ".join(labels),
    }


def _news(
    verdicts: Mapping[Giver, ExportedVerdict],
    response_id: int | None,
    raters: Raters,
    counts: Counter[str],
) -> dict[Giver, ExportedVerdict]:
    news = {}
    for giver, verdict in verdicts.items():
        old = raters.standing(giver, response_id)
        if old is None:
            news[giver] = verdict
        elif replace(fuller := _filled_from(old, verdict), given_at=old.given_at) != old:
            is_outdated = verdict.given_at and old.given_at and verdict.given_at < old.given_at
            counts[_OUTDATED if is_outdated else _REPLACED] += 1
            if not is_outdated:
                news[giver] = fuller
    return news


def _filled_from(old: ExportedVerdict, new: ExportedVerdict) -> ExportedVerdict:
    """JSON-MIN says less of the same annotation, which must not undo what JSON said."""
    if new.value != old.value or (new.given_at and new.given_at != old.given_at):
        return new
    return replace(
        new,
        note=new.note or old.note,
        reason_code=new.reason_code or old.reason_code,
        answers=new.answers or old.answers,
        seconds=new.seconds or old.seconds,
        blind=old.blind if new.blind is None else new.blind,
    )


def _rater_notes(givers: Mapping[Giver, list[ExportedVerdict]], raters: Raters) -> list[str]:
    if not givers:
        return ["No labels were read, so only the items and responses are imported."]
    titles = [
        f"{rater_title(name, RaterKind.MODEL) if isinstance(giver, str) else name}: {len(given):,}"
        for giver, given in givers.items()
        if (name := raters.names[giver])
    ]
    return [f"Labels by rater: {some_of(sorted(titles), 30)}.", *raters.notes]


def _unread(export: Export, read: Iterable[str]) -> list[str]:
    names = [*export.table.columns, *(export.controls if export.is_minimal else ())]
    unread = sorted({name.partition(".")[0] for name in set(names).difference(read)})
    return [f"Fields that are not read: {some_of(unread, 30)}."] if unread else []


def _change_notes(counts: Counter[str]) -> list[str]:
    nouns = {_REPEATS: "task", _JOINED: "response", _REPLACED: "label", _OUTDATED: "label"}
    return counted_notes({note: (counts[note], noun) for note, noun in nouns.items()})
