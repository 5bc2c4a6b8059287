import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlmodel import select

from core.drafts.editing import open_draft, save_draft
from core.drafts.stored import DraftView, new_key
from core.errors import Conflict, InvalidInput, NotAllowed
from core.items.listing import list_items
from core.projects import create_project
from core.releases.making import make_release
from core.taxonomy.categories import Categories
from core.taxonomy.coverage import coverage
from core.taxonomy.editing import (
    CategoryDetails,
    add_category,
    delete_category,
    merge_categories,
    move_category,
    rename_category,
    set_details,
)
from core.taxonomy.importing import import_taxonomy
from core.taxonomy.listing import list_categories
from db.enums import Role
from db.tables import Category
from tests.support.releasing import released_items
from tests.support.team import add_items, edit, single, table, write


def filed(taxonomy):
    return [(item.category, item.revision) for item in list_items(*taxonomy.scope)]


def test_items_drafts_and_old_sheets_follow_every_change(workspace, project, person, stocked):
    scope, author = stocked.scope, person("author")
    add_items(workspace, project, "prompt,category\nA?,Kit > Locks\nB?,Radio\n")
    draft = DraftView(new_key(), single(category="Kit > Locks"))
    save_draft(workspace, author, project.id, draft, tab="tab", version=1)
    release = make_release(*scope, "1.0.0")

    merge_categories(*scope, stocked["Kit > Locks"], stocked["Radio"])
    merge_categories(*scope, stocked["Radio"], stocked["Vehicles > Fuel"])
    rename_category(*scope, stocked["Vehicles"], "Транспорт")
    rename_category(*scope, stocked["Транспорт > Fuel"], "الوقود")
    assert move_category(*scope, stocked["Транспорт > الوقود"], stocked["Kit"]) == "Kit > الوقود"

    add_items(workspace, project, "prompt,category\nC?,kit > locks\nD?,Fuel\n")
    assert filed(stocked) == [("Kit > الوقود", 1)] * 4
    assert stocked["Kit > الوقود"].target == 9 + 4 + 12
    assert stocked["Kit"].items == 4
    opened = open_draft(workspace, author, project.id, draft.key)
    assert opened.draft.contents[0].category == "Kit > الوقود"
    rows = released_items(workspace, release)
    assert [row["category"] for row in rows] == ["Kit > Locks", "Radio"]


def test_merging_parents_moves_children_and_merges_namesakes(stocked):
    merge_categories(*stocked.scope, stocked["Vehicles"], stocked["Kit"])
    assert stocked.targets == {
        "Kit": None,
        "Kit > Locks": 9,
        "Kit > Care": 9,
        "Kit > Fuel": 12,
        "Radio": 4,
    }
    assert stocked["Kit > Care"].description == "Cleaning. Servicing."


@pytest.mark.parametrize(
    ("source", "into", "target"),
    [("Radio", "Kit", 19), ("Kit", "Radio", 19), ("Kit > Care", "Kit", 15)],
)
def test_a_merge_keeps_the_projects_whole_target(stocked, source, into, target):
    merge_categories(*stocked.scope, stocked[source], stocked[into])
    assert stocked[into].target == target
    assert coverage(*stocked.scope).whole.total.target == 34


def test_what_would_break_the_shape_is_refused(workspace, project, stocked):
    scope, before = stocked.scope, stocked.targets
    kit, care, radio = stocked["Kit"], stocked["Kit > Care"], stocked["Radio"]
    for attempt, message in [
        (lambda: add_category(*scope, "Oil", parent=care), "two levels"),
        (lambda: move_category(*scope, radio, care), "two levels"),
        (lambda: move_category(*scope, kit, radio), "two levels"),
        (lambda: merge_categories(*scope, kit, care), "two levels"),
        (lambda: add_items(workspace, project, "prompt,category\nA?,a > b > c\n"), "two levels"),
        (lambda: move_category(*scope, radio, radio), "itself"),
        (lambda: merge_categories(*scope, radio, radio), "different"),
        (lambda: move_category(*scope, care, stocked["Vehicles"]), "already.*merge"),
        (lambda: rename_category(*scope, radio, " KIT "), "already"),
        (lambda: add_category(*scope, "locks", parent=kit), "already"),
        (lambda: add_category(*scope, "a > b"), "cannot hold"),
        (lambda: rename_category(*scope, radio, "a\t＞  b"), "cannot hold"),
        (lambda: rename_category(*scope, radio, "a >"), "cannot hold"),
        (lambda: rename_category(*scope, radio, " "), "empty"),
        (lambda: add_category(*scope, "Oil", target=-1), "whole number"),
        (
            lambda: set_details(
                *scope, [CategoryDetails(kit, 1, ""), CategoryDetails(care, 2**70, "")]
            ),
            "whole",
        ),
    ]:
        with pytest.raises(InvalidInput, match=message):
            attempt()
    assert stocked.targets == before


def test_a_reused_path_leads_to_its_latest_holder(workspace, project, stocked):
    rename_category(*stocked.scope, stocked["Radio"], "Signals")
    add_category(*stocked.scope, "Radio")
    rename_category(*stocked.scope, stocked["Radio"], "Broadcasts")
    with workspace.read() as db:
        assert Categories(db, project.id).path_of("radio") == "Broadcasts"


