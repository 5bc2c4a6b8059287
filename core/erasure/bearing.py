"""The items and responses that a search bears on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from core.erasure.search import Search
from db.queries import in_batches
from db.tables import Cell, Response, Revision


def rows_among(db: Session, query: Any, column: Any, ids: Iterable[int]) -> Iterator[Any]:
    for some in in_batches(ids):
        yield from db.exec(query.where(col(column).in_(some))).all()


@dataclass(frozen=True)
class Bearing:
    # The revisions that put the text to a model, and the responses to those.
    asking: list[int]
    answers: list[int]
    # The items that hold it, in a revision or in a response.
    items: set[int]


def bearing_of(db: Session, found: Search) -> Bearing:
    asking = found.ids("revisions", "prompt", "choices")
    answers = rows_among(db, select(Response.id).join(Cell), Cell.revision_id, asking)
    item_of_response = select(Revision.item_id).join(Cell).join(Response).distinct()
    items = {
        *rows_among(db, select(Revision.item_id), Revision.id, found.ids("revisions")),
        *rows_among(db, item_of_response, Response.id, found.ids("responses")),
    }
    return Bearing(asking, sorted(answers), items)
