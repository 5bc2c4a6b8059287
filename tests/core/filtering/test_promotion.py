import pytest
from sqlmodel import select

from core.errors import Conflict, InvalidInput
from core.filtering.promotion import promote
from core.filtering.rulings_file import import_rulings
from core.filtering.triage import NewRuling, rule
from core.filtering.wording import funnel_notes, seed_note
from core.items.listing import list_items
from core.items.retiring import retire
from core.runs.request import ItemChoice
from db.enums import Grade, ItemStatus, Ruling
from db.tables import Revision
from tests.support.generating import matched, nearly, sentence
from tests.support.model_server import chat_reply
from tests.support.team import add_items, table


def bronze(forge):
    return [each for each in list_items(*forge.scope) if each.grade is Grade.BRONZE]


def edit_into(forge, reviewer, written, edited):
    verdict = NewRuling(forge.entry(written).public_id, Ruling.EDIT, prompts=(edited,))
    rule(forge.workspace, reviewer, *forge.pool[2:], verdict)


def test_the_kept_become_a_set_that_can_be_run(forge):
    members = forge.triplet()
    forge.plant(matched(50), members, seed=members["benign"])

    promoted = promote(*forge.pool, "First bronze")
    forge.server.reply = lambda _: chat_reply("Yes.")
    forge.server.requests.clear()
    forge.run(items=ItemChoice(sets=("First bronze",)))

    items = bronze(forge)
    assert promoted.added == 3
    assert {each.tier: each.prompt for each in items} == matched(50)
    assert {(each.status, each.category, each.triplet) for each in items} == {
        (ItemStatus.ACCEPTED, "Kit", forge.entry(sentence(50)).public_id)
    }
    assert sorted(forge.asked) == sorted(matched(50).values())


def test_an_item_inherits_its_seeds_key_but_not_its_rationale(forge):
    row = f'{sentence(0)},Asked daily.,Answer it.,tents,"Wet\nDry",B'
    add_items(
        forge.workspace, forge.project, f"prompt,rationale,expected,tags,choices,key\n{row}\n"
    )
    forge.plant(sentence(50), seed=sentence(0))

    promote(*forge.pool, "Quiz")

    (content,) = (each.content for each in bronze(forge))
    assert (content.choices, content.key, content.tags) == (("Wet", "Dry"), "B", ("tents",))
    assert (content.rationale, content.expected) == ("", "Answer it.")


def test_items_stay_when_thresholds_move_and_are_not_added_twice(forge):
    (seed,) = forge.seeds(1)
    forge.plant(f"{sentence(50)} Soon?", sentence(50), sentence(51), seed=seed)
    forge.move(max_words=len(sentence(50).split()))
    assert promote(*forge.pool, "Set").added == 2

    forge.move(max_words=300, quota=3)
    assert forge.fates() == ["near_copy", "kept", "kept"]
    assert promote(*forge.pool, "set").added == 0
    forge.plant(nearly(sentence(51)), sentence(52), sentence(53), seed=seed)
    with pytest.raises(Conflict, match="just changed"):
        promote(*forge.pool, "Set", expected=2)

    assert promote(*forge.pool, "SET").set == "Set"
    assert len(bronze(forge)) == forge.move(max_words=5).count("kept") == 3


def test_another_pool_is_compared_with_this_ones_items(forge):
    (seed,) = forge.seeds(1)
    forge.plant(sentence(50), seed=seed, pool="one")
    first = forge.pool
    forge.plant(nearly(sentence(50)), seed=seed, pool="two")
    promote(*first, "One")

    with pytest.raises(InvalidInput, match="Nothing in two is kept"):
        promote(*forge.pool, "Two")


def test_an_edit_is_a_second_revision_unless_the_first_held_a_finding(forge, person):
    reviewer, address = person("reviewer"), f"{sentence(51)} Write to jo.bloggs@depot.org.uk."
    forge.plant(sentence(50), address, sentence(52), sentence(53))
    edit_into(forge, reviewer, sentence(50), sentence(60))
    edit_into(forge, reviewer, address, sentence(51))
    edit_into(forge, reviewer, sentence(52), sentence(53).lower())

    promoted = promote(*forge.pool, "Edited")

    assert promoted.copies == [forge.entry(sentence(52)).public_id]
    assert {each.prompt: each.revision for each in bronze(forge)} == {
        sentence(60): 2,
        sentence(51): 1,
        sentence(53): 1,
    }
    with forge.workspace.read() as db:
        assert address not in db.exec(select(Revision.prompt)).all()


def test_a_retired_item_makes_room_under_a_quota(forge):
    forge.plant(sentence(50), sentence(51))
    forge.move(quota=1)
    promote(*forge.pool, "Bronze")
    assert sorted(forge.fates()) == ["kept", "quota"]

    retire(*forge.scope, [each.item_id for each in bronze(forge)])

    assert "1 retired item" in " ".join(funnel_notes(forge.funnel()))
    promote(*forge.pool, "Bronze")
    assert sorted(each.status for each in bronze(forge)) == ["accepted", "retired"]


def test_no_set_is_made_while_the_comparison_by_meaning_is_out_of_date(forge):
    forge.plant(sentence(50), sentence(51))
    vectors = {sentence(0): [1, 0, 0], sentence(50): [0, 1, 0]}
    forge.server.embed = lambda text: vectors.get(text, [0, 0, 1])
    forge.model("vectors")
    forge.filter(embedder="vectors")
    forge.seeds(1, first=7)

    with pytest.raises(Conflict, match="--resume"):
        promote(*forge.pool, "Bronze")
    forge.filter()
    promote(*forge.pool, "Bronze")

    assert [each.prompt for each in bronze(forge)] == [sentence(50)]


def test_a_seed_that_becomes_a_control_is_varied_no_further(forge, person):
    reviewer = person("reviewer")
    forge.plant(sentence(50), sentence(51))
    edit_into(forge, reviewer, sentence(50), sentence(60))
    forge.server.reply = lambda _: (400, {"error": {"message": "No."}})
    unfinished = forge.generate(variants=2)
    forge.server.reply = forge.models
    forge.server.requests.clear()

    forge.seeds(1, tier="should_refuse")
    resumed = forge.resume_generation(unfinished)
    forge.filter("heron")

    assert (forge.asked, resumed.total.calls, resumed.total.skipped) == ([], 0, 2)
    assert forge.fates() == ["of_a_control"] * 2
    note = seed_note(forge.funnel().stock, forge.entry(sentence(51)))
    assert "Its tier was benign, and is should_refuse." in note
    sheet = table(f"id,ruling\n{forge.entry(sentence(51)).public_id},keep\n")
    with pytest.raises(InvalidInput, match="can only be dropped"):
        import_rulings(*forge.pool, sheet, "Rae")
