"""One fitted model: weighted features, and the regressions over them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize


@dataclass(frozen=True)
class Model:
    columns: NDArray[np.int32]
    weights: NDArray[np.float32]
    intercepts: NDArray[np.float32]

    def probabilities(self, counts: sparse.csr_matrix) -> NDArray[np.float64]:
        scores = normalize(counts[:, self.columns]) @ self.weights + self.intercepts
        return np.asarray(softmax(scores, axis=1))


def fit(counts: sparse.csr_matrix, labels: NDArray[np.intp], classes: int) -> Model:
    rows_with = counts.getnnz(axis=0)
    columns = np.sort(np.argsort(-rows_with, kind="stable")[: min(30_000, (rows_with > 0).sum())])
    weights = np.zeros((len(columns), classes), np.float32)
    intercepts = np.full(classes, -np.inf, np.float32)
    present = np.unique(labels)
    intercepts[present] = 0
    if len(present) > 1:
        fitted = LogisticRegression(C=30, max_iter=200).fit(normalize(counts[:, columns]), labels)
        scored = present[-len(fitted.intercept_) :]
        weights[:, scored] = fitted.coef_.T
        intercepts[scored] = fitted.intercept_
    return Model(columns.astype(np.int32), weights, intercepts)
