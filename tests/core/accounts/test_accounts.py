from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlmodel import select

from core.accounts import invitations
from core.accounts.actor import OPERATOR
from core.accounts.invitations import accept_invitation, invite
from core.accounts.people import add_person, change_person, create_first_lead, list_people
from core.accounts.sign_ins import enter_demo, sign_in, sign_out, signed_in_as
from core.demo.project import ensure_demo
from core.errors import Conflict, DemurError, InvalidInput, NotAllowed
from db.enums import Role
from db.tables import Person, SignIn
from tests.support.team import PASSWORD


def winners(attempt):
    def won(number):
        try:
            attempt(f"account {number}")
        except DemurError:
            return False
        return True

    with ThreadPoolExecutor(6) as pool:
        return sum(pool.map(won, range(6)))


def test_only_one_of_several_first_visitors_becomes_the_lead(workspace):
    assert winners(lambda name: create_first_lead(workspace, name, PASSWORD)) == 1
    assert [person.roles for person in list_people(workspace, OPERATOR)] == [(Role.LEAD,)]


def test_a_visitor_cannot_take_over_a_workspace_that_has_people(workspace, person):
    person("annotator")
    with pytest.raises(NotAllowed, match="already has people"):
        create_first_lead(workspace, "visitor", PASSWORD)


def test_neither_password_nor_token_is_stored(workspace, person):
    person("author")
    token = sign_in(workspace, " AUTHOR ", PASSWORD)
    assert signed_in_as(workspace, token).roles == {Role.AUTHOR}
    with workspace.read() as db:
        assert db.exec(select(Person.password_hash)).one().startswith("$argon2id$")
        assert signed_in_as(workspace, db.exec(select(SignIn.token_hash)).one()) is None


@pytest.mark.parametrize(("name", "password"), [("author", "wrong horse"), ("no\0one", PASSWORD)])
def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(workspace, person, name, password):
    person("author")
    with pytest.raises(NotAllowed, match="name and password do not match"):
        sign_in(workspace, name, password)


def test_a_sign_in_ends_on_signing_out_deactivation_or_age(workspace, person, monkeypatch):
    author = person("author")
    first, second = (sign_in(workspace, "author", PASSWORD) for _ in range(2))
    sign_out(workspace, first)
    assert (signed_in_as(workspace, first), signed_in_as(workspace, second)) == (None, author)

    monkeypatch.setenv("DEMUR_SIGN_IN_HOURS", "1e-9")
    assert signed_in_as(workspace, sign_in(workspace, "author", PASSWORD)) is None

    change_person(workspace, OPERATOR, author.person_id, roles=author.roles, active=False)
    assert signed_in_as(workspace, second) is None


def test_an_invitation_works_once_and_gives_its_roles(workspace):
    token = invite(workspace, OPERATOR, [Role.ANNOTATOR, Role.AUTHOR])
    with pytest.raises(InvalidInput, match="password"):
        accept_invitation(workspace, token, "account", "short")
    assert winners(lambda name: accept_invitation(workspace, token, name, PASSWORD)) == 1
    assert list_people(workspace, OPERATOR)[0].roles == (Role.AUTHOR, Role.ANNOTATOR)


def test_an_old_or_made_up_invitation_is_refused(workspace, monkeypatch):
    monkeypatch.setattr(invitations, "INVITATION_LASTS", timedelta(0))
    with pytest.raises(NotAllowed, match="expired"):
        accept_invitation(workspace, invite(workspace, OPERATOR, [Role.LEAD]), "late", PASSWORD)
    with pytest.raises(NotAllowed, match="not an invitation"):
        accept_invitation(workspace, "made-up", "late", PASSWORD)


def test_names_differ_by_more_than_case(workspace, person):
    person("author")
    with pytest.raises(Conflict, match="already called"):
        add_person(workspace, OPERATOR, "Author", [Role.LEAD], PASSWORD)


def test_the_last_lead_cannot_step_down(workspace, person):
    lead = person("lead")
    with pytest.raises(InvalidInput, match="needs a lead"):
        change_person(workspace, lead, lead.person_id, roles=[Role.AUTHOR], active=True)
    assert list_people(workspace, lead)[0].roles == (Role.LEAD,)


def test_the_demo_account_closes_once_there_is_a_lead(workspace):
    ensure_demo(workspace, OPERATOR)
    token = enter_demo(workspace)
    visitor = signed_in_as(workspace, token)
    with pytest.raises(NotAllowed):
        sign_in(workspace, visitor.name, "")

    create_first_lead(workspace, "lead", PASSWORD)
    assert signed_in_as(workspace, token) is None
    with pytest.raises(NotAllowed):
        enter_demo(workspace)
