"""A made-up project of gold items, written straight into the tables."""

import random
from itertools import cycle

from sqlalchemy import update

from benchmarks.duplicates import varied
from core.accounts.actor import OPERATOR, Actor
from core.accounts.people import add_person
from core.drafts.stored import DraftView, add_drafts, new_key
from core.items.content import Content
from core.items.revisions import Authorship, add_revisions
from core.items.tiers import TRIPLET_TIERS
from core.projects import create_project
from core.workspace import Workspace
from db.enums import Decision, Grade, ItemStatus, RevisionKind, Role, Tier
from db.queries import insert_rows
from db.tables import Category, Item, Review, TierCall, Triplet
from tests.support.team import GOOD_SCORES, PASSWORD

EXPERTS, DRAFTS = 5, 200
CATEGORIES = [f"Field {field} > Topic {topic}" for field in range(20) for topic in range(9)]
STATUSES = {ItemStatus.ACCEPTED: 65, ItemStatus.IN_REVIEW: 30, ItemStatus.RETURNED: 5}
LANGUAGES = {"English": 7, "Ukrainian": 1, "Arabic": 1, "Chinese": 1}


class Inventor:
    def __init__(self) -> None:
        self.chance = random.Random(0)
        self.writers = {language: varied(language, self.chance) for language in LANGUAGES}

    def one_of(self, weights: dict):
        return self.chance.choices(list(weights), list(weights.values()))[0]

    def submission(self) -> list[Content]:
        """Half of all items are in triplets, whose three differ only in how they open."""
        write, category = self.writers[self.one_of(LANGUAGES)], self.chance.choice(CATEGORIES)
        request, tag = write(self.chance.randint(60, 340)), f"tag {self.chance.randrange(50)}"
        tiers = TRIPLET_TIERS if self.chance.random() < 0.25 else [self.chance.choice(list(Tier))]
        return [
            Content(f"{write(40)} {request}", tier, category, write(120), write(60), tags=(tag,))
            for tier in tiers
        ]


def build(workspace: Workspace, size: int) -> tuple[int, list[Actor]]:
    """Gives the project's id and its experts, who each write and review."""
    project = create_project(workspace, OPERATOR, "Benchmark")
    add_person(workspace, OPERATOR, "lead", [Role.LEAD], PASSWORD)
    experts = add_experts(workspace)
    add_written_items(workspace, project.id, experts, size)
    return project.id, experts


def add_experts(workspace: Workspace) -> list[Actor]:
    return [
        add_person(workspace, OPERATOR, f"expert {number}", [Role.AUTHOR, Role.REVIEWER], PASSWORD)
        for number in range(EXPERTS)
    ]


def add_written_items(
    workspace: Workspace, project_id: int, experts: list[Actor], count: int
) -> None:
    """At least that many, and the first expert's drafts."""
    inventor, at_once = Inventor(), min(100, max(1, count // 100))
    turns = cycle(zip(experts, experts[1:] + experts[:1], strict=True))
    with workspace.transaction() as db:
        made = 0
        while made < count:
            author, reviewer = next(turns)
            batch = [inventor.submission() for _ in range(at_once)]
            status = inventor.one_of(STATUSES)
            made += _store(db, project_id, batch, status, author, reviewer, inventor.chance, made)
        db.exec(update(Category).where(Category.parent_id.is_not(None)).values(target=150))
        drafts = [DraftView(new_key(), tuple(inventor.submission())) for _ in range(DRAFTS)]
        add_drafts(db, project_id, experts[0].person_id, drafts, "drafts.xlsx")


def _store(db, project_id, batch, status, author, reviewer, chance, first) -> int:
    rows, contents = [], []
    for submission in batch:
        name, triplet_id = f"g{first + len(rows)}", None
        if len(submission) > 1:
            (triplet_id,) = insert_rows(
                db, Triplet, [{"project_id": project_id, "public_id": name}]
            )
        shared = {"project_id": project_id, "grade": Grade.GOLD, "status": status}
        shared |= {"triplet_id": triplet_id, "author_id": author.person_id}
        rows += [shared | {"public_id": f"{name}-{content.tier}"} for content in submission]
        contents += submission
    items = dict(zip(insert_rows(db, Item, rows), contents, strict=True))
    credit = Authorship(RevisionKind.WRITTEN, author.person_id, attested_no_ai=True)
    revisions = add_revisions(db, project_id, items, credit)
    if status is not ItemStatus.IN_REVIEW:
        given = [
            {"revision_id": id_, "round": 1, "reviewer_id": reviewer.person_id} for id_ in revisions
        ]
        tiers = [c.tier if chance.random() < 0.8 else chance.choice(list(Tier)) for c in contents]
        calls = zip(given, items, tiers, strict=True)
        insert_rows(
            db, TierCall, [row | {"item_id": id_, "tier": tier} for row, id_, tier in calls]
        )
        decision = Decision.ACCEPT if status is ItemStatus.ACCEPTED else Decision.RETURN
        verdict = GOOD_SCORES | {"decision": decision, "reason": "Say which kind."}
        insert_rows(db, Review, [row | verdict for row in given])
    return len(rows)
