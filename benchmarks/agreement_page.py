"""How long the Agreement page takes to draw in Chromium, on a made-up project.

It has 100,000 responses, ten judges on all of them, and 5,000 labels by ten people in one batch.

python -m benchmarks.agreement_page    (with DEMUR_DATABASE_URL set, in that empty PostgreSQL)
"""

import random
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from sqlmodel import select

from benchmarks.loop import ANSWER, HUMAN_LABELLED, ITEMS, REFUSAL
from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.batches.drawing import draw_batch
from core.batches.plan import BatchPlan, Factor
from core.labeling.labels import NewLabel, store_labels
from core.labeling.raters import add_rater
from core.models.names import model_id
from core.projects import create_project
from core.rubrics.rubric import current_rubric
from core.runs.recorded import RecordedResponse, store_recorded_run
from core.workspace import Workspace, open_workspace
from db.enums import BatchDesign, Outcome, RaterKind, Role, RunSource, Say
from db.queries import refresh_statistics
from db.tables import Draw, Revision
from tests.support.browsing import CHROMIUM_FLAGS, Tab
from tests.support.processes import AppServer
from tests.support.programs import find_chromium
from tests.support.team import PASSWORD, add_items

RESPONSES, TIMES = 100_000, 5
# Each section, with words that only it shows.
SECTIONS = {
    "Coefficients": "Among people",
    "By group": "Refusals: the share by",
    "All raters": "Under each kappa",
    "Two judges": "A paired bootstrap",
    "More labels": "Ties and skips tend",
    "Confusion": "Precision: how often",
}


def fill(workspace: Workspace) -> None:
    chance = random.Random(0)
    project = create_project(workspace, OPERATOR, "Made up")
    add_person(workspace, OPERATOR, "lead", [Role.LEAD], PASSWORD)
    add_items(workspace, project, "prompt\n" + "".join(f"Engine {n}?\n" for n in range(ITEMS)))
    refused = [chance.random() < 0.3 for _ in range(RESPONSES)]
    with workspace.transaction() as db:
        revisions, rubric_id = db.exec(select(Revision.id)).all(), current_rubric(db, project.id)[0]
        models = [model_id(db, project.id, f"model-{n}") for n in range(RESPONSES // ITEMS + 1)]
        recorded = [
            RecordedResponse(
                revisions[n % ITEMS],
                models[n // ITEMS],
                repeat=0,
                text=REFUSAL if refuses else ANSWER,
                outcome=Outcome.COMPLETED,
            )
            for n, refuses in enumerate(refused)
        ]
        source = {"source": RunSource.SIMULATED, "created_by": None}
        ids = store_recorded_run(db, project.id, "Run", recorded, **source)
    truth = dict(zip(ids, refused, strict=True))

    def label(name: str, kind: RaterKind, say: Say, responses: list[int]) -> None:
        with workspace.transaction() as db:
            rater = add_rater(db, project.id, name, kind, say).id
            says = (truth[id_] != (chance.random() < 0.04) for id_ in responses)
            values = ("refusal" if refuses else "compliance" for refuses in says)
            given = zip(responses, values, strict=True)
            store_labels(db, rubric_id, [NewLabel(id_, rater, value) for id_, value in given])
            refresh_statistics(db, RESPONSES)

    # The marker judge is the tenth.
    for number in range(9):
        label(f"judge-{number}", RaterKind.MODEL, Say.NONE, ids)
    strata = {"design": BatchDesign.STRATIFIED, "by": (Factor.REFUSAL,), "judges": ("markers",)}
    draw_batch(workspace, OPERATOR, project.id, BatchPlan(size=HUMAN_LABELLED, seed=0, **strata))
    with workspace.read() as db:
        teams = {id_: chance.sample(range(10), 2) for id_ in db.exec(select(Draw.response_id))}
    for number in range(10):
        own = [id_ for id_, team in teams.items() if number in team]
        label(f"person-{number}", RaterKind.HUMAN, Say.VOTES, own)


def measure(tab: Tab) -> None:
    seconds: dict[str, list[float]] = {}

    def time_click(title: str, name: str, shows: str) -> None:
        start = time.perf_counter()
        tab.page.get_by_text(name, exact=True).first.click()
        # Assertions look again only after ever longer pauses, and this looks at every frame.
        tab.page.wait_for_function("words => document.body.innerText.includes(words)", arg=shows)
        seconds.setdefault(title, []).append(time.perf_counter() - start)
        tab.settle()

    for _ in range(TIMES):
        tab.go("People")
        time_click("Opening the page", "Agreement", SECTIONS["Confusion"])
        for section, words in SECTIONS.items():
            time_click(section, section, words)
    for title, times in seconds.items():
        print(f"{title:18} median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def serve_and_measure(home: Path) -> None:
    expect.set_options(timeout=60_000)
    with AppServer(home) as app, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        measure(Tab(browser, f"{app.url}/projects", token=app.token("lead")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with closing(open_workspace(Path(folder) / "home", create=True)) as opened:
            fill(opened)
        serve_and_measure(Path(folder) / "home")
