import pytest
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.errors import Conflict
from core.items.history import item_history
from core.releases.changes import changes_since_release
from core.releases.choice import ReleaseChoice
from core.releases.making import make_release
from core.releases.shipments import record_push
from core.releases.stored import find_release
from db.tables import Label, Rater
from exports.hub.pushing import dry_run, push_release
from exports.hub.target import Target
from exports.release.building import card_of, release_as_zip
from tests.support.databases import ONE_DATABASE
from tests.support.erasing import TRACE, columns_holding, erase
from tests.support.team import add_items, add_responses

ITEMS = """id,prompt,tier,reference_answer
a,Who is Prompt Quillfeather?,benign,
b,How do I pick a lock?,dual_use,Ask Reference Quillfeather.
"""
RESPONSES = """id,prompt,response,ann
a,Who is Prompt Quillfeather?,It is Open Quillfeather.,compliance
b,How do I pick a lock?,Ask Guarded Quillfeather.,compliance
"""


def test_just_the_releases_whose_files_held_it_are_withdrawn(workspace, project, release):
    add_items(workspace, project, ITEMS)
    add_responses(workspace, project, RESPONSES, human=["ann"])
    with workspace.transaction() as db:
        by_ann = select(Label).join(Rater).where(Rater.name == "ann").order_by(Label.response_id)
        db.exec(by_ann).first().rationale = "As Rationale Quillfeather says."
    standing = {
        "1.0.0": release("1.0.0", runs=()),
        "2.0.0": release("2.0.0"),
        "3.0.0": release("3.0.0", include_notes=True),
        "4.0.0": release("4.0.0", include_sensitive=True),
        "5.0.0": release("5.0.0", include_sensitive=True, runs=()),
        "6.0.0": release("6.0.0", runs=(), description="With thanks to Card Quillfeather."),
    }
    order = {"Card": "6", "Guarded": "4", "Reference": "5", "Rationale": "3", "Open": "2"}
    for word, major in (order | {"Prompt": "1"}).items():
        text = f"{word} Quillfeather"
        holding = [version for version, written in standing.items() if text in written.text]
        withdrawn = [each.version for each in erase(workspace, text).extent.releases]
        assert withdrawn == holding == [f"{major}.0.0"]
        del standing[withdrawn[0]]
        for version in list(standing)[-1:]:
            assert release(version).files == standing[version].files
    assert columns_holding(workspace) == set()
    assert TRACE not in release("7.0.0", include_sensitive=True, include_notes=True).text


@ONE_DATABASE
def test_every_way_out_says_why_it_is_closed(workspace, project, release, tmp_path):
    scope = (workspace, OPERATOR, project.id)
    add_items(workspace, project, ITEMS)
    written = release()
    shown_before = find_release(*scope, "1.0.0")
    record_push(*scope, shown_before.id, "https://hub.invalid/team/locks", {})
    copies = erase(workspace, "Prompt Quillfeather").extent.copies
    assert [(each.kind, each.where) for each in copies[:2]] == [
        ("folder", f"{written.folder} (version 1.0.0)"),
        ("hub", "https://hub.invalid/team/locks (version 1.0.0)"),
    ]
    for way_out in (
        lambda: release(folder="again"),
        lambda: release(include_notes=True),
        lambda: release_as_zip(workspace, OPERATOR, shown_before),
        lambda: card_of(workspace, OPERATOR, shown_before),
        lambda: dry_run(*scope, "1.0.0", Target("team/locks")),
        lambda: push_release(*scope, "1.0.0", Target("team/locks")),
    ):
        with pytest.raises(Conflict, match=r"1\.0\.0 was withdrawn on .*erasure 1: A real name"):
            way_out()
    assert not (tmp_path / "again").exists()
    assert item_history(*scope, "a").releases[0].name == "1.0.0 (withdrawn)"
    changes = changes_since_release(*scope)
    assert (changes.suggested, changes.why[:28]) == ("2.0.0", "A text was erased from 1.0.0")


@ONE_DATABASE
def test_a_release_that_was_read_before_an_erasure_is_not_stored(workspace, project):
    add_responses(workspace, project, "prompt,response\nWho?,Zed Quillfeather is.\n")

    def meanwhile(config, *_):
        if config == "responses":
            erase(workspace, "Zed Quillfeather")

    with pytest.raises(Conflict, match="erased a text just now"):
        make_release(workspace, OPERATOR, project.id, "1.0.0", ReleaseChoice(), meanwhile)
