"""Time and peak memory of importing a release, and whether it then gives the same bytes.

python -m benchmarks.release_import [DIR]

DIR is a release, or a workspace to make one in. Without it, the usual made-up project is released.
"""

import filecmp
import json
import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.made_up.project import fill
from benchmarks.suite.sizes import USUAL
from benchmarks.support.measuring import measure
from core.workspace import open_workspace
from exports.release.manifest import MANIFEST


def release_of(given: Path | None, folder: Path) -> Path:
    if given and (given / MANIFEST).exists():
        return given
    home, out = given or folder / "first", folder / "release"
    if not given:
        with closing(open_workspace(home, create=True)) as workspace:
            fill(workspace, USUAL)
    measure("release", "release", "1.0.0", "--out", out, "--held-out", "0.2", "--home", home)
    return out


def main(given: Path | None) -> None:
    os.environ.pop("DEMUR_DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        release, again = release_of(given, folder), folder / "again"
        os.environ["DEMUR_HOME"] = str(folder / "second")
        before = os.times()
        measure("import release", "import", "release", release)
        print(f"{'of which processor time':28} {sum(os.times()[2:4]) - sum(before[2:4]):6.1f} s")
        measure("the same release again", "import", "release", release)
        version = json.loads((release / MANIFEST).read_bytes())["version"]
        measure("release it from there", "release", version, "--out", again)
        if not filecmp.cmp(release / MANIFEST, again / MANIFEST, shallow=False):
            sys.exit("The release that was written again has other bytes.")
        print("It has the same bytes.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else None)
