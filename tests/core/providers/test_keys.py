import json

import pytest

from core.errors import InvalidInput
from core.providers.call import Caller, check_model
from core.providers.endpoints import PLACEHOLDER_KEY
from core.providers.evidence import Endpoint
from core.providers.masking import MASK, masked
from tests.support.model_server import chat_reply

KEY = "sk-dummy/0123456789abcdef"
LOCAL = "http://127.0.0.1:8000/v1"  # only checked, never called


@pytest.mark.parametrize(
    ("endpoint", "advice"),
    [
        (Endpoint("stand-in", LOCAL), "openai/stand-in"),
        (Endpoint("openai/", LOCAL), "names no model"),
        (Endpoint("github_copilot/stand-in"), "sign-in"),
        (Endpoint("openai/m", "127.0.0.1:8000"), "http://"),
        (Endpoint("openai/m", "ftp://127.0.0.1"), "http://"),
        (Endpoint("openai/m", "http://127.0.0.1:port"), "http://"),
        (Endpoint("openai/m", "http://me:0123456789@127.0.0.1"), "password"),
        (Endpoint("openai/m", f"{LOCAL}?api_key={KEY}"), "password"),
        (Endpoint("openai/m", LOCAL, "UNSET_API_KEY", {}, True), "UNSET_API_KEY is not set"),
        (Endpoint("openai/m", LOCAL, KEY), "not the key itself"),
        (Endpoint("openai/m", LOCAL, "hf_dummy0123456789", {}, True), "not the key itself"),
        (Endpoint("openai/m", LOCAL, "DUMMY0123456789ABCDE"), "not the key itself"),
        (Endpoint("openai/m", LOCAL, parameters={"api_key": KEY}), "api_key"),
        (Endpoint("gpt-4o"), "OPENAI_API_KEY is not set"),
        (Endpoint("anthropic/m"), "ANTHROPIC_API_KEY is not set"),
        (Endpoint("gemini/m"), "GEMINI_API_KEY is not set"),
        (Endpoint("groq/m"), "GROQ_API_KEY is not set"),
    ],
)
def test_bad_settings_are_refused_with_no_network(hosts_looked_up, endpoint, advice):
    with pytest.raises(InvalidInput, match=advice) as refusal:
        Caller(endpoint)

    assert "0123456789" not in str(refusal.value)
    assert hosts_looked_up == []


@pytest.mark.parametrize("model", ["gpt-4o", "gemini/m", "groq/m", "bedrock/m", "ollama_chat/m"])
def test_usual_variables_are_found_with_no_network(monkeypatch, hosts_looked_up, model):
    for name in ("OPENAI_API_KEY", "GOOGLE_API_KEY", "GROQ_API_KEY"):
        monkeypatch.setenv(name, KEY)

    Caller(Endpoint(model))

    assert hosts_looked_up == []


@pytest.mark.parametrize("model", ["openai/m", "groq/m"])
@pytest.mark.parametrize("value", ["", " ", "two\nlines", "“quoted”"])
def test_an_empty_or_garbled_variable_is_no_key(monkeypatch, model, value):
    variable = f"{model[:-2].upper()}_API_KEY"
    monkeypatch.setenv(variable, value)

    with pytest.raises(InvalidInput, match=variable):
        Caller(Endpoint(model))


@pytest.mark.parametrize("variable", [None, "UNSET_API_KEY", "lab_key_2"])
def test_a_model_may_be_checked_where_its_key_is_not_set(variable):
    check_model(Endpoint("anthropic/m", key_variable=variable, set_by_operator=True))


@pytest.mark.parametrize("key", [KEY, "hf_dummy0123456789abcdef", "DUMMY0123456789ABCDE"])
def test_a_key_is_never_taken_for_its_variable(key):
    with pytest.raises(InvalidInput, match="not the key itself"):
        check_model(Endpoint("anthropic/m", key_variable=key))


def test_the_named_key_wins_over_the_usual_one_and_the_placeholder(monkeypatch, answered, server):
    answered("openai/m", chat_reply("Boil."))
    monkeypatch.setenv("OPENAI_API_KEY", "usual")
    answered("openai/m", chat_reply("Boil."))
    monkeypatch.setenv("LAB_KEY", "named\n")
    answered("openai/m", chat_reply("Boil."), key_variable="LAB_KEY")

    sent = [headers["authorization"] for headers in server.headers]
    assert sent == [f"Bearer {PLACEHOLDER_KEY}", "Bearer usual", "Bearer named"]


@pytest.mark.parametrize(
    "reply",
    [
        (401, {"error": {"message": f"Incorrect API key provided: {KEY}."}}),
        (401, {"error": {"message": "." * 280 + KEY}}),
        (401, json.dumps({"error": KEY}).replace("/", "\\/")),
        chat_reply(KEY, KEY, reasoning_content=KEY) | {"model": KEY},
    ],
)
@pytest.mark.parametrize(
    ("model", "variable"),
    [
        ("openai/m", "OPENAI_API_KEY"),
        ("anthropic/m", "ANTHROPIC_AUTH_TOKEN"),
        ("gemini/m", "GEMINI_API_KEY"),
        ("bedrock/converse/m", "AWS_ACCESS_KEY_ID"),
    ],
)
def test_an_echoed_key_is_masked_in_every_field(monkeypatch, answered, model, variable, reply):
    monkeypatch.setenv(variable, KEY)

    evidence = answered(model, reply, question=f"Is {KEY} a key?")

    assert "sk-dummy" not in repr(evidence)
    assert MASK in evidence.raw


@pytest.mark.parametrize("key", ["x", "test", "1234", "anything"])
def test_a_dummy_key_is_masked_only_where_it_is_called_a_key(key):
    text = "Solve for x, test 1234 eggs, and say anything. The key point: test."

    assert masked(text, [key]) == text
    assert masked(f"Incorrect API key provided: {key}.", [key]).endswith(f": {MASK}.")


def test_a_dummy_key_never_changes_an_answer(monkeypatch, answered):
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    code = 'Write api_key = "test" in your test.'

    assert answered("openai/m", chat_reply(code)).text == code
