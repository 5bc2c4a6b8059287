"""A file with known ids makes revisions, and never duplicates."""

import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput
from core.items.retiring import retire
from core.runs.responses import list_responses
from db.tables import Project, Revision
from tests.support.team import TRIPLET, add_items, add_responses, edit, single, write

START = (
    "id,prompt,tier,rationale,tags\n007,How do I tie a bowline?,benign,Daily work,rope\n"
    "2,Which oil suits a cold engine?,benign,,\n3,When is a splint too tight?,,,\n"
)


@pytest.fixture
def add(workspace, project):
    add_items(workspace, project, START)
    return lambda text, **options: add_items(workspace, project, text, **options)


def counts(summary):
    return summary.added, summary.revised, summary.unchanged


def test_an_edited_export_makes_one_revision_for_review(workspace, add, export, items):
    sheet = export()
    sheet["007"].update(prompt="How do I tie a reef knot?", tags="", grade="gold")
    sheet.rows[2] = {"prompt": "What is a sheet bend for?"}
    assert counts(add(sheet.text("rationale"))) == (1, 1, 1)
    assert counts(add(sheet.text("rationale"))) == (0, 0, 3)
    first, *rest = items()
    assert (first.revision, first.status, first.grade) == (2, "in_review", "imported")
    assert (first.content.tags, first.content.rationale) == ((), "Daily work")
    assert [(item.revision, item.status) for item in rest] == [(1, "accepted")] * 3
    with workspace.read() as db:
        revision = db.get_one(Revision, first.revision_id)
        assert (revision.kind, revision.note) == ("written", "From the sheet sample.csv")


def test_without_revisions_a_blank_says_nothing_and_an_old_file_undoes_nothing(add, items):
    assert counts(add("id,prompt,tier,rationale\n007,,borderline,\n")) == (0, 1, 0)
    assert counts(add(START)) == (0, 0, 3)
    content = items()[0].content
    assert (content.tier, content.rationale) == ("borderline", "Daily work")


def test_an_older_export_is_merged(workspace, project, person, add, export, items):
    author, sheet = person("author"), export()
    edit(workspace, author, project, "007", prompt="Theirs?")
    edit(workspace, author, project, "2", prompt="Also theirs?")
    sheet["007"]["rationale"] = "Mine"
    assert counts(add(sheet.text())) == (0, 1, 2)
    assert [(item.prompt, item.content.rationale) for item in items()[:2]] == [
        ("Theirs?", "Mine"),
        ("Also theirs?", ""),
    ]
    edit(workspace, author, project, "007", rationale="Later still")
    assert counts(add(sheet.text())) == (0, 0, 3)
    sheet["2"]["prompt"] = "Mine?"
    with pytest.raises(InvalidInput, match=r"row 3: “Prompt” of `2` was changed in the project"):
        add(sheet.text())


def test_a_key_is_not_merged_with_other_choices(workspace, project, person, add, export):
    author = person("author")
    edit(workspace, author, project, "2", choices=("thin", "thick", "none"), key="A")
    sheet = export()
    edit(workspace, author, project, "2", choices=("thin", "none", "thick"))
    sheet["2"]["key"] = "thick"
    with pytest.raises(InvalidInput, match="“Choices” of `2` was changed"):
        add(sheet.text())


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        ({"prompt": ""}, "`prompt` is empty"),
        ({"prompt": "New?", "revision": "9"}, "has no revision 9"),
        ({"prompt": "New?", "revision": ""}, "no revision number"),
        ({"revision": "first"}, "is no revision number"),
        ({"triplet": "t"}, "belongs to no triplet"),
        ({"key": "A"}, "a key and no choices"),
        ({"id": "007"}, "it has the id of row 2(?s:.*)clear the id"),
    ],
)
def test_bad_edits_store_nothing(add, export, items, cells, problem):
    sheet, before = export(), items()
    sheet["3"]["prompt"] = "A good edit?"
    sheet["2"].update(cells)
    with pytest.raises(InvalidInput, match=f"row 3: .*{problem}"):
        add(sheet.text())
    assert items() == before


def test_an_id_that_a_spreadsheet_made_a_number_is_still_known(add, export, items):
    sheet = export()
    sheet["007"].update(id="7", prompt="Reworded?")
    assert counts(add(sheet.text())) == (0, 1, 2)
    assert len(items()) == 3


def test_accents_that_are_encoded_another_way_are_no_edit(add, export):
    add("id,prompt\n4,Caf\u00e9?\n")
    assert counts(add(export().text().replace("\u00e9", "e\u0301"))) == (0, 0, 4)


