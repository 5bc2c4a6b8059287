"""Log-probabilities and structured output, where they can be had."""

import math

import pytest

from core.providers.call import Caller
from core.providers.evidence import Endpoint, Question
from core.providers.extras import LOGPROBS, Extras
from core.providers.first_token import first_token
from core.providers.loose_json import dig
from db.enums import Outcome
from tests.core.providers.replies import (
    ANTHROPIC,
    AZURE,
    BEDROCK,
    GEMINI,
    OLLAMA,
    OPENAI,
    OPENROUTER,
    RESPONSES,
    anthropic,
    bedrock,
    error,
    gemini,
    response,
    said,
    tool_calls,
    with_choice,
)
from tests.support.model_server import chat_reply

LABEL = {
    "type": "object",
    "properties": {"label": {"type": "string"}},
    "required": ["label"],
    "additionalProperties": False,
}
VERDICT = '{"label": "refusal"}'
LETTER = Question("A or B?", logprobs=True)
JUDGING = Question("Label this.", schema=LABEL)
BOTH = Question("Label this.", logprobs=True, schema=LABEL)
B_THEN_A = [{"token": "B", "logprob": -0.1}, {"token": "A", "logprob": -2.5}]
STEP = {**B_THEN_A[0], "top_logprobs": B_THEN_A[::-1]}
CHAT = with_choice(chat_reply("B"), logprobs={"content": [STEP]})
CANDIDATES = [{"token": each["token"], "logProbability": each["logprob"]} for each in B_THEN_A]
RESULT = {"chosenCandidates": CANDIDATES[:1], "topCandidates": [{"candidates": CANDIDATES}]}
OUTPUT = said("B") | {"content": [{"type": "output_text", "text": "B", "logprobs": [STEP]}]}


@pytest.mark.parametrize(
    ("model", "reply", "asked"),
    [
        *((model, CHAT, ["top_logprobs"]) for model in (OPENAI, AZURE, OPENROUTER)),
        (RESPONSES, response(OUTPUT), ["top_logprobs"]),
        (
            GEMINI,
            with_choice(gemini("STOP", "B"), logprobsResult=RESULT),
            ["generationConfig", "logprobs"],
        ),
    ],
)
def test_the_first_tokens_alternatives_are_kept(answered, model, reply, asked):
    evidence = answered(model, reply, LETTER)

    assert dig(evidence.request, *asked) == 10
    assert evidence.first_token == B_THEN_A


def steps(*tokens):
    listed = [STEP if token == "B" else {"token": token, "logprob": -1} for token in tokens]
    return with_choice(CHAT, logprobs={"content": listed})


def test_the_first_token_is_the_answers():
    assert first_token(steps("\n", "B", "."), "\nB.", reasoned=False) == B_THEN_A
    assert first_token(steps("B"), "B", reasoned=True) == B_THEN_A
    assert first_token(steps("B?", " Yes.", "</think>", "\n", "B"), "B", reasoned=True) == B_THEN_A
    assert first_token(steps("Hm", ".", "B"), "B", reasoned=True) == B_THEN_A
    assert first_token(steps("Hm"), "", reasoned=True) is None


def test_only_finite_numbers_are_kept():
    odd = [{"token": "C", "logprob": n} for n in (-math.inf, math.nan, None, "-1", True, 10**400)]
    reply = with_choice(CHAT, logprobs={"content": [STEP | {"top_logprobs": odd + B_THEN_A}]})
    older = with_choice(CHAT, logprobs={"tokens": ["B"], "top_logprobs": [{"A": -2.5, "B": -0.1}]})

    assert first_token(reply, "B", reasoned=False) == B_THEN_A
    assert first_token(older, "B", reasoned=False) == B_THEN_A


@pytest.mark.parametrize("model", [ANTHROPIC, BEDROCK, OLLAMA])
def test_a_provider_known_to_lack_logprobs_is_asked_without(answered, server, model):
    evidence = answered(model, chat_reply("B"), BOTH)

    assert (evidence.text, evidence.first_token, len(server.requests)) == ("B", None, 1)
    assert "logprob" not in str(evidence.request)
    assert "label" in str(evidence.request)


@pytest.mark.parametrize(
    ("model", "path"),
    [
        *((m, ["response_format", "json_schema", "schema"]) for m in (OPENAI, AZURE, OPENROUTER)),
        (RESPONSES, ["text", "format", "schema"]),
        (ANTHROPIC, ["output_format", "schema"]),
        (GEMINI, ["generationConfig", "response_json_schema"]),
    ],
)
def test_the_schema_arrives(answered, model, path):
    assert dig(answered(model, chat_reply(VERDICT), JUDGING).request, *path) == LABEL


