"""How an erasure and its preview are printed."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from core.phrases import count_of, moment

if TYPE_CHECKING:
    from core.erasure.preview import Preview
    from core.erasure.records import ErasureView, Extent, Occurrence


def extent_as_json(extent: "Extent") -> dict[str, Any]:
    def listed(parts: list[Any], *names: str) -> list[dict[str, Any]]:
        return [
            {"project": extent.project_of(part)} | {name: getattr(part, name) for name in names}
            for part in parts
        ]

    return {
        "rows": extent.rows,
        "places": listed(extent.places, "table", "columns", "rows"),
        "withdrawn": listed(extent.releases, "version"),
        "notes": listed(extent.notes, "text"),
        "copies": listed(extent.copies, "kind", "where", "advice"),
    }


def erasure_as_json(erasure: "ErasureView") -> dict[str, Any]:
    about = {"id": erasure.id, "at": erasure.at.isoformat(), "by": erasure.by}
    about |= {"reason": erasure.reason, "compacted": erasure.compacted}
    return about | extent_as_json(erasure.extent)


def preview_lines(preview: "Preview") -> Iterator[str]:
    extent = preview.shown
    if not extent.rows:
        yield "The text is nowhere in the workspace that it could be erased from."
        yield from (note.text for note in extent.notes)
        return
    yield f"The text is in {count_of(extent.rows, 'row')}:"
    yield from _extent_lines(extent, "Releases that would be withdrawn", preview.example)
    if preview.doubt:
        yield preview.doubt


def erasure_lines(erasure: "ErasureView") -> Iterator[str]:
    by = erasure.by or "a command"
    yield f"Erasure {erasure.id}, on {moment(erasure.at)}, by {by}: {erasure.reason}"
    yield f"Erased from {count_of(erasure.extent.rows, 'row')}:"
    yield from _extent_lines(erasure.extent, "Releases withdrawn", lambda _: "")
    if not erasure.compacted:
        yield "The database's files still hold it. Run `demur erasures compact`."


def _extent_lines(
    extent: "Extent", withdrawn: str, example: Callable[["Occurrence"], str]
) -> Iterator[str]:
    for place in extent.places:
        yield f"  {extent.in_project(place, place.title)}: {place.rows:,} ({place.fields})"
        if example(place):
            yield f"    will read: {example(place)}"
    versions = [extent.in_project(each, each.version) for each in extent.releases]
    yield f"{withdrawn}: {', '.join(versions) or 'none'}."
    yield from (extent.in_project(note, note.text) for note in extent.notes)
    yield "Copies that Demur cannot reach:"
    for (title, advice), copies in extent.copies_by_kind.items():
        yield f"  {title}. {advice}"
        yield from (f"    {where}" for where in copies)
