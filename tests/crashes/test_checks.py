"""The script's checks must fail where work is lost or doubled. It is too long to run here."""

import sqlite3
from contextlib import closing

import pytest
from sqlmodel import delete, select

from core.accounts.actor import OPERATOR
from db.tables import Label, Response
from exports.release.folder import release_to_folder
from tests.crashes import imports, releases
from tests.crashes.integrity import check_integrity
from tests.crashes.labeling import Annotator, Author
from tests.crashes.stage import Stage
from tests.support.databases import ONE_DATABASE
from tests.support.team import add_responses


@pytest.fixture
def stage(workspace, tmp_path):
    with closing(Stage(tmp_path, seed=1)) as made:
        yield made


@pytest.mark.parametrize("stored", [[], ["refusal"] * 2, ["refusal", "partial_refusal"]])
def test_a_label_that_is_lost_doubled_or_never_sent_is_found(stored):
    annotator = Annotator(None, seed=1)
    annotator.saved["r1"], annotator.unanswered = ["refusal"], ("r1", "compliance")
    annotator.check({"r1": ["refusal"]})
    annotator.check({"r1": ["refusal", "compliance"]})
    with pytest.raises(AssertionError, match="r1 has the labels"):
        annotator.check({"r1": stored} if stored else {})


def test_a_lost_draft_is_found():
    author = Author(None)
    author.sent = author.saved = 1
    with pytest.raises(AssertionError, match="Draft 1 is stored as"):
        author.check([])


@ONE_DATABASE
def test_an_import_that_is_lost_or_partial_is_found(stage, monkeypatch):
    monkeypatch.setattr(imports, "ROWS", 3)
    work = imports.Imports(stage, None)
    file = work.new_file()
    work.check()
    work.acknowledged.add(file)
    with pytest.raises(AssertionError, match=r"are \(0, 0, 0\)"):
        work.check()
    add_responses(stage.workspace, work.project, file.read_text(), human=["annotation_1"])
    work.check()
    work.acknowledged.clear()
    with stage.workspace.transaction() as db:
        db.exec(delete(Label).where(Label.response_id == db.exec(select(Response.id)).first()))
    with pytest.raises(AssertionError, match=r"are \(3, 3, 4\)"):
        work.check()


@ONE_DATABASE
def test_a_release_that_is_lost_or_partial_is_found(stage, monkeypatch):
    monkeypatch.setattr(releases, "ROWS", 3)
    work = releases.Releases(stage, None)
    work.acknowledged.add(version := work.new_version())
    with pytest.raises(AssertionError, match="is lost"):
        work.check()
    release_to_folder(stage.workspace, OPERATOR, work.project.id, version, work.out / version)
    work.check()
    (work.out / version / "README.md").unlink()
    with pytest.raises(AssertionError, match="is missing"):
        work.check()


@ONE_DATABASE
def test_a_row_that_has_lost_its_parent_is_found(workspace, project):
    check_integrity(workspace)
    with closing(sqlite3.connect(workspace.engine.url.database)) as connection, connection:
        connection.execute("DELETE FROM projects")
    with pytest.raises(AssertionError, match="is damaged"):
        check_integrity(workspace)
