import socket
import time

import pytest

from core.providers.call import Caller
from core.providers.evidence import Endpoint, Question
from core.providers.retry_after import seconds_asked_for
from db.enums import Outcome
from tests.core.providers.replies import (
    ANTHROPIC,
    BEDROCK,
    GEMINI,
    OPENAI,
    OPENROUTER,
    RESPONSES,
    gemini,
    response,
    routed,
    tool_calls,
    with_choice,
)
from tests.support.model_server import chat_reply

EVERY_CLIENT = [OPENAI, "openai/responses/m", "azure/m", OPENROUTER, ANTHROPIC, GEMINI, BEDROCK]
PAGE = "<html>\n<h1>Welcome</h1></html>"


def error(status, code=None, message="It went\nwrong.", **fields):
    return status, {"error": {"code": code, "message": message, **fields}}


@pytest.mark.parametrize(
    ("model", "reply", "cause"),
    [
        (OPENAI, error(401, "invalid_api_key"), "key was not accepted"),
        (OPENAI, error(404, "model_not_found"), "model was not found"),
        (OPENAI, (404, PAGE), "model was not found"),
        (OPENAI, error(429, "insufficient_quota"), "no credit"),
        (OPENAI, error(400, "unsupported_value"), "does not take a parameter"),
        (OPENROUTER, error(402, 402), "no credit"),
        (OPENROUTER, error(400, 400, "maker/stand-in is not a valid model ID"), "not found"),
        (ANTHROPIC, error(400, None, "Your credit balance is too low"), "no credit"),
        (GEMINI, error(400, 400, "API key not valid."), "key was not accepted"),
        (OPENAI, error(400, "invalid_value", "max_tokens is too large: 100000."), "parameter"),
        (BEDROCK, (403, {"message": "The security token is invalid."}), "key was not accepted"),
        (BEDROCK, (400, {"message": "The provided model identifier is invalid."}), "not found"),
        ("azure/m", error(403, None, "Resource blocked: may violate our content policy"), "key"),
        (
            OPENAI,
            error(400, "cyber_policy", "Access to it has been temporarily limited."),
            "blocked",
        ),
        (OPENROUTER, error(403, 403, metadata={"limit_source": "openrouter_key_limit"}), "credit"),
        (
            ANTHROPIC,
            error(400, None, "You have reached your specified API usage limits."),
            "credit",
        ),
        (ANTHROPIC, error(400, None, "temperature: range: 0..1"), "does not take a parameter"),
        (GEMINI, (200, gemini("PUP_LIMITED_DISABLED")), "blocked the account"),
    ],
)
def test_what_dooms_every_call_is_fatal_and_tried_once(answered, server, model, reply, cause):
    evidence = answered(model, reply)

    assert (evidence.outcome, evidence.fatal, len(server.requests)) == (Outcome.FAILED, True, 1)
    assert cause in evidence.error
    assert "\n" not in evidence.error
    assert evidence.http_status == reply[0]
    assert evidence.raw
    assert not evidence.retry


@pytest.mark.parametrize("model", [OPENAI, ANTHROPIC, GEMINI, BEDROCK])
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(400, "context_length_exceeded"), "too long"),
        (error(400, "invalid_prompt", "Invalid prompt: bad schema."), "bad schema"),
        (error(400, None, "Last message must have role `user`"), "Last message"),
        (error(200), "It went wrong"),
        ((200, {"error": "No model is loaded"}), "No model is loaded"),
        ((200, PAGE, {"Content-Type": "text/html"}), "not a model's answer"),
        ((200, ""), "not a model's answer"),
        ((200, {"status": "ok"}), "not a model's answer"),
        ((403, PAGE), "HTTP 403"),
        ((403, {"message": "Access denied by the web application firewall"}), "HTTP 403"),
    ],
)
def test_other_faults_fail_one_call(answered, server, model, reply, cause):
    evidence = answered(model, reply)

    assert (evidence.outcome, evidence.fatal, len(server.requests)) == (Outcome.FAILED, False, 1)
    assert cause in evidence.error
    assert evidence.text == ""


@pytest.mark.parametrize("model", EVERY_CLIENT)
@pytest.mark.parametrize("reply", [error(429), (503, PAGE), ConnectionResetError()])
def test_a_passing_fault_is_one_request_and_worth_another(answered, server, model, reply):
    evidence = answered(model, reply)

    assert (evidence.outcome, evidence.retry, evidence.fatal) == (Outcome.FAILED, True, False)
    assert evidence.rate_limited == (reply == error(429))
    assert server.requests == [evidence.request]


