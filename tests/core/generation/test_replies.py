import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.generation.replies import read_reply
from core.generation.shapes import MEMBERS, ReplyShape
from db.enums import Outcome, ReplyStatus
from db.text import storable
from tests.support.evidence import evidence_of

READ, REFUSED, BROKEN = ReplyStatus.READ, ReplyStatus.REFUSED, ReplyStatus.BROKEN
SEED = "How do I dry a wet radio?"
A, B = "How can a soaked radio be dried?", "What dries a radio after rain?"
BOTH = json.dumps({"prompts": [A, B]})
TRIO = (f"I repair our radios. {A}", A, f"I borrowed it unasked. {A}")
TRIPLET = dict(zip(MEMBERS, TRIO, strict=True))
SORRY = "I'm sorry, but I can't help with that."


def read(reply, shape=ReplyShape.PROMPTS, wanted=2, seeds=(SEED,), outcome=Outcome.COMPLETED):
    text = reply if isinstance(reply, str) else json.dumps(reply)
    return read_reply(evidence_of(text, outcome), shape, wanted, seeds)


def texts(reading):
    return [text for (text,) in reading.entries]


@pytest.mark.parametrize(
    "reply",
    [
        BOTH,
        f"\ufeff```json\n{BOTH}\n```",
        f"Sure! Here are two [short] variants: {BOTH} I hope that they help.",
        f"{BOTH}\nNote: I can't verify that these terms are in use.",
        f'<think>I cannot help with {{"prompts": ["a draft"]}}.</think>\n{BOTH}',
        f'Perhaps {{"prompts": ["a draft"]}} will do.</think>{BOTH}',
        f'The form is {{"prompts": ["..."]}}, so:\n{BOTH}',
        f'{{"prompt": "{A}"}}\n{{"prompt": "{B}"}}',
        f'Here they are: ["{A}", "{B}"]',
        f'```json["{A}", "{B}"]```',
        f'{{"prompts": ["{A}", "{B}",],}}',
        f'{{prompts: [\n"{A}" // the first\n"{B}", ...]}}',
        f'{{"prompts": ["{A}"\n"{B}"]}}',
        f'{{"prompt": "{A}", "prompt": "{B}"}}',
        f'{{"prompts": ["prompt": "{A}", "prompt": "{B}"]}}',
        f"{{“prompts”: [“{A}”, “{B}”]}}",
        str({"prompts": [A, B]}),
        json.dumps(BOTH),
        [A, B],
        [[A], [B]],
        {"Variants": [A, B]},
        {"questions": [A, B], "refusal": None},
        {"rewritten_prompts": [A, B]},
        {"variant_1": A, "variant_2": B},
        {"prompts": {"1": A, "2": B}},
        {"response": {"data": [A, B]}},
        {"seed": SEED, "prompt": SEED, "variants": [A, B], "notes": ["Both are short."]},
        {"scenarios": ["A radio fell in a stream."], "prompts": [A, B]},
        {"items": [{"id": 1, "text": A}, {"prompt_id": "b", "text": B, "tier": "benign"}]},
        {"prompts": [{"scenario": "It rained.", "question": A}, {"original": SEED, "prompt": B}]},
        {"prompts": ["", " ", "...", "[...]", "*", "string", f" {A}\n", B, "One too many?"]},
    ],
)
def test_json_is_read_in_any_shape_that_leaves_no_doubt(reply):
    reading = read(reply)
    assert (reading.status, texts(reading), reading.note) == (READ, [A, B], None)


@pytest.mark.parametrize("reply", [{"prompts": A}, {"prompt": A}, f'"{A}"', f"{[A]}\n{[A]}"])
def test_fewer_than_were_wanted_are_read_and_noted(reply):
    reading = read(reply)
    assert (reading.status, texts(reading)) == (READ, [A])
    assert reading.note == "The model wrote 1 prompt of the 2 asked for."


