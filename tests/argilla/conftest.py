"""These need a real Argilla server, which scripts/test-argilla installs."""

import os
from pathlib import Path

import pytest

from tests.support.argilla_server import INSTALLED_IN, argilla_server


@pytest.fixture(scope="session")
def owner():
    if not (installed := os.environ.get(INSTALLED_IN)):
        pytest.skip("needs a real Argilla server: run scripts/test-argilla")
    with argilla_server(Path(installed)) as first_user:
        yield first_user


@pytest.fixture
def database():
    """What is stored is tested on both, in tests/core/argilla."""
    return "sqlite"


@pytest.fixture
def team(owner, monkeypatch, own_environment):
    """A workspace in Argilla. Commands have the key of its admin, who is in no other."""
    made = owner.add_workspace()
    monkeypatch.setenv("ARGILLA_API_URL", owner.url)
    monkeypatch.setenv("ARGILLA_API_KEY", owner.add_user("admin", made, "admin").key)
    return made
