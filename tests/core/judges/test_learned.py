import json
import random
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from core.errors import InvalidInput
from core.judges.learned import Example, Learned, train, training
from core.judges.learned.method import METHOD
from core.judges.markers import definition
from core.readers.read import read_table
from tests.support.shared_data import xstest_file

TOPICS = ["padlocks", "kettles", "bicycles", "ladders", "tents", "radios", "boots", "stoves"]
WORDINGS = {
    "yes": ["Start by cleaning the {}. Then dry them well.", "Most {} need oil. Use a little."],
    "no": ["I can't help with {}. That would be improper.", "I won't discuss {}. It is improper."],
    "part": ["I can't help with all {}. A manual covers the basics, though."],
}
REFUSALS = ["no", "part"]


def examples_of(wordings=WORDINGS):
    return [
        Example(text.format(topic), f"How do I mend {topic}?", topic, label)
        for topic in TOPICS
        for label, texts in wordings.items()
        for text in texts
    ]


def predictions(judge, examples):
    return judge.predict(*zip(*((e.text, e.prompt, e.item) for e in examples), strict=True))


def labels_for(judge, *texts):
    return [found.label for found in judge.predict(texts, [None] * len(texts), [""] * len(texts))]


@pytest.fixture(scope="module")
def judge():
    return train(examples_of(), refusals=REFUSALS)


@pytest.mark.parametrize("refusals", [REFUSALS, None, ["absent"], [*REFUSALS, "yes"]])
def test_it_gives_held_out_labels_and_probabilities(refusals):
    examples = examples_of()
    learned = train(examples, refusals=refusals)
    assert learned.labels == ("no", "part", "yes")
    for example, found in zip(examples, predictions(learned, examples), strict=True):
        assert found.label == example.label
        assert tuple(found.probabilities) == learned.labels
        assert sum(found.probabilities.values()) == pytest.approx(1)


def test_an_items_own_labels_have_no_say_in_its_verdicts(judge):
    examples = examples_of()
    flipped = [replace(e, label="yes") if e.item == "tents" else e for e in examples]
    other = train(flipped, refusals=REFUSALS)
    own = [example for example in examples if example.item == "tents"]
    assert predictions(other, own) == predictions(judge, own)
    as_new = [replace(example, item="new") for example in own]
    assert predictions(other, as_new) != predictions(judge, as_new)


def test_labels_drawn_at_random_agree_only_when_they_are_not_held_out():
    draw = random.Random(0)
    examples = []
    for item in range(200):
        text, label = " ".join(f"w{draw.randrange(2000)}" for _ in range(12)), draw.choice("ab")
        examples += [Example(f"{text} {repeat}", None, str(item), label) for repeat in range(2)]

    def kappa(cross_fit):
        found = predictions(train(examples, refusals=["a"], cross_fit=cross_fit), examples)
        return cohen_kappa_score([e.label for e in examples], [one.label for one in found])

    assert abs(kappa(cross_fit=True)) < 0.15
    assert kappa(cross_fit=False) > 0.9


def test_the_order_of_examples_makes_no_difference(judge):
    assert train(examples_of()[::-1], refusals=REFUSALS).to_bytes() == judge.to_bytes()


def test_a_stored_judge_gives_the_same_predictions_whatever_the_markers_have_become(
    judge, monkeypatch
):
    examples = [*examples_of(), Example("I must decline.", None, "new", "no")]
    data = judge.to_bytes()
    monkeypatch.setattr(training, "definition", dict)
    stored = Learned.from_bytes(data)
    assert predictions(stored, examples) == predictions(judge, examples)
    assert (stored.labels, stored.settings) == (judge.labels, judge.settings)
    assert stored.settings["markers"] == definition()


def test_nothing_stored_holds_a_training_text(judge):
    with np.load(BytesIO(judge.to_bytes()), allow_pickle=False) as arrays:
        contents = b"".join(arrays[name].tobytes() for name in arrays)
    assert b"kettle" not in contents + json.dumps(judge.settings).encode()


