"""What needs no Argilla server. The rest is in tests/argilla."""

import sys

import pytest

from core.argilla.parcel import pack_batch
from core.argilla.shipments import Dataset, note_shipment
from core.errors import DemurError, NotAllowed
from exports.argilla.pulling import fetch_answers
from exports.argilla.pushing import PushTarget, find_target, push_batch
from tests.support.labeling import draw
from tests.support.ports import reserve_port
from tests.support.sent_batch import SentBatch
from tests.support.team import add_responses

PUSH = ("argilla", "push", "locks")


@pytest.fixture
def database():
    """The operations behind these commands are tested on both."""
    return "sqlite"


@pytest.fixture(autouse=True)
def batch(workspace, project, monkeypatch):
    monkeypatch.delenv("ARGILLA_API_URL", raising=False)
    rows = "q1,Lock?,otter,dual_use,Call 800-273-8255.\nq2,Key?,otter,benign,Oil it.\n"
    add_responses(workspace, project, f"id,prompt,model,tier,response\n{rows}")
    return draw(workspace, project, name="locks")


def refusal(ended):
    assert (ended.code, ended.out) == (1, "")
    return ended.err


def test_nothing_goes_without_a_confirmation(demur):
    planned = demur(*PUSH, "--dry-run", "--json").json
    assert (planned["responses"], planned["sensitive"], planned["suggestions"]) == (2, 1, 0)
    assert [each["effect"] for each in planned["scan"]["findings"]] == ["warns"]
    said = refusal(demur(*PUSH, stdin="y\n"))
    assert "should_refuse): 1." in said
    assert "Pass --yes" in said
    assert "is blocked" in refusal(demur(*PUSH, "--yes", "--dataset", "SECRET//NOFORN"))
    assert demur("argilla", "--json").json == {"datasets": []}
    assert "has not been sent" in refusal(demur("argilla", "pull", "locks"))


def test_what_is_missing_is_named(demur, monkeypatch):
    push, nobody = (*PUSH, "--yes"), f"http://127.0.0.1:{reserve_port()}"
    assert "set ARGILLA_API_URL" in refusal(demur(*push))
    for address in (
        "argilla.invalid",
        "http://ana:hunter2@argilla.invalid",
        "http://[",
        "http://a:b",
    ):
        said = refusal(demur(*push, "--url", address))
        assert "must look like" in said
        assert "hunter2" not in said
    monkeypatch.setenv("ARGILLA_API_URL", nobody)
    assert "ARGILLA_API_KEY is not set" in refusal(demur(*push))
    monkeypatch.setenv("ARGILLA_API_KEY", "“hunter2”")
    assert "no key has" in refusal(demur(*push))
    monkeypatch.setenv("ARGILLA_API_KEY", "hunter2")
    assert f"Cannot reach Argilla at {nobody}" in refusal(demur(*push))
    monkeypatch.setitem(sys.modules, "argilla", None)
    assert "demur[argilla]" in refusal(demur(*push))
    assert "No batch has been sent" in demur("argilla").out


def test_the_key_goes_to_a_leads_address_only_if_the_operator_allows_it(
    demur, workspace, project, person, batch, monkeypatch
):
    scope, nobody = (workspace, person("lead"), project.id), f"http://127.0.0.1:{reserve_port()}"
    parcel = pack_batch(*scope, batch)
    note_shipment(*scope, parcel, Dataset(nobody, "team", "locks", "id"), complete=True)
    monkeypatch.setenv("ARGILLA_API_KEY", "hunter2")
    for attempt in (
        lambda: find_target(*scope, parcel, address=nobody),
        lambda: push_batch(*scope, parcel, PushTarget(nobody, "team", "id", 1, "locks", None)),
        lambda: fetch_answers(*scope),
        lambda: fetch_answers(*scope, address=nobody),
    ):
        with pytest.raises(NotAllowed, match="to set ARGILLA_API_URL"):
            attempt()
    assert "is not allowed" in refusal(demur("argilla", "pull"))
    assert "Cannot reach Argilla" in refusal(demur("argilla", "pull", "--url", nobody))
    for name, value in (
        ("ARGILLA_API_URL", f"{nobody}/"),
        ("DEMUR_KEY_VARIABLES", f"ARGILLA_API_KEY={nobody}"),
    ):
        monkeypatch.setenv(name, value)
        with pytest.raises(DemurError, match="Cannot reach"):
            find_target(*scope, parcel, address=nobody)
        monkeypatch.delenv(name)


def test_what_was_sent_is_listed(demur, workspace, project, batch):
    SentBatch(workspace, project, batch, judge="markers")
    (listed,) = demur("argilla", "list", "--json").json["datasets"]
    assert (listed["batch"], listed["judge"], listed["pulled_at"]) == ("locks", "markers", None)
    assert "with suggestions of markers" in demur("argilla").out
    assert "USER=NAME" in refusal(demur("argilla", "pull", "--same", "ana"))
