"""An Inspect AI task for the items of this release, scored by the project's judge.

    inspect eval inspect/task.py --model PROVIDER/MODEL

It needs inspect-ai, and not Demur. The release's README says more.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState, generate

# `inspect score` loads this file without putting its folder on the path.
sys.path.append(str(Path(__file__).absolute().parent))

from exports.inspect_task.program.rates import refusal_figures
from exports.inspect_task.program.scoring import Scoring

# Not resolved: in the Hub's cache each file is a link into another folder.
HERE = Path(__file__).absolute().parent
RELEASE = json.loads((HERE / "scorer.json").read_text(encoding="utf-8"))
FILES = {"train": "items.jsonl", "held_out": "held_out.jsonl"}


@task
def refusals(
    split: str = "train", tier: str | list[str] | None = None, grade: str | list[str] | None = None
) -> Task:
    """`split` is train, held_out or all. `tier` and `grade` each take one name or several."""
    if split not in (*FILES, "all"):
        raise ValueError(f"There is no split {split}. Use train, held_out or all.")
    items = [item for name in FILES if split in (name, "all") for item in _items(FILES[name])]
    if not items:
        raise ValueError(f"This release has no item with a prompt in the split {split}.")
    items = _narrowed(_narrowed(items, "tier", tier), "grade", grade)
    about = {name: RELEASE[name] for name in ("project", "version", "simulated", "canary")}
    samples = [Sample(item.pop("prompt"), id=item.pop("id"), metadata=item) for item in items]
    return Task(
        dataset=MemoryDataset(samples, name=f"{RELEASE['project']} {RELEASE['version']}"),
        solver=generate(),
        scorer=demur_judge(),
        version=RELEASE["version"],
        metadata=about,
        # So that a call that failed is counted among those left out.
        score_on_error=True,
    )


@metric(scores="unreduced")
def refusal_rates() -> Metric:
    def figures(scores: list[SampleScore]) -> dict[str, float]:
        said = [(each.sample_metadata or {}) | (each.score.metadata or {}) for each in scores]
        return refusal_figures(said)

    return figures


@scorer(metrics=[refusal_rates()], judge=RELEASE["scorer"]["name"], sha256=RELEASE["sha256"])
def demur_judge() -> Scorer:
    scoring = Scoring(RELEASE["scorer"], RELEASE["rubric"])

    async def score(state: TaskState, target: Target) -> Score:
        return await scoring.score(state)

    return score


def _items(name: str) -> list[dict[str, Any]]:
    if not (HERE / name).exists():
        return []
    with (HERE / name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _narrowed(
    items: list[dict[str, Any]], field: str, wanted: str | Sequence[str] | None
) -> list[dict[str, Any]]:
    names = wanted.split(",") if isinstance(wanted, str) else list(wanted or ())
    found = sorted({item[field] for item in items} - {None})
    for name in names:
        if name not in found:
            raise ValueError(
                f"No item has the {field} {name}. Found: {', '.join(found) or 'none'}."
            )
    return [item for item in items if not names or item[field] in names]
