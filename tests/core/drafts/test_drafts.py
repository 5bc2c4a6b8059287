from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from core.drafts.editing import discard_draft, key_to_edit, latest_new_key, open_draft, save_draft
from core.drafts.stored import DraftView, new_key
from core.drafts.submitting import submit_draft, submit_drafts
from core.errors import Conflict, InvalidInput, NotFound
from core.items.listing import list_items
from core.my_work import my_work
from db.enums import Role
from tests.support.team import TRIPLET, add_items, edit, shared_project, single, write

KEY = new_key()


@pytest.fixture
def scope(workspace, project, person):
    return workspace, person("author"), project.id


def save(scope, prompt, *, tab="a", version=1, seen="", key=KEY):
    return save_draft(*scope, DraftView(key, single(prompt), stamp=seen), tab=tab, version=version)


def stored(scope):
    return open_draft(*scope, KEY).draft.contents[0].prompt


def test_a_draft_comes_back_as_typed_and_to_its_author_alone(scope, person):
    save(scope, "  half a thou\0ght\n")
    assert (stored(scope), latest_new_key(*scope)) == ("  half a thou\ufffdght\n", KEY)
    lead = (scope[0], person("lead"), scope[2])
    assert (stored(lead), latest_new_key(*lead), my_work(*lead).drafts) == ("", None, [])


def test_a_tab_cannot_replace_text_that_it_has_not_seen(scope):
    seen = save(scope, "one").stamp
    save(scope, "one two", tab="b", seen=seen)

    refused = save(scope, "one three", version=2, seen=seen)

    assert (refused.stamp, stored(scope)) == (None, "one two")
    (difference,) = refused.clash.differences
    changed = [(piece.kind, piece.text) for piece in difference.pieces if piece.kind != "same"]
    assert changed == [("removed", "two"), ("added", "three")]
    assert save_draft(*scope, refused.clash.mine, tab="a", version=3).clash is None
    assert stored(scope) == "one three"


def test_keeping_mine_keeps_the_other_tabs_changes_to_other_fields(scope):
    seen = save(scope, "one").stamp
    theirs, mine = (
        DraftView(KEY, single("one", **{field: "typed"}), stamp=seen)
        for field in ("rationale", "expected")
    )
    save_draft(*scope, theirs, tab="b", version=1)
    clash = save_draft(*scope, mine, tab="a", version=2, earlier=single("one")).clash
    assert clash.mine.contents == single("one", rationale="typed", expected="typed")


def test_of_tabs_that_save_at_the_same_moment_only_one_gets_through(scope):
    seen = save(scope, "start").stamp
    with ThreadPoolExecutor() as pool:
        saves = list(pool.map(lambda tab: save(scope, tab, tab=tab, seen=seen), "bcde"))
    assert [saved.stamp for saved in saves if saved.stamp] == [f"{stored(scope)}:1"]


def test_a_lost_answer_is_no_conflict_and_a_late_request_changes_nothing(scope):
    save(scope, "one")
    assert save(scope, "one two three", version=3).clash is None
    save(scope, "one two", version=2)
    assert stored(scope) == "one two three"


def test_a_draft_is_submitted_once_and_does_not_come_back(scope):
    stamp = save(scope, "Why?").stamp
    with pytest.raises(InvalidInput, match="no AI helped"):
        submit_draft(*scope, KEY, stamp, attested_no_ai=False)
    submit_draft(*scope, KEY, stamp, attested_no_ai=True)
    with pytest.raises(Conflict, match="already been submitted"):
        submit_draft(*scope, KEY, stamp, attested_no_ai=True)
    assert "already been submitted" in save(scope, "Why not?", version=2, seen=stamp).clash.message
    assert ([item.prompt for item in list_items(*scope)], my_work(*scope).drafts) == (["Why?"], [])


def test_only_the_text_that_was_seen_is_submitted_or_discarded(scope):
    seen = save(scope, "one").stamp
    latest = save(scope, "two", tab="b", seen=seen).stamp
    with pytest.raises(Conflict, match="another tab"):
        submit_draft(*scope, KEY, seen, attested_no_ai=True)
    with pytest.raises(Conflict, match="another tab"):
        discard_draft(*scope, KEY, seen)
    discard_draft(*scope, KEY, latest)
    assert stored(scope) == ""


def test_two_peoples_edits_are_never_merged_unseen(scope, project, person):
    workspace, author, _ = scope
    item = write(workspace, author, project, single("One?")).id
    draft = open_draft(*scope, key_to_edit(*scope, item)).draft
    stamp = save_draft(*scope, replace(draft, contents=single("Mine?")), tab="a", version=1).stamp
    other = person("other", Role.AUTHOR)
    edit(workspace, other, project, item, prompt="Theirs?", rationale="Because.")

    with pytest.raises(Conflict, match="while you were editing"):
        submit_draft(*scope, draft.key, stamp, attested_no_ai=True)

    clash = open_draft(*scope, draft.key).clash
    assert clash.message.startswith("other changed this item")
    stamp = save_draft(*scope, clash.mine, tab="a", version=2).stamp
    kept = submit_draft(*scope, draft.key, stamp, attested_no_ai=True)
    assert kept.contents == single("Mine?", rationale="Because.")


def test_a_reviewer_who_is_editing_an_item_is_shown_the_conflict_too(scope, project, person):
    workspace, author, _ = scope
    add_items(workspace, project, "id,prompt\n1,One?\n")
    both = (workspace, person("both", Role.AUTHOR, Role.REVIEWER), project.id)
    draft = open_draft(*both, key_to_edit(*both, "1")).draft
    edit(workspace, author, project, "1", prompt="Theirs?")

    saved = save_draft(*both, replace(draft, contents=single("Mine?")), tab="a", version=1)

    assert saved.clash.theirs.contents[0].prompt == "Theirs?"
    assert open_draft(*both, draft.key).draft.contents == single("Mine?")


def test_a_draft_must_fit_its_item_and_its_project(scope, project):
    workspace, author, _ = scope
    one, other = (write(workspace, author, project, single(text)) for text in ("A?", "B?"))
    draft = open_draft(*scope, key_to_edit(*scope, one.id)).draft
    for wrong in ({"base": other.revision_ids}, {"base": ()}, {"contents": TRIPLET}):
        with pytest.raises(InvalidInput, match="does not belong"):
            save_draft(*scope, replace(draft, **wrong), tab="a", version=1)
    with pytest.raises(NotFound):
        open_draft(workspace, author, shared_project(workspace, "Other").id, draft.key)
    with pytest.raises(InvalidInput, match="names no draft"):
        open_draft(*scope, "../x")


def test_of_many_drafts_those_that_are_ready_go_and_the_rest_say_why(scope):
    empty = new_key()
    stamps = {empty: save(scope, "", key=empty).stamp, KEY: save(scope, "Why?").stamp}
    with pytest.raises(InvalidInput, match="no AI helped"):
        submit_drafts(*scope, stamps, attested_no_ai=False)
    refused = submit_drafts(*scope, stamps, attested_no_ai=True)
    assert refused == {empty: "The prompt is empty. Write it, then submit."}
    work = my_work(*scope)
    assert ([draft.key for draft in work.drafts], work.counts["in_review"]) == ([empty], 1)
    assert work.lacks_reviewers
