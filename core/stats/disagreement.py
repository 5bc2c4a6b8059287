"""Each agreement coefficient in one form: 1 - observed disagreement / chance disagreement.

The coefficients differ only in what they take chance to be, and in how they weigh items. Each is
linearised by the delta method, as in Gwet (2008), so that one interval serves them all. Every
function here takes a table in which each item has two labels or more, and two classes occur,
and the items' sampling weights, which average 1.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.stats.ratings import Floats, Integers, Votes, compact, count_votes


@dataclass(frozen=True)
class Disagreement:
    """Observed over chance disagreement, and what its sampling error depends on."""

    ratio: float
    chance: float
    # To first order, the error in `ratio` is the mean of these, one per item. They sum to zero.
    influence: Floats
    # The pooled class shares, if chance means drawing labels at random. For AC1 it does not.
    shares: Floats | None
    # How many labels were compared, over all items.
    labels: float
    # Each item's sampling weight, which `influence` already holds as a factor.
    weights: Floats
    # Each item's disagreement.
    observed: Floats
    # How far apart each two classes of `shares` are. None if all are 1 apart.
    distances: Floats | None = None

    @property
    def coefficient(self) -> float:
        # Rounding can carry complete disagreement just past -1.
        return max(-1.0, 1 - self.ratio)


def percent(table: Integers, weights: Floats) -> Disagreement:
    """No correction for chance, so the coefficient is the share of pairs that agree."""
    votes = count_votes(table)
    return _linearised(
        observed=votes.disagreement(),
        chance=1.0,
        chance_influence=np.zeros(len(table)),
        shares=None,
        labels=float(votes.labels.sum()),
        weights=weights,
    )


def cohen(table: Integers, weights: Floats) -> Disagreement:
    """Chance is two raters who each draw from their own class shares. No label may be missing."""
    codes = compact(table)
    first, second = codes.T
    first_shares, second_shares = (
        np.bincount(column, weights, codes.max() + 1) / len(codes) for column in (first, second)
    )
    chance = 1 - float(np.sum(first_shares * second_shares))
    against_others = 1 - (second_shares[first] + first_shares[second]) / 2
    return _linearised(
        observed=(first != second).astype(np.float64),
        chance=chance,
        chance_influence=2 * (against_others - chance),
        shares=(first_shares + second_shares) / 2,
        labels=codes.size,
        weights=weights,
    )


def weighted_cohen(table: Integers, weights: Floats, classes: int, power: int) -> Disagreement:
    """As `cohen`, but a disagreement counts as the distance between the codes, to a power."""
    positions = np.arange(classes, dtype=np.float64)
    distances = np.abs(positions[:, None] - positions) ** power
    first, second = table.astype(np.intp).T
    first_shares, second_shares = (
        np.bincount(column, weights, classes) / len(table) for column in (first, second)
    )
    chance = float(first_shares @ distances @ second_shares)
    against_others = ((distances @ second_shares)[first] + (distances @ first_shares)[second]) / 2
    # A small sample often lacks a far class, which would weigh most. So that the interval allows
    # for it, the unused classes share one label. The value does not depend on this.
    pooled = (first_shares + second_shares) / 2
    unused = pooled == 0
    pooled[unused] = 1 / (table.size * max(1, int(unused.sum())))
    fit = _linearised(
        observed=distances[first, second],
        chance=chance,
        chance_influence=2 * (against_others - chance),
        shares=pooled / pooled.sum(),
        labels=table.size,
        weights=weights,
    )
    return replace(fit, distances=distances)


def fleiss(table: Integers, weights: Floats) -> Disagreement:
    """Chance is two draws from the pooled class shares. Every item weighs the same."""
    votes = count_votes(table)
    return _pooled(votes, weights, emphasis=1.0, correction=1.0)


def krippendorff(table: Integers, weights: Floats) -> Disagreement:
    """As `fleiss`, but every label weighs the same, and chance draws without replacement."""
    votes = count_votes(table)
    labels = weights * votes.labels
    # The smallest population that these weights allow: the lightest item stands for itself.
    total = float(labels.sum() / weights.min())
    return _pooled(
        votes, weights, emphasis=votes.labels / labels.mean(), correction=total / (total - 1)
    )


def gwet(table: Integers, weights: Floats, classes: int) -> Disagreement:
    """Chance agreement is at most 1 / classes, and falls to 0 as one class takes over."""
    votes = count_votes(table)
    spread, spread_influence, _ = _pooled_chance(votes, weights)
    return _linearised(
        observed=votes.disagreement(),
        chance=1 - spread / (classes - 1),
        chance_influence=-spread_influence / (classes - 1),
        shares=None,
        labels=float(votes.labels.sum()),
        weights=weights,
    )


def _pooled(
    votes: Votes, weights: Floats, *, emphasis: Floats | float, correction: float
) -> Disagreement:
    chance, chance_influence, shares = _pooled_chance(votes, weights * emphasis)
    return _linearised(
        observed=votes.disagreement(),
        chance=chance * correction,
        chance_influence=chance_influence * correction,
        shares=shares,
        labels=float(votes.labels.sum()),
        weights=weights,
        emphasis=emphasis,
    )


def _pooled_chance(votes: Votes, weights: Floats) -> tuple[float, Floats, Floats]:
    """How often two labels from the pool differ, each item's influence on that, and the pool."""
    shares = votes.class_shares(weights)
    chance = float(np.sum(shares * (1 - shares)))
    return chance, 2 * (votes.item_means(1 - shares) - chance), shares


def _linearised(
    *,
    observed: Floats,
    chance: float,
    chance_influence: Floats,
    shares: Floats | None,
    labels: float,
    weights: Floats,
    emphasis: Floats | float = 1.0,
) -> Disagreement:
    """Apply the quotient rule. `emphasis` is the coefficient's own weight for each item.

    Its product with `weights` must average 1.
    """
    mean = float(np.mean(weights * emphasis * observed))
    ratio = mean / chance
    influence = weights * emphasis * (observed - mean - ratio * chance_influence) / chance
    return Disagreement(ratio, chance, influence, shares, labels, weights, observed)
