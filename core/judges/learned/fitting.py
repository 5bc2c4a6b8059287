"""Fitting one model to its lessons."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from core.judges.learned.lessons import Lessons
from core.judges.learned.method import METHOD
from core.judges.learned.model import FittedModel, word_matrix

# The score of a class that a fold never saw: very unlikely, and not impossible.
_UNSEEN = -10.0

Scores = tuple[NDArray[np.float64], NDArray[np.float64]]  # Weights and intercepts, by class.


def fit(lessons: Lessons, labels: NDArray[np.intp], refuses: NDArray[np.bool_]) -> FittedModel:
    """`labels` has a code for each lesson, and `refuses` says which codes are refusals."""
    views = lessons.features.views
    room = METHOD.most_weights_per_model // (len(views) * (len(refuses) + 1))
    most = min(room, METHOD.most_ngrams_per_view)
    ngrams = tuple(_common_ngrams(view[~lessons.is_copy], most) for view in views)
    words, signals = word_matrix(lessons.features, ngrams), lessons.features.signals
    matrix = sparse.hstack([words, signals], format="csr")

    weights = np.zeros((matrix.shape[1], len(refuses) + 1))
    intercepts = np.zeros(len(refuses) + 1)
    for side in (refuses, ~refuses):
        rows, codes = side[labels] & ~lessons.is_copy, np.flatnonzero(side)
        found = _regression(matrix[rows], labels[rows], lessons.weights[rows], len(refuses))
        weights[:, codes], intercepts[codes] = found[0][:, codes], found[1][codes]
    if refuses.any():
        found = _refusal_or_not(words, signals, refuses[labels], lessons.weights)
        weights[:, -1], intercepts[-1] = np.diff(found[0])[:, 0], np.diff(found[1])[0]
    return FittedModel(ngrams, weights.astype(np.float16), intercepts)


def _common_ngrams(view: sparse.csr_matrix, most: int) -> NDArray[np.int32]:
    hashes, counts = np.unique(view.indices, return_counts=True)
    usable = max(1, np.count_nonzero(counts >= METHOD.fewest_rows_per_ngram))
    commonest = np.argsort(-counts, kind="stable")[: min(usable, most)]
    return np.sort(hashes[commonest]).astype(np.int32)


def _refusal_or_not(
    words: sparse.csr_matrix,
    signals: NDArray[np.float64],
    refused: NDArray[np.bool_],
    weights: NDArray[np.float64],
) -> Scores:
    """Learns from words and signals together and from each alone, so either can stand in.

    A new model may refuse in a phrase that the markers lack, or in words that no example has.
    """
    marked = signals.any(axis=1)
    hidden = weights * marked * METHOD.words_only_share
    matrix = sparse.bmat([[words, signals], [words[marked], None], [None, signals]], format="csr")
    return _regression(
        matrix,
        np.concatenate([refused, refused[marked], refused]).astype(np.intp),
        np.concatenate([weights - hidden, hidden[marked], weights * METHOD.signals_only_weight]),
        classes=2,
    )


def _regression(
    matrix: sparse.csr_matrix, codes: NDArray[np.intp], weights: NDArray[np.float64], classes: int
) -> Scores:
    present = np.unique(codes)
    slopes, intercepts = np.zeros((matrix.shape[1], classes)), np.full(classes, _UNSEEN)
    intercepts[present] = 0.0
    if len(present) > 1:
        regression = LogisticRegression(C=METHOD.inverse_penalty, max_iter=METHOD.most_iterations)
        with warnings.catch_warnings():
            # Stopping at the limit is part of the method, and few rows per class are allowed.
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            regression.fit(matrix, codes, sample_weight=weights)
        # Of two classes, only the second gets a score.
        scored = present[-len(regression.intercept_) :]
        slopes[:, scored], intercepts[scored] = regression.coef_.T, regression.intercept_
    return slopes, intercepts