def test_only_what_was_never_used_can_be_deleted(workspace, project, person, stocked):
    scope, author = stocked.scope, person("author")
    item = write(workspace, author, project, single(category="Kit > Locks"))
    edit(workspace, author, project, item.id, category=None)
    draft = DraftView(new_key(), single(category="Radio"))
    save_draft(workspace, author, project.id, draft, tab="tab", version=1)
    merge_categories(*scope, stocked["Kit > Locks"], stocked["Kit > Care"])
    for path, message in [("Kit > Care", "history"), ("Kit", "history"), ("Radio", "draft")]:
        with pytest.raises(InvalidInput, match=message):
            delete_category(*scope, stocked[path])
    merge_categories(*scope, stocked["Vehicles > Fuel"], stocked["Vehicles > Care"])
    delete_category(*scope, stocked["Vehicles"])
    assert list(stocked.targets) == ["Kit", "Kit > Care", "Radio"]


def test_two_leads_clash_only_on_the_same_field(stocked):
    scope, seen, kit = stocked.scope, stocked["Radio"], stocked["Kit"]
    set_details(*scope, [CategoryDetails(seen, 5, "")])
    rename_category(*scope, seen, "Signals")
    set_details(*scope, [CategoryDetails(seen, 4, "Voice and data.")])
    move_category(*scope, seen, stocked["Vehicles"])
    add_category(*scope, "Boots", parent=kit)
    for attempt in [
        lambda: set_details(*scope, [CategoryDetails(kit, 1, ""), CategoryDetails(seen, 6, "")]),
        lambda: set_details(*scope, [CategoryDetails(seen, 4, "Other words.")]),
        lambda: rename_category(*scope, seen, "Wireless"),
        lambda: move_category(*scope, seen, kit),
        lambda: merge_categories(*scope, seen, stocked["Kit"]),
        lambda: delete_category(*scope, kit),
    ]:
        with pytest.raises(Conflict, match="Someone else"):
            attempt()
    now = stocked["Vehicles > Signals"]
    assert (now.target, now.description, stocked["Kit"].target) == (5, "Voice and data.", None)


def test_of_leads_who_save_at_the_same_moment_one_wins(stocked):
    seen = stocked["Radio"]

    def save(target):
        with suppress(Conflict):
            set_details(*stocked.scope, [CategoryDetails(seen, target, "")])
            return target
        return None

    with ThreadPoolExecutor(4) as pool:
        saved = [target for target in pool.map(save, range(10, 14)) if target]
    assert saved == [stocked["Radio"].target]


def test_a_deleted_or_foreign_category_is_not_taken_for_another(workspace, stocked):
    seen = stocked["Radio"]
    other = create_project(*stocked.scope[:2], "Other")
    with pytest.raises(Conflict):
        rename_category(*stocked.scope[:2], other.id, seen, "Signals")
    delete_category(*stocked.scope, seen)
    add_category(*stocked.scope, "Maps")
    with pytest.raises(Conflict):
        rename_category(*stocked.scope, seen, "Signals")


def test_random_changes_keep_every_item_and_path_right(workspace, project, taxonomy):
    paths = [f"{parent} > {child}" for parent in "ABCDE" for child in "xyz"] + list("ABCDE")
    add_items(workspace, project, "prompt,category\n" + "".join(f"{p}?,{p}\n" for p in paths))
    chance, scope = random.Random(0), taxonomy.scope
    for step in range(60):
        one, other = chance.choices(list_categories(*scope), k=2)
        with suppress(InvalidInput):
            if step % 3 == 0:
                merge_categories(*scope, one, other)
            elif step % 3 == 1:
                move_category(*scope, one, chance.choice([other, None]))
            else:
                rename_category(*scope, one, f"name {chance.randrange(4)}")
        with workspace.read() as db:
            rows = {row.id: row for row in db.exec(select(Category))}
            for row in rows.values():
                kept = rows[row.merged_into_id or row.id]
                above = [rows[kept.parent_id]] if kept.parent_id else []
                assert not any(c.parent_id or c.merged_into_id for c in above)
                assert kept.merged_into_id is None
                assert row.path == " > ".join(c.name for c in [*above, kept])
    with workspace.read() as db:
        categories = Categories(db, project.id)
        assert filed(taxonomy) == [(categories.at(path).path, 1) for path in paths]


def test_each_operation_checks_the_role(workspace, project, person, stocked):
    radio, kit = stocked["Radio"], stocked["Kit"]
    expert, annotator = person("expert", Role.AUTHOR, Role.REVIEWER), person("annotator")
    for actor, operation, *arguments in [
        (expert, add_category, "Maps"),
        (expert, rename_category, radio, "Signals"),
        (expert, move_category, radio, kit),
        (expert, set_details, [CategoryDetails(radio, 1, "")]),
        (expert, merge_categories, radio, kit),
        (expert, delete_category, radio),
        (expert, import_taxonomy, table("category\nMaps\n")),
        (annotator, list_categories),
        (annotator, coverage),
    ]:
        with pytest.raises(NotAllowed):
            operation(workspace, actor, project.id, *arguments)
