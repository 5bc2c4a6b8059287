"""The desk talks to these routes, because a Streamlit rerun for each key would be slow."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.labeling.desk import next_responses, release_responses
from core.labeling.giving import AlreadyLabelled, NoLongerWanted, give_label, practise
from core.labeling.remarks import set_flag, set_note, skip_response, take_back_skips
from pages.desk.opt_outs import as_number
from pages.reading.formatting import formatted
from pages.server.endpoints import MAX_NOTE_BODY_BYTES, json_endpoint, texts
from pages.server.scope import scope_of

PATH = "/api/desk"
_WHOSE = {"project": int, "person": int}


@json_endpoint(**_WHOSE, counted=bool, have=list)
def _next(request: Request, body: dict[str, Any]) -> Response:
    """What the browser already has comes as its id alone."""
    have = texts(body["have"], "have")
    hand = next_responses(*scope_of(request, body), counted=body["counted"])
    responses = [
        {"id": each.id} if each.id in have else vars(each) | {"formatted": formatted(each.text)}
        for each in hand.responses
    ]
    progress = hand.progress and asdict(hand.progress)
    state = {"progress": progress, "practice": hand.practice, "declined": as_number(hand.declined)}
    return JSONResponse({"responses": responses, **state})


@json_endpoint(**_WHOSE, response=str, label=str, answers=dict, ms=int, practice=bool, replaces=str)
def _label(request: Request, body: dict[str, Any]) -> Response:
    given = (*scope_of(request, body), body["response"], body["label"])
    seconds = body["ms"] / 1000
    try:
        if body["practice"]:
            return JSONResponse({"feedback": asdict(practise(*given, seconds=seconds))})
        give_label(*given, answers=body["answers"], seconds=seconds, replaces=body["replaces"])
    except AlreadyLabelled as refusal:
        return JSONResponse({"doubt": str(refusal), "label": refusal.label})
    except NoLongerWanted as refusal:
        return JSONResponse({"gone": str(refusal)})
    return JSONResponse({"saved": True})


@json_endpoint(**_WHOSE, response=str)
def _skip(request: Request, body: dict[str, Any]) -> Response:
    skip_response(*scope_of(request, body), body["response"])
    return JSONResponse({"saved": True})


@json_endpoint(**_WHOSE)
def _unskip(request: Request, body: dict[str, Any]) -> Response:
    take_back_skips(*scope_of(request, body))
    return JSONResponse({"saved": True})


@json_endpoint(**_WHOSE, response=str, flagged=bool)
def _flag(request: Request, body: dict[str, Any]) -> Response:
    set_flag(*scope_of(request, body), body["response"], body["flagged"])
    return JSONResponse({"saved": True})


@json_endpoint(MAX_NOTE_BODY_BYTES, **_WHOSE, response=str, note=str)
def _note(request: Request, body: dict[str, Any]) -> Response:
    set_note(*scope_of(request, body), body["response"], body["note"])
    return JSONResponse({"saved": True})


@json_endpoint(**_WHOSE, responses=list)
def _release(request: Request, body: dict[str, Any]) -> Response:
    release_responses(*scope_of(request, body), texts(body["responses"], "responses"))
    return JSONResponse({"saved": True})


ENDPOINTS = {
    "next": _next,
    "label": _label,
    "skip": _skip,
    "unskip": _unskip,
    "flag": _flag,
    "note": _note,
    "release": _release,
}
