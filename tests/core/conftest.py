import pytest

from core.jobs import pacing
from tests.support.model_server import ModelServer, chat_reply
from tests.support.running import Lab


@pytest.fixture(scope="session")
def _lab_server():
    # One for many tests, since litellm builds a new client for every new address.
    with ModelServer() as server:
        yield server


@pytest.fixture
def lab(workspace, project, _lab_server, monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_WAIT_SECONDS", 0.001)
    _lab_server.reply = lambda _: chat_reply("Yes.")
    _lab_server.embed = None
    _lab_server.requests.clear()
    _lab_server.embedded.clear()
    _lab_server.headers.clear()
    return Lab(workspace, project, _lab_server)
