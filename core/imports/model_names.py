"""Which of the project's models a file's responses belong to."""

from collections import defaultdict
from collections.abc import Sequence

from sqlmodel import Session, select

from core.errors import InvalidInput
from core.imports.response_index import fingerprint, stored_answers
from core.imports.response_rows import ResponseRow
from core.names import folded
from core.phrases import some_of
from db.tables import Model


def settle_models(
    db: Session, project_id: int, rows: Sequence[ResponseRow], *, named_after_file: bool
) -> list[str]:
    """Respells each row's model as the project has it, and gives notes on what was assumed."""
    known = list(db.exec(select(Model.name).where(Model.project_id == project_id)))
    spellings = {folded(name): name for name in known}
    for row in rows:
        if row.model not in known:
            row.model = spellings.setdefault(folded(row.model), row.model)
    if not named_after_file or not rows:
        return []
    if rows[0].model not in known and (same := _model_with(db, project_id, rows, known)):
        for row in rows:
            row.model = same
        return [f"The file names no model, and its responses are those of `{same}`."]
    return [f"The file names no model, so its model is called `{rows[0].model}`."]


def _model_with(
    db: Session, project_id: int, rows: Sequence[ResponseRow], known: list[str]
) -> str | None:
    """The model that already has all of these responses, as when a file was only renamed."""
    wanted = {(row.item.public_id, fingerprint(row.text or "")) for row in rows}
    items = {item for item, _ in wanted}
    held = defaultdict(set)
    for item, model, _, _, text, _ in stored_answers(db, project_id, known):
        if item in items:
            held[model].add((item, fingerprint(text)))
    if rows[0].text is None and held:
        raise InvalidInput(
            "This file has no response text and names no model, so its labels could be for any "
            f"model's responses. The project has: {some_of(sorted(held))}. Pass --model."
        )
    return next((model for model, responses in held.items() if wanted <= responses), None)
