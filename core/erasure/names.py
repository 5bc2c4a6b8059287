"""New names for the things whose names hold the text."""

from sqlalchemy import select
from sqlmodel import Session

from core.erasure.eraser import Eraser
from core.erasure.marks import ERASED
from core.erasure.places import Treatment, searched_columns
from core.erasure.rows import rows_with
from core.erasure.search import Search
from core.names import folded
from core.taxonomy.categories import SEPARATOR
from db.tables import Category


def new_names(db: Session, found: Search, eraser: Eraser) -> dict[str, str]:
    """By the old name or category's path. What differed before still differs afterwards."""
    named = {
        table: [name for name, how in columns.items() if how is Treatment.NAMES]
        for table, columns in searched_columns().items()
    }
    old = [
        row[name]
        for table, names in named.items()
        for rows in (rows_with(db, table, list(found.hits.get(table.name, ()))) if names else ())
        for row in rows
        for name in names
        if row[name] and eraser.erase(row[name]) != row[name]
    ]
    paths = [db.get_one(Category, id_).path for id_ in found.ids("categories", "path")]
    if not old and not paths:
        return {}
    taken = {
        folded(name)
        for table, names in named.items()
        for column in (table.c[name] for name in names)
        for name in db.scalars(select(column).where(column.contains(ERASED)))
    }
    renamed: dict[str, str] = {}

    def rename(name: str, wanted: str) -> None:
        new, number = wanted, 1
        while folded(new) in taken:
            number += 1
            new = f"{wanted} {number}"
        taken.add(folded(new))
        renamed[name] = new

    for name in dict.fromkeys(old):
        rename(name, eraser.erase(name))
    for parts in (path.split(SEPARATOR) for path in paths):
        # The text runs from the parent's name into the child's.
        if eraser.finds(SEPARATOR.join(renamed.get(part, part) for part in parts)):
            rename(parts[-1], ERASED)
    return renamed | {
        path: SEPARATOR.join(renamed.get(part, part) for part in path.split(SEPARATOR))
        for path in paths
    }
