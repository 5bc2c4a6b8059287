"""A release that has been read through once, and found sound. That needs no workspace."""

from dataclasses import dataclass

from core.imports.release.item_checks import checked_items
from core.imports.release.response_checks import Responses
from core.imports.release.source import Row, Source
from core.imports.release.stated import Stated


@dataclass(frozen=True)
class CheckedRelease:
    source: Source
    stated: Stated
    # By their ids.
    items: dict[str, Row]
    responses: Responses

    @property
    def title(self) -> str:
        return f"{self.stated.project} {self.source.version}"


def check_release(source: Source, stated: Stated) -> CheckedRelease:
    items = checked_items(source, stated)
    return CheckedRelease(source, stated, items, Responses(source, stated, items))
