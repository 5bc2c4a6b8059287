import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput, NotAllowed
from core.items.history import Retiring, item_history
from core.items.listing import list_items
from core.items.retiring import MAX_REASON_LENGTH, bring_back, retire
from core.releases.making import make_release
from core.review.feedback import Feedback
from core.runs.preview import count_runnable
from db.enums import Decision, ItemStatus, Role
from db.tables import Project
from tests.support.releasing import released_items
from tests.support.team import TRIPLET, add_items, decide, edit, single, write


@pytest.fixture
def statuses(workspace, project):
    return lambda: [item.status for item in list_items(workspace, OPERATOR, project.id)]


def need_approvals(workspace, project, count):
    with workspace.transaction() as db:
        db.get_one(Project, project.id).approvals_needed = count


def test_each_item_comes_back_as_it_last_was(workspace, project, person, statuses):
    author, reviewer = person("author"), person("reviewer")
    scope = (workspace, author, project.id)
    triplet = write(workspace, author, project, TRIPLET)
    item = write(workspace, author, project, single())
    decide(workspace, reviewer, project, triplet)
    decide(workspace, reviewer, project, item, Decision.RETURN, reason="Say which engine.")
    chosen = [triplet.item_ids[2], *item.item_ids]
    before = statuses()

    assert retire(*scope, chosen, " Out of date ") == 4
    assert statuses() == [ItemStatus.RETIRED] * 4
    assert retire(*scope, chosen) == 0
    assert bring_back(*scope, chosen) == 4
    assert statuses() == before
    assert bring_back(*scope, chosen) == 0
    events = [e for e in item_history(*scope, triplet.id).events if isinstance(e, Retiring)]
    assert [(e.brought_back, e.person, e.reason) for e in events] == [
        (True, "author", ""),
        (False, "author", "Out of date"),
    ]

    edit(workspace, author, project, item.id, prompt="How do I stop a truck's engine?")
    retire(*scope, item.item_ids)
    bring_back(*scope, item.item_ids)
    assert statuses()[-1] is ItemStatus.IN_REVIEW


def test_an_open_round_stays_unseen_and_is_tallied_on_return(workspace, project, person, statuses):
    author = person("author")
    scope = (workspace, author, project.id)
    need_approvals(workspace, project, 2)
    item = write(workspace, author, project, single())
    decide(workspace, person("reviewer"), project, item)
    retire(*scope, item.item_ids)
    assert not any(isinstance(e, Feedback) for e in item_history(*scope, item.id).events)

    need_approvals(workspace, project, 1)
    bring_back(*scope, item.item_ids)
    assert statuses() == [ItemStatus.ACCEPTED]


def test_a_retired_item_leaves_runs_and_new_releases_only(workspace, project):
    scope = (workspace, OPERATOR, project.id)
    add_items(workspace, project, "id,prompt\na,A?\nb,B?\n")
    earlier = make_release(*scope, "1.0.0")
    retire(*scope, [next(list_items(*scope)).item_id])

    def released(release):
        return [row["id"] for row in released_items(workspace, release)]

    assert count_runnable(*scope) == 1
    assert released(make_release(*scope, "1.1.0")) == ["b"]
    assert released(earlier) == ["a", "b"]


def test_a_refusal_changes_nothing(workspace, project, person, statuses):
    ann, bob = person("Ann", Role.AUTHOR), person("Bob", Role.AUTHOR)
    own = write(workspace, ann, project, single())
    others = write(workspace, bob, project, single("Why?"))
    retire(workspace, person("lead"), project.id, others.item_ids)

    for actor, message in ((ann, "1 selected item is not yours"), (person("reviewer"), "role")):
        for operation in (retire, bring_back):
            with pytest.raises(NotAllowed, match=message):
                operation(workspace, actor, project.id, own.item_ids + others.item_ids)
    with pytest.raises(InvalidInput, match="too long"):
        retire(workspace, ann, project.id, own.item_ids, "x" * (MAX_REASON_LENGTH + 1))
    assert statuses() == [ItemStatus.IN_REVIEW, ItemStatus.RETIRED]
