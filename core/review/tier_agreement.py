"""Do reviewers, from the prompt alone, give the tier that the author gave?"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.items.predicates import SUBMISSION, holds_for_any, tier_called_by
from core.stats.agreement import confusion_matrix, percent_agreement, weighted_kappa
from core.stats.estimate import Estimate, Undefined
from core.workspace import Workspace
from db.enums import ItemStatus, Role, Tier
from db.queries import columns
from db.tables import Item, Revision, TierCall

_CODES = {tier: code for code, tier in enumerate(Tier)}


@dataclass(frozen=True)
class TierAgreement:
    # Pairs of an author's tier and one reviewer's.
    n: int
    items: int
    reviewers: int
    # Those given straight after another prompt of their triplet.
    crowded: int
    same: float | None
    kappa: Estimate | Undefined
    # A row for each of the author's tiers, and a column for each of the reviewer's.
    confusion: list[list[int]]

    @property
    def most_mixed_up(self) -> tuple[Tier, Tier] | None:
        mixed = {
            (one, other): self.confusion[i][j] + self.confusion[j][i]
            for (one, i), (other, j) in combinations(_CODES.items(), 2)
        }
        return max(mixed, key=mixed.__getitem__) if any(mixed.values()) else None


def tier_agreement(workspace: Workspace, actor: Actor, project_id: int) -> TierAgreement:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.AUTHOR, Role.REVIEWER)
        return tier_agreement_in(db, project_id)


def tier_agreement_in(db: Session, project_id: int) -> TierAgreement:
    """Linear weights, with the interval clustered by submission.

    Only a reviewer's first tier for an item counts: by a later round they have seen the author's.
    """
    first = select(func.min(TierCall.id)).group_by(col(TierCall.item_id), col(TierCall.reviewer_id))
    # A triplet counts once all three are read, or the table would give away the first two.
    unread = holds_for_any(lambda item: ~tier_called_by(col(TierCall.reviewer_id), item))
    is_open = (col(Item.status) == ItemStatus.IN_REVIEW) & (col(TierCall.round) == Item.round)
    query = (
        columns(
            author=Revision.tier,
            reviewer=TierCall.tier,
            submission=SUBMISSION,
            item=Item.id,
            person=TierCall.reviewer_id,
            crowded=TierCall.crowded,
        )
        .select_from(TierCall)
        .join(Revision, col(Revision.id) == TierCall.revision_id)
        .join(Item, col(Item.id) == TierCall.item_id)
        .where(Item.project_id == project_id, col(Revision.tier).is_not(None))
        .where(col(TierCall.id).in_(first.correlate(None)), ~(is_open & unread))
    )
    rows = [(_CODES[author], _CODES[reviewer], *rest) for author, reviewer, *rest in db.exec(query)]
    table = np.array(rows, dtype=np.int64).reshape(-1, 6)
    ratings, (submissions, items, people, crowded) = table[:, :2], table[:, 2:].T
    return TierAgreement(
        n=len(table),
        items=len(np.unique(items)),
        reviewers=len(np.unique(people)),
        crowded=int(crowded.sum()),
        same=percent_agreement(ratings),
        kappa=weighted_kappa(ratings, classes=len(Tier), clusters=submissions),
        confusion=confusion_matrix(ratings, classes=len(Tier)).tolist(),
    )
