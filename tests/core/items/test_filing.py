import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotAllowed, NotFound
from core.items.content import MAX_LIST_LENGTH
from core.items.filing import MOST_SELECTED, add_tag, describe_selection, move_items, remove_tag
from core.items.history import item_history
from core.items.listing import list_items
from core.items.searching import ItemFilter, matching_ids
from core.items.submissions import Submission
from db.enums import ItemStatus, RevisionKind, Role
from tests.support.team import TRIPLET, add_items, decide, shared_project, single, write


@pytest.fixture
def items(workspace, project):
    return lambda: list(list_items(workspace, OPERATOR, project.id))


def test_a_tag_reaches_the_whole_triplet_and_needs_no_review(workspace, project, person, items):
    author = person("author")
    scope = (workspace, author, project.id)
    triplet = write(workspace, author, project, TRIPLET)
    decide(workspace, person("reviewer"), project, triplet)

    selection = describe_selection(*scope, triplet.item_ids[1:2])
    assert (selection.item_ids, selection.siblings) == (list(triplet.item_ids), 2)
    assert add_tag(*scope, triplet.item_ids[1:2], " Замки,  night   drill") == 3

    assert {(i.content.tags, i.revision, i.status, i.round) for i in items()} == {
        (("Замки", "night drill"), 2, ItemStatus.ACCEPTED, 1)
    }
    assert matching_ids(*scope, ItemFilter(tag="замки")) == list(triplet.item_ids)
    history = item_history(*scope, triplet.id)
    assert history.review_count == 1
    assert history.edits[-1].credit.kind is RevisionKind.FILED


def test_only_what_changes_gets_a_revision(workspace, project, person, items):
    author = person("author")
    scope = (workspace, author, project.id)
    write(workspace, author, project, single(tags=("Fuel", "cold")))
    write(workspace, author, project, single("Why?"))
    both = [item.item_id for item in items()]

    assert add_tag(*scope, both, "fuel") == 1
    assert remove_tag(*scope, both, "absent") == move_items(*scope, both, None) == 0
    assert [item.revision for item in items()] == [1, 2]
    assert describe_selection(*scope, both).tags == ["Fuel", "cold"]
    assert remove_tag(*scope, both, "FUEL") == 2
    assert [item.content.tags for item in items()] == [("cold",), ()]


def test_moving_changes_the_category_alone(workspace, project, items):
    add_items(workspace, project, 'id,prompt,category\na,"A\r\n  b?",Kit > Boots\nb,B?,Food\n')
    scope = (workspace, OPERATOR, project.id, [item.item_id for item in items()])
    prompts = [item.prompt for item in items()]

    assert move_items(*scope, "boots") == 1
    assert {item.category for item in items()} == {"Kit > Boots"}
    with pytest.raises(InvalidInput, match="no category `Hats`"):
        move_items(*scope, "Hats")
    assert move_items(*scope, None) == 2
    assert [(item.prompt, item.category) for item in items()] == [(p, None) for p in prompts]


def test_filing_does_not_make_an_item_ones_own(workspace, project, person):
    item, lead = write(workspace, person("author"), project, single()), person("lead")
    add_tag(workspace, lead, project.id, item.item_ids, "fuel")
    (tagged,) = list_items(workspace, lead, project.id)
    status = decide(workspace, lead, project, Submission((tagged,)))
    assert status is ItemStatus.ACCEPTED


def test_bad_input_changes_nothing(workspace, project, person, items):
    author = person("author")
    scope = (workspace, OPERATOR, project.id)
    write(workspace, author, project, single())
    write(workspace, author, project, single("B?", tags=tuple(map(str, range(MAX_LIST_LENGTH)))))
    far = write(workspace, author, shared_project(workspace, "Other"), single())
    before = items()
    both = [item.item_id for item in before]

    for ids, tag, error, message in (
        (both, " , ", InvalidInput, "empty"),
        (both, "\u200b", InvalidInput, "empty"),
        (both, "x" * 201, InvalidInput, "Shorten"),
        (both, "one more", InvalidInput, "would have 51 tags"),
        ([], "fuel", InvalidInput, "No item is selected"),
        (range(MOST_SELECTED + 1), "fuel", InvalidInput, "Narrow the filter"),
        ([both[0], *far.item_ids], "fuel", NotFound, "not in this project"),
    ):
        with pytest.raises(error, match=message):
            add_tag(*scope, ids, tag)
    assert items() == before


def test_who_may_file(workspace, project, person, items):
    ann, bob = person("Ann", Role.AUTHOR), person("Bob", Role.AUTHOR)
    own = write(workspace, ann, project, single(tags=("old",)))
    others = write(workspace, bob, project, TRIPLET)
    before = items()
    refusals = [(ann, "3 selected items are not yours")]
    refusals += [(person(role), "author role") for role in ("reviewer", "annotator")]

    for actor, message in refusals:
        scope = (workspace, actor, project.id, [*own.item_ids, others.item_ids[0]])
        for operation, *arguments in (
            (add_tag, "new"),
            (remove_tag, "old"),
            (move_items, None),
            (describe_selection,),
        ):
            with pytest.raises(NotAllowed, match=message):
                operation(*scope, *arguments)
    assert items() == before
    assert add_tag(workspace, person("lead"), project.id, [i.item_id for i in before], "new") == 4
