"""How many labels an interval of a wanted width would take."""

from bisect import bisect_left
from dataclasses import replace

from numpy.typing import ArrayLike

from core.stats import disagreement
from core.stats.agreement import cohen_kappa
from core.stats.agreement_interval import Precision, precision
from core.stats.estimate import Undefined
from core.stats.ratings import checked, is_rated, rated_clusters
from core.stats.weights import sampling_weights

_MOST = 10**9
_ONE_CLUSTER = Undefined(
    "All the labels are for one prompt, which says nothing of how far prompts differ."
)
_OUT_OF_REACH = Undefined("An interval that narrow would take more than a billion labels.")


def items_needed(
    ratings: ArrayLike,
    width: float,
    *,
    clusters: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
) -> int | Undefined:
    """How many items in all would bring high - low of Cohen's kappa's 95% interval to `width`.

    New items are taken to be drawn as these were, in new clusters of the same sizes. The count is
    of items with both labels, and is the number in hand if the interval is narrow enough already.
    """
    if not width > 0:
        raise ValueError(f"width must be above 0, got {width}")
    kappa = cohen_kappa(ratings, clusters=clusters, probabilities=probabilities)
    if isinstance(kappa, Undefined):
        return kappa
    table = checked(ratings, raters=2)
    rated = is_rated(table)
    groups = rated_clusters(clusters, rated)
    if groups.max() == 0:
        return _ONE_CLUSTER
    fit = disagreement.cohen(table[rated], sampling_weights(probabilities, rated))
    now, items = precision(fit, groups), len(groups)

    def enough(total: int) -> bool:
        low, high = _grown(now, total / items).interval(0.95)
        return high - low <= width

    needed = bisect_left(range(_MOST), True, lo=items, key=enough)
    return needed if needed < _MOST else _OUT_OF_REACH


def _grown(now: Precision, factor: float) -> Precision:
    """The precision to expect of `factor` times as many items.

    The new ones disagree as if the sample had held half a disagreement more. Perfect agreement
    seldom lasts, and a plan that counted on it would ask for too few.
    """
    extra = max(0.0, 1 - now.ratio) * 0.5 * now.step / (now.unseen + 0.5 * now.step)
    ratio = now.ratio + extra * (1 - 1 / factor)
    return replace(now, ratio=ratio, seen=now.seen * factor, unseen=now.unseen * factor)
