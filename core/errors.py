"""Errors written for the person who meets them. Pages and commands only show the message."""


class DemurError(Exception):
    """Something that was refused or failed, with its cause and what to do about it."""


class InvalidInput(DemurError):
    pass


class NotAllowed(DemurError):
    pass


class NotFound(DemurError):
    pass


class Conflict(DemurError):
    """Someone else got there first."""
