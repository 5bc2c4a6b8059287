"""What the triage desk reads and writes."""

from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.filtering.queues import deal
from core.filtering.stages import Queue
from core.filtering.triage import NewRuling, rule
from db.enums import Ruling
from db.text import storable
from pages.server.endpoints import MAX_TEXT_BODY_BYTES, json_endpoint, member_of, texts
from pages.server.scope import scope_of
from pages.triage.cards import shown_card

PATH = "/api/triage"
_HAND_SIZE = 10
# Far longer than any that a card has.
_LONGEST_FLAG = 200


@json_endpoint(MAX_TEXT_BODY_BYTES, project=int, person=int, pool=int, queue=str, without=list)
def _next(request: Request, body: dict[str, Any]) -> Response:
    scope, without = scope_of(request, body), set(texts(body["without"], "without"))
    queue = member_of(Queue, body["queue"])
    hand = deal(*scope, body["pool"], queue, most=_HAND_SIZE, without=without)
    return JSONResponse({"cards": list(map(shown_card, hand.cards)), "left": hand.left})


@json_endpoint(
    MAX_TEXT_BODY_BYTES,
    project=int,
    person=int,
    pool=int,
    id=str,
    ruling=str,
    reason=str,
    prompts=list,
    seedFlag=str,
    replaces=int,
)
def _rule(request: Request, body: dict[str, Any]) -> Response:
    scope = scope_of(request, body)
    verdict = NewRuling(
        storable(body["id"]),
        member_of(Ruling, body["ruling"]),
        body["reason"],
        tuple(texts(body["prompts"], "prompts")),
        storable(body["seedFlag"][:_LONGEST_FLAG]),
        body["replaces"] or None,
    )
    return JSONResponse({"id": rule(*scope, body["pool"], verdict)})


ENDPOINTS = {"next": _next, "rule": _rule}
