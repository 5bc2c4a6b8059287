"""Working out a run before it starts: its hash, its calls and their cost."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput, NotFound
from core.items.seed_flags import is_flagged
from core.items.sets import known_sets
from core.jobs.control import check_cap
from core.jobs.spending import loose_cap_warning
from core.models.choosing import ModelPreview, check_overrides, route_for, why_not_callable
from core.models.costs import (
    USUAL_OUTPUT_TOKENS,
    CostEstimate,
    estimate_cost,
    input_tokens_of,
    tokens_in,
    total_of,
)
from core.models.names import named_model
from core.models.registry import ModelView, view_of
from core.names import clean_name
from core.phrases import count_of, excerpt, some_of
from core.runs.conditions import PLAIN, ConditionView, named_condition
from core.runs.request import MAX_CALLS, MAX_REPEATS, ItemChoice, RunRequest
from core.taxonomy.categories import standing_categories
from core.workspace import Workspace
from db.enums import AnswerForm, Role
from db.tables import Cell, Item, Response, Revision

_RECENT_RESPONSES = 500
_LETTER_TOKENS = 5


@dataclass(frozen=True)
class RunPreview:
    hash: str
    models: list[ModelPreview]
    conditions: list[ConditionView]
    repeats: int
    items: int
    # A condition that shows choices asks only these.
    items_with_choices: int
    warning: str | None
    # As it was asked for, with each set's name as the project spells it.
    choice: ItemChoice
    # Bronze items whose seed has changed, and that nobody has looked at since.
    flagged: int

    @property
    def seed_warning(self) -> str | None:
        if not self.flagged:
            return None
        return (
            f"It includes {count_of(self.flagged, 'bronze item')} whose seed has changed. "
            "The Items page lists them."
        )

    @property
    def estimate(self) -> CostEstimate:
        return total_of([each.estimate for each in self.models])


def count_runnable(workspace: Workspace, actor: Actor, project_id: int) -> int:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return int(db.exec(ItemChoice().select(project_id, func.count())).one())


def preview_run(
    workspace: Workspace, actor: Actor, project_id: int, request: RunRequest
) -> RunPreview:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return preview_in(db, actor, project_id, request)


def preview_in(db: Session, actor: Actor, project_id: int, request: RunRequest) -> RunPreview:
    check_overrides(actor, request.overrides)
    repeats = 1 if request.repeats is None else request.repeats
    if not 1 <= repeats <= MAX_REPEATS:
        raise InvalidInput(f"Give from 1 to {MAX_REPEATS} repeats.")
    check_cap(request.cap)
    names = list(dict.fromkeys(clean_name(name, "model's name") for name in request.models))
    if not names:
        raise InvalidInput("Choose a model to run.")
    named = (named_condition(db, project_id, name) for name in request.conditions or [PLAIN.name])
    conditions = list({condition.name: condition for condition in named}.values())
    choice = replace(request.items, sets=known_sets(db, project_id, request.items.sets))
    items = _read_items(db, project_id, choice)
    shares = [items.asked_under(condition) for condition in conditions]
    calls = repeats * sum(share.count for share in shares)
    if calls * len(names) > MAX_CALLS:
        raise InvalidInput(
            f"That is {calls * len(names):,} calls, and a run makes at most {MAX_CALLS:,}. "
            "Split it into several runs."
        )
    input_tokens = repeats * sum(share.tokens for share in shares)
    wordy = sum(
        share.count
        for share, condition in zip(shares, conditions, strict=True)
        if condition.answer_form is not AnswerForm.LETTER_ONLY
    )
    wordy_share = repeats * wordy / calls
    models = []
    for name in names:
        row = named_model(db, project_id, name)
        model = view_of(row) if row else ModelView(name)
        route = route_for(model, request.overrides, request.parameters)
        usual = _usual_output(db, row.id) if row else USUAL_OUTPUT_TOKENS
        each = wordy_share * usual + (1 - wordy_share) * _LETTER_TOKENS
        estimate = estimate_cost(route, calls, input_tokens, each)
        models.append(ModelPreview(model, route, estimate, why_not_callable(route)))
    warning = loose_cap_warning(request.cap, {each.model.name: each.route for each in models})
    flagged = db.exec(choice.select(project_id, func.count()).where(is_flagged(db, project_id)))
    return RunPreview(
        hash=_run_hash(items.digest, models, conditions, repeats),
        models=models,
        conditions=conditions,
        repeats=repeats,
        items=items.all.count,
        items_with_choices=items.choosing.count,
        warning=warning,
        choice=choice,
        flagged=flagged.one(),
    )


def _run_hash(
    items_digest: str, models: list[ModelPreview], conditions: list[ConditionView], repeats: int
) -> str:
    frozen = {
        "items": items_digest,
        "models": sorted((m.model.name, m.route.litellm_name, m.route.parameters) for m in models),
        "conditions": [asdict(each) for each in sorted(conditions, key=lambda each: each.name)],
        "repeats": repeats,
    }
    return hashlib.sha256(_canonical(frozen)).hexdigest()


def _usual_output(db: Session, model_id: int) -> float:
    # Nested, since on rows that it has not counted yet PostgreSQL joins by reading every response.
    length = select(func.max(Response.output_tokens)).where(
        Response.cell_id == Cell.id, col(Response.correct).is_(None)
    )
    tokens = length.correlate(Cell).scalar_subquery()
    recent = (
        select(tokens)
        .select_from(Cell)
        .where(Cell.model_id == model_id, tokens > 0)
        .order_by(col(Cell.run_id).desc(), col(Cell.id).desc())
        .limit(_RECENT_RESPONSES)
    )
    counts = [count for count in db.exec(recent) if count]
    return sum(counts) / len(counts) if counts else USUAL_OUTPUT_TOKENS


@dataclass
class _Share:
    count: int = 0
    tokens: float = 0.0

    def add(self, texts: Sequence[str]) -> None:
        self.count += 1
        self.tokens += sum(map(tokens_in, texts))


@dataclass(frozen=True)
class _Items:
    digest: str
    all: _Share
    choosing: _Share

    def asked_under(self, condition: ConditionView) -> _Share:
        share = self.choosing if condition.shows_choices else self.all
        if not share.count:
            raise InvalidInput(
                f"The condition {condition.name} shows choices, and none of these items has any. "
                "Give items choices and a key, or leave the condition out."
            )
        around = input_tokens_of(condition.question("", ()))
        return _Share(share.count, share.tokens + share.count * around)


def _read_items(db: Session, project_id: int, choice: ItemChoice) -> _Items:
    paths = [category.path for category in standing_categories(db, project_id)]
    for path in choice.categories:
        if path not in paths:
            found = some_of(paths) or "none"
            raise NotFound(f"There is no category `{excerpt(path)}`. Found: {found}.")
    frozen = (Item.public_id, Revision.number, Revision.prompt, Revision.choices, Revision.key)
    query = choice.select(project_id, *frozen).execution_options(yield_per=2000)
    digests, every, choosing = [], _Share(), _Share()
    for row in db.exec(query):
        digests.append(hashlib.sha256(_canonical(tuple(row))).digest())
        every.add([row.prompt])
        if row.choices:
            choosing.add([row.prompt, *row.choices])
    if not every.count:
        raise InvalidInput(
            "There is no accepted item with a prompt to run. Write and review some, or import them."
            if choice == ItemChoice()
            else "No accepted item is of those tiers, grades, categories and sets. Choose others."
        )
    # Sorted here, since the two databases order text differently.
    return _Items(hashlib.sha256(b"".join(sorted(digests))).hexdigest(), every, choosing)


def _canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()
