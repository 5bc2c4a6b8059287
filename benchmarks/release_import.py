"""Time and peak memory of importing a release, and whether it then gives the same bytes.

python -m benchmarks.release_import [DIR]

DIR is a release. Without it, one of 100,000 labelled responses is made first.
"""

import filecmp
import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.loop import measure, write_responses
from exports.release.manifest import MANIFEST


def make_release(folder: Path) -> Path:
    file, out = folder / "responses.csv", folder / "release"
    write_responses(file, 100_000)
    os.environ["DEMUR_HOME"] = str(folder / "first")
    measure("init", "init", "--project", "Benchmark")
    measure("import responses", "import", "responses", file, "--human", "a", "--human", "b")
    measure("release", "release", "1.0.0", "--out", out, "--held-out", "0.2")
    return out


def main(given: Path | None) -> None:
    os.environ.pop("DEMUR_DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        release, again = given or make_release(folder), folder / "again"
        os.environ["DEMUR_HOME"] = str(folder / "second")
        before = os.times()
        measure("import release", "import", "release", release)
        print(f"{'of which processor time':28} {sum(os.times()[2:4]) - sum(before[2:4]):6.1f} s")
        measure("the same release again", "import", "release", release)
        version = json.loads((release / MANIFEST).read_bytes())["version"]
        measure("release it from there", "release", version, "--out", again)
        print("The same bytes:", filecmp.cmp(release / MANIFEST, again / MANIFEST, shallow=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else None)
