from types import SimpleNamespace

import pytest

from core.jobs.pacing import Pacer, seconds_before_retry
from core.models.route import Route


def failure(**fields):
    return SimpleNamespace(**{"retry": True, "rate_limited": False, "retry_after": None} | fields)


def starts_within(pacer, seconds, tokens=0, used=0):
    now, count = 0.0, 0
    while (now := max(now, pacer.next_start)) < seconds - 1e-9:
        pacer.started(now, tokens)
        pacer.ended(now, failure(retry=False), used - tokens)
        count += 1
    return count


def test_calls_keep_to_the_limit_a_minute():
    assert starts_within(Pacer(Route("m", requests_per_minute=120), 0), 60) == 120


def test_tokens_are_charged_as_they_were_used_and_not_as_guessed():
    pacer = Pacer(Route("m", tokens_per_minute=6000), 0)
    assert starts_within(pacer, 60, tokens=100, used=600) == 10


def test_an_idle_spell_earns_no_burst():
    pacer = Pacer(Route("m", requests_per_minute=60), 0)
    pacer.started(600, 0)
    assert pacer.next_start == pytest.approx(601, abs=0.1)


def test_retry_after_holds_back_every_call():
    pacer = Pacer(Route("m"), 0)
    pacer.ended(10, failure(rate_limited=True, retry_after=90), 0)
    assert pacer.next_start == 100


def test_waits_double_and_are_never_shorter_than_asked():
    for tries, longest in [(1, 1), (2, 2), (3, 4)]:
        assert longest / 2 <= seconds_before_retry(failure(), tries) <= longest
    assert seconds_before_retry(failure(), 4) is None
    assert seconds_before_retry(failure(retry_after=120), 1) == 120
    assert seconds_before_retry(failure(retry=False), 1) is None
