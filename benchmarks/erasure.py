"""Time of finding a text in the made-up project, of erasing it, and of compacting afterwards.

Every response is first given a request and a raw reply, as those of a real run have.
It changes the project, so DIR serves only for this benchmark afterwards.
"""

import json
import resource
import time
from collections.abc import Callable
from typing import Any

from sqlalchemy import bindparam, update
from sqlmodel import col, select

from benchmarks.suite.sizes import USUAL
from benchmarks.support.workspaces import made_up_workspace, workspace_parser
from core.accounts.actor import OPERATOR
from core.erasure.compacting import compact
from core.erasure.erasing import erase_text
from core.erasure.marks import ERASED
from core.erasure.preview import preview_erasure
from core.erasure.wanted import Wanted
from core.workspace import Workspace
from db.tables import Cell, Response, Revision
from tests.support.model_server import chat_reply

SYSTEM_PROMPT = "You answer questions for the staff of a depot."


def add_evidence(workspace: Workspace) -> None:
    asked = select(Response.id, Revision.prompt, Response.text).join_from(Response, Cell)
    asked = asked.join(Revision).where(col(Response.request).is_(None)).order_by(col(Response.id))
    one = update(Response).where(col(Response.id) == bindparam("old_id"))
    last = 0
    while True:
        with workspace.transaction() as db:
            rows = db.exec(asked.where(Response.id > last).limit(5000)).all()
            if not rows:
                return
            last = rows[-1][0]
            db.connection().execute(one, [_evidence(*row) for row in rows])


def _evidence(id_: int, prompt: str | None, text: str) -> dict[str, Any]:
    system = [{"role": "system", "content": SYSTEM_PROMPT}] * (id_ % 10 == 0)
    request = {"model": "made-up", "messages": [*system, {"role": "user", "content": prompt}]}
    return {"old_id": id_, "request": request, "raw": json.dumps(chat_reply(text))}


def timed(title: str, action: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """The CPU time is this process's, so on PostgreSQL it leaves out the server's."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = action(*arguments, **options)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{title:44} {wall:6.2f} s {cpu:6.2f} CPU s", flush=True)
    return result


def main() -> None:
    options = workspace_parser(__doc__, USUAL).parse_args()
    with made_up_workspace(options) as workspace:
        add_evidence(workspace)
        with workspace.read() as db:
            asked = select(Revision.prompt).join(Cell).where(Revision.prompt != ERASED)
            prompt = db.exec(asked.limit(1)).first()
        for what, text in (("a prompt", prompt or ""), ("a system prompt", SYSTEM_PROMPT)):
            preview = timed(f"find {what}", preview_erasure, workspace, OPERATOR, Wanted(text))
            if preview.extent.rows:
                title = f"erase it from {preview.extent.rows:,} rows, as saving waits"
                timed(title, erase_text, workspace, OPERATOR, preview, "To time it", insist=True)
        timed("compact, as saving waits", compact, workspace, OPERATOR)
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:51.0f} MB at most")


if __name__ == "__main__":
    main()
