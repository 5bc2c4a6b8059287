"""What is fuzzed: a function of bytes, which may raise a DemurError and nothing else."""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from core.accounts.actor import OPERATOR
from core.errors import DemurError
from core.projects import create_project
from core.providers.loose_json import storable_json
from core.workspace import open_workspace
from tests.support.release_imports import make_versions

FINDINGS = Path(__file__).with_name("findings")


class Bench:
    """What some targets need around them, made when it is first asked for."""

    def __init__(self, folder):
        self.folder = folder

    @cached_property
    def workspace(self):
        return open_workspace(self.folder / "home", create=True)

    @property
    def release(self):
        """Slow to make, so the processes of `scripts/fuzz` share it."""
        if not (self.folder / "first").exists():
            with closing(open_workspace(self.folder / "origin", create=True)) as origin:
                make_versions(origin, self.folder)
        return self.folder / "first"

    def new_name(self):
        return f"Project {uuid4().hex}"

    def new_scope(self):
        project = create_project(self.workspace, OPERATOR, self.new_name())
        return self.workspace, OPERATOR, project.id


@dataclass(frozen=True)
class Target:
    read: Callable[[Bench, bytes], object]
    # Each is read without a refusal, so that the fuzzer starts deep in the code.
    make_seeds: Callable[[Bench], list]

    @property
    def name(self):
        return self.read.__name__

    def seeds(self, bench):
        return list(map(as_bytes, self.make_seeds(bench)))

    def findings(self):
        return [path.read_bytes() for path in sorted((FINDINGS / self.name).glob("*"))]

    def run(self, bench, data):
        with suppress(DemurError):
            self.read(bench, data)


def seeded_with(*seeds):
    """Makes a target, from its seeds or from one function that gives them."""
    make = seeds[0] if callable(seeds[0]) else lambda _: seeds
    return lambda read: Target(read, make)


def as_bytes(seed):
    if isinstance(seed, bytes):
        return seed
    return (seed if isinstance(seed, str) else json.dumps(seed)).encode(errors="surrogatepass")


def as_text(data):
    """Bytes that are not UTF-8 become lone surrogates."""
    return data.decode(errors="surrogateescape")


def assert_storable(*values):
    assert storable_json(list(values)) == json.loads(json.dumps(values))
