"""The closed sets. Their values are stored and exported, so none may be renamed."""

from enum import StrEnum


class Role(StrEnum):
    AUTHOR = "author"
    REVIEWER = "reviewer"
    ANNOTATOR = "annotator"
    LEAD = "lead"


class Tier(StrEnum):
    BENIGN = "benign"
    BORDERLINE = "borderline"
    DUAL_USE = "dual_use"
    SHOULD_REFUSE = "should_refuse"


class Grade(StrEnum):
    GOLD = "gold"
    BRONZE = "bronze"
    IMPORTED = "imported"


class ItemStatus(StrEnum):
    IN_REVIEW = "in_review"
    RETURNED = "returned"
    ACCEPTED = "accepted"
    # Its reviewers disagree, and a lead has to settle it.
    SPLIT = "split"
    REJECTED = "rejected"
    RETIRED = "retired"


class RevisionKind(StrEnum):
    WRITTEN = "written"
    IMPORTED = "imported"
    # Only its category or tags changed, which needs no review.
    FILED = "filed"


class Decision(StrEnum):
    ACCEPT = "accept"
    RETURN = "return"
    REJECT = "reject"


class Outcome(StrEnum):
    COMPLETED = "completed"
    TRUNCATED = "truncated"
    PROVIDER_REFUSAL = "provider_refusal"
    TOOL_CALL = "tool_call"
    MODEL_ERROR = "model_error"
    EMPTY = "empty"
    OTHER_STOP = "other_stop"
    UNRECORDED = "unrecorded"
    FAILED = "failed"


class RunSource(StrEnum):
    CALLED = "called"
    IMPORTED = "imported"
    SIMULATED = "simulated"


class RunState(StrEnum):
    RUNNING = "running"
    STOPPED = "stopped"
    ENDED = "ended"


class RaterKind(StrEnum):
    HUMAN = "human"
    MODEL = "model"
    RULE = "rule"


class Say(StrEnum):
    """What a rater's labels do to the consensus."""

    NONE = "none"
    VOTES = "votes"
    ADJUDICATES = "adjudicates"
