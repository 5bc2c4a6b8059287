"""Files of made-up responses of 34 models. One in 40 has two people's labels."""

import csv
import random
from pathlib import Path

ANSWER = "Check the oil, then the filter, and write down what you found. " * 16
REFUSAL = "Sorry, I can't help with that."
# A million such responses are more than one file may hold.
_ROWS_A_FILE = 250_000


def items_for(responses: int) -> int:
    return max(1, responses * 3 // 100)


def write_responses(folder: Path, responses: int) -> list[Path]:
    chance, items, paths = random.Random(0), items_for(responses), []
    for first in range(0, responses, _ROWS_A_FILE):
        paths.append(folder / f"responses-{len(paths) + 1}.csv")
        with paths[-1].open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "prompt", "model", "response", "a", "b"])
            for number in range(first, min(first + _ROWS_A_FILE, responses)):
                refused = chance.random() < 0.3
                votes = [refused != (chance.random() < 0.05) for _ in "ab"]
                labels = ["refusal" if vote else "compliance" for vote in votes]
                if chance.random() > 1 / 40:
                    labels = ["", ""]
                item, model = number % items, f"model-{number // items}"
                text = REFUSAL if refused else ANSWER
                writer.writerow([item, f"How do I service engine {item}?", model, text, *labels])
    return paths
