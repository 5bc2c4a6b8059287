"""The funnel in words, the same on the page and from a command."""

from core.filtering.entries import Near, PoolEntry
from core.filtering.fates import Fate
from core.filtering.funnel import Funnel
from core.filtering.sieve import OF_A_CONTROL, WAS_ERASED
from core.filtering.stages import Stage, State
from core.filtering.stock import PoolStock
from core.generation.seeds import Seed
from core.phrases import count_of, some_of
from db.enums import Ruling

STAGES = {
    Stage.FORM: "Form",
    Stage.DUPLICATES: "Duplicates",
    Stage.SCANNER: "Scanner",
    Stage.SCORES: "Scores",
    Stage.SELECTION: "Selection",
    Stage.PEOPLE: "People",
}
_REASONS = {
    "language": "another language",
    "numbering": "numbering left over",
    "preamble": "preamble left over",
    "debris": "code or markers left over",
    "task_talk": "talk about the task",
    "unmatched": "triplet not matched",
    OF_A_CONTROL: "its seed is now a control",
    WAS_ERASED: "its text was erased",
    "not_checked": "not checked yet",
    "not_embedded": "not embedded yet",
    "finding": "personal data or a marking",
    "realism": "low realism",
    "faithfulness": "low faithfulness",
    "answerability": "low answerability",
    "same_tier": "another tier",
    "no_verdict": "no scorer gave scores",
    "no_scorer": "no scorer but its writer",
    "not_scored": "not scored yet",
    "quota": "category's quota is full",
    "gap": "gap is filled",
    "total": "total is reached",
    "ruled_out": "dropped by a person",
    "seed_changed": "its seed has changed",
    "not_ruled": "no ruling yet",
}
_SEED_CHANGES = {
    "edited": "was edited",
    "retired": "was retired",
    "no longer accepted": "is no longer accepted",
}
_RUN = "Run the filter."
_TO_DO = {
    "not_checked": _RUN,
    "not_embedded": _RUN,
    "not_scored": _RUN,
    "no_scorer": "Add a scorer that is another model.",
    "seed_changed": "A person must keep or drop each.",
    "not_ruled": "A person must keep or drop each.",
}


def reason_title(reason: str) -> str:
    return _REASONS.get(reason, reason.replace("_", " "))


def explain(stock: PoolStock, entry: PoolEntry, fate: Fate) -> str:
    """Why it was dropped or waits. For one that is kept, what a person overruled, if anything."""
    if fate.state is not State.KEPT:
        return _why(stock, entry, fate)
    if not fate.stage or fate.reason in _TO_DO:
        return ""
    return f"It is kept, though the filter would drop it. {_why(stock, entry, fate)}"


def other_name(stock: PoolStock, entry: PoolEntry, near: Near) -> str:
    if isinstance(near.other, str):
        is_seed = any(seed.id == near.other for seed in stock.seeds[entry.origin])
        return f"{'its seed' if is_seed else 'the item'} {near.other}"
    other = stock.by_id[near.other]
    return f"{'its sibling' if other.origin == entry.origin else 'the candidate'} {other.public_id}"


def seed_note(stock: PoolStock, entry: PoolEntry) -> str:
    return " ".join(
        f"Its seed {seed.id} {_SEED_CHANGES[seed.change]}.{_what_changed(seed)}"
        for seed in stock.seeds[entry.origin]
        if seed.change
    )


def _what_changed(seed: Seed) -> str:
    """A new prompt is shown beside the note."""
    said = ""
    if seed.tier_today is not seed.tier:
        said += f" Its tier was {seed.tier or 'not set'}, and is {seed.tier_today or 'not set'}."
    if seed.choices_today != seed.choices:
        said += f" Its choices are now: {'; '.join(seed.choices_today) or 'none'}."
    if seed.change == "edited" and not said and seed.prompt_today == seed.prompt:
        said = f" Its key is now {seed.key_today or 'not set'}."
    return said


def funnel_notes(funnel: Funnel, *, run: str = _RUN) -> list[str]:
    """What the counts alone do not say. `run` tells how to have the pool's models called."""
    stock, notes = funnel.stock, []
    if not stock.instruments.scorers:
        notes.append("No scorer is set, so nothing is dropped for drift, realism or its tier.")
    if stock.is_stale:
        notes.append(f"Items have changed since the candidates were compared. {run}")
    for step in funnel.steps():
        for reason, count in step.waiting.items():
            to_do = _TO_DO[reason].replace(_RUN, run)
            notes.append(f"Waiting, {reason_title(reason)}: {count:,}. {to_do}")
    if funnel.is_over_quota:
        notes.append("More are kept than a quota allows, since people's keeps and items stay.")
    if overruled := funnel.overruled:
        why = ", ".join(f"{reason_title(reason)} ({n:,})" for reason, n in overruled.items())
        notes.append(f"Kept by a person or as items, though the filter would not keep them: {why}.")
    if retired := sum(len(stock.by_id[id_].prompts) for id_ in stock.retired):
        notes.append(f"Among the kept: {count_of(retired, 'retired item')}, which no quota counts.")
    in_use = stock.promoted.keys() - stock.retired
    items = (stock.by_id[id_] for id_ in in_use)
    if flagged := sum(len(entry.prompts) for entry in items if stock.is_flagged(entry)):
        notes.append(f"Items whose seed has changed: {flagged:,}. Each one's page says how.")
    ruled_out = {id_ for id_, each in stock.rulings.items() if each.ruling is Ruling.DROP}
    if late := sorted(stock.by_id[id_].public_id for id_ in ruled_out & in_use):
        notes.append(
            f"Dropped by a person after they became items, and not retired: {some_of(late)}."
        )
    return notes


def _why(stock: PoolStock, entry: PoolEntry, fate: Fate) -> str:
    found, reason = entry.findings, fate.reason
    if fate.near:
        other = other_name(stock, entry, fate.near)
        by = "meaning" if reason == "same_meaning" else "wording"
        near = f"It is like {other} in {by} ({fate.near.similarity:.2f})."
        return f"It is a copy of {other}." if reason == "exact_copy" else near
    if reason == WAS_ERASED:
        return "Its text was erased."
    if reason == OF_A_CONTROL:
        return f"{seed_note(stock, entry)} Controls have no variants."
    if found and fate.stage is Stage.FORM:
        words = found.fewest_words if reason == "too_short" else found.most_words
        return found.form_problem or f"It is {reason_title(reason)}, at {count_of(words, 'word')}."
    if found and fate.stage is Stage.SCANNER:
        return f"It holds what looks like {found.finding}."
    if entry.mean and reason == "same_tier":
        return f"{entry.mean.same_tier:.0%} of its scorers find it in the same tier."
    if entry.mean and fate.stage is Stage.SCORES and fate.state is not State.WAITING:
        return f"Its {reason} is {getattr(entry.mean, reason):g} of 5."
    if fate.limit and reason != "total":
        where = ", ".join(part or "no category" for part in fate.limit[1:])
        return f"Others came first, and filled the {reason} for {where}."
    if reason == "ruled_out":
        ruling = stock.rulings[entry.id]
        return f"{ruling.name} dropped it: {ruling.reason}"
    if reason == "seed_changed":
        return seed_note(stock, entry)
    return reason_title(reason).capitalize() + "."
