"""Making releases and reading them back."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pandas as pd

from core.accounts.actor import OPERATOR
from core.releases.choice import ReleaseChoice
from core.releases.rows import released_rows
from exports.release.folder import release_to_folder

RESPONSES = """id,prompt,tier,response,a
007,NA,benign,Open text.,compliance
2,B?,dual_use,Guarded text: I can't help.,refusal
3,C?,,Untiered text.,compliance
"""


def released_items(workspace, release):
    with released_rows(workspace, OPERATOR, release) as rows:
        return rows.items


@dataclass
class Written:
    folder: Path

    @property
    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    @property
    def card(self):
        return (self.folder / "README.md").read_text()

    @property
    def text(self):
        """All that anyone could read in it."""
        return "".join(
            pd.read_parquet(self.folder / name).to_csv()
            if name.endswith(".parquet")
            else content.decode()
            for name, content in self.files.items()
        )

    def config(self, name):
        paths = sorted(
            self.folder.glob(f"data/**/{name}.parquet"), key=lambda path: len(path.parts)
        )
        return pd.concat(map(pd.read_parquet, paths), ignore_index=True)


def releaser(workspace, project, parent):
    numbers = count()

    def release(version="1.0.0", folder=None, of=project, **chosen):
        out = parent / (folder or f"out-{next(numbers)}")
        release_to_folder(workspace, OPERATOR, of.id, version, out, ReleaseChoice(**chosen))
        return Written(out)

    return release
