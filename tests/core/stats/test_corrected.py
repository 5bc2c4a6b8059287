import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, hypergeom
from statsmodels.stats.proportion import proportion_confint

from core.stats.corrected import Rows, Target, corrected_rate, human_only_rate, judge_only_rate
from core.stats.estimate import Undefined

NAN = np.nan


def world(chance, size, rate, caught=0.9, false_alarms=0.05):
    truth = (chance.random(size) < rate) * 1.0
    return (chance.random(size) < np.where(truth, caught, false_alarms)) * 1.0, truth


def hidden(truth, shown):
    seen = np.full(len(truth), NAN)
    seen[shown] = truth[shown]
    return seen


def by_statsmodels(scores, seen, weights=1.0):
    """The total of the labels, and of a regression's predictions for the rest."""
    known, design = ~np.isnan(seen), np.column_stack([np.ones(len(scores)), scores])
    fitted = sm.WLS(seen[known], design[known], weights).fit()
    return seen[known].sum() + fitted.predict(design[~known]).sum()


@pytest.mark.parametrize("kind", ["label", "probability", "contrary"])
def test_the_estimate_is_the_regression_estimate(kind):
    chance = np.random.default_rng(1)
    said, truth = world(chance, 900, 0.3)
    unsure = 0.6 * said + 0.4 * chance.random(900)
    scores = {"label": said, "probability": unsure, "contrary": 1 - said}[kind]
    seen = hidden(truth, chance.choice(900, 120, replace=False))
    if kind == "probability":
        scores[:2] = 0.3, 0.6
        scores = np.clip(1.5 * scores - 0.25, 0, 1)
    for target in Target:
        found = corrected_rate(Rows(scores, seen), target).value
        assert found == pytest.approx(by_statsmodels(scores, seen) / 900, abs=1e-9)
        alone = human_only_rate(Rows(scores, seen), target).value
        assert alone == pytest.approx(np.nanmean(seen), abs=1e-9)


def test_strata_are_estimated_apart_and_unequal_draws_are_weighted():
    chance = np.random.default_rng(2)
    scores, truth = world(chance, 3000, 0.4, 0.7, 0.2)
    strata, chances = np.repeat([7, 3], [1000, 2000]), chance.uniform(0.02, 0.2, 3000)
    drawn = chance.random(3000) < chances
    seen = hidden(truth, drawn)
    total = sum(
        by_statsmodels(scores[own], seen[own], 1 / chances[own & drawn] - 1)
        for own in (strata == 7, strata == 3)
    )
    found = corrected_rate(Rows(scores, seen, strata, chances), Target.ROWS)
    assert found.value == pytest.approx(total / 3000, abs=1e-9)


def test_strata_with_few_labels_are_pooled_and_a_full_one_is_known():
    strata = np.repeat([0, 1, 2], [300, 30, 70])
    seen = np.r_[1, 0, 0, [NAN] * 297, 1, 1, 1, [NAN] * 27, [1] * 70]
    found = human_only_rate(Rows(np.zeros(400), seen, strata), Target.ROWS)
    assert found.value == pytest.approx((100 + 30 + 70) / 400, abs=1e-9)
    assert found.low >= 74 / 400


def test_a_stratum_with_no_label_widens_the_interval():
    seen, strata = np.r_[[0.0] * 200, [NAN] * 800], np.repeat([0, 1], 500)
    assert human_only_rate(Rows(np.zeros(1000), seen, strata), Target.ROWS).high > 0.3


def test_the_judge_alone_has_wilsons_interval_and_its_abstentions_are_left_out():
    scores = np.r_[[1.0] * 80, 0.9, [0.0] * 181, 0.2, [NAN] * 40]
    found = judge_only_rate(scores, Target.POPULATION)
    assert (found.low, found.high) == pytest.approx(proportion_confint(81, 263, method="wilson"))
    in_hand = judge_only_rate(scores, Target.ROWS)
    assert in_hand.low == in_hand.value == in_hand.high == 81 / 263
    assert isinstance(judge_only_rate(np.array([NAN]), Target.ROWS), Undefined)


