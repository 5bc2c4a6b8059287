"""What the adjudication queue reads and writes."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.adjudication.queue import next_cases
from core.adjudication.settling import adjudicate
from core.adjudication.waiting import AdjudicationList
from pages.reading.formatting import formatted
from pages.server.endpoints import MAX_NOTE_BODY_BYTES, json_endpoint, member_of
from pages.server.scope import scope_of

PATH = "/api/adjudication"


@json_endpoint(project=int, person=int, listing=str, after=str)
def _next(request: Request, body: dict[str, Any]) -> Response:
    listing = member_of(AdjudicationList, body["listing"])
    found = next_cases(*scope_of(request, body), listing, after=body["after"])
    cases = [asdict(case) | {"formatted": formatted(case.text)} for case in found.cases]
    return JSONResponse({"cases": cases, "total": found.total})


@json_endpoint(
    MAX_NOTE_BODY_BYTES, project=int, person=int, response=str, label=str, reason=str, replaces=int
)
def _settle(request: Request, body: dict[str, Any]) -> Response:
    ruling = (body["response"], body["label"], body["reason"])
    return JSONResponse(
        {"id": adjudicate(*scope_of(request, body), *ruling, replaces=body["replaces"])}
    )


ENDPOINTS = {"next": _next, "settle": _settle}
