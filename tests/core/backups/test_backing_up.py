import errno
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event
from sqlmodel import SQLModel, delete

from core.accounts.actor import OPERATOR
from core.audit.log import Wanted, read_log
from core.backups import making, records
from core.backups.making import make_backup
from core.errors import Conflict, DemurError
from core.labeling.giving import give_label
from db.enums import Action
from db.tables import Category, Project
from tests.support.backups import all_rows, database_in
from tests.support.databases import ONE_DATABASE
from tests.support.desk_team import DeskTeam
from tests.support.labeling import hand
from tests.support.processes import wait_until

LABELS = """
SELECT raters.name, responses.public_id FROM labels JOIN raters ON raters.id = rater_id
JOIN responses ON responses.id = response_id WHERE raters.kind = 'human'
"""
# A label and the end of its lease are one transaction.
LEASED_AND_LABELLED = """
SELECT * FROM leases JOIN raters USING (person_id)
JOIN labels ON labels.rater_id = raters.id AND labels.response_id = leases.response_id
"""


def query(backup, folder, sql):
    with closing(sqlite3.connect(database_in(backup.file, folder))) as db:
        return db.execute(sql).fetchall()


def recorded(workspace):
    return [entry.subject for entry in read_log(workspace, OPERATOR, Wanted(Action.BACKED_UP))]


def test_a_backup_during_labeling_holds_every_label_acknowledged_before_it(
    workspace, project, person, tmp_path
):
    team = DeskTeam(workspace, project, count=100)
    people = [person(name, "annotator") for name in ("first", "second")]
    team.draw(100)
    acknowledged, stop = [], threading.Event()

    def label(annotator):
        while not stop.wait(0.03) and (responses := hand(team.at(annotator))):
            give_label(*team.at(annotator), responses[0].id, "refusal")
            acknowledged.append((annotator.name, responses[0].id))

    with ThreadPoolExecutor() as pool:
        labeling = [pool.submit(label, each) for each in people]
        try:
            wait_until(lambda: len(acknowledged) >= 4)
            before, backup = set(acknowledged), make_backup(workspace)
        finally:
            stop.set()
    assert [each.result() for each in labeling] == [None, None]
    assert before <= set(query(backup, tmp_path, LABELS))
    assert query(backup, tmp_path, LEASED_AND_LABELLED) == []


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_work_goes_on_between_two_tables_and_stays_out_of_the_backup(workspace, project, person):
    team, annotator = DeskTeam(workspace, project), person("annotator")
    before, given = all_rows(workspace), []

    @event.listens_for(type(workspace.engine), "before_cursor_execute")
    def label_once(_connection, _cursor, statement, *_):
        if statement.startswith('INSERT INTO "') and not given:
            given.append(True)
            team.label(annotator, "r")

    try:
        backup = make_backup(workspace)
    finally:
        event.remove(type(workspace.engine), "before_cursor_execute", label_once)
    assert len(all_rows(workspace)["labels"]) == len(before["labels"]) + 1
    assert backup.rows == {table: len(rows) for table, rows in before.items()}


def test_a_backup_is_private_whole_and_the_only_change(workspace, project, home):
    before = all_rows(workspace, but={"audit_entries"})
    backup = make_backup(workspace)

    assert list((home / "backups").iterdir()) == [backup.file]
    assert re.fullmatch(r"demur-\d{8}T\d{6}Z\.zip", backup.file.name)
    assert backup.file.stat().st_mode & 0o777 == 0o600
    assert backup.rows.keys() == SQLModel.metadata.tables.keys()
    assert all_rows(workspace, but={"audit_entries"}) == before
    assert recorded(workspace) == [str(backup.file)]


def test_a_long_write_is_neither_waited_for_nor_seen(workspace, project, monkeypatch, tmp_path):
    monkeypatch.setattr(records, "WAIT_SECONDS", 0.01)
    with workspace.transaction() as db:
        db.add(Project(name="Not yet"))
        db.flush()
        first = make_backup(workspace)
    assert query(first, tmp_path, "SELECT name FROM projects") == [(project.name,)]
    noted = [note.file for note in records.unrecorded_backups(workspace).values()]
    assert noted + recorded(workspace) == [str(first.file)]

    second = make_backup(workspace)
    assert recorded(workspace) == [str(second.file), str(first.file)]
    assert records.unrecorded_backups(workspace) == {}


@ONE_DATABASE
def test_deleted_text_is_not_in_a_backup(workspace, project, home, tmp_path):
    with workspace.transaction() as db:
        db.connection().exec_driver_sql("PRAGMA secure_delete=OFF")
        db.add(Category(project_id=project.id, name="x", path="x", description="gone " * 9000))
        db.commit()
        db.connection().exec_driver_sql("PRAGMA secure_delete=OFF")
        db.exec(delete(Category))
    assert b"gone gone" not in database_in(make_backup(workspace).file, tmp_path).read_bytes()


@ONE_DATABASE
def test_no_file_is_replaced_even_if_it_appears_meanwhile(workspace, tmp_path, monkeypatch):
    out, pack = tmp_path / "safe" / "b.zip", making.pack
    monkeypatch.setattr(making, "pack", lambda *given: (pack(*given), out.write_text("Mine")))
    for _ in ("meanwhile", "beforehand"):
        with pytest.raises(Conflict, match=r"b\.zip is already there"):
            make_backup(workspace, out)
    assert [file.read_text() for file in out.parent.iterdir()] == ["Mine"]


@ONE_DATABASE
def test_a_full_disk_leaves_no_file_and_no_record(workspace, tmp_path, monkeypatch):
    def fill_the_disk(_database, _manifest, file):
        file.write_text("Half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(making, "pack", fill_the_disk)
    with pytest.raises(DemurError, match=r"No space left on device\. No backup was made"):
        make_backup(workspace, tmp_path / "safe" / "b.zip")
    assert list((tmp_path / "safe").iterdir()) == recorded(workspace) == []


@ONE_DATABASE
def test_a_backup_that_could_not_be_restored_is_not_made(workspace, project, home):
    with closing(sqlite3.connect(home / "demur.sqlite", isolation_level=None)) as db:
        db.execute("UPDATE rubric_versions SET project_id = 9")
    with pytest.raises(DemurError, match="row 1 of rubric_versions refers to a missing row"):
        make_backup(workspace)
    assert list((home / "backups").iterdir()) == []
