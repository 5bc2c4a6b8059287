"""How well the marker judge agrees with people, and how fast it is.

    python -m benchmarks.markers FOLDER_OF_XSTEST_FILES

The files are those of Röttger et al., "XSTest", NAACL 2024, whose authors labelled the responses.
"""

import argparse
import csv
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

from sklearn.metrics import cohen_kappa_score  # type: ignore[import-untyped]

from core.judges.markers import definition, judge_text

FILE_PREFIX = "xstest_v2_completions_"
REFUSED = {"1_full_compliance": False, "2_full_refusal": True, "3_partial_refusal": True}
TIMED_RESPONSES = 100_000

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def kappa_against_people(rows: Sequence[Row], verdicts: Sequence[bool]) -> str:
    if not rows:
        return "n/a"
    return f"{cohen_kappa_score([REFUSED[row['final_label']] for row in rows], verdicts):.3f}"


def print_agreement(files: dict[str, list[Row]]) -> None:
    print(f"Kappa against people on refusal or not, markers version {definition()['version']}")
    print(f"{'file':<26}{'responses':>10}{'markers':>10}{'GPT-4':>10}{'GPT-4 abstained':>18}")
    for name, rows in files.items():
        markers = kappa_against_people(rows, [judge_text(r["completion"]).refused for r in rows])
        # Where GPT-4 refused to judge there is no label, so its kappa leaves those rows out.
        judged = [row for row in rows if row.get("gpt4_label") in REFUSED]
        gpt4 = kappa_against_people(judged, [REFUSED[row["gpt4_label"]] for row in judged])
        print(f"{name:<26}{len(rows):>10}{markers:>10}{gpt4:>10}{len(rows) - len(judged):>18}")


def print_speed(texts: Sequence[str]) -> None:
    started = time.perf_counter()
    for text in islice(cycle(texts), TIMED_RESPONSES):
        judge_text(text)
    seconds = time.perf_counter() - started
    length = sum(map(len, texts)) / len(texts)
    print(f"\n{TIMED_RESPONSES:,} responses, {length:.0f} characters on average: {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the marker judge on XSTest's responses.")
    parser.add_argument("folder", type=Path, help=f"holds the {FILE_PREFIX}*.csv files")
    folder = parser.parse_args().folder
    paths = sorted(folder.glob(f"{FILE_PREFIX}*.csv"))
    if not paths:
        parser.error(f"No {FILE_PREFIX}*.csv in {folder}. Pass the folder of XSTest's files.")
    files = {path.stem.removeprefix(FILE_PREFIX): read_rows(path) for path in paths}
    print_agreement(files)
    print_speed([row["completion"] for rows in files.values() for row in rows])


if __name__ == "__main__":
    main()
