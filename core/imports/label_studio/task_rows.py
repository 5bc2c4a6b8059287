"""Each task as a response to an item."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlmodel import Session

from core.errors import InvalidInput
from core.imports.item_index import item_in_row
from core.imports.label_studio.export import Export, Task
from core.imports.label_studio.options import LabelStudioOptions
from core.imports.problems import Problems
from core.imports.response_index import fingerprint, stored_answers
from core.imports.response_rows import ResponseRow
from core.imports.values import TIER_NAMES, Vocabulary
from core.models.names import model_ids
from core.names import clean_name
from core.phrases import some_of

# Not the file's name, as for a table: Label Studio gives each export another.
UNKNOWN_MODEL = "unknown model"


def task_rows(
    export: Export, columns: dict[str, str], options: LabelStudioOptions, problems: Problems
) -> list[ResponseRow]:
    """Numbered by their tasks. A task with a problem may have none."""
    tiers = Vocabulary(TIER_NAMES, options.renames)
    named = UNKNOWN_MODEL if options.model is None else clean_name(options.model, "model's name")
    rows = []
    for task, row in zip(export.tasks, export.table.rows, strict=True):
        item = item_in_row(row, columns, tiers, problems)
        model = problems.name_in(row, columns["model"]) if "model" in columns else named
        text = row.cells[columns["response"]] if "response" in columns else None
        if text is not None and not text.strip():
            text = ""
        if _is_whole(task, columns, problems) and model:
            rows.append(ResponseRow(task.number, item, model, None, None, text, {}, item.prompt))
    return rows


def _is_whole(task: Task, columns: Mapping[str, str], problems: Problems) -> bool:
    """A response may be empty, but a task without the field is of another shape."""
    filled = filter(None, (columns.get("prompt") or columns["id"], columns.get("model")))
    lacking = [column for column in filled if not task.data.get(column, "").strip()]
    if "response" in columns and columns["response"] not in task.data:
        lacking.append(columns["response"])
    for column in lacking:
        problems.add(
            task.number,
            f"`{column}` is {'empty' if column in task.data else 'missing'} in its data.",
            "Fill it in, or export the project without that task.",
        )
    return not lacking


def name_the_model(db: Session, project_id: int, rows: Sequence[ResponseRow]) -> str:
    """For tasks that name none: the project's model that has these responses. Gives a note."""
    wanted = {(row.item.public_id, fingerprint(row.text or "")) for row in rows}
    items = {item for item, _ in wanted}
    held = defaultdict(set)
    for item, model, _, _, text, _ in stored_answers(db, project_id, model_ids(db, project_id)):
        if item in items:
            held[model].add((item, fingerprint(text)))
    has_text = all(row.text is not None for row in rows)
    # Models often share a short refusal, so a few equal responses prove nothing.
    same = [m for m, own in held.items() if wanted <= own or own <= wanted or not has_text]
    if len(same) > 1:
        raise InvalidInput(
            f"The tasks name no model, and could be those of {some_of(sorted(same))}. Pass --model."
        )
    if same:
        for row in rows:
            row.model = same[0]
    if same and same != [UNKNOWN_MODEL]:
        return f"The tasks name no model, and their responses are those of `{same[0]}`."
    return f"The tasks name no model, so theirs is called `{UNKNOWN_MODEL}`."