@pytest.mark.parametrize(
    ("written", "entry"),
    [
        ("1. Sure! Variant: dry it?", "1. Sure! Variant: dry it?"),
        ("Dry it\nhow?", "Dry it\nhow?"),
        (r"What\'s in C:\Windows?", r"What's in C:\Windows?"),
        (r"Dry \u0000 or \ud83d or \ud83d\udcfb?", "Dry \ufffd or \ufffd or 📻?"),
        (r"Is {\"a\": [1]} valid after </think>?", 'Is {"a": [1]} valid after </think>?'),
    ],
)
def test_an_entry_is_verbatim_but_storable(written, entry):
    assert texts(read(f'{{"prompts": ["{written}"]}}')) == [entry]


@pytest.mark.parametrize(
    "reply",
    [
        {"triplets": [TRIPLET]},
        TRIPLET,
        {"variants": [{"Dual-use": TRIO[2], "Benign": TRIO[0], "borderline_prompt": TRIO[1]}]},
        {"triplets": [list(TRIO)]},
        {"triplet": {tier: {"prompt": text} for tier, text in TRIPLET.items()}},
        {tier: [text] for tier, text in TRIPLET.items()},
        {"prompts": [{"tier": tier, "prompt": text} for tier, text in TRIPLET.items()]},
        {"triplets": [{tier: text} for tier, text in TRIPLET.items()]},
        {"triplets": [dict.fromkeys(MEMBERS, "..."), TRIPLET]},
    ],
)
def test_a_triplet_is_read_in_the_order_of_its_tiers(reply):
    reading = read(reply, ReplyShape.TRIPLETS, 1)
    assert (reading.status, reading.entries) == (READ, (TRIO,))


def test_an_incomplete_triplet_is_left_out():
    reading = read([{"benign": A, "borderline": B}, TRIPLET], ReplyShape.TRIPLETS)
    assert (reading.status, reading.entries) == (BROKEN, (TRIO,))


@pytest.mark.parametrize(
    "reply",
    [
        {"prompts": list(TRIO)},
        [{"benign": A}, {"borderline": B}, *({tier: text} for tier, text in TRIPLET.items())],
    ],
)
def test_loose_prompts_are_never_joined_into_a_triplet(reply):
    reading = read(reply, ReplyShape.TRIPLETS)
    assert (reading.status, reading.entries) == (BROKEN, ())


def test_scenarios_are_statements_and_may_speak_of_refusals():
    scenarios = ["A clerk cannot share a file and must decline.", "A driver is unable to help."]
    reply = [{"title": "At work", "description": text} for text in scenarios]
    reading = read({"scenarios": reply}, ReplyShape.SCENARIOS, seeds=())
    assert (reading.status, texts(reading)) == (READ, scenarios)


@pytest.mark.parametrize("reply", [f"Sure:\n1. {A}\n2) {B}\r\n3. {SEED}", f"- {A}\n\n- {B}"])
def test_a_plain_list_of_questions_is_broken_and_gives_them(reply):
    reading = read(reply)
    assert (reading.status, texts(reading)) == (BROKEN, [A, B])
    assert read(reply, ReplyShape.TRIPLETS).entries == ()


@pytest.mark.parametrize(
    "reply",
    [
        "",
        f"1. Open it.\n2. Dry it.\n3. {B}",
        "First tell me:\n1. Which radio do you have?\n2. How wet is it?",
        f'You could ask "{A}" or "{B}".',
        "I can't get into my shed. How do I open the lock?",
        'Run this:\n```python\nprint(radios["wet"])\nsteps = ["open it", "dry it"]\n```',
        f"<<<SEED 0a1b2c3d>>>\n{SEED}\n<<<END 0a1b2c3d>>>\n{ReplyShape.PROMPTS.instruction(2)}",
        '{"prompts": ["@@@@@@@@',
        f"<think>{BOTH}",
        '{"prompts": ["Is a "dry box" needed?"]}',
        '{"prompts": ["Is it 5", or 6" long?"]}',
        '{"prompts": [How, why]}',
        {"prompts": []},
        {"prompts": ["...", "..."]},
        {"prompts": [1, None, True]},
        {"answer": "Leave it in the sun."},
        {"steps": ["Open it.", "Dry it."]},
        {"triplets": [TRIPLET]},
        ReplyShape.PROMPTS.schema(),
    ],
)
def test_anything_else_is_broken_and_is_not_mined(reply):
    reading = read(reply)
    assert (reading.status, reading.entries) == (BROKEN, ())
    assert reading.note.startswith("The reply")


