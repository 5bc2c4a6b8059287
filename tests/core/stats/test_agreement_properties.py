"""What must hold for any table, including empty, lopsided and very large ones."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.stats.agreement import (
    MISSING,
    cohen_kappa,
    confusion_matrix,
    fleiss_kappa,
    gwet_ac1,
    krippendorff_alpha,
    percent_agreement,
    rated_items,
)
from core.stats.estimate import Estimate, Undefined

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MANY_RATERS = [fleiss_kappa, krippendorff_alpha, partial(gwet_ac1, classes=4)]
ALL = [cohen_kappa, *MANY_RATERS]
each_coefficient = pytest.mark.parametrize(
    "coefficient", ALL, ids=["cohen", "fleiss", "alpha", "ac1"]
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
MIXED = np.array([[0, 0]] * 20 + [[1, 1]] * 12 + [[2, 2]] * 3 + [[0, 1]] * 4 + [[2, 0]])


@st.composite
def clustered_tables(draw):
    raters = draw(st.sampled_from([2, 2, 3, 5]))
    row = st.lists(st.integers(MISSING, 3), min_size=raters, max_size=raters)
    # Repeating a few rows reaches the lopsided tables that independent rows seldom give.
    rows = draw(st.lists(st.tuples(row, st.integers(1, 30)), min_size=1, max_size=8))
    ratings = np.array([labels for labels, repeats in rows for _ in range(repeats)])
    return ratings, np.arange(len(ratings)) // draw(st.sampled_from([1, 1, 3, 40]))


def coefficients_for(ratings):
    return ALL if ratings.shape[1] == 2 else MANY_RATERS


def assert_same(one, other):
    assert one.as_json() == pytest.approx(other.as_json(), abs=1e-9)


@seeded
@given(clustered_tables())
def test_an_interval_is_open_in_range_and_holds_the_value(table):
    ratings, clusters = table
    for coefficient in coefficients_for(ratings):
        wide = coefficient(ratings, clusters=clusters)
        if isinstance(wide, Estimate):
            narrow = coefficient(ratings, clusters=clusters, level=0.5)
            assert -1 <= wide.low <= narrow.low <= wide.value <= narrow.high <= wide.high <= 1
            assert narrow.low < narrow.high


@seeded
@given(clustered_tables())
def test_order_and_names_do_not_matter(table):
    ratings, clusters = table
    renamed = np.array([2, 0, 3, 1, MISSING])[ratings]
    for coefficient in coefficients_for(ratings):
        assert_same(
            coefficient(renamed[::-1, ::-1], clusters=7 - 10**12 * clusters[::-1]),
            coefficient(ratings, clusters=clusters),
        )


@each_coefficient
def test_items_with_one_label_add_nothing(coefficient):
    padded = np.vstack([[[3, MISSING], [MISSING, MISSING], [MISSING, 0]], MIXED])
    assert_same(coefficient(padded), coefficient(MIXED))
    clusters = np.arange(len(padded)) // 2
    assert_same(coefficient(padded, clusters=clusters), coefficient(MIXED, clusters=clusters[3:]))


@each_coefficient
@pytest.mark.parametrize(
    ("ratings", "reason"),
    [
        ([], "No item"),
        (np.empty((0, 2), dtype=int), "No item"),
        ([[0, MISSING], [MISSING, 1]], "No item"),
        ([[0, 1]], "Only one item"),
        ([[2, 2]] * 20, "same label"),
        ([[0, 0], [0, 0], [1, MISSING]], "same label"),
    ],
)
def test_undefined_says_why(coefficient, ratings, reason):
    result = coefficient(ratings)
    assert isinstance(result, Undefined)
    assert reason in result.reason


def test_nothing_to_count():
    assert rated_items([]) == rated_items([[0], [1]]) == 0
    assert percent_agreement([]) is None
    assert confusion_matrix([], classes=2).tolist() == [[0, 0], [0, 0]]
    assert confusion_matrix([], classes=0).shape == (0, 0)
    assert isinstance(gwet_ac1([[0, 0], [0, 0]], classes=1), Undefined)
    assert isinstance(fleiss_kappa([[0], [1]]), Undefined)


def test_one_constant_rater_gives_zero():
    kappa = cohen_kappa([[0, 0]] * 70 + [[0, 1]] * 30)
    assert kappa.value == pytest.approx(0)
    assert kappa.low < 0 < kappa.high
    assert kappa.asymptotic is None


def test_complete_disagreement():
    kappa = cohen_kappa([[0, 1], [1, 0]] * 10)
    assert kappa.low == kappa.value == -1 < kappa.high < 0
    assert cohen_kappa([[0, 1]] * 20).value == 0
    assert fleiss_kappa([[0, 1]] * 20).value == -1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cohen_kappa([[0, 1, 1]]), "2 columns"),
        (lambda: fleiss_kappa([0, 1]), "items x raters"),
        (lambda: fleiss_kappa([[0.0, np.nan]]), "integer"),
        (lambda: fleiss_kappa([[0, -2]]), "start at 0"),
        (lambda: fleiss_kappa(MIXED, clusters=[1, 2]), "one entry per item"),
        (lambda: fleiss_kappa(MIXED, level=95), "between 0 and 1"),
        (lambda: gwet_ac1(MIXED, classes=2), "below classes"),
        (lambda: confusion_matrix(MIXED, classes=2), "below classes"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("dtype", "top"), [(np.int8, 127), (np.uint8, 255), (np.int64, 10**15)])
def test_any_integer_type_and_code(dtype, top):
    ratings = np.array([0, 5, top], dtype=dtype)[MIXED]
    for coefficient in (cohen_kappa, fleiss_kappa):
        assert_same(coefficient(ratings), coefficient(MIXED))


def test_small_integers_do_not_overflow_in_the_confusion_matrix():
    assert confusion_matrix(np.array([[99, 98]], dtype=np.int8), classes=100)[99, 98] == 1


@pytest.mark.parametrize(("items", "raters"), [(600_000, 2), (2_000, 600)])
def test_memory_grows_with_the_labels_only(items, raters):
    ratings = np.random.default_rng(0).integers(20_000, size=(items, raters))
    ratings[-items // 2 :] = ratings[-items // 2 :, :1]
    tracemalloc.start()
    try:
        results = [fleiss_kappa(ratings), cohen_kappa(ratings[:, :2])]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 15 * ratings.nbytes
    assert [result.value for result in results] == pytest.approx([0.5, 0.5], abs=0.005)
