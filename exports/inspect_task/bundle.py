"""Copies a program with the parts of Demur that it uses, so that it runs where Demur is not.

The task then judges by the very code that Demur does, and the two cannot drift apart.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

PACKAGE = "demur_scorer"
_PROGRAM = "exports.inspect_task.program"
_ENTRY = f"{_PROGRAM}.task"
_ROOT = Path(__file__).parents[2]
_PHRASES = "core/judges/markers/markers.toml"
_OURS = ("core.", "db.", "exports.")


@cache
def program_files() -> dict[str, bytes]:
    """`task.py`, and a package with the top-level definitions that it reaches."""
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    waiting = [(_ENTRY, name) for name in _module(_ENTRY).defines]
    while waiting:
        module, name = waiting.pop()
        if name not in wanted[module]:
            wanted[module].add(name)
            waiting += _module(module).needs(name)
    files = {
        "task.py" if module == _ENTRY else f"{PACKAGE}/{_flat(module)}.py": (
            _module(module).source_of(names).encode()
        )
        for module, names in wanted.items()
    }
    files[f"{PACKAGE}/__init__.py"] = b'"""The parts of Demur that the scorer uses."""\n'
    # By the built-in phrases, an LLM judge's own refusal is told from a verdict.
    files[f"{PACKAGE}/markers.toml"] = (_ROOT / _PHRASES).read_text(encoding="utf-8").encode()
    return dict(sorted(files.items()))


def _flat(module: str) -> str:
    return module.removeprefix(f"{_PROGRAM}.").removeprefix("core.").replace(".", "_")


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name
        path = _ROOT.joinpath(*name.split("."))
        path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        source = path.read_text(encoding="utf-8")
        self._lines, self._tree = source.split("\n"), ast.parse(source)
        self.defines = {bound: node for node in self._tree.body for bound in _names_bound(node)}

    def needs(self, name: str) -> list[tuple[str, str]]:
        """Modules and names in them."""
        node = self.defines[name]
        if isinstance(node, ast.ImportFrom):
            source = next(each.name for each in node.names if _bound(each) == name)
            return [(str(node.module), source)] if str(node.module).startswith(_OURS) else []
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        return [(self._name, other) for other in used & self.defines.keys()]

    def source_of(self, names: set[str]) -> str:
        pieces, end = [], 0
        for node in self._tree.body:
            # With the comments and blank lines above it.
            start, end = end, node.end_lineno or node.lineno
            if isinstance(node, ast.Import | ast.ImportFrom):
                if kept := [each for each in node.names if _bound(each) in names]:
                    pieces += [*self._lines[start : node.lineno - 1], _import_of(node, kept)]
            elif isinstance(node, ast.Expr) or names.intersection(_names_bound(node)):
                pieces += self._lines[start:end]
        return "\n".join(pieces).lstrip() + "\n"


_module = cache(_Module)


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _names_bound(node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.Import() | ast.ImportFrom():
            yield from map(_bound, node.names)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield node.name
        case ast.Assign() | ast.AnnAssign():
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from (each.id for each in ast.walk(target) if isinstance(each, ast.Name))


def _import_of(node: ast.Import | ast.ImportFrom, names: list[ast.alias]) -> str:
    if isinstance(node, ast.Import):
        return ast.unparse(ast.Import(names))
    module = str(node.module)
    module = f"{PACKAGE}.{_flat(module)}" if module.startswith(_OURS) else module
    return ast.unparse(ast.ImportFrom(module, names, 0))