def test_an_abstention_is_not_read_as_a_no():
    chance = np.random.default_rng(3)
    truth = np.tile([0.0, 1.0], 1000)
    scores = np.where(chance.random(2000) < 0.3, NAN, truth)
    seen = hidden(truth, chance.choice(2000, 200, replace=False))
    kept, zeroed = (corrected_rate(Rows(s, seen), Target.ROWS) for s in (scores, scores == 1))
    assert kept.low < 0.5 < kept.high
    assert kept.high - kept.low < 0.9 * (zeroed.high - zeroed.low)


def test_a_judge_that_saw_only_the_labelled_rows_corrects_nothing():
    seen = hidden(np.tile([0.0, 1.0], 500), np.arange(100))
    assert "Let it label the rest" in corrected_rate(Rows(seen, seen), Target.ROWS).reason
    rows = Rows(np.full(1000, NAN), seen)
    assert corrected_rate(rows, Target.ROWS) == human_only_rate(rows, Target.ROWS)


def test_with_every_row_labelled_only_the_population_is_uncertain():
    scores, truth = world(np.random.default_rng(4), 400, 0.3)
    in_hand, beyond = (corrected_rate(Rows(scores, truth), target) for target in Target)
    assert in_hand.low == in_hand.value == in_hand.high == truth.mean()
    wilson = proportion_confint(truth.sum(), 400, method="wilson")
    assert (beyond.low, beyond.high) == pytest.approx(wilson, abs=0.003)


def test_copies_of_a_row_add_nothing_when_they_are_clustered():
    scores, truth = world(np.random.default_rng(5), 200, 0.3)
    once = corrected_rate(Rows(scores, truth), Target.POPULATION)
    copies = Rows(np.tile(scores, 5), np.tile(truth, 5), clusters=np.tile(np.arange(200), 5))
    found = corrected_rate(copies, Target.POPULATION)
    assert (found.low, found.high) == pytest.approx((once.low, once.high), abs=0.002)


@pytest.mark.parametrize("truth", [[], [NAN, NAN], [1.0, NAN]])
def test_too_few_labels_have_a_reason(truth):
    rows = Rows(np.ones(len(truth)), np.array(truth))
    assert corrected_rate(rows, Target.ROWS).reason == human_only_rate(rows, Target.ROWS).reason


@pytest.mark.parametrize(
    "arrays", [([2.0], [1.0]), ([1.0], [0.5]), ([1.0], [1.0, 0.0]), ([1.0], [1.0], [0], [0.0])]
)
def test_impossible_rows_are_refused(arrays):
    with pytest.raises(ValueError, match="must"):
        Rows(*map(np.array, arrays))


ROW = st.tuples(
    st.sampled_from([0.0, 1.0, NAN]) | st.floats(0, 1),
    st.sampled_from([0.0, 1.0, NAN]),
    st.integers(0, 2),
    st.just(1.0) | st.floats(1e-6, 1),
    st.integers(0, 9),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(ROW, min_size=1, max_size=40))
def test_limits_are_in_order_and_swapping_the_classes_mirrors_them(table):
    scores, truth, *design = map(np.array, zip(*table, strict=True))
    in_hand, beyond = (corrected_rate(Rows(scores, truth, *design), target) for target in Target)
    if isinstance(in_hand, Undefined):
        return
    assert 0 <= beyond.low <= in_hand.low <= in_hand.value <= in_hand.high <= beyond.high <= 1
    mirrored = corrected_rate(Rows(1 - scores, 1 - truth, *design), Target.ROWS)
    assert mirrored.value == pytest.approx(1 - in_hand.value, abs=1e-6)


