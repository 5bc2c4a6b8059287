from contextlib import closing
from datetime import timedelta

import pytest

from core.jobs import recovery
from core.jobs.recovery import Lookout
from core.workspace import open_workspace


@pytest.fixture
def other(workspace):
    """The same workspace, as another process has it."""
    with closing(open_workspace(workspace.home)) as opened:
        yield opened


def test_only_a_job_that_nobody_has_is_claimed_and_only_once(lab, other, monkeypatch):
    lab.items(1)
    lab.model()
    held, queued, abandoned = (lab.start().tickets[0] for _ in range(3))
    assert other.locks.take(held.lock_name)
    lookouts = [Lookout(lab.workspace, lambda ticket: ticket == queued) for _ in range(2)]
    assert [lookouts[0].claim_abandoned() for _ in range(2)] == [[], []], "they are too new"
    monkeypatch.setattr(recovery, "START_GRACE", timedelta(0))
    assert [lookout.claim_abandoned() for lookout in lookouts] == [[], []]
    ((old, new),) = lookouts[0].claim_abandoned()
    assert (old, new.job_id) == (abandoned, abandoned.job_id)
    assert new.token != old.token
    assert lookouts[1].claim_abandoned() == []


def test_a_lock_has_one_holder_until_that_one_ends(workspace, other):
    assert other.locks.take("a")
    assert not other.locks.take("a")
    assert not workspace.locks.take("a")
    assert (workspace.is_locked("a"), workspace.is_locked("b")) == (True, False)
    other.locks.free("a")
    assert workspace.locks.take("a")
    assert (workspace.locks.holds("a"), other.locks.holds("a")) == (True, False)


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_locks_come_back_after_a_restart_unless_another_was_quicker(workspace, other):
    assert workspace.locks.take("kept")
    assert workspace.locks.take("lost")
    with other.engine.connect() as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 30000) FROM pg_locks WHERE locktype = 'advisory' "
            "AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) "
            "GROUP BY pid"
        )
    assert other.locks.take("lost")
    assert (workspace.locks.holds("kept"), workspace.locks.holds("lost")) == (True, False)
    assert other.is_locked("kept")
