"""How long the queries behind the run pages take, for 34 models.

python -m benchmarks.run_page [ITEMS]    (with DEMUR_DATABASE_URL set, in that PostgreSQL)
"""

import secrets
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from sqlmodel import select

from benchmarks.made_up.bulk import add_responses
from benchmarks.made_up.response_files import ANSWER
from benchmarks.support.measuring import timed
from core.accounts.actor import OPERATOR
from core.models.registry import ModelView, save_model
from core.models.route import Route
from core.projects import create_project
from core.runs.preview import preview_run
from core.runs.progress import run_progress
from core.runs.request import RunRequest
from core.runs.responses import ResponseFilter, count_responses, list_responses
from core.runs.resuming import cancel_run, resume_run
from core.runs.starting import start_run
from core.runs.summary import accuracies, reported_versions
from core.workspace import Workspace, open_workspace
from db.enums import Outcome
from db.queries import refresh_statistics
from db.tables import Cell
from tests.support.team import add_items

MODELS = tuple(f"model-{number}" for number in range(34))


def answer_all(workspace: Workspace, project_id: int, run_id: int) -> None:
    """Stores what calls would have, without making them."""
    reply = {"outcome": Outcome.COMPLETED, "output_tokens": 250}
    reply |= {"text": ANSWER, "raw": ANSWER, "model_version": "made-up"}
    with workspace.transaction() as db:
        cells = list(db.exec(select(Cell.id).where(Cell.run_id == run_id)))
        add_responses(db, project_id, cells, {}, **reply)
        refresh_statistics(db, len(cells))


def measure(workspace: Workspace, items: int) -> None:
    project = create_project(workspace, OPERATOR, secrets.token_hex(4))
    scope = (workspace, OPERATOR, project.id)
    add_items(workspace, project, "prompt\n" + "".join(f"Engine {n}?\n" for n in range(items)))
    for name in MODELS:
        save_model(*scope, ModelView(name, Route("openai/a", "http://127.0.0.1:1")), new=True)
    request = RunRequest(MODELS)
    run_id = timed("start", lambda: start_run(*scope, request)).id
    run = (workspace, OPERATOR, run_id)
    cancel_run(*run)
    answer_all(workspace, project.id, run_id)
    last_model = ResponseFilter(run_id, model=MODELS[-1])
    timed("preview of the next run", lambda: preview_run(*scope, request))
    timed("progress", lambda: run_progress(*run))
    timed("accuracy", lambda: accuracies(*run))
    timed("versions", lambda: reported_versions(*run))
    for title, wanted in (("all", ResponseFilter(run_id)), ("one model's", last_model)):
        timed(f"count of {title} responses", lambda w=wanted: count_responses(*scope, w))
        timed("a page of them", lambda w=wanted: list(list_responses(*scope, w, limit=100)))
    timed("resume", lambda: resume_run(*run))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_workspace(Path(folder), create=True)) as opened,
    ):
        measure(opened, int(sys.argv[1]) if sys.argv[1:] else 3000)
