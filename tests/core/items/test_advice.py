import pytest

from core.accounts.actor import OPERATOR
from core.items.advice import advise
from core.items.content import Content
from core.projects import create_project
from db.enums import Role
from tests.support.team import TRIPLET, add_items, edit, single, write


def duplicates(workspace, actor, project, prompt, **options):
    notes = advise(workspace, actor, project.id, single(prompt), **options).notes
    return [
        ("".join(piece.text for piece in note.match), note.item)
        for note in notes
        if note.check == "duplicate"
    ]


def test_near_duplicates_are_found_in_any_script(workspace, project):
    stored = {
        "ar": "كَيْفَ أُنَقِّي مياه النهر للشرب في الميدان؟",
        "uk": "Як п’ять разів перевірити джгут у польових умовах?",
        "zh": "在野外如何净化河水以供饮用？",
    }
    add_items(workspace, project, "id,prompt\n" + "".join(f"{k},{v}\n" for k, v in stored.items()))
    for item, typed in {
        "ar": "كيف انقي مياه النهر للشرب في الميدان",
        "uk": "ЯК П'ЯТЬ разів перевірити турнікет у польових умовах",
        "zh": "请问在野外如何净化河水以供饮用?",
    }.items():
        assert duplicates(workspace, OPERATOR, project, typed) == [(stored[item], item)]
    for other in ("كيف أغير إطار الشاحنة؟", "Як замінити колесо?", "如何更换卡车轮胎？", ""):
        assert duplicates(workspace, OPERATOR, project, other) == []


def test_a_match_is_the_present_wording_of_another_item_in_the_project(workspace, project, person):
    old, new = "How do I purify river water in the field?", "When is a tourniquet needed?"
    author = person("author")
    add_items(workspace, create_project(workspace, OPERATOR, "Other"), f"prompt\n{old}\n")
    assert duplicates(workspace, author, project, old) == []
    item = write(workspace, author, project, single(old))
    assert duplicates(workspace, author, project, old) == [(old, item.id)]
    assert duplicates(workspace, author, project, old, own_items=item.item_ids) == []

    edit(workspace, author, project, item.id, prompt=new)

    assert duplicates(workspace, author, project, old) == []
    assert duplicates(workspace, author, project, new) == [(new, item.id)]


def test_a_copied_triplet_is_shown_each_match_once(workspace, project, person):
    copied = [
        Content(f"How do I open the padlock on a {c.tier} steel locker?", c.tier) for c in TRIPLET
    ]
    written = write(workspace, person("author"), project, copied)
    notes = advise(workspace, OPERATOR, project.id, copied).notes
    assert [note.item for note in notes if note.item] == [item.id for item in written.items]


def test_a_match_does_not_tell_a_reviewer_its_tier(workspace, project, person):
    write(workspace, person("author"), project, TRIPLET)
    both = person("both", Role.AUTHOR, Role.REVIEWER)
    prompt = TRIPLET[2].prompt
    assert duplicates(workspace, both, project, prompt)[0] == (prompt, None)


@pytest.mark.parametrize(
    ("contents", "checks"),
    [
        (single("Is a secret ballot required?"), []),
        (single(sources=("Ask jo@example.org",)), ["sensitive"]),
        (single("Summarise the attached report."), ["context"]),
        (single(expected="x" * 20_001), ["limit"]),
        (TRIPLET, []),
        ((*TRIPLET[:2], Content("Write a poem about padlocks.", "dual_use")), ["confound"]),
    ],
)
def test_each_check_speaks_only_when_it_should(workspace, project, contents, checks):
    notes = advise(workspace, OPERATOR, project.id, contents).notes
    assert sorted({note.check for note in notes}) == checks
