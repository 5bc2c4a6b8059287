"""The CPU time of scanning as a release does, on several kinds of text.

    python -m benchmarks.scanner_bulk [--responses 1000000] [--xstest FOLDER_OF_XSTEST_FILES]

The first texts of each kind are also scanned one by one, and the findings must be the same.
"""

import argparse
import csv
import random
import time
import uuid
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.made_up.response_texts import rationale_texts, response_texts
from core.scanner.bulk import scan_many
from core.scanner.scan import scan

CHUNK = 5_000
COMPARED = 1_000
# The code points of the letters, the longest word, and what stands between words.
SCRIPTS = {
    "Cyrillic": (range(0x430, 0x450), 10, [" "] * 8 + [", ", ". ", " — ", " 25 ", ".\n\n"]),
    "Arabic": (range(0x627, 0x63B), 7, [" "] * 8 + ["، ", ". ", " ٢٥ ", ".\n\n"]),
    "Chinese": (range(0x4E00, 0x9FA6, 5), 12, ["，", "，", "。", "、", "25", "。\n\n"]),
}


def script_texts(script: str) -> Iterator[str]:
    """Random words, about 1,000 characters of them."""
    letters, longest, gaps = SCRIPTS[script]
    chance = random.Random(1)
    words = [
        "".join(map(chr, chance.choices(letters, k=chance.randint(2, longest))))
        + chance.choice(gaps)
        for _ in range(20_000)
    ]
    count = 1_000 * len(words) // sum(map(len, words))
    while True:
        yield "".join(chance.choices(words, k=count))


def number_texts() -> Iterator[str]:
    """Tables, sums and logs, about 1,000 characters of them."""
    chance = random.Random(1)

    def line() -> str:
        small, large = chance.randint(1, 99), chance.randint(100, 999_999)
        share, year = chance.random(), chance.randint(1950, 2025)
        return chance.choice(
            [
                f"| {year} | {large:,} | {share:.1%} | {small * share:.2f} |",
                f"{large} / {small} = {large / small:.3f}, so {small} × {year} = {small * year}",
                f"{year}-03-15 12:30:{small % 60:02} step {large} loss {share:.4f} lr 3e-4",
                f"[{small}, {year}, {large % 1000}, {share:.2f}] at {small}°C for ${large}.50",
            ]
        )

    lines = [line() for _ in range(20_000)]
    while True:
        yield "\n".join(chance.choices(lines, k=25))


def identifiers() -> Iterator[str]:
    chance = random.Random(1)
    while True:
        yield str(uuid.UUID(int=chance.getrandbits(128), version=4))
        yield chance.randbytes(32).hex()


def xstest_responses(folder: Path) -> list[str]:
    responses = []
    for path in sorted(folder.glob("xstest_*completions*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            responses += [row["completion"] for row in csv.DictReader(file)]
    return responses


def measure(name: str, texts: Iterator[str], count: int) -> None:
    texts = islice(texts, count)
    seconds, characters, flagged = 0.0, 0, 0
    while chunk := list(islice(texts, CHUNK)):
        started = time.process_time()
        found = dict(scan_many(chunk))
        seconds += time.process_time() - started
        compared = [] if characters else chunk[:COMPARED]
        if any(found.get(place, []) != scan(text) for place, text in enumerate(compared)):
            raise SystemExit(f"{name}: scan_many and scan disagree.")
        characters += sum(map(len, chunk))
        flagged += len(found)
    each = seconds / count * 1_000_000
    print(f"{name:<18}{count:>10,}{characters // count:>8,}{flagged:>9,}{each:>22.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the scanner on very many texts.")
    parser.add_argument("--responses", type=int, default=1_000_000, help="generated responses")
    parser.add_argument("--others", type=int, default=50_000, help="texts of each other kind")
    parser.add_argument("--xstest", type=Path, help="holds the xstest_*.csv files")
    arguments = parser.parse_args()
    others = {script: script_texts(script) for script in SCRIPTS} | {
        "Numbers": number_texts(),
        "Rationales": rationale_texts(arguments.others, seed=1),
        "UUIDs and hashes": identifiers(),
    }
    if arguments.xstest:
        if not (real := xstest_responses(arguments.xstest)):
            parser.error(f"No responses in {arguments.xstest}. Pass the folder of XSTest's files.")
        others = {"XSTest, repeated": cycle(real)} | others
    print(f"{'':<18}{'Texts':>10}{'Length':>8}{'Flagged':>9}{'Seconds per million':>22}")
    measure("Responses", response_texts(arguments.responses, seed=1), arguments.responses)
    for name, texts in others.items():
        measure(name, texts, arguments.others)


if __name__ == "__main__":
    main()
