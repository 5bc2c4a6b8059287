"""An item's past, and the way back to any point of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil
from typing import Any

from sqlalchemy import case
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, held_roles, require_member, require_person
from core.errors import Conflict, InvalidInput, NotFound
from core.items.changes import Difference, differences
from core.items.content import Content
from core.items.lineage import LineageView, lineage_of, standing_variants
from core.items.listing import revision_contents
from core.items.retiring import statuses_before_retiring
from core.items.revisions import Authorship
from core.items.submissions import Submission, find_submission
from core.items.writing import write_edit
from core.projects import get_project
from core.releases.carried import CAME_IN
from core.review.eligibility import possible_reviewers
from core.review.feedback import Feedback, feedback_on
from core.review.recalls import Recalled, recalls_of
from core.workspace import Workspace
from db.enums import ItemStatus, RevisionKind, Role
from db.queries import columns
from db.tables import (
    Cell,
    Item,
    Person,
    Provenance,
    Release,
    ReleasedRevision,
    Retirement,
    Review,
    Revision,
    Run,
    Withdrawal,
)

PAGE_SIZE = 20


@dataclass(frozen=True)
class Edit:
    """Revisions that were made together. In a triplet, only the items that changed have one."""

    number: int
    at: datetime
    # None for a command, or the demo.
    person: str | None
    credit: Authorship
    # For each item, the revision that it stood at afterwards.
    revision_ids: tuple[int, ...]
    revision_numbers: tuple[int, ...]


@dataclass(frozen=True)
class HistoryChange:
    edit: Edit
    contents: tuple[Content, ...]
    # From the edit before. The first has none.
    differences: list[Difference]


@dataclass(frozen=True)
class Retiring:
    at: datetime
    person: str | None
    brought_back: bool
    reason: str


@dataclass(frozen=True)
class Use:
    """A run that asked the item, or a release that holds it."""

    name: str
    at: datetime
    # For each item, the numbers of the revisions that were used.
    revision_numbers: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class History:
    submission: Submission
    origin: str | None
    # For a bronze item.
    lineage: LineageView | None
    # For an item from a release: what that said of how it was made.
    provenance: dict[str, Any] | None
    # How many bronze items were varied from it, without the retired.
    variants: int
    # All of them, the oldest first.
    edits: list[Edit]
    # In the present round.
    review_count: int
    possible_reviewers: int
    runs: list[Use]
    releases: list[Use]
    # One page, the newest first.
    events: list[HistoryChange | Feedback | Retiring | Recalled]
    page: int
    page_count: int


def item_history(
    workspace: Workspace, actor: Actor, project_id: int, public_id: str, *, page: int = 1
) -> History:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        submission = find_submission(db, actor, project_id, public_id)
        edits = _edits(db, submission)
        unretired = _unretired(db, submission)
        events: list[Edit | Feedback | Retiring | Recalled] = [*edits, *feedback_on(db, unretired)]
        events += _retirings(db, submission)
        events += _recalls(db, actor, submission, unretired)
        events.sort(key=lambda event: event.given_at if isinstance(event, Feedback) else event.at)
        page_count = ceil(len(events) / PAGE_SIZE)
        page = min(max(page, 1), page_count)
        shown = events[::-1][(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        asked = _used(Run.name, Run.created_at).join(Cell).join(Run)
        withdrawn = col(Release.id).in_(select(Withdrawal.release_id))
        version = Release.version + case((withdrawn, " (withdrawn)"), else_="")
        held = _used(version, Release.created_at).join(ReleasedRevision).join(Release)
        # An item from a log has one too, for its family alone.
        came_in = any(edit.credit.note.startswith(CAME_IN) for edit in edits)
        provenance = db.get(Provenance, submission.item_ids[0]) if came_in else None
        return History(
            submission=submission,
            origin=db.get_one(Item, submission.item_ids[0]).origin,
            lineage=lineage_of(db, project_id, submission),
            provenance=provenance.model_dump() if provenance else None,
            variants=len(standing_variants(db, submission.item_ids)),
            edits=edits,
            review_count=_review_count(db, submission),
            possible_reviewers=possible_reviewers(db, get_project(db, project_id), submission),
            runs=_uses(db, submission, asked),
            releases=_uses(db, submission, held),
            events=[_change(db, edits, e) if isinstance(e, Edit) else e for e in shown],
            page=page,
            page_count=page_count,
        )


def go_back(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    public_id: str,
    number: int,
    *,
    seen: Sequence[int],
    attested_no_ai: bool,
) -> Submission:
    """Edits it to read as it did after the edit `number`. `seen` are the revisions last shown."""
    with workspace.transaction() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        get_project(db, project_id, lock=True)
        current = find_submission(db, actor, project_id, public_id)
        if tuple(seen) != current.revision_ids:
            raise Conflict(
                "Someone changed this item while you were looking at it, so nothing was saved. "
                "Read its history again first."
            )
        edit = next((edit for edit in _edits(db, current) if edit.number == number), None)
        if edit is None:
            raise NotFound(f"This item has no revision {number}. Choose one from its history.")
        contents = _contents(db, edit)
        if not all(content.prompt for content in contents):
            raise InvalidInput(f"Revision {number} had no prompt. Choose a later one.")
        note = f"Went back to {'revision' if len(contents) == 1 else 'edit'} {number}"
        credit = Authorship(RevisionKind.WRITTEN, author_id, attested_no_ai, note)
        return write_edit(db, project_id, current, contents, credit)


def _edits(db: Session, submission: Submission) -> list[Edit]:
    names = ("id", "item_id", "number", "created_at", "kind", "author_id", "attested_no_ai", "note")
    query = (
        columns(person=Person.name, **{name: getattr(Revision, name) for name in names})
        .select_from(Revision)
        .outerjoin(Person)
        .where(col(Revision.item_id).in_(submission.item_ids))
        .order_by(Revision.id)
    )
    rows = db.exec(query).all()
    # An item from a release starts at the revision that the release had.
    firsts = {row.item_id: row for row in reversed(rows)}
    groups = [[row for row in rows if row is firsts[row.item_id]]]
    for row in rows:
        if row is not firsts[row.item_id]:
            if not _made_with(groups[-1], row):
                groups.append([])
            groups[-1].append(row)
    edits = []
    latest: dict[int, Any] = {}
    for number, group in enumerate(groups, start=1):
        latest.update((row.item_id, row) for row in group)
        stood = [latest[item_id] for item_id in submission.item_ids]
        ids, numbers = tuple(row.id for row in stood), tuple(row.number for row in stood)
        first = group[0]
        edits.append(Edit(number, first.created_at, first.person, _authorship(first), ids, numbers))
    return edits


def _authorship(row: Any) -> Authorship:
    return Authorship(row.kind, row.author_id, row.attested_no_ai, row.note)


def _made_with(group: list[Any], row: Any) -> bool:
    # A coarse clock can give two edits the same moment.
    is_repeat = any(row.item_id == other.item_id for other in group)
    return row.created_at == group[-1].created_at and not is_repeat


def _contents(db: Session, edit: Edit) -> tuple[Content, ...]:
    found = revision_contents(db, edit.revision_ids)
    return tuple(found[revision_id] for revision_id in edit.revision_ids)


def _change(db: Session, edits: list[Edit], edit: Edit) -> HistoryChange:
    after = _contents(db, edit)
    before = _contents(db, edits[edit.number - 2]) if edit.number > 1 else after
    return HistoryChange(edit, after, differences(before, after))


def _unretired(db: Session, submission: Submission) -> Submission:
    """A round that was open when it was retired may yet go on, so it stays unseen."""
    if submission.status is not ItemStatus.RETIRED:
        return submission
    earlier = statuses_before_retiring(db, submission.item_ids)
    return Submission(
        tuple(replace(item, status=earlier[item.item_id]) for item in submission.items)
    )


def _recalls(
    db: Session, actor: Actor, submission: Submission, unretired: Submission
) -> list[Recalled]:
    # What waits for a reviewer's tier does not open for them at all, unless it is retired.
    is_paused = unretired.status is ItemStatus.IN_REVIEW and submission.status is ItemStatus.RETIRED
    recalls, roles = recalls_of(db, submission), held_roles(db, actor)
    if is_paused and Role.REVIEWER in roles and Role.LEAD not in roles:
        return [replace(recall, reason="") for recall in recalls]
    return recalls


def _retirings(db: Session, submission: Submission) -> list[Retiring]:
    # A triplet's three are retired together, so one speaks for all.
    query = select(Retirement, Person.name).outerjoin(Person).order_by(col(Retirement.id))
    return [
        Retiring(row.created_at, name, row.new_status is not ItemStatus.RETIRED, row.reason)
        for row, name in db.exec(query.where(Retirement.item_id == submission.item_ids[0]))
    ]


def _review_count(db: Session, submission: Submission) -> int:
    query = select(func.count()).select_from(Review).join(Revision).where(~col(Review.settles))
    own = query.where(Revision.item_id == submission.item_ids[0], Review.round == submission.round)
    return db.exec(own).one()


def _used(name: Any, at: Any) -> Any:
    named = columns(name=name, at=at, item_id=Revision.item_id, number=Revision.number)
    return named.select_from(Revision).distinct()


def _uses(db: Session, submission: Submission, used: Any) -> list[Use]:
    """The newest first."""
    numbers: defaultdict[tuple[datetime, str], defaultdict[int, list[int]]]
    numbers = defaultdict(lambda: defaultdict(list))
    for row in db.exec(used.where(col(Revision.item_id).in_(submission.item_ids))):
        numbers[row.at, row.name][row.item_id].append(row.number)
    return [
        Use(name, at, tuple(tuple(sorted(numbers[at, name][id_])) for id_ in submission.item_ids))
        for at, name in sorted(numbers, reverse=True)
    ]
