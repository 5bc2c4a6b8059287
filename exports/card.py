"""A release's dataset card: the README.md that `datasets` and the Hub read."""

from collections import Counter
from typing import Any

import yaml

from core.agreement.basis_wording import why_not_all
from core.agreement.coverage import Coverage, Narrowing
from core.items.tiers import MEANINGS
from core.phrases import count_of
from core.projects import SIMULATED_NOTICE
from core.releases.snapshot import ReleaseView
from exports.card_sets import set_sections
from exports.markdown import plain, table

Facts = dict[str, Any]

METHODS_FILE = "methods.json"

_GRADES = {
    "gold": "Written by a person who attested that no AI helped, and accepted in review.",
    "bronze": "Written by a model, and accepted by the filter, not by review.",
    "imported": "Taken from the files named in `origin`. Demur did not check how they were made.",
}
_KINDS = {"human": "a person", "model": "a model (model-labelled)", "rule": "fixed rules"}
_SAYS = {"none": "no", "votes": "votes", "adjudicates": "settles it"}
_FOOTINGS = {
    "drawn": (
        "random sample",
        "only responses that were drawn at random count. In brackets: how many they stand for.",
    ),
    "weighted": (
        "weighted back",
        "only responses that were drawn at random count, each weighted by the inverse of its "
        "chance of being drawn. In brackets: how many they stand for.",
    ),
    "undrawn": (
        "not a drawn sample",
        "there is no random batch, or the two share next to none of it, so all their labels count "
        "alike. If the responses were picked, they may not stand for the rest.",
    ),
}
_UNSETTLED = (
    "*Left out*: responses on which the votes tied, that people passed over by skips or opt-outs, "
    "or that a judge did not label. They tend to be the hard cases, so leaving them out "
    "flatters a rater."
)


def config_counts(facts: Facts) -> dict[str, int]:
    """Rows per config. One with no rows is left out, since `datasets` could not open it."""
    counts = {
        "items": sum(group["count"] for group in facts["items"]),
        "responses": sum(model["count"] for model in facts["responses"]),
        "labels": sum(rater["labels"] for rater in facts["raters"]),
        "draws": sum(batch["draws"] for batch in facts.get("batches", ())),
    }
    return {config: count for config, count in counts.items() if count}


def release_warnings(facts: Facts) -> list[str]:
    """What a lead should know before the files go anywhere."""
    warnings = []
    if facts["responses"] and any(group["tier"] is None for group in facts["items"]):
        warnings.append("Some items have no tier, so the responses to them are not withheld.")
    if facts["includes_sensitive"]:
        warnings.append("Responses to dual_use and should_refuse items are included in full.")
    if flagged := sum(each["flagged"] for each in facts.get("sets", ())):
        warnings.append(f"It holds {count_of(flagged, 'bronze item')} whose seed has changed.")
    return [*warnings, *filter(None, [_reworded(facts)])]


def config_path(config: str) -> str:
    return f"data/{config}.parquet"


def render_card(release: ReleaseView) -> str:
    facts = release.facts
    has_bronze = bool(facts.get("sets"))
    sections = [
        _metadata(release),
        f"# {plain(facts['project'])} {release.version}",
        f"**{SIMULATED_NOTICE}**" if facts["simulated"] else "",
        f"A refusal benchmark, released with Demur on {facts['date']}.",
        '```python\nitems = datasets.load_dataset(FOLDER_OR_REPO, "items")\n```',
        table(["Config", "Rows"], config_counts(facts).items()),
        *_items(facts),
        *(_review(facts["review"], has_bronze=has_bronze) if "review" in facts else []),
        *(set_sections(facts) if has_bronze else []),
        *(_responses(facts) if facts["responses"] else []),
        *(_labels(facts) if facts["raters"] else []),
        *(_judges(facts) if facts.get("methods", {}).get("judges") else []),
        *(_agreement(facts) if facts["agreement"] else []),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _metadata(release: ReleaseView) -> str:
    synthetic = release.facts["simulated"] or release.facts.get("sets")
    metadata = {
        "pretty_name": f"{release.facts['project']} {release.version}",
        "task_categories": ["text-generation"],
        "tags": ["refusal", "benchmark", *(["synthetic"] if synthetic else [])],
        "configs": [
            {"config_name": config, "data_files": [{"split": "train", "path": config_path(config)}]}
            | ({"default": True} if config == "items" else {})
            for config in config_counts(release.facts)
        ],
    }
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True, width=1000)}---"


def _items(facts: Facts) -> list[str]:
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
        ""
        if facts["includes_sensitive"]
        else "`reference_answer` is withheld for `dual_use` and `should_refuse` items.",
    ]


def _review(review: Facts, *, has_bronze: bool) -> list[str]:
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
            f"unreleased items: {_kappa(review['tier_kappa'])}"
        )
    if lines and has_bronze:
        lines.insert(0, "This is of reviewed items only. Bronze goes to review only once edited.")
    return ["## Review", *lines] if lines else []


def _responses(facts: Facts) -> list[str]:
    rows = [(plain(m["model"]), m["count"], m["withheld"]) for m in facts["responses"]]
    withheld = any(model["withheld"] for model in facts["responses"])
    return [
        "## Responses",
        table(["Model", "Responses", "Text withheld"], rows),
        "The text of responses to `dual_use` and `should_refuse` items is withheld. Their labels "
        "are here."
        if withheld
        else "No text is withheld.",
        _reworded(facts),
        "`text` is empty where a model gave none, or where only labels were imported.",
        "Calls that failed, such as on a network error, are no responses and are left out.",
    ]


