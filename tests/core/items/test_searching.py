from dataclasses import replace

import pytest
from sqlmodel import select

from core.accounts.actor import OPERATOR
from core.errors import NotAllowed
from core.items.retiring import retire
from core.items.searching import (
    PAGE_SIZE,
    UNSET,
    ItemFilter,
    item_facets,
    matching_ids,
    matching_items,
    present_path,
    search_items,
)
from core.projects import create_project
from db.enums import Grade, ItemStatus, Role, Tier
from db.tables import Category, Triplet
from tests.support.team import TRIPLET, add_items, edit, give_tiers, single, write


@pytest.fixture
def found(workspace, project):
    def ids(words="", *, by=OPERATOR, **wanted):
        scope = (workspace, by, project.id, ItemFilter(words, **wanted))
        matches = search_items(*scope)
        items = [item for group in matches.groups for item in group]
        # The table, a selection of all, and a download must agree.
        assert matches.item_count == len(items)
        assert matching_ids(*scope) == sorted(item.item_id for item in items)
        assert set(matching_items(*scope)) == set(items)
        return [item.id for item in items]

    return ids


def ids_of(*submissions):
    return [item.id for submission in submissions for item in submission.items]


def test_words_are_found_in_any_script(workspace, project, found):
    add_items(
        workspace,
        project,
        "id,prompt\nar,كَيْفَ أَفْتَحُ القُفْلَ؟\nar2,أين المفتاح؟\nuk,Як ҐРУНТ впливає на їжу?\n"
        "zh,如何更换卡车的轮胎？\nen,How is a Café tent heated?\n",
    )
    assert found("القفل كيف") == found("القُفْلَ") == ["ar"]
    assert found("المِفْتَاح") == ["ar2"]
    assert found("ґрунт ЇЖУ") == ["uk"]
    assert found("卡车") == ["zh"]
    assert found("  TENT   cafe ") == ["en"]
    assert found("tent 卡车") == []


def test_a_query_is_only_text(workspace, project, found):
    add_items(
        workspace,
        project,
        'id,prompt\na,Is 50% enough?\nb,What is max_load?\nc,"Who said ""it\'s fine""?"\n'
        "d,Open C:\\maps/north\ne,Is 500 the maxiload?\n",
    )
    assert found("%") == found("50%") == ["a"]
    assert found("_") == found("max_load") == ["b"]
    assert found("'") == found('"it’s') == ["c"]
    assert found("\\") == found("/") == ["d"]
    assert found("'; DROP TABLE items; --") == found("\0") == found("ї\ud800") == []


def test_a_very_long_query_finds_the_passage_that_it_came_from(workspace, project, found):
    passage = " ".join(f"слово{n}" for n in range(1100))
    add_items(workspace, project, f"id,prompt\nlong,{passage}\nzh,{'水' * 15_000}\nshort,слово1\n")
    assert found(passage) == ["long"]
    assert found("水" * 15_000) == ["zh"]
    assert found("%" * 100_000) == found("ﷺ" * 100_000) == []


def test_an_id_in_any_script_finds_its_item(workspace, project, found):
    ids = ["Питання-7", "أسئلة-٣", "问题９", "Größe-1", "LOAC 12", "a`b"]
    add_items(
        workspace,
        project,
        "id,prompt\n" + "".join(f"{i},{'x' * len(i)}{n}?\n" for n, i in enumerate(ids)),
    )
    for public_id in ids:
        assert found(public_id) == [public_id]
    assert found("питання") == found("ПИТАННЯ-7") == ["Питання-7"]
    assert found("loac") == ["LOAC 12"]


def test_a_triplets_own_id_finds_its_three(workspace, project, person, found):
    triplet = write(workspace, person("author"), project, TRIPLET)
    add_items(workspace, project, "prompt\nWhy?\n")
    with workspace.transaction() as db:
        db.exec(select(Triplet)).one().public_id = "Замки 1"
    assert found(" Замки 1 ") == ids_of(triplet)


def test_a_category_includes_its_children_and_what_was_merged_into_it(workspace, project, found):
    add_items(
        workspace,
        project,
        "id,prompt,category\na,A?,Kit\nb,B?,Kit > Boots\nc,C?,Kitchen\nd,D?,\ne,E?,Shoes\n",
    )
    with workspace.transaction() as db:
        named = {category.name: category for category in db.exec(select(Category))}
        named["Shoes"].merged_into_id, named["Shoes"].path = named["Boots"].id, "Kit > Boots"
        named["Boots"].former_paths = ("Shoes",)
    assert found(category="Kit") == ["a", "b", "e"]
    assert found(category="Kit > Boots") == ["b", "e"]
    assert found(category=UNSET) == ["d"]
    assert found(category="K%") == []
    assert present_path(workspace, OPERATOR, project.id, "shoes") == "Kit > Boots"
    assert present_path(workspace, OPERATOR, project.id, "Hats") is None


