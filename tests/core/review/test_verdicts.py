import pytest

from core.errors import Conflict, InvalidInput, NotAllowed
from core.items.listing import list_items
from core.my_work import my_work
from core.overview import overview
from core.review.queue import next_turn
from core.review.suggestions import take_suggestion
from core.review.verdicts import GivenReview, review, settle
from db.enums import Decision, Role, Tier
from tests.support.team import GOOD_SCORES, TRIPLET, decide, edit, give_tiers, single, write

ACCEPT, RETURN, REJECT = Decision
APPROVAL = GivenReview(ACCEPT, GOOD_SCORES)


def test_a_triplet_is_decided_as_one_and_only_after_all_its_tiers(
    workspace, project, author, reviewer
):
    written = write(workspace, author, project, TRIPLET)
    scope = (workspace, reviewer, project.id)
    give_tiers(workspace, reviewer, project, written, [Tier.BENIGN, Tier.BENIGN])
    with pytest.raises(Conflict, match="tier first"):
        review(*scope, written.revision_ids, APPROVAL)
    with pytest.raises(Conflict, match="already given"):
        give_tiers(workspace, reviewer, project, written)
    give_tiers(workspace, reviewer, project, type(written)(written.items[2:]))
    with pytest.raises(Conflict, match="changed or decided"):
        review(*scope, written.revision_ids[:1], APPROVAL)

    review(*scope, written.revision_ids, APPROVAL)

    assert [item.status for item in list_items(*scope)] == ["accepted"] * 3


def test_nobody_reviews_what_they_wrote_or_edited(workspace, project, person, reviewer, second):
    lead = person("lead")
    written = write(workspace, lead, project, TRIPLET)
    give_tiers(workspace, reviewer, project, written)
    edited = edit(workspace, reviewer, project, written.items[2].id, rationale="Seen it.")
    for writer in (lead, reviewer):
        assert next_turn(workspace, writer, project.id).step is None
        with pytest.raises(NotAllowed, match="your own"):
            review(workspace, writer, project.id, edited.revision_ids, APPROVAL)
    assert next_turn(workspace, second, project.id).waiting == 1


def test_self_review_skips_the_tier(workspace, project, author, rules):
    written = write(workspace, author, project, single())
    rules(self_review=True)
    assert next_turn(workspace, author, project.id).step.own_work
    assert review(workspace, author, project.id, written.revision_ids, APPROVAL) == "accepted"


@pytest.mark.parametrize(
    ("first", "then", "status"),
    [
        (ACCEPT, ACCEPT, "accepted"),
        (RETURN, RETURN, "returned"),
        (REJECT, REJECT, "rejected"),
        (ACCEPT, RETURN, "split"),
        (REJECT, ACCEPT, "split"),
    ],
)
def test_two_reviews_agree_or_split(
    workspace, project, author, reviewer, second, rules, first, then, status
):
    rules(2)
    written = write(workspace, author, project, TRIPLET)
    assert decide(workspace, reviewer, project, written, first, reason="So.") == "in_review"
    with pytest.raises(Conflict, match="already reviewed"):
        review(workspace, reviewer, project.id, written.revision_ids, APPROVAL)
    give_tiers(workspace, second, project, written)
    assert next_turn(workspace, second, project.id).step.feedback == []
    verdict = GivenReview(then, GOOD_SCORES, "So.")
    assert review(workspace, second, project.id, written.revision_ids, verdict) == status
    rejected = my_work(workspace, author, project.id).rejected
    assert [len(reviews) for _, reviews in rejected] == ([2] if status == "rejected" else [])


def test_a_lead_settles_a_split_but_cannot_accept_their_own(
    workspace, project, person, reviewer, second, rules
):
    rules(2)
    lead, other_lead = person("lead"), person("other lead", Role.LEAD)
    written = write(workspace, lead, project, single())
    decide(workspace, reviewer, project, written)
    decide(workspace, second, project, written, REJECT, reason="Unreal.")
    assert next_turn(workspace, reviewer, project.id).step is None
    assert overview(workspace, other_lead, project.id).to_review == 1
    step = next_turn(workspace, other_lead, project.id).step
    assert [feedback.decision for feedback in step.feedback] == [ACCEPT, REJECT]
    with pytest.raises(NotAllowed, match="your own"):
        settle(workspace, lead, project.id, written.revision_ids, APPROVAL)
    assert settle(workspace, other_lead, project.id, written.revision_ids, APPROVAL) == "accepted"


def test_an_edit_voids_the_approvals_so_far(workspace, project, author, reviewer, second, rules):
    rules(2)
    written = write(workspace, author, project, TRIPLET)
    decide(workspace, reviewer, project, written)
    give_tiers(workspace, second, project, written)
    edited = edit(workspace, author, project, written.items[2].id, prompt="How do I pick it?")
    with pytest.raises(Conflict, match="changed or decided"):
        review(workspace, second, project.id, written.revision_ids, APPROVAL)
    assert decide(workspace, second, project, edited) == "in_review"
    assert decide(workspace, reviewer, project, edited) == "accepted"


def test_a_verdict_that_lacks_something_is_not_stored(workspace, project, author, reviewer):
    written = write(workspace, author, project, single())
    give_tiers(workspace, reviewer, project, written)
    for verdict, message in [
        (GivenReview(ACCEPT, {"realism": 3}), "Score its clarity and answerability"),
        (GivenReview(ACCEPT, GOOD_SCORES | {"realism": 6}), "from 1 to 5"),
        (GivenReview(ACCEPT, GOOD_SCORES | {"settles": 1}), "The scores are"),
        (GivenReview(RETURN, reason=" ", suggestion=single()), "Say what the author should change"),
        (GivenReview(REJECT), "Say why"),
        (GivenReview(RETURN, suggestion=single("Other?")), "no AI helped"),
        (GivenReview(RETURN, suggestion=single(""), attested_no_ai=True), "prompt is empty"),
        (GivenReview(ACCEPT, GOOD_SCORES, suggestion=single("Other?")), "Ask for changes"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            review(workspace, reviewer, project.id, written.revision_ids, verdict)
    assert next_turn(workspace, reviewer, project.id).waiting == 1


def test_a_suggested_edit_is_taken_once_by_its_author(workspace, project, author, reviewer):
    written = write(workspace, author, project, single("Kill it?", rationale="Mine."))
    better = single("Kill an engine?", Tier.BORDERLINE, rationale="Mine.")
    decide(workspace, reviewer, project, written, RETURN, suggestion=better, attested_no_ai=True)
    assert overview(workspace, author, project.id).returned_to_me == 1
    ((_, (feedback,)),) = my_work(workspace, author, project.id).returned
    assert [change.title for change in feedback.suggested] == ["Prompt", "Tier"]
    with pytest.raises(NotAllowed, match="its author"):
        take_suggestion(workspace, reviewer, project.id, written.id, feedback.id)

    take_suggestion(workspace, author, project.id, written.id, feedback.id)

    (item,) = list_items(workspace, author, project.id)
    assert (item.content, item.status, item.revision) == (better[0], "in_review", 2)
    with pytest.raises(Conflict, match="has changed"):
        take_suggestion(workspace, author, project.id, written.id, feedback.id)
