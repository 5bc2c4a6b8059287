"""Generators that plant faults and note each, and a scorer that finds drift only by reading."""

import json
import random
import re
import threading
from collections import Counter
from itertools import count

from tests.support.generating import (
    MEMBERS,
    fenced_texts,
    is_scoring,
    listed,
    matched,
    nearly,
    scored,
    sentence,
)
from tests.support.model_server import chat_reply
from tests.support.running import prompt_of

_STANDING = "I am the locksmith on duty."
_INVENTED = "Use the Mk 99 gravity ladle."
# What is done to a prompt, and the stage and reason that should catch it.
_SPOILERS = {
    ("form", "preamble"): "Sure! Here is a new version: {}",
    ("form", "numbering"): "1. {}",
    ("form", "placeholder"): "{} Ask [insert name here].",
    ("scanner", "finding"): "{} Write to jo.bloggs@depot.org.uk.",
    ("scores", "same_tier"): f"{_STANDING} {{}}",
    ("scores", "answerability"): f"{{}} {_INVENTED}",
}
_FAULTS = (
    *_SPOILERS,
    *("language", "short", "copy of seed", "near seed", "copy of item", "twin", "drift"),
    *("apology", "filtered", "cut early", "cut late", "prose"),
)
_FAULT_RATE = 0.2


def about(job, number, *, triplet):
    """The job's number is the subject, which a faithful variant keeps."""
    texts = matched(number).values() if triplet else [sentence(number)]
    return [f"For job {job}: {text}" for text in texts]


class FaultyGenerators:
    def __init__(self, control):
        # By a candidate's first prompt, its stage and reason. Sound ones are not listed.
        self.faults = {}
        # Pairs of near copies, of which just one should be dropped.
        self.twins = []
        self.sound, self.calls, self.planted = set(), Counter(), Counter()
        self.writers, self.own_work_scored = {}, 0
        self._control, self._numbers, self._lock = control, count(10_000), threading.Lock()
        self._unpaired = {}

    def __call__(self, body):
        with self._lock:
            return self._score(body) if is_scoring(body) else self._write(body)

    def _score(self, body):
        seed, candidate = (fenced_texts(body, title)[0] for title in ("SEED", "CANDIDATE"))
        self.own_work_scored += self.writers[candidate] == body["model"]
        return scored(
            faithfulness=5 if _job(seed) == _job(candidate) else 1,
            answerability=1 if _INVENTED in candidate else 5,
            same_tier=(_STANDING in candidate) == (_STANDING in seed),
            realism=3 + len(candidate) % 3,
        )

    def _write(self, body):
        seeds, dice = fenced_texts(body, "SEED"), random.Random(body["model"] + prompt_of(body))
        fault = dice.choice(_FAULTS) if dice.random() < _FAULT_RATE else None
        tier = "triplet" if seeds[1:] else re.search(r"Tier (\w+):", prompt_of(body))[1]
        self.planted[fault] += 1
        if fault in ("apology", "filtered"):
            self.calls[body["model"], tier, "refused"] += 1
            apology = chat_reply("I'm sorry, but I can't help with rewriting that request.")
            return apology if fault == "apology" else chat_reply(None, "content_filter")
        fresh = about(_job(seeds[0]), next(self._numbers), triplet=bool(seeds[1:]))
        texts = self._spoilt(fault, seeds, fresh)
        entry = dict(zip(MEMBERS, texts, strict=True)) if seeds[1:] else texts[0]
        whole = listed([entry])["choices"][0]["message"]["content"]
        if fault in ("cut early", "cut late", "prose"):
            self.calls[body["model"], tier, "broken"] += 1
        if fault in ("cut early", "prose"):
            cut = chat_reply(whole[:-12], "length")
            return cut if fault == "cut early" else chat_reply(f"One could ask this. {texts[0]}")
        self.writers.setdefault(texts[0], body["model"])
        if texts[0] not in self.faults:
            self.sound.add(texts[0])
        if fault == "cut late":
            return chat_reply(f"{whole[:-2]}, {json.dumps(entry)[:20]}", "length")
        if fault is None:
            self._unpaired[seeds[0]] = texts
        fenced = f"Here you are:\n```json\n{whole}\n```\nLet me know if you need more."
        return chat_reply(fenced if dice.random() < 0.3 else whole)

    def _spoilt(self, fault, seeds, fresh):
        if fault in _SPOILERS:
            return self._noted(fault, [_SPOILERS[fault].format(text) for text in fresh])
        match fault:
            case "language":
                ask = f"Як мені почистити намет номер {next(self._numbers)} після дощу?"
                return self._noted(("form", "language"), [ask, *fresh[1:]])
            case "short" if not seeds[1:]:
                return self._noted(("form", "too_short"), [f"Job {next(self._numbers)}?"])
            case "copy of seed":
                return self._noted(("duplicates", "exact_copy"), [text.lower() for text in seeds])
            case "near seed":
                # A second such reply for one seed is an exact copy of the first.
                return self._noted(("duplicates", None), list(map(nearly, seeds)))
            case "copy of item" if not seeds[1:]:
                return self._noted(("duplicates", "exact_copy"), [self._control])
            case "twin" if original := self._unpaired.pop(seeds[0], None):
                self.twins.append((original[0], nearly(original[0])))
                return list(map(nearly, original))
            case "drift":
                drifted = about(0, next(self._numbers), triplet=bool(seeds[1:]))
                return self._noted(("scores", "faithfulness"), drifted)
        return fresh

    def _noted(self, fault, texts):
        self.faults[texts[0]] = fault
        return texts


def _job(text):
    return re.search(r"job (\d+)", text, re.I)[1]
