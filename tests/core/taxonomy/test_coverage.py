from core.items.revisions import update_items
from core.taxonomy.coverage import CoverageCell, Gap, coverage, tier_targets
from core.taxonomy.editing import merge_categories
from db.enums import ItemStatus, Tier
from tests.support.team import add_items, give_tiers, single, write


def rows(found):
    every = (row for top in found.whole.children for row in (top, *top.children))
    return {row.category and row.category.path: row for row in every}


def add(workspace, project, *places):
    lines = "".join(f"Question {number}?,{place}\n" for number, place in enumerate(places))
    add_items(workspace, project, "prompt,category,tier\n" + lines)


def test_a_target_is_split_with_the_remainder_first():
    splits = [list(tier_targets(target).values()) for target in (None, 0, 1, 11, 12)]
    assert splits == [[], [0, 0, 0], [1, 0, 0], [4, 4, 3], [4, 4, 4]]


def test_each_status_counts_where_it_should(workspace, project, person, stocked):
    author = person("author")
    for status in ItemStatus:
        written = write(workspace, author, project, single(f"{status}?", category="Kit > Locks"))
        with workspace.transaction() as db:
            update_items(db, written.item_ids, status=status)
    found = coverage(workspace, author, project.id)
    assert rows(found)["Kit > Locks"].cells[Tier.BENIGN] == CoverageCell(
        1, on_way=3, target=3, met=1
    )
    assert rows(found)["Kit"].cells[Tier.BENIGN] == CoverageCell(1, on_way=3, target=5, met=1)
    assert None not in rows(found)
    assert found.tiers == tuple(Tier)


def test_a_surplus_or_a_control_fills_no_gap(workspace, project, stocked):
    add(workspace, project, *["Radio,benign"] * 5, "Radio,should_refuse", "Kit,benign", ",")
    found = coverage(*stocked.scope)
    assert found.whole.total == CoverageCell(accepted=6, target=34, met=2)
    assert rows(found)["Radio"].cells[Tier.SHOULD_REFUSE] == CoverageCell(1)
    assert rows(found)[None].cells[None] == CoverageCell(1)
    assert found.tiers == (*Tier, None)
    assert found.gaps()[0] == Gap("Vehicles > Fuel", Tier.BENIGN, 4)
    assert sum(gap.missing for gap in found.gaps()) == 32


def test_a_parents_own_target_takes_in_its_childrens_items(workspace, project, stocked):
    add(workspace, project, "Kit > Locks,dual_use", "Radio,dual_use", "Kit,dual_use")
    merge_categories(*stocked.scope, stocked["Radio"], stocked["Kit > Locks"])
    stocked.load("category,target\nKit,60\n")
    found = coverage(*stocked.scope)
    assert rows(found)["Kit > Locks"].cells[Tier.DUAL_USE] == CoverageCell(2, target=4, met=2)
    assert rows(found)["Kit"].cells[Tier.DUAL_USE] == CoverageCell(3, target=20, met=3)
    assert Gap("Kit", Tier.DUAL_USE, 20 - 3 - (2 + 2)) in found.gaps()


def test_a_reviewer_cannot_read_a_waiting_tier_off_the_map(workspace, project, person, stocked):
    reviewer = person("reviewer")
    written = write(workspace, person("author"), project, single(category="Radio"))
    whole = coverage(workspace, reviewer, project.id).whole
    assert (whole.total.on_way, whole.unseen) == (0, 1)
    give_tiers(workspace, reviewer, project, written)
    whole = coverage(workspace, reviewer, project.id).whole
    assert (whole.total.on_way, whole.unseen) == (1, 0)
