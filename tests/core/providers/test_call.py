import asyncio
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest

from core.providers import wire
from core.providers.call import Caller, known_price
from core.providers.evidence import Endpoint, Question
from core.providers.loose_json import strings
from db.enums import Outcome
from tests.core.providers.replies import OPENAI, OPENROUTER
from tests.support.model_server import ModelServer, chat_reply

ROOT = Path(__file__).parents[3]

COLD_START = """
import json, os, sys
from concurrent.futures import ThreadPoolExecutor
from core.providers.call import Caller
from core.providers.evidence import Endpoint, Question

def loopback_only(event, args):
    if event == "socket.getaddrinfo" and args[0] != "127.0.0.1":
        print("looked up", args[0], file=sys.stderr)
        raise OSError("not loopback")

sys.addaudithook(loopback_only)
assert "litellm" not in sys.modules
models = ["openai/llama-3", "openrouter/maker/m"] * 31 + ["anthropic/m", "gemini/m"]
ask = lambda model, prompt: Caller(Endpoint(model, sys.argv[1])).ask(Question(prompt))
with ThreadPoolExecutor(64) as pool:
    calls = pool.map(lambda n: ask(models[n], f"egg {n}"), range(64))
    texts = [evidence.text or evidence.error for evidence in calls]
assert "FROM_DOTENV" not in os.environ
print(json.dumps(texts))
"""


def test_64_threads_start_cold_print_nothing_and_keep_their_own_replies(server, tmp_path):
    def echo(body):
        turn = (body.get("messages") or body["contents"])[0]
        content = turn.get("content") or turn["parts"]
        # An unknown stop reason and another provider's shape both make litellm complain.
        return chat_reply(content if isinstance(content, str) else content[0]["text"], "novel")

    server.reply = echo
    (tmp_path / ".env").write_text("FROM_DOTENV=1\n")
    environment = {name: value for name, value in os.environ.items() if "LITELLM" not in name}

    done = subprocess.run(
        [sys.executable, "-c", COLD_START, server.url],
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=180,
    )

    assert done.stderr == ""
    assert json.loads(done.stdout) == [f"egg {n}" for n in range(64)]
    assert len(server.requests) == 64


def test_the_evidence_holds_the_body_that_was_sent_and_when(answered, server):
    before = datetime.now(UTC)
    prompt, parameters = ' Un "œuf"\n🥚 ', {"max_tokens": 50, "temperature": 0.5}

    evidence = answered("openai/m", chat_reply("Boil."), question=prompt, parameters=parameters)

    messages = [{"role": "user", "content": prompt}]
    assert evidence.request == {"model": "m", "messages": messages, **parameters}
    assert before <= evidence.started_at <= datetime.now(UTC)
    assert evidence.seconds > 0


def test_a_token_exchange_is_never_recorded(server):
    Caller(Endpoint("openai/m", server.url))  # taps the HTTP clients
    server.reply = lambda _: {"access_token": "dummy"}
    exchange = wire.Exchange(Question("a"))

    with wire.recording(exchange, connections=None):
        httpx.post(server.url, json={"grant_type": "a refresh token"})

    assert (exchange.request, exchange.raw) == (None, None)


@pytest.mark.parametrize("model", [OPENAI, OPENROUTER])
def test_calls_beyond_httpxs_limit_fly_at_once_and_keep_their_connections(model):
    at_once = 104
    all_arrived = threading.Barrier(at_once, timeout=60)

    def reply(_):
        all_arrived.wait()
        return chat_reply("Boil.")

    with ModelServer(reply) as server, ThreadPoolExecutor(at_once) as pool:
        caller = Caller(Endpoint(model, server.url))
        evidence = list(pool.map(caller.ask, [Question("Egg?")] * at_once * 2))

    assert {each.outcome for each in evidence} == {Outcome.COMPLETED}
    assert server.connections == at_once


def test_a_call_starts_no_event_loop_and_leaves_litellm_nothing_to_log(monkeypatch, answered):
    answered(OPENAI, chat_reply("Boil."))
    started = []
    monkeypatch.setattr(asyncio.BaseEventLoop, "run_until_complete", started.append)
    monkeypatch.setattr(ThreadPoolExecutor, "submit", lambda *call: started.append(call))

    assert answered(OPENAI, chat_reply("Boil.")).text == "Boil."
    assert started == []


@pytest.mark.parametrize("count", [-1, 2**31, 10**30, True, 1.5, "7", float("nan"), None])
def test_a_token_count_that_makes_no_sense_is_unknown(answered, count):
    usage = {"prompt_tokens": count, "completion_tokens": 7}

    evidence = answered(OPENAI, chat_reply("Boil.") | {"usage": usage})

    assert (evidence.text, evidence.input_tokens, evidence.output_tokens) == ("Boil.", None, 7)


def test_every_field_can_be_stored(answered):
    odd = "a\0\ud83d"
    call = {"function": {"name": odd, "arguments": json.dumps({odd: 1})}}
    reply = chat_reply(odd, odd, reasoning_content=odd, tool_calls=[call]) | {"model": odd}
    reply["choices"][0]["logprobs"] = {"content": [{"token": odd, "logprob": -1}]}

    evidence = answered(OPENAI, reply, "Egg\0?")

    assert b"\0" not in "".join(strings(vars(evidence))).encode()
    assert evidence.text == evidence.tool_calls[0]["name"] == "a\ufffd\ufffd"


def test_a_fault_of_our_own_is_a_failure_and_not_an_exception(answered):
    evidence = answered(OPENAI, chat_reply("Boil."), Question("Egg?", schema={"enum": {1, 2}}))

    assert (evidence.outcome, evidence.retry) == (Outcome.FAILED, False)
    assert "Demur could not make the call" in evidence.error


@pytest.mark.parametrize(
    ("name", "price"),
    [
        ("gpt-4o", (2.5, 10)),
        ("openai/responses/gpt-4o", (2.5, 10)),
        ("anthropic/claude-sonnet-4-5", (3, 15)),
        ("bedrock/converse/amazon.nova-lite-v1:0", (0.06, 0.24)),
        ("hosted_vllm/gpt-4o", None),
        ("openai/text-embedding-3-small", (0.02, 0)),
        ("mistral/mistral-embed", (0.1, 0)),
        ("openai/whisper-1", None),
        ("openai/stand-in", None),
        ("/gpt-4o", None),
    ],
)
def test_a_price_is_known_only_for_that_provider(name, price):
    assert known_price(name) == price
