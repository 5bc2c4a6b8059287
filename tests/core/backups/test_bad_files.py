import random
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from core.backups.archive import unpack
from core.backups.restoring import restore_backup
from core.errors import DemurError, InvalidInput
from tests.support.backups import altered, database_in


def refusal(file, home):
    with pytest.raises(DemurError) as refused:
        restore_backup(home, file)
    assert not home.exists() or [each.name for each in home.iterdir()] == ["locks"]
    assert str(file) in str(refused.value)
    return str(refused.value)


def test_what_is_no_backup_is_refused(home, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "items.csv").write_text("id,prompt\n1,Why?\n")
    with ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("README.md", "A release")
    with closing(sqlite3.connect(tmp_path / "other.sqlite")) as db:
        db.execute("CREATE TABLE notes (text)")
    for name in ("empty", "items.csv", "other.zip", "other.sqlite"):
        assert "is not a backup of Demur" in refusal(tmp_path / name, home)
    assert "There is no file" in refusal(tmp_path / "missing.zip", home)
    assert "is not a file" in refusal(tmp_path, home)
    assert not home.exists()


@pytest.mark.parametrize(
    ("sql", "manifest", "said"),
    [
        ("", {"layout": 2, "rows": None}, "newer Demur: its layout is 2"),
        ("UPDATE alembic_version SET version_num = '9999'", {}, "newer Demur: its format is 9999"),
        ("", {"made_at": "once"}, "damaged: its demur-backup.json cannot be read"),
        ("DELETE FROM memberships", {}, "does not hold the rows that its manifest lists"),
        ("UPDATE cells SET run_id = 7", {}, "row 1 of cells refers to a missing row of runs"),
        ("ALTER TABLE runs DROP COLUMN hash", {}, "its table runs has no column hash"),
    ],
)
def test_a_backup_that_was_altered_is_refused(backup, home, tmp_path, sql, manifest, said):
    assert said in refusal(altered(backup, tmp_path, sql, **manifest), home)


def test_a_file_that_is_cut_short_is_refused(backup, home, tmp_path):
    for whole in (backup.read_bytes(), database_in(backup, tmp_path).read_bytes()):
        for size in (17, 100, 4096, len(whole) // 2, len(whole) - 4096, len(whole) - 1):
            (tmp_path / "cut").write_bytes(whole[:size])
            assert "is damaged" in refusal(tmp_path / "cut", home)


def test_a_bare_copy_whose_rows_and_indexes_disagree_is_refused(backup, home, tmp_path):
    bare = database_in(backup, tmp_path)
    bare.write_bytes(bare.read_bytes().replace(b"Earlier", b"Earlies", 1))
    assert "missing from index" in refusal(bare, home)


def test_a_changed_byte_is_refused_or_changes_nothing(backup, tmp_path):
    whole, chance = backup.read_bytes(), random.Random(0)
    right = unpack(backup, tmp_path)
    content, refused = right.database.read_bytes(), 0
    # The ZIP's own records are at its two ends.
    places = [*range(0, 48, 2), *range(-160, 0, 3), *chance.sample(range(len(whole)), 40)]
    for place in places:
        changed = bytearray(whole)
        changed[place] ^= 1 << chance.randrange(8)
        (tmp_path / "changed.zip").write_bytes(changed)
        try:
            found = unpack(tmp_path / "changed.zip", tmp_path)
        except InvalidInput:
            refused += 1
        else:
            assert (found, found.database.read_bytes()) == (right, content)
    assert refused > len(places) / 2


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_value_that_postgresql_cannot_hold_is_named(database, backup, home, tmp_path):
    odd = altered(backup, tmp_path, "UPDATE responses SET request = '[NaN]' WHERE id = 3")
    assert "a value in responses, row 3, column request" in refusal(odd, home)
