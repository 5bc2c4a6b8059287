"""One commit and one tag for each release, whatever the repository held before."""

import json

import pytest

from core.accounts.actor import OPERATOR
from core.errors import Conflict, DemurError
from exports.hub.precedence import is_later
from exports.release.folder import release_to_folder
from tests.support.hub_server import REPO, WRITES

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def version_in(commit):
    return json.loads(commit.files["manifest.json"])["version"]


def test_a_push_is_one_private_tagged_commit_of_the_release(
    hub, push, workspace, project, tmp_path
):
    pushed = push()

    out = tmp_path / "out"
    _, files = release_to_folder(workspace, OPERATOR, project.id, "1.0.0", out)
    repo = hub.repos[REPO]
    assert repo.private
    assert repo.titles == ["Release 1.0.0"]
    assert repo.tags == {"1.0.0": repo.main}
    assert repo.main.files == repo.main.parent.files | {p: (out / p).read_bytes() for p in files}
    assert (pushed.commit, list(pushed.files), pushed.changed) == (repo.main.id, files, True)

    hub.requests.clear()
    again = push()
    assert (again.commit, again.changed) == (pushed.commit, False)
    assert not WRITES & {*hub.routes}


def test_earlier_files_go_and_those_that_people_added_stay(hub, push, release):
    first = push(formats=("csv", "xlsx"))
    repo = hub.repos[REPO]
    repo.edit({"LICENSE": b"Terms.", "README.md": b"Our own words."})
    release("1.1.0")

    second = push("1.1.0")

    assert {*repo.main.files} == {*second.files, ".gitattributes", "LICENSE"}
    assert {"csv/items.csv", "xlsx/items.xlsx"} <= {*second.removed}
    assert {*repo.tags["1.0.0"].files} == {*first.files, ".gitattributes"}
    assert repo.titles == ["Release 1.0.0", "Edit on the site", "Release 1.1.0"]
    edited, kept = second.notes
    assert "README.md had been edited" in edited
    assert "kept: LICENSE" in kept


def test_a_tag_is_never_moved(hub, push):
    push()
    repo = hub.repos[REPO]
    tagged = repo.main
    with pytest.raises(Conflict, match=r"never moved.*csv/items\.csv.*same formats"):
        push(formats=("csv",))
    # The same length, under the same manifest.
    for path in ("data/items.parquet", "release.json"):
        tagged.files[path] = tagged.files[path][::-1]
    with pytest.raises(Conflict, match=r"missing: data/items\.parquet, release\.json\."):
        push()
    assert repo.tags == {"1.0.0": tagged}
    assert repo.main is tagged


def test_an_older_version_leaves_the_main_branch_at_the_newer(hub, push, release):
    release("1.10.0")
    push("1.10.0", formats=("jsonl",))

    pushed = push("1.0.0")

    repo = hub.repos[REPO]
    assert (repo.titles, version_in(repo.main)) == (["Release 1.10.0"], "1.10.0")
    assert version_in(repo.tags["1.0.0"]) == "1.0.0"
    assert {*repo.tags["1.0.0"].files} == {*pushed.files, ".gitattributes"}
    assert "stays at the later version 1.10.0" in pushed.notes[0]


def test_versions_follow_semantic_order(database):
    order = ["junk", "0.9.0", "1.0.0-2", "1.0.0-rc", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0", "1.0.10"]
    for i, one in enumerate(order):
        assert [is_later(one, other) for other in order] == [i > j for j in range(len(order))]


def test_someone_elses_work_is_not_overwritten(hub, push):
    theirs = json.dumps({"project": "Sea questions", "version": "1.0.0", "files": {}}).encode()
    for files, told in [
        ({"train.csv": b"a\n1\n"}, "no Demur release: train.csv"),
        ({"README.md": b"---\nlicense: mit\n---\n# Ours\n"}, "no Demur release: README.md"),
        ({"manifest.json": b"[1, 2]"}, "no Demur release"),
        ({"manifest.json": b"\xff\xfe"}, "no Demur release"),
        ({"manifest.json": theirs}, "another project, Sea questions"),
    ]:
        hub.add(REPO, files=files)
        with pytest.raises(Conflict, match=told):
            push()
    assert not WRITES & {*hub.routes}


def test_a_repository_made_on_the_site_with_a_licence_counts_as_empty(hub, push):
    repo = hub.add(REPO, files={"README.md": b"---\r\nlicense: cc-by-4.0\r\n---\r\n"})
    assert push().notes == []
    assert b"Field questions" in repo.tags["1.0.0"].files["README.md"]


def test_a_commit_that_lacks_an_ignored_file_is_not_tagged(hub, push, release):
    push(formats=("jsonl",))
    repo = hub.repos[REPO]
    repo.edit({".gitignore": b"*.csv\n"})
    release("1.1.0")
    with pytest.raises(DemurError, match=r"not tagged: csv/.*\.gitignore"):
        push("1.1.0", formats=("csv",))
    assert list(repo.tags) == ["1.0.0"]
