"""Slow loading that is done while the first person signs in, and not while they wait for a page."""

import gc
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from threading import Lock, Thread, get_ident

from core.errors import DemurError
from core.workspace import Workspace
from pages.screens import HOME
from pages.server.jobs import ServerJobs

# Streamlit needs pandas for any component or table.
_SLOW_TO_IMPORT = (
    "pandas",
    "core.jobs.worker",
    "pages.my_work",
    "pages.items.screen",
    "pages.setup.screen",
)
# A browser that is waiting gets its scripts, and Home is loaded while it runs them.
_SENDING_SCRIPTS_SECONDS = 0.15
# Python runs one thread at a time, so the first page would come later if this began at once.
_HEAD_START_SECONDS = 3
_RETRY_SECONDS = 10
_log = logging.getLogger(__name__)
_importing = Lock()
_threads_drawing: set[int] = set()


def skip_component_search() -> None:
    """Streamlit would read every installed package's metadata, and no setting turns that off."""
    with suppress(ImportError):
        from streamlit.components.v2 import manifest_scanner

        manifest_scanner.scan_component_manifests = lambda *_, **__: []


def start_warming_up(workspace: Workspace, jobs: ServerJobs) -> None:
    Thread(target=_warm_up, args=[workspace, jobs], daemon=True).start()


def wait_for_imports() -> None:
    """Two threads that import pandas at once can leave one with half a module."""
    with _importing:
        _import_once()


@contextmanager
def ahead_of_warming_up() -> Iterator[None]:
    """Beside a busy thread, a page waits for its turn again after every row that it reads."""
    _threads_drawing.add(get_ident())
    try:
        yield
    finally:
        _threads_drawing.discard(get_ident())


@cache
def _import_once() -> None:
    for module in _SLOW_TO_IMPORT:
        import_module(module)
    # What is loaded by now stays, and walking it made each full collection a visible pause.
    gc.freeze()


def _give_way() -> None:
    while _threads_drawing:
        time.sleep(0.05)


def _start_jobs(jobs: ServerJobs) -> None:
    while True:
        try:
            return jobs.start()
        except DemurError as error:
            _log.warning("Jobs cannot start yet. %s", error)
            time.sleep(_RETRY_SECONDS)


def _warm_up(workspace: Workspace, jobs: ServerJobs) -> None:
    time.sleep(_SENDING_SCRIPTS_SECONDS)
    with _importing:
        import_module(HOME.module)
    time.sleep(_HEAD_START_SECONDS)
    _give_way()
    wait_for_imports()
    _start_jobs(jobs)
    from core.items.lookalikes import read_all_prompts

    # If the database is away, the first check reads the prompts itself.
    with suppress(DemurError):
        read_all_prompts(workspace, between_steps=_give_way)
