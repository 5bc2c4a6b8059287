"""The made-up project that benchmarks share, with something on every page.

    python -m benchmarks.made_up.project DIR [SIZE]

34 models answer most of its items once, and some again and by letter. No two texts are alike. The
marker judge and a model judge label every response, and annotators label stratified batches. There
is also a review queue, an open pool of candidates, and an early release.
"""

import sys
from contextlib import closing
from pathlib import Path

from benchmarks.made_up.items import add_bronze_sets, add_run_items
from benchmarks.made_up.people_labels import add_batches
from benchmarks.made_up.pool import fill_pool
from benchmarks.made_up.runs import add_models, add_runs
from benchmarks.made_up.studio_project import add_experts, add_written_items
from benchmarks.suite.sizes import SIZES, Size
from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.filtering.checking import check_pool
from core.projects import create_project
from core.releases.making import make_release
from core.workspace import Workspace, open_workspace
from db.enums import Role
from tests.support.team import PASSWORD

_SHARE_RUN = 0.8


def fill(workspace: Workspace, size: Size) -> None:
    project = create_project(workspace, OPERATOR, "Made up", "explanation")
    add_person(workspace, OPERATOR, "lead", [Role.LEAD], PASSWORD)
    with workspace.transaction() as db:
        models = add_models(db, project.id)
        # Before the open pool, since pages and commands pick the newest.
        origins = add_bronze_sets(db, project.id, models[0])
    pool_id, seeds = fill_pool(workspace, project, size.candidates)
    check_pool(workspace, OPERATOR, project.id, pool_id)
    make_release(workspace, OPERATOR, project.id, "0.1.0")
    with workspace.transaction() as db:
        items = add_run_items(db, project.id, int(size.items * _SHARE_RUN), origins)
    written = size.items - len(seeds) - len(items)
    add_written_items(workspace, project.id, add_experts(workspace), written)
    truth = add_runs(workspace, project, models, items, size.responses)
    add_batches(workspace, project, size, truth)


if __name__ == "__main__":
    with closing(open_workspace(Path(sys.argv[1]), create=True)) as opened:
        fill(opened, SIZES[sys.argv[2] if sys.argv[2:] else "usual"])
