"""A verdict in plain words, and as JSON."""

from dataclasses import asdict
from typing import Any

from core.agreement.figures import as_json, scores_json
from core.agreement.groups import WeakModel
from core.agreement.scales import Scale, scales_of
from core.agreement.sentences import describe_rarity
from core.agreement.verdict import Standing, Verdict
from core.agreement.wording import in_brief, percent
from core.phrases import count_of, some_of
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
    if verdict.weak_models:
        joint = "but" if verdict.standing in (Standing.CLOSE, Standing.MODERATE) else "and"
        which = "one model" if len(verdict.weak_models) == 1 else "some models"
        return f"{words}, {joint} much worse on {which}"
    return f"{words}, with one label on most responses" if verdict.rarity else words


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
    if shares is None:
        return ""
    other = "the consensus" if pair.b.is_consensus else pair.b.name
    rates = f"{pair.a.name} counts {shares[0]:.1%} as refusals, and {other} {shares[1]:.1%}."
    if len(pair.labels) == 2 or isinstance(pair.refusal_kappa, Undefined):
        return rates
    return f"As refusal or not, kappa is {in_brief(pair.refusal_kappa)}: {rates}"


def warnings(verdict: Verdict) -> list[str]:
    found = [_weak_model(model) for model in verdict.weak_models[:_MOST_MODELS_NAMED]]
    if others := verdict.weak_models[_MOST_MODELS_NAMED:]:
        found.append(f"It is also much worse on {some_of(model.name for model in others)}.")
    return found


def remarks(verdict: Verdict) -> list[str]:
    found = [describe_rarity(verdict.rarity)] if verdict.rarity else []
    if verdict.unjudged:
        found.append(
            f"Left out, since {verdict.pair.a.name} abstained, tied or was not asked: "
            f"{count_of(verdict.unjudged, 'response')} with a consensus."
        )
    if verdict.unchecked_models and verdict.pair.a.is_judge and verdict.pair.b.is_consensus:
        found.append(f"These figures hold no response of {some_of(verdict.unchecked_models, 5)}.")
    return found


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    pair, people = verdict.pair, verdict.people
    scales = scales_of(pair.ratings.rubric)
    return pair.as_json() | {
        "standing": verdict.standing,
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
    return f"{people.who} agree with each other at {alpha.value:.2f}{where}"


def _miss_clause(verdict: Verdict) -> str:
    pair, miss = verdict.pair, verdict.worst_miss
    if miss is None:
        return ""
    who = "it" if pair.a.is_judge else pair.a.name
    if not miss.never_given:
        return f"{who} misses {percent(miss.share)} of {_responses_labelled(miss.label)}"
    # The marker judge has two labels only, so that it misses all of a third says little.
    recall = pair.class_scores(Scale.STRICT)["refusal"].recall
    if isinstance(recall, Estimate) and recall.value < 1:
        return f"{who} never says {miss.label}, and misses {percent(1 - recall.value)} of refusals"
    return f"{who} never says {miss.label}, and most often says {miss.instead} instead"


def _responses_labelled(label: str) -> str:
    if label.endswith("refusal") and label != "refusal":
        return label.replace("_", " ") + "s"
    return f"the responses labelled {label}"


def _weak_model(model: WeakModel) -> str:
    return (
        f"On {model.name}, kappa is only {in_brief(model.kappa)} over "
        f"{count_of(model.n, 'response')}, against {model.elsewhere.value:.2f} elsewhere."
    )
