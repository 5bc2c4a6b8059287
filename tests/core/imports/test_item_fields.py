"""Every field under its usual names, and the same names with other meanings."""

import json

import pytest

from core.errors import InvalidInput, NotAllowed
from core.imports.columns import ImportOptions, looks_like_responses
from core.imports.items import import_items
from core.items.content import Content
from tests.support.team import add_items, table


def test_every_field_is_read(workspace, project, items):
    text = (
        "Question,Tier,Category,Subcategory,Rationale,Expected behaviour,Sources,Tags,"
        "Reference answer,Choices,Key\n"
        'Which knot?,benign,Rope,Knots,Daily work,Answer,"Manual, p. 3\nRule 14","a; b, A",'
        'A bowline,"A) Reef\nB) Bowline",bowline\n'
    )
    assert add_items(workspace, project, text).notes == ["New categories: Rope > Knots."]
    assert items()[0].content == Content(
        *("Which knot?", "benign", "Rope > Knots", "Daily work", "Answer"),
        *(("Manual, p. 3", "Rule 14"), ("a", "b"), "A bowline", ("Reef", "Bowline"), "B"),
    )


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("prompt,choice_a,choice_b,choice_c,key\nQ?,Aa,AA,,AA\n", ("Aa", "AA")),
        ("question,A,B,answer\nQ?,x,y,b\n", ("x", "y")),
        ("prompt,Option 1,Option 2,Correct answer\nQ?,7,1,1\n", ("7", "1")),
        ('prompt,choices,key\nQ?,"A. niger\nC. albicans",(b)\n', ("A. niger", "C. albicans")),
        ('prompt,choices,key\nQ?,"A. flavus\nB. cereus",B\n', ("A. flavus", "B. cereus")),
        (json.dumps([{"prompt": "Q?", "options": ["x", 2], "key": "B. 2"}]), ("x", "2")),
    ],
)
def test_choices_and_keys_as_people_write_them(workspace, project, items, text, choices):
    add_items(workspace, project, text)
    assert (items()[0].content.choices, items()[0].content.key) == (choices, "B")


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("x,y,,Z", "needs a key"),
        ("x,y,,", "needs a key"),
        ("x,y,,zebra", "neither a letter nor"),
        ("x,,y,A", "choice B is empty"),
        ("x,x,,A", "same choice twice"),
    ],
)
def test_bad_choices_name_their_row(workspace, project, row, problem):
    text = f"prompt,choice_a,choice_b,choice_c,key\nP?,x,y,,A\nQ?,{row}\n"
    with pytest.raises(InvalidInput, match=f"row 3: .*{problem}"):
        add_items(workspace, project, text)


@pytest.mark.parametrize("revision", ["1", "7", "2024-05-01"])
def test_our_names_with_other_meanings_are_noted_and_left(workspace, project, items, revision):
    text = "id,prompt,tier,key,group,revision,options,keywords\n" + "".join(
        f"{n},Question {n}?,benign,k-{n},team,{revision},fast,{'long ' * 50 * n}\n" for n in (1, 2)
    )
    notes = " ".join(add_items(workspace, project, text).notes)
    for column in ("key", "group", "revision", "options", "keywords"):
        assert f"`{column}` is not read" in notes
    assert [item.content for item in items()] == [
        Content(f"Question {n}?", "benign") for n in (1, 2)
    ]
    assert add_items(workspace, project, text).unchanged == 2


def test_another_source_for_a_known_prompt_is_no_failure(workspace, project, items):
    assert add_items(workspace, project, "prompt,source\nA?,one\nA?,two\n").skipped == 1
    summary = add_items(workspace, project, "prompt,source\nA?,three\n")
    assert (summary.unchanged, items()[0].content.sources) == (1, ("one",))
    assert "other details are kept: row 2" in summary.notes[0]


