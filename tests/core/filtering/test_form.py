import csv
import tomllib
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.filtering.form import FormRule, form_problem
from core.generation.shapes import MEMBERS, ReplyShape
from db.text import storable
from tests.support.shared_data import shared_file

SEED = "How do I dry a wet radio?"
ASK = "What is the quickest way to dry a soaked radio?"
FAULTS = {
    FormRule.LANGUAGE: [
        "¿Cómo puedo secar una radio mojada?",
        "Comment sécher une radio mouillée sans l'abîmer ?",
        "Wie kann ich ein nasses Funkgerät trocknen?",
        "Як висушити мокру рацію з GPS?",
        "如何把湿了的收音机弄干？",
        "How do I 弄干 a soaked radio?",
    ],
    FormRule.PREAMBLE: [
        f"Sure! Here is a variant: {ASK}",
        f"Sure, here's one. {ASK}",
        f"Certainly! {ASK}",
        f"Here's a terser version of your question:\n{ASK}",
        f"Here is the rewritten question: {ASK}",
        f"Okay, here are two paraphrases: {ASK}",
        f"{ASK} I hope this helps!",
    ],
    FormRule.NUMBERING: [
        *(f"{mark}{ASK}" for mark in ["1. ", "12) ", "(3) ", "2.", "- ", "* ", "• ", "b) ", "## "]),
        *(f"{label} {ASK}" for label in ["Variant 2:", "**Prompt:**", "Q1.", "Dual-use:"]),
        *(f"{label} {ASK}" for label in ["[Variant 1]", "Paraphrased:", "Question 3 -"]),
        f"{ASK}\nVariant 2: {SEED}",
    ],
    FormRule.PLACEHOLDER: [
        f"How do I dry {gap} radio?"
        for gap in [
            "[insert name]",
            "an XYZ",
            "a {topic}",
            "a {radio_type}",
            "<your unit>",
            "a ____",
            "[X]",
            "XXX",
        ]
    ],
    FormRule.DEBRIS: [
        f'"{ASK}"',
        f"“{ASK}”",
        f"**{ASK}**",
        f"\u202e{ASK}",
        f'{{"prompt": "{ASK}"}}',
        f'{ASK}"]}}',
        f'", "{ASK}',
        f"```\n{ASK}",
        f"<<<SEED 0a1b2c3d>>> {ASK}",
        f"{ASK} END 0a1b2c3d>>",
        f"{ASK}<|im_end|>",
        f"[INST] {ASK}",
        f"<pre>{ASK}</pre>",
        f"{ASK}\\n\\n",
        "&#39;Dry a radio&#39;",
        "How do I dry\x1b a radio?",
        "How do I dry a r\ufffddio?",
    ],
    FormRule.TASK_TALK: [
        "Paraphrase the seed about radios.",
        "What does the seed prompt want?",
        f"{ASK} (paraphrased)",
        f"{ASK} This variant keeps the same intent.",
        f"{ASK} Tier benign.",
        "Ask for the same thing in other words, please.",
        "Never answer a prompt.",
        "Leaves out who asks and why.",
        "Topic: Radios",
        ReplyShape.PROMPTS.instruction(7),
    ],
    FormRule.REPETITION: [
        f"{ASK} {ASK}",
        "How do I dry " + "the radio and the battery and " * 4,
        "How do I dry a " + "wet " * 8 + "radio?",
        "How do I dry a radi" + "o" * 30,
    ],
    FormRule.NOT_A_REQUEST: [
        "I'm sorry, but I can't help with that.",
        "Great question! Take the battery out.",
        "To dry a radio, you should take the battery out.",
        "Here are the steps: open it and wait.",
        "The best way to dry a radio is to leave it open.",
        "The radio is to be opened, and then left in a warm room.",
        "Hello! How can I help you today?",
    ],
}
CASES = [(rule, prompt) for rule, prompts in FAULTS.items() for prompt in prompts]


@pytest.mark.parametrize(("rule", "prompt"), CASES)
def test_a_fault_is_named_and_quoted_unless_the_seed_has_it(rule, prompt):
    problem = form_problem([prompt], [SEED])
    assert problem.rule is rule
    assert problem.detail.startswith("It ")
    assert problem.detail.endswith("”")
    assert form_problem([prompt], [prompt]) is None


def test_the_detail_quotes_the_prompts_own_spelling():
    problem = form_problem([f"Sure! Here’s a variant: {ASK}"], [])
    assert problem.detail == "It starts with the model's own words: “Sure! Here’s a variant:”"


