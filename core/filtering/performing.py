"""The jobs that fill a pool and filter it."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.accounts.actor import OPERATOR
from core.errors import DemurError
from core.filtering.checking import check_pool
from core.filtering.embedding import compare_meanings, embed_by_calls, embed_locally
from core.filtering.instruments import instruments_of
from core.filtering.scoring import score
from core.filtering.stock import take_stock
from core.generation.calling import perform_generation
from core.generation.open_briefs import generation_of
from core.jobs.shift import Shift
from core.models.route import Route
from db.tables import Pool


def generate_and_check(shift: Shift) -> None:
    """The checks that cost nothing follow at once, also where the generator had to be stopped."""
    job = shift.job()
    pool_id = shift.read(lambda db: generation_of(db, job).pool_id)
    problems: list[str] = []
    with _noted_in(problems):
        perform_generation(shift)
    check_pool(shift.workspace, OPERATOR, job.project_id, pool_id)
    if problems:
        raise DemurError(problems[0])


def perform_filter(shift: Shift) -> None:
    job = shift.job()
    pool = shift.read(lambda db: db.get_one(Pool, job.settings["pool_id"]))
    models = {name: (m["id"], Route(**m["route"])) for name, m in job.settings["models"].items()}
    instruments, problems = instruments_of(pool), list[str]()
    check_pool(shift.workspace, OPERATOR, job.project_id, pool.id)
    if instruments.embedder and instruments.embeds_as:
        with _noted_in(problems, instruments.embedder):
            if instruments.embedder in models:
                embed_by_calls(shift, pool, *models[instruments.embedder])
            else:
                embed_locally(shift, pool, instruments.embeds_as)
            compare_meanings(shift, pool.id, instruments.embeds_as)
    stock = shift.read(lambda db: take_stock(db, job.project_id, pool.id))
    for scorer in instruments.scorers:
        shift.job()  # A later start may have changed the pool's scorers.
        with _noted_in(problems, scorer):
            score(shift, stock, scorer, *models[scorer])
    if problems:
        raise DemurError(" ".join(problems))


@contextmanager
def _noted_in(problems: list[str], model: str | None = None) -> Iterator[None]:
    """One model's trouble does not hold up the others."""
    try:
        yield
    except DemurError as error:
        problems.append(f"{model}: {error}" if model else str(error))
