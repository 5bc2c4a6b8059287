"""What a reviewer is shown next."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, held_roles, require_person
from core.items.blindness import seed_waits_for
from core.items.predicates import SUBMISSION, submissions_where, tier_called_by, written_by
from core.items.submissions import first_items, submission_of, with_siblings
from core.projects import ProjectView, get_project
from core.review.eligibility import count_waiting_for, reviewable_by, splits_in
from core.review.spreading import WIDEST_GAP, Waiting, next_position
from core.review.steps import TierStep, WholeStep, whole_step
from core.workspace import Workspace
from db.enums import Role
from db.queries import columns
from db.tables import CURRENT_REVISION, Item, Revision, TierCall
from db.tables.columns import now

# How many submissions have their prompts mixed.
_WINDOW = 12
# How far back to look for work that someone has begun. It only sets the order.
_RECENT_CALLS = 500
# For so long after someone starts on a submission, others are given other work first.
_CLAIM_LASTS = timedelta(minutes=15)


@dataclass(frozen=True)
class Turn:
    step: TierStep | WholeStep | None
    # How many submissions wait for this person, the skipped ones too.
    waiting: int


def next_turn(
    workspace: Workspace, actor: Actor, project_id: int, *, skipped: Collection[str] = ()
) -> Turn:
    """`skipped` holds the tokens of steps that were put off, each with its whole submission."""
    with workspace.read() as db:
        reviewer_id = require_person(db, actor, project_id, Role.REVIEWER)
        project = get_project(db, project_id)
        put_off = submissions_where(Revision.item_id == Item.id, col(Revision.token).in_(skipped))
        wanted = SUBMISSION.not_in(put_off)
        waiting = count_waiting_for(db, project, actor)
        if Role.LEAD in held_roles(db, actor):
            for item_id in first_items(db, splits_in(project), wanted, limit=1):
                split = submission_of(db, item_id)
                return Turn(whole_step(db, project, split, reviewer_id), waiting)
        return Turn(_next_step(db, project, reviewer_id, wanted), waiting)


def _next_step(
    db: Session, project: ProjectView, reviewer_id: int, wanted: ColumnElement[bool]
) -> TierStep | WholeStep | None:
    # A seed comes before its variants, whose review would show its tier.
    mine = reviewable_by(project, reviewer_id) & ~seed_waits_for(reviewer_id)
    window = _window(db, project, reviewer_id, mine & wanted)
    uncalled = {key: [row for row in rows if not row.called] for key, rows in window.items()}
    for key, rows in window.items():
        if not uncalled[key]:
            return whole_step(db, project, submission_of(db, rows[0].id), reviewer_id)
    if not window:
        return None
    latest = latest_called(db, project.id, reviewer_id, limit=3 * _WINDOW)
    queue = [
        Waiting(len(left), _calls_since(key, latest) if len(left) < len(window[key]) else None)
        for key, left in uncalled.items()
    ]
    # Tokens are random, so a triplet's three come in any order.
    chosen = min(list(uncalled.values())[next_position(queue)], key=lambda row: row.token)
    return TierStep(chosen.token, chosen.prompt or "", chosen.choices)


def _calls_since(key: int, latest: Sequence[int]) -> int:
    return latest.index(key) if key in latest else max(len(latest), WIDEST_GAP)


def latest_called(db: Session, project_id: int, reviewer_id: int, *, limit: int) -> list[int]:
    """The submission of each tier that this person gave, the latest first."""
    own = select(SUBMISSION).select_from(TierCall).join(Item)
    own = own.where(TierCall.reviewer_id == reviewer_id, Item.project_id == project_id)
    return list(db.exec(own.order_by(col(TierCall.id).desc()).limit(limit)))


def _window(
    db: Session, project: ProjectView, reviewer_id: int, mine: ColumnElement[bool]
) -> dict[int, list[Any]]:
    """By submission: those that this person has begun, then the oldest that nobody else is on."""
    latest = select(TierCall.item_id).where(TierCall.reviewer_id == reviewer_id)
    latest = latest.order_by(col(TierCall.id).desc()).limit(_RECENT_CALLS)
    recent = col(Item.id).in_(db.exec(latest).all())
    begun = first_items(db, mine, recent, tier_called_by(reviewer_id), limit=_WINDOW)
    last_call = db.exec(select(func.coalesce(func.max(TierCall.id), 0))).one()
    claimed = (
        submissions_where(
            TierCall.id > last_call - _RECENT_CALLS,
            TierCall.item_id == Item.id,
            TierCall.round == Item.round,
            TierCall.reviewer_id != reviewer_id,
            TierCall.created_at > now() - _CLAIM_LASTS,
        )
        .group_by(SUBMISSION)
        .having(func.count(col(TierCall.reviewer_id).distinct()) >= project.approvals_needed)
    )
    fresh = first_items(db, mine, SUBMISSION.not_in(claimed), limit=_WINDOW)
    fresh = fresh or first_items(db, mine, limit=_WINDOW)
    rows = columns(
        id=Item.id,
        submission=SUBMISSION,
        token=Revision.token,
        prompt=Revision.prompt,
        choices=Revision.choices,
        # Whoever wrote an item knows its tier.
        called=tier_called_by(reviewer_id) | written_by(reviewer_id),
    )
    rows = rows.select_from(Item).join(Revision, CURRENT_REVISION).order_by(Item.id)
    window = defaultdict(list)
    for row in db.exec(rows.where(col(Item.id).in_(with_siblings(db, [*begun, *fresh])))):
        window[row.submission].append(row)
    return window
