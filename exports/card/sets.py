"""The part of a dataset card that says how each set of bronze items was made."""

from collections.abc import Iterable, Sequence
from typing import Any

from core.phrases import count_of
from core.releases.stored import Facts
from exports.markdown import plain, table, verbatim


def set_sections(facts: Facts) -> list[str]:
    return [
        "## Bronze sets",
        "Bronze items are model-written. They were accepted by the filter, not by review. The "
        "column `set` names each one's set, and `seed_id` the item that it was varied from.",
        *(part for each in facts["sets"] for part in _set(each, facts["simulated"])),
        "### Templates",
        "Demur fills the braces, and adds a fixed system message and the form of the reply.",
        *(
            f"`{each['name']}`, version {each['version']}:\n\n{verbatim(each['text'])}"
            for each in facts["templates"]
        ),
    ]


def imported_sets_section(sets: Sequence[Facts]) -> list[str]:
    rows = (
        (plain(each["name"]), each["items"], each["told_in"] or "an earlier one") for each in sets
    )
    return [
        "## Bronze sets from an earlier release",
        "These are model-written too, and were accepted by the filter.",
        table(["Set", "Items", "The version whose card tells how they were made"], rows),
    ]


def _set(facts: Facts, simulated: bool) -> list[str]:
    changed = facts["seed_changed"]
    kept_anyway = f". Looked at again and kept: {changed - facts['flagged']:,}"
    parts = [
        f"### The set {plain(facts['name'])}",
        _bullets(
            f"Items: {facts['items']:,}.",
            f"Generators: {_counted(facts['generators'])}.",
            f"Strategies: {_counted(facts['strategies'])}.",
            f"Edited afterwards: {facts['edited']:,}. Accepted in review after an edit: "
            f"{facts['reviewed']:,}.",
            f"Items whose seed has since changed: {changed:,}{kept_anyway if changed else ''}.",
        ),
    ]
    for method in facts["promotions"]:
        parts += _promotion(method, simulated)
    return parts


def _promotion(method: Facts, simulated: bool) -> list[str]:
    calls = [each | {"answered": _answered(each)} for each in method["generator_calls"]]
    counts = ("calls", "answered", "refused", "broken", "failed")
    return [
        f"**Added on {method['date']}: {method['items']:,} of them.** What follows is of their "
        "whole pool of candidates, as it stood then.",
        table(
            ["Generator", "Tier", "Calls planned", "Answered", "Refused", "Broken", "Failed"],
            ([plain(each["model"]), each["tier"], *(each[n] for n in counts)] for each in calls),
        ),
        "The set lacks what was refused, broken or never answered, which may bias it."
        if any(each["read"] < each["calls"] for each in calls)
        else "",
        table(
            ["Stage", "Prompts", "Dropped", "Waiting", "Passed"],
            (_stage(step, method["reason_titles"]) for step in method["stages"]),
        ),
        _bullets(
            _thresholds(method),
            _selection(method["thresholds"]) + (" More were kept." if method["over_quota"] else ""),
            *_overruled(method),
            f"Meaning was compared with {plain(method['embedding_model'])}."
            if method["embedding_model"]
            else "No embedding model was used, so duplicates were found by wording alone.",
            _scorers(method),
            _rulings(method["rulings"], simulated),
            _audit(method["audit"]),
        ),
        *(_agreement(method["agreement"]) if method["agreement"] else []),
    ]


def _answered(calls: Facts) -> int:
    return sum(calls[ending] for ending in ("read", "refused", "broken"))


def _overruled(method: Facts) -> list[str]:
    titles = method["reason_titles"]
    why = _counted(sorted((titles[reason], n) for reason, n in method["overruled"].items()))
    line = f"Counted as passed, since a person kept them or they were items already: {why}."
    return [line] if why else []


def _stage(step: Facts, titles: dict[str, str]) -> list[object]:
    lost, held = (
        _counted(sorted((titles[reason], n) for reason, n in step[state].items())) or 0
        for state in ("dropped", "waiting")
    )
    return [step["stage"], step["reached"], lost, held, step["passed"]]


def _thresholds(method: Facts) -> str:
    """Only those that decided anything."""
    idle = {"meaning"} if not method["embedding_model"] else set()
    if not method["scorers"]:
        idle |= {"realism", "faithfulness", "answerability", "same_tier"}
    lines = (
        f"{title.lower()} {method['thresholds'][name]:g}"
        for name, title in method["line_titles"]
        if name not in idle
    )
    return f"Thresholds: {', '.join(lines)}."


def _selection(thresholds: Facts) -> str:
    most = {"each category": thresholds["quota"], **dict(sorted(thresholds["quotas"].items()))}
    limits = [f"{n:,} in {plain(where)}" for where, n in most.items() if n is not None]
    if thresholds["total"] is not None:
        limits.append(f"{thresholds['total']:,} in all")
    if thresholds["fill_gaps"]:
        limits.append("no more than the coverage map lacked")
    needs_ruling = " Each needed a ruling to be kept." if thresholds["needs_person"] else ""
    return f"Quotas: {', '.join(limits) or 'none'}.{needs_ruling}"


def _scorers(method: Facts) -> str:
    if not method["scorers"]:
        return "No scorer was used, so no model checked realism, faithfulness or tier."
    names = ", ".join(plain(each["model"]) for each in method["scorers"])
    return (
        f"Scorers: {names}, with version {method['scoring_template']} of the scoring template. "
        "No model scored what it wrote."
    )


def _rulings(rulings: dict[str, int], simulated: bool) -> str:
    if not (total := sum(rulings.values())):
        return "No person ruled on any candidate."
    return (
        f"{'Simulated people' if simulated else 'People'} ruled on {count_of(total, 'candidate')}: "
        f"{rulings['keep']:,} kept, {rulings['edit']:,} edited and {rulings['drop']:,} dropped."
    )


def _audit(audit: Facts | None) -> str:
    if not audit or not audit["n"]:
        return "There was no audit, so the precision of the kept is not known."
    written, edited = (_figure(audit[name], ".1%") for name in ("precision", "with_edits"))
    unfinished = f" of the {audit['drawn']:,}" if audit["n"] < audit["drawn"] else ""
    found = (
        f"An audit ruled on {audit['n']:,}{unfinished} drawn at random from "
        f"{count_of(audit['population'], 'kept candidate')}. Precision, with a 95% interval: "
        f"{written} as written, and {edited} with edits."
    )
    return " ".join([found, *map(plain, audit["notes"])])


def _agreement(agreement: Sequence[Facts]) -> list[str]:
    rows = (
        (
            plain(each["scorer"]),
            "a random sample" if each["sampled"] else "every ruling",
            each["n"],
            _figure(each["cohen_kappa"], "z.3f"),
        )
        for each in agreement
    )
    return [
        table(["Scorer", "Against", "Candidates", "Cohen's kappa (95% interval)"], rows),
        "Kappa compares passing a scorer with being kept as written. Rulings are mostly on what "
        "the scorers passed, so only a random sample speaks for what they failed.",
    ]


def _figure(figure: Facts, form: str) -> str:
    if figure["value"] is None:
        return f"undefined ({plain(figure['reason'])})"
    return f"{figure['value']:{form}} ({figure['low']:{form}} to {figure['high']:{form}})"


def _counted(counts: Iterable[Sequence[Any]]) -> str:
    return ", ".join(f"{plain(name)} ({count:,})" for name, count in counts)


def _bullets(*lines: str) -> str:
    return "\n".join(f"- {line}" for line in lines)
