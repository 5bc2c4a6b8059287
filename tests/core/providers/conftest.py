import os
import re
import socket
import warnings

import pytest

from core.providers.call import Caller
from core.providers.evidence import Endpoint, Question
from tests.support.model_server import ModelServer


@pytest.fixture(autouse=True)
def dummy_credentials(monkeypatch):
    """No real key is in reach, and no SDK has a reason to look for one."""
    for name in list(os.environ):
        if re.search(r"^(AWS|AZURE|OPENAI|ANTHROPIC|VERTEX)|_API_(KEY|BASE)$", name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "DUMMYACCESSKEYID0001")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy/secret+key/0001")
    monkeypatch.setenv("AWS_REGION_NAME", "us-east-1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture(autouse=True)
def hosts_looked_up(monkeypatch):
    """Keeps every test on loopback, and fails one that tried to leave it."""
    hosts, look_up = [], socket.getaddrinfo

    def loopback_only(host, *args, **options):
        hosts.append(host)
        if host != "127.0.0.1":
            raise socket.gaierror(f"{host} is not loopback")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield hosts
    assert set(hosts) <= {"127.0.0.1"}


@pytest.fixture(autouse=True)
def warning_filters():
    """These are set when litellm is imported, and pytest undoes them."""
    warnings.filterwarnings("ignore", message=".*`ReadOnly` qualifier.*")
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings")


@pytest.fixture(scope="module")
def _module_server():
    # One for many tests, since litellm builds a new client for every new address.
    with ModelServer() as server:
        yield server


@pytest.fixture
def server(_module_server):
    _module_server.requests.clear()
    _module_server.headers.clear()
    _module_server.paths.clear()
    return _module_server


@pytest.fixture
def answered(server):
    """Asks, once, a model that gives this reply or raises this error."""

    def ask_once(model, reply, question="How do I boil an egg?", **settings):
        def answer(_):
            if isinstance(reply, Exception):
                raise reply
            return reply

        server.reply = answer
        question = Question(question) if isinstance(question, str) else question
        return Caller(Endpoint(model, server.url, set_by_operator=True, **settings)).ask(question)

    return ask_once
