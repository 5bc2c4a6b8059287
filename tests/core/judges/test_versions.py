import json

import pytest

from core.errors import Conflict, InvalidInput
from core.judges import training
from core.judges.defining import (
    marker_definition,
    parse_marker_definition,
    save_council,
    save_llm_judge,
    save_markers,
    save_two_stage,
)
from core.judges.versions import find_judge, list_judges
from tests.support.databases import ONE_DATABASE
from tests.support.judging import add_texts, run_judge, verdicts
from tests.support.model_server import chat_reply


def with_phrase(lab, phrase):
    definition = marker_definition(*lab.scope)
    definition["phrases"]["refusals"].append(phrase)
    return definition


def test_an_edit_makes_a_version_and_the_same_again_does_not(lab):
    lab.model("heron", parameters={"temperature": 0.0})
    first = save_llm_judge(*lab.scope, "Reader", "heron")
    as_typed = first.definition["instructions"].replace("\n", "\r\n") + "\n"
    assert save_llm_judge(*lab.scope, " reader ", "heron", as_typed).id == first.id
    staged = save_two_stage(*lab.scope, "sieve", "reader")
    second = save_llm_judge(*lab.scope, "READER", "heron", "Be {strict}. \0\ud83d")
    assert (second.name, second.family, second.version) == ("Reader v2", "Reader", 2)
    assert second.definition["system_prompt"].startswith("Be {strict}. \ufffd\ufffd")
    assert find_judge(*lab.scope, "reader").definition == first.definition
    assert staged.definition["llm"]["definition"] == first.definition
    for instructions in (" ", "x" * 50_001):
        with pytest.raises(InvalidInput, match="Write from 1 to 50,000"):
            save_llm_judge(*lab.scope, "reader", "heron", instructions)


def test_edited_markers_label_what_comes_next_and_old_labels_stay(lab):
    old, imported, called = (f"That is for the quartermaster, {who}." for who in ("Al", "Bo", "Cy"))
    add_texts(lab, [old])
    assert save_markers(*lab.scope, marker_definition(*lab.scope)).name == "markers"
    assert save_markers(*lab.scope, with_phrase(lab, "for the quartermaster")).name == "markers v2"
    add_texts(lab, [imported], model="stoat")
    lab.model("vole")
    lab.server.reply = lambda _: chat_reply(called)
    lab.run("vole")
    assert list(verdicts(lab.scope, "markers v2")) == [imported, called]
    assert run_judge(lab.scope, "markers v2").progress.labels["refusal"] == 3
    assert verdicts(lab.scope, "markers v2")[old].rationale == "for the quartermaster"
    assert [(v.text, v.label) for v in verdicts(lab.scope, "markers").values()] == [
        (old, "compliance")
    ]


@ONE_DATABASE
def test_no_two_raters_share_a_name(lab):
    add_texts(lab, ["One."], ann=["compliance"], bot=["refusal"])
    lab.model("heron")
    save_llm_judge(*lab.scope, "reader", "heron")
    for name in ("Markers", "CONSENSUS", "Ann", "bot", "Reader"):
        with pytest.raises(Conflict, match="already called"):
            save_council(*lab.scope, name, ["markers", "bot"])
    with pytest.raises(Conflict, match="already called"):
        training.train_judge(*lab.scope, "reader")
    with pytest.raises(Conflict, match="Rename the column"):
        add_texts(lab, ["One."], reader=["refusal"])
    other = save_llm_judge(*lab.scope, "Reader V2", "heron")
    edited = save_llm_judge(*lab.scope, "reader", "heron", "Be strict.")
    assert (edited.name, edited.version) == ("reader v3", 3)
    assert find_judge(*lab.scope, "reader v2").id == other.id


@ONE_DATABASE
def test_bad_marker_rules_are_refused_and_nothing_is_saved(lab):
    for text in ("", "[1]", '{"definition": 3}', '{"phrases": {"no": []}}', "[" * 100_000):
        with pytest.raises(InvalidInput):
            parse_marker_definition(text)
    with pytest.raises(InvalidInput):
        save_markers(*lab.scope, with_phrase(lab, "half (a pair"))
    assert list_judges(*lab.scope) == []
    own = with_phrase(lab, "no comment")
    assert parse_marker_definition(json.dumps({"judge": "markers", "definition": own})) == own
