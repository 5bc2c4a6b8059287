"""A factor's odds ratios from a logistic regression, with cluster-robust 95% intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import exp, log, sqrt
from threading import Lock

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

from core.stats.cluster_errors import Sandwich
from core.stats.codes import Indices, Mask, renumber, row_weights
from core.stats.design import Basis, design_of
from core.stats.estimate import Estimate, Undefined
from core.stats.logistic import fit_logistic
from core.stats.ratings import Floats, Integers

FEWEST_ITEMS = 5
_WIDEST = 10_000  # the ratio of a limit to its estimate
_DEGENERATE = 1e-8  # of the variance that independent rows would give
_POOLS, _POOLS_IN_USE = ThreadpoolController(), Lock()

_NO_REFERENCE = Undefined("The reference level has no responses to compare with.")
_CONFOUNDED = Undefined(
    "This level cannot be told apart from what is being adjusted for (they are confounded). "
    "Adjust for less."
)
_SEPARATED = Undefined(
    "The outcome is perfectly predicted for this level or the reference, for example because it "
    "is always the same there (separation). No finite odds ratio fits."
)
_UNSETTLED = Undefined("The regression did not settle on an answer. Adjust for less.")
_FEW_ITEMS = Undefined(
    f"This level or the reference has fewer than {FEWEST_ITEMS} items, too few to show how much "
    "items differ."
)
_ONLY_MODEL = Undefined("There is only one model, so nothing shows how much models differ.")
_SINGLE_MODEL = Undefined(
    "This level or the reference rests on a single model, so its effect cannot be told apart "
    "from that model's own ways."
)
_NO_SPREAD = Undefined(
    "Every item or model shows exactly the same effect, so the uncertainty cannot be measured."
)
_TOO_WIDE = Undefined(
    f"The data say almost nothing about this odds ratio: it could be over {_WIDEST:,} times "
    "larger or smaller."
)


class Clustering(StrEnum):
    ITEM = "item"
    MODEL = "model"
    MODEL_CORRECTED = "model_small_sample"


@dataclass(frozen=True)
class Effect:
    """`clusters` are those in the fit. `degrees_of_freedom` is None for a normal interval."""

    odds_ratio: Estimate | Undefined
    p_value: float | None
    clusters: int
    degrees_of_freedom: float | None


@dataclass(frozen=True)
class OddsRatios:
    """By level of the factor, with the reference left out."""

    points: dict[int, float | Undefined]
    effects: dict[int, dict[Clustering, Effect]]
    set_aside: int  # rows that are perfectly predicted, and so say nothing


def odds_ratios(
    outcomes: Mask,
    factor: Integers,
    reference: int,
    covariates: Sequence[Integers],
    *,
    items: Integers,
    models: Integers,
    weights: Floats | None = None,
) -> OddsRatios:
    """The odds of the outcome at each level of `factor` over those at `reference`.

    Every array has one entry per row, and all predictors are categorical codes. Intervals are
    Liang and Zeger's (1986), and Bell and McCaffrey's (2002) for `MODEL_CORRECTED`. A level has no
    odds ratio under separation or confounding, and no interval where too few clusters carry it.
    """
    if any(len(each) != len(outcomes) for each in (factor, *covariates, items, models)):
        raise ValueError(f"every array must have one entry per row ({len(outcomes)})")
    weights = np.ones(len(outcomes)) if weights is None else row_weights(weights, len(outcomes))
    # On matrices this small, BLAS threads cost several times what they save. The limit holds for
    # the whole process, so only one caller at a time may set and restore it.
    with _POOLS_IN_USE, _POOLS.limit(limits=1, user_api="blas"):
        hits = np.asarray(outcomes, dtype=bool)
        return _odds_ratios(hits, factor, reference, covariates, items, models, weights)


def _odds_ratios(
    outcomes: Mask,
    factor: Integers,
    reference: int,
    covariates: Sequence[Integers],
    items: Integers,
    models: Integers,
    weights: Floats,
) -> OddsRatios:
    codes, level = renumber(factor)
    others = [code for code in codes.tolist() if code != reference]
    if len(others) == len(codes) or not others:
        return _unanswered(dict.fromkeys(others, _NO_REFERENCE), items, models, set_aside=0)

    design = design_of([level, *covariates])
    contrasts = np.eye(design.matrix.shape[1], len(codes))[:, codes != reference]
    contrasts[np.searchsorted(codes, reference)] = -1
    distinct = Basis(design.matrix).determines(contrasts)
    reasons = {
        code: _SEPARATED if alone else _CONFOUNDED
        for code, alone in zip(others, distinct, strict=True)
    }
    hits, misses = (
        np.asarray(np.bincount(design.pattern, weights * rows), dtype=np.float64)
        for rows in (outcomes, ~outcomes)
    )
    fit = fit_logistic(design.matrix, hits, misses)
    if fit is None:
        return _unanswered(reasons, items, models, set_aside=len(outcomes))

    kept = fit.kept[design.pattern]
    rows = slice(None) if kept.all() else np.flatnonzero(kept)
    level, items, models = level[rows], renumber(items[rows])[1], renumber(models[rows])[1]
    known = np.flatnonzero(fit.basis.determines(contrasts))
    reasons |= {others[place]: _UNSETTLED for place in known}
    result = _unanswered(reasons, items, models, set_aside=int(np.count_nonzero(~kept)))
    if not len(known) or not fit.settled:
        return result

    pattern = (np.cumsum(fit.kept) - 1)[design.pattern[rows]]
    sandwich = Sandwich(fit.matrix, fit.coefficients, pattern, outcomes[rows], weights[rows])
    contrasts = contrasts[fit.basis.columns][:, known]
    log_ratios = fit.coefficients @ contrasts
    fewest_items, fewest_models = (
        _fewest_clusters(level, clusters, codes == reference)[known] for clusters in (items, models)
    )
    spreads = {
        Clustering.ITEM: _by_item(sandwich, contrasts, items, fewest_items),
        **_by_model(sandwich, contrasts, models, fewest_models),
    }
    floors = _DEGENERATE * sandwich.independent(contrasts)
    for column, place in enumerate(known):
        code, log_ratio = others[place], float(log_ratios[column])
        result.points[code] = exp(log_ratio)
        result.effects[code] = {
            clustering: _effect(log_ratio, spreads[clustering][column], floors[column], e.clusters)
            for clustering, e in result.effects[code].items()
        }
    return result


@dataclass(frozen=True)
class _Spread:
    variance: float
    degrees_of_freedom: float | None = None


def _unanswered(
    reasons: dict[int, Undefined], items: Integers, models: Integers, *, set_aside: int
) -> OddsRatios:
    counts = dict.fromkeys(Clustering, len(renumber(models)[0]))
    counts[Clustering.ITEM] = len(renumber(items)[0])
    effects = {
        code: {clustering: Effect(reason, None, n, None) for clustering, n in counts.items()}
        for code, reason in reasons.items()
    }
    return OddsRatios(dict(reasons), effects, set_aside)


def _fewest_clusters(level: Indices, clusters: Indices, is_reference: Mask) -> Indices:
    """For each other level, the number of its clusters or the reference's, whichever is less."""
    span = int(clusters.max()) + 1
    pairs, _ = renumber(level * span + clusters)
    counts = np.bincount(pairs // span, minlength=len(is_reference))
    return np.minimum(counts[~is_reference], counts[is_reference])


def _by_item(
    sandwich: Sandwich, contrasts: Floats, items: Indices, fewest: Indices
) -> list[_Spread | Undefined]:
    if fewest.max() < FEWEST_ITEMS:
        return [_FEW_ITEMS] * len(fewest)
    return [
        _Spread(variance) if count >= FEWEST_ITEMS else _FEW_ITEMS
        for variance, count in zip(sandwich.conventional(contrasts, items), fewest, strict=True)
    ]


def _by_model(
    sandwich: Sandwich, contrasts: Floats, models: Indices, fewest: Indices
) -> dict[Clustering, list[_Spread | Undefined]]:
    reason = _SINGLE_MODEL if models.any() else _ONLY_MODEL
    plain: list[_Spread | Undefined] = [reason] * len(fewest)
    small_sample = plain.copy()
    if fewest.max() > 1:
        variances = sandwich.conventional(contrasts, models)
        corrected = sandwich.corrected(contrasts, models)
        # A model that alone fixes a contrast is fitted exactly, so its error is never seen.
        for column in np.flatnonzero((fewest > 1) & ~corrected.rests_on_one):
            freedom = float(corrected.degrees_of_freedom[column])
            plain[column] = _Spread(variances[column])
            small_sample[column] = _Spread(corrected.variances[column], freedom)
    return {Clustering.MODEL: plain, Clustering.MODEL_CORRECTED: small_sample}


def _effect(log_ratio: float, spread: _Spread | Undefined, floor: float, clusters: int) -> Effect:
    if isinstance(spread, Undefined):
        return Effect(spread, None, clusters, None)
    if spread.variance <= floor:
        return Effect(_NO_SPREAD, None, clusters, None)
    error, freedom = sqrt(spread.variance), spread.degrees_of_freedom
    statistic = -abs(log_ratio) / error
    if freedom is None:
        margin, tail = error * ndtri(0.975), ndtr(statistic)
    else:
        margin, tail = error * stdtrit(freedom, 0.975), stdtr(freedom, statistic)
    if margin > log(_WIDEST):
        return Effect(_TOO_WIDE, float(2 * tail), clusters, freedom)
    estimate = Estimate(exp(log_ratio), exp(log_ratio - margin), exp(log_ratio + margin))
    return Effect(estimate, float(2 * tail), clusters, freedom)
