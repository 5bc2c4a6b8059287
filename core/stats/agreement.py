"""How far raters agree. Classes have no order, except in `weighted_kappa`.

`ratings` is an integer array, items x raters, of class codes from 0, with `MISSING` for no label.
Items with fewer than two labels add nothing, not even to the class shares. Labels are assumed to
be missing for reasons that have nothing to do with the item.

`clusters` gives each item a code. Items that share one, such as the answers to one prompt, may
depend on each other. Clusters change the interval, never the value.

`probabilities` gives each item's chance of being in the sample. Only their ratios matter. The value
is then that of the population from which the sample was drawn.

A coefficient is `Undefined` with fewer than two items, or when only one class was used. Its
interval is for new items of the same kind, labelled by the same raters: see `agreement_interval`.
"""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats import disagreement
from core.stats.agreement_interval import score_interval, wald_interval
from core.stats.disagreement import Disagreement
from core.stats.estimate import Estimate, Undefined
from core.stats.ratings import MISSING, Floats, Integers, checked, is_rated, rated_clusters
from core.stats.weights import sampling_weights

__all__ = [
    "MISSING",
    "cohen_kappa",
    "confusion_matrix",
    "confusion_shares",
    "fleiss_kappa",
    "gwet_ac1",
    "krippendorff_alpha",
    "many_rater_coefficients",
    "percent_agreement",
    "percent_agreement_estimate",
    "rated_items",
    "weighted_kappa",
]

_POWERS = {"linear": 1, "quadratic": 2}

_NO_ITEMS = Undefined("No item has labels from two raters, so there is nothing to compare.")
_ONE_ITEM = Undefined(
    "Only one item has labels from two raters, which is too few to tell agreement from chance."
)
_ONE_CLASS = Undefined(
    "The raters gave the same label to every item, so their agreement cannot be told from chance."
)


def rated_items(ratings: ArrayLike) -> int:
    """How many items have two labels or more."""
    return int(np.count_nonzero(is_rated(checked(ratings))))


def percent_agreement(
    ratings: ArrayLike, *, probabilities: ArrayLike | None = None
) -> float | None:
    """The mean over items of the share of pairs that agree, from 0 to 1. None with no items."""
    table = checked(ratings)
    rated = is_rated(table)
    weights = sampling_weights(probabilities, rated)
    return (
        max(0.0, disagreement.percent(table[rated], weights).coefficient) if rated.any() else None
    )


def percent_agreement_estimate(
    ratings: ArrayLike, *, clusters: ArrayLike | None = None, probabilities: ArrayLike | None = None
) -> Estimate | Undefined:
    """Percent agreement with its 95% interval. One item, or one class, is enough for it.

    For two raters and a simple random sample, this is Wilson's interval with continuity correction.
    """
    table = checked(ratings)
    rated = is_rated(table)
    groups, weights = rated_clusters(clusters, rated), sampling_weights(probabilities, rated)
    if not rated.any():
        return _NO_ITEMS
    fit = disagreement.percent(table[rated], weights)
    low, high = score_interval(fit, groups, 0.95)
    return Estimate(max(0.0, fit.coefficient), max(0.0, low), high)


def confusion_matrix(ratings: ArrayLike, *, classes: int) -> NDArray[np.intp]:
    """Counts for two raters, classes x classes. Rows are the first rater's labels."""
    table = checked(ratings, raters=2, classes=classes)
    first, second = table[is_rated(table)].astype(np.intp).T
    return np.bincount(first * classes + second, minlength=classes**2).reshape(classes, classes)


def confusion_shares(
    ratings: ArrayLike, *, classes: int, probabilities: ArrayLike | None = None
) -> Floats:
    """`confusion_matrix` as shares of the population. They sum to 1, or are all 0 with no items."""
    table = checked(ratings, raters=2, classes=classes)
    rated = is_rated(table)
    first, second = table[rated].astype(np.intp).T
    totals = np.bincount(
        first * classes + second, sampling_weights(probabilities, rated), classes**2
    )
    return totals.reshape(classes, classes) / max(1, len(first))


