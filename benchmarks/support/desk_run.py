"""A real run in the app's own worker, which writes to the database while people label."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, pairwise
from math import ceil

from sqlmodel import col, func, select

from benchmarks.made_up.desk_project import DeskProject
from benchmarks.made_up.desk_texts import response_text
from benchmarks.support.desk_timing import Failed
from core.accounts.actor import OPERATOR
from core.models.registry import ModelView, save_model
from core.models.route import Route
from core.runs.progress import run_progress
from core.runs.request import RunRequest
from core.runs.resuming import cancel_run
from core.runs.starting import start_run
from db.enums import Outcome
from db.tables import Cell, Item, Response
from db.tables.columns import now
from tests.support.model_server import Json, ModelServer, chat_reply
from tests.support.processes import wait_until

_CALL_SECONDS, _CONCURRENCY = 1.0, 64


@dataclass
class Written:
    """Filled in when the timing ends."""

    responses: int = 0
    seconds: float = 0.0
    longest_gap: float = 0.0

    def __str__(self) -> str:
        return (
            f"The run wrote {self.responses:,} responses in those {self.seconds:.0f} s, "
            f"{self.responses / self.seconds:.1f} a second, "
            f"with at most {self.longest_gap:.1f} s between two."
        )


@contextmanager
def run_writing(project: DeskProject, per_second: int, seconds: float) -> Iterator[Written]:
    """The block begins once it is writing. It has enough calls for that many seconds."""
    chance, numbers = random.Random(1), count(9_000_000)

    def reply(_: Json) -> Json:
        time.sleep(_CALL_SECONDS)
        return chat_reply(response_text(next(numbers), chance))

    with ModelServer(reply) as server:
        run = (project.workspace, OPERATOR, _start(project, server.url, per_second, seconds))
        wait_until(lambda: len(server.requests) >= 3 * per_second)
        written, began = Written(), now()
        yield written
        ended, progress = now(), run_progress(*run)
        cancel_run(*run)
        wait_until(lambda: not run_progress(*run).is_moving)
    if progress.status != "running" or progress.failed:
        raise Failed(
            f"The run did not last the timing: it is {progress.status}, with {progress.failed:,} "
            f"failed calls. {progress.models[0].problem or ''}"
        )
    made = col(Response.created_at)
    during = select(made).join(Cell).where(Cell.run_id == progress.id, made.between(began, ended))
    with project.workspace.read() as db:
        times = db.exec(during.where(Response.outcome == Outcome.COMPLETED).order_by(made)).all()
    if not times:
        raise Failed("The run wrote nothing during the timing.")
    gaps = [(b - a).total_seconds() for a, b in pairwise([began, *times, ended])]
    written.responses, written.seconds, written.longest_gap = len(times), sum(gaps), max(gaps)


def _start(project: DeskProject, address: str, per_second: int, seconds: float) -> int:
    """What the Runs page does. The app's worker finds the job within seconds."""
    limits = {"concurrency": _CONCURRENCY, "requests_per_minute": 60 * per_second}
    model = ModelView("loopback", Route("openai/loopback", address, **limits))
    save_model(*project.scope, model, new=True)
    with project.workspace.read() as db:
        items = db.exec(select(func.count()).select_from(Item)).one()
    repeats = ceil(per_second * seconds / items)
    return start_run(*project.scope, RunRequest((model.name,), repeats=repeats)).id
