"""Giving a tier, reviewing, and settling a split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.audit.log import record
from core.errors import Conflict, InvalidInput, NotAllowed
from core.items.changes import changed_fields
from core.items.content import MAX_TEXT_LENGTH, Content, contents_as_json, tidy
from core.items.revisions import update_items
from core.items.submissions import Submission, item_meets, submission_of
from core.items.writing import edits_to
from core.projects import ProjectView, get_project
from core.review.eligibility import reviewable_by, writers_of
from core.review.feedback import SCALE, SCORES
from core.review.queue import latest_called
from core.review.steps import tiers_given
from core.review.tally import STATUS_AFTER, tally
from core.workspace import Workspace
from db.enums import Action, Decision, ItemStatus, Role, Tier
from db.tables import CURRENT_REVISION, Item, Review, Revision, TierCall

_MOVED_ON = "This was changed or decided while you were looking at it, so nothing was saved."


@dataclass(frozen=True)
class GivenReview:
    decision: Decision
    scores: Mapping[str, int] = field(default_factory=dict)
    reason: str = ""
    # The whole submission, as the reviewer would have it.
    suggestion: Sequence[Content] = ()
    # Of the suggestion, since its words may become gold.
    attested_no_ai: bool = False


def give_tier(workspace: Workspace, actor: Actor, project_id: int, token: str, tier: Tier) -> None:
    """It cannot be changed, since the next screen may show the author's."""
    with workspace.transaction() as db:
        reviewer_id = require_person(db, actor, project_id, Role.REVIEWER)
        project = get_project(db, project_id, lock=True)
        query = select(Item, Revision.id).join(Revision, CURRENT_REVISION)
        found = db.exec(query.where(Revision.token == token, Item.project_id == project_id)).first()
        if found is None or not item_meets(db, found[0].id, reviewable_by(project, reviewer_id)):
            raise Conflict(_MOVED_ON)
        item, revision_id = found
        submission = submission_of(db, item.id)
        if reviewer_id in writers_of(db, submission):
            raise NotAllowed("You know the tier of your own work, so you are not asked for it.")
        given = tiers_given(db, submission, reviewer_id)
        if item.id in given:
            raise Conflict("You have already given this prompt a tier.")
        last = latest_called(db, project_id, reviewer_id, limit=1)
        db.add(
            TierCall(
                item_id=item.id,
                round=item.round,
                revision_id=revision_id,
                reviewer_id=reviewer_id,
                tier=tier,
                crowded=bool(given) and last == [item.triplet_id],
            )
        )


def review(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    revision_ids: Sequence[int],
    verdict: GivenReview,
) -> ItemStatus:
    """Gives the status that results."""
    with workspace.transaction() as db:
        reviewer_id = require_person(db, actor, project_id, Role.REVIEWER)
        project = get_project(db, project_id, lock=True)
        submission = _as_seen(db, project, revision_ids, ItemStatus.IN_REVIEW)
        own_work = reviewer_id in writers_of(db, submission)
        if own_work and not project.self_review:
            raise NotAllowed("You cannot review your own work. Someone else has to.")
        if not item_meets(db, submission.item_ids[0], reviewable_by(project, reviewer_id)):
            raise Conflict("You have already reviewed this.")
        if not own_work and len(tiers_given(db, submission, reviewer_id)) < len(submission.items):
            raise Conflict("Give each prompt's tier first.")
        missing = [name for name in SCORES if name not in verdict.scores]
        if missing and verdict.decision is Decision.ACCEPT:
            listed = " and ".join(filter(None, [", ".join(missing[:-1]), missing[-1]]))
            raise InvalidInput(f"Score its {listed}, then accept it.")
        _store(db, project, submission, verdict, reviewer_id=reviewer_id, own_work=own_work)
        tally(db, project, col(Item.id).in_(submission.item_ids))
        status = submission_of(db, submission.item_ids[0]).status
        if verdict.decision is Decision.ACCEPT:
            how = "" if status is ItemStatus.ACCEPTED else "One approval, not yet the decision"
            _record_acceptance(db, actor, project_id, submission, how)
        return status


def settle(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    revision_ids: Sequence[int],
    verdict: GivenReview,
) -> ItemStatus:
    with workspace.transaction() as db:
        lead_id = require_person(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id, lock=True)
        submission = _as_seen(db, project, revision_ids, ItemStatus.SPLIT)
        own_work = lead_id in writers_of(db, submission)
        if own_work and verdict.decision is Decision.ACCEPT and not project.self_review:
            raise NotAllowed("You cannot accept your own work. Another lead can.")
        _store(
            db, project, submission, verdict, reviewer_id=lead_id, own_work=own_work, settles=True
        )
        update_items(db, submission.item_ids, status=STATUS_AFTER[verdict.decision])
        if verdict.decision is Decision.ACCEPT:
            _record_acceptance(db, actor, project_id, submission, "It settles a split")
        return STATUS_AFTER[verdict.decision]


def _record_acceptance(
    db: Session, actor: Actor, project_id: int, submission: Submission, how: str
) -> None:
    items = ", ".join(f"{item.id} (revision {item.revision})" for item in submission.items)
    record(db, actor, Action.ACCEPTED, project_id, items, how)


def _as_seen(
    db: Session, project: ProjectView, revision_ids: Sequence[int], status: ItemStatus
) -> Submission:
    seen = select(Item.id).join(Revision).where(col(Revision.id).in_(revision_ids))
    if item_id := db.exec(seen.where(Item.project_id == project.id)).first():
        submission = submission_of(db, item_id)
        if submission.revision_ids == tuple(revision_ids) and submission.status is status:
            return submission
    raise Conflict(_MOVED_ON)


def _store(
    db: Session, project: ProjectView, submission: Submission, verdict: GivenReview, **who: Any
) -> None:
    suggestions = _suggestions(db, project, submission, verdict)
    reason = verdict.reason.strip()
    if verdict.decision is Decision.RETURN and not reason and not suggestions:
        raise InvalidInput("Say what the author should change, or suggest an edit.")
    if verdict.decision is Decision.REJECT and not reason:
        raise InvalidInput("Say why it is rejected.")
    if len(reason) > MAX_TEXT_LENGTH:
        raise InvalidInput(f"The comment is too long. Cut it to {MAX_TEXT_LENGTH:,} characters.")
    if any(
        name not in SCORES or type(score) is not int or score not in SCALE
        for name, score in verdict.scores.items()
    ):
        raise InvalidInput(f"The scores are {', '.join(SCORES)}, each from 1 to {SCALE[-1]}.")
    who.update(verdict.scores)
    db.add_all(
        Review(
            revision_id=item.revision_id,
            round=item.round,
            decision=verdict.decision,
            reason=reason,
            suggestion=suggestions.get(item.item_id),
            **who,
        )
        for item in submission.items
    )


def _suggestions(
    db: Session, project: ProjectView, submission: Submission, verdict: GivenReview
) -> dict[int, dict[str, Any]]:
    """The fields to change, by item id."""
    edits = edits_to(db, project.id, submission, verdict.suggestion) if verdict.suggestion else {}
    if edits and verdict.decision is not Decision.RETURN:
        raise InvalidInput("You have suggested an edit. Ask for changes, or drop the edit.")
    if edits and submission.is_gold and not verdict.attested_no_ai:
        raise InvalidInput("Your edit may become gold. Tick the box if no AI helped with it.")
    return {
        item.item_id: {
            name: contents_as_json([edit])[0][name]
            for name in changed_fields(tidy(item.content), edit)
        }
        for item in submission.items
        if (edit := edits.get(item.item_id))
    }
