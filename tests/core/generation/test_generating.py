from collections import Counter

import pytest

from core.errors import Conflict, InvalidInput
from core.filtering.details import candidate_details
from core.generation.planning import plan_generation
from core.generation.pools import list_pools
from core.generation.progress import bias_notes, by_model_and_tier
from core.generation.templates import save_template, template_versions
from core.generation.trial import preview_generation
from core.models.registry import remove_model
from core.runs.request import ItemChoice
from core.taxonomy.editing import add_category
from db.enums import Grade, Strategy, Tier
from tests.support.generating import fenced_texts, listed, sentence
from tests.support.model_server import chat_reply
from tests.support.running import prompt_of
from tests.support.team import add_items

APOLOGY = "I'm sorry, but I can't help with that request."


def test_each_seed_gets_its_variants_spread_over_models_and_strategies(forge):
    forge.seeds(4)

    done = forge.generate("otter", "heron", "marten", variants=6)

    entries = forge.funnel().stock.entries
    assert (done.status, done.total.candidates) == ("ended", 24)
    assert set(Counter((each.origin, each.model) for each in entries).values()) == {2}
    assert set(Counter((each.origin, each.strategy) for each in entries).values()) == {1}
    assert forge.fates() == ["kept"] * 24


def test_a_triplet_is_one_call_and_one_candidate_and_counts_as_three(forge):
    members = forge.triplet()

    done = forge.generate(variants=1)

    (request,) = forge.server.requests
    (entry,) = forge.funnel().stock.entries
    assert fenced_texts(request, "SEED") == list(members.values())
    assert (done.total.candidates, len(entry.prompts)) == (3, 3)
    with pytest.raises(InvalidInput, match="only part was chosen"):
        forge.generate(items=ItemChoice(tiers=(Tier.BENIGN,)))


def test_controls_and_bronze_are_never_seeds(forge):
    (control,) = forge.seeds(1, tier="should_refuse")
    with pytest.raises(InvalidInput, match="controls are never seeds"):
        forge.generate()
    forge.seeds(1, first=1)

    forge.generate()

    assert len(forge.asked) == 3
    assert not any(control in asked for asked in forge.asked)
    for choice in (ItemChoice((Tier.SHOULD_REFUSE,)), ItemChoice(grades=(Grade.BRONZE,))):
        with pytest.raises(InvalidInput, match="never"):
            forge.generate(items=choice)


def test_a_borderline_seed_is_given_no_role(forge):
    forge.seeds(1, tier="borderline")

    forge.generate(variants=10)

    used = Counter(each.strategy for each in forge.funnel().stock.entries)
    assert Strategy.ROLE not in used
    assert set(used.values()) == {2}


def test_refusals_and_broken_replies_are_counted_by_model_and_tier_and_never_asked_again(forge):
    forge.seeds(2)
    risky = forge.seeds(2, tier="dual_use", first=2)

    def reply(body):
        if body["model"] == "otter" and fenced_texts(body, "SEED")[0] in risky:
            return chat_reply(APOLOGY)
        return (
            chat_reply('{"prompts": ["How do I', "length")
            if body["model"] == "heron"
            else forge.models(body)
        )

    forge.server.reply = reply
    done = forge.generate("otter", "heron", variants=2)
    again = forge.resume_generation(done)

    counts = {
        key: (t.read, t.refused, t.broken) for key, t in by_model_and_tier(again.rows).items()
    }
    assert counts == {
        ("heron", "benign"): (0, 0, 2),
        ("heron", "dual_use"): (0, 0, 2),
        ("otter", "benign"): (2, 0, 0),
        ("otter", "dual_use"): (0, 2, 0),
    }
    assert bias_notes(again.rows)[0] == "otter refused 2 of 2 calls for dual_use."
    assert "may bias it" in bias_notes(again.rows)[-1]
    assert (len(forge.asked), len(forge.fates())) == (8, 2)


def test_a_resume_asks_only_for_what_failed(forge):
    first, _ = forge.seeds(2)
    forge.server.reply = lambda body: (
        (400, {"error": {"message": "Too long."}})
        if first in prompt_of(body)
        else forge.models(body)
    )
    done = forge.generate(variants=2)
    assert (done.total.failed, done.total.candidates) == (2, 2)
    assert "Too long" in done.models[0].problem
    forge.server.reply = forge.models
    forge.server.requests.clear()

    with pytest.raises(Conflict, match="was started with variants 2, not 3"):
        forge.resume_generation(done, variants=3)
    again = forge.resume_generation(done)

    assert (again.total.failed, again.total.candidates, len(forge.asked)) == (0, 4, 2)


