"""Finds every operation of `core` and `exports`, so that none can be left out of a test."""

import ast
import inspect
from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock

ROOT = Path(__file__).resolve().parents[2]


@cache
def operations():
    """By name: the public functions whose first parameters are the workspace and the actor."""
    found = {}
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("exports/**/*.py")]):
        source = path.read_text("utf-8")
        for node in ast.parse(source).body if "actor: Actor" in source else ():
            if _is_operation(node):
                module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
                found[f"{module}.{node.name}"] = getattr(import_module(module), node.name)
    return found


def _is_operation(node):
    if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
        return False
    return [each.arg for each in node.args.args[:2]] == ["workspace", "actor"]


def call(operation, workspace, actor, project_id, folder):
    """With stand-ins for its arguments, in which any other row's id is 1."""
    anything = MagicMock(project_id=project_id, id=1, stock=MagicMock(project_id=project_id))
    by_type = {int: 1, str: "correct horse", bool: False, Path: folder / "out"}
    arguments = {
        name: project_id if name == "project_id" else by_type.get(parameter.annotation, anything)
        for name, parameter in list(inspect.signature(operation).parameters.items())[2:]
        if parameter.default is parameter.empty
    }
    result = operation(workspace, actor, **arguments)
    if isinstance(result, AbstractContextManager):
        with result:
            pass
    elif inspect.isgenerator(result):
        list(result)
