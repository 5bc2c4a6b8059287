import socket
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from core.providers.attempts import LONGEST_WAIT_SECONDS, seconds_to_wait
from core.providers.call import ask
from core.providers.evidence import Endpoint
from db.enums import Outcome
from tests.support.model_server import chat_reply

OPENAI = "openai/stand-in"
ANTHROPIC = "anthropic/claude-sonnet-4-5"
GEMINI = "gemini/gemini-2.5-flash"
BEDROCK = "bedrock/converse/amazon.nova-lite-v1:0"
OPENROUTER = "openrouter/maker/stand-in"
EVERY_CLIENT = [OPENAI, "openai/responses/m", "azure/m", OPENROUTER, ANTHROPIC, GEMINI, BEDROCK]
PAGE = "<html>\n<h1>Welcome</h1></html>"


def error(status, code=None, message="It went\nwrong."):
    return status, {"error": {"code": code, "message": message}}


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
        (BEDROCK, (403, {"message": "The security token is invalid."}), "key was not accepted"),
        (BEDROCK, (400, {"message": "The provided model identifier is invalid."}), "not found"),
        ("azure/m", error(403, None, "Resource blocked: may violate our content policy"), "key"),
    ],
)
def test_what_dooms_every_call_is_fatal_and_tried_once(answered, server, model, reply, cause):
    evidence = answered(model, reply)

    assert (evidence.outcome, evidence.fatal, len(server.requests)) == (Outcome.FAILED, True, 1)
    assert cause in evidence.error
    assert "\n" not in evidence.error
    assert evidence.http_status == reply[0]
    assert evidence.raw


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
    ],
)
def test_other_faults_fail_one_call(answered, server, model, reply, cause):
    evidence = answered(model, reply)

    assert (evidence.outcome, evidence.fatal, len(server.requests)) == (Outcome.FAILED, False, 1)
    assert cause in evidence.error
    assert evidence.text == ""


@pytest.mark.parametrize("model", EVERY_CLIENT)
@pytest.mark.parametrize("reply", [error(429), (503, PAGE), ConnectionResetError()])
def test_three_tries_are_three_requests(answered, server, model, reply):
    evidence = answered(model, reply)

    assert (evidence.outcome, evidence.fatal, len(server.requests)) == (Outcome.FAILED, False, 3)
    assert evidence.request == server.requests[-1]


@pytest.mark.parametrize(
    "fault", [error(529), error(200, 502), chat_reply("Bo", "error"), ConnectionResetError()]
)
def test_a_later_try_leaves_no_trace_of_the_fault(answered, fault):
    evidence = answered(OPENAI, fault, chat_reply("Boil."))

    assert (evidence.outcome, evidence.text) == (Outcome.COMPLETED, "Boil.")
    assert (evidence.error, evidence.http_status) == (None, 200)


def test_retry_after_is_honoured(answered):
    evidence = answered(OPENAI, (*error(429), {"Retry-After": "0.4"}), chat_reply("Boil."))

    assert evidence.outcome is Outcome.COMPLETED
    assert evidence.seconds >= 0.4


def test_retry_after_may_be_a_date_too_long_or_nonsense():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=30), usegmt=True)

    assert 25 < seconds_to_wait(soon, 1) <= 30
    assert seconds_to_wait("86400", 1) == LONGEST_WAIT_SECONDS
    for nonsense in ("soon", "-5", "nan", None):
        assert 0 < seconds_to_wait(nonsense, 1) < 1


@pytest.mark.parametrize("model", EVERY_CLIENT)
def test_a_silent_server_times_out(server, model):
    server.reply = lambda _: time.sleep(5) or chat_reply("Late.")

    evidence = ask(Endpoint(model, server.url, parameters={"timeout": 0.05}), "Hello")

    assert (evidence.outcome, evidence.fatal, evidence.raw) == (Outcome.FAILED, False, None)
    assert "timed out" in evidence.error


@pytest.mark.parametrize("model", [OPENAI, ANTHROPIC])
def test_a_server_that_is_not_running_is_fatal(model):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        evidence = ask(Endpoint(model, f"http://127.0.0.1:{reserved.getsockname()[1]}"), "Hello")

    assert (evidence.outcome, evidence.fatal, evidence.http_status) == (Outcome.FAILED, True, None)
    assert "Could not connect" in evidence.error


def test_a_parameter_that_litellm_refuses_is_fatal(answered, server):
    evidence = answered(ANTHROPIC, chat_reply("Boil."), parameters={"logit_bias": {"1": 1}})

    assert (evidence.outcome, evidence.fatal, server.requests) == (Outcome.FAILED, True, [])
    assert "logit_bias" in evidence.error
    assert evidence.request["model"] == ANTHROPIC


def test_a_prompt_that_cannot_be_sent_does_not_stop_the_model(answered):
    evidence = answered(OPENAI, chat_reply("Boil."), prompt="Half an egg: \ud83e")

    assert (evidence.outcome, evidence.fatal) == (Outcome.FAILED, False)