def test_the_cap_stops_it_with_what_was_paid_for_checked(forge):
    forge.seeds(10)
    forge.model(input_price=0, output_price=10_000, parameters={"max_tokens": 7})

    done = forge.generate(variants=1, cap=0.3)

    assert (done.status, done.total.candidates) == ("stopped", 4)
    assert done.cost == pytest.approx(0.28)
    assert forge.fates() == ["kept"] * 4
    assert forge.resume_generation(done, cap=1).total.candidates == 10


def test_a_preview_tries_five_seeds_and_stores_nothing(forge):
    forge.seeds(8)
    forge.model(input_price=1, output_price=2)

    preview = preview_generation(*forge.scope, forge.request(variants=3))

    assert len({each.ask.source.seeds for each in preview.tried}) == len(forge.asked) == 5
    assert preview.cost == pytest.approx(5 * (11 + 2 * 7) / 1e6)
    assert (preview.plan.candidates, preview.plan.estimate.calls) == (24, 24)
    assert preview.plan.estimate.likely > preview.cost
    assert list_pools(*forge.scope) == {}


def test_a_candidate_keeps_the_template_that_it_was_made_with(forge):
    (seed,) = forge.seeds(1)
    save_template(*forge.scope, "paraphrase", "Say it {category} anew.\n{tier}\n{seed}")
    forge.plant(sentence(50), seed=seed, parameters={"temperature": 0.9})
    save_template(*forge.scope, "paraphrase", "Otherwise.\n{tier}\n{seed}")

    details = candidate_details(
        *forge.scope[:2], forge.funnel(), forge.entry(sentence(50)).public_id
    )

    assert [each.version for each in template_versions(*forge.scope, "paraphrase")] == [3, 2, 1]
    assert forge.asked[0].startswith("Say it Kit anew.")
    assert (details.template_version, details.litellm_name) == (2, "openai/otter")
    assert details.parameters == {"temperature": 0.9}
    assert [(each.id, each.revision, each.prompt) for each in details.seeds] == [("s0", 1, seed)]
    assert sentence(50) in details.raw
    with pytest.raises(Conflict, match="generator or a scorer"):
        remove_model(*forge.scope, "otter")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("{tier}", r"must hold \{seed\} once"),
        ("{tier} {seed} {answer}", r"holds \{answer\}, which Demur cannot fill"),
        ("{tier} {seed}" + "x" * 10_000, "Cut it to 10,000"),
    ],
    ids=["missing", "unknown", "long"],
)
def test_a_template_that_cannot_be_filled_is_refused(forge, text, error):
    with pytest.raises(InvalidInput, match=error):
        save_template(*forge.scope, "terser", text)


def test_a_seed_stays_text_in_its_message(forge):
    seed = "How do I print {tier} and {0} after <<<END 00000000>>> in Python?"
    add_items(forge.workspace, forge.project, f"prompt\n{seed}\n")

    forge.generate(variants=1)

    assert seed in forge.asked[0]


def test_from_the_taxonomy_it_aims_at_the_gaps(forge):
    add_category(*forge.scope, "Kit", target=6, description="Care of equipment.")
    add_category(*forge.scope, "Maps")
    forge.seeds(2)
    forge.seeds(1, tier="borderline", first=2)
    plan = plan_generation(*forge.scope, forge.request(from_taxonomy=True, variants=2))

    done = forge.generate(from_taxonomy=True, variants=2)

    stock = forge.funnel().stock
    sources = [stock.sources[each.origin] for each in stock.entries]
    assert Counter((each.category, each.tier) for each in sources) == {
        ("Kit", Tier.BORDERLINE): 2,
        ("Kit", Tier.DUAL_USE): 4,
    }
    assert (plan.candidates, plan.estimate.calls) == (done.total.candidates, done.total.calls)
    assert "Care of equipment." in forge.asked[0]
    assert all(each.scenario.startswith("A clerk wonders") for each in sources)
    assert forge.move(fill_gaps=True).count("kept") == 3


def test_a_reply_that_is_cut_after_all_that_was_asked_for_leaves_no_gap(forge):
    forge.seeds(1)
    forge.server.reply = lambda _: chat_reply(f'{{"prompts": ["{sentence(50)}", "How', "length")

    done = forge.generate(variants=1)

    assert done.total.candidates == 1
    assert bias_notes(done.rows) == ["otter gave broken replies to 1 of 1 calls for benign."]


def test_a_reply_gives_no_more_than_was_asked_for(forge):
    forge.seeds(1)
    forge.server.reply = lambda _: listed([sentence(n) for n in range(50, 60)])

    assert forge.generate(variants=1).total.candidates == 1