def cohen_kappa(
    ratings: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    level: float = 0.95,
) -> Estimate | Undefined:
    """Cohen's (1960) kappa for exactly two raters, each with class shares of their own.

    `asymptotic` is the interval of Fleiss, Cohen and Everitt (1969), or with clusters its sandwich
    form. If one rater never varies, kappa is 0 whatever the other does.
    """
    table = checked(ratings, raters=2)
    return _estimate(disagreement.cohen, table, clusters, probabilities, level, asymptotic=True)


def weighted_kappa(
    ratings: ArrayLike,
    *,
    classes: int,
    weights: Literal["linear", "quadratic"] = "linear",
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    level: float = 0.95,
) -> Estimate | Undefined:
    """Cohen's (1968) weighted kappa, for exactly two raters and ordered classes.

    Codes are positions in the order. A disagreement counts as the distance between them, or its
    square, so a class in between counts even if nobody used it. `asymptotic` is the interval of
    Fleiss, Cohen and Everitt (1969), or with clusters its sandwich form.
    """
    if weights not in _POWERS:
        raise ValueError(f"weights must be linear or quadratic, got {weights!r}")
    table = checked(ratings, raters=2, classes=classes)
    measure = partial(disagreement.weighted_cohen, classes=classes, power=_POWERS[weights])
    return _estimate(measure, table, clusters, probabilities, level, asymptotic=True)


def fleiss_kappa(
    ratings: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    level: float = 0.95,
) -> Estimate | Undefined:
    """Fleiss' (1971) kappa, with class shares pooled over the raters.

    Where the number of labels varies, agreement and class shares are found for each item and then
    averaged, as in Gwet's Handbook of Inter-Rater Reliability (2014).
    """
    return _estimate(disagreement.fleiss, checked(ratings), clusters, probabilities, level)


def krippendorff_alpha(
    ratings: ArrayLike,
    *,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    level: float = 0.95,
) -> Estimate | Undefined:
    """Krippendorff's (2011) alpha for nominal data. An item weighs as much as it has labels."""
    return _estimate(disagreement.krippendorff, checked(ratings), clusters, probabilities, level)


def gwet_ac1(
    ratings: ArrayLike,
    *,
    classes: int,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    level: float = 0.95,
) -> Estimate | Undefined:
    """Gwet's (2008) AC1, which stays near percent agreement when one class is rare.

    `classes` is how many the raters could choose from, used or not, and changes the value. With
    one class in use the formula gives 1, but nothing shows that the raters can tell classes apart,
    so it is undefined like the others.
    """
    table = checked(ratings, classes=classes)
    return _estimate(
        partial(disagreement.gwet, classes=classes), table, clusters, probabilities, level
    )


def many_rater_coefficients(
    ratings: ArrayLike,
    *,
    classes: int,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
) -> dict[str, Estimate | Undefined]:
    """The three that take any number of raters, by name."""
    return {
        "fleiss_kappa": fleiss_kappa(ratings, clusters=clusters, probabilities=probabilities),
        "krippendorff_alpha": krippendorff_alpha(
            ratings, clusters=clusters, probabilities=probabilities
        ),
        "gwet_ac1": gwet_ac1(
            ratings, classes=classes, clusters=clusters, probabilities=probabilities
        ),
    }


def _estimate(
    measure: Callable[[Integers, Floats], Disagreement],
    table: Integers,
    clusters: ArrayLike | None,
    probabilities: ArrayLike | None,
    level: float,
    *,
    asymptotic: bool = False,
) -> Estimate | Undefined:
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, got {level}")
    rated = is_rated(table)
    groups, weights = rated_clusters(clusters, rated), sampling_weights(probabilities, rated)
    if not rated.all():
        table = table[rated]
    if len(table) < 2:
        return _ONE_ITEM if len(table) else _NO_ITEMS
    if np.all((table == table.max()) | (table == MISSING)):
        return _ONE_CLASS
    fit = measure(table, weights)
    low, high = score_interval(fit, groups, level)
    wald = wald_interval(fit, groups, level) if asymptotic else None
    return Estimate(fit.coefficient, low, high, wald)
