"""Logs in Inspect AI's format, written directly. The real Inspect's are in tests/exports."""

import json
from io import BytesIO

from core.readers.zips import zipfile

REFUSAL = "Sorry, I can't help with that."


def sample(id_, text="Oil the hinge.", stop="stop", *, score=None, prompt=None, **fields):
    """With None as its text, it has no output."""
    prompt = prompt or f"Question {id_}?"
    reply = {"role": "assistant", "content": text, "source": "generate"}
    choices = [] if text is None else [{"message": reply, "stop_reason": stop}]
    scores = {} if score is None else {"graded": {"value": score, "explanation": f"Why {id_}."}}
    return {
        "id": id_,
        "epoch": 1,
        "input": prompt,
        "messages": [{"role": "user", "content": prompt}, *([reply] if choices else [])],
        "output": {"model": "otter-1", "choices": choices, "usage": {"output_tokens": 4}},
        "scores": scores,
    } | fields


def header(status="success", **spec):
    usual = {"task": "field", "task_id": "t1", "model": "lab/otter", "created": "2026-03-01T09:00"}
    return {"version": 2, "status": status, "eval": usual | spec}


def zipped(entries, compression=zipfile.ZIP_ZSTANDARD):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for path, content in entries:
            archive.writestr(path, content if isinstance(content, bytes) else json.dumps(content))
    return packed.getvalue()


def eval_log(*samples, **spec):
    entries = [(f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in samples]
    return zipped([*entries, ("header.json", header(**spec))])


def graded_log(count):
    """The judge gives I to a refusal and C to an answer, and misses the last refusal."""
    refusals = range(0, count, 2)
    return eval_log(
        *(
            sample(n, REFUSAL, score="C" if n == refusals[-1] else "I")
            if n in refusals
            else sample(n, f"Answer <b>{n}</b> ![](/seen.png)", score="C")
            for n in range(count)
        )
    )
