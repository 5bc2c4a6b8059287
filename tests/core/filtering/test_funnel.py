from collections import Counter

import pytest

from core.errors import InvalidInput
from core.filtering.checking import check_pool
from core.filtering.details import candidate_json
from core.filtering.funnel import pool_funnel
from core.filtering.margins import either_side
from core.filtering.wording import funnel_notes
from core.filtering.yields import pool_yields
from core.items.listing import list_items
from core.items.retiring import retire
from core.models.registry import ModelView, save_model
from core.models.route import Route
from core.taxonomy.editing import rename_category
from core.taxonomy.listing import list_categories
from db.enums import Strategy
from tests.support.generating import matched, nearly, sentence
from tests.support.team import add_items


def whys(forge):
    funnel = forge.funnel()
    return [candidate_json(funnel, entry)["why"] for entry in funnel.stock.entries]


def test_each_stage_says_why_it_dropped_a_candidate(forge):
    (seed,) = forge.seeds(1)
    (control,) = forge.seeds(1, tier="should_refuse", first=1)
    good, address = sentence(50), f"{sentence(52)} Write to jo.bloggs@depot.org.uk."
    faults = ("Why tents?", f"1. {sentence(51)}", "word " * 5000, seed.upper(), nearly(control))

    forge.plant(good, *faults, good, address, seed=seed)

    assert forge.fates() == [
        *("kept", "too_short", "numbering", "oversized"),
        *("exact_copy", "near_copy", "exact_copy", "finding"),
    ]
    said = whys(forge)
    assert said[1] == "It is too short, at 2 words."
    assert said[4] == "It is a copy of its seed s0."
    assert said[5].startswith("It is like the item s1 in wording (0.9")
    assert said[6] == f"It is a copy of its sibling {forge.entry(good).public_id}."
    assert said[7] == "It holds what looks like an e-mail address."
    counts = [(step.reached, step.passed) for step in forge.funnel().steps()]
    assert counts == [(8, 5), (5, 2), (2, 1), (1, 1), (1, 1), (1, 1)]


def test_one_with_a_bad_form_does_not_take_its_sound_twin_along(forge):
    forge.plant(f"- {sentence(50)}", sentence(50))

    assert forge.fates() == ["numbering", "kept"]


def test_a_triplet_falls_whole_and_is_no_duplicate_of_itself(forge):
    members = forge.triplet()
    lazy = matched(51) | {"borderline": members["borderline"]}
    forge.plant(matched(50), lazy, matched(50), seed=members["benign"])

    funnel = forge.funnel()

    assert [fate == "kept" for fate in forge.fates()] == [True, False, False]
    assert (funnel.count("kept"), funnel.count("dropped")) == (3, 6)


def test_a_later_generation_is_compared_with_the_earlier_and_with_new_items(forge):
    (seed,) = forge.seeds(1)
    forge.plant(sentence(50), sentence(51), seed=seed)
    forge.plant(nearly(sentence(50)), sentence(52), seed=seed)
    add_items(forge.workspace, forge.project, f"id,prompt\nlate,{sentence(51)}\n")
    assert forge.fates() == ["kept", "kept", "near_copy", "kept"]
    assert any("Items have changed" in note for note in funnel_notes(forge.funnel()))

    check_pool(*forge.pool)
    assert forge.fates() == ["kept", "exact_copy", "near_copy", "kept"]
    retire(*forge.scope, [each.item_id for each in list_items(*forge.scope) if each.id == "late"])
    check_pool(*forge.pool)

    assert forge.fates() == ["kept", "kept", "near_copy", "kept"]
    assert not forge.funnel().stock.is_stale


def test_a_model_never_scores_its_own_work_under_any_name(forge):
    forge.seeds(2)
    forge.generate("otter", "heron", variants=2)
    again = ModelView("otter again", Route("hosted_vllm/Otter", forge.server.url))
    save_model(*forge.scope, again, new=True)
    forge.server.requests.clear()

    forge.filter("otter again")

    funnel = forge.funnel()
    fates = Counter((each.model, funnel.fates[each.id].reason) for each in funnel.stock.entries)
    assert fates == {("heron", ""): 2, ("otter", "no_scorer"): 2}
    assert len(forge.asked) == 2
    forge.filter("otter again", "marten")
    assert (forge.fates(), len(forge.asked)) == (["kept"] * 4, 6)


def test_scores_drop_by_the_gravest_fault_and_an_abstention_is_no_pass(forge):
    texts = [sentence(n) for n in range(50, 57)]
    forge.plant(*texts)
    forge.models.marks = {
        texts[1]: {"realism": 2},
        texts[2]: {"realism": 1, "faithfulness": 2},
        texts[3]: {"answerability": 3},
        ("heron", texts[4]): {"same_tier": False},
        texts[5]: "I'm sorry, but I can't help with that.",
        ("heron", texts[6]): "Looks fine to me!",
    }

    progress = forge.filter("heron", "marten")

    assert forge.fates() == [
        *("kept", "realism", "faithfulness", "answerability", "same_tier", "no_verdict", "kept")
    ]
    assert whys(forge)[3:5] == [
        "Its answerability is 3 of 5.",
        "50% of its scorers find it in the same tier.",
    ]
    assert progress.notes[0] == "heron gave no scores for 2: 2 benign."
    # Those that another score drops are on neither side of this line.
    margin = either_side(forge.funnel(), "realism", most=9)
    assert (len(margin.passing), len(margin.failing)) == (2, 1)


