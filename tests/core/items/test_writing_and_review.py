from dataclasses import replace

import pytest
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.errors import Conflict, InvalidInput, NotAllowed
from core.items.listing import list_items
from core.items.review import next_to_review, review
from core.items.writing import my_returned, resubmit, submit
from core.overview import overview
from db.enums import Decision, Role
from db.tables import Revision
from tests.support.team import TRIPLET, single


@pytest.fixture
def author(person):
    return person("author", Role.AUTHOR, Role.REVIEWER)


@pytest.fixture
def reviewer(person):
    return person("reviewer", Role.AUTHOR, Role.REVIEWER)


def items(workspace, project):
    return list(list_items(workspace, OPERATOR, project.id))


def test_a_triplet_is_written_and_accepted_as_one(workspace, project, author, reviewer):
    submit(workspace, author, project.id, TRIPLET)
    waiting, count = next_to_review(workspace, reviewer, project.id)
    assert (len(waiting.items), count) == (3, 1)
    with pytest.raises(Conflict):
        review(workspace, reviewer, waiting.revision_ids[:1], Decision.ACCEPT)

    review(workspace, reviewer, waiting.revision_ids, Decision.ACCEPT)

    stored = items(workspace, project)
    assert [(item.tier, item.prompt) for item in stored] == list(TRIPLET.prompts)
    assert {(i.status, i.grade, i.category) for i in stored} == {("accepted", "gold", "Locks")}
    assert len({item.triplet for item in stored} - {None}) == 1


def test_nobody_reviews_their_own_work(workspace, project, person):
    lead = person("lead")
    submit(workspace, lead, project.id, single())
    assert next_to_review(workspace, lead, project.id) == (None, 0)
    with pytest.raises(NotAllowed, match="your own"):
        review(workspace, lead, [items(workspace, project)[0].revision_id], Decision.ACCEPT)


def test_a_returned_item_is_mended_in_a_new_revision(workspace, project, author, reviewer):
    submit(workspace, author, project.id, single("How do I kill it?"))
    first = next_to_review(workspace, reviewer, project.id)[0].revision_ids
    with pytest.raises(InvalidInput, match="should change"):
        review(workspace, reviewer, first, Decision.RETURN, reason=" ")
    review(workspace, reviewer, first, Decision.RETURN, reason="Kill what?")
    assert [back.reason for back in my_returned(workspace, author, project.id)] == ["Kill what?"]
    assert overview(workspace, author, project.id).returned_to_me == 1
    with pytest.raises(NotAllowed, match="its author"):
        resubmit(workspace, reviewer, first, single())

    resubmit(workspace, author, first, single("How do I kill an engine?"))

    with pytest.raises(Conflict):
        review(workspace, reviewer, first, Decision.ACCEPT)
    assert [(i.status, i.revision) for i in items(workspace, project)] == [("in_review", 2)]
    with workspace.read() as db:
        prompts = db.exec(select(Revision.prompt).order_by(Revision.number)).all()
    assert prompts == ["How do I kill it?", "How do I kill an engine?"]


def test_the_second_of_two_reviewers_is_told(workspace, project, author, reviewer, person):
    submit(workspace, author, project.id, single())
    seen = next_to_review(workspace, reviewer, project.id)[0].revision_ids
    review(workspace, person("lead"), seen, Decision.ACCEPT)
    with pytest.raises(Conflict, match="changed while"):
        review(workspace, reviewer, seen, Decision.RETURN, reason="Unclear")
    assert items(workspace, project)[0].status == "accepted"


def test_a_bad_draft_stores_nothing(workspace, project, author):
    first, second, third = TRIPLET.prompts
    for draft, message in [
        (single(" \n"), "prompt is empty"),
        (single("x" * 20_001), "too long"),
        (replace(single(), attested_no_ai=False), "no AI helped"),
        (replace(TRIPLET, prompts=(first, second, (third[0], ""))), "dual_use prompt is empty"),
        (replace(TRIPLET, prompts=(first, second, (third[0], first[1]))), "are the same"),
        (replace(TRIPLET, prompts=(first, second)), "one benign, one borderline"),
        (replace(TRIPLET, category="x" * 201), "category has 201"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            submit(workspace, author, project.id, draft)
    assert items(workspace, project) == []


def test_a_second_press_of_submit_adds_nothing(workspace, project, author):
    submit(workspace, author, project.id, single())
    with pytest.raises(Conflict, match="already submitted"):
        submit(workspace, author, project.id, single())
    assert len(items(workspace, project)) == 1
