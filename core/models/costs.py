"""What calls will cost, and what they did."""

import json
from dataclasses import dataclass

from core.models.route import Route
from core.phrases import count_of
from core.providers.evidence import Evidence, Question
from db.enums import Outcome

# Where nothing better is known. Counted in bytes, since other scripts take more tokens a letter.
_BYTES_PER_TOKEN = 4
_TOKENS_AROUND_MESSAGES = 10
USUAL_OUTPUT_TOKENS = 500


@dataclass(frozen=True)
class CostEstimate:
    calls: int
    # US dollars. None for a model with no price.
    likely: float | None
    # With every reply as long as max_tokens allows. None if that is not set.
    at_most: float | None


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.0001:
        return "under $0.0001"
    return f"${amount:,.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def tokens_in(text: str) -> float:
    return len(text.encode(errors="replace")) / _BYTES_PER_TOKEN


def input_tokens_of(question: Question) -> float:
    if question.embed:
        return sum(map(tokens_in, question.embed))
    extras = [json.dumps(each) for each in (question.tools, question.schema) if each]
    texts = [question.user, question.system or "", *extras]
    return _TOKENS_AROUND_MESSAGES + sum(map(tokens_in, texts))


def tokens_used(question: Question, evidence: Evidence) -> tuple[float, float]:
    """As the provider counted them, or else by length. An error reply is taken to be free."""
    billed = evidence.outcome is not Outcome.FAILED and (evidence.http_status or 200) < 300
    guessed = (input_tokens_of(question), tokens_in(evidence.text + (evidence.reasoning or "")))
    sent, received = guessed if billed else (0.0, 0.0)
    return (
        sent if evidence.input_tokens is None else evidence.input_tokens,
        received if evidence.output_tokens is None else evidence.output_tokens,
    )


def estimate_cost(
    route: Route, calls: int, input_tokens: float, output_tokens_each: float
) -> CostEstimate:
    longest = route.max_tokens
    likely = min(output_tokens_each, longest or output_tokens_each)
    return CostEstimate(
        calls,
        likely=route.cost(input_tokens, calls * likely),
        at_most=route.cost(input_tokens, calls * longest) if longest else None,
    )


def summed(amounts: list[float | None]) -> float | None:
    """Unknown where any part is, and not a sum that looks whole."""
    return None if None in amounts else sum(amount or 0.0 for amount in amounts)


def total_of(estimates: list[CostEstimate]) -> CostEstimate:
    return CostEstimate(
        sum(each.calls for each in estimates),
        summed([each.likely for each in estimates]),
        summed([each.at_most for each in estimates]),
    )


def describe_estimate(estimate: CostEstimate) -> str:
    calls = count_of(estimate.calls, "call")
    if estimate.likely is None:
        return f"{calls}. The cost is unknown, since a model has no price."
    ceiling = f", or {dollars(estimate.at_most)} if every reply is as long as it may be"
    return f"{calls}, for about {dollars(estimate.likely)}{ceiling if estimate.at_most else ''}."
