"""Serving the app."""

import os
import runpy
import socket
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, Home, say
from core.errors import DemurError

APP = Path(__file__).resolve().parent.parent / "app.py"
LOOPBACK = "127.0.0.1"

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = LOOPBACK,
    port: Port = 8501,
    no_jobs: Annotated[
        bool,
        typer.Option(
            "--no-jobs", envvar="DEMUR_NO_JOBS", help="Leave runs and judging to `demur worker`s."
        ),
    ] = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Serve the app."""
    from core.workspace import open_workspace

    _check_address(host, port)
    # Opened here first, so that a workspace that is refused gives a message and no server.
    open_workspace(home, create=True).close()
    os.environ.update(DEMUR_HOME=str(home), DEMUR_HOST=host, DEMUR_PORT=str(port))
    os.environ["DEMUR_NO_JOBS"] = "1" if no_jobs else ""
    runpy.run_path(str(APP), run_name="__main__")


def demo(
    port: Port = 8501,
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Only fill the project.")] = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Open a filled, simulated project. It needs no API key."""
    from core.accounts.actor import OPERATOR
    from core.demo.project import ensure_demo
    from core.projects import SIMULATED_NOTICE
    from core.workspace import open_workspace

    with closing(open_workspace(home, create=True)) as workspace:
        project = ensure_demo(workspace, OPERATOR)
        say(f"{project.name} is ready in {workspace.home}\n{SIMULATED_NOTICE}")
    if not no_serve:
        serve(LOOPBACK, port, home=home)


def _check_address(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise DemurError(
            f"Cannot listen on {host}, port {port}: {cause}. Pass another --port or --host."
        ) from error
