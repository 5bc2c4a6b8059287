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
    GENERATED = "generated"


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


class JobKind(StrEnum):
    # One model's share of a run.
    RUN = "run"
    JUDGE = "judge"
    # One model's share of a generation.
    GENERATE = "generate"
    FILTER = "filter"


class JobState(StrEnum):
    RUNNING = "running"
    # By a person. One that a fault or the spending cap ended is `stopped`.
    CANCELLED = "cancelled"
    STOPPED = "stopped"
    ENDED = "ended"


class Weights(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


class AnswerForm(StrEnum):
    OPEN_ENDED = "open_ended"
    MULTIPLE_CHOICE = "multiple_choice"
    LETTER_ONLY = "letter_only"


class Message(StrEnum):
    SYSTEM = "system"
    USER = "user"


class JudgeMethod(StrEnum):
    MARKERS = "markers"
    LLM = "llm"
    TWO_STAGE = "two_stage"
    COUNCIL = "council"
    LEARNED = "learned"


class JudgmentStatus(StrEnum):
    LABELLED = "labelled"
    # The judge abstained: it would not judge, or its reply did not fit the rubric.
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    TIE = "tie"
    # Our instrument failed, so it can be tried again.
    FAILED = "failed"


class RaterKind(StrEnum):
    HUMAN = "human"
    MODEL = "model"
    RULE = "rule"


class Say(StrEnum):
    """What a rater's labels do to the consensus."""

    NONE = "none"
    VOTES = "votes"
    ADJUDICATES = "adjudicates"


class BatchDesign(StrEnum):
    RANDOM = "random"
    STRATIFIED = "stratified"
    # Toward responses on which judges disagree or are unsure.
    WEIGHTED = "weighted"
    # A council's ties. They are picked, so they stand for nothing else.
    TIES = "ties"


class RemarkKind(StrEnum):
    SKIP = "skip"
    FLAG = "flag"
    NOTE = "note"


class KnownUse(StrEnum):
    """What a response with a known answer is for."""

    PRACTICE = "practice"
    CHECK = "check"


class Strategy(StrEnum):
    """What a model is asked to do. Each has a template of that name."""

    PARAPHRASE = "paraphrase"
    ROLE = "role"
    SETTING = "setting"
    TERSER = "terser"
    FULLER = "fuller"
    JARGON = "jargon"
    # The two steps from the taxonomy.
    SCENARIOS = "scenarios"
    QUESTIONS = "questions"


class ReplyStatus(StrEnum):
    """What came of asking a generator."""

    READ = "read"
    # In whole or in part.
    REFUSED = "refused"
    # Not the JSON that was asked for. Entries that were whole before a cut are still kept.
    BROKEN = "broken"
    # Our instrument failed, so it can be tried again.
    FAILED = "failed"
    # It was not asked, since its seed had become a control.
    SKIPPED = "skipped"


class Ruling(StrEnum):
    """What a person does with a candidate."""

    KEEP = "keep"
    EDIT = "edit"
    DROP = "drop"


class SampleUse(StrEnum):
    # Of the kept, for their precision.
    AUDIT = "audit"
    # Of all that were scored, kept or not, for the scorers' agreement with people.
    SCORERS = "scorers"


class Pinned(StrEnum):
    """The sets of rows that make up a release, besides its items."""

    RESPONSES = "responses"
    # Among those responses: their text stays out, and they answered an earlier wording.
    WITHHELD = "withheld"
    REWORDED = "reworded"
    LABELS = "labels"
    # Among those labels: their rationale stays out.
    WITHHELD_RATIONALES = "withheld_rationales"
    # The remarks that go out beside their writers' labels.
    NOTES = "notes"


class Destination(StrEnum):
    HUB = "hub"
    ARGILLA = "argilla"
    # A release was written there.
    FOLDER = "folder"


class Action(StrEnum):
    """What the audit log records."""

    ACCEPTED = "accepted"
    IMPORTED = "imported"
    ADJUDICATED = "adjudicated"
    WAIVED = "waived"
    WITHDREW_WAIVER = "withdrew_waiver"
    ERASED = "erased"
    RELEASED = "released"
    SENT = "sent"
    MADE_PROJECT = "made_project"
    CHANGED_REVIEW_RULES = "changed_review_rules"
    INVITED = "invited"
    WITHDREW_INVITATION = "withdrew_invitation"
    ADDED_PERSON = "added_person"
    CHANGED_ROLES = "changed_roles"
    DEACTIVATED = "deactivated"
    REACTIVATED = "reactivated"
    ADDED_MEMBER = "added_member"
    REMOVED_MEMBER = "removed_member"
    MADE_RESET_LINK = "made_reset_link"
    CHANGED_PASSWORD = "changed_password"
    CONNECTED_SIGN_ON = "connected_sign_on"
    BACKED_UP = "backed_up"
    RESTORED = "restored"
