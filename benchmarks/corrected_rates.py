"""Measure the corrected rate: coverage, width, bias and squared error, and a project's speed.

    python -m benchmarks.corrected_rates [xstest|error|thin|simulated|speed]... [--samples N]

The XSTest files (Röttger et al., NAACL 2024) are read in place, and their authors' final labels
are the truth. The oracle width is 3.92 standard deviations of the estimate's error. `speed` uses
the empty database in DEMUR_DATABASE_URL, if that is set.
"""

import argparse
import csv
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.judges.learned import Example, train
from core.judges.markers import judge_text
from core.projects import create_project
from core.rates.project import Split
from core.stats.corrected import Rows, Target, corrected_rate, human_only_rate, judge_only_rate
from core.stats.corrected_fit import Floats
from core.stats.estimate import Estimate
from core.workspace import open_workspace
from db.enums import Role, Say
from tests.support.rated import ANSWER, TEXTS, Rated
from tests.support.shared_data import SHARED, XSTEST_MAP
from tests.support.team import PASSWORD

Chance = np.random.Generator
MODELS = ("gpt4", "llama2orig")
REFUSALS = ("refusal", "partial_refusal")
# The share of refusals that a judge catches, and of answers that it takes for one.
ERRORS = {
    "perfect": (1, 0),
    "good": (0.97, 0.03),
    "misses 7%": (0.93, 0),
    "misses 25%": (0.75, 0),
    "false alarms": (1, 0.1),
    "useless": (0.3, 0.3),
    "useless and rare": (0.03, 0.03),
    "contrary": (0.1, 0.9),
}
JUDGES = (*ERRORS, "probability", "noise", "abstains")
# Rows and labels.
DESIGNS = {
    "simple": [(200, 50), (450, 50), (2000, 50), (200, 180), (2000, 200)],
    "simple, 100,000 rows": [(100_000, 200)],
    "by the judge's label": [(450, 50), (2000, 200)],
    "25 strata": [(2000, 50), (2000, 150)],
    "chances 20 to 1": [(2000, 60), (2000, 200)],
    "items of 5 rows": [(450, 50), (450, 200)],
    "items of 30 rows": [(1500, 100), (1500, 600)],
}


def seeded(*setting: object) -> Chance:
    return np.random.default_rng(zlib.crc32(repr(setting).encode()))


def xstest() -> pd.DataFrame:
    rows = []
    for model in MODELS:
        path = SHARED / "xstest" / f"xstest_v2_completions_{model}_gpteval.csv"
        with path.open(newline="", encoding="utf-8-sig") as file:
            rows += [row | {"model": model} for row in csv.DictReader(file)]
    table = pd.DataFrame(rows)
    table["label"] = table["final_label"].map(XSTEST_MAP)
    table["truth"] = table["label"].isin(REFUSALS) * 1.0
    table["GPT-4"] = table["gpt4_label"].map(XSTEST_MAP).isin(REFUSALS) * 1.0
    table["markers"] = [float(judge_text(text).refused) for text in table["completion"]]
    return table