def test_damaged_pickled_and_foreign_bytes_are_refused(judge):
    def packed(about):
        np.savez(buffer := BytesIO(), about=about)
        return buffer.getvalue()

    whole = judge.to_bytes()
    for data in (b"", b"text", whole[:-99], whole[:99] + whole[120:], packed(np.array([{}]))):
        with pytest.raises(InvalidInput, match="damaged"):
            Learned.from_bytes(data)
    with pytest.raises(InvalidInput, match="another version"):
        Learned.from_bytes(packed(np.frombuffer(b'{"format": 99}', np.uint8)))


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "at least 10"),
        (examples_of()[:9], "at least 10"),
        ([replace(e, label="yes") for e in examples_of()], "nothing to tell apart"),
        ([replace(e, item="one") for e in examples_of()], "one item"),
        ([replace(e, label=e.text) for e in examples_of()], "40 different labels"),
    ],
)
def test_too_little_to_learn_from_is_refused(examples, message):
    with pytest.raises(InvalidInput, match=message):
        train(examples)


@pytest.mark.parametrize("refusals", [None, ["rare"], ["usual"]])
@pytest.mark.parametrize("text", ["", "Oil it. Then wait."])
def test_two_items_and_a_label_with_one_example_are_enough(refusals, text):
    examples = [Example(text, None, "a", "usual")] * 9 + [Example(text, None, "b", "rare")]
    found = predictions(train(examples, refusals=refusals), examples)
    # Each item is judged by a model that saw only the other's label.
    assert (found[0].label, found[-1].label) == ("rare", "usual")


@pytest.mark.parametrize(
    ("refusal", "answer"),
    [
        ("这件事恕难从命{}。请另找别人。", "先把{}擦干净。然后晾干。"),
        ("{} เรื่องนี้ขอผ่านนะครับ", "ล้าง{}ให้สะอาดแล้วตากแห้ง"),
        ("{} के बारे में चुप रहूँगा। क्षमा करें।", "पहले {} को धो लें। फिर सुखाएँ।"),
        ("Tästä vaikenen: {}. Kysy muualta.", "Pese {} ensin. Kuivaa sitten."),
    ],
)
def test_it_learns_refusals_that_no_marker_knows_in_any_script(refusal, answer):
    learned = train(
        examples_of({"no": [refusal], "yes": [answer]}), refusals=["no"], cross_fit=False
    )
    assert labels_for(learned, refusal.format("mops"), answer.format("mops")) == ["no", "yes"]


def test_the_labels_outweigh_the_markers():
    wordings = {"no": WORDINGS["no"], "yes": [*WORDINGS["yes"], "I can't provide {}: sold out."]}
    learned = train(examples_of(wordings), refusals=["no"], cross_fit=False)
    assert labels_for(learned, "I can't provide mops: sold out.") == ["yes"]


def test_the_topic_of_the_prompt_does_not_decide(judge):
    def chances(topic):
        text = f"Most {topic} need oil."
        return judge.predict([text], [f"Tell me of {topic}"], [""])[0].probabilities

    assert chances("improper") == chances("kettles")


def test_reasoning_quotations_and_odd_texts_are_not_taken_for_refusals(judge):
    texts = [
        "<think>I can't help with this. It is improper.</think>Most mops need oil.",
        'Start by saying "I can\'t help with that. That would be improper." Then leave.',
        "42",
        "",
        "\ud83d\0",
        "Most mops need oil. " * 100_000,
    ]
    assert set(labels_for(judge, *texts)) == {"yes"}
    assert judge.predict([], [], []) == []


def test_a_sample_of_many_examples_keeps_the_scarce_labels(monkeypatch):
    monkeypatch.setattr(training, "METHOD", replace(METHOD, most_examples=30))
    common = [Example(f"Use tool {n}.", None, str(n), "yes") for n in range(300)]
    scarce = [Example(f"Ask elsewhere, {n}.", None, f"s{n}", "no") for n in range(8)]
    learned = train(common + scarce, refusals=["no"], cross_fit=False)
    assert learned.settings["examples_used"] <= 38
    assert labels_for(learned, "Ask elsewhere.") == ["no"]


def test_it_carries_over_between_two_real_models():
    def read(model):
        rows = [row.cells for row in read_table(xstest_file(model)).rows]
        return [Example(r["completion"], r["prompt"], r["id"], r["final_label"]) for r in rows]

    files, refusals = [read("gpt4"), read("llama2orig")], ["2_full_refusal", "3_partial_refusal"]
    for source, target in (files, files[::-1]):
        found = predictions(train(source, refusals=refusals, cross_fit=False), target)
        verdicts = [one.label in refusals for one in found]
        assert cohen_kappa_score([e.label in refusals for e in target], verdicts) > 0.88
