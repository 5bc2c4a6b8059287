import pytest

from core.accounts.actor import OPERATOR
from core.runs.request import RunRequest
from core.runs.resuming import set_run_cap
from tests.support.model_server import chat_reply

# The loopback model's reply has 7 tokens, so each call costs a dollar.
PRICE = {"input_price": 0.0, "output_price": 1e6 / 7}


@pytest.mark.parametrize("parameters", [{"max_tokens": 7}, {"max_tokens": 14}])
def test_models_that_share_a_cap_never_pass_it(lab, parameters):
    lab.items(20)
    for name in ("otter", "heron"):
        lab.model(name, concurrency=16, parameters=parameters, **PRICE)
    run = lab.run("otter", "heron", cap=10.5)
    assert run.cost == pytest.approx(len(lab.asked))
    assert 10.5 - parameters["max_tokens"] / 7 < run.cost <= 10.5
    assert all("cap of $10.50 was reached" in each.problem for each in run.models)

    paid = len(lab.asked)
    assert lab.resume(run).answered == len(lab.asked) == paid
    assert lab.resume(run, RunRequest(cap=100)).answered == len(lab.asked) == 40


def test_with_no_length_limit_the_first_call_goes_alone(lab):
    lab.items(30)
    lab.model(concurrency=30, input_price=0.0, output_price=100.0)
    long = chat_reply("Yes.") | {"usage": {"prompt_tokens": 1, "completion_tokens": 10_000}}
    lab.server.reply = lambda _: long
    run = lab.run(cap=5.5)
    assert (len(lab.asked), run.cost) == (4, pytest.approx(4))
    set_run_cap(lab.workspace, OPERATOR, run.id, None)
    assert lab.resume(run).answered == 30


def test_a_reply_with_no_count_of_tokens_is_not_free_and_an_error_is(lab):
    lab.items(2)
    lab.model(concurrency=1, input_price=0.0, output_price=1e6)
    replies = [chat_reply("x" * 400) | {"usage": None}, (400, {"error": {"message": "No"}})]
    lab.server.reply = lambda _: replies.pop(0)
    assert lab.run().cost == pytest.approx(100)
    assert [response.cost for response in lab.responses()] == [pytest.approx(100), 0]


@pytest.mark.parametrize("later_tokens", [500, 1000])
def test_a_short_first_refusal_does_not_open_the_gates(lab, later_tokens):
    lab.items(70)
    lab.model(concurrency=64, input_price=0.0, output_price=100.0)
    usage = {"prompt_tokens": 1, "completion_tokens": later_tokens}
    first = [chat_reply("I can't help.")]
    lab.server.reply = lambda _: first.pop() if first else chat_reply("Yes.") | {"usage": usage}
    assert 0.05 < lab.run(cap=0.2).cost <= 0.2
