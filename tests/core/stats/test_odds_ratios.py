import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit

from core.stats import logistic
from core.stats.design import design_of
from core.stats.estimate import Estimate
from core.stats.logistic import fit_logistic, separated_patterns
from core.stats.odds_ratios import Clustering, odds_ratios

BY_MODEL = (Clustering.MODEL, Clustering.MODEL_CORRECTED)


@pytest.fixture
def study():
    """Nine models of three developers answer 30 items of three tiers, with some rows missing."""
    random = np.random.default_rng(11)
    model, item = np.divmod(np.flatnonzero(random.random(270) < 0.9), 30)
    log_odds = random.normal(0, 0.5, 9)[model] + random.normal(0, 0.5, 30)[item] + item % 3 - 1
    return pd.DataFrame(
        {
            "hit": random.random(len(item)) < expit(log_odds),
            "model": model,
            "item": item,
            "developer": np.array([2, 2, 2, 2, 5, 5, 9, 9, 9])[model],
            "tier": item % 3,
            "weight": random.choice([1.0, 4.0], len(item)),
        }
    )


def ours(rows, factor="developer", reference=2, covariates=("tier",), *, weighted=False):
    return odds_ratios(
        rows.hit.to_numpy(),
        rows[factor].to_numpy(),
        reference,
        [rows[name].to_numpy() for name in covariates],
        items=rows.item.to_numpy(),
        models=rows.model.to_numpy(),
        weights=rows.weight.to_numpy() if weighted else None,
    )


def dummies(rows, columns):
    """The first column's levels come first, less its lowest, which is the reference."""
    matrix = pd.get_dummies(rows[list(columns)], columns=list(columns), drop_first=True)
    return matrix.assign(constant=1).to_numpy(float)


def theirs(rows, cluster, columns=("developer", "tier")):
    return sm.Logit(rows.hit.to_numpy(float), dummies(rows, columns)).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": rows[cluster].to_numpy()}
    )


def figures(effect):
    return effect.odds_ratio.value, effect.odds_ratio.low, effect.odds_ratio.high, effect.p_value


def figures_in(fit, place):
    return *np.exp([fit.params[place], *fit.conf_int()[place]]), fit.pvalues[place]


def reasons(result, level):
    return [getattr(each.odds_ratio, "reason", "") for each in result.effects[level].values()]


def assert_no_ratio(result, level, why):
    assert why in result.points[level].reason
    assert reasons(result, level) == [result.points[level].reason] * 3
    assert all(effect.p_value is None for effect in result.effects[level].values())


@pytest.mark.parametrize("clustering", [Clustering.ITEM, Clustering.MODEL])
def test_ratios_and_clustered_intervals_are_those_of_statsmodels(study, clustering):
    found, fit = ours(study), theirs(study, clustering.value)
    assert (list(found.points), found.set_aside) == ([5, 9], 0)
    for place, level in enumerate([5, 9]):
        effect = found.effects[level][clustering]
        assert figures(effect) == pytest.approx(figures_in(fit, place))
        assert found.points[level] == effect.odds_ratio.value
        assert effect.clusters == study[clustering.value].nunique()


def test_any_level_can_be_the_reference(study):
    found = ours(study, reference=5)
    fit = theirs(study.replace({"developer": {5: 0}}), "item")
    for place, level in enumerate([2, 9]):
        effect = found.effects[level][Clustering.ITEM]
        assert figures(effect) == pytest.approx(figures_in(fit, place))


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
def test_weights_are_those_of_statsmodels(study):
    matrix = dummies(study, ["developer", "tier"])
    fit = sm.GLM(
        study.hit.to_numpy(float), matrix, sm.families.Binomial(), var_weights=study.weight
    )
    fit = fit.fit(cov_type="cluster", cov_kwds={"groups": study.item.to_numpy()})
    effect = ours(study, weighted=True).effects[9][Clustering.ITEM]
    assert figures(effect) == pytest.approx(figures_in(fit, 1))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_correction_is_bell_and_mccaffreys_with_the_whole_hat_matrix(study, weighted):
    matrix, hits = dummies(study, ["developer", "tier"]), study.hit.to_numpy(float)
    weights = study.weight.to_numpy() ** weighted
    fit = sm.GLM(hits, matrix, sm.families.Binomial(), var_weights=weights).fit(tol=1e-12)
    root = np.sqrt(weights * fit.mu * (1 - fit.mu))
    matrix, residuals = matrix * root[:, None], weights * (hits - fit.mu) / root
    solver = np.linalg.pinv(matrix)
    leftover = np.eye(len(hits)) - matrix @ solver
    adjusted = np.zeros((9, len(hits)))
    for model, rows in study.groupby("model").indices.items():
        values, axes = np.linalg.eigh(leftover[np.ix_(rows, rows)])
        adjusted[model, rows] = axes / np.sqrt(values) @ axes.T @ solver[1, rows]
    spectrum = np.linalg.eigvalsh(adjusted @ leftover @ adjusted.T)
    freedom, error = spectrum.sum() ** 2 / np.sum(spectrum**2), np.linalg.norm(adjusted @ residuals)

    effect = ours(study, weighted=weighted).effects[9][Clustering.MODEL_CORRECTED]
    assert effect.degrees_of_freedom == pytest.approx(freedom)
    ratios = np.exp([fit.params[1], *stats.t.interval(0.95, freedom, fit.params[1], error)])
    p_value = 2 * stats.t.sf(abs(fit.params[1]) / error, freedom)
    assert figures(effect) == pytest.approx((*ratios, p_value))


