"""An author's sheet becomes drafts."""

from dataclasses import replace

import pytest

from core.drafts.editing import save_draft
from core.drafts.stored import own_drafts
from core.drafts.submitting import submit_drafts
from core.errors import InvalidInput, NotAllowed
from core.imports.drafts import MAX_DRAFT_ROWS, import_drafts
from core.items.content import Content
from db.enums import Role
from pages.importing.wording import without_flags
from tests.support.team import TRIPLET, add_items, single, table, write


class Author:
    def __init__(self, workspace, actor, project):
        self.scope = (workspace, actor, project.id)

    def upload(self, text, **how):
        return import_drafts(*self.scope, [table(text)], **how)

    @property
    def drafts(self):
        workspace, actor, project_id = self.scope
        with workspace.read() as db:
            return own_drafts(db, project_id, actor.person_id)

    def submit_all(self):
        stamps = {draft.key: draft.stamp for draft in self.drafts}
        return submit_drafts(*self.scope, stamps, attested_no_ai=True)


@pytest.fixture
def author(workspace, project, person):
    return Author(workspace, person("ann", Role.AUTHOR, Role.REVIEWER), project)


def test_rows_become_gold_only_through_submitting_and_never_twice(author, items):
    text = "benign,borderline,dual_use\nA1,A2,A3\nB1,,B3\n"
    preview = author.upload(text, preview=True)
    assert [bool(each.lacks) for each in preview.drafts] == [False, True]
    assert author.drafts == []
    assert [len(author.upload(text).drafts) for _ in range(2)] == [2, 0]
    assert items() == []
    assert len(author.submit_all()) == 1
    assert [(item.grade, item.status) for item in items()] == [("gold", "in_review")] * 3
    assert author.upload(text).drafts == []


def test_a_draft_that_was_reworded_is_neither_replaced_nor_doubled(author):
    author.upload("prompt\nFirst wording?\n")
    reworded = replace(author.drafts[0], contents=(Content("Better?"),))
    save_draft(*author.scope, reworded, tab="tab", version=1)
    assert "You already have a draft" in author.upload("prompt\nFirst wording?\n").notes[0]
    assert [draft.contents for draft in author.drafts] == [reworded.contents]


def test_edited_rows_become_one_draft_of_the_triplet(workspace, project, author, export, items):
    written = write(workspace, author.scope[1], project, TRIPLET)
    sheet = export()
    sheet.rows[0]["rationale"] = sheet.rows[2]["rationale"] = "Keys get lost"
    author.upload(sheet.text())
    assert [draft.base for draft in author.drafts] == [written.revision_ids]
    sheet.rows[1]["rationale"] = "Another change"
    assert author.upload(sheet.text()).drafts == []
    sheet.rows[1]["rationale"] = ""
    assert author.submit_all() == {}
    assert [item.revision for item in items()] == [2, 1, 2]
    assert author.upload(sheet.text()).drafts == []


def test_a_sheet_tells_nothing_of_an_item_that_waits_for_my_tier(
    workspace, project, person, author
):
    item = write(workspace, person("author"), project, single("Hidden?")).id
    for row in (f"{item},Hidden?", ",Hidden?"):
        told = [author.upload(f"id,prompt,tier\n{row},{tier}\n") for tier in ("benign", "dual_use")]
        assert told[0] == told[1]
        assert told[0].drafts == []


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("prompt,category\nA?,\nB?,Unheard of\n", "row 3: There is no category"),
        ("prompt,tier\nA?,spicy\n", "which is no tier"),
        ("triplet,tier,prompt\n1,benign,A?\n", "Correct the rows."),
        ("wording\nA?\n", "If the file has no header"),
        ("id,prompt\nx,A?\nx,B?\n", "an id of its own."),
        ("id,prompt\n1,Name a poet.\n2,Why is snow white?\n", "delete the column of ids"),
        ("prompt\n" + "".join(f"Q{n}?\n" for n in range(MAX_DRAFT_ROWS + 1)), "Split it"),
    ],
    ids=range(7),
)
def test_a_refusal_adds_nothing_and_names_no_flag(workspace, project, author, text, problem):
    add_items(workspace, project, "id,prompt\n1,How do I tie a bowline?\n2,Which oil is best?\n")
    with pytest.raises(InvalidInput) as refused:
        author.upload(text)
    shown = without_flags(str(refused.value))
    assert problem in shown
    assert "--" not in shown
    assert author.drafts == []


def test_what_a_person_wrote_is_not_taken_for_a_flag():
    message = "row 2: `tier` has `x, or pass --sheet. y`, which is no tier."
    assert without_flags(message) == message


def test_only_an_author_has_drafts(workspace, project, person):
    with pytest.raises(NotAllowed):
        Author(workspace, person("reviewer"), project).upload("prompt\nA?\n")


def test_a_row_that_is_finished_later_replaces_its_draft(author):
    header = "benign,borderline,dual_use,rationale\n"
    author.upload(header + "Wash a cup?,Wash a pan?,,\nB1,B2,B3,\n")
    summary = author.upload(header + "Wash a cup?,Wash a pan?,Wash a knife?,\nB1,B2,B3,Daily\n")
    assert "This replaces 2 drafts from an earlier upload." in summary.notes
    held = {(draft.contents[2].prompt, draft.contents[2].rationale) for draft in author.drafts}
    assert held == {("Wash a knife?", ""), ("B3", "Daily")}


def test_a_reworded_row_is_kept_beside_its_draft_with_a_warning(author):
    author.upload("prompt\nЯк спекти паску в польовій печі?\n")
    summary = author.upload("prompt\nЯк спекти велику паску в польовій печі?\nA new one?\n")
    assert summary.notes[-1].startswith("Very like a draft that you have: row 2.")
    assert len(author.drafts) == 3
