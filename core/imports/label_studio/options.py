"""Which of an export's fields and controls hold what."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.errors import InvalidInput
from core.imports.columns import REASON_CODE, USUAL_NAMES, ImportOptions, choose_columns, flag_for
from core.imports.label_studio.export import ControlKind, Export
from core.imports.values import Renames, Vocabulary
from core.phrases import excerpt, some_of
from core.readers.table import Table
from core.rubrics.answers import answerable_questions
from core.rubrics.rubric import Rubric
from core.spelling import loose

FIELDS = ("prompt", "response", "model", "id", "tier", "category")
_NOTE_NAMES = ("notes", "note", "comment", "comments", "rationale", "explanation", "remarks")


@dataclass(frozen=True)
class LabelStudioOptions:
    # By field. One that is left out is guessed, and "" says that the tasks have none.
    columns: Mapping[str, str] = field(default_factory=dict)
    # Controls, by their `from_name`. None is guessed, and "" says that there is none.
    label: str | None = None
    notes: str | None = None
    renames: Renames = ()
    model: str | None = None
    # What to call an annotator, by the account's number or address.
    names: Mapping[str, str] = field(default_factory=dict)
    ground_truth: bool = True
    predictions: bool = True
    ignore_unknown_labels: bool = False


def choose_fields(export: Export, options: LabelStudioOptions, label: str) -> dict[str, str]:
    found = guess_fields(export, options, label)
    for name, stand_in in (("prompt", "id" in found), ("response", bool(label))):
        if name not in found and not (stand_in and options.columns.get(name) == ""):
            raise InvalidInput(
                f"The tasks of {export.table.name} have no `{name}` in their data. "
                f"Found: {some_of(export.table.columns, 30) or 'nothing'}. "
                f"Pass {flag_for(name)} with one of these."
            )
    return found


def guess_fields(export: Export, options: LabelStudioOptions, label: str) -> dict[str, str]:
    table = export.table
    if export.is_minimal:
        table = replace(table, columns=tuple(name for name in table.columns if name != label))
    fields = tuple(name for name in FIELDS if name != "model" or options.model is None)
    found = choose_columns(table, fields, ImportOptions(options.columns))
    if "id" not in options.columns and _numbers_tasks(table, found):
        del found["id"]
    return found


def _numbers_tasks(table: Table, found: Mapping[str, str]) -> bool:
    """A plain `id` that differs between responses to one prompt is not the item's."""
    if "prompt" not in found or loose(found.get("id", "")) not in ("id", "uid"):
        return False
    ids = defaultdict(set)
    for row in table.rows:
        ids[row.cells[found["prompt"]]].add(row.cells[found["id"]])
    return any(len(each) > 1 for each in ids.values())


def detail_controls(export: Export, rubric: Rubric) -> dict[str, str]:
    """The control for the reason code and for each extra question, where one has its name."""
    names = (REASON_CODE, *(question.name for question in answerable_questions(rubric)))
    controls = {loose(control): control for control in export.controls}
    return {name: controls[loose(name)] for name in names if loose(name) in controls}


def label_candidates(export: Export, rubric: Rubric, renames: Renames = ()) -> list[str]:
    """Those that hold the rubric's labels, or if none does, all that could be mapped to them."""
    others = {*map(loose, detail_controls(export, rubric))}
    if export.is_minimal:
        others |= {*map(loose, _NOTE_NAMES)}
    choices = [
        control
        for control, kind in export.controls.items()
        if kind is ControlKind.CHOICE and loose(control) not in others
    ]
    labels = Vocabulary(rubric.label_names, renames)
    if fitting := [control for control in choices if _mostly(labels, export.values_of(control))]:
        return fitting
    data = {loose(usual) for name in FIELDS for usual in USUAL_NAMES[name] if export.is_minimal}
    return [control for control in choices if loose(control) not in data]


def _mostly(labels: Vocabulary, values: list[str]) -> bool:
    known = {value for value in set(values) if labels.suggest(value[:100])}
    return 2 * sum(value in known for value in values) > len(values)


def choose_label(export: Export, options: LabelStudioOptions, rubric: Rubric) -> str:
    if options.label is not None:
        return _named(export, options.label, "--label")
    candidates = label_candidates(export, rubric, options.renames)
    has_annotations = any(task.annotations for task in export.tasks)
    if len(candidates) == 1 or not has_annotations:
        return next(iter(candidates), "")
    problem = "Several controls" if candidates else "No control"
    raise InvalidInput(
        f"{problem} in {export.table.name} could hold the label. "
        f"Found: {some_of(candidates or export.controls) or 'none with choices or text'}. "
        "Pass --label with a control's name, or with '' for no labels."
    )


def choose_notes(export: Export, options: LabelStudioOptions, label: str) -> str:
    if options.notes is not None:
        return _named(export, options.notes, "--notes")
    others = [control for control in export.controls if control != label]
    usual = [control for control in others if loose(control) in _NOTE_NAMES]
    texts = [control for control in others if export.controls[control] is ControlKind.TEXT]
    return next(iter(usual or (texts if len(texts) == 1 and not export.is_minimal else ())), "")


def _named(export: Export, wanted: str, flag: str) -> str:
    if not wanted or wanted in export.controls:
        return wanted
    alike = [control for control in export.controls if loose(control) == loose(wanted)]
    if len(alike) != 1:
        raise InvalidInput(
            f"No annotation in {export.table.name} has the control `{excerpt(wanted)}`. "
            f"Found: {some_of(export.controls) or 'none'}. Pass {flag} with one of these."
        )
    return alike[0]