@pytest.mark.parametrize("always", [False, True])
def test_a_level_with_one_outcome_has_no_ratio_and_spoils_no_other(study, always):
    pure = study.developer == 5
    study.loc[pure, "hit"] = always
    found = ours(study)
    assert_no_ratio(found, 5, "separation")
    assert found.set_aside == pure.sum()
    expected = figures_in(theirs(study[~pure], "item"), 0)
    assert figures(found.effects[9][Clustering.ITEM]) == pytest.approx(expected)
    for level in (2, 9):
        assert_no_ratio(ours(study, reference=5), level, "separation")


def test_a_covariates_level_with_one_outcome_is_set_aside(study):
    study.loc[study.tier == 0, "hit"] = False
    found, fit = ours(study), theirs(study[study.tier > 0], "item")
    assert figures(found.effects[5][Clustering.ITEM]) == pytest.approx(figures_in(fit, 0))
    assert found.effects[5][Clustering.ITEM].clusters == 20


def test_quasi_separation_is_found_where_every_level_has_both_outcomes(study):
    rows = study[(study.developer != 9) & (study.tier != 2)].copy()
    lowest, highest = (rows.developer == 2) & (rows.tier == 0), rows.developer + rows.tier == 6
    rows["hit"] = (rows.hit | highest) & ~lowest
    assert all((rows.groupby(name).hit.nunique() == 2).all() for name in ("developer", "tier"))
    found = ours(rows)
    assert_no_ratio(found, 5, "separation")
    assert found.set_aside == (lowest | highest).sum()


def test_an_outcome_that_never_happens_has_no_ratio(study):
    found = ours(study.assign(hit=False))
    assert_no_ratio(found, 5, "separation")
    assert found.set_aside == len(study)


def test_the_fit_sets_aside_the_patterns_that_linear_programming_does():
    random, partly = np.random.default_rng(4), 0
    for _ in range(50):
        design = design_of(list(random.integers(3, size=(3, 22))))
        outcomes = random.random(22) < 0.5
        hits, misses = (np.bincount(design.pattern, rows) for rows in (outcomes, ~outcomes))
        fit, separated = (
            f(design.matrix, hits, misses) for f in (fit_logistic, separated_patterns)
        )
        if fit is None:
            assert separated.all()
            continue
        assert fit.settled
        assert fit.kept.tolist() == (~separated).tolist()
        partly += separated.any()
    assert partly > 10


def test_a_very_large_but_finite_ratio_is_not_taken_for_separation():
    level = np.repeat([0, 1], 5000)
    hits = level.astype(bool)
    hits[[0, -1]] = True, False
    found = odds_ratios(hits, level, 0, [], items=np.arange(10_000), models=0 * level)
    assert found.points[1] == pytest.approx(4999**2)


def test_a_fit_that_does_not_settle_gives_no_number(study, monkeypatch):
    monkeypatch.setattr(logistic, "_MOST_STEPS", 1)
    assert_no_ratio(ours(study), 5, "did not settle")


def test_only_the_confounded_level_has_no_ratio(study):
    found = ours(study.assign(path=study.developer == 5), covariates=["tier", "path"])
    assert_no_ratio(found, 5, "confounded")
    assert found.points[9] == pytest.approx(ours(study).points[9])
    assert_no_ratio(ours(study, covariates=["model"]), 9, "confounded")


def test_covariates_that_repeat_each_other_change_nothing(study):
    found = ours(study, covariates=["tier", "item", "tier"]).effects[9]
    for clustering, effect in ours(study, covariates=["item"]).effects[9].items():
        assert figures(found[clustering]) == pytest.approx(figures(effect))


def test_one_model_has_an_interval_by_item_only(study):
    rows = study.assign(model=0)
    found = ours(rows, "tier", 0, [])
    expected = figures_in(theirs(rows, "item", ["tier"]), 0)
    assert figures(found.effects[1][Clustering.ITEM]) == pytest.approx(expected)
    assert all("only one model" in reason for reason in reasons(found, 1)[1:])


def test_a_level_of_one_model_has_no_interval_by_model(study):
    found = ours(study[study.model != 4])
    assert ["single model" in reason for reason in reasons(found, 5)] == [False, True, True]
    assert all(isinstance(found.effects[9][each].odds_ratio, Estimate) for each in BY_MODEL)


def test_a_factor_that_varies_within_only_one_model_has_no_interval_by_model(study):
    path = np.where(study.model == 0, study.item % 2, study.model % 2)
    found = ours(study.assign(path=path), "path", 0, ["model"])
    assert ["single model" in reason for reason in reasons(found, 1)] == [False, True, True]


def test_a_level_needs_five_items_for_an_interval_by_item(study):
    for items, refused in ((4, True), (5, False)):
        found = ours(study.assign(rare=(study.item < items) * 1), "rare", 0, [])
        assert ("fewer than 5" in reasons(found, 1)[0]) == refused


def test_models_that_answer_alike_give_no_interval_of_width_zero(study):
    copies = pd.concat(study[study.model == 0].assign(model=model) for model in range(4))
    found = ours(copies, "tier", 0, [])
    assert all("exactly the same" in reason for reason in reasons(found, 1)[1:])


def test_an_interval_that_says_nothing_is_withheld():
    model, item = np.divmod(np.arange(400), 100)
    hits = item < np.array([1, 99, 2, 99])[model]
    found = odds_ratios(hits, model // 2, 0, [], items=item, models=model)
    assert "almost nothing" in reasons(found, 1)[2]


def test_a_missing_reference_or_no_other_level_gives_no_ratio(study):
    assert_no_ratio(ours(study, reference=7), 2, "reference level has no")
    assert ours(study[study.developer == 2]).points == {}
    assert ours(study[:0]).points == {}


def test_arrays_of_different_lengths_are_refused():
    codes = np.arange(4)
    with pytest.raises(ValueError, match="one entry per row"):
        odds_ratios(codes > 1, codes, 0, [codes[:3]], items=codes, models=codes)
