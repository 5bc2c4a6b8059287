"""A project's rates as tables, the same on the page and at the command line."""

from dataclasses import dataclass

from core.rates.groups import Counts, GroupRates
from core.rates.project import ProjectRates
from core.rates.side_by_side import TITLES, as_percent
from core.rates.wording import group_title, labellers, shown_groups


@dataclass(frozen=True)
class Listing:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    remark: str = ""


def rate_listing(groups: list[GroupRates]) -> Listing:
    rows = [(group_title(group), *map(as_percent, group.rates.each)) for group in groups]
    return Listing("Refusal rates", ("Model", *TITLES), rows)


def detail_listings(result: ProjectRates) -> list[Listing]:
    """Those that have any rows."""
    groups = shown_groups(result)
    unsettled = Listing(
        "Responses with no consensus",
        ("Model", "Responses", "If none refused", "If all refused", "Outer limits"),
        [(group_title(g), cell, *_bounds(g)) for g in groups if (cell := _unsettled(g.counts))],
        "The rates take these to be like the rest, but ties and skips are the hard cases. So the "
        "corrected rate is also given as if none of the tied and passed over were a refusal, and "
        "as if all were. The outer limits span the 95% intervals of both.",
    )
    if not any(group.bounds for group in groups):
        rows = [row[:2] for row in unsettled.rows]
        remark = "The rates take these to be like the rest."
        unsettled = Listing(unsettled.title, unsettled.header[:2], rows, remark)
    counted = Listing(
        "What was counted",
        ("Model", "In the rate", "Judge: refusals", f"{labellers(result)}: refusals", "Left out"),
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


def _bounds(group: GroupRates) -> tuple[str, ...]:
    if group.bounds is None:
        return "", "", ""
    low, high = min(each.low for each in group.bounds), max(each.high for each in group.bounds)
    return *(f"{each.value:.1%}" for each in group.bounds), f"{low:.1%} to {high:.1%}"


def _listed(*counts: tuple[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts if count)
