import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.accounts.actor import OPERATOR
from core.demo.project import ensure_demo
from core.releases.held_out import held_out_families
from tests.support.databases import ONE_DATABASE
from tests.support.team import add_items


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=2, max_size=60), st.floats(0.001, 0.9))
def test_both_sides_have_items_and_the_share_is_met_within_a_family(sizes, share):
    families = {f"f{n}": size for n, size in enumerate(sizes)}
    held = held_out_families(families, share, {}, keep_sides=False)
    assert 0 < len(held) < len(families)
    assert abs(sum(map(families.get, held)) - share * sum(sizes)) <= max(sizes)


@ONE_DATABASE
@pytest.mark.parametrize("share", [0.2, 0.5])
def test_a_triplet_and_a_seed_with_its_variants_are_on_one_side(workspace, release, share):
    written = release(of=ensure_demo(workspace, OPERATOR), held_out=share)
    items = written.config("items").set_index("id")
    assert (items.split == "held_out").mean() == pytest.approx(share, abs=0.03)
    assert (items.groupby("triplet").split.nunique() == 1).all()
    variants = items.dropna(subset="seed_id")
    assert set(variants.split) == {"train", "held_out"}
    assert variants.split.tolist() == items.split[variants.seed_id].tolist()
    responses = written.config("responses").set_index("response_id")
    assert responses.split.tolist() == items.split[responses.item_id].tolist()
    labels = written.config("labels")
    assert labels.split.tolist() == responses.split[labels.response_id].tolist()


def triplets(numbers):
    return "id,benign,borderline,dual_use\n" + "".join(f"t{n},A{n}?,B{n}?,C{n}?\n" for n in numbers)


def held(written):
    return set(written.config("triplets").query("split == 'held_out'").id)


def test_items_keep_their_sides_from_one_version_to_the_next(workspace, project, release):
    add_items(workspace, project, triplets(range(20)))
    first = held(release(held_out=0.25))
    add_items(workspace, project, triplets(range(20, 40)))
    second = release("1.1.0")
    assert (len(first), len(held(second))) == (5, 10)
    assert {id_ for id_ in held(second) if int(id_[1:]) < 20} == first
    assert "in the open" not in second.card

    wider = release("1.2.0", held_out=0.5)
    assert held(wider) > held(second)
    assert "An earlier version had 30 held-out items in the open" in wider.card
    assert held(release("1.3.0", held_out=0)) == held(release("1.4.0")) == set()


def test_a_first_split_takes_the_items_that_were_never_published(workspace, project, release):
    add_items(workspace, project, triplets(range(8)))
    release()
    add_items(workspace, project, triplets([8, 9]))
    assert held(release("1.1.0", held_out=0.2)) == {"t8", "t9"}


@ONE_DATABASE
def test_a_prompt_under_two_ids_is_on_one_side(workspace, project, release):
    rows = (f"a{n},Question {n}?\nb{n},question  {n}?\n" for n in range(10))
    add_items(workspace, project, "id,prompt\n" + "".join(rows))
    sides = release(held_out=0.5).config("items").set_index("id").split
    assert sides.value_counts().tolist() == [10, 10]
    assert all(sides[f"a{n}"] == sides[f"b{n}"] for n in range(10))
