"""A made-up pool of candidates, with the seeds that they vary."""

import csv
import io

from sqlmodel import select

from benchmarks.made_up.candidate_texts import candidate_families
from core.accounts.actor import OPERATOR
from core.generation.briefs import add_candidates
from core.generation.request import GenerationRequest
from core.generation.resuming import cancel_generation
from core.generation.starting import start_generation
from core.projects import ProjectView
from core.workspace import Workspace
from db.enums import ReplyStatus, Strategy
from db.queries import insert_rows
from db.tables import Brief, Reply
from tests.support.team import add_items

# Nothing is called, since each job is cancelled before a worker could take it.
UNUSED = {"api_base": "http://127.0.0.1:1"}


def fill_pool(workspace: Workspace, project: ProjectView, count: int) -> tuple[int, list[str]]:
    """Stores what generators would have written, unchecked. Gives the pool and the seeds."""
    families, sheet = candidate_families(count), io.StringIO()
    rows = [(f"s{at}", seed, f"Topic {at % 40}") for at, (seed, _) in enumerate(families)]
    csv.writer(sheet).writerows([("id", "prompt", "category"), *rows])
    add_items(workspace, project, sheet.getvalue())
    request = GenerationRequest(
        ("openai/otter",), variants=1, strategies=(Strategy.PARAPHRASE,), overrides=UNUSED
    )
    started = start_generation(workspace, OPERATOR, project.id, request)
    cancel_generation(workspace, OPERATOR, started.id)
    with workspace.transaction() as db:
        briefs = db.exec(
            select(Brief.id).where(Brief.generation_id == started.id).order_by(Brief.id)
        )
        pairs = list(zip(briefs.all(), families, strict=True))
        add_candidates(db, started.pool_id, [(b, [text]) for b, (_, own) in pairs for text in own])
        read = {"attempt": 1, "status": ReplyStatus.READ, "entries": 1}
        insert_rows(db, Reply, [read | {"brief_id": b, "raw": str(own)} for b, (_, own) in pairs])
    return started.pool_id, [seed for seed, _ in families]
