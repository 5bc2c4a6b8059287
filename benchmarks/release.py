"""Time and peak memory of releasing 1,000,000 labelled responses.

python -m benchmarks.release [DIR]    (with DEMUR_DATABASE_URL set, in that PostgreSQL)

DIR keeps the project, which takes minutes to make, for the next time.
"""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.results_project import RESPONSES, Texts, fill

from benchmarks.loop import measure
from benchmarks.made_up.response_texts import rationale_texts, response_texts
from core.accounts.actor import OPERATOR
from core.projects import list_projects
from core.releases.stored import list_releases
from core.workspace import open_workspace


def next_major(home: Path) -> int:
    with closing(open_workspace(home, create=True)) as workspace:
        if not list_projects(workspace, OPERATOR):
            # No two are alike, since the scan reads a text only once.
            fill(workspace, Texts(response_texts(RESPONSES, 0), rationale_texts(2 * RESPONSES, 0)))
        (project,) = list_projects(workspace, OPERATOR)
        return len(list_releases(workspace, OPERATOR, project.id)) + 1


def main(kept: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = kept or Path(folder, "home")
        os.environ["DEMUR_HOME"] = str(home)
        major = next_major(home)

        def release(title: str, minor: int, *options: str) -> Path:
            out = Path(tempfile.mkdtemp(dir=folder))
            measure(title, "release", f"{major}.{minor}.0", "--out", out, *options)
            print(f"{sum(path.stat().st_size for path in out.rglob('*')) / 1e6:46.0f} MB written")
            return out

        release("release", 0, "--held-out", "0.2")
        whole = release("with every text", 1, "--include-sensitive")
        release("the same version again", 1)
        measure("verify", "verify", whole)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
