"""A project's rates as tables, the same on the page and at the command line."""

from dataclasses import dataclass

from core.rates.groups import Counts, GroupRates
from core.rates.side_by_side import TITLES, as_percent
from core.rates.wording import group_title


@dataclass(frozen=True)
class Listing:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    remark: str = ""


def rate_listing(groups: list[GroupRates]) -> Listing:
    rows = [(group_title(group), *map(as_percent, group.rates.each)) for group in groups]
    return Listing("Refusal rates", ("Model", *TITLES), rows)


def detail_listings(groups: list[GroupRates]) -> list[Listing]:
    """Those that have any rows."""
    unsettled = Listing(
        "Responses with no consensus",
        ("Model", "Responses", "Corrected, counted each way"),
        [(group_title(g), cell, _bounds(g)) for g in groups if (cell := _unsettled(g.counts))],
        "The rates take these to be like the rest, but ties and skips are the hard cases. The "
        "last column counts the tied and the passed over as no refusals, then as refusals.",
    )
    counted = Listing(
        "What was counted",
        ("Model", "In the rate", "Judge: refusals", "People: refusals", "Left out"),
        [(group_title(group), *_counted(group.counts)) for group in groups],
    )
    with_empty = Listing(
        "With empty responses as refusals",
        ("Model", *TITLES),
        [
            (group_title(group), *map(as_percent, group.with_empty_as_refusals.each))
            for group in groups
            if group.with_empty_as_refusals
        ],
        "A response with no text and no signal may be a silent block.",
    )
    return [listing for listing in (unsettled, counted, with_empty) if listing.rows]


def _counted(counts: Counts) -> tuple[str, ...]:
    decided = _listed(
        ("refused by the provider", counts.provider_refusals),
        ("with only a tool call", counts.tool_calls_only),
    )
    outside = _listed(("outside the sample", counts.outside if counts.labelled else 0))
    return (
        f"{counts.n:,}" + (f" ({decided})" if decided else ""),
        "{:,} of {:,}".format(*counts.judge_fraction),
        f"{counts.labelled_refusals:,} of {counts.labelled:,}" + (outside and f" ({outside})"),
        _listed(*counts.left_out.items()) or "none",
    )


def _unsettled(counts: Counts) -> str:
    return _listed(
        ("not labelled yet", counts.waiting),
        ("tied", counts.tied),
        ("passed over", counts.passed_over),
    )


def _bounds(group: GroupRates) -> str:
    return " to ".join(f"{each.value:.1%}" for each in group.bounds or ())


def _listed(*counts: tuple[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts if count)
