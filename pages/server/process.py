"""What lives as long as the server does: its workspace and its job worker."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from filelock import Timeout

from core.accounts.actor import OPERATOR
from core.accounts.invitations import invite
from core.accounts.people import needs_first_lead
from core.jobs import job_worker
from core.runs import job  # noqa: F401  (registers the jobs that the worker recovers)
from core.workspace import Workspace, open_workspace
from db.enums import Role
from pages.server.settings import serves_only_this_machine
from pages.server.warm_up import start_warming_up


@cache
def served_workspace() -> Workspace:
    return open_workspace(Path(os.environ.get("DEMUR_HOME") or "demur-data"), create=True)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    workspace = served_workspace()
    with ExitStack() as running:
        worker = job_worker(workspace, _claim_worker_name(workspace, running))
        # In a thread, because DBOS would otherwise take over the server's event loop.
        await asyncio.to_thread(running.enter_context, worker)
        _announce(workspace)
        start_warming_up(workspace)
        yield
    print("Demur has stopped. An unfinished run goes on at the next start.", flush=True)


def _claim_worker_name(workspace: Workspace, running: ExitStack) -> str:
    """The same after a restart, so that jobs resume, and never that of another live server."""
    number = 1
    while True:
        try:
            running.enter_context(workspace.lock(f"app-{number}").acquire(blocking=False))
        except Timeout:
            number += 1
        else:
            return f"app-{number}"


def _announce(workspace: Workspace) -> None:
    host = st.get_option("server.address") or "0.0.0.0"
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    address = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"
    print(f"Demur is at {address} with its workspace in {workspace.home}", flush=True)
    if not serves_only_this_machine() and needs_first_lead(workspace):
        token = invite(workspace, OPERATOR, [Role.LEAD])
        print(f"To create the lead, open {address}/?invitation={token}", flush=True)