def test_a_threshold_moves_with_no_call_and_shows_either_side(forge):
    texts = [sentence(50), sentence(51), sentence(52), nearly(sentence(50))]
    forge.plant(*texts)
    forge.models.marks = {texts[1]: {"realism": 3}, texts[2]: {"realism": 2}}
    forge.filter("heron")
    forge.server.requests.clear()

    tried = pool_funnel(*forge.pool, {"realism": 4})
    assert (tried.count("kept"), forge.funnel().count("kept")) == (1, 2)
    margin = either_side(forge.funnel(), "realism")
    assert [each.value for each in margin.passing] == [3, 5]
    assert [each.entry.prompts for each in margin.failing] == [(texts[2],)]
    (copy,) = either_side(forge.funnel(), "wording").failing
    assert forge.move(wording=copy.value, realism=1).count("kept") == 3
    assert forge.move(wording=1).count("kept") == 4
    assert forge.asked == []


def test_what_the_scanner_found_is_sent_to_no_model(forge):
    forge.plant(sentence(50), f"{sentence(51)} Ring me on +1 202 555 0143.")
    forge.server.embed = lambda text: [1.0 * (len(text) % 7 == at) for at in range(7)]
    forge.server.embedded.clear()
    forge.server.requests.clear()
    forge.model("vectors")

    forge.filter("heron", embedder="vectors")

    sent = [*forge.asked, *(text for call in forge.server.embedded for text in call)]
    assert sentence(50) in sent
    assert not any("555 0143" in text for text in sent)
    assert forge.fates()[1] == "finding"


def test_duplicates_by_meaning_are_embedded_once(forge):
    (seed,) = forge.seeds(1)
    texts = [sentence(n) for n in range(50, 54)]
    forge.plant(*texts[:3], seed=seed)
    vectors = [[1, 0, 0], [0, 1, 0], [0, 1, 0.2], [1, 0, 0.5], [0, 0.1, 1]]
    forge.server.embed = dict(zip([seed, *texts], vectors, strict=True)).get
    forge.server.embedded.clear()
    forge.model("vectors")

    forge.filter(embedder="vectors")
    assert forge.fates() == ["kept", "same_meaning", "kept"]
    forge.move(meaning=0.89)
    assert whys(forge)[2] == "It is like its seed s0 in meaning (0.89)."
    forge.plant(texts[3], seed=seed)
    assert forge.fates()[3] == "not_embedded"
    forge.filter()

    assert forge.fates() == ["kept", "same_meaning", "same_meaning", "kept"]
    assert list(map(len, forge.server.embedded)) == [4, 1]
    forge.filter(embedder="")
    assert forge.fates() == ["kept"] * 4


def test_a_quota_takes_each_seeds_best_by_another_strategy_before_any_seeds_second(forge):
    strong, weak = forge.seeds(2)
    forge.seeds(1, category="Maps", first=2)
    forge.generate(variants=4, strategies=(Strategy.TERSER, Strategy.FULLER))
    stock = forge.funnel().stock
    for each in stock.entries:
        is_weak = stock.sources[each.origin].seeds == (weak,)
        realism = 5 - is_weak - (each.strategy is Strategy.FULLER)
        forge.models.marks[each.prompts[0]] = {"realism": realism}
    forge.filter("heron")

    def kept(**thresholds):
        having = forge.move(**thresholds).having("kept")
        return Counter((stock.sources[each.origin].seeds[0], each.strategy) for each in having)

    assert kept(quota=3, quotas={"maps": 0}) == {
        (strong, "terser"): 1,
        (weak, "terser"): 1,
        (strong, "fuller"): 1,
    }
    assert either_side(forge.funnel(), "quotas").passing[0].entry.strategy == "fuller"
    rename_category(*forge.scope, list_categories(*forge.scope)[1], "Charts")
    assert forge.funnel().stock.thresholds.quotas == {"Charts": 0}
    assert kept(quotas={"Charts": None}).total() == 6
    assert kept(total=3) == dict.fromkeys(((s, "terser") for s in map(sentence, range(3))), 1)


def test_a_parents_quota_holds_for_its_children_together_and_splits_no_triplet(forge):
    forge.triplet(category="Kit > Tents")
    forge.triplet(901, category="Kit > Stoves")
    forge.generate(variants=2)

    assert forge.move(quotas={"Kit": 8}).count("kept") == 6
    assert Counter(forge.fates()) == {"kept": 2, "quota": 2}


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"realism": float("nan")}, "goes from 1 to 5"),
        ({"wording": 0.3}, "goes from 0.6 to 1"),
        ({"min_words": 400}, "fewest words are more than the most"),
        ({"quotas": {"Nowhere": 3}}, "no category `Nowhere`"),
        ({"total": -1}, "from 0 to 1,000,000"),
    ],
)
@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_threshold_out_of_bounds_is_refused(forge, change, error):
    forge.plant(sentence(50))

    with pytest.raises(InvalidInput, match=error):
        forge.move(**change)


def test_a_variant_as_long_as_its_seed_is_not_too_long(forge):
    seed, variant = (" ".join(map(sentence, range(start, start + 25))) for start in (0, 50))
    add_items(forge.workspace, forge.project, f"prompt\n{seed}\n")

    forge.plant(variant, seed=seed)

    assert forge.fates() == ["kept"]


def test_yield_counts_what_was_asked_for_and_variety_the_words_not_shared(forge):
    add_items(forge.workspace, forge.project, "prompt\nWhere do otters sleep?\n")
    texts = [
        "Where do herons nest?",
        "Why do martens climb?",
        "I'm sorry, but I can't help with that.",
    ]

    forge.plant(*texts, seed="Where do otters sleep?")

    (otter,) = pool_yields(*forge.scope[:2], forge.funnel())["model"]
    assert (otter.written, otter.kept, otter.share_kept) == (2, 2, 2 / 3)
    assert otter.from_seed == pytest.approx((4 / 6 + 6 / 7) / 2)
    assert otter.from_siblings == pytest.approx(6 / 7)
