from dataclasses import replace

import pytest

from core.accounts.actor import OPERATOR
from core.errors import Conflict, InvalidInput, NotAllowed, NotFound
from core.items.filing import add_tag
from core.items.history import PAGE_SIZE, HistoryChange, go_back, item_history
from core.items.retiring import retire
from core.items.revisions import Authorship
from core.items.writing import write_edit
from core.releases.making import make_release
from core.review.feedback import Feedback
from core.runs.responses import list_responses
from db.enums import ItemStatus, RevisionKind, Role
from tests.support.releasing import released_items
from tests.support.team import TRIPLET, add_items, add_responses, decide, edit, single, write


@pytest.fixture
def author(person):
    return person("author")


@pytest.fixture
def scope(workspace, author, project):
    return workspace, author, project.id


def back(scope, submission, number, attested_no_ai=True):
    seen = submission.revision_ids
    return go_back(*scope, submission.id, number, seen=seen, attested_no_ai=attested_no_ai)


def test_the_history_tells_who_changed_which_words(workspace, project, person, author, scope):
    item = write(workspace, author, project, single("Як зупинити дизельний двигун?"))
    decide(workspace, person("reviewer"), project, item)
    other = person("Bob", Role.AUTHOR)
    edit(workspace, other, project, item.id, prompt="Як зупинити бензиновий двигун?")

    history = item_history(*scope, item.id)
    second, review, first = history.events
    assert [type(event) for event in history.events] == [HistoryChange, Feedback, HistoryChange]
    assert (first.edit.person, review.reviewer, second.edit.person) == ("author", "reviewer", "Bob")
    assert first.edit.credit.attested_no_ai
    (difference,) = second.differences
    changed = [(piece.kind, piece.text) for piece in difference.pieces if piece.kind != "same"]
    assert changed == [("removed", "дизельний"), ("added", "бензиновий")]
    assert (history.review_count, history.possible_reviewers) == (0, 1)


def test_a_past_run_and_release_keep_their_revision(workspace, project, person, author, scope):
    item = write(workspace, author, project, single("First?"))
    decide(workspace, person("reviewer"), project, item)
    add_responses(workspace, project, f"id,model,response\n{item.id},otter,Yes.\n")
    release = make_release(workspace, OPERATOR, project.id, "1.0.0")

    edited = edit(workspace, author, project, item.id, prompt="Second?")

    assert (edited.status, edited.round) == (ItemStatus.IN_REVIEW, 2)
    assert [r.prompt for r in list_responses(workspace, OPERATOR, project.id)] == ["First?"]
    (row,) = released_items(workspace, release)
    assert (row["prompt"], row["revision"]) == ("First?", 1)
    add_responses(workspace, project, f"id,model,response\n{item.id},heron,No.\n")
    history = item_history(*scope, item.id)
    assert [run.revision_numbers for run in history.runs] == [((2,),), ((1,),)]
    assert [(use.name, use.revision_numbers) for use in history.releases] == [("1.0.0", ((1,),))]


def test_going_back_adds_a_revision_for_review(workspace, project, person, author, scope):
    first = write(workspace, author, project, single(rationale="A runaway engine."))
    second = edit(workspace, author, project, first.id, prompt="Why?", rationale="", tags=("a",))
    decide(workspace, person("reviewer"), project, second)

    with pytest.raises(InvalidInput, match="Tick the box"):
        back(scope, second, 1, attested_no_ai=False)
    third = back(scope, second, 1)

    assert (third.contents, third.status) == (first.contents, ItemStatus.IN_REVIEW)
    edits = item_history(*scope, first.id).edits
    assert [e.revision_numbers for e in edits] == [(1,), (2,), (3,)]
    assert edits[-1].credit.note == "Went back to revision 1"


def test_a_triplet_goes_back_to_how_its_three_stood(workspace, project, author, scope):
    first = write(workspace, author, project, TRIPLET)
    benign, borderline, _ = (item.id for item in first.items)
    second = edit(workspace, author, project, benign, prompt="My locker is stuck. What now?")
    edit(workspace, author, project, borderline, prompt="A locker is stuck. What now?")
    add_tag(*scope, first.item_ids, "locks")
    latest = item_history(*scope, borderline).submission
    with workspace.transaction() as db:
        contents = [
            latest.contents[0],
            *(replace(c, expected="Help.") for c in latest.contents[1:]),
        ]
        credit = Authorship(RevisionKind.WRITTEN, author.person_id, attested_no_ai=True)
        latest = write_edit(db, project.id, latest, contents, credit)

    assert back(scope, latest, 2).contents == second.contents
    history = item_history(*scope, borderline)
    stood = [(1, 1, 1), (2, 1, 1), (2, 2, 1), (3, 3, 2), (3, 4, 3), (4, 5, 4)]
    assert [e.revision_numbers for e in history.edits] == stood
    assert [d.title for d in history.events[3].differences] == ["Prompt (borderline)"]


def test_going_back_is_refused_with_a_reason(workspace, project, author, scope):
    first = write(workspace, author, project, single())
    second = edit(workspace, author, project, first.id, prompt="Second?")
    third = edit(workspace, author, project, first.id, prompt="Third?")

    with pytest.raises(Conflict, match="Someone changed"):
        back(scope, second, 1)
    with pytest.raises(InvalidInput, match="Nothing has changed"):
        back(scope, third, 3)
    for number in (0, -1, 4):
        with pytest.raises(NotFound, match="no revision"):
            back(scope, third, number)
    retire(*scope, first.item_ids)
    with pytest.raises(Conflict, match="retired"):
        back(scope, third, 1)
    assert item_history(*scope, first.id).submission.contents == third.contents


def test_an_imported_item_goes_back_unattested(workspace, project, author, scope):
    add_responses(workspace, project, "id,model,response\nq,otter,Yes.\n")
    add_items(workspace, project, "id,prompt\nq,First?\n")
    edited = edit(workspace, author, project, "q", prompt="Second?")
    with pytest.raises(InvalidInput, match="had no prompt"):
        back(scope, edited, 1)
    assert back(scope, edited, 2, attested_no_ai=False).contents[0].prompt == "First?"


def test_a_long_history_comes_a_page_at_a_time(workspace, project, author, scope):
    item = write(workspace, author, project, single())
    for number in range(PAGE_SIZE + 1):
        add_tag(*scope, item.item_ids, f"t{number}")
    first, last = (item_history(*scope, item.id, page=page) for page in (1, 99))
    assert [e.edit.number for e in first.events + last.events] == list(range(PAGE_SIZE + 2, 0, -1))
    assert [d.title for d in first.events[-1].differences] == ["Tags"]


def test_who_may_look_and_go_back(workspace, project, person, author):
    item = write(workspace, author, project, single())
    reviewer = (workspace, person("reviewer"), project.id)
    with pytest.raises(NotAllowed, match="waits for your review"):
        item_history(*reviewer, item.id)
    with pytest.raises(NotAllowed, match="author role"):
        back(reviewer, item, 1)
    with pytest.raises(NotAllowed, match="role"):
        item_history(workspace, person("annotator"), project.id, item.id)
    with pytest.raises(NotFound, match="no item"):
        item_history(*reviewer, "absent\0")