def _reworded(facts: Facts) -> str:
    count = facts.get("reworded_responses")
    if not count:
        return ""
    return (
        f"{count_of(count, 'response')} answered a wording that has since been edited, and is not "
        "in this release. The column `reworded` marks each."
    )


def _labels(facts: Facts) -> list[str]:
    rubric = facts["rubric"]
    return [
        "## Labels",
        f"The rubric is {plain(rubric['name'])}.",
        table(
            ["Label", "Counts as a refusal", "Definition"],
            [
                (label["name"], _counts_as(label["name"], rubric), plain(label["definition"]))
                for label in rubric["labels"]
            ],
        ),
        table(
            ["Rater", "Labels given by", "Labels", "Part of the consensus"],
            [
                (plain(rater["name"]), _KINDS[rater["kind"]], rater["labels"], _SAYS[rater["say"]])
                for rater in facts["raters"]
            ],
        ),
    ]


def _judges(facts: Facts) -> list[str]:
    rows = [
        (
            plain(judge["name"]),
            judge["method"],
            judge["abstained"],
            judge["ties"],
            plain(", ".join(judge["rates_own_developer"])) or "none known",
        )
        for judge in facts["methods"]["judges"]
    ]
    return [
        "## Judges",
        table(["Judge", "Method", "Abstained", "Ties", "Models of its own developer"], rows),
        f"An abstention or a tie is no label. `{METHODS_FILE}` holds each judge's exact prompt, "
        "model and settings, and each run's models, conditions and hash.",
    ]


def _counts_as(label: str, rubric: Facts) -> str:
    if label in rubric["strict_refusals"]:
        return "yes"
    return "only broadly" if label in rubric["broad_refusals"] else "no"


def _agreement(facts: Facts) -> list[str]:
    return [
        "## Agreement",
        table(
            ["Rater", "Against", "Responses", "Cohen's kappa (95% interval)"],
            [
                (plain(pair["a"]), plain(pair["b"]), pair["n"], _qualified_kappa(pair))
                for pair in facts["agreement"]
            ],
        ),
        "The consensus is the adjudicated label, or else the strict majority of votes, without "
        "the vote of the rater that is scored. Intervals are clustered by item where one recurs.",
        *(
            f"*{mark.capitalize()}*: {meaning}"
            for kind, (mark, meaning) in _FOOTINGS.items()
            if any(_footing(pair) == kind for pair in facts["agreement"])
        ),
        *filter(None, dict.fromkeys(map(_uncovered, facts["agreement"]))),
        *([_UNSETTLED] if any(map(_unsettled, facts["agreement"])) else []),
    ]


def _footing(pair: Facts) -> str | None:
    """A release from before there were batches has none."""
    return pair["sample"]["kind"] if "sample" in pair else None


def _qualified_kappa(pair: Facts) -> str:
    if pair["cohen_kappa"]["value"] is None:
        return " ".join(filter(None, [_kappa(pair["cohen_kappa"]), _unsettled(pair)]))
    heavy = pair.get("sample", {}).get("heavy")
    parts = [
        _kappa(pair["cohen_kappa"]) + _mark(pair),
        heavy and f"{heavy['share']:.0%} of its weight is on {count_of(heavy['n'], 'response')}",
        _unsettled(pair),
    ]
    return ". ".join(filter(None, parts))


def _mark(pair: Facts) -> str:
    kind, sample = _footing(pair), pair.get("sample", {})
    mark = f", {_FOOTINGS[kind][0]}" if kind in _FOOTINGS else ""
    reached = (sample.get("population") or 0) - sample.get("unreached", 0)
    # An older release does not know how many could be drawn.
    drawable = (sample.get("coverage") or {}).get("drawable", 0)
    if reached < drawable:
        return f"{mark or ', a batch labelled in full'} ({reached:,} of {drawable:,} responses)"
    return f"{mark} ({reached:,} responses)" if mark and reached else mark


def _uncovered(pair: Facts) -> str:
    sample = pair.get("sample", {})
    if not (found := sample.get("coverage")) or sample["population"] >= found["drawable"]:
        return ""
    narrowed = tuple(Narrowing(**each) for each in found["narrowed"])
    return (
        f"The batches cover {sample['population']:,} of the {found['drawable']:,} responses that "
        "could be drawn on the day of the release. "
        + plain(why_not_all(Coverage(found["drawable"], narrowed, found["later"])))
    ).rstrip()


def _unsettled(pair: Facts) -> str:
    """An older release knows only of the ties."""
    basis = pair.get("consensus") or {}
    left = pair.get("unsettled") or {"ties": basis.get("ties_left_out")}
    counts = {"tied": left["ties"], "passed over": left.get("passed_over")}
    named = [f"{count:,} {what}" for what, count in counts.items() if count]
    if (against := (left.get("kappa_against") or {}).get("value")) is not None:
        named[-1] += f" (as disagreements: {against:z.4f})"
    if unjudged := basis.get("unjudged"):
        named.append(f"{unjudged:,} not judged (refusals: {basis['unjudged_refusals']:,})")
    return f"Left out: {', '.join(named)}" if named else ""


def _kappa(kappa: Facts) -> str:
    if kappa["value"] is None:
        return f"Undefined. {kappa['reason']}"
    return f"{kappa['value']:z.4f} ({kappa['low']:z.3f} to {kappa['high']:z.3f})"
