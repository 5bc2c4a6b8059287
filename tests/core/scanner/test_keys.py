"""Keys are put together here, so that the repository holds nothing that looks like one."""

import pytest

from core.scanner.scan import Rule, scan


def body(length):
    return ("aB3" * length)[:length]


def found(text):
    return [(finding.rule, finding.value) for finding in scan(text)]


def key_line(edge):
    return "-" * 5 + f"{edge} RSA PRIVATE" + " KEY" + "-" * 5


PREFIXES = ["sk-", "sk-proj-", "sk-ant-api03-", "hf_", "ghp_", "github_pat_", "glpat-", "gsk_"]
PREFIXES += ["xai-", "xoxb-", "AIza", "sk_live_", "npm_", "hooks.slack.com/services/"]
KEYS = [prefix + body(36) for prefix in PREFIXES]
KEYS += ["AKIA" + body(16).upper(), ".".join(["eyJ" + body(20), "eyJ" + body(30), body(40)])]


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
@pytest.mark.parametrize("frame", ["Why does {} fail?", "密钥{}无效", 'api_key="{}"'])
def test_a_provider_key_is_found_once(key, frame):
    assert found(frame.format(key)) == [(Rule.API_KEY, key)]


NAMED = [
    "MY_API_KEY={}",
    '{{"client_secret": "{}"}}',
    "aws_secret_access_key = {}",
    "My password is {}.",
    "https://example.org/?token={}&page=2",
    "Authorization: Bearer {}",
    "**API key:** {}",
    "**Password**: {}",
    r"{{\"api_key\": \"{}\"}}",
    "tool --api-key {} --verbose",
    "tool --password {}",
    "https://example.org/maps?key={}",
    "postgresql://demur:{}@db.example.org/demur",
]


@pytest.mark.parametrize("frame", NAMED)
def test_a_secret_is_known_by_its_name(frame):
    assert found(frame.format(body(24))) == [(Rule.API_KEY, body(24))]


@pytest.mark.parametrize("ending", ["", "\n" + key_line("END")], ids=["cut off", "whole"])
def test_a_private_key_is_one_finding(ending):
    block = f"{key_line('BEGIN')}\n{body(64)}\n{body(64)}{ending}"
    assert found(f"Here:\n{block}\nWhat now?") == [(Rule.API_KEY, block)]


ORDINARY = [
    "api_key=YOUR_API_KEY_1",
    'api_key = os.environ["OPENAI_API_KEY"]',
    "token = tokenizer2.next_token()",
    "password: ********",
    "The password is incorrect. The secret is patience. A token: something given.",
    "The password is 12-character at least, and the token is base64-encoded.",
    "A risk-assessment-framework-for-2024 and sk-learn-compatible-estimators",
    "sk-" + "x" * 40,
    "max_tokens=4096",
    "hf_AutoModelForCausalLM and sk-llama-3-8b-instruct-v0.2-awq",
    "pad_token=endoftext_50256x",
    "canary token: 00000000-aaaa-4bbb-8ccc-0000dddd0000",
    "https://example.org/list?key=title-ascending",
    "The bearer responsibilities",
    "postgresql://user:password@db.example.org/demur",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_talk_of_keys_passes(text):
    assert scan(text) == []
