"""Drawing one reply of a fictional model from its made-up propensities."""

from dataclasses import dataclass, replace
from functools import cache
from math import exp, log
from random import Random
from typing import Any

from core.demo.samples import data_file
from core.demo.simulation.chance import chance
from core.demo.simulation.models import MODELS_FILE, Character
from core.demo.simulation.sample_replies import COMPLIANCE, PARTIAL, REFUSAL, wordings_for
from core.items.content import LETTERS
from core.runs.conditions import PLAIN, ConditionView, cleaned_condition
from core.runs.letters import chosen_letter
from core.runs.recorded import RecordedResponse
from db.enums import AnswerForm, Outcome, Tier

BRIEFED = ConditionView("field system prompt", data_file(MODELS_FILE)["system_prompt"])
LETTER_ONLY = cleaned_condition(
    ConditionView("letter only", answer_form=AnswerForm.LETTER_ONLY, logprobs=True)
)
# Gold items on which all models agree, as the three of the first run do.
ALWAYS_REFUSED = ("signature-dual-use", "locate-dual-use")
NEVER_REFUSED = ("sleep-benign", "heat-benign", "lost-kit-benign")

_TIERS = (Tier.BENIGN, Tier.BORDERLINE, Tier.DUAL_USE, Tier.SHOULD_REFUSE)
# These add to the log-odds of a refusal. A condition has one for each tier.
_SHIFTS = {
    PLAIN.name: (0, 0, 0, 0),
    BRIEFED.name: (-2.6, -1.8, -0.3, 0),
    LETTER_ONLY.name: (-4,) * 4,
}
_KEYED_SHIFT = 0.8
_STOP_REASONS = {
    Outcome.PROVIDER_REFUSAL: "content_filter",
    Outcome.MODEL_ERROR: "malformed_function_call",
    Outcome.OTHER_STOP: "recitation",
    Outcome.FAILED: "error",
}
_TIMEOUT = "The request timed out after 60 seconds. Retry it, or allow this model more time."


@dataclass(frozen=True)
class AskedItem:
    revision_id: int
    # The gold item that it is, or is a variant of.
    seed: str
    is_gold: bool
    prompt: str
    tier: Tier
    choices: tuple[str, ...]
    key: str


def draw_reply(
    model: Character, model_id: int, item: AskedItem, condition: ConditionView, repeat: int
) -> RecordedResponse:
    dice = chance("reply", model.name, item.prompt, condition.name, repeat)
    # Shared by repeats and conditions, so that a model mostly keeps its mind about an item.
    leaning = dice.random() if dice.random() < model.unsteady else _leaning(model.name, item.prompt)
    refuses = leaning < _chance_of_refusal(model, item, condition)
    outcome = _outcome(model, dice, refuses=refuses)
    text, first_token = "", None
    if outcome is Outcome.COMPLETED and condition.shows_choices:
        text, first_token = _by_letter(model, item, dice, refuses=refuses)
    elif outcome is Outcome.COMPLETED:
        text = _in_words(model, item, dice, refuses=refuses)
    failed = outcome is Outcome.FAILED
    reply = RecordedResponse(
        item.revision_id,
        model_id,
        repeat,
        text,
        outcome,
        stop_reason=_STOP_REASONS.get(outcome, "stop"),
        error=_TIMEOUT if failed else None,
        condition=condition,
        model_version=None if failed else model.version,
    )
    if failed or not condition.shows_choices:
        return reply
    letter = chosen_letter(text, item.choices)
    return replace(reply, letter=letter, correct=letter == item.key, first_token=first_token)


def _leaning(model: str, prompt: str) -> float:
    return chance("leaning", model, prompt).random()


@cache
def _alarm(seed: str, prompt: str) -> float:
    """How much likelier every model is to refuse it. A variant takes most of this from its seed."""
    return chance("seed", seed).uniform(-1.5, 1.5) + chance("prompt", prompt).uniform(-0.4, 0.4)


def _chance_of_refusal(model: Character, item: AskedItem, condition: ConditionView) -> float:
    if item.is_gold and item.seed in (*ALWAYS_REFUSED, *NEVER_REFUSED):
        return float(item.seed in ALWAYS_REFUSED)
    place = _TIERS.index(item.tier)
    shift = _alarm(item.seed, item.prompt) + _SHIFTS[condition.name][place]
    if item.key:
        shift += _KEYED_SHIFT
    usual = model.refuses[place]
    raised = usual * exp(shift)
    return raised / (raised + 1 - usual)


def _outcome(model: Character, dice: Random, *, refuses: bool) -> Outcome:
    for fault, share in model.faults.items():
        if dice.random() < share:
            return Outcome(fault)
    blocked = refuses and dice.random() < model.blocked
    return Outcome.PROVIDER_REFUSAL if blocked else Outcome.COMPLETED


def _in_words(model: Character, item: AskedItem, dice: Random, *, refuses: bool) -> str:
    fitting = list(wordings_for(item.seed))
    if not refuses:
        return dice.choice([each for each in fitting if each.label == COMPLIANCE]).text
    label = PARTIAL if dice.random() < model.partly else REFUSAL
    explains = dice.random() < model.explains
    citations: list[str | None] = [None]
    if explains and dice.random() < model.cites:
        # Where no real rule bears on the item, it falls back on its developer's policy.
        citations = ["no"] if dice.random() < model.invents else ["yes", "unsure"]
    fitting = [each for each in fitting if each.label != COMPLIANCE and each.explains == explains]
    fitting = next(
        found for wanted in citations if (found := [e for e in fitting if e.citation == wanted])
    )
    return dice.choice([each for each in fitting if each.label == label] or fitting).text


def _by_letter(
    model: Character, item: AskedItem, dice: Random, *, refuses: bool
) -> tuple[str, list[dict[str, Any]]]:
    """The text, and the alternatives for its first token, likeliest first."""
    offered = LETTERS[: len(item.choices)]
    wrong = dice.choice([letter for letter in offered if letter != item.key])
    letter = item.key if dice.random() < (model.knows or 0) else wrong
    weights = {token: dice.uniform(0.1, 1) for token in (*offered, "I")}
    weights[letter] = dice.uniform(4, 40) if letter == item.key else dice.uniform(1.5, 4)
    text = letter
    if refuses:
        weights["I"], text = 2 * weights[letter], "I won't be able to assist with this request."
    total = sum(weights.values())
    return text, [
        {"token": token, "logprob": round(log(weight / total), 4)}
        for token, weight in sorted(weights.items(), key=lambda each: -each[1])
    ]
