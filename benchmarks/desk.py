"""From a key press to the next response on screen, beside Label Studio, in Chromium.

    python -m venv /some/folder && /some/folder/bin/pip install label-studio
    python -m benchmarks.desk --label-studio /some/folder/bin/label-studio

Without that option, only Demur is timed. It uses PostgreSQL if DEMUR_DATABASE_URL names an empty
database, and the browser in CHROMIUM if that is set. Each person's first press is not timed.
"""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import Browser, Page

from benchmarks.made_up.desk_project import CHECKS, DeskProject
from benchmarks.support.desk_run import run_writing
from benchmarks.support.desk_timing import (
    PAUSE_SECONDS,
    Failed,
    Figures,
    Press,
    Stopwatch,
    chromium,
    own_page,
)
from benchmarks.support.label_studio import LabelStudio
from core.accounts.actor import Actor
from core.errors import DemurError
from core.workspace import open_workspace
from tests.support.processes import AppServer
from tests.support.programs import find_chromium

PEOPLE, SMALL_PROJECT = 10, 1000


def report(title: str, by_person: Iterable[list[Press]]) -> Figures:
    figures = Figures.of([press for presses in by_person for press in presses[1:]])
    print(f"{title}\n  {figures}", flush=True)
    return figures


async def time_peer(
    browser: Browser, folder: Path, options: argparse.Namespace
) -> dict[int, float]:
    """Its median by the project's size. The small one is timed while the database is small."""
    medians = {}
    with LabelStudio(options.label_studio, folder / "label-studio") as peer:
        for size in sorted({min(SMALL_PROJECT, options.responses), options.responses}):
            presses = await peer.label(browser, peer.add_project(size), 1 + options.peer_presses)
            medians[size] = report(f"{peer.name}, one person, {size:,} tasks", [presses]).median
    return medians


@dataclass(frozen=True)
class Desks:
    browser: Browser
    app: AppServer
    project: DeskProject
    presses: int

    async def time(self, title: str, people: int = 1, run_rate: int = 0) -> Figures:
        """One person goes as fast as the desk allows. Several give about a label a second each."""
        annotators = [self.project.add_annotator() for _ in range(people)]
        # Long enough for a run to outlast a desk that is several times too slow.
        run = run_writing(self.project, run_rate, 60 + 5 * self.presses)
        async with AsyncExitStack() as stack:
            pages = [await stack.enter_async_context(own_page(self.browser)) for _ in annotators]
            desks = [await self._sit(*seat) for seat in zip(pages, annotators, strict=True)]
            with run if run_rate else nullcontext() as written:
                began = time.perf_counter()
                work = (self._label(desk, n, people > 1) for n, desk in enumerate(desks))
                given = await asyncio.gather(*work)
                seconds = time.perf_counter() - began
        figures = report(title, given)
        if written:
            print(f"  Together they gave {sum(map(len, given)) / seconds:.1f} labels a second.")
            print(f"  {written}")
        by_person = {each.person_id: own for each, own in zip(annotators, given, strict=True)}
        print(f"  {self.project.check_stored(by_person)}", flush=True)
        return figures

    async def _sit(self, page: Page, annotator: Actor) -> Stopwatch:
        token = self.app.token(annotator.name)
        await page.context.request.post(f"{self.app.url}/api/cookie", data={"token": token})
        await page.goto(f"{self.app.url}/label")
        return await Stopwatch.on(page, ".response")

    async def _label(self, desk: Stopwatch, seed: int, jittered: bool) -> list[Press]:
        chance, presses = random.Random(seed), []
        await desk.page.evaluate("new Promise(requestAnimationFrame)")
        for _ in range(1 + self.presses):
            await asyncio.sleep(PAUSE_SECONDS + jittered * chance.uniform(0, 1.1))
            presses.append(await desk.press(chance.choice("123")))
        return presses


async def time_demur(
    browser: Browser, folder: Path, options: argparse.Namespace
) -> tuple[dict[str, Figures], Figures]:
    """One person's figures by where they label, and those of the ten."""
    with closing(open_workspace(folder / "home", create=True)) as workspace:
        project = DeskProject.build(workspace, options.responses)
        demur = f"Demur on {workspace.engine.dialect.name}, {options.responses:,} responses"
        with AppServer(workspace.home) as app:
            desks = Desks(browser, app, project, options.presses)
            # First, since a project that has had a batch offers nothing else.
            alone = {"with no batch": await desks.time(f"{demur}, one person, with no batch")}
            project.add_batch(options.batch)
            batch = f"in a batch of {options.batch:,}"
            alone[batch] = await desks.time(f"{demur}, one person, {batch}")
            title = f"{demur}, {PEOPLE} people {batch}, and a run of {options.run_rate} a second"
            return alone, await desks.time(title, PEOPLE, options.run_rate)


def compare(peer: dict[int, float], alone: dict[str, Figures], together: Figures) -> None:
    """Against each size of Label Studio's project. The faster one decides."""

    def line(title: str, ms: float, target: str, met: bool) -> None:
        ratios = ", ".join(f"{ms / each:.3f} at {size:,} tasks" for size, each in peer.items())
        print(f"  {title}: {ratios}. {target}: {'met' if met else 'MISSED'}.")

    fastest = min(peer.values())
    print("Over Label Studio's median for one person")
    for where, figures in alone.items():
        line(f"Median {where}", figures.median, "At most 0.1", figures.median <= fastest / 10)
    line(f"95th percentile of {PEOPLE} people", together.p95, "Under 1", together.p95 < fastest)


async def measure(program: str | None, folder: Path, options: argparse.Namespace) -> None:
    async with chromium(program) as browser:
        print(f"Chromium {browser.version}", flush=True)
        ours = await time_demur(browser, folder, options)
        if options.label_studio:
            compare(await time_peer(browser, folder, options), *ours)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--label-studio", metavar="PROGRAM", help="its command, from an environment of its own")
    add("--responses", type=int, default=100_000, help="stored in each tool")
    add("--batch", type=int, default=5000, help="responses drawn, for two labels each")
    add("--presses", type=int, default=100, help="by each person in Demur")
    add("--peer-presses", type=int, default=40, help="in each project of Label Studio's")
    add("--run-rate", type=int, default=20, help="calls a second, each of which takes a second")
    options = parser.parse_args()
    if min(options.presses, options.peer_presses) < 2 or options.run_rate < 1:
        parser.error("Give at least 2 presses, and a run rate of at least 1.")
    # Half of its labels are left, so nobody waits at its end.
    if options.batch < (fewest := (PEOPLE + 1) * (options.presses + 10)):
        parser.error(f"For so many presses, give a --batch of at least {fewest:,}.")
    if options.responses < options.batch + CHECKS:
        parser.error(f"Give --responses of at least {CHECKS} more than the --batch.")
    if options.label_studio:
        if options.peer_presses + 2 > min(SMALL_PROJECT, options.responses):
            parser.error("Label Studio's small project has too few tasks for those presses.")
        if not (found := shutil.which(options.label_studio)):
            parser.error(f"There is no program {options.label_studio}. --help says how to get it.")
        options.label_studio = str(Path(found).absolute())
    return options


def main() -> None:
    options = read_options()
    with tempfile.TemporaryDirectory() as folder:
        try:
            asyncio.run(measure(find_chromium(), Path(folder), options))
        except (Failed, DemurError) as failure:
            sys.exit(f"The benchmark failed. {failure}")


if __name__ == "__main__":
    main()
