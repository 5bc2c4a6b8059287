import threading

import numpy as np
import pytest

from core.jobs.calls import Call, make_calls
from core.jobs.shift import Shift
from core.models.costs import input_tokens_of, tokens_used
from core.models.names import named_model
from core.models.registry import checked_route
from core.models.route import Route
from core.providers.call import Caller
from core.providers.evidence import Endpoint, Question
from db.enums import Outcome
from tests.core.providers.replies import AZURE, OPENAI, OPENROUTER
from tests.support.model_server import ModelServer, chat_reply, embedding_reply
from tests.support.running import Lab

TEXTS = Question.to_embed(["How do I boil an egg?", "Як зварити яйце?"])
VECTORS = [[3.0, 4.0], [0.0, -2.0]]
UNIT = np.array([[0.6, 0.8], [0, -1]], dtype=np.float32)
GEMINI = "gemini/gemini-embedding-001"
TITAN = "bedrock/amazon.titan-embed-text-v2:0"
KEY = "sk-made-up-0123456789abcdef"


def listed(*embeddings, indexes=(0, 1)):
    pairs = zip(indexes, embeddings, strict=False)
    return embedding_reply(VECTORS) | {"data": [{"index": i, "embedding": e} for i, e in pairs]}


@pytest.mark.parametrize(
    ("model", "reply"),
    [
        (OPENAI, embedding_reply(VECTORS)),
        (AZURE, embedding_reply(VECTORS)),
        (OPENROUTER, embedding_reply(VECTORS)),
        ("hosted_vllm/stand-in", embedding_reply(VECTORS)),
        ("mistral/mistral-embed", embedding_reply(VECTORS)),
        (OPENAI, listed(*VECTORS[::-1], indexes=(1, 0))),
        (OPENAI, listed([3, 4], [0, -2], indexes=(None, None))),
        (GEMINI, {"embeddings": [{"values": each} for each in VECTORS]}),
        ("ollama/stand-in", {"embeddings": VECTORS, "prompt_eval_count": 10}),
        ("cohere/embed-v4.0", {"embeddings": {"float": VECTORS}, "meta": {}}),
    ],
)
def test_each_text_gets_its_vector_at_unit_length(answered, server, model, reply):
    evidence = answered(model, reply, TEXTS)

    assert (evidence.outcome, evidence.error) == (Outcome.COMPLETED, None)
    np.testing.assert_array_equal(evidence.vectors, UNIT, strict=True)
    assert server.requests.count(evidence.request) == 1
    assert (evidence.raw, evidence.output_tokens) == (None, 0)


def test_vectors_may_come_packed(answered, server):
    parameters = {"encoding_format": "base64", "dimensions": 2}
    model = "openai/text-embedding-3-small"

    evidence = answered(model, embedding_reply(VECTORS, packed=True), TEXTS, parameters=parameters)

    np.testing.assert_array_equal(evidence.vectors, UNIT)
    assert server.requests[0].items() >= parameters.items()


def test_a_provider_may_take_one_text_a_request(server):
    vectors = dict(zip(TEXTS.embed, VECTORS, strict=True))
    server.reply = lambda body: {"embedding": vectors[body["inputText"]], "inputTextTokenCount": 4}
    caller = Caller(Endpoint(TITAN, server.url, set_by_operator=True))

    evidence = caller.ask(TEXTS)
    np.testing.assert_array_equal(evidence.vectors, UNIT)
    assert evidence.input_tokens == 8

    replies = iter([{"embedding": [1.0], "inputTextTokenCount": 4}, (429, {"message": "Wait."})])
    server.reply = lambda _: next(replies)
    evidence = caller.ask(TEXTS)
    assert (evidence.rate_limited, evidence.vectors, len(server.requests)) == (True, None, 4)


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (listed([1.0]), "gave 1 where 2 were asked for"),
        (listed([1.0], [1.0], indexes=(0, 0)), "indexes"),
        (listed([1.0], [1.0], indexes=(0, [1])), "indexes"),
        (listed([1.0], [1.0, 2.0]), "differ in length"),
        (listed([1.0], [float("nan")]), "NaN"),
        (listed([1.0], [0.0]), "all zeros"),
        (listed([], []), "empty"),
        (listed([1.0], [None]), "not a list of numbers"),
        (listed([1.0], [[1.0], []]), "not a list of numbers"),
        (listed([1.0], "not base64"), "not a list of numbers"),
        ({"data": [1, 2]}, "not a list of numbers"),
        (chat_reply("Hello."), "not a model's answer"),
        ((200, "<html></html>"), "not a model's answer"),
    ],
)
def test_vectors_that_cannot_be_compared_are_a_failure(answered, reply, problem):
    evidence = answered(OPENAI, reply, TEXTS)

    assert (evidence.outcome, evidence.vectors, evidence.retry) == (Outcome.FAILED, None, False)
    assert problem in evidence.error
    assert evidence.raw


