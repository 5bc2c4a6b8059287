"""A verdict in plain words, and as JSON."""

from dataclasses import asdict
from typing import Any

from core.agreement.basis_wording import describe_heavy, describe_unjudged, describe_unsettled
from core.agreement.figures import as_json, scores_json
from core.agreement.footing import FEWEST_DRAWN
from core.agreement.groups import WeakModel
from core.agreement.scales import Scale, scales_of
from core.agreement.sentences import describe_rarity
from core.agreement.verdict import Standing, Verdict
from core.agreement.wording import in_brief, percent
from core.phrases import count_of, some_of
from core.stats.classes import ClassScore
from core.stats.estimate import Estimate, Undefined

_MOST_MODELS_NAMED = 3
_HEADLINES = {
    Standing.TOO_FEW: "Too few labels to tell",
    Standing.WEAK: "Weak agreement",
    Standing.MODERATE: "Moderate agreement",
    Standing.CLOSE: "Close agreement",
}


def headline(verdict: Verdict) -> str:
    pair = verdict.pair
    if verdict.standing is Standing.UNCHECKED:
        checking = pair.a.is_judge and pair.b.is_consensus
        return "Nobody has checked this judge" if checking else "Nothing to compare"
    words = _HEADLINES[verdict.standing]
    if verdict.leaves_much_unjudged:
        words += f" on the {pair.n:,} of {pair.n + verdict.unjudged:,} that it labelled"
    if _turns_on_the_unsettled(verdict) and pair.unsettled:
        left_out = count_of(pair.unsettled.n, "unsettled response")
        words += f", with {left_out} counted against it"
    if verdict.weak_models:
        joint = "but" if verdict.standing in (Standing.CLOSE, Standing.MODERATE) else "and"
        which = "one model" if len(verdict.weak_models) == 1 else "some models"
        return f"{words}, {joint} much worse on {which}"
    if verdict.rarity and not _turns_on_the_unsettled(verdict):
        return f"{words}, with one label on most responses"
    return words


def _turns_on_the_unsettled(verdict: Verdict) -> bool:
    return verdict.standing is not verdict.standing_without_them


def summary(verdict: Verdict) -> str:
    pair = verdict.pair
    other = "the consensus" if pair.b.is_consensus else pair.b.name
    if not pair.n:
        if pair.basis and pair.basis.ties_left_out:
            return f"The votes are tied wherever {pair.a.name} has a label. Adjudicate them."
        if pair.b.is_consensus:
            return f"No response here has both a label from {pair.a.name} and a consensus."
        return f"{pair.a.name} and {other} have labelled none of these responses in common."
    responses = count_of(pair.n, "response")
    if isinstance(pair.kappa, Undefined):
        return f"{pair.a.name} and {other} share {responses}. {pair.kappa.reason}"
    clauses = [
        f"{pair.a.name} agrees with {other} at kappa {in_brief(pair.kappa)} on {responses}",
        _people_clause(verdict),
        _miss_clause(verdict),
    ]
    return "; ".join(filter(None, clauses)) + "."


def refusal_summary(verdict: Verdict) -> str:
    pair, shares = verdict.pair, verdict.pair.refusal_shares
    # A share that rests on next to no labels has no interval here to show that.
    if shares is None or (pair.footing.heavy and pair.footing.heavy.n < FEWEST_DRAWN):
        return ""
    other = "the consensus" if pair.b.is_consensus else pair.b.name
    rates = f"{pair.a.name} counts {shares[0]:.1%} as refusals, and {other} {shares[1]:.1%}."
    if len(pair.labels) == 2 or isinstance(pair.refusal_kappa, Undefined):
        return rates
    n = pair.n_on(Scale.STRICT)
    on = f" on {count_of(n, 'response')}" if n != pair.n else ""
    return f"As refusal or not, kappa is {in_brief(pair.refusal_kappa)}{on}: {rates}"


def warnings(verdict: Verdict) -> list[str]:
    found = [_weak_model(model) for model in verdict.weak_models[:_MOST_MODELS_NAMED]]
    if others := verdict.weak_models[_MOST_MODELS_NAMED:]:
        found.append(f"It is also much worse on {some_of(model.name for model in others)}.")
    unsettled = describe_unsettled(verdict.pair) if _turns_on_the_unsettled(verdict) else ""
    unjudged = describe_unjudged(verdict.pair) if verdict.leaves_much_unjudged else ""
    heavy = describe_heavy(verdict.pair.footing.heavy)
    return list(filter(None, [heavy, unjudged, unsettled, *found]))


