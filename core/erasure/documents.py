"""Erasing within JSON, whose shape has to stay as it is."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from core.erasure.eraser import Eraser
from core.erasure.marks import ERASED

# The keys that lead to a value. The entries of a list share theirs.
_Path = tuple[str, ...]

_FIELD_NAME = re.compile(r"[\w-]*", re.ASCII)
# Under these, people and models choose the keys.
_ARGUMENTS = frozenset({"arguments", "args", "input"})
_KEYED_BY_TEXT = _ARGUMENTS | {"properties", "models", "scorers", "quotas", "set_configs"}
# What Demur reads back, or a provider's format lays down, whatever it happens to spell.
_MACHINERY = frozenset(
    {"at", "date", "pulled_at", "canary", "form_id", "hash", "sha256", "weights", "commit"}
    | {"dataset_id", "user_template", "role", "type", "object", "finish_reason", "kind"}
)
# A marker judge's phrases are patterns, in which the mark's brackets have a meaning.
_PATTERNS, _ERASED_PATTERN = frozenset({"phrases", "terms"}), "erased phrase"
# A reply's words again: as tokens with their bytes, as tokens' numbers, or encrypted.
_ENCODINGS = frozenset(
    {"logprobs", "logprobsResult", "prompt_logprobs", "token_ids", "prompt_token_ids", "context"}
    | {"signature", "thoughtSignature", "encrypted_content", "data"}
)


def erase_in_document(document: Any, eraser: Eraser, renamed: Mapping[str, str]) -> Any:
    """A value that is all of a name in `renamed` takes the new one."""
    texts: defaultdict[_Path, list[str]] = defaultdict(list)

    def collect(text: str, path: _Path) -> str:
        texts[path].append(renamed.get(text, text))
        return text

    def key_for(key: str, path: _Path) -> str:
        is_chosen = path and path[-1] in _KEYED_BY_TEXT and not key.isdigit()
        if is_chosen or not _FIELD_NAME.fullmatch(key):
            return renamed.get(key) or eraser.erase(key)
        return key

    def replace(text: str, path: _Path) -> str:
        new = next(erased[path])
        return _ERASED_PATTERN if new != text and not _PATTERNS.isdisjoint(path) else new

    _rebuilt(document, (), collect, lambda key, _: key)
    # Together, since a reply can come in parts or in tokens.
    erased = {path: iter(eraser.erase_across(own)) for path, own in texts.items()}
    return _rebuilt(document, (), replace, key_for)


def _rebuilt(
    value: Any, path: _Path, text: Callable[[str, _Path], str], key: Callable[[str, _Path], str]
) -> Any:
    if isinstance(value, dict):
        return {key(k, path): _rebuilt(v, (*path, k), text, key) for k, v in value.items()}
    if isinstance(value, list):
        return [_rebuilt(each, path, text, key) for each in value]
    is_argument = not _ARGUMENTS.isdisjoint(path)
    if isinstance(value, str) and (is_argument or not path or path[-1] not in _MACHINERY):
        return text(value, path)
    if type(value) is int and is_argument:
        return new if (new := text(str(value), path)) != str(value) else value
    return value


def may_be_in_pieces(raw: str) -> bool:
    """Such a reply has to be parsed before anything can be said of it."""
    return '"token"' in raw or '"tokens"' in raw or raw.count('"text":') > 1


def erase_in_reply(raw: str, eraser: Eraser, *, is_tainted: bool) -> str:
    """A reply's body. It `is_tainted` if its request or its text held what is erased."""
    try:
        body = json.loads(raw)
        erased = erase_in_document(body, eraser, {})
        if is_tainted or erased != body:
            erased = _without_encodings(erased)
        return raw if erased == body else json.dumps(erased, ensure_ascii=False)
    except (ValueError, RecursionError):
        text = eraser.erase(raw)
        return ERASED if (is_tainted or text != raw) and may_be_in_pieces(raw) else text


def _without_encodings(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: None if k in _ENCODINGS else _without_encodings(v) for k, v in value.items()}
    return list(map(_without_encodings, value)) if isinstance(value, list) else value
