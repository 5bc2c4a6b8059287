"""What a lead sets for a project: its rules of review, its guidelines and what its tiers mean.

Each change can say which project the lead had `seen`. A setting that they left as it was then
stays as it is now, and one that someone else has changed meanwhile is a conflict.
"""

from collections.abc import Mapping
from typing import TypeVar

from core.accounts.actor import Actor, require_member
from core.audit.log import record
from core.errors import Conflict, InvalidInput
from core.phrases import count_of
from core.projects import ProjectView, get_project
from core.review.eligibility import reviewers_of
from core.review.tally import tally
from core.workspace import Workspace
from db.enums import Action, Role, Tier
from db.tables import Project
from db.text import storable

MOST_APPROVALS = 5
LONGEST_MEANING = 1_000
LONGEST_GUIDELINES = 20_000

Value = TypeVar("Value")


def set_review_rules(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    *,
    approvals_needed: int,
    self_review: bool,
    seen: ProjectView | None = None,
) -> ProjectView:
    """Items in review that now have enough reviews are decided. Decided items stay as they are."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        now = get_project(db, project_id, lock=True)
        if approvals_needed not in range(1, MOST_APPROVALS + 1):
            raise InvalidInput(f"Ask for 1 to {MOST_APPROVALS} approvals, not {approvals_needed}.")
        seen = seen or now
        row = db.get_one(Project, project_id)
        row.approvals_needed = value_to_keep(
            "the approvals needed", seen.approvals_needed, approvals_needed, now.approvals_needed
        )
        row.self_review = value_to_keep(
            "self-review", seen.self_review, self_review, now.self_review
        )
        db.flush()
        changed = get_project(db, project_id)
        if changed != now:
            own = "allowed" if changed.self_review else "not allowed"
            rules = f"{count_of(changed.approvals_needed, 'approval')} needed, self-review {own}"
            record(db, actor, Action.CHANGED_REVIEW_RULES, project_id, rules)
        tally(db, changed)
        return changed


def set_guidance(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    *,
    guidelines: str,
    tier_meanings: Mapping[Tier, str],
    seen: ProjectView | None = None,
) -> ProjectView:
    """A tier that is left out keeps its meaning, and a blank one gets the default."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        now = get_project(db, project_id, lock=True)
        seen = seen or now
        row = db.get_one(Project, project_id)
        typed = _checked(guidelines, "the guidelines", LONGEST_GUIDELINES)
        row.guidelines = value_to_keep("the guidelines", seen.guidelines, typed, now.guidelines)
        meanings = {tier.value: meaning for tier, meaning in now.tier_meanings.items()}
        for tier, meaning in tier_meanings.items():
            what = f"the meaning of {tier}"
            typed = _checked(" ".join(meaning.split()), what, LONGEST_MEANING)
            meanings[tier] = value_to_keep(
                what, seen.tier_meanings[tier], typed, now.tier_meanings[tier]
            )
        row.tier_meanings = meanings
        db.flush()
        return get_project(db, project_id)


def reviewer_shortage(workspace: Workspace, actor: Actor, project_id: int) -> str | None:
    """A warning, if the project asks for more approvals than some items could ever get."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        project = get_project(db, project_id)
        count = len(reviewers_of(db, project))
    needed = project.approvals_needed
    people = "1 person" if count == 1 else f"{count} people"
    facts = f"Each item needs {count_of(needed, 'approval')}, and {people} can review"
    if needed > count:
        return f"{facts}, so reviews cannot accept any item. Invite reviewers, or ask for fewer."
    if needed == count and not project.self_review:
        return (
            f"{facts}, so what a reviewer or a lead writes cannot get enough. "
            "Invite another reviewer, or allow self-review."
        )
    return None


def _checked(text: str, what: str, longest: int) -> str:
    text = "\n".join(storable(text).splitlines()).strip()
    if len(text) > longest:
        raise InvalidInput(f"Shorten {what} from {len(text):,} characters to {longest:,}.")
    return text


def value_to_keep(what: str, seen: Value, typed: Value, stored: Value) -> Value:
    """For a field that showed `seen`, was sent back as `typed`, and now holds `stored`."""
    if typed == seen:
        return stored
    if stored not in (seen, typed):
        raise Conflict(f"Someone else changed {what} while you were editing. Nothing was saved.")
    return typed
