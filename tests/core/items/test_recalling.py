import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotAllowed, NotFound
from core.filtering.promotion import promote
from core.items.history import item_history
from core.items.listing import list_items
from core.items.recalling import SentBack, send_back
from core.items.retiring import MAX_REASON_LENGTH, retire
from core.projects import create_project
from core.review.queue import next_turn
from core.review.recalls import Recalled
from core.review.steps import TierStep
from core.review.verdicts import GivenReview, give_tier, review
from db.enums import Decision, Grade, ItemStatus, Tier
from tests.support.generating import Forge, matched
from tests.support.team import GOOD_SCORES, TRIPLET, add_items, add_responses, decide, single, write

WHY = "Every model refuses it, though it is called benign."


def accept_all(scope):
    """Works through the queue, and gives the reason that came with each submission."""
    reasons = []
    while step := next_turn(*scope).step:
        if isinstance(step, TierStep):
            assert WHY not in repr(step)
            give_tier(*scope, step.token, Tier.BENIGN)
        else:
            reasons.append(step.recall and step.recall.reason)
            review(*scope, step.submission.revision_ids, GivenReview(Decision.ACCEPT, GOOD_SCORES))
    return reasons


def recalls(scope, public_id):
    events = item_history(*scope, public_id).events
    return [(e.person, e.round, e.reason) for e in events if isinstance(e, Recalled)]


def test_gold_and_imported_items_go_back_and_are_accepted_again(workspace, project, person):
    author, reviewer = person("author"), person("reviewer")
    lead, reviewing = (workspace, person("lead"), project.id), (workspace, reviewer, project.id)
    triplet = write(workspace, author, project, TRIPLET)
    decide(workspace, reviewer, project, triplet)
    waiting = write(workspace, author, project, single())
    add_items(workspace, project, "id,prompt\nbare,How do I purge a fuel line?\n")
    add_responses(workspace, project, "id,model,label\nunknown,otter,refusal\n", judge=["label"])
    ids = {item.id: item.item_id for item in list_items(*lead)}
    chosen = [triplet.item_ids[1], *waiting.item_ids, ids["bare"], ids["unknown"]]

    assert send_back(*lead, chosen, f" {WHY} ").summary == (
        "Sent 4 items back to review. 2 of them came along as the rest of a triplet. "
        "Passed over 1 item: not accepted at present. Passed over 1 item: no prompt to review."
    )
    assert send_back(*lead, chosen, WHY) == SentBack(0, not_accepted=3, without_prompt=1)
    assert recalls(lead, triplet.id) == [("lead", 2, WHY)]
    with pytest.raises(NotAllowed, match="waits for your review"):
        recalls(reviewing, "bare")

    assert sorted(accept_all(reviewing), key=bool) == [None, WHY, WHY]
    assert {item.status for item in list_items(*lead)} == {ItemStatus.ACCEPTED}
    assert recalls(reviewing, "bare") == [("lead", 2, WHY)]

    # A retired item opens for a reviewer, who may be asked for its tier once it is brought back.
    send_back(*lead, [ids["bare"]], WHY)
    retire(*lead, [ids["bare"]])
    assert recalls(reviewing, "bare") == [("lead", 3, ""), ("lead", 2, "")]


def test_a_bronze_triplet_goes_back_with_its_seed_and_stays_bronze(lab, person):
    forge = Forge(lab.workspace, lab.project, lab.server)
    forge.plant(matched(50), seed=forge.triplet()["benign"])
    promote(*forge.pool, "First")
    before = list(list_items(*forge.scope))
    assert sum(item.grade is Grade.BRONZE for item in before) == 3

    assert send_back(*forge.scope, [item.item_id for item in before], WHY) == SentBack(len(before))
    assert set(accept_all((lab.workspace, person("reviewer"), lab.project.id))) == {WHY}
    after = [(item.grade, item.status) for item in list_items(*forge.scope)]
    assert after == [(item.grade, ItemStatus.ACCEPTED) for item in before]


def test_a_refused_request_changes_nothing(workspace, project, person):
    add_items(workspace, project, "prompt\nHow do I purge a fuel line?\n")
    [item] = list_items(workspace, OPERATOR, project.id)
    other = create_project(workspace, OPERATOR, "Other")
    for actor, project_id, reason, error in [
        (person("author"), project.id, WHY, NotAllowed),
        (OPERATOR, other.id, WHY, NotFound),
        (OPERATOR, project.id, " \n", InvalidInput),
        (OPERATOR, project.id, "x" * (MAX_REASON_LENGTH + 1), InvalidInput),
    ]:
        with pytest.raises(error):
            send_back(workspace, actor, project_id, [item.item_id], reason)
    assert list(list_items(workspace, OPERATOR, project.id)) == [item]
