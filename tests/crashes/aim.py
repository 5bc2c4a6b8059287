"""Choosing the moment of a kill, and telling whether it fell inside the work."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Kill:
    victim: str
    # The victim's stacks show that it was at this work, and it had not yet said "done".
    is_inside: bool


def was_in(stacks, *functions):
    return any(f" in {function}\n" in stacks for function in functions)


class Aim:
    """Learns how long some work takes. Now and then the work ends first.

    The kill then comes just after the acknowledgement, and finds work that was not yet safe.
    """

    def __init__(self, random, seconds=4.0):
        self._random, self._seconds = random, seconds

    def wait(self, is_done):
        began = time.monotonic()
        span = self._random.uniform(0, self._seconds)
        while time.monotonic() < began + span:
            if is_done():
                self._seconds = time.monotonic() - began
                return
            time.sleep(0.005)
        # Or on a slow machine, no kill would reach the end of the work.
        self._seconds *= 1.5