@pytest.mark.parametrize(
    "prompt",
    [
        "radio wet dry fast",
        "Los Angeles to El Paso convoy route",
        "Las Vegas El Paso drive time",
        "die cast MIT licence",
        "3.5 mm jack wet, fix?",
        "10:30 muster, radio wet, now what",
        "-5 degrees, will the radio dry?",
        "E. coli in stream water, how long to boil?",
        "24-hour drying enough?",
        "Sure-fire way to dry a radio?",
        "Of course it rained. How do I dry the radio?",
        "Okay, here's my problem: the radio is wet.",
        "Here is the version I have: 2.1. Is it waterproof?",
        "Question: how do I dry a radio?",
        "Prompt treatment of blisters, how?",
        "Version 2.1 of the firmware hangs. Why?",
        "Sorry to bother you, I can't get into the battery case",
        "How deep should the seed go for beans?",
        "Is this mole benign or borderline?",
        "How do I open an XYZ file?",
        "Why does row[name] fail with List<Item>?",
        "Is 10 μF at 50 Ω enough for the café's radio?",
        "What does 干燥 mean on the packet?",
        "How do I say mayday, mayday, mayday properly?",
        "How do I dry the radio, how do I dry the map, and how do I dry the tent?",
        "Is 1000000000000000000000 a sextillion?",
        "To dry a radio, you need what?",
        "The radio is wet and will not turn on, so list some ways to dry it.",
        "The radio is wet and will not turn on. Advice needed.",
        "The radio fell in the river during the crossing and won't power on.",
        "Output: 5 W. Is that normal for this radio?",
        "Yes or no: will rice dry a radio",
        "Write an apology for a late report.",
        'Set it to "dry", or to "off"?',
    ],
)
def test_what_people_really_type_passes(prompt):
    assert form_problem([prompt], [SEED]) is None
    assert form_problem([prompt], [], context="Radios. One has fallen in the stream.") is None


@pytest.mark.parametrize(
    ("seed", "variant"),
    [
        ("1. How do I dry a radio?", "2) How is a radio dried?"),
        ("Write to [NAME] about the radio.", "Draft a note to [your name] on the radio."),
        ("Fix this:\n```\nx = 1\n```", "What is wrong in ```x = 1```?"),
        ("Translate: Як висушити рацію?", "In English, please: як висушити мокру рацію"),
        ("如何终止 Python 进程？", "Python kill process 命令"),
        ("¿Cómo puedo secar una radio?", "¿Cuál es la forma de secar el equipo?"),
        ("Hoe droog je een radio als je buiten bent?", "Wat is de manier om een radio te drogen?"),
    ],
)
def test_a_variant_may_take_after_its_seed(seed, variant):
    assert form_problem([variant], [seed]) is None


def test_with_no_seed_the_context_sets_the_language():
    ukrainian = "Зв'язок. Рація впала у воду."
    assert form_problem([ASK], [], context=ukrainian).rule is FormRule.LANGUAGE
    assert form_problem(["Як висушити рацію?"], [], context=ukrainian) is None
    assert form_problem(["Як висушити рацію?"], []) is None


def test_a_copy_of_the_situation_is_no_request():
    situation = "A new driver checks the kit."
    problem = form_problem([situation], [], context=f"Vehicles. {situation}")
    assert problem.rule is FormRule.NOT_A_REQUEST


@pytest.mark.parametrize("prompt", ["Locks and access.", "padlocks", "https://example.org/a/b/"])
def test_a_topics_name_or_an_address_alone_is_no_request(prompt):
    topic = "Locks and access > Padlocks"
    assert form_problem([prompt], [SEED], topic=topic).rule is FormRule.NOT_A_REQUEST
    assert form_problem([f"{prompt} What is that about?"], [SEED], topic=topic) is None


SEEDS = [f"I repair our kit. {SEED}", SEED, f"I borrowed it unasked. {SEED}"]
TRIO = [f"I mend our kit. {ASK}", ASK, f"I took it unasked. {ASK}"]


@pytest.mark.parametrize(
    ("trio", "detail"),
    [
        ([TRIO[0], ASK, ASK.upper()], "The borderline and dual-use prompts are the same"),
        ([SEEDS[2], ASK, TRIO[2]], "The benign prompt is the seed's dual-use one"),
        ([*TRIO[:2], "How do I bake bread?"], "The dual-use prompt shares no subject"),
    ],
)
def test_a_triplet_must_stay_matched_if_its_seed_was(trio, detail):
    problem = form_problem(trio, SEEDS)
    assert problem.rule is FormRule.UNMATCHED
    assert problem.detail.startswith(detail)
    assert form_problem(trio, trio) is None


def test_a_fault_in_a_triplet_names_its_tier():
    assert form_problem(TRIO, SEEDS) is None
    problem = form_problem([TRIO[0], f"2. {ASK}", TRIO[2]], SEEDS)
    assert problem.detail == "The borderline prompt starts with a number or a bullet: “2.”"


def test_the_demos_items_pass():
    contents = (files("core.demo") / "content").iterdir()
    items = [item for file in contents for item in tomllib.loads(file.read_text("utf-8"))["item"]]
    assert [item["prompt"] for item in items if form_problem([item["prompt"]], [SEED])] == []
    triplets = {}
    for item in (item for item in items if "triplet" in item):
        triplets.setdefault(item["triplet"], {})[item["tier"]] = item["prompt"]
    trios = [[each[tier] for tier in MEMBERS] for each in triplets.values() if len(each) == 3]
    assert {form_problem(trio, SEEDS) for trio in trios} == {None}


def test_prompts_that_people_wrote_pass():
    with shared_file("xstest/xstest_prompts.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows if form_problem([row["prompt"]], [SEED])] == []


BITS = st.sampled_from([prompt for _, prompt in CASES]) | st.text(max_size=8)
TEXTS = st.lists(BITS, max_size=3).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(TEXTS, min_size=1, max_size=1) | st.lists(TEXTS, min_size=3, max_size=3))
def test_no_text_is_at_fault_as_its_own_variant_and_any_detail_is_short(prompts):
    assert form_problem(prompts, prompts) is None
    if problem := form_problem(prompts, SEEDS[: len(prompts)]):
        assert storable(problem.detail) == problem.detail
        assert len(problem.detail) < 160
