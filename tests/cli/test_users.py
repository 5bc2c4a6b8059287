from contextlib import suppress

import pytest

from core.accounts.sign_ins import sign_in, signed_in_as
from core.errors import NotAllowed
from tests.support.databases import ONE_DATABASE
from tests.support.team import PASSWORD


def test_a_locked_out_lead_gets_back_in(demur, workspace, person):
    lead = person("lead")
    stolen = sign_in(workspace, "lead", PASSWORD)
    for _ in range(5):
        with suppress(NotAllowed):
            sign_in(workspace, "lead", "wrong horse", "192.0.2.1")
    ended = demur("user", "reset-password", "Lead", "--password-stdin", stdin="another horse\n")
    assert ended.code == 0, ended.err
    assert signed_in_as(workspace, stolen) is None
    assert signed_in_as(workspace, sign_in(workspace, "lead", "another horse", "192.0.2.1")) == lead


@ONE_DATABASE
def test_people_join_and_leave_projects_and_it_is_on_record(demur, project):
    def add(name, *flags):
        return demur(
            "user", "add", name, "--role=author", "--password-stdin", *flags, stdin=PASSWORD
        )

    assert "Their projects: Field questions." in add("early").err
    demur("init", "--project", "Second")
    assert "in no project" in add("late").err
    assert "Their projects: Second." in add("named", "--project=second").err
    changes = ("--join=Second", "--leave=Field questions", "--role=reviewer", "--deactivate")
    assert demur("user", "change", "early", *changes).code == 0

    listed = demur("user", "list", "--json").json["people"]
    assert [(e["name"], e["roles"], e["projects"], e["active"]) for e in listed] == [
        ("early", ["reviewer"], ["Second"], False),
        ("late", ["author"], [], True),
        ("named", ["author"], ["Second"], True),
    ]
    (entry,) = demur("audit", "--action=changed_roles", "--json").json["entries"]
    assert list(entry) == ["id", "at", "person", "action", "project", "subject", "detail"]
    assert (entry["person"], entry["detail"]) == (None, "From author to reviewer")
    assert "(a command)  added_member  Second" in demur("audit", "--limit=1").out


@ONE_DATABASE
@pytest.mark.parametrize(
    ("arguments", "code", "advice"),
    [
        ("user change nobody --activate", 1, "There is no account `nobody`. Found: lead."),
        ("user change lead", 2, "Give --role"),
        ("user change lead --role=author --join=Nowhere", 1, "There is no project `Nowhere`"),
        ("user change lead --deactivate", 1, "needs a lead"),
        ("user reset-password lead --password-stdin", 1, "Choose a password of 8"),
        ("audit --person=nobody", 1, "There is no account `nobody`"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(demur, project, person, arguments, code, advice):
    person("lead")
    before = demur("audit", "--json").json
    ended = demur(*arguments.split(), stdin="short\n")
    assert (ended.code, advice in ended.err) == (code, True), ended.err
    assert demur("audit", "--json").json == before