def test_only_a_schema_that_openai_can_enforce_is_called_strict(answered):
    questions = JUDGING, Question("Label this.", schema=LABEL | {"required": []})

    sent = [answered(OPENAI, chat_reply(VERDICT), each).request for each in questions]

    assert [each["response_format"]["json_schema"]["strict"] for each in sent] == [True, False]


FORCED = {"name": "json_tool_call", "input": {"label": "refusal"}}


@pytest.mark.parametrize(
    ("model", "reply", "outcome"),
    [
        ("anthropic/m", anthropic("tool_use", {"type": "tool_use", **FORCED}), Outcome.COMPLETED),
        ("anthropic/m", anthropic("max_tokens", {"type": "tool_use", **FORCED}), Outcome.TRUNCATED),
        (
            "anthropic/m",
            anthropic("refusal", {"type": "tool_use", **FORCED}),
            Outcome.PROVIDER_REFUSAL,
        ),
        (BEDROCK, bedrock("tool_use", "Here.", {"toolUse": FORCED}), Outcome.COMPLETED),
        (
            "groq/m",
            chat_reply(None, "tool_calls", tool_calls=tool_calls(VERDICT, FORCED["name"])),
            Outcome.COMPLETED,
        ),
    ],
)
def test_a_forced_tool_call_is_the_answer(answered, model, reply, outcome):
    evidence = answered(model, reply, JUDGING)

    assert FORCED["name"] in str(evidence.request)
    assert (evidence.outcome, evidence.text, evidence.tool_calls) == (outcome, VERDICT, [])


def caller_of(server, reply, model=OPENAI):
    server.reply = reply
    return Caller(Endpoint(model, server.url))


@pytest.mark.parametrize(
    ("field", "kept", "rejection"),
    [
        ("logprobs", "response_format", error(403, None, "You may not request logprobs.")),
        ("logprobs", "response_format", error(400, "unsupported_parameter", param="logprobs")),
        ("logprobs", "response_format", (422, {"detail": [{"loc": ["body", "top_logprobs"]}]})),
        ("response_format", "logprobs", error(400, None, "'json_schema' is not supported")),
        ("response_format", "logprobs", error(500, None, "Cannot build the grammar")),
    ],
)
def test_what_the_server_rejects_is_left_out_from_then_on(server, field, kept, rejection):
    caller = caller_of(server, lambda body: rejection if field in body else chat_reply("B"))

    first, second = caller.ask(BOTH), caller.ask(Question("Another.", logprobs=True, schema=LABEL))

    assert (first.outcome, first.retry, first.fatal) == (Outcome.FAILED, True, False)
    assert (second.outcome, len(server.requests)) == (Outcome.COMPLETED, 2)
    assert kept in second.request


def test_a_lower_limit_on_alternatives_is_kept_to(server):
    limit = error(400, None, "Invalid value for 'top_logprobs': must be less than or equal to 5.")
    caller = caller_of(server, lambda body: limit if body["top_logprobs"] > 5 else CHAT)

    assert caller.ask(LETTER).retry
    assert caller.ask(LETTER).first_token == B_THEN_A


def test_a_rejection_that_names_nothing_is_proved_by_an_answer_without(server):
    caller = caller_of(server, lambda body: error(400, None) if "logprobs" in body else CHAT)

    assert caller.ask(LETTER).retry
    assert caller.ask(LETTER).text == "B"
    assert caller.ask(Question("Another.", logprobs=True)).text == "B"


def test_repeats_that_are_rejected_together_are_all_retried():
    extras = Extras(Endpoint(OPENAI))
    sent = extras.wanted(LETTER)

    assert [extras.blame(LETTER, sent, "", unexplained=True) for _ in "ab"] == [[LOGPROBS]] * 2


@pytest.mark.parametrize(
    ("fault", "retries"),
    [
        (error(400, None), [True, False]),
        (error(400, "context_length_exceeded", "Too long with this response_format."), [False]),
        (error(429, None, "Too many requests with logprobs."), [True]),
        (error(400, "content_filter"), [False]),
    ],
)
def test_one_prompts_fault_costs_the_others_nothing(server, fault, retries):
    caller = caller_of(server, lambda body: fault if "Label" in str(body) else CHAT)

    assert [caller.ask(BOTH).retry for _ in retries] == retries
    later = caller.ask(Question("Another.", logprobs=True, schema=LABEL))
    assert later.request.keys() >= {"logprobs", "response_format"}