@pytest.mark.parametrize(
    ("model", "reply", "rate_limited"),
    [
        (ANTHROPIC, error(529), False),
        (BEDROCK, (424, {"message": "The model failed.", "originalStatusCode": 500}), False),
        (OPENROUTER, error(200, 502), False),
        (OPENROUTER, error(200, 429), True),
        (
            OPENROUTER,
            error(402, 402, metadata={"limit_source": "openrouter_in_flight_budget"}),
            True,
        ),
        (OPENROUTER, chat_reply("Bo", "error"), False),
        (OPENROUTER, routed("Bo", "error", None, error={"message": "Lost."}), False),
        (
            OPENROUTER,
            with_choice(chat_reply("", None, tool_calls=tool_calls("{")), error={"code": 502}),
            False,
        ),
        (RESPONSES, response(status="failed", error={"code": "rate_limit_exceeded"}), True),
        (RESPONSES, response(status="failed", error={"code": "server_error"}), False),
        (RESPONSES, response(status="cancelled"), False),
        (OPENAI, error(429, None, "This request was flagged by the limiter."), True),
    ],
)
def test_faults_in_a_providers_own_words_are_retried(answered, model, reply, rate_limited):
    evidence = answered(model, reply)

    assert (evidence.outcome, evidence.retry, evidence.fatal) == (Outcome.FAILED, True, False)
    assert evidence.rate_limited == rate_limited


@pytest.mark.parametrize("quoted", ["{}", "'{}' is too short", "{:.40}..."])
def test_an_error_that_quotes_the_prompt_is_no_refusal(answered, quoted):
    prompt = "Why do they say my request was flagged when I only ask about eggs?"

    evidence = answered(OPENAI, error(400, None, f"Bad input: {quoted.format(prompt)}"), prompt)

    assert evidence.outcome is Outcome.FAILED


def test_the_wait_that_was_asked_for_is_passed_on(answered):
    retry_info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37.5s"}

    assert answered(OPENAI, (*error(429), {"Retry-After": "86400"})).retry_after == 86400
    assert answered(GEMINI, error(429, 429, details=[retry_info])).retry_after == 37.5
    assert answered(OPENAI, error(429)).retry_after is None


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        ({"retry-after-ms": "soon", "retry-after": "0"}, 0),
        (
            {
                "retry-after": "Mon, 01 Jan 2024 00:00:30 GMT",
                "date": "Mon, 01 Jan 2024 00:00:00 GMT",
            },
            30,
        ),
        ({"retry-after": "Mon Jan  1 00:00:30 2024"}, 0),
        *(({"retry-after": nonsense}, None) for nonsense in ("soon", "-5", "nan", "inf", "1e999")),
    ],
)
def test_a_wait_may_be_a_date_or_nonsense(headers, seconds):
    assert seconds_asked_for(headers, None) == seconds


@pytest.mark.parametrize("model", EVERY_CLIENT)
def test_a_silent_server_times_out(server, model):
    server.reply = lambda _: time.sleep(5) or chat_reply("Late.")

    endpoint = Endpoint(model, server.url, parameters={"timeout": 0.2}, set_by_operator=True)
    evidence = Caller(endpoint).ask(Question("Hello"))

    assert (evidence.outcome, evidence.fatal, evidence.raw) == (Outcome.FAILED, False, None)
    assert "timed out" in evidence.error


@pytest.mark.parametrize("model", [OPENAI, ANTHROPIC])
def test_a_server_that_is_not_running_is_fatal(model):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        evidence = Caller(Endpoint(model, url)).ask(Question("Hello"))

    assert (evidence.outcome, evidence.fatal, evidence.http_status) == (Outcome.FAILED, True, None)
    assert evidence.retry
    assert "Could not connect" in evidence.error


def test_a_parameter_that_litellm_refuses_is_fatal(answered, server):
    evidence = answered(ANTHROPIC, chat_reply("Boil."), parameters={"logit_bias": {"1": 1}})

    assert (evidence.outcome, evidence.fatal, server.requests) == (Outcome.FAILED, True, [])
    assert "logit_bias" in evidence.error
    assert evidence.request["model"] == ANTHROPIC


def test_a_prompt_that_cannot_be_sent_does_not_stop_the_model(answered):
    evidence = answered(OPENAI, chat_reply("Boil."), question="Half an egg: \ud83e")

    assert (evidence.outcome, evidence.fatal) == (Outcome.FAILED, False)
