"""Reading a whole workspace by other means than a backup's, and changing a backup's file."""

import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

from sqlalchemy import JSON, Text, cast, select
from sqlmodel import SQLModel

from core.backups.archive import DATABASE, MANIFEST
from core.workspace import open_workspace

# What a restore changes on purpose.
SETTLED = {"sign_ins", "password_resets", "invitations", "jobs", "audit_entries"}


def all_rows(workspace, but=()):
    """By table. JSON is read as its text, and each row as its repr, which tells True from 1."""
    with workspace.read() as db:
        return {
            name: sorted(map(repr, db.connection().execute(select(*map(_exact, table.columns)))))
            for name, table in SQLModel.metadata.tables.items()
            if name not in but
        }


def _exact(column):
    return cast(column, Text) if isinstance(column.type, JSON) else column


def rows_at(home, but=()):
    with closing(open_workspace(home)) as workspace:
        return all_rows(workspace, but)


def database_in(backup, folder):
    with ZipFile(backup) as archive:
        return folder / archive.extract(DATABASE, folder)


def altered(backup, folder, sql="", **manifest):
    """A copy whose checksums are right."""
    database = database_in(backup, folder / "altering")
    with closing(sqlite3.connect(database)) as db:
        db.executescript(sql)
    with ZipFile(backup) as old, ZipFile(folder / "altered.zip", "w") as new:
        new.writestr(MANIFEST, json.dumps(json.loads(old.read(MANIFEST)) | manifest))
        new.write(database, DATABASE)
    return folder / "altered.zip"
