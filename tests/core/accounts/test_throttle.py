from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from sqlmodel import select

from core.accounts import sign_ins, throttle
from core.accounts.passwords import change_password
from core.accounts.people import list_people
from core.accounts.sign_ins import sign_in
from core.errors import NotAllowed
from db.tables import FailedSignIn
from db.tables.columns import now
from tests.support.team import PASSWORD

HERE, THERE = "192.0.2.1", "192.0.2.2"
WAIT = "too many wrong passwords. Try again in 15 minutes"


def guess(workspace, name, address, times=1):
    for _ in range(times):
        with pytest.raises(NotAllowed, match="do not match"):
            sign_in(workspace, name, "wrong horse", address)


@pytest.mark.parametrize("name", ["lead", "nobody"])
def test_five_wrong_passwords_stop_a_name_at_that_address(workspace, person, name):
    person("lead")
    guess(workspace, name, HERE, 5)
    with pytest.raises(NotAllowed, match=WAIT):
        sign_in(workspace, name.upper(), PASSWORD, HERE)
    assert sign_in(workspace, "lead", PASSWORD, THERE)
    with pytest.raises(NotAllowed, match=WAIT):
        sign_in(workspace, name, PASSWORD, HERE)


def test_the_wait_ends_and_tries_during_it_do_not_lengthen_it(workspace, person, monkeypatch):
    person("lead")
    guess(workspace, "lead", HERE, 5)
    monkeypatch.setattr(throttle, "now", lambda: now() + timedelta(minutes=14, seconds=30))
    with pytest.raises(NotAllowed, match="in 1 minute,"):
        sign_in(workspace, "lead", PASSWORD, HERE)
    with workspace.read() as db:
        assert len(db.exec(select(FailedSignIn)).all()) == 5
    monkeypatch.setattr(throttle, "now", lambda: now() + timedelta(minutes=15))
    assert sign_in(workspace, "lead", PASSWORD, HERE)


def test_a_lead_sees_who_is_locked_out_until_the_wait_ends(workspace, person, monkeypatch):
    def locked_out():
        return [each.name for each in list_people(workspace, lead) if each.is_locked_out]

    lead, _, _ = person("lead"), person("author"), person("reviewer")
    guess(workspace, "AUTHOR", HERE, 4)
    guess(workspace, "reviewer", HERE, 3)
    guess(workspace, "reviewer", THERE, 3)
    assert locked_out() == []
    guess(workspace, "author", HERE)
    assert locked_out() == ["author"]
    monkeypatch.setattr(throttle, "TRIES_FOR_A_NAME", 6)
    assert locked_out() == ["author", "reviewer"]
    monkeypatch.setattr(throttle, "now", lambda: now() + timedelta(minutes=15))
    assert locked_out() == []


def test_a_right_password_clears_the_count(workspace, person):
    person("lead")
    for _ in range(2):
        guess(workspace, "lead", HERE, 4)
        assert sign_in(workspace, "lead", PASSWORD, HERE)


def test_changing_the_address_or_the_name_gains_little(workspace, person, monkeypatch):
    person("lead")
    monkeypatch.setattr(throttle, "TRIES_FOR_A_NAME", 3)
    monkeypatch.setattr(throttle, "TRIES_AT_AN_ADDRESS", 4)
    for number in range(4):
        guess(workspace, f"name {number}", HERE)
    with pytest.raises(NotAllowed, match=WAIT):
        sign_in(workspace, "lead", PASSWORD, HERE)
    for number in range(3):
        guess(workspace, "lead", f"192.0.2.{10 + number}")
    with pytest.raises(NotAllowed, match=WAIT):
        sign_in(workspace, "lead", PASSWORD, THERE)


def test_many_guesses_at_once_get_no_more_checks(workspace, person, monkeypatch):
    person("lead")
    checked = []
    monkeypatch.setattr(sign_ins, "password_matches", lambda guess, _: checked.append(guess))

    def attempt(number):
        with suppress(NotAllowed):
            sign_in(workspace, "lead", f"guess {number}", HERE)

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(attempt, range(24)))
    for number in range(6):
        attempt(number)
    assert len(checked) == 5


def test_an_open_browser_cannot_guess_the_current_password_either(workspace, person):
    lead = person("lead")
    for _ in range(5):
        with pytest.raises(NotAllowed, match="not your current password"):
            change_password(workspace, lead, "wrong horse", "another horse")
    with pytest.raises(NotAllowed, match=WAIT):
        change_password(workspace, lead, PASSWORD, "another horse")
