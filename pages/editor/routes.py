"""The editor saves through these routes, which work whether or not Streamlit is connected."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.drafts.editing import discard_draft, open_draft, save_draft
from core.drafts.stored import DraftView
from core.drafts.submitting import submit_draft
from core.items.advice import advise
from core.items.content import contents_from_json
from pages.server.endpoints import MAX_TEXT_BODY_BYTES, json_endpoint, row_ids
from pages.server.scope import scope_of


def _plain(view: Any) -> Any:
    """Without when a draft was saved, which JSON has no form for and the editor does not show."""
    return view and asdict(
        view, dict_factory=lambda all_: {k: v for k, v in all_ if k != "saved_at"}
    )


@json_endpoint(project=int, person=int, key=str)
def _open(request: Request, body: dict[str, Any]) -> Response:
    opened = open_draft(*scope_of(request, body), body["key"])
    edited = opened.edited
    return JSONResponse(
        {
            "draft": _plain(opened.draft),
            "clash": _plain(opened.clash),
            "items": edited.item_ids if edited else [],
            "needsAttestation": edited is None or edited.is_gold,
        }
    )


@json_endpoint(MAX_TEXT_BODY_BYTES, project=int, person=int, draft=dict, tab=str, version=int)
def _save(request: Request, body: dict[str, Any]) -> Response:
    scope = scope_of(request, body)
    given = body["draft"]
    draft = DraftView(
        key=str(given.get("key")),
        contents=contents_from_json(given.get("contents")),
        base=row_ids(given.get("base"), "base"),
        stamp=str(given.get("stamp")),
    )
    earlier = contents_from_json(body["earlier"]) if body.get("earlier") else ()
    saved = save_draft(*scope, draft, tab=body["tab"], version=body["version"], earlier=earlier)
    return JSONResponse(_plain(saved))


@json_endpoint(MAX_TEXT_BODY_BYTES, project=int, person=int, contents=list)
def _advice(request: Request, body: dict[str, Any]) -> Response:
    scope, own_items = scope_of(request, body), row_ids(body.get("items"), "items")
    advice = advise(*scope, contents_from_json(body["contents"]), own_items=own_items)
    return JSONResponse(asdict(advice))


@json_endpoint(project=int, person=int, key=str, stamp=str, attested=bool)
def _submit(request: Request, body: dict[str, Any]) -> Response:
    scope = scope_of(request, body)
    submission = submit_draft(*scope, body["key"], body["stamp"], attested_no_ai=body["attested"])
    return JSONResponse({"item": submission.id})


@json_endpoint(project=int, person=int, key=str, stamp=str)
def _discard(request: Request, body: dict[str, Any]) -> Response:
    discard_draft(*scope_of(request, body), body["key"], body["stamp"])
    return JSONResponse({"discarded": True})


ENDPOINTS = {
    "open": _open,
    "save": _save,
    "advice": _advice,
    "submit": _submit,
    "discard": _discard,
}
