"""A release that has been read through once, and found sound. That needs no workspace."""

from dataclasses import dataclass

from core.imports.release.item_checks import checked_items
from core.imports.release.response_checks import CheckedResponses
from core.imports.release.source import ReleaseSource, Row
from core.imports.release.stated import Stated


@dataclass(frozen=True)
class CheckedRelease:
    source: ReleaseSource
    stated: Stated
    # By their ids.
    items: dict[str, Row]
    responses: CheckedResponses

    @property
    def title(self) -> str:
        return f"{self.stated.project} {self.source.version}"


def check_release(source: ReleaseSource, stated: Stated) -> CheckedRelease:
    items = checked_items(source, stated)
    return CheckedRelease(source, stated, items, CheckedResponses(source, stated, items))
