"""One fitted model: the n-grams that it knows, and its regressions over them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.preprocessing import normalize

from core.judges.learned.features import Features
from core.judges.learned.method import METHOD


@dataclass(frozen=True)
class FittedModel:
    """It gives a score to each label, and a last one to refusing at all."""

    ngrams: tuple[NDArray[np.int32], ...]  # The hashes that count, for each view.
    weights: NDArray[np.float16]
    intercepts: NDArray[np.float64]

    def probabilities(self, features: Features, refuses: NDArray[np.bool_]) -> NDArray[np.float64]:
        """A column for each label. `refuses` says which of the labels are refusals."""
        words = word_matrix(features, self.ngrams)
        matrix = sparse.hstack([words, features.signals], format="csr")
        scores = matrix @ self.weights.astype(np.float64) + self.intercepts
        refusing = expit(scores[:, -1:]) if refuses.any() else 0.0
        shares = np.zeros((len(scores), len(refuses)))
        for side, chance in ((refuses, refusing), (~refuses, 1 - refusing)):
            if side.any():
                shares[:, side] = chance * softmax(scores[:, :-1][:, side], axis=1)
        return shares


def word_matrix(features: Features, ngrams: tuple[NDArray[np.int32], ...]) -> sparse.csr_matrix:
    """Each view has the same norm in a long response as in a short one."""
    views = zip(features.views, ngrams, METHOD.view_weights, strict=True)
    parts = [normalize(view[:, known]) * weight for view, known, weight in views]
    return sparse.hstack(parts, format="csr")
