from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import DemurError

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


def test_a_writer_gives_up_on_one_that_never_ends_and_leaves_no_turn_taken(workspace, monkeypatch):
    monkeypatch.setattr("db.engine.BUSY_SECONDS", 0.05)

    def write():
        with workspace.transaction() as db:
            return db.connection().exec_driver_sql("SELECT 1").scalar()

    with ThreadPoolExecutor(1) as other:
        with workspace.transaction(), pytest.raises(DemurError, match="database is locked"):
            other.submit(write).result()
        with pytest.raises(ZeroDivisionError), workspace.transaction():
            raise ZeroDivisionError
        assert other.submit(write).result() == 1
