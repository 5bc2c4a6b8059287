import pytest

from core.accounts.actor import OPERATOR
from core.accounts.invitations import (
    accept_invitation,
    invite,
    invite_first_lead,
    open_invitations,
    withdraw_invitation,
)
from core.accounts.members import set_member
from core.accounts.passwords import make_reset_link, reset_password
from core.accounts.people import add_person, change_person, find_person
from core.batches.managing import annotator_names
from core.errors import InvalidInput, NotAllowed, NotFound
from core.projects import create_project, find_project, list_projects
from db.enums import Role
from tests.support.labeling import draw, hand, label_all, labels_by_people
from tests.support.team import PASSWORD, add_responses, numbered_responses

FIRST = "Field questions"


def seen_by(workspace, actor):
    return [each.name for each in list_projects(workspace, actor)]


def test_the_first_project_takes_in_everyone_and_a_later_one_its_maker(workspace, person):
    lead, other, author = person("lead"), person("other", Role.LEAD), person("author")
    create_project(workspace, lead, "First")
    create_project(workspace, lead, "Second")
    create_project(workspace, OPERATOR, "By command")
    assert seen_by(workspace, lead) == ["First", "Second", "By command"]
    assert seen_by(workspace, other) == ["First", "By command"]
    assert seen_by(workspace, author) == ["First"]
    assert seen_by(workspace, person("annotator")) == []
    with pytest.raises(NotFound, match=r"Found: First\.$"):
        find_project(workspace, author, "Second")


def test_an_invitation_leads_only_to_the_inviters_own_project(workspace, project, person):
    lead, other = person("lead"), person("other", Role.LEAD)
    second = create_project(workspace, lead, "Second")
    token = invite(workspace, lead, [Role.LEAD], [second.id])
    assert open_invitations(workspace, other) == []
    assert seen_by(workspace, accept_invitation(workspace, token, "new", PASSWORD)) == ["Second"]
    with pytest.raises(NotAllowed, match="not a member"):
        invite(workspace, other, [Role.LEAD], [second.id])
    with pytest.raises(NotAllowed, match="not a member"):
        add_person(workspace, other, "friend", [Role.LEAD], PASSWORD, [second.id])
    assert seen_by(workspace, add_person(workspace, other, "kin", [Role.LEAD], PASSWORD)) == [FIRST]


def test_an_invitation_ends_when_withdrawn_or_when_its_maker_leaves(workspace, project, person):
    lead, other = person("lead"), person("other", Role.LEAD)
    withdrawn, kept = (invite(workspace, lead, [Role.LEAD]) for _ in range(2))
    withdraw_invitation(workspace, other, open_invitations(workspace, other)[0].id)
    set_member(workspace, other, project.id, lead.person_id, member=False)
    for token, why in ((withdrawn, "withdrawn"), (kept, "no longer leads")):
        with pytest.raises(NotAllowed, match=why):
            accept_invitation(workspace, token, "late", PASSWORD)
    assert open_invitations(workspace, other) == []


def test_the_links_that_a_server_printed_end_with_the_first_lead(workspace, project):
    create_project(workspace, OPERATOR, "Second")
    first, second = invite_first_lead(workspace), invite_first_lead(workspace)
    lead = accept_invitation(workspace, second, "lead", PASSWORD)
    assert seen_by(workspace, lead) == [FIRST, "Second"]
    assert invite_first_lead(workspace) is None
    with pytest.raises(NotAllowed, match="there is one now"):
        accept_invitation(workspace, first, "late", PASSWORD)


def test_a_lead_cannot_get_into_a_project_through_one_of_its_people(workspace, project, person):
    lead, other = person("lead"), person("other", Role.LEAD)
    create_project(workspace, other, "Second")
    for attempt in (
        lambda: make_reset_link(workspace, lead, other.person_id),
        lambda: reset_password(workspace, lead, other.person_id, PASSWORD),
        lambda: change_person(workspace, lead, other.person_id, roles=[Role.AUTHOR], active=False),
    ):
        with pytest.raises(NotAllowed, match="a project that you are not in"):
            attempt()
    shown = find_person(workspace, lead, "other")
    assert (shown.project_ids, shown.can_be_changed) == ({project.id}, False)


def test_the_last_lead_of_a_project_can_neither_leave_nor_step_down(workspace, project, person):
    lead, other = person("lead"), person("other", Role.LEAD)
    second = create_project(workspace, lead, "Second")
    with pytest.raises(InvalidInput, match="Second needs a lead"):
        set_member(workspace, lead, second.id, lead.person_id, member=False)
    with pytest.raises(InvalidInput, match="Second needs a lead"):
        change_person(workspace, lead, lead.person_id, roles=[Role.AUTHOR], active=True)
    set_member(workspace, lead, second.id, other.person_id)
    set_member(workspace, lead, second.id, lead.person_id, member=False)
    assert seen_by(workspace, lead) == [FIRST]


def test_someone_who_is_removed_keeps_their_labels_and_frees_the_rest(workspace, project, person):
    leaving, staying = person("leaving", Role.ANNOTATOR), person("annotator")
    add_responses(workspace, project, numbered_responses(3))
    draw(workspace, project, size=3, labels_per_response=1)
    label_all((workspace, leaving, project.id), most=1)
    assert len(hand((workspace, leaving, project.id))) == 2
    assert hand((workspace, staying, project.id)) == []

    set_member(workspace, OPERATOR, project.id, leaving.person_id, member=False)
    assert len(hand((workspace, staying, project.id))) == 2
    assert len(labels_by_people(workspace)) == 1
    assert annotator_names(workspace, OPERATOR, project.id) == ["annotator"]