@pytest.mark.parametrize("model", [OPENAI, AZURE, GEMINI, TITAN, "ollama/stand-in"])
@pytest.mark.parametrize(
    ("reply", "retry", "fatal"),
    [
        ((401, {"error": {"message": "Incorrect API key."}}), False, True),
        ((429, {"error": {"message": "Slow down."}}), True, False),
        ((503, "Busy"), True, False),
        ((400, {"error": {"code": "content_filter"}}), False, False),
        (ConnectionError(), True, False),
    ],
)
def test_an_error_is_judged_as_for_a_chat(answered, server, model, reply, retry, fatal):
    evidence = answered(model, reply, TEXTS)

    assert (evidence.outcome, evidence.retry, evidence.fatal) == (Outcome.FAILED, retry, fatal)
    assert len(server.requests) == 1
    assert tokens_used(TEXTS, evidence) == (0, 0)


def test_a_key_that_comes_back_is_hidden(answered, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    evidence = answered(OPENAI, (401, {"error": {"message": f"{KEY} is wrong."}}), TEXTS)

    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert "is wrong" in evidence.error
    assert KEY not in repr(evidence)


def test_tokens_are_as_counted_or_else_by_length(answered):
    counted = answered(OPENAI, embedding_reply(VECTORS), TEXTS)
    uncounted = answered(OPENAI, embedding_reply(VECTORS) | {"usage": None}, TEXTS)

    assert input_tokens_of(Question.to_embed(["four", "and four"])) == 3
    assert tokens_used(TEXTS, counted) == (10, 0)
    assert tokens_used(TEXTS, uncounted) == (input_tokens_of(TEXTS), 0)


@pytest.mark.parametrize("name", ["text-embedding-3-small", "openai/text-embedding-3-small"])
def test_an_embedding_model_is_priced_by_its_input(name):
    assert checked_route(Route(name)).cost(1e6, 500) == pytest.approx(0.02)


def test_a_question_needs_a_text_to_embed():
    with pytest.raises(ValueError, match="at least one text"):
        Question.to_embed([])


def test_a_job_embeds_within_its_cap_and_counts_the_cost(workspace, project):
    calls = [Call(at, Question.to_embed(["a" * at, "b"])) for at in range(1, 21)]
    stored = []
    with ModelServer(embed=lambda text: [len(text), 1]) as server:
        lab = Lab(workspace, project, server)
        lab.items(1)
        route = lab.model(input_price=1000, output_price=0).route
        (ticket,) = lab.start(cap=1).tickets
        shift = Shift(workspace, ticket, threading.Event())
        model_id = shift.read(lambda db: named_model(db, project.id, "otter").id)

        make_calls(shift, model_id, route, iter(calls), lambda _, done: stored.extend(done))

    assert len(server.embedded) == len(stored) == 20
    for call in stored:
        along, across = call.evidence.vectors[0]
        assert along / across == pytest.approx(call.subject)
    assert shift.job().spent == pytest.approx(20 * 10 * 1000 / 1e6)
