"""Where a release is to go, and who may see it there."""

import re
from dataclasses import dataclass
from enum import StrEnum

from core.errors import InvalidInput
from core.phrases import excerpt

_PART = r"\w([\w.-]{0,94}\w)?"
_REPOSITORY = re.compile(rf"(?!.*(--|\.\.)){_PART}/{_PART}(?<!\.git)", re.ASCII)


class Access(StrEnum):
    """From the narrowest to the widest."""

    PRIVATE = "private"
    # Anyone sees the card. The files are for those whom the owner admits.
    GATED = "gated"
    PUBLIC = "public"

    def is_wider_than(self, other: "Access") -> bool:
        return list(Access).index(self) > list(Access).index(other)


@dataclass(frozen=True)
class Target:
    repo: str
    access: Access = Access.PRIVATE
    # Besides Parquet.
    formats: tuple[str, ...] = ()

    def check(self) -> None:
        if self.repo.startswith("hf_") and "/" not in self.repo:
            raise InvalidInput(
                "That looks like a token, which belongs in HF_TOKEN. "
                "Name the repository as OWNER/NAME, such as our-lab/field-questions."
            )
        if not _REPOSITORY.fullmatch(self.repo):
            what = f"`{excerpt(self.repo)}` names no" if self.repo else "Name a"
            raise InvalidInput(
                f"{what} repository on the Hub. Write OWNER/NAME, such as our-lab/field-questions. "
                "Each part takes up to 96 of A-Z, a-z, 0-9 and _, with a single - or . in between."
            )
