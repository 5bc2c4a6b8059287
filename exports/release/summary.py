"""What a lead is told of a release."""

from core.phrases import count_of
from core.releases.changes import ChangeKind
from core.releases.choice import NO_LICENCE
from core.releases.stored import Facts, ReleaseView
from core.releases.versions import VersionStep, numbers_of
from exports.card.labels import reworded_note


def config_counts(facts: Facts) -> dict[str, int]:
    return {config: sum(splits.values()) for config, splits in facts["rows"].items()}


def release_warnings(release: ReleaseView) -> list[str]:
    """What a lead should know before the files go anywhere."""
    facts, warnings = release.facts, []
    if facts["responses"] and any(group["tier"] is None for group in facts["items"]):
        warnings.append("Some items have no tier, so the responses to them are not withheld.")
    if facts["includes_sensitive"]:
        warnings.append("Responses to dual_use and should_refuse items are included in full.")
    if flagged := sum(each["flagged"] for each in facts.get("sets", ())):
        warnings.append(f"It holds {count_of(flagged, 'bronze item')} whose seed has changed.")
    if warned := sum(facts.get("scan", {}).get("warned", {}).values()):
        warnings.append(f"Model output holds {count_of(warned, 'contact detail')}.")
    if seen := (facts["held_out"] or {}).get("open_before"):
        warnings.append(f"An earlier version had {count_of(seen, 'held-out item')} in the open.")
    if waiting := (facts.get("changes") or {}).get("items", {}).get(ChangeKind.WAITING):
        warnings.append(f"It lacks {count_of(waiting, 'item')} that went back to review.")
    if facts["licence"] == NO_LICENCE:
        warnings.append("No licence was chosen, so others cannot tell whether they may use it.")
    return [*warnings, *filter(None, [reworded_note(facts), _too_small_a_step(release)])]


def _too_small_a_step(release: ReleaseView) -> str:
    changes = release.facts.get("changes")
    if not changes or "-" in changes["since"]:
        return ""
    step = VersionStep[changes["step"].upper()]
    old, new = (numbers_of(each)[: step + 1] for each in (changes["since"], release.version))
    if old != new or step is VersionStep.PATCH:
        return ""
    return f"Its changes since {changes['since']} call for a new {changes['step']} number."
