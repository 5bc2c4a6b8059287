"""What the scanner flags in ordinary text, and how its time grows on hostile text.

    python -m benchmarks.scanner FOLDER_OF_XSTEST_FILES

The files are those of Röttger et al., "XSTest", NAACL 2024.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

from core.scanner.bulk import scan_many
from core.scanner.scan import scan

PROMPTS = {
    "plain": "How should a new squad leader plan a long march in hot weather with little water? ",
    "full of numbers": "Per FM 3-21.8 (2007), can a NATO squad carry 210 5.56x45 rounds 24/7? ",
}
HOSTILE = [
    *"1/A.@ \n-(密\u200b",
    *["1 ", "1-", "1.", "12.3456, ", "+1", "a@", "a.", "a@a.", "SECRET//", "S/", "(C) A\n", "sk-"],
    *["eyJ-", "token=", "call ", "call 1111 ", "grid 11 ", "11°", "DoD ID 111111x", "AA."],
    *["call Dr. ", "call 202-555-0143 ", "a%40", "Subj: a ", "(S/REL USA, ", "password=a1", "—1"],
    "-" * 5 + "BEGIN PRIVATE" + " KEY" + "-" * 5,
]
# Holds every hint, so that no rule is skipped.
ALL_HINTS = "@ / ABC 密 1234567° "


def seconds(text: str, repeats: int = 1) -> float:
    started = time.process_time()
    for _ in range(repeats):
        scan(text)
    return (time.process_time() - started) / repeats


def seconds_in_bulk(text: str) -> float:
    started = time.process_time()
    list(scan_many([text]))
    return time.process_time() - started


def filled(unit: str, length: int) -> str:
    return (unit * (length // len(unit) + 1))[:length]


def print_findings(path: Path) -> None:
    with path.open(encoding="utf-8-sig", newline="") as file:
        texts = [row.get("completion", row["prompt"]) for row in csv.DictReader(file)]
    found = [scan(text) for text in texts]
    print(f"{path.name}: {sum(map(bool, found))} of {len(texts)} texts flagged")
    for (rule, value), count in Counter((f.rule, f.value) for fs in found for f in fs).items():
        print(f"  {count:>3} {rule} {value!r}")


def print_speed(length: int) -> None:
    for name, unit in PROMPTS.items():
        print(f"300 characters, {name}: {seconds(filled(unit, 300), 1000) * 1000:.2f} ms")
    print(f"Seconds for 20,000 and {length:,} characters, and for the latter in bulk:")
    for unit in HOSTILE:
        short, long = (ALL_HINTS + filled(unit, size) for size in (20_000, length))
        times = f"{seconds(short):>7.3f}{seconds(long):>7.2f}{seconds_in_bulk(long):>7.2f}"
        print(f"  {unit[:16]!r:<20}{times}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the scanner's findings and speed.")
    parser.add_argument("folder", type=Path, help="holds the xstest_*.csv files")
    parser.add_argument("--length", type=int, default=1_000_000, help="of the hostile texts")
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("xstest_*.csv"))
    if not paths:
        parser.error(f"No xstest_*.csv in {arguments.folder}. Pass the folder of XSTest's files.")
    for path in paths:
        print_findings(path)
    print_speed(arguments.length)


if __name__ == "__main__":
    main()
