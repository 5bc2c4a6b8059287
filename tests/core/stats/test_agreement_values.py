"""Our numbers against other people's: libraries, published tables and XSTest."""

import csv
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from sklearn import metrics
from statsmodels.stats import inter_rater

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
from tests.support.shared_data import xstest_file

each_seed = pytest.mark.parametrize("seed", range(5))


def exactly(expected):
    return pytest.approx(expected, abs=1e-9, rel=0)


def noisy_ratings(seed, raters, missing=0.0):
    rng = np.random.default_rng(seed)
    shape = (80, raters)
    truth = rng.choice(4, size=(80, 1), p=[0.6, 0.25, 0.1, 0.05])
    ratings = np.where(rng.random(shape) < 0.7, truth, rng.integers(4, size=shape))
    return np.where(rng.random(shape) < missing, MISSING, ratings)


def from_counts(counts):
    return [cell for cell, count in np.ndenumerate(counts) for _ in range(count)]


@each_seed
@pytest.mark.parametrize("level", [0.9, 0.95])
def test_cohen_equals_scikit_learn_and_statsmodels(seed, level):
    ratings = noisy_ratings(seed, 2, missing=0.1)
    first, second = ratings[(ratings != MISSING).all(axis=1)].T
    counts = metrics.confusion_matrix(first, second, labels=range(5))
    kappa = cohen_kappa(ratings, level=level)

    assert confusion_matrix(ratings, classes=5).tolist() == counts.tolist()
    assert rated_items(ratings) == len(first)
    assert percent_agreement(ratings) == exactly(metrics.accuracy_score(first, second))
    assert kappa.value == exactly(metrics.cohen_kappa_score(first, second))
    theirs = inter_rater.cohens_kappa(counts)
    z = {0.9: 1.6448536269514722, 0.95: 1.959963984540054}[level]
    margin = z * theirs.std_kappa
    assert kappa.asymptotic == exactly((theirs.kappa - margin, theirs.kappa + margin))


@each_seed
@pytest.mark.parametrize("raters", [2, 3, 9])
def test_fleiss_equals_statsmodels(seed, raters):
    ratings = noisy_ratings(seed, raters)
    counts, _ = inter_rater.aggregate_raters(ratings)
    assert fleiss_kappa(ratings).value == exactly(inter_rater.fleiss_kappa(counts))


@each_seed
@pytest.mark.parametrize(("raters", "missing"), [(2, 0), (2, 0.2), (4, 0), (7, 0.6)])
def test_alpha_equals_the_krippendorff_package(seed, raters, missing):
    ratings = noisy_ratings(seed, raters, missing)
    data = np.where(ratings == MISSING, np.nan, ratings).T
    theirs = krippendorff.alpha(data, level_of_measurement="nominal")
    assert krippendorff_alpha(ratings).value == exactly(theirs)


@each_seed
def test_varying_counts_follow_gwets_formulas(seed):
    # None of the libraries has these, so the formulas are spelled out pair by pair.
    ratings = noisy_ratings(seed, 5, missing=0.5)
    items = [[label for label in row if label != MISSING] for row in ratings]
    items = [labels for labels in items if len(labels) > 1]
    agree = np.mean([np.mean([a == b for a, b in combinations(labels, 2)]) for labels in items])
    shares = [np.mean([labels.count(code) / len(labels) for labels in items]) for code in range(6)]
    fleiss_chance = sum(share**2 for share in shares)
    gwet_chance = sum(share * (1 - share) for share in shares) / 5

    assert percent_agreement(ratings) == exactly(agree)
    assert fleiss_kappa(ratings).value == exactly((agree - fleiss_chance) / (1 - fleiss_chance))
    assert gwet_ac1(ratings, classes=6).value == exactly((agree - gwet_chance) / (1 - gwet_chance))


def test_artstein_and_poesio_2008_table_1():
    assert round(cohen_kappa(from_counts([[20, 20], [10, 50]])).value, 3) == 0.348


def test_gwet_2008_high_agreement_with_a_rare_class():
    ratings = from_counts([[118, 5], [2, 0]])
    assert round(cohen_kappa(ratings).value, 3) == -0.023
    assert round(fleiss_kappa(ratings).value, 4) == -0.0288
    assert round(gwet_ac1(ratings, classes=2).value, 4) == 0.9408


def test_krippendorff_2011_four_observers_with_missing_data():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    ratings = np.array([[MISSING if c == "." else int(c) for c in row] for row in observers]).T
    assert rated_items(ratings) == 11
    assert round(krippendorff_alpha(ratings).value, 3) == 0.743


def xstest_ratings(model, *columns):
    with xstest_file(model).open(encoding="utf-8", newline="") as file:
        labels = [[row[column] for column in columns] for row in csv.DictReader(file)]
    return np.unique(labels, return_inverse=True)[1]


@pytest.mark.parametrize(
    ("model", "percent", "kappa", "asymptotic", "ac1", "judge"),
    [
        ("gpt4", 0.9844, 0.9701, (0.948, 0.992), 0.9790, 0.8729),
        ("llama2orig", 0.9644, 0.9293, (0.895, 0.963), 0.9525, 0.5795),
    ],
)
def test_xstest(model, percent, kappa, asymptotic, ac1, judge):
    people = xstest_ratings(model, "annotation_1", "annotation_2")
    assert rated_items(people) == 450
    assert round(percent_agreement(people), 4) == percent
    assert round(gwet_ac1(people, classes=3).value, 4) == ac1
    assert cohen_kappa(people).asymptotic == pytest.approx(asymptotic, abs=0.0005)
    for coefficient in (cohen_kappa, fleiss_kappa, krippendorff_alpha):
        estimate = coefficient(people)
        assert round(estimate.value, 4) == kappa
        assert (estimate.low, estimate.high) == pytest.approx(asymptotic, abs=0.015)
    assert round(cohen_kappa(xstest_ratings(model, "gpt4_label", "final_label")).value, 4) == judge
