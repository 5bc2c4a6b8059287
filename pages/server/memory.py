"""Keeping the server's memory near what it uses."""

import ctypes
import platform

_ARENA_MAX = -8


def share_one_heap() -> None:
    """Streamlit draws each page in a new thread, and glibc gives each thread a heap of its own.

    What one frees is then of no use to the next, and large arrays take over twice the room. It has
    to be called before threads start.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_ARENA_MAX, 1)