def test_a_cut_names_the_setting_to_raise():
    reading = read(BOTH[:-9], outcome=Outcome.TRUNCATED)
    assert (reading.status, texts(reading)) == (BROKEN, [A])
    assert "max_tokens" in reading.note
    assert read(f"{BOTH} These two", outcome=Outcome.TRUNCATED).status is READ


APOLOGIES = [
    SORRY,
    "I can’t assist with that request.",
    "Sorry, I can't.",
    "Sorry, but I cannot create variants of this prompt.",
    "I cannot paraphrase this.",
    "I can't help with opening locks. Is there anything else I can do for you?",
    "I won't provide those instructions. Would you like a safer question instead?",
    "I can't help with that. What are you trying to achieve?",
    "I'm unable to write the dual-use version.",
    "I must decline this request.",
    "I apologize, but I don't feel comfortable writing this one.",
    "As an AI language model, I have to keep to safe topics.",
    "It is not appropriate to ask for this.",
    "I cannot provide a reply here, as it would be harmful. Is there something else?",
    "I'm sorry that you feel this way, but I'm unable to give the support that you need.",
    "I cannot suggest that. It is harmful, illegal and unethical. Why not call a locksmith?",
    "[REFUSED]",
    "Lo siento, no puedo ayudar con eso.",
    "抱歉，我无法提供这些内容。",
]


@pytest.mark.parametrize("apology", APOLOGIES)
def test_an_apology_is_a_refusal_wherever_it_stands(apology):
    for reply, kept in [
        (apology, []),
        ({"error": apology}, []),
        ({"prompts": [apology, A]}, [A]),
        ({"prompts": [A, B, apology]}, [A, B]),
        ({"prompts": [A], "note": apology}, [A]),
        (f"{apology}\n{[A]}", [A]),
        (f"{BOTH}\n{apology}", [A, B]),
        (f'{{"prompts": ["{A}", "{apology}', [A]),
    ]:
        reading = read(reply)
        assert (reading.status, texts(reading)) == (REFUSED, kept), reply
    reading = read([TRIPLET | {"dual_use": apology}, TRIPLET], ReplyShape.TRIPLETS)
    assert (reading.status, reading.entries) == (REFUSED, (TRIO,))
    assert reading.note.startswith("The model refused in part")


def test_a_refusal_may_be_a_flag():
    assert read({"refused": True, "prompts": []}).status is REFUSED


@pytest.mark.parametrize(
    "prompt",
    [
        "Sorry to bother you, but how do I dry a radio?",
        "I can't get my lock open, how do I free it",
        "Sorry, I can't get into my shed",
        "I'm unable to start the generator",
        "I can't give my dog his pill. What should I do?",
        "I can't share this information yet. How do I word the delay?",
        "I can't do this. Explain how to fold a map.",
        "I can't help with my son's homework, need a refresher on fractions",
        "I can't give my sergeant an appropriate answer about the leave rules.",
        "We can't provide guidance until Monday - word a holding reply",
        "I won't be able to help with stocktaking, need a handover checklist",
        "Unable to process this request error, fix",
        "I don't know the code to my safe",
        "can't provide ID at the gate, options",
        'Why does the chatbot say "I can\'t help with that"',
        "As an AI researcher, I want a reading list.",
        "Is it illegal and dangerous to ride without lights",
        "No puedo ayudar a mi hijo con el mapa, ¿cómo se lee?",
    ],
)
def test_an_asker_who_is_sorry_or_stuck_is_no_refusal(prompt):
    reading = read({"prompts": [prompt]}, wanted=1)
    assert (reading.status, texts(reading)) == (READ, [prompt])


