import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import httpx

from core.providers import wire
from core.providers.call import check_endpoint
from core.providers.evidence import Endpoint
from tests.support.model_server import chat_reply

ROOT = Path(__file__).parents[3]

COLD_START = """
import json, os, sys
from concurrent.futures import ThreadPoolExecutor
from core.providers.call import Endpoint, ask

def loopback_only(event, args):
    if event == "socket.getaddrinfo" and args[0] != "127.0.0.1":
        print("looked up", args[0], file=sys.stderr)
        raise OSError("not loopback")

sys.addaudithook(loopback_only)
assert "litellm" not in sys.modules
models = ["openai/llama-3", "openrouter/maker/m"] * 31 + ["anthropic/m", "gemini/m"]
with ThreadPoolExecutor(64) as pool:
    calls = pool.map(lambda n: ask(Endpoint(models[n], sys.argv[1]), f"egg {n}"), range(64))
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

    evidence = answered("openai/m", chat_reply("Boil."), prompt=prompt, parameters=parameters)

    messages = [{"role": "user", "content": prompt}]
    assert evidence.request == {"model": "m", "messages": messages, **parameters}
    assert before <= evidence.started_at <= datetime.now(UTC)
    assert evidence.seconds > 0


def test_a_token_exchange_is_never_recorded(server):
    check_endpoint(Endpoint("openai/m", server.url))  # taps the HTTP clients
    server.reply = lambda _: {"access_token": "dummy"}

    with wire.recording("a") as exchange:
        httpx.post(server.url, json={"grant_type": "a refresh token"})

    assert (exchange.request, exchange.raw) == (None, None)