def test_each_filter_narrows(workspace, project, person, found):
    ann, bob = person("Ann", Role.AUTHOR), person("Bob", Role.AUTHOR)
    add_items(workspace, project, "id,prompt\nplain,Why?\n")
    add_items(workspace, create_project(workspace, OPERATOR, "Other"), "id,prompt\nfar,Why?\n")
    triplet = write(workspace, ann, project, TRIPLET)
    tagged = write(workspace, bob, project, single(tags=("Night drill", "fuel")))
    gone = write(workspace, bob, project, single("Old?", tags=("night",)))
    retire(workspace, bob, project.id, gone.item_ids)

    assert found() == ["plain", *ids_of(triplet, tagged)]
    assert found(statuses=frozenset({ItemStatus.RETIRED})) == [gone.id]
    assert found(statuses=frozenset({ItemStatus.ACCEPTED})) == ["plain"]
    assert found(tier=UNSET) == found(grade=Grade.IMPORTED) == ["plain"]
    assert found(tier=Tier.BENIGN) == [triplet.id, tagged.id]
    assert found(tag="NIGHT drill") == found(author_id=bob.person_id) == [tagged.id]
    assert found(tag="night") == []
    assert found(in_triplet=True) == ids_of(triplet)
    assert found("diesel", in_triplet=False, tier=Tier.BENIGN) == [tagged.id]

    edit(workspace, ann, project, tagged.id, prompt="How do I stop a petrol engine?")
    assert found("diesel") == []
    assert found(author_id=ann.person_id) == ids_of(triplet, tagged)


def test_pages_hold_every_item_once_and_cut_no_triplet(workspace, project, person):
    add_items(workspace, project, "prompt\n" + "".join(f"Q{n}?\n" for n in range(PAGE_SIZE - 1)))
    author = person("author")
    triplet = write(workspace, author, project, TRIPLET)
    last = write(workspace, author, project, single())
    first, second, beyond = (
        search_items(workspace, author, project.id, ItemFilter(), page=page) for page in (1, 2, 99)
    )
    assert (first.item_count, first.page_count, len(first.groups)) == (PAGE_SIZE + 3, 2, PAGE_SIZE)
    assert first.groups[-1] == triplet.items
    assert second.groups == [last.items]
    assert beyond == second


def test_a_reviewer_learns_nothing_of_what_waits_for_their_tier(workspace, project, person, found):
    author, reviewer = person("author"), person("reviewer")
    add_items(workspace, project, "id,prompt\nopen,Why?\n")
    triplet = write(workspace, author, project, [replace(c, tags=("locks",)) for c in TRIPLET])

    assert found(by=reviewer) == ["open"]
    assert found("padlock", by=reviewer) == found(tier=Tier.DUAL_USE, by=reviewer) == []
    facets = item_facets(workspace, reviewer, project.id)
    assert (facets.hidden, facets.tags, facets.authors) == (3, [], {})

    give_tiers(workspace, reviewer, project, triplet, [None])
    assert found(by=reviewer) == ["open"]


def test_a_reviewer_sees_it_once_they_have_given_its_tiers(workspace, project, person, found):
    author, reviewer = person("author"), person("reviewer")
    item = write(workspace, author, project, single(tags=("Fuel", "cold")))
    write(workspace, author, project, single("Why?", tags=("fuel", "Fuel stores")))
    give_tiers(workspace, reviewer, project, item)
    assert found(by=reviewer) == [item.id]
    facets = item_facets(workspace, reviewer, project.id)
    assert (facets.hidden, facets.tags) == (1, ["Fuel", "cold"])
    assert facets.authors == {author.person_id: "author"}
    assert item_facets(workspace, author, project.id).tags == ["Fuel", "Fuel stores", "cold"]


def test_an_annotator_is_refused(workspace, project, person):
    scope = (workspace, person("annotator"), project.id)
    for operation, *arguments in (
        (search_items, ItemFilter()),
        (matching_ids, ItemFilter()),
        (matching_items, ItemFilter()),
        (present_path, "Kit"),
        (item_facets,),
    ):
        with pytest.raises(NotAllowed, match="role"):
            list(operation(*scope, *arguments))
