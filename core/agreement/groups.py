"""Agreement by model, tier or category: a judge that is good on one can be useless on the next."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.agreement.pairs import Pair
from core.agreement.scales import Scale
from core.agreement.study import Study
from core.agreement.subjects import GroupBy, group_members
from core.stats.estimate import Estimate

# A group with fewer responses is never singled out.
FEWEST_TO_STAND_OUT = 20
MUCH_WORSE = 0.15
# Between two intervals. Without it, some class of some model often stands apart by chance.
# Chosen on `benchmarks.weak_models`, where an even-handed judge is blamed in at most 2% of samples.
_RECALL_MARGIN = 0.05


@dataclass(frozen=True)
class Group:
    # None for responses with no tier, or no category.
    name: str | None
    pair: Pair

    def as_json(self) -> dict[str, Any]:
        pair, shares = self.pair, self.pair.refusal_shares or (None, None)
        return {
            "name": self.name,
            "n": pair.n,
            "percent_agreement": pair.percent_agreement,
            "cohen_kappa": pair.kappa.as_json(),
            "refusal_n": pair.n_on(Scale.STRICT),
            "refusal_kappa": pair.refusal_kappa.as_json(),
            "a_refusal_share": shares[0],
            "b_refusal_share": shares[1],
        }


@dataclass(frozen=True)
class WeakModel:
    name: str
    kappa: Estimate
    n: int
    # On all other models together.
    elsewhere: Estimate


def groups_of(study: Study, pair: Pair, by: GroupBy) -> list[Group]:
    """Those in which the two share a response. Each keeps the weights of the whole sample."""
    with study.workspace.read() as db:
        members = group_members(db, study.project_id, by)
    ratings = pair.ratings
    ids = {
        GroupBy.MODEL: ratings.model_ids,
        GroupBy.TIER: ratings.revision_ids,
        GroupBy.CATEGORY: ratings.item_ids,
    }[by]
    groups = (Group(name, pair.only(np.isin(ids, own))) for name, own in members.items())
    return [group for group in groups if group.pair.n]


def weak_models(pair: Pair, models: list[Group]) -> list[WeakModel]:
    """Those on which agreement is much lower than on the rest, the worst first.

    Among 30 models one is lowest by chance, so a model's interval is widened by their number
    (Bonferroni), and must lie wholly under that of the rest.
    """
    tested = [group for group in models if group.pair.n >= FEWEST_TO_STAND_OUT]
    model_ids, weak = pair.ratings.model_ids, []
    for group in tested if isinstance(pair.kappa, Estimate) else ():
        own = group.pair.kappa
        others = (other.pair.kappa for other in models if other is not group)
        best = max((kappa.value for kappa in others if isinstance(kappa, Estimate)), default=1.0)
        # Pooling models that refuse at different rates raises kappa by itself.
        if not isinstance(own, Estimate) or best - own.value < MUCH_WORSE:
            continue
        rest = pair.only(~np.isin(model_ids, model_ids[group.pair.rows.positions]))
        widened = group.pair.on().cohen_kappa(level=1 - 0.1 / max(2, len(tested)))
        if (
            isinstance(rest.kappa, Estimate)
            and isinstance(widened, Estimate)
            and widened.high < rest.kappa.low
            and rest.kappa.value - own.value >= MUCH_WORSE
            and _finds_less(group.pair, rest)
        ):
            weak.append(WeakModel(group.name or "", own, group.pair.n, rest.kappa))
    return sorted(weak, key=lambda model: model.kappa.value)


def _finds_less(here: Pair, elsewhere: Pair) -> bool:
    """Kappa is low on a model that hardly ever refuses, however good the judge. Recall is not."""
    scores = zip(here.class_scores().values(), elsewhere.class_scores().values(), strict=True)
    return any(
        own.recall.high + _RECALL_MARGIN < other.recall.low
        for own, other in scores
        if isinstance(own.recall, Estimate) and isinstance(other.recall, Estimate)
    )
