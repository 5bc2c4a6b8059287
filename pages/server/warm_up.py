"""Slow loading that is done while the first person signs in, and not while they wait for a page."""

import gc
from contextlib import suppress
from importlib import import_module
from threading import Event, Thread

from core.errors import DemurError
from core.items.lookalikes import read_all_prompts
from core.workspace import Workspace

# Streamlit needs pandas for any component or table.
_SLOW_TO_IMPORT = ("pandas", "pages.my_work", "pages.items.screen", "pages.setup.screen")
_imported = Event()


def start_warming_up(workspace: Workspace) -> None:
    Thread(target=_warm_up, args=[workspace], daemon=True).start()


def wait_for_imports() -> None:
    """Two threads that import pandas at once can leave one with half a module."""
    _imported.wait()


def _warm_up(workspace: Workspace) -> None:
    try:
        for module in _SLOW_TO_IMPORT:
            import_module(module)
        # What is loaded by now stays, and walking it made each full collection a visible pause.
        gc.freeze()
    finally:
        _imported.set()
    # If the database is away, the first check reads the prompts itself.
    with suppress(DemurError):
        read_all_prompts(workspace)
