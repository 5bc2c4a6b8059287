from datetime import timedelta

import pytest

from core.accounts import passwords, sign_ins
from core.accounts.actor import OPERATOR
from core.accounts.members import set_member
from core.accounts.passwords import change_password, make_reset_link, reset_password, use_reset_link
from core.accounts.people import change_person
from core.accounts.sign_ins import sign_in, sign_in_lasts, signed_in_as
from core.errors import InvalidInput, NotAllowed
from core.projects import create_project
from tests.support.team import PASSWORD

NEW = "another horse"


def test_a_new_password_ends_every_other_sign_in(workspace, person):
    author = person("author")
    here, there = (sign_in(workspace, "author", PASSWORD) for _ in range(2))
    fresh = change_password(workspace, signed_in_as(workspace, here), PASSWORD, NEW)
    assert [signed_in_as(workspace, each) for each in (here, there, fresh)] == [None, None, author]
    with pytest.raises(NotAllowed):
        sign_in(workspace, "author", PASSWORD)
    assert sign_in(workspace, "author", NEW)


def test_a_sign_in_under_way_does_not_outlive_the_old_password(workspace, person, monkeypatch):
    author = person("author")

    def matches_and_is_reset_meanwhile(*_):
        reset_password(workspace, OPERATOR, author.person_id, NEW)
        return True

    monkeypatch.setattr(sign_ins, "password_matches", matches_and_is_reset_meanwhile)
    with pytest.raises(NotAllowed, match="do not match"):
        sign_in(workspace, "author", PASSWORD)


def test_sign_ins_and_links_do_not_come_back_with_a_deactivated_account(workspace, person):
    author = person("author")
    token = sign_in(workspace, "author", PASSWORD)
    link = make_reset_link(workspace, OPERATOR, author.person_id)
    for active in (False, True):
        change_person(workspace, OPERATOR, author.person_id, roles=author.roles, active=active)
    assert signed_in_as(workspace, token) is None
    with pytest.raises(NotAllowed, match="Ask a lead for another"):
        use_reset_link(workspace, link, NEW)


def test_only_the_latest_link_works_and_only_once(workspace, project, person, monkeypatch):
    lead, author = person("lead"), person("author")
    old = sign_in(workspace, "author", PASSWORD)
    first, second = (make_reset_link(workspace, lead, author.person_id) for _ in range(2))
    with pytest.raises(InvalidInput, match="password"):
        use_reset_link(workspace, second, "short")
    assert signed_in_as(workspace, use_reset_link(workspace, second, NEW)) == author
    assert signed_in_as(workspace, old) is None
    monkeypatch.setattr(passwords, "RESET_LASTS", timedelta(0))
    for dead in (first, second, make_reset_link(workspace, lead, author.person_id), "made-up"):
        with pytest.raises(NotAllowed, match="Ask a lead for another"):
            use_reset_link(workspace, dead, NEW)


def test_a_kept_link_does_not_open_a_project_that_its_maker_is_not_in(workspace, project, person):
    lead, author, other = person("lead"), person("author"), person("other", "lead")
    link = make_reset_link(workspace, lead, author.person_id)
    set_member(workspace, other, create_project(workspace, other, "Other").id, author.person_id)
    with pytest.raises(NotAllowed, match="Ask a lead for another"):
        use_reset_link(workspace, link, NEW)


@pytest.mark.parametrize("given", ["0", "-1", "nan", "inf", "a day", "1e9"])
def test_an_unusable_length_of_sign_ins_is_refused(monkeypatch, given):
    monkeypatch.setenv("DEMUR_SIGN_IN_HOURS", given)
    with pytest.raises(InvalidInput, match="DEMUR_SIGN_IN_HOURS"):
        sign_in_lasts()