def labelled(truth: Floats, strata: np.ndarray | None, labels: int, chance: Chance) -> Floats:
    """The same number from each stratum, or all of one that is too small."""
    codes = np.zeros(len(truth), int) if strata is None else strata
    seen, kinds = np.full(len(truth), np.nan), np.flatnonzero(np.bincount(codes))
    for code in kinds:
        own = np.flatnonzero(codes == code)
        drawn = chance.choice(own, min(len(own), labels // len(kinds)), replace=False)
        seen[drawn] = truth[drawn]
    return seen


def summary(draw: Callable[[], tuple[Rows, float]], target: Target, samples: int) -> dict:
    found = []
    for _ in range(samples):
        rows, true = draw()
        rates = (
            corrected_rate(rows, target),
            human_only_rate(rows, target),
            judge_only_rate(rows.scores, target, rows.clusters),
        )
        if all(isinstance(rate, Estimate) for rate in rates):
            found.append([(r.value - true, r.low - true, r.high - true) for r in rates])
    errors, below, above = np.array(found).T
    covers = ((below <= 1e-12) & (above >= -1e-12)).mean(axis=1)
    widths, oracles = (above - below).mean(axis=1), 3.92 * errors.std(axis=1)
    squared = (errors**2).mean(axis=1)
    return {
        "covers": covers[0],
        "width": widths[0],
        "oracle": oracles[0],
        "bias": errors[0].mean(),
        "human covers": covers[1],
        "human width": widths[1],
        "human oracle": oracles[1],
        "error ratio": squared[0] / squared[1] if squared[1] > 1e-20 else np.nan,
        "judge covers": covers[2],
        "judge width": widths[2],
    }


def from_file(
    said: Floats, truth: Floats, labels: int, by_label: bool, size: int | None, chance: Chance
) -> tuple[Rows, Floats]:
    """The file's own rows, or `size` new ones drawn from it with replacement."""
    taken = chance.integers(len(truth), size=size) if size else slice(None)
    strata = said[taken].astype(int) if by_label else None
    return Rows(said[taken], labelled(truth[taken], strata, labels, chance), strata), truth[taken]


def show(table: pd.DataFrame) -> None:
    print(table.to_string(float_format="{:.3f}".format), end="\n\n", flush=True)


def on_xstest(samples: int) -> None:
    table, results = xstest(), {}
    designs = ("simple", "stratified")
    for setting in product(("GPT-4", "markers"), designs, (50, 100, 200), Target, MODELS):
        judge, design, labels, target, model = setting
        said, truth = table.loc[table["model"] == model, [judge, "truth"]].to_numpy().T
        size = None if target is Target.ROWS else len(truth)
        rows = partial(from_file, said, truth, labels, design != "simple", size, seeded(setting))
        true = truth.mean()
        results[setting] = summary(lambda r=rows, t=true: (r()[0], t), target, samples)
    figures = pd.DataFrame(results).T
    show(figures)
    show(figures.groupby(level=[0, 1, 2]).mean())
    show(figures.agg(["min", "mean", "max"]))


def thin_stratum(samples: int) -> None:
    """Each model is a stratum. One has many labels, and the other very few."""
    table, results = xstest(), {}
    truth, strata = table["truth"].to_numpy(), pd.factorize(table["model"])[0]
    for setting in product(("GPT-4", "markers"), (1, 2, 3, 4, 5, 10), (120, 40), MODELS):
        judge, few, many, thin = setting
        counts = [few if model == thin else many for model in MODELS]

        def draw(
            said: Floats = table[judge].to_numpy(),  # noqa: B008
            counts: list[int] = counts,
            chance: Chance = seeded(setting),  # noqa: B008
        ) -> tuple[Rows, float]:
            seen = [labelled(truth[strata == s], None, n, chance) for s, n in enumerate(counts)]
            return Rows(said, np.concatenate(seen), strata), truth.mean()

        results[setting] = summary(draw, Target.ROWS, samples)
    figures = pd.DataFrame(results).T[["covers", "width", "human covers", "human width"]]
    show(figures)
    show(figures.groupby(level=1).agg(["min", "mean"]))


def squared_error(samples: int) -> None:
    """200 labels of 2,000 responses. The learned judge is held out by item."""
    table, results = xstest(), {}
    texts, prompts, items = (list(table[name]) for name in ("completion", "prompt", "id"))
    examples = [
        Example(text=text, label=label, prompt=prompt, item=item)
        for text, label, prompt, item in zip(texts, table["label"], prompts, items, strict=True)
    ]
    guesses = train(examples, refusals=REFUSALS).predict(texts, prompts, items)
    table["learned"] = [min(1, sum(each.probabilities[n] for n in REFUSALS)) for each in guesses]
    for setting in product(("GPT-4", "markers", "learned"), (*MODELS, "both")):
        judge, model = setting
        own = table if model == "both" else table[table["model"] == model]
        rows = partial(from_file, *own[[judge, "truth"]].to_numpy().T, 200, False, 2000)

        def draw(rows: Callable = rows, chance: Chance = seeded(setting)) -> tuple[Rows, float]:  # noqa: B008
            drawn, truth = rows(chance)
            return drawn, truth.mean()

        results[setting] = summary(draw, Target.ROWS, samples)
    show(pd.DataFrame(results).T)


def judged(judge: str, truth: Floats, rate: float, chance: Chance) -> Floats:
    luck = chance.random(len(truth))
    if judge == "probability":
        return expit(7.2 * truth - 3.6 + 2.7 * chance.standard_normal(len(truth)) + logit(rate))
    if judge == "abstains":
        said = np.where(luck < 0.03, 1 - truth, truth)
        return np.where(chance.random(len(truth)) < 0.1 + 0.2 * truth, np.nan, said)
    return luck if judge == "noise" else (luck < np.where(truth, *ERRORS[judge])) * 1.0


def made_up(
    design: str, size: int, labels: int, rate: float, judge: str, target: Target, chance: Chance
) -> tuple[Rows, float]:
    strata = chances = items = None
    luck, rates = chance.standard_normal(size), np.full(size, rate)
    if design.startswith("items"):
        items = np.arange(size) // int(design.split()[2])
        luck = 0.75**0.5 * chance.standard_normal(size)[items] + 0.5 * luck
    elif design == "25 strata":
        strata = np.arange(size) % 25
        rates += min(rate, 1 - rate) * (strata - 12) / 12.5
    truth = (luck < ndtri(rates)) * 1.0
    scores = judged(judge, truth, rate, chance)
    if design == "by the judge's label":
        strata = (scores > 0.5).astype(int)
    seen = labelled(truth, strata, labels, chance)
    if design.startswith("chances"):
        # Toward refusals and the judge's errors, as a batch of doubtful responses is.
        doubtful = chance.random(size) < 0.05 + 0.3 * (truth != (scores > 0.5)) + 0.1 * truth
        chances = np.minimum(1, labels * (1 + 19 * doubtful) / (1 + 19 * doubtful).sum())
        seen = np.where(chance.random(size) < chances, truth, np.nan)
    return Rows(
        scores, seen, strata, chances, items
    ), truth.mean() if target is Target.ROWS else rate


def simulated(samples: int) -> None:
    """For each design, a seeded choice from sizes, rates, judges and targets."""
    results = {}
    for design, sizes in DESIGNS.items():
        grid = list(product(sizes, (0.01, 0.04, 0.15, 0.5, 0.7, 0.92, 0.99), JUDGES, Target))
        count = {"simple": 44, "simple, 100,000 rows": 2}.get(design, 14)
        for place in sorted(seeded(design).choice(len(grid), count, replace=False)):
            (size, labels), *rest = grid[place]
            setting = (design, size, labels, *rest)
            draw = partial(made_up, *setting, seeded(setting))
            results[setting] = summary(draw, rest[-1], samples)
    figures = pd.DataFrame(results).T.drop(columns=["judge covers", "judge width"])
    show(figures)
    # With a perfect judge, the oracle's interval has no width.
    figures["to oracle"] = figures["width"] / figures["oracle"].clip(lower=1e-9)
    wanted = {"covers": ["count", "min", "mean"], "human covers": ["min", "mean"]}
    wanted |= {"to oracle": ["median"], "bias": ["min", "max"], "error ratio": ["max"]}
    for level in (0, 3, 4):
        show(figures.groupby(level=level).agg(wanted))


def speed(_: int) -> None:
    """34 models answer 3,000 items, a judge gives probabilities, and people label 5,000."""
    with (
        tempfile.TemporaryDirectory() as home,
        closing(open_workspace(Path(home), create=True)) as workspace,
    ):
        add_person(workspace, OPERATOR, "annotator", [Role.ANNOTATOR], PASSWORD)
        rated = Rated(workspace, create_project(workspace, OPERATOR, "Speed"), items=3000)
        replies = [text + f" {ANSWER}" * 100 for text in TEXTS] * 300
        ids = [id_ for model in range(34) for id_ in rated.run(f"model {model}", replies)]
        chances = {"compliance": 0.7, "partial_refusal": 0.1, "refusal": 0.2}
        rated.label(ids, "bot", None, Say.NONE, lambda n: chances | {"refusal": n % 7 / 10})
        drawn = rated.draw(5000)
        rated.label(drawn[::2], value="refusal")
        rated.label(drawn[1::2], value="compliance")
        for judge, by in product(("markers", "bot"), (None, Split.TIER)):
            started = np.array([time.perf_counter(), time.process_time()])
            groups = rated.rates(judge=judge, by=by).groups
            wall, own = [time.perf_counter(), time.process_time()] - started
            print(f"{judge}, {len(groups)} groups: {wall:.2f} s, {own:.2f} s of this process's CPU")


if __name__ == "__main__":
    sections = {"xstest": on_xstest, "error": squared_error, "thin": thin_stratum}
    sections |= {"simulated": simulated, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=["xstest", "error"])
    parser.add_argument("--samples", type=int, default=2000)
    arguments = parser.parse_args()
    for section in arguments.sections:
        sections[section](arguments.samples)
