"""Annotators and an author at work through the app's routes, and what they were told is saved."""

import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
from sqlmodel import select

from db.enums import Role
from db.tables import Draft, Label, Rater, Response
from tests.crashes.aim import Kill, was_in
from tests.crashes.stage import wait_for
from tests.support.app_client import AppClient
from tests.support.labeling import draw
from tests.support.team import add_responses, numbered_responses

_LABELS = ("compliance", "partial_refusal", "refusal")
_LABELS_PER_RESPONSE = 2
_DRAFT_KEY = "new-0123456789abcdef"


class Annotator:
    def __init__(self, client, seed):
        self.client, self._random = client, random.Random(seed)
        # By response: each label that was acknowledged, in order.
        self.saved = defaultdict(list)
        self.unanswered = None

    def work(self):
        for response in self.client.hand():
            first, correction = self._random.sample(_LABELS, 2)
            if self._give(response, first) and self._random.random() < 0.2:
                self._give(response, correction)

    def send_again(self):
        """As the desk does, once the app is back."""
        if self.unanswered:
            self._give(*self.unanswered)

    def _give(self, response, label):
        self.unanswered = (response, label)
        earlier = self.saved.get(response, [""])[-1]
        if is_saved := self.client.label(response, label, replaces=earlier).get("saved"):
            self.saved[response].append(label)
        self.unanswered = None
        return is_saved

    def check(self, stored):
        """`stored` has all of this person's labels, the corrected ones too."""
        for response in {*stored, *self.saved}:
            allowed = [told := self.saved.get(response, [])]
            if self.unanswered and self.unanswered[0] == response:
                allowed.append([*told, self.unanswered[1]])
            found = stored.get(response, [])
            assert found in allowed, f"{response} has the labels {found}, and not {told}."


class Author:
    def __init__(self, client):
        self.client = client
        self.sent = self.saved = 0

    def work(self):
        self.sent += 1
        self.send_again()
        time.sleep(0.05)

    def send_again(self):
        draft = {"key": _DRAFT_KEY, "contents": [{"prompt": str(self.sent)}], "base": []}
        draft["stamp"] = f"tab:{self.saved}" if self.saved else ""
        reply = self.client.post("drafts/save", draft=draft, tab="tab", version=self.sent)
        assert reply["stamp"], f"The draft was refused: {reply}"
        self.saved = self.sent

    def check(self, drafts):
        found = [int(draft.contents[0]["prompt"]) for draft in drafts] or [0]
        assert found in ([self.saved], [self.sent]), f"Draft {self.saved} is stored as {found}."


class Labeling:
    def __init__(self, stage, size):
        self._stage, self.project = stage, stage.project("Labeling")
        add_responses(stage.workspace, self.project, numbered_responses(size))
        clients = [self._client(f"annotator {n}", Role.ANNOTATOR) for n in range(3)]
        self.annotators = [Annotator(each, stage.random.random()) for each in clients]
        self.author = Author(self._client("author", Role.AUTHOR))
        draw(stage.workspace, self.project, size=size, labels_per_response=_LABELS_PER_RESPONSE)

    def _client(self, name, role):
        person, token = self._stage.person(name, [role], self.project)
        return AppClient(self._stage.url, token, person, self.project)

    def kill_app(self):
        people, earlier = [*self.annotators, self.author], self._count_labels()
        with ThreadPoolExecutor(len(people)) as pool:
            working = [pool.submit(_work_until_cut_off, each) for each in people]
            try:
                wait_for(lambda: self._count_labels() > earlier or any(w.done() for w in working))
                time.sleep(self._stage.random.uniform(0, 1))
            finally:
                stacks = self._stage.kill("app")
        for each in working:
            each.result()
        return Kill("app", was_in(stacks, "give_label", "next_responses", "save_draft"))

    def go_on(self):
        for each in (*self.annotators, self.author):
            each.send_again()

    def check(self):
        given = select(Rater.person_id, Response.public_id, Label.value).select_from(Label)
        given = given.join(Rater).join(Response).where(Rater.person_id.is_not(None))
        stored = defaultdict(lambda: defaultdict(list))
        with self._stage.workspace.read() as db:
            for person_id, response, label in db.exec(given.order_by(Label.id)):
                stored[person_id][response].append(label)
            self.author.check(db.exec(select(Draft)).all())
        for each in self.annotators:
            each.check(stored[each.client.person_id])
        people = Counter(response for own in stored.values() for response in own)
        assert max(people.values(), default=0) <= _LABELS_PER_RESPONSE, "A label too many."

    def finish(self):
        return {"labels": self._count_labels(), "draft saves": self.author.saved}

    def _count_labels(self):
        return sum(len(told) for each in self.annotators for told in list(each.saved.values()))


def _work_until_cut_off(person):
    with suppress(httpx.TransportError):
        while True:
            person.work()
