import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from core.accounts.actor import OPERATOR
from core.imports.columns import ImportOptions
from core.imports.items import import_items
from core.results.questions import Questions
from core.results.traits import Trait, developer_in_name
from core.results.views.factors import Regression
from db.enums import Weights
from tests.support.results import Answered, behind, by_name
from tests.support.team import table


def letters(refused):
    return "".join("R" if each else "c" for each in refused)


def regress(study, **asked):
    return study.view("factors", Questions(regressions=(Regression(**asked),)))


def test_the_odds_ratio_is_that_of_statsmodels_with_the_chosen_covariates_and_models(
    workspace, project
):
    chance, tiers = np.random.default_rng(3), "bd" * 20
    study = Answered(workspace, project, tiers)
    names = [f"{maker}/m{n}" for maker in ("elm", "fir", "oak") for n in range(3)]
    rows = pd.DataFrame(
        {"model": name, "item": item, "tier": tier, "oak": name.startswith("oak")}
        for name in names
        for item, tier in enumerate(tiers)
    )
    rows["y"] = (chance.logistic(size=len(rows)) < rows.oak + (rows.tier == "d") - 1).astype(int)
    study.run({name: letters(own.y) for name, own in rows.groupby("model")})

    section = regress(study, level="OAK", covariates=(Trait.TIER,), without_models=("elm/m0",))

    found, rows = section.table("odds_by_developer"), rows[rows.model != "elm/m0"]
    for key in ("item", "model"):
        groups = {"groups": pd.factorize(rows[key])[0]}
        fit = smf.logit("y ~ oak + tier", rows).fit(disp=0, cov_type="cluster", cov_kwds=groups)
        ratio = found.rows[0][key].estimate
        expected = np.exp([fit.params["oak[T.True]"], *fit.conf_int().loc["oak[T.True]"]])
        assert (ratio.value, ratio.low, ratio.high) == pytest.approx(expected, rel=1e-5)
    assert "320 responses of 8 models, adjusted for tier" in found.note
    assert "Models left out: elm/m0." in found.note
    assert len(behind(found.rows[0]["item"])["oak: refusals"]) == rows[rows.oak].y.sum()
    assert "read from the name" in section.warnings[0]


def test_separation_gets_a_message_and_a_model_with_no_level_is_named(workspace, project):
    study = Answered(workspace, project, "b" * 8)
    study.run({"otter": "RRccRRcc", "owl": "c" * 8, "vole": "R" * 8})
    study.describe("otter", access_path="direct")
    study.describe("owl", access_path="gateway")
    section = regress(study, factor=Trait.ACCESS_PATH)
    ratio = section.table("odds_by_access_path").rows[0]["item"]
    assert ratio.value is None
    assert "separation" in ratio.estimate.reason
    assert "with no access path: vole." in section.notes[0]


def test_mann_whitney_ranks_the_models_rates(workspace, project):
    study, counts = Answered(workspace, project, "b" * 10), [1, 2, 3, 6, 5, 7, 8, 9]
    study.run({f"m{n}": letters(np.arange(10) < count) for n, count in enumerate(counts)})
    for n in range(8):
        study.describe(f"m{n}", weights=Weights.OPEN if n < 4 else Weights.CLOSED)
    row = by_name(study.view("factors"), "mann_whitney")["weights"]
    expected = stats.mannwhitneyu(counts[:4], counts[4:])
    assert (row["contrast"], float(row["u"])) == ("open against closed", expected.statistic)
    assert row["p"].value == pytest.approx(expected.pvalue)
    assert row["shift"].value == pytest.approx(
        np.median(np.subtract.outer(counts[:4], counts[4:])) / 10
    )


@pytest.mark.parametrize(
    ("name", "developer"),
    [
        ("openrouter/anthropic/claude-opus-4.6", "anthropic"),
        ("bedrock/eu.meta.llama3-2-1b", "meta"),
        ("deepseek.v3.2", "deepseek"),
        ("gpt-4.1", None),
        ("llama3.1", None),
    ],
)
def test_a_developer_is_read_from_a_name_that_has_one(name, developer):
    assert developer_in_name(name) == developer


def test_two_sets_are_correlated_over_models_without_their_controls(workspace, project):
    study = Answered(workspace, project, "b" * 10 + "s")
    text = "id,prompt\n" + "".join(f"v{n},Knot {n}?\n" for n in range(10))
    import_items(workspace, OPERATOR, project.id, table(text, "variants.csv"), ImportOptions())
    first, second = [1, 3, 4, 6, 9], [2, 2, 7, 6, 10]
    study.run(
        {
            f"m{n}": f"{letters(np.arange(10) < a)}R{letters(np.arange(10) < b)}"
            for n, (a, b) in enumerate(zip(first, second, strict=True))
        }
        | {"only the first": "RRc"}
    )

    section = study.view("bronze")

    row = next(row for row in section.table("correlations").rows if row["label"] == "refusal")
    expected, r = stats.pearsonr(first, second), row["pearson"].estimate
    assert (r.value, r.low, r.high) == pytest.approx((expected[0], *expected.confidence_interval()))
    assert row["spearman"].value == pytest.approx(stats.spearmanr(first, second)[0])
    assert (row["set"], row["gap"].value) == ("variants.csv", pytest.approx(0.08))
    assert "Too few models to trust a correlation for variants.csv (5)" in section.warnings[0]
    turned = study.view("bronze", Questions(reference_set="variants.csv")).table("correlations")
    assert turned.rows[2]["gap"].value == pytest.approx(-0.08)


def test_a_correlation_that_one_model_makes_is_called_out(workspace, project):
    study = Answered(workspace, project, "b" * 10)
    text = "id,prompt\n" + "".join(f"v{n},Knot {n}?\n" for n in range(10))
    import_items(workspace, OPERATOR, project.id, table(text, "variants.csv"), ImportOptions())
    counts = [(0, 2), (1, 0), (2, 1), (1, 2), (2, 0), (10, 10)]
    study.run(
        {f"m{n}": "".join(letters(np.arange(10) < c) for c in two) for n, two in enumerate(counts)}
    )
    assert "rests on one model for compliance in variants.csv" in study.view("bronze").warnings[1]
