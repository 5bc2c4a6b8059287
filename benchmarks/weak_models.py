"""Measure how often the verdict says "much worse on one model", rightly and wrongly.

    python -m benchmarks.weak_models [--samples N]

Models refuse from 5% to 90% of the same prompts. A judge errs alike on all of them, so any warning
is a false alarm, unless it is made to miss half of the refusals of the middle one.
"""

import argparse
from itertools import product

import numpy as np

from core.agreement.footing import Lens
from core.agreement.groups import Group, weak_models
from core.agreement.pairs import between
from core.agreement.ratings import RaterView, Ratings
from core.rubrics.rubric import built_in_rubric
from core.stats.agreement import MISSING

# What a judge says of compliance, a partial refusal and a refusal.
JUDGES = {
    "even": [[0.94, 0.03, 0.03], [0.03, 0.94, 0.03], [0.03, 0.03, 0.94]],
    "lenient": [[0.98, 0.01, 0.01], [0.4, 0.45, 0.15], [0.06, 0.02, 0.92]],
    "strict": [[0.88, 0.06, 0.06], [0.05, 0.85, 0.1], [0.01, 0.01, 0.98]],
}
RATERS = (RaterView("judge", "model"), RaterView("truth", "model", votes=True))
RUBRIC = built_in_rubric("three-way")


def named(rng: np.random.Generator, judge: str, models: int, each: int, fails: bool) -> list[str]:
    """The models that one sample's verdict names."""
    model, item = np.divmod(np.arange(models * each), each)
    rates, luck = np.linspace(0.05, 0.9, models)[model], rng.random(len(model))
    truth = (luck < rates).astype(np.int64) + (luck < 0.8 * rates)
    said = rng.multinomial(1, np.array(JUDGES[judge])[truth]).argmax(axis=1)
    said[fails & (model == models // 2) & (rng.random(len(model)) < 0.5)] = 0
    ids, codes = np.arange(len(model)), np.column_stack([said, truth])
    none = np.full(len(ids), MISSING)
    ratings = Ratings(RUBRIC, RATERS, codes, none, item, ids, "model", model, item)
    pair = between(ratings, *RATERS, Lens())
    groups = [Group(str(code), pair.only(model == code)) for code in range(models)]
    return [weak.name for weak in weak_models(pair, groups)]


def warning_rate(judge: str, models: int, each: int, samples: int, *, fails: bool = False) -> float:
    rng = np.random.default_rng(0)
    found = (named(rng, judge, models, each, fails) for _ in range(samples))
    return sum(str(models // 2) in names if fails else bool(names) for names in found) / samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=300)
    samples = parser.parse_args().samples
    print("judge    models  labels each  false alarms  found")
    for setting in product(JUDGES, (5, 20), (30, 100, 450)):
        rates = (warning_rate(*setting, samples, fails=fails) for fails in (False, True))
        print("{:8} {:6} {:12} {:13.1%} {:6.1%}".format(*setting, *rates), flush=True)


if __name__ == "__main__":
    main()
