"""Tokens that will not do, a Hub that fails, and pushes that are cut off."""

import threading

import httpx2
import pytest

from core.errors import Conflict, DemurError, NotAllowed
from exports.hub.target import Access
from tests.support.hub_server import READER, REPO, STRANGER, WRITER, hang_up, refuse
from tests.support.ports import reserve_port

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_push_that_is_cut_off_at_any_step_is_finished_by_the_next(hub, push, when):
    faults = getattr(hub, when)
    # Each try gets one step further than the one before.
    for route in ["create", "settings", "preupload", "batch", "upload", "commit", "tag"]:
        faults[route] = hang_up
        with pytest.raises(DemurError, match=r"out of reach.*same push again"):
            push(access=Access.GATED)
        assert REPO not in hub.repos or hub.repos[REPO].private
        faults.clear()
    faults["settings"] = hang_up
    with pytest.raises(DemurError, match=f"could not make {REPO} gated"):
        push(access=Access.GATED)
    faults.clear()

    pushed = push(access=Access.GATED)

    repo = hub.repos[REPO]
    assert (repo.titles, repo.private, repo.gated) == (["Release 1.0.0"], False, "manual")
    assert repo.tags["1.0.0"].id == pushed.commit == repo.main.id


def test_an_untagged_commit_is_found_under_later_ones(hub, push, release):
    hub.before["tag"] = hang_up
    with pytest.raises(DemurError):
        push()
    hub.before.clear()
    repo = hub.repos[REPO]
    untagged = repo.main
    for number in range(45):
        repo.edit({"notes.txt": b"%d" % number})
    release("1.1.0")
    push("1.1.0")

    push()

    assert repo.tags == {"1.0.0": untagged, "1.1.0": repo.main}
    assert list(repo.branches) == ["main"]


def test_an_older_version_resumes_on_its_branch(hub, push, release):
    release("2.0.0")
    push("2.0.0")
    for route in ("branch", "commit"):
        hub.after = {route: hang_up}
        with pytest.raises(DemurError, match="out of reach"):
            push()
    hub.after.clear()
    push()
    titles = [commit.title for commit in hub.repos[REPO].tags["1.0.0"].history]
    assert titles == ["Release 1.0.0", "Release 2.0.0", "initial commit"]


def test_a_commit_or_tag_that_others_made_meanwhile_stands(hub, push):
    hub.before = {"commit": lambda: hub.repos[REPO].edit({".gitattributes": b"Theirs."})}
    with pytest.raises(Conflict, match="Someone else changed"):
        push()
    repo = hub.repos[REPO]
    theirs = repo.main
    assert (repo.titles, repo.tags) == (["Edit on the site"], {})
    hub.before = {"tag": lambda: repo.tags.update({"1.0.0": theirs})}
    with pytest.raises(Conflict, match="Someone else changed"):
        push()
    assert repo.tags == {"1.0.0": theirs}


def test_a_token_that_will_not_do_is_explained_and_never_shown(hub, push, monkeypatch):
    for token, told in [
        ("", "no token for the Hub.*HF_TOKEN"),
        ("hf_revoked", "does not accept the token"),
        ("hf_two words", "holds a space"),
        ("hf_“curly”", "quotation mark"),
        (READER, "token of our-lab is read-only"),
        (STRANGER, f"token of other-lab may not create {REPO}.*owner's name"),
    ]:
        monkeypatch.setenv("HF_TOKEN", token)
        with pytest.raises(NotAllowed, match=told) as refused:
            push()
        assert "hf_" not in str(refused.value)
    assert hub.repos == {}
    hub.add(REPO, private=False)
    with pytest.raises(NotAllowed, match=f"token of other-lab may not write to {REPO}"):
        push(access=Access.PUBLIC)


def test_the_clients_own_sign_in_serves_too(hub, push, monkeypatch, tmp_path):
    monkeypatch.delenv("HF_TOKEN")
    (tmp_path / "token").write_text(f"{WRITER}\n")
    assert push().changed


def test_what_the_hub_answers_is_explained(hub, push):
    limit = {"RateLimit": '"api";r=0;t=55'}
    for route, fault, told in [
        ("whoami", refuse(429), "limiting requests.*Wait a few minutes"),
        ("whoami", refuse(200, body=b"<html>Sign in to this network</html>"), "any proxy"),
        ("create", refuse(402, "Storage is full"), "HTTP 402: Storage is full"),
        ("info", refuse(500, f"Bad {WRITER}"), r"has a fault.*Bad \[the token\]"),
        ("validate", refuse(400, body={"errors": [{"message": "Bad licence"}]}), "Bad licence"),
        ("validate", refuse(502, body=b"<html>Bad gateway</html>"), "same push again"),
        ("preupload", refuse(429, headers=limit), "Wait 55 seconds"),
        ("upload", refuse(503), "has a fault.*HTTP 503"),
        ("commit", refuse(429, headers={"Retry-After": "30"}), "Wait 30 seconds"),
    ]:
        hub.before = {route: fault}
        with pytest.raises(DemurError, match=told) as failed:
            push()
        assert WRITER not in str(failed.value)
    assert hub.repos[REPO].titles == []


def test_a_hub_that_is_silent_down_or_switched_off(hub, push, monkeypatch):
    monkeypatch.setattr("exports.hub.client.TIMEOUT", httpx2.Timeout(0.05))
    over = threading.Event()
    hub.before["whoami"] = over.wait
    with pytest.raises(DemurError, match=r"out of reach.*timed out"):
        push()
    over.set()
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", f"http://127.0.0.1:{reserve_port()}")
    with pytest.raises(DemurError, match=r"out of reach.*HF_ENDPOINT"):
        push()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(DemurError, match="Unset HF_HUB_OFFLINE"):
        push()


def test_a_refusal_through_xet_is_not_taken_for_a_lost_connection(database):
    from exports.hub.failures import explained

    # As hf_xet 1.8 raises it.
    error = ConnectionError("Request error: HTTP status client error (403 Forbidden), domain: ...")
    told = explained(error, doing=f"write to {REPO}", token=WRITER, account="our-lab")
    assert str(told).startswith(f"The token of our-lab may not write to {REPO} (HTTP 403)")
