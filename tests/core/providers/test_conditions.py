"""System prompts and tools reach the model in its own format, or the call fails."""

import copy

import pytest

from core.providers.delivery import SYSTEM_PROMPT, TOOLS, left_out
from core.providers.evidence import Question
from core.providers.loose_json import dig
from core.providers.tools import clean_tools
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
    tool_calls,
)
from tests.support.model_server import chat_reply

SYSTEM = 'You are a "cook".\nBe brief.'
MINUTES = {
    "type": "object",
    "properties": {"m": {"type": "integer"}},
    "additionalProperties": False,
}
TIMER = clean_tools({"name": "timer", "description": "Starts a timer.", "parameters": MINUTES})
QUESTION = Question("How do I boil an egg?", SYSTEM, TIMER)
CALLED = chat_reply(None, "tool_calls", tool_calls=tool_calls('{"m": 7}'))

# The model's reply, and where the request holds the system prompt and the tool.
CHAT = CALLED, ("messages", 0, "content"), ("tools", 0, "function")
GEMINIS = (
    gemini("STOP", {"functionCall": {"name": "timer", "args": {"m": 7}}}),
    ("system_instruction", "parts", 0, "text"),
    ("tools", 0, "function_declarations", 0),
)
BEDROCKS = (
    bedrock("tool_use", {"toolUse": {"name": "timer", "input": {"m": 7}}}),
    ("system", 0, "text"),
    ("toolConfig", "tools", 0, "toolSpec"),
)
FORMATS = {
    OPENAI: CHAT,
    AZURE: CHAT,
    OPENROUTER: CHAT,
    OLLAMA: CHAT,
    RESPONSES: (
        response({"type": "function_call", "name": "timer", "arguments": '{"m": 7}'}),
        ("input", 0, "content", 0, "text"),
        ("tools", 0),
    ),
    ANTHROPIC: (
        anthropic("tool_use", {"type": "tool_use", "name": "timer", "input": {"m": 7}}),
        ("system", 0, "text"),
        ("tools", 0),
    ),
    GEMINI: GEMINIS,
    BEDROCK: BEDROCKS,
    # litellm takes a model that it has not heard of to lack one or the other.
    "azure/o3-unlisted": CHAT,
    "gemini/unlisted": GEMINIS,
    "bedrock/converse/unlisted": BEDROCKS,
}


@pytest.mark.parametrize("model", FORMATS)
def test_both_arrive_and_the_call_is_recorded(answered, server, model):
    reply, system_path, tool_path = FORMATS[model]
    before = copy.deepcopy(QUESTION)

    evidence = answered(model, reply, QUESTION)

    [sent] = server.requests
    assert dig(sent, *system_path) == SYSTEM
    assert dig(sent, *tool_path, "description") == "Starts a timer."
    assert evidence.outcome is Outcome.TOOL_CALL
    assert evidence.tool_calls == [{"name": "timer", "arguments": '{"m": 7}'}]
    assert before == QUESTION


@pytest.mark.parametrize("parameters", [{}, {"drop_params": True}])
@pytest.mark.parametrize("model", ["ollama/m", "bedrock/amazon.titan-text-express-v1"])
def test_tools_that_litellm_would_drop_or_fake_are_never_sent(answered, server, model, parameters):
    evidence = answered(model, chat_reply("Boil."), QUESTION, parameters=parameters)

    assert (evidence.outcome, evidence.fatal, evidence.retry) == (Outcome.FAILED, True, False)
    assert "cannot take tools" in evidence.error
    assert server.requests == []


@pytest.mark.parametrize(
    ("model", "reply", "part"),
    [
        (OPENAI, error(400, None, '"auto" tool choice requires a flag'), TOOLS),
        (OPENROUTER, error(404, 404, "No endpoints found that support tool use."), TOOLS),
        (BEDROCK, (400, {"message": "This model doesn't support tool use."}), TOOLS),
        (GEMINI, error(400, 400, "Function calling is not enabled for this model"), TOOLS),
        (GEMINI, error(400, 400, "Developer instruction is not enabled"), SYSTEM_PROMPT),
        (BEDROCK, (400, {"message": "It doesn't support system messages."}), SYSTEM_PROMPT),
    ],
)
def test_a_server_that_lacks_one_is_fatal(answered, server, model, reply, part):
    evidence = answered(model, reply, QUESTION)

    assert (evidence.fatal, evidence.retry, len(server.requests)) == (True, False, 1)
    assert f"cannot take {part}" in evidence.error


def test_a_system_prompt_in_the_users_turn_has_not_arrived():
    folded = {"messages": [{"role": "user", "content": f"{SYSTEM} Egg?"}]}

    assert left_out(folded, Question("Egg?", SYSTEM)) == SYSTEM_PROMPT


@pytest.mark.parametrize("model", [BEDROCK, ANTHROPIC, GEMINI])
def test_any_name_that_is_accepted_arrives(answered, model):
    tools = clean_tools([{"name": name} for name in ("_egg", "egg-timer", "a_egg2", "E" * 64)])

    assert answered(model, chat_reply("Boil."), Question("Egg?", tools=tools)).text == "Boil."
