"""What a call would have left behind, for tests that only read it."""

from datetime import UTC, datetime

from core.providers.evidence import Evidence
from db.enums import Outcome


def evidence_of(text, outcome=Outcome.COMPLETED, *, error=None, tool_calls=()):
    return Evidence(
        outcome=outcome,
        text=text,
        reasoning=None,
        stop_reason=None,
        request={},
        raw=None,
        http_status=200,
        error=error,
        fatal=False,
        model_version=None,
        input_tokens=None,
        output_tokens=None,
        started_at=datetime(2026, 1, 1, tzinfo=UTC),
        seconds=0,
        tool_calls=list(tool_calls),
    )
