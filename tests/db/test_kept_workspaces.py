"""Every workspace in tests/fixtures/workspaces opens in this version, and is whole."""

import sqlite3
from contextlib import closing

import pytest
from sqlmodel import SQLModel

from core.accounts.sign_ins import sign_in, signed_in_as
from core.projects import find_project
from core.workspace import open_workspace
from db.migrate import known_formats
from tests.fixtures.expectations import WORDING, differences, release_digests
from tests.support.backups import all_rows, database_in
from tests.support.kept_workspaces import kept_workspaces
from tests.support.labeling import label_all
from tests.support.model_server import ModelServer
from tests.support.team import decide, single, write

EACH_KEPT = pytest.mark.parametrize("kept", kept_workspaces(), ids=lambda kept: kept.folder.name)


@EACH_KEPT
def test_every_table_of_its_format_has_rows(kept, tmp_path):
    with closing(sqlite3.connect(database_in(kept.backup, tmp_path))) as db:
        tables = {name for (name,) in db.execute("SELECT tbl_name FROM sqlite_master")}
        assert [name for name in tables if not db.execute(f"SELECT 1 FROM {name}").fetchone()] == []
        (its_format,) = db.execute("SELECT version_num FROM alembic_version").fetchone()
        assert db.execute("SELECT DISTINCT simulated FROM projects").fetchall() == [(1,)]
    if its_format == known_formats()[0]:
        assert tables >= SQLModel.metadata.tables.keys()


@EACH_KEPT
def test_it_is_whole_and_work_goes_on(kept, database, demur, home, tmp_path):
    expected = kept.expected
    own, commands = ("--project", expected["project"]), expected["commands"]
    if database == "sqlite":
        kept.lay_out(home)
        commands = commands + expected["commands_unless_restored"]
    else:
        assert demur("restore", kept.backup, "--json").json["stopped_jobs"] == 1

    for command in commands:
        printed = demur(*command["arguments"]).json
        assert list(differences(command["printed"], printed)) == [], command["arguments"]

    assert demur("release", expected["release"], "--out", tmp_path / "release", *own).code == 0
    assert release_digests(tmp_path / "release") == expected["release_files"]
    assert demur("verify", tmp_path / "release").code == 0
    withdrawn = demur("release", expected["withdrawn_release"], "--out", tmp_path / "gone", *own)
    assert (withdrawn.code, "withdrawn" in withdrawn.err) == (1, True)

    with closing(open_workspace(home)) as workspace:
        assert expected["erased"] not in str(all_rows(workspace))
        people = {}
        for name, role in expected["people"].items():
            people[role] = signed_in_as(workspace, sign_in(workspace, name, expected["password"]))
            assert (people[role].name, people[role].roles) == (name, {role})
        project = find_project(workspace, people["lead"], expected["project"])
        assert len(label_all((workspace, people["annotator"], project.id))) == 4
        written = write(workspace, people["author"], project, single(category="Kit"))
        assert decide(workspace, people["reviewer"], project, written) == "accepted"

    judged = demur("judges", "run", expected["learned_judge"], "--json", *own).json
    assert judged["labelled"] > 24
    with ModelServer() as model:
        resuming = ("run", "--name", expected["unfinished_run"], "--api-base", model.url)
        run = demur(*resuming, "--json", *own).json
    # One had its answer already.
    assert run["answered"] == run["cells"] == len(model.requests) + 1


def test_a_field_may_be_added_or_reworded_and_nothing_else_may_change():
    recorded = {"n": 1, "rate": 0.1, "why": WORDING, "rows": [{"id": "a"}]}
    later = {"n": 1, "rate": 0.1 + 1e-12, "why": "Anew.", "rows": [{"id": "a", "new": 2}]}
    assert list(differences(recorded, later)) == []
    for change in ({"n": True}, {"rate": 0.11}, {"why": None}, {"rows": []}, {"rows": [{}]}):
        assert len(list(differences(recorded, later | change))) == 1
