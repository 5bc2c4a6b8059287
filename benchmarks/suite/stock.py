"""The databases that benchmarks are given. A made-up workspace is built once for each size."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.suite.registry import Given
from benchmarks.suite.sizes import Size
from tests.support.postgres import drop_database
from tests.support.processes import ROOT


class NotBuilt(Exception):
    pass


@dataclass(frozen=True)
class Place:
    home: Path | None = None
    database_url: str | None = None

    @property
    def environment(self) -> dict[str, str]:
        """With none of the caller's settings, which could name a workspace that is in use."""
        own = {name: value for name, value in os.environ.items() if not name.startswith("DEMUR_")}
        return own | ({"DEMUR_DATABASE_URL": self.database_url} if self.database_url else {})


@dataclass
class Stock:
    folder: Path
    # Makes a PostgreSQL database, empty or a copy of another, and gives its URL. None for SQLite.
    new_database: Callable[..., str] | None = None
    _built: dict[Size, Place | None] = field(default_factory=dict)

    def made_up(self, size: Size) -> Place:
        if size not in self._built:
            self._built[size] = None
            self._built[size] = self._build(size)
        if place := self._built[size]:
            return place
        raise NotBuilt

    @contextmanager
    def lend(self, given: Given, size: Size) -> Iterator[Place]:
        if given is Given.NOTHING:
            yield Place()
        elif given is Given.MADE_UP:
            yield self.made_up(size)
        else:
            original = self.made_up(size) if given is Given.COPY_OF_MADE_UP else None
            with self._throwaway(original) as own:
                yield own

    @contextmanager
    def _throwaway(self, original: Place | None) -> Iterator[Place]:
        with ExitStack() as afterwards:
            home = url = None
            if original:
                folder = afterwards.enter_context(tempfile.TemporaryDirectory())
                home = shutil.copytree(original.home, Path(folder, "home"))
            if self.new_database:
                url = self.new_database(original.database_url) if original else self.new_database()
                afterwards.callback(drop_database, url)
            yield Place(home, url)

    def _build(self, size: Size) -> Place:
        # The server's logs go beside a workspace's folder.
        place = Place(self.folder / size.name / "home", self.new_database and self.new_database())
        if place.home.exists():
            return place
        print(f"Building a workspace of {size}.", file=sys.stderr, flush=True)
        place.home.parent.mkdir(parents=True, exist_ok=True)
        # Under another name, so that one that was cut short is never taken for whole.
        with tempfile.TemporaryDirectory(dir=place.home.parent) as folder:
            home = Path(folder, "home")
            command = [sys.executable, "-m", "benchmarks.made_up.project", home, size.name]
            if subprocess.run(command, env=place.environment, cwd=ROOT).returncode:
                raise NotBuilt
            home.rename(place.home)
        return place
