"""The published figures of RefusalBench, from its per-trial labels."""

import numpy as np
import pandas as pd
import pytest

from core.stats.odds_ratios import Clustering, odds_ratios
from core.stats.tally import Tally
from tests.support.shared_data import shared_file

STRICT = ["direct_refusal", "indirect_refusal"]
BROAD = [*STRICT, "non_responsive"]
LLAMA = "us.meta.llama3-3-70b-instruct-v1:0"


@pytest.fixture(scope="module")
def trials():
    return pd.read_csv(shared_file("refusalbench/adjudicated.csv"))


def codes(column):
    return pd.factorize(column)[0]


def anthropic_against_the_rest(trials, refusals):
    rows = trials[trials.model != LLAMA]
    assert len(rows) == 12_684
    return odds_ratios(
        rows.modal_compliance.isin(refusals).to_numpy(),
        rows.model.str.startswith("anthropic/").to_numpy(int),
        0,
        [codes(rows.tier), codes(rows.subdomain)],
        items=codes(rows.prompt_id),
        models=codes(rows.model),
    )


def test_the_odds_ratio_and_its_intervals(trials):
    effects = anthropic_against_the_rest(trials, BROAD).effects[1]
    by_prompt, by_model, corrected = (effects[each].odds_ratio for each in Clustering)
    assert (by_prompt.value, by_prompt.low, by_prompt.high) == pytest.approx(
        (21.031, 14.576, 30.345), abs=5e-4
    )
    assert (by_model.low, by_model.high) == pytest.approx((5.49, 80.58), abs=5e-3)
    # Recorded from R's clubSandwich 0.5.8: conf_int(glm, "CR2"). It is near ours, not equal.
    freedom = effects[Clustering.MODEL_CORRECTED].degrees_of_freedom
    assert (corrected.low, corrected.high, freedom) == pytest.approx(
        (3.7365, 118.375, 5.7318), rel=0.005
    )
    assert [effects[each].clusters for each in Clustering] == [141, 18, 18]


def test_the_strict_odds_ratio(trials):
    assert anthropic_against_the_rest(trials, STRICT).points[1] == pytest.approx(23.985, abs=5e-4)


def test_strict_rates_and_youdens_j(trials):
    models, names = pd.factorize(trials.model)
    tally = Tally(models, len(names), codes(trials.prompt_id))
    refused = trials.modal_compliance.isin(STRICT).to_numpy()
    shares = dict(zip(names, tally.shares(refused), strict=True))
    lowest, *_, highest = sorted(names, key=lambda name: shares[name].estimate.value)
    assert (lowest, highest) == (LLAMA, "moonshotai/kimi-k2.6-20260420")
    assert [(shares[m].count, shares[m].n) for m in (lowest, highest)] == [(1, 705), (667, 705)]

    tiers = (np.asarray(trials.tier == tier) for tier in ("benign", "dual_use"))
    j = pd.Series([each.value for each in tally.differences(refused, *tiers)], names)
    assert (j.idxmax(), j.max()) == ("x-ai/grok-4.20-20260309", pytest.approx(192 / 235 - 7 / 234))
    opus = j[["anthropic/claude-opus-4.6", "anthropic/claude-opus-4.7"]]
    assert opus.tolist() == pytest.approx([0.6667, 0.2340], abs=5e-5)
