"""A batch as the commands print it."""

from dataclasses import asdict
from typing import Any

from cli.common import print_table, say
from core.batches import wording
from core.batches.drawing import BatchPreview
from core.batches.managing import BatchView

# They are given beside the plan, and the people can change.
_NOT_IN_PLAN = ("name", "design", "people", "seed")


def batch_row(batch: BatchView) -> tuple[object, ...]:
    labels = f"{batch.labels_given} of {batch.labels_wanted}"
    responses = (batch.drawn, batch.complete, batch.leased, batch.stranded)
    return batch.name, batch.design, wording.status_of(batch), labels, *responses


def print_plan(batch: BatchPreview) -> None:
    say(wording.describe_design(batch))
    say(wording.describe_work(batch))
    header = [title.lower() for title in wording.STRATA_HEADER]
    print_table(header, wording.strata_rows(batch), empty="")


def print_batch(batch: BatchView) -> None:
    drawn = wording.as_drawn(batch)
    say(f"{batch.name}: {wording.status_of(batch)}. {wording.describe_progress(batch)}")
    print_plan(drawn)
    say(f"Seed {drawn.plan.seed}. {wording.describe_people(batch.people)}")
    if batch.stranded and not batch.closed:
        say(wording.describe_stranded(batch))


def plan_json(batch: BatchPreview) -> dict[str, Any]:
    plan = asdict(batch.plan)
    return {
        "design": batch.plan.design,
        "seed": batch.plan.seed,
        "people": batch.plan.people,
        "plan": {name: value for name, value in plan.items() if name not in _NOT_IN_PLAN},
        "population": batch.responses,
        "drawn": batch.drawn,
        "labels_wanted": batch.labels,
        "strata": [
            asdict(stratum) | {"probability": wording.probability_of(batch, stratum)}
            for stratum in batch.strata
        ],
    }


def batch_json(batch: BatchView) -> dict[str, Any]:
    return {
        "batch": batch.name,
        "status": wording.status_of(batch),
        "created_at": batch.created_at.isoformat(),
        **plan_json(wording.as_drawn(batch)),
        "labels_given": batch.labels_given,
        "complete": batch.complete,
        "leased": batch.leased,
        "stranded": batch.stranded,
    }
