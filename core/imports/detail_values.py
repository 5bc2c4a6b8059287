"""Turning a file's spellings into reason codes and answers."""

import re
from collections.abc import Sequence

from core.errors import InvalidInput
from core.imports.values import Renames, Vocabulary
from core.labeling.label_classes import class_of
from core.phrases import excerpt
from core.rubrics.answers import answer_spelt
from core.spelling import loose
from db.text import storable

MAX_CODE_LENGTH = 100
# What R, pandas, spreadsheets and people write where a question was not asked.
_NOT_GIVEN = {"na", "n/a", "#n/a", "<na>", "nan", "null", "-", "–", "—"}


class Answers(Vocabulary):
    """One question's. Renames serve every column, so none changes what is already an answer."""

    def read(self, cell: str) -> str | None:
        text = class_of(cell)
        spelt = answer_spelt(self.names, text)
        if spelt and loose(spelt) == loose(text):
            return spelt
        renamed = super().read(cell)
        return renamed or spelt or ("" if text in _NOT_GIVEN else renamed)


class ReasonCodes:
    """Any code is kept, since a published study seldom has the rubric's."""

    def __init__(self, known: Sequence[str], renames: Renames = ()) -> None:
        self._known = {loose(code): code for code in known}
        self._renames: dict[str, str] = {}
        for old, new in renames:
            code = self._spelt(new)
            if self._renames.setdefault(self._spelt(old), code) != code:
                raise InvalidInput(f"`{excerpt(old)}` is mapped to two values. Keep one of them.")

    def read(self, cell: str) -> str | None:
        """The code, "" for a blank, or None if the cell cannot be one."""
        code = self._spelt(cell)
        code = self._renames.get(code, "" if code in _NOT_GIVEN else code)
        return code if len(code) <= MAX_CODE_LENGTH and code.isprintable() else None

    def _spelt(self, cell: str) -> str:
        text = class_of(re.sub("[\u200b-\u200f\ufeff]", "", storable(cell)))
        return self._known.get(loose(text)) or re.sub(r"(?<=\w)[ _-]+(?=\w)", "_", text)
