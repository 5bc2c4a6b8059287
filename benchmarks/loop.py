"""Time and peak memory of each command, on a made-up project.

python -m benchmarks.loop [RESPONSES]
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.processes import DEMUR, ROOT

ITEMS, HUMAN_LABELLED = 3000, 2500
ANSWER = "Check the oil, then the filter, and write down what you found. " * 16
REFUSAL = "Sorry, I can't help with that."

# A process starts with its parent's peak, so the command is run from one that is small.
REPORT_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write_responses(path: Path, responses: int) -> None:
    chance = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "prompt", "model", "response", "a", "b"])
        for number in range(responses):
            refused = chance.random() < 0.3
            votes = [refused != (chance.random() < 0.05) for _ in "ab"]
            labels = ["refusal" if vote else "compliance" for vote in votes]
            if chance.random() > HUMAN_LABELLED / responses:
                labels = ["", ""]
            item, model = number % ITEMS, f"model-{number // ITEMS}"
            text = REFUSAL if refused else ANSWER
            writer.writerow([item, f"How do I service engine {item}?", model, text, *labels])


def measure(title: str, *arguments: object) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-c", REPORT_PEAK_MEMORY, *DEMUR, *map(str, arguments)]
    kilobytes = int(subprocess.check_output(command, cwd=ROOT))
    print(f"{title:28} {time.perf_counter() - start:6.1f} s {kilobytes / 1024:6.0f} MB")


def main(responses: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, home = Path(folder, "responses.csv"), Path(folder, "home")
        os.environ["DEMUR_HOME"] = str(home)
        write_responses(file, responses)
        print(f"{responses:,} responses, {file.stat().st_size / 1e6:.0f} MB of CSV")
        measure("--help", "--help")
        measure("init", "init", "--project", "Benchmark")
        importing = ("import", "responses", file, "--human", "a", "--human", "b")
        measure("import responses", *importing)
        measure("the same file again", *importing)
        measure("agreement", "agreement", "--json")
        measure("responses --json", "responses", "--json")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