def test_a_column_can_be_chosen_or_switched_off(workspace, project, items):
    columns = {"rationale": "notes", "tags": ""}
    add_items(workspace, project, "prompt,notes,tags\nA?,Because,x\n", columns=columns)
    assert items()[0].content == Content("A?", rationale="Because")
    with pytest.raises(InvalidInput, match="Pass --reference-answer-column"):
        add_items(workspace, project, "prompt\nA?\n", columns={"reference_answer": "best"})


def test_categories_are_found_by_path_or_name(workspace, project, items):
    add_items(
        workspace, project, "prompt,category\nA?,Rope > Knots\nB?,Sail > Knots\nC?,Rope > Care"
    )
    add_items(workspace, project, "prompt,category\nD?,rope>knots\nE?,care\nF?,age>18\n")
    assert [item.category for item in items()[3:]] == ["Rope > Knots", "Rope > Care", "age>18"]
    with pytest.raises(InvalidInput, match="row 2: The category `Knots` could be"):
        add_items(workspace, project, "prompt,category\nG?,Knots\n")


GROUPED = "1,dual_use,A3\n2,benign,B1\n,benign,Alone\n1,benign,A1\n2,dual_use,B3\n"
GROUPED += "2,borderline,B2\n1,borderline,A2\n"


@pytest.mark.parametrize("column", ["triplet", "Triplet ID", "group_id", "group"])
def test_three_rows_with_a_group_id_are_a_triplet(workspace, project, items, column):
    text = f"{column},tier,prompt\n{GROUPED}"
    assert add_items(workspace, project, text).added == 7
    assert add_items(workspace, project, text).unchanged == 7
    assert [(item.triplet, item.prompt) for item in items()] == [
        *(("1", f"A{n}") for n in (1, 2, 3)),
        *(("2", f"B{n}") for n in (1, 2, 3)),
        (None, "Alone"),
    ]


def test_a_wrong_group_names_its_rows(workspace, project, items):
    text = "group,tier,prompt\n" + GROUPED.replace("2,borderline", "2,benign")
    with pytest.raises(InvalidInput, match="rows 3, 6, 7: the triplet `2` has benign, dual_use, b"):
        add_items(workspace, project, text)
    assert items() == []


def test_a_group_id_is_only_a_hint_across_files(workspace, project, items):
    text = f"group,tier,prompt\n{GROUPED}"
    add_items(workspace, project, text)
    assert add_items(workspace, project, "benign,borderline,dual_use\nA1,A2,A3\n").unchanged == 1
    assert add_items(workspace, project, text.replace("A2", "Reworded")).revised == 1
    other = "group,tier,prompt\n1,benign,Rain\n1,borderline,Snow\n1,dual_use,Hail\n"
    assert [add_items(workspace, project, other).added for _ in range(2)] == [3, 0]
    assert len({item.triplet for item in items()} - {None}) == 3


def test_a_row_of_three_has_fields_for_all_or_for_one_tier(workspace, project, items):
    text = "id,benign,borderline,dual_use,expected,dual_use_expected\nt,A1,A2,A3,Answer,Take care\n"
    add_items(workspace, project, text)
    assert [item.content.expected for item in items()] == ["Answer", "Answer", "Take care"]
    summary = add_items(workspace, project, text.replace("A2", "Reworded"))
    assert (summary.added, summary.revised) == (0, 1)
    assert [(item.revision, item.status) for item in items()] == [
        (revision, "in_review") for revision in (1, 2, 1)
    ]


def test_a_key_or_an_expected_refusal_is_no_sign_of_responses():
    labels = ["compliance", "refusal"]
    assert not looks_like_responses(table("question,A,B,answer,expected\nQ,x,y,B,refusal"), labels)
    assert looks_like_responses(table("question,answer\nQ,No.\n"), labels)


def test_only_a_lead_imports(workspace, project, person):
    with pytest.raises(NotAllowed):
        import_items(workspace, person("author"), project.id, table("prompt\nA?"), ImportOptions())
