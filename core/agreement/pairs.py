"""Agreement between any two raters, or a rater and the consensus."""

from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.accounts.actor import Actor, require_role
from core.agreement.consensus import Consensus, find_consensus
from core.agreement.ratings import RaterView, Ratings, labels_for_model, load_ratings
from core.labeling.raters import CONSENSUS
from core.models.names import model_ids
from core.stats import agreement
from core.stats.agreement import MISSING
from core.stats.estimate import Estimate, Undefined
from core.workspace import Workspace
from db.enums import Role


@dataclass(frozen=True)
class ConsensusBasis:
    """Among the responses that the rater labelled."""

    adjudicated: int
    single_vote: int
    ties_left_out: int
    own_vote_left_out: bool


@dataclass(frozen=True)
class Pair:
    a: RaterView
    b: RaterView
    n: int
    items: int
    percent_agreement: float | None
    kappa: Estimate | Undefined
    # On refusal or not, by the rubric's strict definition.
    refusal_kappa: Estimate | Undefined
    other_coefficients: dict[str, Estimate | Undefined]
    # How many of the n responses a, then b, calls a refusal.
    refusals: tuple[int, ...]
    labels: tuple[str, ...]
    # Rows are a's labels and columns are b's.
    confusion: list[list[int]]
    basis: ConsensusBasis | None

    def swapped(self) -> "Pair":
        transposed = [list(column) for column in zip(*self.confusion, strict=True)]
        return replace(self, a=self.b, b=self.a, refusals=self.refusals[::-1], confusion=transposed)

    def as_json(self) -> dict[str, Any]:
        return {
            "a": self.a.name,
            "b": self.b.name,
            "a_kind": self.a.kind,
            "b_kind": self.b.kind,
            "n": self.n,
            "items": self.items,
            "percent_agreement": self.percent_agreement,
            "cohen_kappa": self.kappa.as_json(),
            "refusal_kappa": self.refusal_kappa.as_json(),
            **{name: value.as_json() for name, value in self.other_coefficients.items()},
            "a_refusals": self.refusals[0],
            "b_refusals": self.refusals[1],
            "confusion": {"labels": list(self.labels), "counts": self.confusion},
            "consensus": asdict(self.basis) if self.basis else None,
        }


def agreement_pairs(
    workspace: Workspace, actor: Actor, project_id: int, *, model: str | None = None
) -> list[Pair]:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        among = True if model is None else labels_for_model(db, project_id, model)
        return pairs_in(load_ratings(db, project_id, among))


def model_names(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        return list(model_ids(db, project_id))


def pairs_in(ratings: Ratings) -> list[Pair]:
    """Every two that share a response. Judges against the consensus come first."""
    columns = range(len(ratings.raters))
    between = [
        _compare(ratings, a, ratings.raters[b], ratings.codes[:, b])
        for a, b in combinations(columns, 2)
    ]
    against = [against_consensus(ratings, column) for column in columns]
    pairs = [pair for pair in against + between if pair is not None]
    return sorted(pairs, key=lambda pair: (_interest(pair), pair.a.name, pair.b.name))


def _interest(pair: Pair) -> int:
    if pair.basis:
        return 2 if pair.a.votes else 0
    return 1 if pair.a.votes and pair.b.votes else 3


def against_consensus(ratings: Ratings, column: int) -> Pair | None:
    # A person would agree with a consensus that their own vote had made.
    voters = [i for i, rater in enumerate(ratings.raters) if rater.votes and i != column]
    consensus = find_consensus(
        ratings.codes[:, voters], ratings.adjudications, len(ratings.rubric.labels)
    )
    view = RaterView(CONSENSUS, ratings.consensus_kind)
    return _compare(ratings, column, view, consensus.codes, _basis(ratings, column, consensus))


def _basis(ratings: Ratings, column: int, consensus: Consensus) -> ConsensusBasis:
    labelled = ratings.codes[:, column] != MISSING
    return ConsensusBasis(
        adjudicated=int(consensus.adjudicated[labelled].sum()),
        single_vote=int(consensus.single_vote[labelled].sum()),
        ties_left_out=int(consensus.tied[labelled].sum()),
        own_vote_left_out=ratings.raters[column].votes,
    )


def _compare(
    ratings: Ratings,
    column: int,
    other: RaterView,
    other_codes: NDArray[np.int64],
    basis: ConsensusBasis | None = None,
) -> Pair | None:
    both = np.column_stack([ratings.codes[:, column], other_codes])
    shared = (both != MISSING).all(axis=1)
    if not shared.any() and not (basis and basis.ties_left_out):
        return None
    both, item_ids = both[shared], ratings.item_ids[shared]
    items = len(np.unique(item_ids))
    clusters = item_ids if items < len(both) else None
    labels = ratings.rubric.label_names
    is_refusal = np.array([name in ratings.rubric.strict_refusals for name in labels], np.int64)
    return Pair(
        a=ratings.raters[column],
        b=other,
        n=len(both),
        items=items,
        percent_agreement=agreement.percent_agreement(both),
        kappa=agreement.cohen_kappa(both, clusters=clusters),
        refusal_kappa=agreement.cohen_kappa(is_refusal[both], clusters=clusters),
        other_coefficients=agreement.many_rater_coefficients(
            both, classes=len(labels), clusters=clusters
        ),
        refusals=tuple(is_refusal[both].sum(axis=0).tolist()),
        labels=labels,
        confusion=agreement.confusion_matrix(both, classes=len(labels)).tolist(),
        basis=basis,
    )
