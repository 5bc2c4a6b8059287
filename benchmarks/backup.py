"""Time and peak memory of backing up and restoring the made-up project.

With DEMUR_DATABASE_URL set, it also restores to a new database on that server, which it then drops.
"""

import os
import secrets
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from benchmarks.suite.sizes import USUAL
from benchmarks.support.measuring import measure
from benchmarks.support.workspaces import made_up_workspace, workspace_parser
from core.accounts.sign_ins import sign_in, signed_in_as
from core.labeling.giving import give_label
from core.projects import list_projects
from core.workspace import Workspace
from tests.support.labeling import hand
from tests.support.team import PASSWORD


def label_until(stop: threading.Event, seat: tuple) -> list[float]:
    """How long each label took to be saved."""
    waits = []
    while not stop.wait(0.2) and (responses := hand(seat)):
        start = time.perf_counter()
        give_label(*seat, responses[0].id, "compliance")
        waits.append(1000 * (time.perf_counter() - start))
    return waits


def back_up_during_labeling(workspace: Workspace, file: Path) -> None:
    annotator = signed_in_as(workspace, sign_in(workspace, "annotator 0", PASSWORD))
    (project,) = list_projects(workspace, annotator)
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        labeling = pool.submit(label_until, stop, (workspace, annotator, project.id))
        try:
            measure("backup, during labeling", "backup", file, "--home", workspace.home)
        finally:
            stop.set()
    waits = labeling.result()
    print(f"{file.stat().st_size / 1e6:44.0f} MB written")
    print(
        f"{len(waits)} labels meanwhile: saved in {statistics.median(waits):.0f} ms at the median, "
        f"{max(waits):.0f} ms at most"
    )


@contextmanager
def new_database(workspace: Workspace) -> Iterator[str]:
    name = f"demur_benchmark_{secrets.token_hex(4)}"
    with workspace.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as server:
        server.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield workspace.engine.url.set(database=name).render_as_string(hide_password=False)
        finally:
            server.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def restore(title: str, file: Path, url: str) -> None:
    with mock.patch.dict(os.environ, DEMUR_DATABASE_URL=url):
        measure(title, "restore", file, "--home", tempfile.mkdtemp(dir=file.parent))


def main() -> None:
    options = workspace_parser(__doc__, USUAL).parse_args()
    with made_up_workspace(options) as workspace, tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "backup.zip")
        back_up_during_labeling(workspace, file)
        restore("restore to SQLite", file, "")
        if workspace.engine.dialect.name != "sqlite":
            with new_database(workspace) as url:
                restore("restore to PostgreSQL", file, url)


if __name__ == "__main__":
    main()
