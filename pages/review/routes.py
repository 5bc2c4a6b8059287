"""The review queue's routes. Before a tier is given, the browser gets a prompt and nothing else."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.items.content import FIELDS, as_text, contents_as_json, contents_from_json
from core.review.queue import next_turn
from core.review.steps import TierStep, WholeStep
from core.review.verdicts import GivenReview, give_tier, review, settle
from db.enums import Decision, Tier
from pages.server.endpoints import MAX_TEXT_BODY_BYTES, json_endpoint, member_of, row_ids
from pages.server.scope import scope_of

_MOST_SKIPPED = 2000


@json_endpoint(MAX_TEXT_BODY_BYTES, project=int, person=int, skipped=list)
def _next(request: Request, body: dict[str, Any]) -> Response:
    skipped = [str(token) for token in body["skipped"][-_MOST_SKIPPED:] if str(token).isalnum()]
    turn = next_turn(*scope_of(request, body), skipped=skipped)
    step = None
    if isinstance(turn.step, TierStep):
        step = {"kind": "tier", **asdict(turn.step)}
    elif turn.step:
        step = _whole(turn.step)
    return JSONResponse({"step": step, "waiting": turn.waiting})


def _whole(step: WholeStep) -> dict[str, Any]:
    submission = step.submission
    return {
        "kind": "whole",
        "token": step.token,
        "revisions": submission.revision_ids,
        "items": submission.item_ids,
        "contents": contents_as_json(submission.contents),
        "texts": [{name: as_text(c, name) for name in FIELDS} for c in submission.contents],
        "called": step.called,
        "changes": [asdict(change) for change in step.changes],
        "feedback": [
            {
                "headline": feedback.headline,
                "reason": feedback.reason,
                "marks": feedback.marks,
                "suggested": [asdict(change) for change in feedback.suggested],
                "thisRound": feedback.round == submission.round,
            }
            for feedback in step.feedback
        ],
        "recall": step.recall and {"person": step.recall.person, "reason": step.recall.reason},
        "isGold": submission.is_gold,
        "isSplit": step.is_split,
        "ownWork": step.own_work,
        "mayAccept": step.may_accept,
    }


@json_endpoint(project=int, person=int, token=str, tier=str)
def _tier(request: Request, body: dict[str, Any]) -> Response:
    give_tier(*scope_of(request, body), body["token"], member_of(Tier, body["tier"]))
    return JSONResponse({"saved": True})


@json_endpoint(
    MAX_TEXT_BODY_BYTES,
    project=int,
    person=int,
    decision=str,
    scores=dict,
    reason=str,
    suggestion=list,
    attested=bool,
    settles=bool,
)
def _verdict(request: Request, body: dict[str, Any]) -> Response:
    scope = scope_of(request, body)
    verdict = GivenReview(
        member_of(Decision, body["decision"]),
        body["scores"],
        body["reason"],
        contents_from_json(body["suggestion"]) if body["suggestion"] else (),
        body["attested"],
    )
    decide = settle if body["settles"] else review
    status = decide(*scope, row_ids(body.get("revisions"), "revisions"), verdict)
    return JSONResponse({"status": status})


ENDPOINTS = {"next": _next, "tier": _tier, "verdict": _verdict}
