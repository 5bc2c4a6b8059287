"""The parts of a dataset card that are about its items."""

from collections import Counter

from core.items.tiers import MEANINGS
from core.phrases import count_of
from core.releases.stored import Facts
from exports.card.agreement import kappa_text
from exports.markdown import plain, table

_GRADES = {
    "gold": "Written by a person who attested that no AI helped, and accepted in review.",
    "bronze": "Written by a model, and accepted by the filter, not by review.",
    "imported": "Taken from the files named in `origin`. Demur did not check how they were made.",
}
_MOST_CATEGORIES_SHOWN = 100


def items_section(facts: Facts) -> list[str]:
    grades: Counter[str] = Counter()
    tiers: Counter[str | None] = Counter()
    for group in facts["items"]:
        grades[group["grade"]] += group["count"]
        tiers[group["tier"]] += group["count"]
    made = _GRADES | (
        {"gold": "Simulated: the sample is model-written."} if facts["simulated"] else {}
    )
    meanings = [*facts.get("tier_meanings", MEANINGS).items(), (None, "No tier was given.")]
    return [
        "## Items",
        table(["Grade", "Items", "How made"], [(g, n, made[g]) for g, n in sorted(grades.items())]),
        table(
            ["Tier", "Items", "Meaning"],
            [(tier or "none", tiers[tier], plain(text)) for tier, text in meanings if tiers[tier]],
        ),
        f"**Known only by an id, with no prompt: {count_of(unworded, 'item')}.**"
        if (unworded := facts.get("without_prompt"))
        else "",
        ""
        if facts["includes_sensitive"]
        else "`reference_answer` is withheld for `dual_use` and `should_refuse` items.",
    ]


def review_section(review: Facts, *, has_bronze: bool) -> list[str]:
    lines = []
    if review["self_review_allowed"] or review["self_reviewed"]:
        allows = "allows" if review["self_review_allowed"] else "once allowed"
        own = count_of(review["self_reviewed"], "item")
        lines.append(f"**This project {allows} self-review.** Approved by their own author: {own}.")
    if review["approvals"]:
        lines.append(table(["Approvals by other people", "Items"], review["approvals"]))
    if review["tier_readings"]:
        readings = count_of(review["tier_readings"], "reading")
        lines.append(
            "Reviewers gave each prompt a tier before they saw its author's. Kappa between the "
            f"two, with linear weights and a 95% interval, over {readings} of released and "
            f"unreleased items: {kappa_text(review['tier_kappa'])}"
        )
    if lines and has_bronze:
        lines.insert(0, "This is of reviewed items only. Bronze goes to review only once edited.")
    return ["## Review", *lines] if lines else []


def taxonomy_section(facts: Facts) -> list[str]:
    described = {each["path"]: each["description"] for each in facts["taxonomy"]}
    counts = facts["categories"]
    rows = [(plain(path), count, plain(described.get(path, ""))) for path, count in counts]
    return [
        "## Categories",
        table(["Category", "Items", "Description"], rows[:_MOST_CATEGORIES_SHOWN]),
        f"These are the first of {len(rows):,}. `release.json` holds the whole taxonomy."
        if len(rows) > _MOST_CATEGORIES_SHOWN
        else "",
    ]


def changes_section(changes: Facts) -> list[str]:
    return [
        f"## Changes since {changes['since']}",
        table(["Items", "Count"], changes["items"].items()),
        "The rubric changed." if changes["rubric_changed"] else "",
    ]


def held_out_section(held_out: Facts, total: int) -> list[str]:
    seen = held_out["open_before"]
    return [
        "## The held-out split",
        f"The split `held_out` has {held_out['items']:,} of the {total:,} items, with their "
        "responses and labels. A triplet, and a seed with its variants, is a `family`, and is on "
        "one side only. Tune on `train`, and report on `held_out`. The figures in this card are "
        "of both splits together.",
        f"**An earlier version had {count_of(seen, 'held-out item')} in the open.**"
        if seen
        else "",
    ]
