"""The design matrix of categorical predictors, with one row for each pattern of their levels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf
from scipy.sparse import csr_array

from core.stats.codes import Indices, Mask, renumber
from core.stats.ratings import Floats, Integers

_NOISE = 1e-9


@dataclass(frozen=True)
class Design:
    """`matrix` has a column for every level of every predictor, the first predictor's first."""

    matrix: csr_array
    pattern: Indices  # of each row of the data


def design_of(predictors: Sequence[Integers]) -> Design:
    columns = [renumber(predictor) for predictor in predictors]
    distinct, pattern = columns[0]
    for levels, places in columns[1:]:
        distinct, pattern = renumber(pattern * len(levels) + places)
    example = np.empty(len(distinct), dtype=np.intp)
    example[pattern] = np.arange(len(pattern))
    offsets = np.cumsum([0, *(len(levels) for levels, _ in columns)])
    ones = (np.column_stack([places[example] for _, places in columns]) + offsets[:-1]).ravel()
    starts = np.arange(0, len(ones) + 1, len(columns))
    matrix = csr_array((np.ones(len(ones)), ones, starts), shape=(len(example), offsets[-1]))
    return Design(matrix, pattern)


def weighted_gram(matrix: csr_array, weights: Floats) -> Floats:
    """X'WX, as a dense matrix."""
    scaled = matrix.copy()
    scaled.data *= np.repeat(weights, np.diff(matrix.indptr))
    return np.asarray((matrix.T @ scaled).toarray())


class Basis:
    """Columns of a matrix that are independent and span the others, by pivoted Cholesky."""

    def __init__(self, matrix: csr_array) -> None:
        gram = weighted_gram(matrix, np.ones(matrix.shape[0]))
        root, pivots, rank, _ = dpstrf(gram, tol=_NOISE * max(1.0, gram.max()))
        self.columns: Indices = pivots[:rank] - 1
        self._others = pivots[rank:] - 1
        self._makeup = solve_triangular(root[:rank, :rank], root[:rank, rank:])

    def determines(self, contrasts: Floats) -> Mask:
        """For each column of `contrasts`, whether it is the same in all equally good fits."""
        gaps = contrasts[self._others] - self._makeup.T @ contrasts[self.columns]
        return np.asarray(np.abs(gaps).max(axis=0, initial=0) < 1e-6)
