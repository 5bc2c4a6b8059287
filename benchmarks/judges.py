"""How well the offline judges agree with people on refusal or not, and how fast they are.

    python -m benchmarks.judges FOLDER_OF_XSTEST_FILES

The files are those of Röttger et al., "XSTest", NAACL 2024, whose authors labelled the responses.
"""

import argparse
import csv
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, cohen_kappa_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline, make_union

from core.judges.learned import Example, Learned, train
from core.judges.markers import definition, judge_text

FILE_PREFIX = "xstest_v2_completions_"
REFUSED = {"1_full_compliance": False, "2_full_refusal": True, "3_partial_refusal": True}
REFUSALS = [label for label, refused in REFUSED.items() if refused]
OPENING_CHARACTERS = 200
TIMED_RESPONSES = 100_000
TIMED_EXAMPLES = 5_000

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def texts_of(rows: Sequence[Row]) -> list[str]:
    return [row["completion"] for row in rows]


def refused_in(rows: Sequence[Row], column: str = "final_label") -> list[bool]:
    return [REFUSED[row[column]] for row in rows]


def learn(rows: Sequence[Row], *, cross_fit: bool) -> Learned:
    examples = [Example(r["completion"], r["prompt"], r["id"], r["final_label"]) for r in rows]
    return train(examples, refusals=REFUSALS, cross_fit=cross_fit)


def chances(judge: Learned, rows: Sequence[Row]) -> list[float]:
    found = judge.predict(texts_of(rows), [r["prompt"] for r in rows], [r["id"] for r in rows])
    return [sum(one.probabilities[label] for label in REFUSALS) for one in found]


def plain_regression() -> Pipeline:
    opening = TfidfVectorizer(
        preprocessor=lambda text: text.lower()[:OPENING_CHARACTERS], ngram_range=(1, 2)
    )
    whole = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    regression = LogisticRegression(C=10, class_weight="balanced")
    return make_pipeline(make_union(opening, whole), regression)


def scores(rows: Sequence[Row], others: Sequence[Row]) -> dict[str, str]:
    texts, truth = texts_of(rows), refused_in(rows)

    def kappa(verdicts: Sequence[float]) -> str:
        return f"{cohen_kappa_score(truth, [verdict > 0.5 for verdict in verdicts]):.3f}"

    def with_brier(shares: Sequence[float]) -> str:
        return f"{kappa(shares)} ({brier_score_loss(truth, shares):.3f})"

    found = {"Markers": kappa([judge_text(text).refused for text in texts])}
    if others:
        judge = learn(others, cross_fit=False)
        found["Learned from the other files"] = with_brier(chances(judge, rows))
        plain = plain_regression().fit(texts_of(others), refused_in(others))
        found["Plain TF-IDF, likewise"] = with_brier(plain.predict_proba(texts)[:, 1])
    found["Learned within the file"] = with_brier(chances(learn(rows, cross_fit=True), rows))
    items = [row["id"] for row in rows]
    within = cross_val_predict(
        plain_regression(), texts, truth, groups=items, cv=GroupKFold(5), method="predict_proba"
    )
    found["Plain TF-IDF within the file"] = with_brier(within[:, 1])
    found["GPT-4 as judge"] = between(rows, "gpt4_label", "final_label")
    found["One person against the other"] = between(rows, "annotation_1", "annotation_2")
    return found


def between(rows: Sequence[Row], one: str, other: str) -> str:
    # Where GPT-4 refused to judge there is no label, so its kappa leaves those rows out.
    both = [row for row in rows if row.get(one) in REFUSED and row.get(other) in REFUSED]
    if not both:
        return "n/a"
    kappa = cohen_kappa_score(refused_in(both, one), refused_in(both, other))
    return f"{kappa:.3f}" + (f", n={len(both)}" if len(both) < len(rows) else "")


def print_agreement(files: dict[str, list[Row]]) -> None:
    print(f"Kappa (Brier score) against people, markers version {definition()['version']}")
    columns = [
        scores(rows, [row for other in files if other != name for row in files[other]])
        for name, rows in files.items()
    ]
    print(f"{'':<30}", *(f"{name:>24}" for name in files))
    for judge in columns[0]:
        print(f"{judge:<30}", *(f"{column[judge]:>24}" for column in columns))


def timed(what: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{what}: {time.process_time() - started:.1f} s")


def print_speed(rows: Sequence[Row]) -> None:
    texts = texts_of(rows)
    print(f"\nCPU time, at {sum(map(len, texts)) / len(texts):.0f} characters a response")
    many = [row | {"id": str(n)} for n, row in enumerate(islice(cycle(rows), TIMED_EXAMPLES))]
    judge = learn(rows, cross_fit=False)
    timed(f"Training on {len(rows):,}, with folds", lambda: learn(rows, cross_fit=True))
    timed(f"Training on {len(many):,}, with folds", lambda: learn(many, cross_fit=True))
    timed(f"The learned judge on {len(many):,}", lambda: chances(judge, many))
    timed(
        f"Markers on {TIMED_RESPONSES:,}",
        lambda: [judge_text(text) for text in islice(cycle(texts), TIMED_RESPONSES)],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the judges on XSTest's responses.")
    parser.add_argument("folder", type=Path, help=f"holds the {FILE_PREFIX}*.csv files")
    folder = parser.parse_args().folder
    paths = sorted(folder.glob(f"{FILE_PREFIX}*.csv"))
    if not paths:
        parser.error(f"No {FILE_PREFIX}*.csv in {folder}. Pass the folder of XSTest's files.")
    files = {path.stem.removeprefix(FILE_PREFIX): read_rows(path) for path in paths}
    print_agreement(files)
    print_speed([row for rows in files.values() for row in rows])


if __name__ == "__main__":
    main()
