"""How well a rater finds each class, with another rater's labels taken as right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats.estimate import Estimate, Undefined
from core.stats.rates import share_of
from core.stats.ratings import Floats, Integers, checked, is_rated, rated_clusters
from core.stats.weights import sampling_weights, unseen_weight

Mask = NDArray[np.bool_]

_NEVER_GIVEN = Undefined("The rater never gave this label.")
_NEVER_ACTUAL = Undefined("The reference never gave this label.")


@dataclass(frozen=True)
class ClassScore:
    # Of the items that the rater put in the class, the share that the reference put there too.
    precision: Estimate | Undefined
    # Of the items that the reference put in the class, the share that the rater found.
    recall: Estimate | Undefined
    # Plain counts of the class, by the rater and by the reference, on items that both labelled.
    given: int
    actual: int


def class_scores(
    ratings: ArrayLike,
    *,
    classes: int,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
) -> list[ClassScore]:
    """Precision and recall for each class, with 95% intervals. The columns are rater, reference.

    The arguments are those of `core.stats.agreement`.
    """
    table = checked(ratings, raters=2, classes=classes)
    rated = is_rated(table)
    groups, weights = rated_clusters(clusters, rated), sampling_weights(probabilities, rated)
    rater, reference = table[rated].T
    return [_score(rater == code, reference == code, groups, weights) for code in range(classes)]


def _score(given: Mask, actual: Mask, clusters: Integers, weights: Floats) -> ClassScore:
    """The intervals allow for heavy items of a kind that the sample happens to lack.

    A judge's misses lie among the items that it did not flag, which may weigh far more than any
    item of the class in the sample. So such items may lie anywhere, unless one rater's labels are
    the strata: then that rater's label says what an item weighs.
    """
    hit = false_alarm = miss = unseen_weight(weights) if len(weights) else 1.0
    if _are_strata(given, weights):
        hit = false_alarm = unseen_weight(weights[given])
        miss = unseen_weight(weights[~given])
    elif _are_strata(actual, weights):
        hit = miss = unseen_weight(weights[actual])
        false_alarm = unseen_weight(weights[~actual])

    def confirmed(among: Mask, error: float) -> Estimate:
        both = (given & actual)[among]
        return share_of(both, clusters[among], weights[among], unseen_hit=hit, unseen_miss=error)

    return ClassScore(
        precision=confirmed(given, false_alarm) if given.any() else _NEVER_GIVEN,
        recall=confirmed(actual, miss) if actual.any() else _NEVER_ACTUAL,
        given=int(given.sum()),
        actual=int(actual.sum()),
    )


def _are_strata(chosen: Mask, weights: Floats) -> bool:
    """Whether the chosen items and the others have no weight in common, though weights repeat."""
    inside, outside = np.unique(weights[chosen]), np.unique(weights[~chosen])
    if not len(inside) or not len(outside) or len(inside) + len(outside) > len(weights) / 2:
        return False
    return not np.isin(inside, outside).any()
