"""Serving the app."""

import gc
import os
import runpy
import socket
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cli.common import DEFAULT_HOME, Home, say
from cli.publishing import THIS_MACHINE, read_proxies, read_publishing
from core.errors import DemurError

APP = Path(__file__).resolve().parent.parent / "app.py"
LOOPBACK = "127.0.0.1"

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = LOOPBACK,
    port: Port = 8501,
    public_url: Annotated[
        str,
        typer.Option(
            envvar="DEMUR_PUBLIC_URL",
            metavar="URL",
            show_default=False,
            help="The address that people open, such as https://example.org/demur.",
        ),
    ] = "",
    base_path: Annotated[
        str,
        typer.Option(
            envvar="DEMUR_BASE_PATH",
            metavar="PATH",
            show_default=False,
            help="Serve under this path. By default, that of --public-url.",
        ),
    ] = "",
    trusted_proxies: Annotated[
        str,
        typer.Option(
            envvar="DEMUR_TRUSTED_PROXIES",
            metavar="LIST",
            help="The addresses or networks whose X-Forwarded-For is believed.",
        ),
    ] = THIS_MACHINE,
    no_jobs: Annotated[
        bool,
        typer.Option(
            "--no-jobs", envvar="DEMUR_NO_JOBS", help="Leave runs and judging to `demur worker`s."
        ),
    ] = False,
    home: Home = DEFAULT_HOME,
) -> None:
    """Serve the app."""
    publishing, proxies = read_publishing(public_url, base_path), read_proxies(trusted_proxies)
    _check_address(host, port)
    _tell_health_check(host, port, publishing.base_path)

    from core.workspace import open_workspace

    # Opened here first, so that a workspace that is refused gives a message and no server.
    open_workspace(home, create=True).close()
    os.environ.update(DEMUR_HOME=str(home), DEMUR_HOST=host, DEMUR_PORT=str(port))
    os.environ.update(DEMUR_PUBLIC_ORIGIN=publishing.origin, DEMUR_BASE_PATH=publishing.base_path)
    # Read by Uvicorn, which Streamlit starts.
    os.environ["FORWARDED_ALLOW_IPS"] = ",".join(proxies)
    # A page's sums are short, and waking a thread on every core for each costs more than they do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["DEMUR_NO_JOBS"] = "1" if no_jobs else ""
    # Searching for cycles among modules was a tenth of the start. app.py ends the pause.
    gc.disable()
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


def _tell_health_check(host: str, port: int, base_path: str) -> None:
    """The image's health check is a process of its own, which does not see these options."""
    if not (note := os.environ.get("DEMUR_HEALTH_FILE")):
        return
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}{base_path}/api/health"
    try:
        Path(note).write_text(url, "utf-8")
    except OSError as error:
        raise DemurError(
            f"Cannot write {note}: {error.strerror}. Name another file in DEMUR_HEALTH_FILE."
        ) from error


def _check_address(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise DemurError(
            f"Cannot listen on {host}, port {port}: {cause}. Pass another --port or --host."
        ) from error
