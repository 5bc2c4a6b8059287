"""The workspaces that released versions made, as they left them."""

import gzip
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import ZipFile

FOLDER = Path(__file__).resolve().parents[1] / "fixtures" / "workspaces"


@dataclass
class Kept:
    folder: Path

    @property
    def backup(self):
        return self.folder / "backup.zip"

    @cached_property
    def expected(self):
        return json.loads(gzip.decompress((self.folder / "expected.json.gz").read_bytes()))

    def lay_out(self, home):
        """The folder of a SQLite workspace, made with none of this version's code."""
        with ZipFile(self.backup) as archive:
            archive.extract("demur.sqlite", home)
        queue = gzip.decompress((self.folder / "jobs.sqlite.gz").read_bytes())
        (home / "jobs.sqlite").write_bytes(queue)


def kept_workspaces():
    """The oldest first."""
    folders = sorted(FOLDER.iterdir(), key=lambda each: list(map(int, each.name.split("."))))
    return list(map(Kept, folders))
