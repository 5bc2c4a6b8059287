"""Fit a logistic regression by maximum likelihood, without the patterns it predicts perfectly.

Under separation (Albert and Anderson, 1984) some coefficients have no finite estimate. The others
have the estimates that they get once the perfectly predicted patterns are set aside.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array, diags_array, eye_array, hstack
from scipy.special import expit

from core.stats.codes import Mask
from core.stats.design import Basis, weighted_gram
from core.stats.ratings import Floats

_MOST_STEPS = 60
_SETTLED = 1e-8  # a change in log odds
_LONGEST_STEP = 5.0
_CERTAIN = 25.0  # log odds beyond which a pattern's pull on the fit is lost in rounding


@dataclass(frozen=True)
class Fit:
    kept: Mask  # the patterns that are not perfectly predicted
    basis: Basis
    matrix: csr_array  # the kept patterns, in the columns of the basis
    coefficients: Floats
    settled: bool


def fit_logistic(matrix: csr_array, hits: Floats, misses: Floats) -> Fit | None:
    """Fit each pattern's weighted hits and misses. `matrix` holds zeros and ones.

    None if every pattern is perfectly predicted.
    """
    kept = np.ones(len(hits), dtype=bool)
    while (kept := _without_pure_levels(matrix, hits, misses, kept)).any():
        rows = matrix[kept]
        basis = Basis(rows)
        rows = rows[:, basis.columns]
        coefficients, separated, settled = _newton(rows, hits[kept], misses[kept])
        if not separated.any() and (not settled or np.abs(rows @ coefficients).max() > _CERTAIN):
            separated = separated_patterns(rows, hits[kept], misses[kept])
        if not separated.any():
            return Fit(kept, basis, rows, coefficients, settled)
        kept[np.flatnonzero(kept)[separated]] = False
    return None


def separated_patterns(matrix: csr_array, hits: Floats, misses: Floats) -> Mask:
    """Find every perfectly predicted pattern by linear programming, which is sure but slow."""
    # Imported here because it is slow to load and seldom needed.
    from scipy.optimize import linprog

    side = _side(hits, misses)
    pure, columns = side != 0, matrix.shape[1]
    count = int(pure.sum())
    separated = np.zeros(len(side), dtype=bool)
    if not count:
        return separated
    # Move as many pure patterns as possible a whole unit outwards, and no mixed pattern at all.
    solution = linprog(
        np.concatenate([np.zeros(columns), -np.ones(count)]),
        A_ub=hstack([diags_array(-side[pure]) @ matrix[pure], eye_array(count)]),
        b_ub=np.zeros(count),
        A_eq=hstack([matrix[~pure], csr_array((len(side) - count, count))]),
        b_eq=np.zeros(len(side) - count),
        bounds=[(None, None)] * columns + [(0, 1)] * count,
    )
    if solution.success:
        separated[pure] = solution.x[columns:] > 0.5
    return separated


def _side(hits: Floats, misses: Floats) -> Floats:
    """1 for a pattern of hits only, -1 for one of misses only, and otherwise 0."""
    return np.asarray(np.sign(hits) - np.sign(misses))


def _without_pure_levels(matrix: csr_array, hits: Floats, misses: Floats, kept: Mask) -> Mask:
    """The usual separation, a level with one outcome, takes no fitting to find."""
    while True:
        pure = (matrix.T @ (hits * kept) == 0) | (matrix.T @ (misses * kept) == 0)
        dropped = kept & (matrix @ pure > 0)
        if not dropped.any():
            return kept
        kept = kept & ~dropped


def _newton(matrix: csr_array, hits: Floats, misses: Floats) -> tuple[Floats, Mask, bool]:
    """The coefficients, the patterns that were shown to be separated, and whether it settled."""
    side = _side(hits, misses)
    coefficients, log_odds = np.zeros(matrix.shape[1]), np.zeros(len(hits))
    none = np.zeros(len(hits), dtype=bool)

    def loss(at: Floats) -> float:
        return float(np.sum((hits + misses) * np.logaddexp(0, at) - hits * at))

    lowest = loss(log_odds)
    for _ in range(_MOST_STEPS):
        up, down = expit(log_odds), expit(-log_odds)
        try:
            root = cho_factor(weighted_gram(matrix, (hits + misses) * up * down))
        except np.linalg.LinAlgError:
            break
        step = cho_solve(root, matrix.T @ (hits * down - misses * up))
        change = matrix @ step
        moving = np.abs(change) > _SETTLED
        if not moving.any():
            return coefficients + step, none, True
        # A step that moves only pure patterns, all outwards, can be taken for ever.
        outwards = side * change
        if np.all(outwards[moving] > 0) and outwards.max() > 0.5:
            return coefficients, outwards > 0.1, False
        length = min(1.0, _LONGEST_STEP / np.abs(change).max())
        while (reached := loss(log_odds + length * change)) > lowest * (1 + 1e-9) + 1e-9:
            length /= 2
        coefficients, log_odds = coefficients + length * step, log_odds + length * change
        lowest = reached
    return coefficients, none, False
