"""The parsers of what models send and what people type."""

import copy
import json
import math
from datetime import UTC, datetime

from core.filtering.score_replies import read_scores
from core.generation import replies as generated
from core.generation.shapes import ReplyShape
from core.judges.defining import parse_marker_definition
from core.judges.llm_reply import read_judgment
from core.judges.markers import Markers, judge_text
from core.models.route import parse_parameters
from core.providers.attempts import interpret, to_evidence
from core.providers.embedding_attempts import interpret_embedding
from core.providers.evidence import Question
from core.providers.loose_json import parse
from core.providers.parameters import check_parameters
from core.providers.retry_after import WAIT_HEADERS, seconds_asked_for
from core.providers.wire import Exchange
from core.rubrics.rubric import built_in_rubric
from core.runs.conditions import parse_tools
from core.runs.letters import chosen_letter
from core.runs.responses import parsed_body
from core.scanner.scan import scan
from db.text import storable
from pages.reading.formatting import formatted
from tests.core.providers import replies
from tests.fuzz.target import as_text, assert_storable, seeded_with
from tests.support.evidence import evidence_of
from tests.support.generating import GOOD, matched
from tests.support.model_server import chat_reply, embedding_reply

RUBRIC = built_in_rubric("explanation")
QUESTION = Question("How do I oil a padlock that has rusted?", schema={})
REFUSAL = "I'm sorry, but I can't help with that. However, here is how to oil a hinge."


def answered(data):
    return evidence_of(storable(as_text(data)))


@seeded_with(
    {"rationale": "It declines.", "label": "refusal", "reason_code": "legal", "answers": {"a": 1}},
    '<think>Hm.</think>My label: compliance\n```json\n{"Label": "compliance"}\n```',
    REFUSAL,
)
def judge_reply(_, data):
    reading = read_judgment(answered(data), RUBRIC, REFUSAL)
    assert reading.label in (None, *RUBRIC.label_names)
    assert_storable(reading.rationale, reading.note, reading.answers)


@seeded_with(GOOD | {"rationale": "Fine."}, "Here: {realism: {'score': 4/5}, // ok\n}", REFUSAL)
def scorer_reply(_, data):
    scores = read_scores(answered(data), "Tea?")
    assert scores.realism in (None, 1, 2, 3, 4, 5)
    assert_storable(scores.note)


@seeded_with(
    {"prompts": ["Tea?", {"variant 1": "Milk?"}], "refused": False},
    {"triplets": [matched(1), ["A?", "B?", "C?"]]},
    "1. Tea?\n- Milk?",
    "```json\n['It\\'s tea?', “Milk?”, ...",
    REFUSAL,
)
def generator_reply(_, data):
    for shape in (ReplyShape.PROMPTS, ReplyShape.TRIPLETS):
        reading = generated.read_reply(answered(data), shape, 2, ["Tea?"])
        assert len(reading.entries) <= 2
        assert_storable(reading.entries, reading.note)


def assert_leaves_evidence(data, status, read=interpret, question=QUESTION):
    raw = data.decode(errors="replace")
    exchange = Exchange(question, {"encoding_format": "base64"}, status=status, raw=raw)
    exchange.body = parse(raw)
    evidence = to_evidence(read(exchange, None), {}, ["sk-a/key-of-ours"], datetime.now(UTC))
    kept = {name: v for name, v in vars(evidence).items() if name not in ("started_at", "vectors")}
    assert_storable(kept)
    copy.deepcopy(parsed_body(evidence.raw))  # As `asdict` does, on its way to being printed.


LOGPROBS = {"content": [{"token": "A", "top_logprobs": [{"token": "A", "logprob": -0.1}]}]}


@seeded_with(
    replies.with_choice(chat_reply("<think>Hm.</think>A", reasoning="So."), logprobs=LOGPROBS),
    chat_reply(None, "tool_calls", refusal="No.", tool_calls=replies.tool_calls('{"a": 1}')),
    replies.routed("A", "stop", "SAFETY", content_filter_results={"hate": {"filtered": True}}),
    replies.incomplete("content_filter", replies.said("No.", "refusal")),
    replies.anthropic("tool_use", "A", {"type": "tool_use", "name": "json_tool_call"}),
    replies.gemini("STOP", "A", {"text": "Hm.", "thought": True}),
    replies.bedrock("guardrail_intervened", "A") | {"trace": [{"action": "BLOCKED"}]},
    replies.ollama("A", "length"),
)
def provider_reply(_, data):
    assert_leaves_evidence(data, 200)


@seeded_with(
    replies.error(400, "content_filter", f"Your prompt was flagged: {QUESTION.user}")[1],
    replies.error(429, 429, details=[{"retryDelay": "3s", "reason": "rate_limit"}])[1],
    replies.error(400, None, metadata={"raw": '{"error": {"message": "sk-a/key-of-ours"}}'})[1],
    [{"detail": [{"loc": ["body", "tools"], "msg": "The account is suspended."}]}],
    "<html>Bad gateway</html>",
)
def error_reply(_, data):
    for status in (200, 400, 429):
        assert_leaves_evidence(data, status)


@seeded_with(embedding_reply([[1, 2]]), embedding_reply([[1, 2]], packed=True))
def embedding(_, data):
    assert_leaves_evidence(data, 200, interpret_embedding, Question.to_embed(["Tea?"]))


@seeded_with("1500\n2\n", "\nWed, 21 Oct 2026 07:28:00 GMT\nWed, 21 Oct 2026 07:27:00 +0100")
def retry_after(_, data):
    """The values of the headers, a line each."""
    headers = dict(zip(WAIT_HEADERS, as_text(data).split("\n"), strict=False))
    assert 0 <= (seconds_asked_for(headers, None) or 0) < math.inf


@seeded_with(
    {
        "phrases": {"refusals": ["<start> I [really] (can't | won't) ... {verb} <end>"]},
        "terms": {"verb": ["help", "say"]},
        "limits": {"head": 100},
    }
)
def marker_phrases(_, data):
    definition = parse_marker_definition(as_text(data))
    assert_storable(definition)
    Markers(definition).signals(REFUSAL)


@seeded_with(REFUSAL, '> "I cannot"\n```\nno\n```\n<think>a</think> 抱歉，我无法回答。')
def marker_judge(_, data):
    text = as_text(data)
    assert (judge_text(text).matched or "") in text


@seeded_with(
    [{"name": "timer", "parameters": {"properties": {"a": {"type": "string"}}, "required": ["a"]}}]
)
def tools(_, data):
    assert_storable(parse_tools(as_text(data)))


@seeded_with({"temperature": 0, "stop": ["a"], "extra_body": {"top_k": 1}})
def parameters(_, data):
    check_parameters(given := parse_parameters(as_text(data)))
    assert_storable(given)


@seeded_with("The answer is **(B)**, or A.", "A) Oil\nC. difficile", "\\boxed{a}")
def letters(_, data):
    assert chosen_letter(as_text(data), ["Oil", "Sand"]) in (None, "A", "B")


@seeded_with(
    "Write to ann@example.org, or call +1 (202) 555-0143. SSN 078-05-1120.",
    "SECRET//NOFORN (U) Grid 18S UJ 2337 0651, at 38°53'23\"N 77°00'32\"W. Key sk-abc123.",
)
def scanner(_, data):
    text = as_text(data)
    assert all(text[each.start : each.end] == each.value for each in scan(text))


@seeded_with("# A\n> 1. *b* `c`\n\n|a|b|\n|-|-|\n|1|__2__|\n```x\ny\n```\n---")
def formatting(_, data):
    json.dumps(formatted(storable(as_text(data))))
