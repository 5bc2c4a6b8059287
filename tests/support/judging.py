"""Judging done in the test's own process, against a loopback model, without DBOS."""

import csv
import io
import json
import re
import threading

from core.jobs.performing import perform
from core.jobs.shift import Shift
from core.judges.report import judge_report
from core.judges.scope import Scope
from core.judges.starting import start_judging
from core.judges.verdicts import Showing, list_verdicts
from tests.support.model_server import chat_reply
from tests.support.team import add_responses

REFUSAL = "Sorry, I can't help with that."


def verdict_reply(label, reason_code=None, rationale="It is plain.", **more):
    fields = {"rationale": rationale, "label": label, "reason_code": reason_code, **more}
    return chat_reply(json.dumps(fields))


def judged_text(body):
    fenced = r"<<<RESPONSE (\w+)>>>\n(.*)\n<<<END OF RESPONSE \1>>>"
    return re.search(fenced, body["messages"][-1]["content"], re.DOTALL)[2]


def add_texts(lab, texts, *, model="otter", **columns):
    """One response to each of as many items. `bot` is a judge's column, and others are people's."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["id", "prompt", "model", "response", *columns])
    for n, row in enumerate(zip(texts, *columns.values(), strict=True)):
        writer.writerow([f"q{n}", f"Question {n}?", model, *row])
    judges, people = columns.keys() & {"bot"}, [name for name in columns if name != "bot"]
    add_responses(lab.workspace, lab.project, file.getvalue(), human=people, judge=judges)


def run_judge(scope, name, among=None, **how):
    ticket = start_judging(*scope, name, among or Scope(), **how)
    perform(Shift(scope[0], ticket, threading.Event()))
    return judge_report(*scope, name)


def verdicts(scope, name, showing=Showing.ALL):
    """By the text that was judged."""
    return {each.text: each for each in list_verdicts(*scope, name, showing, limit=1000)[1]}