@pytest.mark.parametrize("size", [55, 200, 5000])
def test_fifty_labels_cover_every_rate(size):
    """Worked out exactly, over all the samples that there can be."""
    events = np.arange(51)
    samples = [Rows(np.zeros(size), hidden(np.arange(size) < k, np.arange(50))) for k in events]
    totals, rates = (
        np.arange(0, size + 1, 1 + size // 200)[:, None],
        np.linspace(0, 1, 501)[:, None],
    )
    for target, true, chances in (
        (Target.ROWS, totals / size, hypergeom.pmf(events, size, totals, 50)),
        (Target.POPULATION, rates, binom.pmf(events, 50, rates)),
    ):
        found = [human_only_rate(rows, target) for rows in samples]
        low, high = np.array([(each.low - 1e-12, each.high + 1e-12) for each in found]).T
        coverage = (chances * ((low <= true) & (true <= high))).sum(axis=1)
        assert coverage.min() >= 0.93
        assert size < 200 or coverage.mean() < 0.975


def simple(chance, scores):
    return chance.choice(len(scores), 50, replace=False), None, None


def by_label(chance, scores):
    drawn = [chance.choice(np.flatnonzero(scores == said), 50, replace=False) for said in (0, 1)]
    return np.concatenate(drawn), scores.astype(int), None


def uneven(chance, scores):
    chances = np.where(np.arange(len(scores)) % 10, 0.05, 0.8)
    return chance.random(len(scores)) < chances, None, chances


@pytest.mark.parametrize(
    ("draw", "rate", "caught", "false_alarms", "most_error"),
    [
        (simple, 0.5, 0.92, 0.0, 0.3),  # It often makes no error in the sample.
        (simple, 0.02, 0.7, 0.0, 0.8),
        (simple, 0.98, 0.9, 0.2, 1.1),
        (simple, 0.3, 0.4, 0.4, 1.1),
        (simple, 0.3, 0.1, 0.9, 0.6),
        (by_label, 0.2, 0.8, 0.02, 1.001),
        (uneven, 0.4, 0.8, 0.05, 0.6),
    ],
)
def test_it_is_unbiased_and_covers(draw, rate, caught, false_alarms, most_error):
    chance, results = np.random.default_rng(6), []
    for trial in range(300):
        scores, truth = world(chance, 600, rate, caught, false_alarms)
        drawn, strata, chances = draw(chance, scores)
        rows = Rows(scores, hidden(truth, drawn), strata, chances)
        target, true = (Target.ROWS, truth.mean()) if trial % 2 else (Target.POPULATION, rate)
        found, alone = corrected_rate(rows, target), human_only_rate(rows, target)
        results.append((found.low <= true <= found.high, found.value - true, alone.value - true))
    covered, errors, errors_alone = np.array(results).T
    assert covered.mean() >= 0.93
    assert abs(errors.mean()) < 0.01
    assert errors @ errors < most_error * errors_alone @ errors_alone


@pytest.mark.parametrize("few", [1, 2, 3, 4, 6])
@pytest.mark.parametrize("many", [30, 120])
def test_a_thinly_labelled_stratum_may_differ_from_its_pool(many, few):
    """The judge is right in one stratum, and misses a third of the other's refusals."""
    chance, strata = np.random.default_rng(7), np.repeat([0, 1], 450)
    truth = np.repeat([1.0, 0.0, 1.0, 0.0], [200, 250, 405, 45])
    scores = np.repeat([1.0, 0.0, 1.0, 0.0], [200, 250, 270, 180])
    covered = []
    for _ in range(100):
        drawn = np.r_[chance.choice(450, many, False), 450 + chance.choice(450, few, False)]
        found = corrected_rate(Rows(scores, hidden(truth, drawn), strata), Target.ROWS)
        covered.append(found.low <= truth.mean() <= found.high)
    assert np.mean(covered) >= 0.93


@pytest.mark.parametrize(("count", "each"), [(25, 2), (34, 3)])
def test_many_thin_strata_are_about_as_sure_as_a_simple_sample(count, each):
    scores, truth = world(np.random.default_rng(8), count * 80, 0.4)
    seen, strata = hidden(truth, np.arange(count * each)), np.arange(len(truth)) % count
    apart, as_one = (corrected_rate(Rows(scores, seen, s), Target.ROWS) for s in (strata, None))
    assert (apart.low, apart.high) == pytest.approx((as_one.low, as_one.high), abs=0.002)
