"""How well a rater finds each class, with another rater's labels taken as right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.stats.estimate import Estimate, Undefined
from core.stats.rates import share_of
from core.stats.ratings import Floats, Integers, checked, is_rated, rated_clusters
from core.stats.weights import sampling_weights, unseen_weight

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
    scores = []
    for code in range(classes):
        given, actual = rater == code, reference == code
        precision = _confirmed(given, actual, groups, weights) if given.any() else _NEVER_GIVEN
        recall = _confirmed(actual, given, groups, weights) if actual.any() else _NEVER_ACTUAL
        scores.append(ClassScore(precision, recall, int(given.sum()), int(actual.sum())))
    return scores


def _confirmed(
    chosen: NDArray[np.bool_], other: NDArray[np.bool_], clusters: Integers, weights: Floats
) -> Estimate:
    """The share of the chosen items that the other rater chose too."""
    hit = miss = unseen_weight(weights[chosen])
    # A judge's misses lie among the items that it did not choose, which may weigh far more than
    # any chosen item in the sample. That cannot be if `chosen` itself set the weights.
    if not _sets_weights(chosen, weights):
        hit = unseen_weight(weights[other]) if other.any() else hit
        miss = max(miss, unseen_weight(weights[~other])) if not other.all() else miss
    return share_of(
        other[chosen], clusters[chosen], weights[chosen], unseen_hit=hit, unseen_miss=miss
    )


def _sets_weights(chosen: NDArray[np.bool_], weights: Floats) -> bool:
    """Whether the chosen items are whole strata: no other item has the weight of one of them."""
    return not np.isin(weights[~chosen], weights[chosen]).any()
