"""Finding a text, and all that erasing it would do. Nothing is changed."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from sqlmodel import Session

from core.accounts.actor import Actor, projects_of, require_member, require_role
from core.erasure.aftermath import Aftermath, foresee
from core.erasure.bearing import Bearing, bearing_of
from core.erasure.copies import copies_of
from core.erasure.eraser import Eraser
from core.erasure.notes import Note, items_holding, notes_on
from core.erasure.records import Extent, Occurrence, Withdrawn, project_names
from core.erasure.releases import not_withdrawn, releases_holding
from core.erasure.search import Hit, Search, search
from core.erasure.wanted import SHORTEST_UNASKED, Wanted, length_of, own_words, texts_of
from core.errors import NotAllowed
from core.phrases import count_of
from core.workspace import Workspace
from db.enums import Role
from db.tables import Release

# Beyond either, a text is more likely a common phrase than a mistake.
MOST_ITEMS_UNASKED, MOST_ROWS_UNASKED = 10, 2000


@dataclass(frozen=True)
class Preview:
    extent: Extent
    # Why this may be a slip. It is then erased only if the lead insists.
    doubt: str | None
    items: list[Note]
    # They stay in memory, and are never stored.
    texts: list[str] = field(repr=False)
    found: Search = field(repr=False)

    @property
    def shown(self) -> Extent:
        return replace(self.extent, notes=[*self.items, *self.extent.notes])

    def example(self, place: Occurrence) -> str:
        return self.found.examples.get((place.project_id, place.table), "")


@dataclass(frozen=True)
class Plan:
    preview: Preview
    eraser: Eraser
    bearing: Bearing
    aftermath: Aftermath
    releases: list[Release]


def preview_erasure(workspace: Workspace, actor: Actor, wanted: Wanted) -> Preview:
    """It reads every text of the workspace, and holds nobody up."""
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        if wanted.project_id is not None:
            require_member(db, actor, wanted.project_id, Role.LEAD)
        return plan_erasure(workspace, db, actor, texts_of(db, wanted)).preview


def plan_erasure(
    workspace: Workspace, db: Session, actor: Actor, texts: list[str], earlier: Search | None = None
) -> Plan:
    words = own_words(db)
    eraser = Eraser(texts, words)
    found = search(db, eraser, earlier)
    releases = releases_holding(db, found, eraser)
    if not found.projects <= projects_of(db, actor.person_id):
        raise NotAllowed(
            "The text also occurs in a project of which you are not a member, so nothing was "
            "erased. Ask a lead who is in all of the projects, or whoever can run `demur erase` "
            "on the server."
        )
    bearing, aftermath = bearing_of(db, found), foresee(db, found, eraser)
    notes = list(notes_on(db, found, bearing, aftermath))
    if any(map(eraser.finds, words)):
        notes.append(Note(None, "It stays where it is a label's name or one of Demur's own words."))
    extent = Extent(
        _places(found),
        [Withdrawn(each.project_id, each.version) for each in not_withdrawn(db, releases)],
        notes,
        copies_of(workspace, db, found, bearing, aftermath, releases) if found.rows else [],
        project_names(db, found.projects),
    )
    preview = Preview(extent, _doubt(texts, found, bearing), items_holding(db, found), texts, found)
    return Plan(preview, eraser, bearing, aftermath, releases)


def _places(found: Search) -> list[Occurrence]:
    grouped: defaultdict[tuple[int | None, str], list[Hit]] = defaultdict(list)
    for table, hits in found.hits.items():
        for hit in hits.values():
            grouped[hit.project_id, table].append(hit)
    places = [
        Occurrence(*where, sorted({name for hit in hits for name in hit.columns}), len(hits))
        for where, hits in grouped.items()
    ]
    return sorted(places, key=lambda each: (each.project_id or 0, -each.rows, each.table))


def _doubt(texts: list[str], found: Search, bearing: Bearing) -> str | None:
    if len(bearing.items) > MOST_ITEMS_UNASKED:
        items = count_of(len(bearing.items), "item")
        return f"The text is common: it is in {items}, or in the responses to them."
    if found.rows > MOST_ROWS_UNASKED:
        return f"The text is common: it is in {count_of(found.rows, 'row')}."
    if found.rows and min(map(length_of, texts)) < SHORTEST_UNASKED:
        return "The text is short, and is also erased where it is part of a longer word."
    return None
