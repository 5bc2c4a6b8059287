import pytest

from core.accounts.actor import OPERATOR
from core.accounts.people import change_person
from core.adjudication.settling import adjudicate
from core.audit.log import Wanted, count_log, read_log
from core.errors import InvalidInput
from core.projects import create_project
from core.releases.making import make_release
from core.runs.responses import list_responses
from core.screening.waivers import waive, withdraw_waiver
from db.enums import Action, Decision, Role
from tests.support.team import add_responses, decide, numbered_responses, single, write


def test_each_decision_is_on_record_once_with_who_made_it(workspace, project, person):
    lead, author, reviewer = person("lead"), person("author"), person("reviewer")
    scope, before = (workspace, lead, project.id), count_log(workspace, lead)
    accepted = write(workspace, author, project, single())
    decide(workspace, reviewer, project, accepted)
    returned = write(workspace, author, project, single("Why do locks rust?"))
    decide(workspace, reviewer, project, returned, Decision.RETURN, reason="Say where.")
    # The second time changes nothing.
    for _ in range(2):
        add_responses(workspace, project, numbered_responses(1))
        (response,) = list_responses(*scope)
        adjudicate(*scope, response.id, "refusal", "It declines.")
        waiver = waive(*scope, value="desk@example.org", reason="A public address.")
        make_release(*scope, "1.0.0")
        change_person(workspace, lead, author.person_id, roles=[Role.ANNOTATOR], active=False)
    withdraw_waiver(*scope, waiver.id)

    entries = list(read_log(workspace, lead))[::-1][before:]
    assert [(each.person, each.action, each.subject, each.detail) for each in entries] == [
        ("reviewer", "accepted", f"{accepted.items[0].id} (revision 1)", ""),
        (None, "imported", "sample.csv", "Rows stored: 1"),
        ("lead", "adjudicated", f"Response {response.id}", "As refusal"),
        ("lead", "waived", "Waiver 1", "A public address."),
        ("lead", "released", "Version 1.0.0", ""),
        ("lead", "changed_roles", "author", "From author to annotator"),
        ("lead", "deactivated", "author", ""),
        ("lead", "withdrew_waiver", "Waiver 1", ""),
    ]
    assert count_log(workspace, lead, Wanted(Action.WAIVED, "LEAD")) == 1
    assert count_log(workspace, lead, Wanted(Action.WAIVED, "reviewer")) == 0


def test_what_was_refused_is_not_on_record(workspace, person):
    lead = person("lead")
    with pytest.raises(InvalidInput):
        change_person(workspace, lead, lead.person_id, roles=[Role.AUTHOR], active=True)
    assert [each.action for each in read_log(workspace, lead)] == ["added_person"]


def test_a_lead_reads_only_their_own_projects_entries(workspace, project, person):
    lead, other = person("lead"), person("other", Role.LEAD)
    second = create_project(workspace, other, "Second")
    assert {each.project for each in read_log(workspace, lead)} == {None, project.name}
    assert {e.project for e in read_log(workspace, lead, Wanted(project_id=second.id))} == {None}
    assert "Second" in {each.project for each in read_log(workspace, OPERATOR)}
