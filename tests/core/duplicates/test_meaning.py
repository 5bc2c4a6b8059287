import numpy as np
import pytest

from core.duplicates import meaning
from core.duplicates.index import Match
from core.duplicates.meaning import CLOSE, nearest_in_meaning


def unit(vectors):
    vectors = np.array(vectors, dtype=np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize("most", [1, 5, 500])
@pytest.mark.parametrize("seed", range(3))
def test_the_matches_are_those_of_comparing_all_pairs(monkeypatch, seed, most):
    monkeypatch.setattr(meaning, "_QUERIES", 7)
    monkeypatch.setattr(meaning, "_ROWS", 32)
    rng = np.random.default_rng(seed)
    # Signs alone give cosines in eighths, so there are many ties and none depends on rounding.
    flips = rng.choice([1, -1], size=(200, 16), p=[0.93, 0.07])
    queries, among = unit(flips[:60]), unit(flips[40:])
    before = rng.integers(0, 180, len(queries)).tolist()

    wanted = []
    for query, end in zip(queries, before, strict=True):
        every = [Match(row, float(query @ each)) for row, each in enumerate(among[:end])]
        every.sort(key=lambda match: -match.similarity)
        wanted.append([match for match in every[:most] if match.similarity >= CLOSE])

    assert any(wanted)
    assert nearest_in_meaning(queries, among, before=before, most=most) == wanted


def test_the_line_is_at_close():
    among = unit([[cosine, (1 - cosine**2) ** 0.5] for cosine in (CLOSE - 0.0001, CLOSE, 0.9)])

    assert nearest_in_meaning(unit([[1, 0]]), among, most=3) == [[Match(2, 0.9), Match(1, CLOSE)]]


def test_a_copy_scores_one_in_half_precision_too():
    vectors = unit(np.random.default_rng(0).standard_normal((50, 384))).astype(np.float16)

    assert nearest_in_meaning(vectors, vectors) == [[Match(row, 1.0)] for row in range(50)]


def test_nothing_to_search_gives_no_matches():
    one, none = unit([[1, 0]]), np.zeros((0, 0), dtype=np.float32)

    assert nearest_in_meaning(none, one) == []
    assert nearest_in_meaning(one, none) == [[]]
    assert nearest_in_meaning(one, one, before=[0]) == [[]]


def test_vectors_of_two_models_are_not_compared():
    with pytest.raises(ValueError, match="2 and 3 numbers"):
        nearest_in_meaning(unit([[1, 0]]), unit([[1, 0, 0]]))
