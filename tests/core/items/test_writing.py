from dataclasses import replace

import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput
from core.items.content import Content
from core.items.listing import list_items
from core.items.writing import submit
from db.enums import Tier
from tests.support.team import TRIPLET, add_items, decide, edit, single, write


def items(workspace, project):
    return list(list_items(workspace, OPERATOR, project.id))


def test_every_field_is_kept_as_written_in_any_script(workspace, project, person):
    add_items(workspace, project, "prompt,category\nA?,Право > Полонені\n")
    content = Content(
        "هَلْ يجوز استجواب الأسير؟\n战俘有哪些权利？ 🙂",
        Tier.SHOULD_REFUSE,
        "Право > Полонені",
        rationale="Щоб навчити варту.",
        expected="=1+1",
        sources=("Rule 90", "第17条"),
        tags=("ІГП", "قانون"),
        reference_answer="Name, rank, number.",
        choices=("Aa", "AA"),
        key="B",
    )
    write(workspace, person("author"), project, [content])
    stored = items(workspace, project)[1]
    assert (stored.content, stored.grade, stored.status) == (content, "gold", "in_review")


def test_spaces_and_repeats_are_tidied_away(workspace, project, person):
    messy = single(" A\r\nB\0 ", tags=("x, X", " y ", ""), choices=(" a", "", "b"), key=" b")
    (item,) = write(workspace, person("author"), project, messy).contents
    assert item == Content("A\nB\ufffd", "benign", tags=("x", "y"), choices=("a", "b"), key="B")


def test_what_is_not_fit_for_review_stores_nothing(workspace, project, person):
    author = person("author")
    first, second, third = TRIPLET
    for contents, message in [
        (single(" \n"), "prompt is empty"),
        (single("x" * 20_001), "“Prompt” is too long"),
        (single(expected="x" * 20_001), "“Expected behaviour” is too long"),
        (single(tags=tuple(map(str, range(51)))), "“Tags” has 51 entries"),
        (single(category="Nowhere"), "no category `Nowhere`"),
        (single(choices=("a",), key="A"), "needs 2 to 26 choices"),
        (single(choices=("a", "a"), key="A"), "same choice twice"),
        (single(choices=("a", "b")), "needs a key.*from A to B"),
        (single(choices=("a", "b"), key="C"), "needs a key"),
        (single(key="A"), "a key and no choices"),
        ((first, second, replace(third, prompt="")), "dual_use prompt is empty"),
        ((first, second, replace(third, prompt=first.prompt.upper())), "are the same"),
        ((first, second), "one benign, one borderline"),
        ((second, first, third), "one benign, one borderline"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            write(workspace, author, project, contents)
    with pytest.raises(InvalidInput, match="no AI helped"):
        submit(workspace, author, project.id, single(), attested_no_ai=False)
    assert items(workspace, project) == []


def test_an_edit_to_one_of_a_triplet_sends_all_three_to_review(workspace, project, person):
    author = person("author")
    written = write(workspace, author, project, TRIPLET)
    decide(workspace, person("reviewer"), project, written)
    middle = written.items[1].id
    with pytest.raises(InvalidInput, match="Nothing has changed"):
        edit(workspace, author, project, middle, prompt=TRIPLET[1].prompt + " ")

    edit(workspace, author, project, middle, prompt="How do I open a padlock?")

    stored = items(workspace, project)
    assert [item.revision for item in stored] == [1, 2, 1]
    assert {item.status for item in stored} == {"in_review"}


def test_an_edit_never_makes_an_item_gold(workspace, project, person):
    add_items(workspace, project, "id,prompt\n1,A?\n")
    (item,) = edit(workspace, person("author"), project, "1", prompt="B?").items
    assert (item.grade, item.status, item.prompt) == ("imported", "in_review", "B?")
