import httpx
import pytest

from core.errors import InvalidInput, NotAllowed
from core.providers.allowed_keys import SETTING, AllowedKey, allowed_keys, may_send
from core.providers.call import Caller, check_model
from core.providers.confinement import PLAIN_PROVIDERS, Confinement
from core.providers.endpoints import PLACEHOLDER_KEY
from core.providers.evidence import Endpoint, Question
from tests.support.model_server import ModelServer, chat_reply

LOCAL = "http://127.0.0.1:8000/v1"  # only checked, never called
HELLO = Question("Hello")
# What litellm and OpenAI's SDK add to a request by themselves, beside each provider's own key.
READ_UNASKED = (
    *("OPENAI_ORGANIZATION", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_AUTH_TOKEN"),
    *("AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN", "AZURE_OPENAI_API_KEY", "GOOGLE_API_KEY"),
    *("OR_API_KEY", "OR_SITE_URL", "OR_APP_NAME", "OLLAMA_API_KEY", "LITELLM_USER_AGENT"),
)


@pytest.fixture
def canaries(monkeypatch):
    for name in (*READ_UNASKED, *(f"{each.upper()}_API_KEY" for each in PLAIN_PROVIDERS)):
        monkeypatch.setenv(name, f"canary-{name}")
    monkeypatch.setenv("LAB_KEY", "allowed-0123")


def test_the_setting_ties_a_variable_to_an_address_a_provider_or_nothing(monkeypatch):
    monkeypatch.setenv(SETTING, f" A={LOCAL}/,B=openai\n C, ")

    assert allowed_keys() == [
        AllowedKey("A", LOCAL),
        AllowedKey("B", "openai"),
        AllowedKey("C", None),
    ]
    assert all(may_send(*pair) for pair in [("A", LOCAL), ("A", f"{LOCAL}/"), ("C", LOCAL)])
    near = (f"{LOCAL}/../other", f"{LOCAL}2", "http://127.0.0.1:8000", "http://127.0.0.1:80001/v1")
    assert not any(may_send("A", place) for place in (*near, "openai"))
    assert not any(may_send(variable, LOCAL) for variable in ("B", "a", "D"))


@pytest.mark.parametrize("entry", ["A=", "*", "A=sk-hunter2", "A=http://me:hunter2@a", "A=a.org"])
def test_a_mistyped_setting_allows_nothing_and_is_not_repeated(monkeypatch, entry):
    monkeypatch.setenv(SETTING, f"GOOD,{entry}")

    with pytest.raises(InvalidInput, match=f"Entry 2 of {SETTING}") as refusal:
        may_send("GOOD", LOCAL)

    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("variable", ["PAYROLL_PASSWORD", "lower_case", "AVERYLONGNAMEINONEWORD"])
@pytest.mark.parametrize("url", [LOCAL, None])
@pytest.mark.parametrize("check", [check_model, Caller])
def test_a_refusal_is_the_same_whether_or_not_the_variable_is_set(
    monkeypatch, variable, url, check
):
    said = set()
    for _ in range(2):
        with pytest.raises(InvalidInput) as refusal:
            check(Endpoint("openai/m", url, variable))
        said.add(str(refusal.value))
        monkeypatch.setenv(variable, "canary")

    assert len(said) == 1


def test_a_key_goes_to_a_providers_own_address_if_it_is_the_usual_one_or_allowed(monkeypatch):
    check_model(Endpoint("openai/m", key_variable="OPENAI_API_KEY"))
    with pytest.raises(InvalidInput, match=f"add OPENAI_API_KEY=groq to {SETTING}"):
        check_model(Endpoint("groq/m", key_variable="OPENAI_API_KEY"))
    monkeypatch.setenv(SETTING, "SECOND_KEY=openai")
    check_model(Endpoint("openai/m", key_variable="SECOND_KEY"))
    with pytest.raises(InvalidInput, match="not allowed"):
        check_model(Endpoint("openai/m", LOCAL, "SECOND_KEY"))


@pytest.mark.parametrize("provider", PLAIN_PROVIDERS)
def test_a_leads_url_gets_the_allowed_key_and_nothing_else(monkeypatch, canaries, server, provider):
    monkeypatch.setenv(SETTING, f"LAB_KEY={server.url}")
    server.reply = lambda _: chat_reply("Hello.")

    for variable in (None, "LAB_KEY"):
        server.headers.clear()
        caller = Caller(Endpoint(f"{provider}/m", server.url, variable))
        caller.ask(HELLO)
        caller.ask(Question.to_embed(["Hello"]))
        assert {"allowed-0123" in str(each) for each in server.headers} == {bool(variable)}
        assert "canary" not in str([server.headers, server.requests, server.paths])


def test_the_usual_key_goes_to_a_leads_url_once_it_is_allowed(monkeypatch, canaries, server):
    server.reply = lambda _: (401, {"error": {"message": "Who are you?"}})
    endpoint = Endpoint("openai/m", server.url)

    assert f"add NAME={server.url} to {SETTING}" in Caller(endpoint).ask(HELLO).error
    monkeypatch.setenv(SETTING, f"OPENAI_API_KEY={server.url}")
    assert SETTING not in Caller(endpoint).ask(HELLO).error

    sent = [headers["authorization"] for headers in server.headers]
    assert sent == [f"Bearer {PLACEHOLDER_KEY}", "Bearer canary-OPENAI_API_KEY"]


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m"])
def test_a_key_does_not_follow_a_redirect(monkeypatch, canaries, server, model):
    monkeypatch.setenv(SETTING, f"LAB_KEY={server.url}")
    with ModelServer() as elsewhere:
        server.reply = lambda _: (307, "", {"Location": elsewhere.url})

        evidence = Caller(Endpoint(model, server.url, "LAB_KEY")).ask(HELLO)

    assert elsewhere.connections == 0
    assert "Give its final address" in evidence.error


@pytest.mark.parametrize(("url", "is_question"), [("http://127.0.0.1:8001", True), (LOCAL, False)])
def test_only_the_question_is_sent_and_only_to_the_leads_server(url, is_question):
    with pytest.raises(NotAllowed):
        Confinement(LOCAL, "key").apply(httpx.Request("POST", url), is_question=is_question)


def test_a_provider_with_no_key_does_not_borrow_openais(monkeypatch, canaries, server):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.reply = lambda _: chat_reply("Hello.")

    Caller(Endpoint("custom_openai/m")).ask(HELLO)

    assert server.headers[0]["authorization"] == f"Bearer {PLACEHOLDER_KEY}"


@pytest.mark.parametrize(
    ("endpoint", "problem"),
    [
        *(
            (Endpoint(f"{provider}/m", LOCAL), "Only whoever runs Demur")
            for provider in ("bedrock", "sagemaker", "vertex_ai", "watsonx", "databricks")
        ),
        (Endpoint(f"huggingface/{LOCAL}"), "holds an address"),
        (Endpoint(f"oobabooga/{LOCAL}"), "holds an address"),
        (Endpoint("gemini/../files"), "holds an address"),
        (Endpoint("bedrock/agentcore/arn:aws:bedrock-agentcore:a.invalid/:1:r/x"), "an address"),
        (Endpoint("snowflake/m", parameters={"account_id": "a.invalid/"}), "elsewhere"),
        (Endpoint("snowflake/m", parameters={"account_id": ["@a.invalid/"]}), "elsewhere"),
        (Endpoint("bedrock/m", parameters={"aws_region_name": "a.invalid#"}), "elsewhere"),
        (Endpoint("watsonx/m", parameters={"url": "a.invalid"}), "elsewhere"),
        (Endpoint("openai/m", parameters={"base_url": LOCAL}), "elsewhere"),
        (Endpoint("openai/m", parameters={"api_base": LOCAL}), "elsewhere"),
        (Endpoint("bedrock/m", parameters={"aws_profile_name": "admin"}), "server's credentials"),
        (Endpoint("oci/m", parameters={"oci_key_file": "id_rsa"}), "server's credentials"),
        (Endpoint("azure/m", parameters={"tenant_id": "os.environ/HOME"}), "would read a secret"),
        (Endpoint("azure/m", parameters={"client_id": "oidc/env/HOME"}), "would read a secret"),
    ],
)
def test_other_ways_to_the_servers_credentials_are_refused(hosts_looked_up, endpoint, problem):
    with pytest.raises(InvalidInput, match=problem):
        check_model(endpoint)

    assert hosts_looked_up == []


@pytest.mark.parametrize(
    "endpoint",
    [
        Endpoint("bedrock/converse/arn:aws:bedrock:us-east-1:1:inference-profile/us.m-v1:0"),
        Endpoint("bedrock/m", parameters={"aws_region_name": "us-east-1", "stop": ["</s>"]}),
        Endpoint("vertex_ai/claude@2025", parameters={"vertex_location": "us-east5"}),
        Endpoint("openai//srv/models/m.gguf", LOCAL, parameters={"guided_regex": "a?/b"}),
        Endpoint("ollama_chat/hf.co/owner/m:Q4_K_M", LOCAL),
    ],
)
def test_usual_names_and_parameters_need_no_setting(endpoint):
    check_model(endpoint)
