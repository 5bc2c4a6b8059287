import time

import pytest

from core.accounts.actor import OPERATOR
from core.accounts.invitations import invite, invited_roles
from core.accounts.passwords import reset_password
from core.accounts.sign_ins import sign_in, signed_in_as
from core.accounts.sign_on import connect, join_by, sign_in_by, unused_voucher
from core.errors import Conflict, NotAllowed
from db.enums import Role
from tests.support.team import PASSWORD


@pytest.fixture
def vouch(workspace):
    began = int(time.time())

    def voucher(seconds_ago, **claims):
        usual = {"iss": "https://id.example.org", "sub": "1", "iat": began - seconds_ago}
        return unused_voucher(workspace, usual | claims)

    return voucher


def test_a_voucher_opens_one_sign_in_and_only_while_it_is_fresh(workspace, vouch):
    assert (vouch(601), vouch(0, sub=None)) == (None, None)
    joined = join_by(workspace, vouch(9), invite(workspace, OPERATOR, [Role.AUTHOR]), "new")
    author = signed_in_as(workspace, joined)
    assert (author.roles, author.simulated, vouch(9)) == ({Role.AUTHOR}, False, None)

    again = vouch(8)
    assert signed_in_as(workspace, sign_in_by(workspace, again)) == author
    with pytest.raises(NotAllowed, match="used already"):
        sign_in_by(workspace, again)
    with pytest.raises(NotAllowed, match="do not match"):
        sign_in(workspace, "new", "")


def test_only_the_same_subject_at_the_same_provider_is_the_same_person(workspace, person, vouch):
    connect(workspace, person("lead"), vouch(9, email="one@example.org"), PASSWORD)
    for other in ({"sub": "2"}, {"iss": "https://other.example.org"}):
        voucher = vouch(8, email="one@example.org", name="lead", **other)
        assert sign_in_by(workspace, voucher) is None


def test_connecting_takes_the_password_and_a_reset_undoes_it(workspace, person, vouch):
    lead, author = person("lead"), person("author")
    with pytest.raises(NotAllowed, match="not your current password"):
        connect(workspace, lead, vouch(9), "wrong horse")
    connect(workspace, lead, vouch(9), PASSWORD)
    with pytest.raises(Conflict, match="another account"):
        connect(workspace, author, vouch(8), PASSWORD)
    invitation = invite(workspace, OPERATOR, [Role.AUTHOR])
    with pytest.raises(Conflict, match="another account"):
        join_by(workspace, vouch(8), invitation, "new")
    assert invited_roles(workspace, invitation) == [Role.AUTHOR]

    reset_password(workspace, OPERATOR, lead.person_id, PASSWORD)
    assert sign_in_by(workspace, vouch(7)) is None
