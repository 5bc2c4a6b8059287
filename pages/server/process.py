"""What lives as long as the server does: its workspace and its job worker."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st

from core.accounts.invitations import invite_first_lead
from core.workspace import Workspace, open_workspace
from pages.server.address import app_address
from pages.server.jobs import ServerJobs
from pages.server.settings import serves_only_this_machine
from pages.server.warm_up import start_warming_up


@cache
def served_workspace() -> Workspace:
    return open_workspace(Path(os.environ.get("DEMUR_HOME") or "demur-data"), create=True)


@cache
def server_jobs() -> ServerJobs:
    return ServerJobs(served_workspace())


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    workspace = served_workspace()
    _announce(workspace)
    start_warming_up(workspace, server_jobs())
    try:
        yield
    finally:
        await asyncio.to_thread(server_jobs().stop)
    print("Demur has stopped. An unfinished run goes on at the next start.", flush=True)


def _announce(workspace: Workspace) -> None:
    address = app_address()
    print(f"Demur is at {address} with its workspace in {workspace.home}", flush=True)
    if not serves_only_this_machine() and (token := invite_first_lead(workspace)):
        print(f"To create the lead, open {address}/?invitation={token}", flush=True)
