"""Matching a file's rows with the project's responses, so that labels join the right one."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlmodel import Session, col

from core.imports.problems import Problems
from core.imports.response_rows import ResponseRow
from core.models.names import model_ids
from core.phrases import excerpt
from core.readers.cells import clean
from core.runs.responses import join_subjects
from db.enums import Outcome
from db.queries import columns
from db.tables import Cell, Item, Model, Response, Revision, Run


@dataclass(slots=True)
class _Stored:
    id: int
    repeat: int
    # Of the text, to keep a large project's responses out of memory.
    fingerprint: int
    # Of the prompt that it answered, if that is known.
    asked: int | None
    claimed: bool = False


def fingerprint(text: str) -> int:
    # Saving a file again in a spreadsheet may trim its cells, and change their line breaks.
    return hash(clean(text).strip())


def stored_answers(
    db: Session, project_id: int, models: Collection[str]
) -> Iterable[tuple[str, str, int, int, str, str | None]]:
    query = columns(
        item=Item.public_id,
        model=Model.name,
        id=Response.id,
        repeat=Cell.repeat,
        text=Response.text,
        prompt=Revision.prompt,
    )
    known = model_ids(db, project_id).items()
    query = join_subjects(query.select_from(Response)).where(
        Run.project_id == project_id,
        col(Cell.model_id).in_([id_ for name, id_ in known if name in models]),
        Response.outcome != Outcome.FAILED,
    )
    yield from db.exec(query.order_by(Response.id).execution_options(yield_per=2000))


class ResponseIndex:
    """A response is known by its item, prompt, model and text, and any repeat in the file."""

    def __init__(
        self, db: Session, project_id: int, models: Collection[str], problems: Problems
    ) -> None:
        self._problems = problems
        self._stored: defaultdict[tuple[str, str], list[_Stored]] = defaultdict(list)
        self._next_repeat: dict[tuple[str, str], int] = {}
        self._with_text: set[str] = set()
        for item, model, id_, repeat, text, prompt in stored_answers(db, project_id, models):
            if text:
                self._with_text.add(model)
            asked = fingerprint(prompt) if prompt else None
            self._stored[item, model].append(_Stored(id_, repeat, fingerprint(text), asked))
            self._next_repeat[item, model] = max(
                self._next_repeat.get((item, model), 0), repeat + 1
            )

    def claim(self, row: ResponseRow) -> int | None:
        """The id of the stored response that the row describes. No two rows get the same one."""
        wanted = None if row.text is None else fingerprint(row.text)
        asked = fingerprint(row.prompt) if row.prompt else None
        candidates = [
            stored
            for stored in self._stored.get((row.item.public_id, row.model), ())
            if row.repeat in (None, stored.repeat) and wanted in (None, stored.fingerprint)
            if asked is None or stored.asked in (None, asked)
        ]
        if row.text is None and len({stored.fingerprint for stored in candidates}) > 1:
            self._problems.add(
                row.number,
                f"the project has several responses of `{excerpt(row.model)}` to this item.",
                "Add a column of response text or of repeats, to say which one the labels are for.",
            )
        found = next((stored for stored in candidates if not stored.claimed), None)
        if found is None:
            if row.text is None and row.model in self._with_text:
                self._problems.add(
                    row.number,
                    f"no response of `{excerpt(row.model)}` to this item is left to label.",
                    "Check the ids, or add a column with the responses' text.",
                )
            return None
        found.claimed = True
        return found.id

    def repeat_for_new(self, row: ResponseRow) -> int:
        if row.repeat is not None:
            return row.repeat
        key = (row.item.public_id, row.model)
        repeat = self._next_repeat.get(key, 0)
        self._next_repeat[key] = repeat + 1
        return repeat
