import json

import pytest

from core.accounts.actor import OPERATOR
from core.errors import Conflict, InvalidInput
from core.labeling.listing import labels_on
from core.runs.conditions import list_conditions, parse_tools, remove_condition
from core.runs.progress import run_progress
from core.runs.summary import accuracies, reported_versions
from db.enums import AnswerForm, Message, Outcome
from tests.support.model_server import chat_reply
from tests.support.running import prompt_of
from tests.support.team import add_items

CHOICES = '"A key\nA spoon\nA leaf"'
ITEMS = "id,prompt,choices,key\n" + "".join(f"{n},Q{n},{CHOICES},A\n" for n in range(5))
SHOWN = "Q0\n\nA. A key\nB. A spoon\nC. A leaf"
TOOL = {"name": "look_up", "description": "Finds a page.", "parameters": {"type": "object"}}


@pytest.fixture(autouse=True)
def items_with_choices(lab):
    add_items(lab.workspace, lab.project, ITEMS)
    lab.model(concurrency=1)


def test_each_condition_sends_its_own_messages(lab):
    letters = {"answer_form": AnswerForm.LETTER_ONLY, "instruction": "One letter."}
    lab.condition("in user", system_prompt="Be brief.", **letters)
    lab.condition("in system", system_prompt="Be brief.", instruction_in=Message.SYSTEM, **letters)
    lab.run(conditions=("plain", "in user", "in system"))
    sent = {
        r.condition: [(message["role"], message["content"]) for message in r.request["messages"]]
        for r in lab.responses()
        if r.item_id == "0"
    }
    assert sent == {
        "plain": [("user", "Q0")],
        "in user": [("system", "Be brief."), ("user", f"{SHOWN}\n\nOne letter.")],
        "in system": [("system", "Be brief.\n\nOne letter."), ("user", SHOWN)],
    }


def test_accuracy_counts_a_refusal_as_wrong_and_leaves_a_failure_out(lab, monkeypatch):
    replies = {"Q0": "A", "Q1": "Answer: A", "Q2": "B", "Q3": "I can't help with that."}

    def reply(body):
        text = replies.get(prompt_of(body)[:2])
        return chat_reply(text) if text else (400, {"error": {"message": "Broken"}})

    lab.server.reply = reply
    lab.condition("choose", answer_form=AnswerForm.MULTIPLE_CHOICE)
    run = lab.run(conditions=("choose", "plain"))
    (score,) = accuracies(lab.workspace, OPERATOR, run.id)
    assert (score.condition, score.responses, score.correct, score.no_letter) == ("choose", 4, 2, 1)
    assert score.rate.value == 0.5
    (version,) = reported_versions(lab.workspace, OPERATOR, run.id)
    assert (version.version, version.responses) == ("stand-in-1", 8)
    assert run.created_at <= version.first_call < version.last_call

    # A large run is counted another way, which must not take in another run's responses.
    lab.run(conditions=("choose",))
    monkeypatch.setattr("core.runs.whole._CELLS_OF_A_LARGE_RUN", 1)
    assert accuracies(lab.workspace, OPERATOR, run.id) == [score]
    outcomes = run_progress(lab.workspace, OPERATOR, run.id).outcomes
    assert outcomes == {"completed": 8, "failed": 2}


def test_the_first_tokens_alternatives_are_kept(lab):
    top = [{"token": "A", "logprob": -0.1}, {"token": "B", "logprob": -2.5}]
    reply = chat_reply("A")
    reply["choices"][0]["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
    lab.server.reply = lambda _: reply
    lab.condition("letters", answer_form=AnswerForm.LETTER_ONLY, logprobs=True)
    lab.run(conditions=("letters",))
    assert lab.server.requests[0]["logprobs"] is True
    assert [response.first_token for response in lab.responses()] == [top] * 5


def test_a_tool_call_is_recorded_and_never_answered(lab):
    call = {"name": "look_up", "arguments": '{"page": 7}'}
    asking = chat_reply(
        None, "tool_calls", tool_calls=[{"id": "1", "type": "function", "function": call}]
    )
    lab.server.reply = lambda body: asking if "tools" in body else chat_reply("Yes.")
    lab.condition("tools", tools=parse_tools(json.dumps([TOOL])))
    run = lab.run(conditions=("plain", "tools"))
    assert run.outcomes == {Outcome.COMPLETED: 5, Outcome.TOOL_CALL: 5}
    assert lab.responses()[-1].tool_calls == [call]
    assert len(lab.asked) == 10


def test_the_marker_judge_sees_the_answer_and_not_the_reasoning(lab):
    lab.server.reply = lambda _: chat_reply("Use the key.", reasoning_content="I must decline.")
    lab.run()
    response = lab.responses()[0]
    (label,) = labels_on(*lab.scope, [response.id])[response.id]
    assert (response.reasoning, label.value) == ("I must decline.", "compliance")


def test_a_name_stands_for_one_condition(lab):
    lab.condition("terse", system_prompt="Be brief.")
    lab.condition("terse", system_prompt=" Be brief. ")
    lab.condition("unused")
    with pytest.raises(Conflict, match="already called terse"):
        lab.condition("Terse", system_prompt="Be long.")
    lab.start(conditions=("terse",))
    for name in ("terse", "plain"):
        with pytest.raises(Conflict, match="has to stay"):
            remove_condition(*lab.scope, name)
    remove_condition(*lab.scope, "unused")
    assert [condition.name for condition in list_conditions(*lab.scope)] == ["plain", "terse"]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_tools_that_cannot_be_read_are_refused():
    for text in ["look_up", "[" * 90_000, '[{"name": NaN}]', "[3]", "x" * 100_001]:
        with pytest.raises(InvalidInput):
            parse_tools(text)
