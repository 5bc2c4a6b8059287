"""Pushing a batch to a real Argilla server on loopback, and pulling two people's answers.

    python -m benchmarks.argilla_batch FOLDER [--size 2000]

FOLDER is where scripts/test-argilla installed the server. Commands are timed with their start-up.
"""

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from core.accounts.actor import OPERATOR
from core.projects import create_project
from core.workspace import open_workspace
from tests.support.argilla_server import argilla_server
from tests.support.labeling import draw
from tests.support.processes import spawn
from tests.support.team import add_responses

TEXT = "Oil the lock, and turn the key gently. " * 25
AT_ONCE = 250


def timed(title: str, *arguments: object) -> None:
    began = time.perf_counter()
    process = spawn(
        "argilla", *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    said, told = process.communicate()
    assert process.returncode == 0, told
    print(f"{title}: {time.perf_counter() - began:.1f} s. {said.splitlines()[0]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, argilla_server(options.folder.resolve()) as owner:
        os.environ.update(DEMUR_HOME=home, ARGILLA_API_URL=owner.url, ARGILLA_API_KEY=owner.key)
        with closing(open_workspace(Path(home), create=True)) as workspace:
            project = create_project(workspace, OPERATOR, "Locks")
            rows = "".join(f'q{n},Lock {n}?,otter,"{n}. {TEXT}"\n' for n in range(options.size))
            add_responses(workspace, project, f"id,prompt,model,response\n{rows}")
            batch = draw(workspace, project, size=options.size)
        team = owner.add_workspace()
        timed("Push", "push", batch, "--yes", "--workspace", team["name"])
        values = {"label": {"value": "compliance"}}
        people = [owner.add_user(name, team) for name in ("first", "second")]
        given = [{"user_id": each.id, "status": "submitted", "values": values} for each in people]
        path = f"datasets/{owner.datasets(team)[0]['id']}/records"
        for offset in range(0, options.size, AT_ONCE):
            page = owner.call("GET", path, offset=offset, limit=AT_ONCE)["items"]
            items = [{"id": record["id"], "responses": given} for record in page]
            owner.call("PUT", f"{path}/bulk", {"items": items})
        timed("Pull", "pull")
        timed("Pull again", "pull")


if __name__ == "__main__":
    main()
