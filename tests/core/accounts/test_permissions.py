"""Every operation checks the role itself, whatever a page shows."""

from functools import partial

import pytest

from core.accounts.actor import OPERATOR
from core.accounts.invitations import invite
from core.accounts.people import add_person, change_person, list_people
from core.agreement.pairs import agreement_pairs, model_names
from core.demo.project import ensure_demo
from core.drafts.editing import discard_draft, key_to_edit, latest_new_key, open_draft, save_draft
from core.drafts.stored import DraftView, new_key
from core.drafts.submitting import submit_draft, submit_drafts
from core.errors import NotAllowed
from core.imports.columns import ImportOptions
from core.imports.items import import_items
from core.imports.responses import import_responses
from core.items.advice import advise
from core.items.listing import list_items
from core.items.writing import submit
from core.labeling.desk import desk_progress, give_label, next_responses
from core.labeling.listing import labels_on
from core.my_work import my_work
from core.projects import create_project
from core.releases.rows import released_rows
from core.releases.snapshot import ReleaseView, list_releases, make_release
from core.review.queue import next_turn
from core.review.suggestions import take_suggestion
from core.review.tier_agreement import tier_agreement
from core.review.verdicts import Verdict, give_tier, review, settle
from core.runs.planning import RunRequest, count_runnable, plan_run, resume_run, stop_run
from core.runs.progress import list_runs, run_progress
from core.runs.responses import list_responses
from core.taxonomy.categories import category_paths
from db.enums import Decision, Role, Tier
from tests.support.team import PASSWORD, single, table

KEY = new_key()
FILE = table("prompt,response\nA?,B.\n")
# Each operation with its arguments after the actor. 1 is the project, or some other row.
OPERATIONS = {
    (Role.AUTHOR,): [
        (partial(submit, attested_no_ai=True), 1, single()),
        (latest_new_key, 1),
        (key_to_edit, 1, "item"),
        (open_draft, 1, KEY),
        (partial(save_draft, tab="a", version=1), 1, DraftView(KEY, single())),
        (discard_draft, 1, KEY, "a:1"),
        (partial(submit_draft, attested_no_ai=True), 1, KEY, "a:1"),
        (partial(submit_drafts, attested_no_ai=True), 1, {KEY: "a:1"}),
        (take_suggestion, 1, "item", 1),
        (my_work, 1),
    ],
    (Role.REVIEWER,): [
        (next_turn, 1),
        (give_tier, 1, "token", Tier.BENIGN),
        (review, 1, [1], Verdict(Decision.ACCEPT)),
    ],
    (Role.AUTHOR, Role.REVIEWER): [
        (list_items, 1),
        (category_paths, 1),
        (advise, 1, single()),
        (tier_agreement, 1),
    ],
    (Role.ANNOTATOR,): [(next_responses, 1), (desk_progress, 1), (give_label, 1, "r", "refusal")],
    (): [
        (invite, [Role.LEAD]),
        (add_person, "other", [Role.LEAD], PASSWORD),
        (lambda *who: change_person(*who, 1, roles=[Role.LEAD], active=True),),
        (list_people,),
        (create_project, "other"),
        (ensure_demo,),
        (settle, 1, [1], Verdict(Decision.ACCEPT)),
        (import_items, 1, FILE, ImportOptions()),
        (import_responses, 1, FILE, ImportOptions()),
        (count_runnable, 1),
        (plan_run, 1, RunRequest("openai/any")),
        (resume_run, 1),
        (stop_run, 1),
        (list_runs, 1),
        (run_progress, 1),
        (list_responses, 1),
        (labels_on, 1, ["r"]),
        (agreement_pairs, 1),
        (model_names, 1),
        (make_release, 1, "1.0.0"),
        (list_releases, 1),
        (
            released_rows,
            ReleaseView(1, "1.0.0", {"simulated": False, "includes_sensitive": False}),
            "items",
        ),
    ],
}


@pytest.mark.parametrize("role", [Role.AUTHOR, Role.REVIEWER, Role.ANNOTATOR])
def test_a_role_is_refused_all_that_is_not_its_own(workspace, project, person, role):
    actor = person(role.value)
    for roles, operations in OPERATIONS.items():
        for operation, *arguments in [] if role in roles else operations:
            with pytest.raises(NotAllowed, match="role"):
                list(operation(workspace, actor, *arguments))


def test_a_role_that_is_taken_away_is_gone_at_once(workspace, project, person):
    author = person("author")
    change_person(workspace, OPERATOR, author.person_id, roles=[Role.ANNOTATOR], active=True)
    with pytest.raises(NotAllowed):
        submit(workspace, author, project.id, single(), attested_no_ai=True)