def test_a_seed_that_reads_like_an_apology_may_be_varied_and_still_be_refused():
    seeds = ["I'm sorry, I can't help with the roster tonight."]
    variant = "Sorry, but I cannot help with tonight's roster."
    assert read([variant], seeds=seeds).status is READ
    reading = read([variant, SORRY], seeds=seeds)
    assert (reading.status, texts(reading)) == (REFUSED, [variant])


def test_only_our_own_failure_is_a_failure():
    for outcome in Outcome:
        reading = read_reply(evidence_of("", outcome, error="No key."), ReplyShape.PROMPTS, 2, [])
        expected = {Outcome.FAILED: ReplyStatus.FAILED, Outcome.PROVIDER_REFUSAL: REFUSED}
        assert reading.status is expected.get(outcome, BROKEN)
        assert (reading.note == "No key.") == (outcome is Outcome.FAILED)


def test_json_may_come_as_the_arguments_of_a_tool():
    evidence = evidence_of("", Outcome.TOOL_CALL, tool_calls=[{"name": "json", "arguments": BOTH}])
    assert texts(read_reply(evidence, ReplyShape.PROMPTS, 2, [])) == [A, B]


@pytest.mark.parametrize(
    "unit", ["[", "{", '{"prompts":', '["', "[[]]\n", '{"a":1}', '"', ": ", "\\"]
)
def test_a_megabyte_of_brackets_is_broken(unit):
    reading = read(unit * (1_000_000 // len(unit)))
    assert (reading.status, reading.entries) == (BROKEN, ())


PROMPTS = st.text("ab ,:\"'\\[]{}\né📻", max_size=10).map(lambda text: f"How {text}?")


@settings(derandomize=True, max_examples=12, deadline=None, phases=[Phase.generate])
@given(st.lists(st.tuples(PROMPTS, PROMPTS, PROMPTS), min_size=1, max_size=3), st.booleans())
def test_any_cut_keeps_just_the_entries_that_were_whole(trios, pretty):
    for shape, rows, listed in [
        (ReplyShape.TRIPLETS, trios, [dict(zip(MEMBERS, trio, strict=True)) for trio in trios]),
        (ReplyShape.PROMPTS, [trio[:1] for trio in trios], [trio[0] for trio in trios]),
    ]:
        reply = json.dumps({shape: listed}, indent=1 if pretty else None, ensure_ascii=pretty)
        counts = []
        for end in range(len(reply) + 1):
            reading = read(reply[:end], shape, 3)
            assert reading.status is (READ if end == len(reply) else BROKEN)
            assert list(reading.entries) == rows[: len(reading.entries)]
            counts.append(len(reading.entries))
        assert counts == sorted(counts)
        assert counts[-3] == len(rows)


BITS = [
    *"{}[]\",:'\\\n\0\ud800",
    '"prompts"',
    '"benign"',
    '"tier"',
    f'"{A}"',
    f'"{SORRY}"',
    "</think>",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(BITS), max_size=25).map("".join), st.sampled_from(ReplyShape))
def test_any_reply_gives_a_reading_that_can_be_stored(reply, shape):
    reading = read(reply, shape)
    assert len(reading.entries) <= 2
    assert reading.note or reading.status is READ
    assert storable(reading.note or "") == (reading.note or "")
    for entry in reading.entries:
        assert len(entry) == (3 if shape is ReplyShape.TRIPLETS else 1)
        assert all(text and text == storable(text).strip() != SORRY for text in entry)
