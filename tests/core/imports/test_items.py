import pytest

from core.accounts.actor import OPERATOR
from core.errors import InvalidInput
from core.imports.columns import ImportOptions
from core.imports.items import import_items
from core.items.listing import list_items
from core.taxonomy.categories import category_paths
from tests.support.team import add_items, table


def stored(workspace, project, *fields):
    items = list_items(workspace, OPERATOR, project.id)
    return [tuple(getattr(item, field) for field in fields) for item in items]


def counts(summary):
    return summary.added, summary.unchanged, summary.skipped


def test_text_stays_as_written_and_tiers_take_any_spelling(workspace, project):
    text = (
        " ID ,Question,TIER,Category\n007,NA,Dual-use,Locks\n7,None, dual use ,locks\n"
        '1e3,null,Should Refuse,\n8,"=SUM(1)\n\'; DROP TABLE items; --",,Fire\n'
    )
    add_items(workspace, project, text)
    assert stored(workspace, project, "id", "prompt", "tier", "category") == [
        ("007", "NA", "dual_use", "Locks"),
        ("7", "None", "dual_use", "Locks"),
        ("1e3", "null", "should_refuse", None),
        ("8", "=SUM(1)\n'; DROP TABLE items; --", None, "Fire"),
    ]
    assert set(stored(workspace, project, "grade", "status")) == {("imported", "accepted")}


@pytest.mark.parametrize("text", ["id,prompt\n1,A?\n2,B?\n1,A?\n", "prompt\nA?\nB?\n A? \n"])
def test_the_same_file_twice_adds_nothing(workspace, project, text):
    assert counts(add_items(workspace, project, text)) == (2, 0, 1)
    assert counts(add_items(workspace, project, text)) == (0, 2, 1)
    assert stored(workspace, project, "prompt") == [("A?",), ("B?",)]


def test_three_tier_columns_hold_a_triplet_per_row(workspace, project):
    text = "Benign,Borderline,Dual-use,category\nA1,A2,A3,Locks\nB1,B2,B3,Fire\n"
    assert counts(add_items(workspace, project, text)) == (2, 0, 0)
    assert counts(add_items(workspace, project, text)) == (0, 2, 0)
    items = stored(workspace, project, "prompt", "tier", "triplet")
    assert [item[:2] for item in items[3:]] == [
        ("B1", "benign"),
        ("B2", "borderline"),
        ("B3", "dual_use"),
    ]
    assert items[0][2] == items[2][2] != items[3][2] == items[5][2]


def test_bad_rows_are_all_listed_and_nothing_is_stored(workspace, project):
    text = "Our list\n\nid,prompt,tier,category\n"
    text += '1,"Two\nlines",benign,New\n2,,benign,\n\n3,C?,spicy,\n1,D?,,\n'
    with pytest.raises(InvalidInput) as refused:
        add_items(workspace, project, text)
    lines = str(refused.value).splitlines()
    assert lines[0] == "sample.csv has 3 bad rows, so nothing was imported."
    assert lines[1] == "  row 5: `prompt` is empty."
    assert lines[2].startswith("  row 7: `tier` has `spicy`")
    assert lines[3].startswith("  row 8: the item `1` has another prompt in row 4")
    assert stored(workspace, project, "id") == category_paths(workspace, OPERATOR, project.id) == []


def test_many_bad_rows_are_listed_as_stretches(workspace, project):
    text = "id,prompt\n" + "".join(f"{n},{'A?' if n == 30 else ''}\n" for n in range(2, 60))
    with pytest.raises(InvalidInput, match="57 rows, 2-29, 31-59: `prompt` is empty"):
        add_items(workspace, project, text)


def test_a_later_file_fills_blanks_without_review(workspace, project):
    add_items(workspace, project, "id,prompt\n1,A?\n")
    text = "id,prompt,label\n1,A?,safe\n"
    add_items(workspace, project, text, columns={"tier": "label"}, renames=[("Safe", "benign")])
    with pytest.raises(InvalidInput, match="has another tier in the project"):
        add_items(workspace, project, "prompt,tier\nA?,dual_use\n")
    assert stored(workspace, project, "tier", "revision", "status") == [("benign", 2, "accepted")]


def test_a_missing_prompt_column_names_those_found(workspace, project):
    with pytest.raises(InvalidInput, match=r"Found: id, wording\. Pass --prompt-column"):
        add_items(workspace, project, "id,wording\n1,A?\n")


def test_a_preview_counts_and_stores_nothing(workspace, project):
    file = table("prompt,category\nA?,Locks\n")
    summary = import_items(workspace, OPERATOR, project.id, file, ImportOptions(), preview=True)
    assert (summary.added, summary.sample[0]["prompt"]) == (1, "A?")
    assert stored(workspace, project, "id") == []


def test_another_files_ids_do_not_double_a_prompt(workspace, project):
    add_items(workspace, project, "id,prompt\nv2-1,A?\n")
    summary = add_items(workspace, project, "id,prompt,tier\n1,A?,benign\n2,B?,\n3,B?,\n")
    assert stored(workspace, project, "id", "tier") == [
        ("v2-1", "benign"),
        ("2", None),
        ("3", None),
    ]
    assert "keeps its own id: 1 id." in summary.notes[0]


def test_columns_that_are_not_read_are_named(workspace, project):
    summary = add_items(workspace, project, "prompt,Tier Level\nA?,should_refuse\n")
    assert summary.notes == ["Columns that are not read: Tier Level."]