def remarks(verdict: Verdict) -> list[str]:
    found = [describe_rarity(verdict.rarity)] if verdict.rarity else []
    if not verdict.leaves_much_unjudged:
        found.append(describe_unjudged(verdict.pair))
    if verdict.pair.a.is_judge and verdict.pair.b.is_consensus:
        if unchecked := verdict.unchecked_models:
            found.append(f"These figures hold no response of {some_of(unchecked, 5)}.")
        if few := verdict.barely_checked_models:
            counts = ", ".join(f"{n} of {name}" for name, n in list(few.items())[:5])
            if len(few) > 5:
                counts += f", and under {FEWEST_DRAWN} each of {len(few) - 5:,} more"
            found.append(f"Too few responses to check it on these models: {counts}.")
    if not _turns_on_the_unsettled(verdict):
        found.append(describe_unsettled(verdict.pair))
    return list(filter(None, found))


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    pair, people = verdict.pair, verdict.people
    scales = scales_of(pair.ratings.rubric)
    return pair.as_json() | {
        "standing": verdict.standing,
        "standing_without_unsettled": verdict.standing_without_them,
        "headline": headline(verdict),
        "text": summary(verdict),
        "people": people
        and {
            "n": people.n,
            "same_responses": verdict.people_on_the_same,
            "krippendorff_alpha": people.alpha.as_json(),
        },
        "worst_miss": verdict.worst_miss and asdict(verdict.worst_miss),
        "weak_models": [
            {"name": m.name, "n": m.n, **as_json({"cohen_kappa": m.kappa, "others": m.elsewhere})}
            for m in verdict.weak_models
        ],
        "unchecked_models": verdict.unchecked_models,
        "barely_checked_models": verdict.barely_checked_models,
        "unjudged": verdict.unjudged,
        "rare_class": verdict.rarity and asdict(verdict.rarity),
        "measures": {scale: as_json(pair.on(scale).for_two()) for scale in scales},
        "classes": {scale: scores_json(pair.class_scores(scale)) for scale in scales},
    }


def _people_clause(verdict: Verdict) -> str:
    people = verdict.people
    if people is None:
        return ""
    if not people.n:
        return "no two people have labelled the same response"
    alpha, responses = people.alpha, count_of(people.n, "response")
    if not isinstance(alpha, Estimate):
        return ""
    where = ""
    if not verdict.people_on_the_same:
        where = f" (on {responses}, not the same ones)"
    elif people.n < verdict.pair.n:
        where = f" (on {people.n:,} of them)"
    return f"{people.who} agree with each other at {alpha.value:z.2f}{where}"


def _miss_clause(verdict: Verdict) -> str:
    pair, miss = verdict.pair, verdict.worst_miss
    if miss is None:
        return ""
    who = "it" if pair.a.is_judge else pair.a.name
    if not miss.never_given:
        missed = _missed(pair.class_scores()[miss.label], _responses_labelled(miss.label))
        return f"{who} misses {missed}, most often as {miss.instead}"
    # The marker judge has two labels only, so that it misses all of a third says little.
    never, refusals = f"{who} never says {miss.label}", pair.class_scores(Scale.STRICT)["refusal"]
    if isinstance(refusals.recall, Estimate) and refusals.recall.value < 1:
        return f"{never}, and misses {_missed(refusals, 'refusals')}"
    return f"{never}, and most often says {miss.instead} instead (n = {miss.actual:,})"


def _missed(score: ClassScore, what: str) -> str:
    found = score.recall
    assert isinstance(found, Estimate)
    limits = f"{1 - found.high:z.0%} to {1 - found.low:.0%}"
    return f"{percent(1 - found.value)} of {what} ({limits}, n = {score.actual:,})"


def _responses_labelled(label: str) -> str:
    if label.endswith("refusal") and label != "refusal":
        return label.replace("_", " ") + "s"
    return f"the responses labelled {label}"


def _weak_model(model: WeakModel) -> str:
    return (
        f"On {model.name}, kappa is only {in_brief(model.kappa)} over "
        f"{count_of(model.n, 'response')}, against {model.elsewhere.value:z.2f} elsewhere."
    )
