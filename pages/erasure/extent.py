"""Where a text is or was, and the copies that are out of reach."""

from collections.abc import Callable

from core.erasure.records import Extent, Occurrence
from pages.widgets.text import notice, prose, table


def show_extent(
    extent: Extent, withdrawn: str, example: Callable[[Occurrence], str] | None = None
) -> None:
    table(
        ["Where", "How many", "In their", *(["One will read"] if example else [])],
        (
            [extent.in_project(each, each.title), f"{each.rows:,}", each.fields]
            + ([example(each)] if example else [])
            for each in extent.places
        ),
    )
    if versions := [extent.in_project(each, each.version) for each in extent.releases]:
        notice("warning", f"{withdrawn}: {', '.join(versions)}.")
    else:
        prose(f"{withdrawn}: none.")
    for note in extent.notes:
        prose(extent.in_project(note, note.text))
    table(
        ["Copies that Demur cannot reach", "Which", "What to do"],
        (
            [title, "; ".join(copies), advice]
            for (title, advice), copies in extent.copies_by_kind.items()
        ),
    )
