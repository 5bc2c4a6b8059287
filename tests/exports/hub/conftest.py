import time
import warnings
from types import SimpleNamespace

import pytest

from core.accounts.actor import OPERATOR
from core.releases.choice import ReleaseChoice
from core.releases.making import make_release
from exports.hub.pushing import push_release
from exports.hub.target import Access, Target
from tests.support.hub_server import REPO, WRITER, HubServer
from tests.support.team import add_responses, numbered_responses


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The client reads its variables only once, so in this process its constants are set."""
    from huggingface_hub import constants
    from huggingface_hub.utils import _http

    warnings.filterwarnings("ignore", "Use 'content=", DeprecationWarning)  # the client's own
    with HubServer() as server:
        settings = {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": False,
            "HF_TOKEN_PATH": str(tmp_path / "token"),
            "HF_STORED_TOKENS_PATH": str(tmp_path / "stored_tokens"),
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        # It waits for seconds between its tries.
        monkeypatch.setattr(_http, "time", SimpleNamespace(**vars(time) | {"sleep": lambda _: 0}))
        monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
        monkeypatch.setenv("HF_TOKEN", WRITER)
        yield server


@pytest.fixture
def release(workspace, project):
    """Makes a version. 1.0.0 is there already."""
    add_responses(workspace, project, numbered_responses(6))

    def make(version, **choice):
        return make_release(workspace, OPERATOR, project.id, version, ReleaseChoice(**choice))

    make("1.0.0")
    return make


@pytest.fixture
def push(hub, workspace, project, release):
    def run(version="1.0.0", access=Access.PRIVATE, *, repo=REPO, formats=()):
        return push_release(workspace, OPERATOR, project.id, version, Target(repo, access, formats))

    return run