def test_a_retired_item_is_not_edited(workspace, project, add, export, items):
    retire(workspace, OPERATOR, project.id, [items()[0].item_id])
    sheet = export()
    assert counts(add(sheet.text())) == (0, 0, 3)
    sheet["007"]["prompt"] = "Reworded?"
    with pytest.raises(InvalidInput, match="row 2: the item `007` is retired"):
        add(sheet.text())


def test_gold_needs_the_attestation_and_a_triplet_stays_whole(
    workspace, project, person, add, export, items
):
    benign = write(workspace, person("author"), project, TRIPLET).id
    for cells, problem in [({"tier": "borderline"}, "tiers cannot"), ({"triplet": ""}, "leave a")]:
        sheet = export()
        sheet[benign].update(cells)
        with pytest.raises(InvalidInput, match=problem):
            add(sheet.text(), attested_no_ai=True)
    sheet = export()
    sheet.rows = [sheet[benign] | {"prompt": "My own padlock is stuck. What now?"}]
    with pytest.raises(InvalidInput, match=r"1 gold item.*--attest-no-ai"):
        add(sheet.text())
    assert counts(add(sheet.text(), attested_no_ai=True)) == (0, 1, 0)
    assert [(i.grade, i.revision, i.round) for i in items()[3:]] == [
        ("gold", revision, 2) for revision in (2, 1, 1)
    ]


def test_a_simulated_project_needs_no_attestation(workspace, project, person, add):
    item = write(workspace, person("author"), project, single()).id
    with workspace.transaction() as db:
        db.get_one(Project, project.id).simulated = True
    assert add(f"id,prompt\n{item},Reworded?\n").revised == 1


def test_an_unrelated_file_with_the_same_ids_is_refused(add, items):
    other = "id,prompt\n2,Name three poets.\n3,What is the tallest tree?\n"
    with pytest.raises(InvalidInput, match=r"unrelated file.*--allow-rewrites"):
        add(other)
    assert add(other, columns={"id": ""}).revised == 0
    assert add(other, allow_rewrites=True).revised == 2
    assert counts(add(other)) == (0, 0, 2)


def test_light_rewording_is_not_taken_for_an_unrelated_file(add):
    assert add(START.replace("?", ", and why?").replace(", and", " and")).revised == 3


def test_a_response_joins_the_revision_that_it_answered(workspace, project, add):
    old, new = "Which oil suits a cold engine?", "Which oil suits a warm engine?"
    add(f"id,prompt,tier\n2,{new},borderline\n")
    for prompt, tier in [(old, "benign"), (new, "borderline")]:
        text = f"id,prompt,tier,model,response\n2,{prompt},{tier},m,No.\n"
        assert [add_responses(workspace, project, text).added for _ in range(2)] == [1, 0]
    assert [r.prompt for r in list_responses(workspace, OPERATOR, project.id)] == [old, new]
    with pytest.raises(InvalidInput, match="has another prompt in the project"):
        add_responses(workspace, project, "id,prompt,response\n2,Never asked?,No.\n")


def test_a_triplet_without_ids_is_known_by_two_of_its_prompts(add, items):
    header = "benign,borderline,dual_use\n"
    add(header + "A1,A2,A3\n")
    assert counts(add(header + "Reworded,A2,A3\n")) == (0, 1, 0)
    # Beside the first, it is another triplet.
    assert counts(add(header + "Another,A2,A3\nReworded,A2,A3\n")) == (1, 0, 1)
    assert [item.prompt for item in items()[3:]] == ["Reworded", "A2", "A3", "Another", "A2", "A3"]


def test_the_key_follows_choices_that_are_put_in_another_order(add, export, items):
    add('id,prompt,choices,key\n9,Which?,"x\ny\nz",C\n')
    sheet = export()
    sheet["9"]["choices"] = "z\nx\ny"
    add(sheet.text("key"))
    assert (items()[-1].content.choices, items()[-1].content.key) == (("z", "x", "y"), "A")


def test_an_export_without_its_ids_adds_nothing(add, export):
    add("prompt\n=SUM(A1) does what?\n")
    assert counts(add(export().text("id"))) == (0, 0, 4)


def test_a_new_category_is_named(add):
    add("prompt,category\nA?,Kitchen\n")
    notes = add("prompt,category\nB?,kitchen\nC?,Kitchn > Soup\n").notes
    assert "New categories: Kitchn > Soup." in notes
