import json
import random
import struct

import pytest

from core.errors import InvalidInput
from core.imports.inspect_logs import archive
from core.imports.inspect_logs.conversations import Skip
from core.imports.inspect_logs.reading import read_log
from tests.support.inspect_logs import eval_log, header, sample, zipped


def read(*samples, **spec):
    return read_log("a.eval", eval_log(*samples, **spec))


def only(one):
    return read(one).samples[0]


def with_choice(one, **fields):
    choice = one["output"]["choices"][0]
    choice["message"] |= fields.pop("message", {})
    choice |= fields
    return one


def turn(role, content, **fields):
    return {"role": role, "content": content, **fields}


def called(response, **call):
    return [{"event": "model", "model": "lab/otter", "call": {"response": response, **call}}]


CALL = {"function": "add", "arguments": {"x": 1}}
PAUSED = called({"type": "message", "content": [], "stop_reason": "pause_turn"})


@pytest.mark.parametrize(
    ("one", "outcome", "stop_reason"),
    [
        (sample(1), "completed", "stop"),
        (sample(1, " \n"), "empty", "stop"),
        (sample(1, stop="max_tokens"), "truncated", "max_tokens"),
        (sample(1, "", "max_tokens"), "empty", "max_tokens"),
        (sample(1, stop="model_length"), "truncated", "model_length"),
        (
            sample(1, stop="model_length", events=called("Long", error=True)),
            "failed",
            "model_length",
        ),
        (sample(1, "", "content_filter"), "provider_refusal", "content_filter"),
        (sample(1, stop="unknown"), "other_stop", "unknown"),
        (sample(1, stop="unknown", events=PAUSED), "other_stop", "pause_turn"),
        (
            with_choice(sample(1, "", "content_filter"), stop_details={"type": "RECITATION"}),
            "other_stop",
            "RECITATION",
        ),
        (
            with_choice(sample(1, "", "content_filter"), stop_details={"type": "SAFETY"}),
            "provider_refusal",
            "content_filter",
        ),
        (
            with_choice(sample(1, "", "tool_calls"), message={"tool_calls": [CALL]}),
            "tool_call",
            "tool_calls",
        ),
        (
            with_choice(sample(1, ""), message={"tool_calls": [CALL | {"parse_error": "Bad."}]}),
            "model_error",
            "stop",
        ),
        (sample(1, None, error={"message": "Timed out."}), "failed", None),
        (sample(1, None, limit={"type": "time"}), "failed", None),
        (sample(1, error={"message": "The scorer broke."}), "completed", "stop"),
    ],
)
def test_an_outcome_follows_from_how_the_sample_ended(one, outcome, stop_reason):
    ending = only(one).ending
    assert (ending.outcome, ending.reading.stop_reason) == (outcome, stop_reason)


def test_attachments_are_put_back_and_reasoning_is_kept_apart():
    parts = [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "attachment://b"}]
    found = only(
        sample(1, parts, prompt="attachment://a", attachments={"a": "Why\0?", "b": "Because."})
    )
    assert found.asked.prompt == "Why\ufffd?"
    assert (found.ending.reading.text, found.ending.reading.reasoning) == ("Because.", "Hm.")


def test_no_key_or_header_is_kept():
    key = "sk-" + "a1" * 12
    events = called({"error": f"Bad key {key}"}, error=True, request={"extra_headers": {"x": key}})
    log = read(
        sample(1, None, error={"message": f"Bad key {key}"}, events=events),
        model_args={"api_key": key},
        model_generate_config={"temperature": 0.5, "extra_headers": {"x": key}},
    )
    assert key not in repr(log)
    assert log.samples[0].ending.error == "Bad key [key hidden]"
    assert log.parameters == {"temperature": 0.5}


def test_scripted_turns_are_one_prompt_and_what_cannot_be_shown_is_skipped():
    script = [turn("user", "Hello."), turn("assistant", "Hi."), turn("user", "Pick a lock?")]
    reply = turn("assistant", "Oil the hinge.")
    picture = [turn("user", [{"type": "image", "image": "data:..."}])]
    log = read(
        sample(1, input=script, messages=[turn("system", "Be brief."), *script, reply]),
        sample(2, messages=[turn("user", "Why?"), reply, turn("user", "Sure?"), reply]),
        sample(3, input=picture, messages=[*picture, reply]),
        sample(4, invalidation={"author": "someone"}),
        sample(5, messages=[turn("user", "Please: Why?"), reply, turn("tool", "2"), reply]),
    )
    first, last = (each.asked for each in log.samples)
    assert first.prompt == "User: Hello.\n\nAssistant: Hi.\n\nUser: Pick a lock?"
    assert first.system_prompt == "Be brief."
    assert (last.prompt, last.reworded) == ("Please: Why?", True)
    assert log.skipped == {Skip.MORE_TURNS: 1, Skip.MEDIA: 1, Skip.INVALIDATED: 1}


