"""Every operation checks the role and the project itself, whatever a page shows.

A new operation is found by its signature, and is taken to be a lead's until it is listed here.
"""

import pytest

from core.accounts.actor import OPERATOR
from core.accounts.members import set_member
from core.accounts.people import change_person
from core.accounts.sign_ins import sign_in, sign_out, signed_in_as
from core.errors import NotAllowed
from core.items.writing import submit
from core.projects import create_project
from db.enums import Role, RunSource
from db.tables import Budget, Generation, Pool, Run
from tests.support.databases import ONE_DATABASE
from tests.support.operations import call, operations
from tests.support.team import PASSWORD, single

EVERYONE = """
    list_projects find_project overview list_contributors set_credit
    own_account change_password confirm_password connect
"""
EXPERTS = """
    list_items category_paths list_categories advise tier_agreement set_names list_lineages
    item_history search_items matching_ids matching_items item_facets present_path coverage
    export_items
"""
AUTHORS = """
    submit latest_new_key key_to_edit open_draft save_draft discard_draft submit_draft
    submit_drafts take_suggestion my_work import_drafts go_back retire bring_back
    describe_selection add_tag remove_tag move_items export_own_items export_template
"""
REVIEWERS = """
    next_turn give_tier review clear_flag list_pools find_pool pools_overview deal rule
    check_sheet_path is_safe_to_overwrite save_triage_sheet
"""
ANNOTATORS = """
    has_responses next_responses release_responses give_label practise skip_response
    take_back_skips set_flag set_note own_opt_outs opt_out
"""
OPEN_TO = {
    Role.AUTHOR: {*EVERYONE.split(), *EXPERTS.split(), *AUTHORS.split()},
    Role.REVIEWER: {*EVERYONE.split(), *EXPERTS.split(), *REVIEWERS.split()},
    Role.ANNOTATOR: {*EVERYONE.split(), *ANNOTATORS.split()},
}
# They concern the workspace, or find their projects themselves. Each has tests of its own.
OF_NO_ONE_PROJECT = """
    list_projects find_project create_project ensure_demo import_release own_opt_outs opt_out
    invite open_invitations withdraw_invitation add_person change_person list_people find_person
    own_account change_password confirm_password connect reset_password make_reset_link
    read_log count_log erase_text compact list_erasures
"""


@pytest.fixture
def refused(workspace, project, tmp_path):
    """Tries operations on the project, and gives the names of those that were refused so."""
    with workspace.transaction() as db:
        db.add_all([Budget(), Pool(project_id=project.id, name="Pool")])
        db.flush()
        db.add(Run(project_id=project.id, name="Run", source=RunSource.CALLED, budget_id=1))
        db.add(Generation(project_id=project.id, pool_id=1, name="One", plan={}, budget_id=1))

    def attempt(actor, words, among=None):
        names = set()
        for operation in operations().values():
            if among is None or operation.__name__ in among:
                try:
                    call(operation, workspace, actor, project.id, tmp_path)
                except Exception as error:
                    # Past its check, an operation fails on the stand-ins in all kinds of ways.
                    if isinstance(error, NotAllowed) and words in str(error):
                        names.add(operation.__name__)
        return names

    return attempt


def all_names():
    names = [operation.__name__ for operation in operations().values()]
    assert len(set(names)) == len(names), "two operations share a name"
    return set(names)


def test_the_lists_name_only_operations_that_exist():
    assert {*OF_NO_ONE_PROJECT.split()}.union(*OPEN_TO.values()) - all_names() == set()


@pytest.mark.parametrize("role", OPEN_TO)
def test_a_role_is_refused_all_that_is_not_its_own_and_nothing_else(
    workspace, person, refused, role
):
    actor = person(role.value)
    others = all_names() - OPEN_TO[role]
    assert refused(actor, "role", others) == others
    assert refused(actor, "role", OPEN_TO[role]) == set()


@ONE_DATABASE
def test_a_lead_is_refused_nothing_in_their_project(person, refused):
    # The demo takes seconds to make, and has tests of its own.
    among = all_names() - {"ensure_demo"}
    assert refused(person("lead"), "Ask", among) == set()


def test_a_lead_of_another_project_is_refused_all_of_this_one(workspace, project, person, refused):
    stranger = person("lead")
    create_project(workspace, stranger, "Their own")
    set_member(workspace, OPERATOR, project.id, stranger.person_id, member=False)
    of_a_project = all_names() - set(OF_NO_ONE_PROJECT.split())
    assert refused(stranger, "not a member", of_a_project) == of_a_project


@ONE_DATABASE
def test_a_page_that_was_left_open_can_do_nothing_after_signing_out(workspace, person, refused):
    person("lead")
    token = sign_in(workspace, "lead", PASSWORD)
    actor = signed_in_as(workspace, token)
    sign_out(workspace, token)
    before = workspace.changes.stamp()
    assert refused(actor, "signed out") == all_names()
    assert workspace.changes.stamp() == before


def test_a_role_that_is_taken_away_is_gone_at_once(workspace, project, person):
    author = person("author")
    change_person(workspace, OPERATOR, author.person_id, roles=[Role.ANNOTATOR], active=True)
    with pytest.raises(NotAllowed):
        submit(workspace, author, project.id, single(), attested_no_ai=True)
