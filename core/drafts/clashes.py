"""Two versions of one draft or item, laid out for a person to choose between."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from core.accounts.actor import Actor
from core.drafts.stored import DraftView
from core.errors import InvalidInput
from core.items.changes import Difference, differences, merged
from core.items.content import Content
from core.items.listing import revision_contents
from core.items.submissions import Submission
from db.tables import Person, Revision


@dataclass(frozen=True)
class Clash:
    message: str
    # What the draft becomes with either choice.
    mine: DraftView
    theirs: DraftView
    # From theirs to mine.
    differences: list[Difference]


def _clash(message: str, mine: DraftView, theirs: DraftView) -> Clash:
    return Clash(message, mine, theirs, differences(theirs.contents, mine.contents))


def clash_of_tabs(
    mine: DraftView, earlier: Sequence[Content], stored: DraftView | None, edited: Submission | None
) -> Clash:
    if stored:
        if len(earlier) == len(mine.contents) == len(stored.contents):
            mine = replace(
                mine, contents=tuple(map(merged, earlier, mine.contents, stored.contents))
            )
        message = "This draft was changed in another tab or window."
        return _clash(message, replace(mine, stamp=stored.stamp), stored)
    theirs = DraftView(mine.key, (Content(),))
    if edited:
        theirs = DraftView(mine.key, edited.contents, edited.revision_ids)
    message = "This draft has already been submitted or discarded, perhaps in another tab."
    return _clash(message, replace(mine, stamp=""), theirs)


def clash_with_item(
    db: Session, actor: Actor, mine: DraftView, edited: Submission | None
) -> Clash | None:
    """If the item has a revision that the draft did not start from."""
    if edited is None or mine.base == edited.revision_ids:
        return None
    earlier = revision_contents(db, mine.base)
    sides = zip(mine.base, mine.contents, edited.contents, strict=True)
    together = tuple(merged(earlier[base], own, other) for base, own, other in sides)
    theirs = replace(mine, contents=edited.contents, base=edited.revision_ids)
    newer = select(Person.name).join(Revision).where(col(Revision.id).in_(edited.revision_ids))
    names = sorted(set(db.exec(newer.where(col(Revision.id).not_in(mine.base)))))
    message = f"{' and '.join(names) or 'An import'} changed this item while you were editing it."
    if names == [actor.name]:
        message = "You changed this item elsewhere after you began this draft."
    return _clash(message, replace(theirs, contents=together), theirs)


def check_base(db: Session, draft: DraftView, edited: Submission | None) -> None:
    """The browser says which revisions it started from, and they must be this item's."""
    items = select(Revision.id, Revision.item_id).where(col(Revision.id).in_(draft.base))
    item_of = dict(db.exec(items).all())
    wanted = edited.item_ids if edited else ()
    same_shape = edited is None or len(draft.contents) == len(wanted)
    if tuple(map(item_of.get, draft.base)) != wanted or not same_shape:
        raise InvalidInput("This draft does not belong to the item. Reload the page.")
