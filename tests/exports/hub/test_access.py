"""No one sees more than was asked for."""

import pytest

from core.accounts.actor import OPERATOR
from core.errors import Conflict, DemurError
from exports.hub.pushing import push_warnings
from exports.hub.target import Access, Target
from tests.support.hub_repos import Commit
from tests.support.hub_server import REPO, WRITES

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def settings(repo):
    return repo.private, repo.gated


@pytest.mark.parametrize(("access", "gate"), [(Access.PUBLIC, False), (Access.GATED, "manual")])
def test_a_new_repository_opens_only_when_it_is_whole(hub, push, access, gate):
    seen = []
    for route in ("preupload", "commit", "tag"):
        hub.after[route] = lambda: seen.append(settings(hub.repos[REPO]))
    push(access=access)
    assert seen == [(True, gate)] * 3
    assert settings(hub.repos[REPO]) == (False, gate)


def test_nothing_goes_to_a_repository_that_is_more_open(hub, push):
    for gate, asked, told in [
        (False, Access.PRIVATE, "is public, and this push is private.*--public"),
        (False, Access.GATED, "is public, and this push is gated"),
        ("manual", Access.PRIVATE, "is gated, and this push is private.*--gated"),
    ]:
        hub.add(REPO, private=False, gated=gate)
        with pytest.raises(Conflict, match=told):
            push(access=asked)
    assert not {"validate", *WRITES} & {*hub.routes}


def test_nor_to_a_public_one_that_someone_made_a_moment_before(hub, push):
    hub.before["create"] = lambda: hub.add(REPO, private=False)
    with pytest.raises(Conflict, match="is public"):
        push()
    assert hub.stored == {}


def test_a_gate_that_does_not_hold_stops_the_push(hub, push):
    hub.after["settings"] = lambda: setattr(hub.repos[REPO], "gated", False)
    with pytest.raises(DemurError, match="did not put a gate"):
        push(access=Access.GATED)
    assert (hub.stored, hub.repos[REPO].private) == ({}, True)


def test_a_gate_that_admits_everyone_is_pointed_out(hub, push):
    repo = hub.add(REPO, private=False, gated="auto")
    assert "admits everyone" in push(access=Access.GATED).notes[0]
    assert settings(repo) == (False, "auto")


def test_a_release_can_be_checked_in_private_and_then_opened(hub, push, release):
    push()
    repo = hub.repos[REPO]
    assert push(access=Access.GATED).changed
    assert settings(repo) == (False, "manual")
    assert push(access=Access.PUBLIC).changed
    assert settings(repo) == (False, False)
    release("1.1.0")
    push("1.1.0", Access.PUBLIC)
    assert repo.titles == ["Release 1.0.0", "Release 1.1.0"]


def test_other_versions_are_not_opened_along_with_this_one(hub, push, release):
    release("0.9.0", include_sensitive=True, held_out=0.5)
    push("0.9.0")
    hub.requests.clear()
    told = r"other versions: 0\.9\.0 \(with sensitive responses and a held-out split\)"
    for access in (Access.PUBLIC, Access.GATED):
        with pytest.raises(Conflict, match=told):
            push("1.0.0", access)
    assert not WRITES & {*hub.routes}


def test_nor_are_deleted_files_branches_or_pull_requests(hub, push):
    notes = {"notes.txt": b"Not for others."}
    hub.add(REPO, files=notes).edit({"notes.txt": None})
    with pytest.raises(Conflict, match="commits besides this release"):
        push(access=Access.PUBLIC)
    hub.add(REPO).branches["draft"] = Commit("Draft", notes)
    with pytest.raises(Conflict, match="other branches"):
        push(access=Access.PUBLIC)
    hub.add(REPO).pull_requests.append(Commit("Draft", notes))
    with pytest.raises(Conflict, match="pull requests"):
        push(access=Access.PUBLIC)
    assert not WRITES & {*hub.routes}


def test_nor_is_what_arrived_during_the_push(hub, push):
    hub.after["tag"] = lambda: hub.repos[REPO].edit({"notes.txt": b"Not for others."})
    with pytest.raises(Conflict, match="was not opened"):
        push(access=Access.PUBLIC)
    assert hub.repos[REPO].private


def test_warnings_say_what_others_will_be_able_to_read(workspace, project, release):
    release("2.0.0", include_sensitive=True, include_notes=True, held_out=0.5, licence="cc-by-4.0")

    def warnings(version, access):
        return push_warnings(workspace, OPERATOR, project.id, version, Target(REPO, access))

    public = " ".join(warnings("2.0.0", Access.PUBLIC))
    for told in ("held-out split goes too, so anyone", "should_refuse", "people's notes"):
        assert told in public
    assert "everyone who is admitted" in warnings("2.0.0", Access.GATED)[-1]
    assert warnings("2.0.0", Access.PRIVATE) == []
    assert "held-out" not in " ".join(warnings("1.0.0", Access.PUBLIC))
