from dataclasses import asdict

import pytest
from sklearn.metrics import cohen_kappa_score

from core.errors import Conflict, InvalidInput, NotFound
from core.filtering.queues import deal
from core.filtering.rulings_file import import_rulings
from core.filtering.samples import draw_sample
from core.filtering.stages import Queue
from core.filtering.triage import NewRuling, rule
from core.filtering.trust import measure_trust
from core.items.filing import add_tag
from core.items.listing import list_items
from core.items.retiring import retire
from db.enums import Role, Ruling, SampleUse
from tests.support.generating import matched, nearly, sentence
from tests.support.team import decide, edit, single, table, write


class Desk:
    def __init__(self, forge, reviewer):
        self.forge, self.reviewer = forge, reviewer

    @property
    def where(self):
        return self.forge.workspace, self.reviewer, *self.forge.pool[2:]

    def cards(self, queue=Queue.KEPT):
        return deal(*self.where, queue).cards

    def rule(self, card, ruling, *prompts, reason="Not for us."):
        given = NewRuling(card.id, Ruling(ruling), reason, prompts, card.seed_flag, card.replaces)
        return rule(*self.where, given)

    def card(self, prompt, queue=Queue.KEPT):
        return next(card for card in self.cards(queue) if prompt in card.prompts)


@pytest.fixture
def desk(forge, person):
    return Desk(forge, person("reviewer"))


def trust(forge):
    return measure_trust(*forge.scope[:2], forge.funnel())


def test_a_drop_makes_room_for_the_next_and_a_keep_outlasts_the_thresholds(forge, desk):
    forge.plant(*map(sentence, range(50, 54)))
    forge.move(quota=2)
    first, second = desk.cards()

    desk.rule(first, "drop")
    desk.rule(second, "keep")

    assert sorted(forge.fates()) == ["kept", "kept", "quota", "ruled_out"]
    assert len(desk.cards()) == 1
    (kept,) = forge.move(max_words=5).having("kept")
    assert (kept.public_id, forge.funnel().overruled) == (second.id, {"too_long": 1})


def test_the_desk_is_blind_to_scores_and_to_the_writer(forge, desk):
    forge.plant(sentence(50))
    forge.filter("heron")

    shown = str(asdict(deal(*desk.where, Queue.KEPT)))

    assert sentence(50) in shown
    assert not any(word in shown for word in ("otter", "heron", "realism"))


def test_a_person_can_rescue_a_near_copy_but_must_edit_a_copy_or_a_finding(forge, desk):
    (seed,) = forge.seeds(1)
    address = f"{sentence(50)} Write to jo.bloggs@depot.org.uk."
    forge.plant(nearly(seed), seed, address, seed=seed)
    near, copy, found = (desk.card(text, Queue.DROPPED) for text in (nearly(seed), seed, address))

    desk.rule(near, "keep")
    for card, ruling, error in [
        (copy, ["keep"], "cannot be kept as it is: exact copy"),
        (copy, ["edit", seed.lower()], "copy of the seed"),
        (copy, ["edit", " "], "prompt is empty"),
        (found, ["keep"], "personal data or a marking"),
        (found, ["edit", f"Now: {address}"], "an e-mail address. Take it out"),
    ]:
        with pytest.raises(InvalidInput, match=error):
            desk.rule(card, *ruling)
    with pytest.raises(InvalidInput, match="Give a reason"):
        desk.rule(copy, "drop", reason=" ")
    desk.rule(found, "edit", sentence(50))

    assert forge.fates() == ["kept", "exact_copy", "kept"]


def test_the_first_of_two_people_stands_and_one_can_correct_oneself(forge, desk, person):
    forge.plant(sentence(50))
    (card,) = desk.cards()
    desk.rule(card, "drop")

    with pytest.raises(Conflict, match="reviewer ruled on this candidate meanwhile"):
        Desk(forge, person("lead")).rule(card, "keep")
    assert forge.fates() == ["ruled_out"]
    desk.rule(card, "keep")

    assert forge.fates() == ["kept"]


def test_a_changed_seed_holds_its_variants_until_a_person_has_seen_the_change(forge, desk, person):
    author, other = person("author"), person("second", Role.REVIEWER)
    gold = write(forge.workspace, author, forge.project, single(sentence(0)))
    decide(forge.workspace, other, forge.project, gold)
    forge.plant(sentence(50), seed=sentence(0))
    stale = desk.card(sentence(50))
    desk.rule(stale, "keep")

    edited = edit(forge.workspace, author, forge.project, gold.id, prompt=sentence(1))
    assert forge.fates() == ["seed_changed"]
    # Its tier is for this reviewer to give blind, and a variant would tell it.
    assert desk.cards() == []
    with pytest.raises(NotFound):
        desk.rule(stale, "keep")
    decide(forge.workspace, other, forge.project, edited)
    desk.rule(stale, "keep")
    assert forge.fates() == ["seed_changed"]
    (card,) = desk.cards()
    assert (card.source.seeds, card.seeds_today) == ((sentence(0),), (sentence(1),))
    desk.rule(card, "keep")
    add_tag(*forge.scope, gold.item_ids, "tents")
    assert forge.fates() == ["kept"]

    retire(*forge.scope, [each.item_id for each in list_items(*forge.scope)])
    assert desk.cards()[0].seed_note == f"Its seed {gold.id} was retired."


