"""For many embedded texts at once, those of many others that are closest in meaning."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.duplicates.index import Match

CLOSE = 0.8

_PLACES = 4
# How many queries and rows are compared at a time: 16 MB of cosines.
_QUERIES = 1024
_ROWS = 4096

Vectors = NDArray[np.floating[Any]]


def nearest_in_meaning(
    queries: Vectors, among: Vectors, *, before: Sequence[int] | None = None, most: int = 1
) -> list[list[Match]]:
    """As `nearest`, by a cosine of at least CLOSE once it is rounded. Rows have unit length."""
    limits = np.full(len(queries), len(among)) if before is None else np.array(before, np.intp)
    if len(limits) != len(queries):
        raise ValueError(f"before has {len(limits)} rows for {len(queries)} queries")
    most = min(most, len(among))
    if most < 1 or not len(queries):
        return [[] for _ in queries]
    if queries.shape[1] != among.shape[1]:
        raise ValueError(f"Vectors of {queries.shape[1]} and {among.shape[1]} numbers do not match")
    # Cosines are in units of their last place. One just short of CLOSE marks an empty place.
    empty = round(CLOSE * 10**_PLACES) - 1
    scores = np.full((len(queries), most), empty, dtype=np.float32)
    rows = np.zeros((len(queries), most), dtype=np.intp)
    for start in range(0, min(len(among), limits.max()), _ROWS):
        block = _of_length(among[start : start + _ROWS], 10**_PLACES)
        (looking,) = (limits > start).nonzero()
        for first in range(0, len(looking), _QUERIES):
            some = looking[first : first + _QUERIES]
            cosines = _of_length(queries[some], 1) @ block[: limits[some].max() - start].T
            for at in (cosines.max(axis=1) >= scores[some, -1] + 0.5).nonzero()[0]:
                query = some[at]
                _merge(scores[query], rows[query], cosines[at, : limits[query] - start], start)
    return [
        [Match(row, score / 10**_PLACES) for row, score in zip(*each, strict=True) if score > empty]
        for each in zip(rows.tolist(), scores.tolist(), strict=True)
    ]


def _of_length(vectors: Vectors, length: int) -> NDArray[np.float32]:
    """Half precision moves a length in the fourth place, and a copy would then not score 1."""
    exact = vectors.astype(np.float32)
    exact *= length / np.sqrt(np.maximum(np.einsum("ij,ij->i", exact, exact), 1e-12))[:, None]
    return exact


def _merge(
    scores: NDArray[np.float32], rows: NDArray[np.intp], cosines: NDArray[np.float32], start: int
) -> None:
    """Updates one query's best in place. The new rows are higher, so they lose ties."""
    rounded = np.minimum(np.rint(cosines), 10**_PLACES)
    (better,) = (rounded > scores[-1]).nonzero()
    joined = np.concatenate([scores, rounded[better]])
    # Small whole numbers sort in linear time, which matters where thousands are close.
    best = np.argsort(-joined.astype(np.int16), kind="stable")[: len(scores)]
    scores[:], rows[:] = joined[best], np.concatenate([rows, start + better])[best]
