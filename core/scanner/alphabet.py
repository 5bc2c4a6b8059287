"""Writes a batch of texts with one byte for each folded character, which is what RE2 reads.

Characters share a byte if no pattern tells them apart. Python's `re` decides that, character by
character, so the two engines cannot disagree on Unicode.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
import pyarrow as pa

from core.scanner.folding import spellings
from core.scanner.outlines import Outline

_BYTES = range(254)
_NOT_MET = 254
_INVISIBLE = 255
# In an order that makes most classes one range of bytes, which keeps RE2's programs short.
_ASCII = sorted(range(128), key=lambda code: (chr(code).isalnum(), chr(code).lower()))
# Few enough to stay in the CPU's cache.
_TEXTS_AT_ONCE = 64
_CHARACTERS_AT_ONCE = 100_000
_LEARNED_AT_ONCE = 1_000

# Which of the patterns of one character match a character. None if it is invisible.
_Kind = frozenset[re.Pattern[str]] | None


class Kinds:
    """Sorts characters by the patterns that match them, and remembers across batches."""

    def __init__(self, patterns: Sequence[re.Pattern[str]]) -> None:
        self._patterns = patterns
        self._kinds: dict[_Kind, _Kind] = {}
        self._of_code: dict[int, _Kind] = {}

    def of(self, codes: Sequence[int]) -> list[_Kind]:
        new = [code for code in codes if code not in self._of_code]
        for first in range(0, len(new), _LEARNED_AT_ONCE):
            self._learn(new[first : first + _LEARNED_AT_ONCE])
        return [self._of_code[code] for code in codes]

    def _learn(self, codes: Sequence[int]) -> None:
        folded = {code: spellings(chr(code)) for code in codes}
        matching: dict[str, list[re.Pattern[str]]] = {char: [] for char in "".join(folded.values())}
        alphabet = "".join(matching)
        for pattern in self._patterns:
            for char in pattern.findall(alphabet):
                matching[char].append(pattern)
        for code, chars in folded.items():
            kind = frozenset(each for char in chars for each in matching[char]) if chars else None
            self._of_code[code] = self._kinds.setdefault(kind, kind)


class Spelled:
    """`texts` holds the bytes. An offset in them is an offset in the folded text."""

    def __init__(self, texts: Sequence[str], kinds: Kinds) -> None:
        self._kinds = kinds
        self._byte_of_kind: dict[_Kind, int] = {None: _INVISIBLE}
        self._byte_of_code = np.full(sys.maxunicode + 1, _NOT_MET, np.uint8)
        # If the bytes run out they are shared, which only lets more texts through.
        self._spare = cycle(_BYTES)
        self._classes: dict[re.Pattern[str], str] = {}

        self._meet(_ASCII)
        data = b"".join(map(self._spell, _stretches(texts)))
        ends = np.cumsum([0, *map(len, texts)], dtype=np.int64)
        ends -= np.searchsorted(np.flatnonzero(np.frombuffer(data, np.uint8) == _INVISIBLE), ends)
        visible = data.replace(bytes([_INVISIBLE]), b"")
        self.texts = pa.Array.from_buffers(
            pa.large_binary(), len(texts), [None, pa.py_buffer(ends), pa.py_buffer(visible)]
        )

    def pattern(self, outline: Outline) -> str:
        return "".join([part if isinstance(part, str) else self._class(part) for part in outline])

    def _spell(self, text: str) -> bytes:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        spelled = self._byte_of_code.take(codes).tobytes()
        if _NOT_MET not in spelled:
            return spelled
        self._meet(np.unique(codes[np.frombuffer(spelled, np.uint8) == _NOT_MET]).tolist())
        return self._byte_of_code.take(codes).tobytes()

    def _meet(self, codes: Sequence[int]) -> None:
        for code, kind in zip(codes, self._kinds.of(codes), strict=True):
            if kind not in self._byte_of_kind:
                self._byte_of_kind[kind] = next(self._spare)
            self._byte_of_code[code] = self._byte_of_kind[kind]

    def _class(self, character: re.Pattern[str]) -> str:
        if character not in self._classes:
            members = {
                byte for kind, byte in self._byte_of_kind.items() if kind and character in kind
            }
            self._classes[character] = _byte_class(members)
        return self._classes[character]


def _stretches(texts: Sequence[str]) -> Iterator[str]:
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        joined = "".join(texts[first : first + _TEXTS_AT_ONCE])
        for start in range(0, len(joined), _CHARACTERS_AT_ONCE):
            yield joined[start : start + _CHARACTERS_AT_ONCE]


def _byte_class(members: set[int]) -> str:
    if not members:
        return r"[^\x00-\xff]"
    # RE2 rewrites [Aa] and one high byte as literals, which it treats by rules of their own.
    # Two bytes that no text has keep them classes.
    if len(members) <= 2 and (max(members) - min(members) > 1 or max(members) >= 128):
        members = members | {_NOT_MET, _INVISIBLE}
    firsts = sorted(byte for byte in members if byte - 1 not in members)
    lasts = sorted(byte for byte in members if byte + 1 not in members)
    ranges = (f"\\x{first:02x}-\\x{last:02x}" for first, last in zip(firsts, lasts, strict=True))
    return f"[{''.join(ranges)}]"
