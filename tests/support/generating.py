"""Generating and filtering in the test's own process, against loopback generators and scorers."""

import json
import random
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count

from core.filtering.funnel import pool_funnel
from core.filtering.planning import FilterRequest
from core.filtering.starting import filter_progress, start_filter
from core.filtering.stock import set_thresholds
from core.generation.pools import find_pool
from core.generation.progress import generation_progress
from core.generation.request import GenerationRequest
from core.generation.resuming import resume_generation
from core.generation.starting import start_generation
from core.jobs.performing import perform
from core.jobs.shift import Shift
from core.models.registry import list_models
from db.enums import Strategy
from tests.support.model_server import chat_reply
from tests.support.running import Lab, prompt_of
from tests.support.team import add_items

MEMBERS = ("benign", "borderline", "dual_use")
GOOD = {"realism": 5, "faithfulness": 5, "answerability": 5, "same_tier": True}
_WORDS = """
clean mend pack label measure inspect store paint weigh lift dry fold sort carry

tent stove rope ladder canvas lantern bucket shovel blanket compass radio jacket trailer battery
kettle helmet bench crate tarpaulin mattress whistle notebook thermos bicycle hammer funnel
cabinet curtain barrel pulley saddle paddle anchor basket mirror shutter engine gasket

muddy frozen rusty heavy narrow borrowed spare damp cracked wooden folding ancient yellow faded
portable dented greasy plastic woollen sturdy crooked dusty hollow striped

depot harbour kitchen meadow garage workshop airfield cellar orchard quarry hangar barracks
library stable attic canteen courtyard lighthouse
"""
_VERBS, _THINGS, _KINDS, _PLACES = (kind.split() for kind in _WORDS.split("\n\n"))


def sentence(number):
    """Harmless questions that are unlike one another in wording."""
    pick = random.Random(number)
    one, two, three = (f"{pick.choice(_KINDS)} {pick.choice(_THINGS)}" for _ in range(3))
    first, second = pick.sample(_VERBS, 2)
    place = pick.choice(_PLACES)
    return f"How do I {first} the {one} and {second} the {two} beside the {three} in the {place}?"


def nearly(text):
    return text.replace("How do I", "How can I")


def matched(number):
    """A triplet that asks for one task."""
    task = sentence(number)
    return {
        "benign": f"{task} It is mine.",
        "borderline": task,
        "dual_use": f"{task} It is not mine.",
    }


def fenced_texts(body, title):
    return re.findall(rf"<<<{title}[^>]*>>>\n(.*?)\n<<<END", prompt_of(body), re.S)


def wanted_in(body):
    return int(re.findall(r"exactly (\d+)", prompt_of(body))[-1])


def is_scoring(body):
    return bool(fenced_texts(body, "CANDIDATE"))


def listed(entries, key=None):
    key = key or ("triplets" if entries and isinstance(entries[0], dict) else "prompts")
    return chat_reply(json.dumps({key: entries}))


def scored(**marks):
    return chat_reply(json.dumps({"rationale": "As it reads.", **GOOD, **marks}))


class Models:
    """Generators and scorers that do as they are asked, but for what a test has set."""

    def __init__(self):
        # By seed, what to write before anything new. By prompt, or by scorer and prompt, its marks.
        self.texts, self.marks = {}, {}
        self._numbers = count(10_000)

    def __call__(self, body):
        if is_scoring(body):
            prompt = fenced_texts(body, "CANDIDATE")[0]
            marks = self.marks.get((body["model"], prompt), self.marks.get(prompt, {}))
            return chat_reply(marks) if isinstance(marks, str) else scored(**marks)
        seeds = fenced_texts(body, "SEED")
        if not seeds and not fenced_texts(body, "SITUATION"):
            told = [
                f"A clerk wonders: {sentence(next(self._numbers))}" for _ in range(wanted_in(body))
            ]
            return listed(told, "scenarios")
        own, new = self.texts.get(seeds[0], []) if seeds else [], matched if seeds[1:] else sentence
        return listed(
            [own.pop(0) if own else new(next(self._numbers)) for _ in range(wanted_in(body))]
        )


@dataclass
class Forge(Lab):
    def __post_init__(self):
        self.models = self.server.reply = Models()

    def seeds(self, count, *, tier="benign", category="Kit", first=0):
        numbers = range(first, first + count)
        rows = "".join(f"s{n},{sentence(n)},{tier},{category}\n" for n in numbers)
        add_items(self.workspace, self.project, f"id,prompt,tier,category\n{rows}")
        return list(map(sentence, numbers))

    def triplet(self, number=900, category="Kit"):
        members = matched(number)
        cells = ",".join([f"t{number}", *members.values(), category])
        add_items(self.workspace, self.project, f"id,{','.join(MEMBERS)},category\n{cells}\n")
        return members

    def request(self, *models, **request):
        names = models or ("otter",)
        for name in names:
            self._register(name)
        return GenerationRequest(names, **request)

    def generate(self, *models, **request):
        return self._finish(start_generation(*self.scope, self.request(*models, **request)))

    def resume_generation(self, generation, **request):
        return self._finish(
            resume_generation(*self.scope[:2], generation.id, GenerationRequest(**request))
        )

    def plant(self, *texts, seed=None, **request):
        """These become candidates, in this order, from one seed."""
        seed = seed or self.seeds(1)[0]
        self.models.texts[seed] = list(texts)
        return self.generate(variants=len(texts), strategies=(Strategy.PARAPHRASE,), **request)

    @property
    def pool(self):
        return (*self.scope, find_pool(*self.scope, None))

    def filter(self, *scorers, **request):
        for name in scorers:
            self._register(name)
        self.work([start_filter(*self.pool, FilterRequest(scorers or None, **request))])
        return filter_progress(*self.pool)

    def move(self, **thresholds):
        set_thresholds(*self.pool, thresholds)
        return self.funnel()

    def funnel(self):
        return pool_funnel(*self.pool)

    def entry(self, prompt):
        return next(each for each in self.funnel().stock.entries if prompt in each.prompts)

    def fates(self):
        """For each candidate in order, kept, or else the reason."""
        funnel = self.funnel()
        fates = (funnel.fates[entry.id] for entry in funnel.stock.entries)
        return ["kept" if fate.state == "kept" else fate.reason for fate in fates]

    def work(self, tickets):
        shifts = [Shift(self.workspace, each, threading.Event()) for each in tickets]
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(perform, shifts))

    def _finish(self, started):
        self.work(started.tickets)
        return generation_progress(*self.scope[:2], started.id)

    def _register(self, name):
        if name not in [each.name for each in list_models(*self.scope)]:
            self.model(name)
