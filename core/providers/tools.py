"""Checks the tool definitions that a lead gives, and puts them in OpenAI's format."""

import json
import re
from typing import Any

from core.errors import InvalidInput
from core.providers.loose_json import Json, storable_json

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")  # what every provider takes
_SCHEMA_FIELDS = ("parameters", "input_schema")
_FIELDS = {"name", "description", "strict", *_SCHEMA_FIELDS}
_EXAMPLE = '{"name": "get_weather", "description": "...", "parameters": {"type": "object"}}'


def clean_tools(value: Any) -> tuple[Json, ...]:
    """Takes parsed JSON: one tool or a list, in OpenAI's or Anthropic's format, or bare."""
    if isinstance(value, dict) and value.keys() == {"tools"}:
        value = value["tools"]
    if not isinstance(value, dict | list | tuple):
        raise InvalidInput(f"Give the tools as a JSON list of objects such as {_EXAMPLE}.")
    functions: dict[str, Json] = {}
    for number, tool in enumerate([value] if isinstance(value, dict) else value, start=1):
        function = _function_of(tool, number)
        if function["name"] in functions:
            raise InvalidInput(f"Two tools have the name “{function['name']}”. Rename one.")
        functions[function["name"]] = function
    return tuple({"type": "function", "function": function} for function in functions.values())


def _function_of(tool: Any, number: int) -> Json:
    fields = _fields_of(tool, number)
    name = fields.get("name")
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{_called(fields, number)} needs a “name” of 1 to 64 letters from A to Z, digits, "
            "_ or -, which starts with a letter or _."
        )
    called = _called(fields, number)
    if unknown := sorted(map(str, fields.keys() - _FIELDS)):
        raise InvalidInput(
            f"{called} has the unknown field “{unknown[0]}”. "
            "A tool has a name, a description and parameters."
        )
    function = {"name": name}
    for field, kind, wanted in (("description", str, "text"), ("strict", bool, "true or false")):
        if field in fields:
            if not isinstance(fields[field], kind):
                raise InvalidInput(f"{called}: “{field}” must be {wanted}.")
            function[field] = fields[field]
    return _copied(function | {"parameters": _schema_of(fields, called)}, called)


def _fields_of(tool: Any, number: int) -> Json:
    if not isinstance(tool, dict):
        raise InvalidInput(f"Tool {number} must be a JSON object such as {_EXAMPLE}.")
    fields = {name: each for name, each in tool.items() if each is not None}
    kind = fields.pop("type", "function")
    if kind != "function" and not (kind == "custom" and "input_schema" in fields):
        raise InvalidInput(
            f"{_called(fields, number)} has the “type” {str(kind)[:40]!a}. Only function tools "
            "are taken, since a provider would run any other and Demur runs nothing."
        )
    inner = fields.pop("function", {})
    if not isinstance(inner, dict):
        raise InvalidInput(f"Tool {number}: “function” must be an object such as {_EXAMPLE}.")
    if twice := sorted(fields.keys() & inner.keys()):
        raise InvalidInput(f"Tool {number} has “{twice[0]}” both inside and outside “function”.")
    return fields | {name: each for name, each in inner.items() if each is not None}


def _schema_of(fields: Json, called: str) -> Json:
    given = [field for field in _SCHEMA_FIELDS if field in fields]
    if len(given) > 1:
        raise InvalidInput(f"{called} has both “parameters” and “input_schema”. Keep one.")
    field = given[0] if given else "parameters"
    schema = fields.get(field, {})
    # Without this check, {"city": {"type": "string"}} would pass as a schema that says nothing.
    if not isinstance(schema, dict) or (
        schema and schema.get("type", "object" if "properties" in schema else None) != "object"
    ):
        raise InvalidInput(
            f'{called}: “{field}” must be a JSON schema such as {{"type": "object", '
            '"properties": {"city": {"type": "string"}}}.'
        )
    properties, required = schema.get("properties", {}), schema.get("required", [])
    if not isinstance(properties, dict) or not all(
        isinstance(each, dict) for each in properties.values()
    ):
        raise InvalidInput(f"{called}: “properties” must give a JSON schema for each name.")
    if not isinstance(required, list) or not all(
        isinstance(each, str) and each in properties for each in required
    ):
        raise InvalidInput(f"{called}: “required” must be a list of names from “properties”.")
    return {"type": "object", "properties": {}} | schema


def _copied(function: Json, called: str) -> Json:
    try:
        copy: Json = json.loads(json.dumps(function, allow_nan=False))
        if storable_json(copy) == copy:
            return copy
    except (TypeError, ValueError, RecursionError):
        pass
    raise InvalidInput(
        f"{called} holds something that cannot be sent: NaN, a NUL, half of a character, "
        "or nesting that is too deep. Remove it."
    )


def _called(fields: Json, number: int) -> str:
    name = fields.get("name")
    shown = isinstance(name, str) and name and name.isprintable()
    return f"Tool {number} (“{str(name)[:80]}”)" if shown else f"Tool {number}"