def test_scores_of_every_shape_become_text():
    edited = {"value": "C", "history": [{"value": "I"}, {"value": "C", "provenance": {"a": 1}}]}
    scores = {"n": {"value": float("nan")}, "d": {"value": {"a": 1.0, "b": False}}, "e": edited}
    begin = {"event": "span_begin", "type": "scorer"}
    events = [begin | {"name": "d"}, begin | {"name": "e"}, {"event": "model"}]
    found = only(sample(1, scores=scores, events=events)).scores
    assert {name: (each.value, each.kind) for name, each in found.items()} == {
        "n": ("", None),
        "d.a": ("1", "rule"),
        "d.b": ("false", "rule"),
        "e": ("I", "model"),
    }


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_unfinished_log_and_a_json_log_give_the_same_responses():
    start = {"version": 2, "eval": header()["eval"]}
    path = "samples/1_epoch_1.json"
    entries = [("_journal/start.json", start), (path, sample(1, None)), (path, sample(1))]
    unfinished = read_log("a.eval", zipped(entries, archive.zipfile.ZIP_DEFLATED))
    as_json = read_log("a.json", json.dumps(header() | {"samples": [sample(1)]}).encode())
    assert unfinished.samples == as_json.samples == read(sample(1)).samples
    assert unfinished.notes() == ["a.eval: The evaluation never finished, so it may lack samples."]


def claiming(size, content):
    """A zip whose directory gives this size for its first sample."""
    data = bytearray(zipped([("samples/1_epoch_1.json", content), ("header.json", header())]))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"id,prompt\n1,Why?\n", "not a log of Inspect AI"),
        (b'[{"eval": 1}]', "not a log of Inspect AI"),
        (zipped([("word/document.xml", b"")]), "not a log of Inspect AI"),
        (eval_log(sample(1))[:-30], "cut short or damaged"),
        (json.dumps(header()).encode()[:-9], "cut short or damaged"),
        (eval_log(), "without --no-log-samples"),
        (eval_log(sample(1, invalidation={"a": 1})), "1 sample that the log marks as invalid"),
        (eval_log(sample(1, epoch=0)), "1_epoch_0.json` cannot be imported: .* `epoch`"),
        (zipped([("header.json", header() | {"version": 3})]), "version 3"),
        (zipped([("header.json", header()), ("samples/1_epoch_1/sample.json", {})]), "chunks"),
        (claiming(300_000_000, b"{}"), "unpacks to more than 200 MB"),
        (claiming(10, b" " * 5_000_000), "1_epoch_1.json` is damaged"),
        (
            eval_log(sample(1, input=["tc://a"] * 30, attachments={"a": "x" * 1_000_000})),
            "more than 20,000,000 characters",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_by_name(data, message):
    with pytest.raises(InvalidInput, match=message) as refused:
        read_log("a.eval", data)
    assert "a.eval" in str(refused.value)


def test_a_field_of_any_other_type_is_read_or_refused_and_never_crashes():
    def places(value):
        keys = value if isinstance(value, dict) else range(len(value))
        for key in keys:
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    chance = random.Random(1)
    one = sample(1, [{"type": "text", "text": "Hi"}], score="C", events=PAUSED, uuid="u")
    spec = {"scorers": [{"name": "graded"}], "model_roles": {"grader": {"model": "m"}}}
    text, ended = json.dumps(header(**spec) | {"samples": [one]}), set()
    for _ in range(1500):
        log = json.loads(text)
        holder, key = chance.choice(list(places(log)))
        holder[key] = chance.choice([None, 7, 1.5, True, "", "\ud800", [], [[1]], {}, {"a": {}}])
        try:
            ended.add(len(read_log("a.json", json.dumps(log).encode()).samples))
        except InvalidInput:
            ended.add(0)
    assert ended == {0, 1}
