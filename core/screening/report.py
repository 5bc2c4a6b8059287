"""What a scan of outgoing text found, and what that means for it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from core.errors import InvalidInput
from core.phrases import count_of, excerpt
from core.scanner.findings import Rule

_SHOWN_IN_A_MESSAGE = 10
_SHOWN_OF_A_KEY = 4


class Effect(StrEnum):
    BLOCKS = "blocks"
    WARNS = "warns"
    WAIVED = "waived"


@dataclass(frozen=True)
class TextPlace:
    # Such as `item`, `response` or `card`.
    kind: str
    # Its public id or name. Empty where there is only one.
    id: str
    field: str

    def __str__(self) -> str:
        return f"{' '.join(filter(None, [self.kind, excerpt(self.id)]))}, {self.field}"


@dataclass
class FoundValue:
    """One value, wherever it stands."""

    rule: Rule
    value: str
    effect: Effect
    count: int = 0
    # The first few.
    places: list[TextPlace] = field(default_factory=list)

    @property
    def shown(self) -> str:
        return shown_value(self.rule, self.value)

    @property
    def where(self) -> str:
        more = self.count - len(self.places)
        return "; ".join(map(str, self.places)) + (f"; and {more:,} more" if more else "")

    def as_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule.value,
            "value": self.shown,
            "effect": self.effect.value,
            "count": self.count,
            "places": [vars(place) for place in self.places],
        }


@dataclass(frozen=True)
class ScanReport:
    # Only so many values are listed for each effect. `counts` is of every finding.
    found: list[FoundValue]
    counts: dict[Effect, dict[Rule, int]]

    def having(self, effect: Effect) -> list[FoundValue]:
        return [each for each in self.found if each.effect is effect]

    def total(self, effect: Effect) -> int:
        return sum(self.counts[effect].values())

    def raise_if_blocked(self, what: str, way_out: str = "") -> None:
        if self.total(Effect.BLOCKS):
            raise Blocked(what, self, way_out)


class Blocked(InvalidInput):
    def __init__(self, what: str, report: ScanReport, way_out: str = "") -> None:
        blocking = report.having(Effect.BLOCKS)
        lines = [
            f"{what} is blocked by {count_of(report.total(Effect.BLOCKS), 'finding')} of the scan.",
            *(
                f"  {each.rule} `{excerpt(each.shown, 80)}`: {each.where}"
                for each in blocking[:_SHOWN_IN_A_MESSAGE]
            ),
            *(["  ... `demur scan` lists more."] if len(blocking) > _SHOWN_IN_A_MESSAGE else []),
            "Fix each, or waive it: on the Release page, or with "
            "`demur waivers add --value VALUE --reason WHY` (or `--rule RULE`).",
            *([way_out] if way_out else []),
        ]
        super().__init__("\n".join(lines))
        self.report = report


def shown_value(rule: Rule | None, value: str) -> str:
    """A key is not repeated, since messages end up in logs."""
    return f"{value[:_SHOWN_OF_A_KEY]}…" if rule is Rule.API_KEY else value
