"""How long `demur filter` takes to de-duplicate a pool, what it misses, and how quick the rest is.

    python -m benchmarks.funnel [--candidates N] [--checked N]

Recall is against comparing all pairs: each candidate with every item and every earlier candidate.
That takes minutes, and --checked limits it to a random sample of the candidates.
"""

import argparse
import random
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.made_up.pool import UNUSED, fill_pool
from benchmarks.nearest import all_pairs
from benchmarks.support.measuring import measure as measure_command
from benchmarks.support.measuring import timed
from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.filtering.funnel import Funnel, pool_funnel
from core.filtering.margins import either_side
from core.filtering.planning import FilterRequest
from core.filtering.promotion import promote
from core.filtering.queues import deal
from core.filtering.stages import Queue, Stage
from core.filtering.starting import cancel_filter, start_filter
from core.filtering.stock import set_thresholds
from core.filtering.triage import NewRuling, rule
from core.filtering.yields import pool_yields
from core.models.names import model_ids
from core.projects import create_project
from core.workspace import Workspace, open_workspace
from db.enums import JudgmentStatus, Role, Ruling
from db.queries import insert_rows
from db.tables import Score
from tests.support.team import PASSWORD

SCORERS = ("openai/heron", "openai/marten")


def compare_with_all_pairs(funnels: list[Funnel], seeds: list[str], checked: int) -> None:
    sound = [e for e in funnels[0].stock.entries if funnels[0].fates[e.id].stage is not Stage.FORM]
    texts = [*seeds, *(entry.prompts[0] for entry in sound)]
    rows = random.Random(0).sample(range(len(seeds), len(texts)), min(checked, len(sound)))
    nearest = all_pairs([texts[row] for row in rows], texts, before=rows)
    for funnel in funnels:
        line = funnel.stock.thresholds.wording
        due = {
            row
            for row, near in zip(rows, nearest, strict=True)
            if near and round(near[0].similarity, 4) >= line
        }
        fates = {row: funnel.fates[sound[row - len(seeds)].id] for row in rows}
        found = {row for row, fate in fates.items() if fate.stage is Stage.DUPLICATES}
        print(
            f"From {line}: {len(due & found):,} of {len(due):,} duplicates dropped, and "
            f"{len(found - due):,} others, among {len(rows):,} with a sound form."
        )


def add_scores(workspace: Workspace, project_id: int, funnel: Funnel) -> None:
    where = (workspace, OPERATOR, project_id, funnel.stock.pool_id)
    start_filter(*where, FilterRequest(SCORERS, overrides=UNUSED))
    cancel_filter(*where)
    template_id, dice = pool_funnel(*where).stock.instruments.template_id, random.Random(0)
    given = {"status": JudgmentStatus.LABELLED, "faithfulness": 5, "answerability": 5}
    given |= {"template_id": template_id, "same_tier": True, "raw": "x" * 500}
    with workspace.transaction() as db:
        for model_id in map(model_ids(db, project_id).get, SCORERS):
            own = [
                given | {"candidate_id": e.id, "model_id": model_id, "realism": dice.randint(1, 5)}
                for e in funnel.stock.entries
            ]
            insert_rows(db, Score, own)


def measure(workspace: Workspace, candidates: int, checked: int) -> None:
    project = create_project(workspace, OPERATOR, f"Funnel {time.time_ns()}")
    pool_id, seeds = fill_pool(workspace, project, candidates)
    where = (workspace, OPERATOR, project.id, pool_id)
    measure_command("demur filter", "filter", "--home", workspace.home, "--project", project.name)
    funnels = [pool_funnel(*where, {"wording": line}) for line in (0.6, 0.8)]
    add_scores(workspace, project.id, funnels[0])
    timed("read the pool, with two scorers", lambda: pool_funnel(*where))

    def move() -> Funnel:
        set_thresholds(*where, {"realism": 4, "quota": 300})
        either_side(funnel := pool_funnel(*where), "realism")
        funnel.steps()
        return funnel

    funnel = timed("move a threshold", move)
    timed("yield and variety", lambda: pool_yields(workspace, OPERATOR, funnel))
    reviewer = add_person(
        workspace, OPERATOR, project.name, [Role.REVIEWER], PASSWORD, [project.id]
    )
    desk = (workspace, reviewer, project.id, pool_id)
    card, *_ = timed("deal ten cards", lambda: deal(*desk, Queue.KEPT, most=10)).cards
    timed("store a ruling", lambda: rule(*desk, NewRuling(card.id, Ruling.KEEP)))
    print(timed("make the kept items", lambda: promote(*where, "Bronze")).summary, flush=True)
    compare_with_all_pairs(funnels, seeds, checked)


def main() -> None:
    parser = argparse.ArgumentParser(description="Speed and recall of the filter.")
    parser.add_argument("--candidates", type=int, default=50_000)
    parser.add_argument("--checked", type=int, default=sys.maxsize, help="default all")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_workspace(Path(folder), create=True)) as workspace,
    ):
        measure(workspace, options.candidates, options.checked)


if __name__ == "__main__":
    main()
