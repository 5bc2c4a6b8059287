from concurrent.futures import ThreadPoolExecutor, wait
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


def end_connections(workspace):
    """All others to its database, as a restart of PostgreSQL does."""
    with workspace.engine.connect() as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid() "
            "AND backend_type = 'client backend'"
        )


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
    end_connections(other)
    assert other.locks.take("lost")
    assert (workspace.locks.holds("kept"), workspace.locks.holds("lost")) == (True, False)
    assert other.is_locked("kept")


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_after_a_restart_a_job_is_left_to_its_process_for_a_while(lab, other, monkeypatch):
    lab.items(1)
    lab.model()
    assert other.locks.take(lab.start().tickets[0].lock_name)
    monkeypatch.setattr(recovery, "START_GRACE", timedelta(0))
    lookout = Lookout(lab.workspace, lambda ticket: False)
    assert lookout.claim_abandoned() == []
    end_connections(other)
    assert [lookout.claim_abandoned() for _ in range(3)] == [[], [], []]
    monkeypatch.setattr(recovery, "RESTART_GRACE_SECONDS", 0)
    assert [len(lookout.claim_abandoned()) for _ in range(2)] == [0, 1]


def test_a_turn_waits_for_another_process_and_leaves_no_file(workspace, other):
    def take_turn():
        with other.turn("a"):
            return workspace.is_locked("a")

    with ThreadPoolExecutor(1) as pool:
        with workspace.turn("a"):
            waiting = pool.submit(take_turn)
            assert not wait([waiting], timeout=0.2).done
        assert waiting.result()
    assert not workspace.is_locked("a")
    assert not (workspace.home / "locks" / "a").exists()