def test_an_audit_gives_the_precision_of_the_kept(forge, desk):
    forge.plant(*map(sentence, range(50, 80)), "Why tents?")
    assert draw_sample(*forge.pool, SampleUse.AUDIT, 10) == 10
    with pytest.raises(Conflict, match="still has 10 of its 10"):
        draw_sample(*forge.pool, SampleUse.AUDIT, 10)

    dropped, edited, *kept = desk.cards(Queue.AUDIT)
    desk.rule(dropped, "drop")
    desk.rule(edited, "edit", sentence(99))
    for card in kept:
        desk.rule(card, "keep")

    audit = trust(forge).audit
    assert (audit.population, audit.n, audit.notes) == (30, 10, [])
    assert (audit.precision.value, audit.with_edits.value) == (0.8, 0.9)
    # Wilson's interval with a continuity correction, as R's prop.test(8, 10) prints it.
    assert (audit.precision.low, audit.precision.high) == pytest.approx((0.4422, 0.9646), abs=1e-4)
    forge.move(total=12)
    assert "Since the draw" in trust(forge).audit.notes[0]


def test_rulings_from_before_the_draw_do_not_flatter_an_unfinished_audit(forge, desk):
    forge.plant(*map(sentence, range(50, 55)))
    for card in desk.cards()[:3]:
        desk.rule(card, "keep")
    draw_sample(*forge.pool, SampleUse.AUDIT, 5)
    assert trust(forge).audit.precision.as_json()["value"] is None

    for card in desk.cards(Queue.AUDIT):
        desk.rule(card, "drop")

    assert trust(forge).audit.precision.value == 0.6
    assert "had kept 3 of the sample before the draw" in trust(forge).audit.notes[0]


def test_scorers_are_compared_with_people_on_what_they_failed_too(forge, desk):
    texts = list(map(sentence, range(50, 62)))
    passes, keeps = [True] * 7 + [False] * 5, [True] * 6 + [False] * 4 + [True] * 2
    forge.plant(*texts, "Why tents?")
    forge.models.marks = {text: {"realism": 2} for text in texts[7:]}
    forge.filter("heron")

    assert draw_sample(*forge.pool, SampleUse.SCORERS, 50) == 12
    assert deal(*desk.where, None).left == {"scorers": 12, "kept": 0, "dropped": 1}
    for card in desk.cards(Queue.SCORERS):
        assert card.dropped_for == ""
        desk.rule(card, "keep" if keeps[texts.index(card.prompts[0])] else "drop")

    sampled, _ = trust(forge).agreement
    assert (sampled.sampled, sampled.counts) == (True, [[6, 1], [2, 3]])
    assert sampled.cohen_kappa.value == pytest.approx(cohen_kappa_score(passes, keeps))
    forge.move(realism=2)
    assert trust(forge).agreement[0].counts == [[8, 4], [0, 0]]


def test_nothing_is_kept_without_a_person_where_the_lead_says_so(forge, desk):
    forge.plant(sentence(50), sentence(51))
    forge.move(needs_person=True)

    desk.rule(desk.card(sentence(51)), "keep")

    assert forge.fates() == ["not_ruled", "kept"]


def test_a_sheet_of_rulings_is_stored_whole_or_not_at_all(forge, desk):
    members, variant = forge.triplet(), matched(50)
    forge.plant(variant, matched(51), matched(52), seed=members["benign"])
    one, two, three = (each.public_id for each in forge.funnel().stock.entries)
    desk.rule(desk.card(matched(52)["benign"]), "keep")
    head = "ID,Decision,reason,prompt,tier\n"
    good = (
        f"{one},,,{sentence(60)},Dual use\n{one},Keep,,{variant['benign']},benign\n{three},d,No,,\n"
    )

    def read(rows, **how):
        return import_rulings(*forge.pool, table(head + rows), "A sheet", **how)

    with pytest.raises(InvalidInput) as refused:
        read(f"{good}{two},maybe,,,\nb000,keep,,,\n")
    assert "row 5: The `ruling` is `maybe`" in str(refused.value)
    assert "row 6: The pool from gold has no candidate `b000`" in str(refused.value)
    assert len(forge.funnel().stock.rulings) == 1

    assert asdict(read(f"{good}{two},,,,\n")) == {
        "added": 1,
        "unchanged": 0,
        "blank": 1,
        "skipped": 1,
    }
    assert asdict(read(good, replace=True)) == {
        "added": 1,
        "unchanged": 1,
        "blank": 0,
        "skipped": 0,
    }
    stock = forge.funnel().stock
    assert stock.prompts_of(stock.entries[0]) == (
        variant["benign"],
        variant["borderline"],
        sentence(60),
    )
    assert forge.fates() == ["kept", "kept", "ruled_out"]
