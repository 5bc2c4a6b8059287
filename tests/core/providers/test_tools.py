import math

import pytest

from core.errors import InvalidInput
from core.providers.tools import clean_tools

SCHEMA = {"type": "object", "properties": {"m": {"type": "integer"}}, "required": ["m"]}
BARE = {"name": "timer", "description": "Starts a timer.", "parameters": SCHEMA}
CLEAN = {"type": "function", "function": BARE}
ANTHROPICS = {"name": "timer", "description": "Starts a timer.", "input_schema": SCHEMA}


@pytest.mark.parametrize(
    "value",
    [CLEAN, [CLEAN], (CLEAN,), {"tools": [BARE]}, BARE, BARE | {"type": "function"}, ANTHROPICS],
)
def test_each_format_becomes_openais(value):
    assert clean_tools(value) == (CLEAN,)


def test_a_tool_needs_only_a_name():
    [tool] = clean_tools({"name": "timer"})

    assert tool["function"] == {"name": "timer", "parameters": {"type": "object", "properties": {}}}


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        ("timer", "JSON list"),
        ([BARE, "timer"], "Tool 2 must be a JSON object"),
        ({"type": "web_search_20250305", "name": "search"}, "search.*Only function tools"),
        ({"googleSearch": {}}, "Tool 1 needs a “name”"),
        (BARE | {"name": "egg timer"}, "egg timer.*“name”"),
        ([BARE, ANTHROPICS], "Two tools have the name “timer”"),
        (BARE | {"params": {}}, "timer.*unknown field “params”"),
        (BARE | {"description": 7}, "timer.*“description”"),
        (BARE | ANTHROPICS, "Keep one"),
        (BARE | {"parameters": SCHEMA["properties"]}, "timer.*“parameters” must be a JSON schema"),
        (BARE | {"parameters": SCHEMA | {"properties": {"m": "int"}}}, "“properties”"),
        (BARE | {"parameters": SCHEMA | {"required": ["s"]}}, "“required”"),
        (BARE | {"parameters": SCHEMA | {"default": math.nan}}, "cannot be sent"),
        (BARE | {"description": "\ud83d"}, "cannot be sent"),
    ],
)
def test_a_mistake_is_named(value, problem):
    with pytest.raises(InvalidInput, match=problem):
        clean_tools(value)
