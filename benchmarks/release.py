"""Time and peak memory of releasing the made-up project, which keeps the releases."""

import os
import tempfile
from pathlib import Path

from benchmarks.suite.sizes import TENFOLD
from benchmarks.support.measuring import measure
from benchmarks.support.workspaces import made_up_workspace, workspace_parser
from core.accounts.actor import OPERATOR
from core.projects import list_projects
from core.releases.stored import list_releases


def main() -> None:
    options = workspace_parser(__doc__, TENFOLD).parse_args()
    with made_up_workspace(options) as workspace, tempfile.TemporaryDirectory() as folder:
        os.environ["DEMUR_HOME"] = str(workspace.home)
        (project,) = list_projects(workspace, OPERATOR)
        major = len(list_releases(workspace, OPERATOR, project.id)) + 1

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
    main()
