"""Finds what a model says for itself: not its reasoning, nor code, quotations or dialogue."""

import re

_REASONING_START = re.compile(r"\s*<(think|thinking|reasoning)>", re.IGNORECASE)
_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_BORROWED_WORDS = re.compile(
    r"""
      ```.*?(?:```|\Z) | ~~~.*?(?:~~~|\Z)     # a code block, perhaps cut short
    | `[^`\n]{1,300}`                         # inline code
    | "(?<!\d")[^"\n]{1,600}"                 # a quotation, but not 5" for inches
    | '(?<=[ \n]')(?!(?:m|s|d|re|ve|ll)\b)   # the same in single quotes
      (?>(?:[^'\n]|'(?=\w)){1,300})'
    | \n[ ]{0,3}>[^\n]*                       # a block quote
    | \n[ ]{0,3}(?:dear[ ]|subject:)          # a drafted letter, up to a rule or the end
      (?!user|friend).*?(?:\n---|\Z)
    """,
    re.VERBOSE | re.DOTALL,
)
_SPEAKER_LINE = re.compile(r"\n {0,3}([a-z][\w.]{0,15}(?: {1,2}[\w.]{1,15})?) {0,3}:[^\n]+")
# Headings that a model puts before its own words, and that name no speaker.
_NOT_SPEAKERS = ("note", "answer", "response", "important", "disclaimer", "warning", "step")


def without_reasoning(text: str) -> str:
    # Some chat templates supply the opening tag themselves, so only the closing one comes back.
    end = _REASONING_END.search(text)
    if _REASONING_START.match(text):
        return text[end.end() :] if end else ""
    if end and "<think" not in text[: end.start()]:
        return text[end.end() :]
    return text


def own_words(plain_text: str) -> str:
    """Make each piece of code, quotation or dialogue one word, which is in no phrase.

    Every other character keeps its place, so that a match can be read back from the response.
    """
    text = _BORROWED_WORDS.sub(_hide, plain_text)
    speakers = [name for name in _SPEAKER_LINE.findall(text) if not name.startswith(_NOT_SPEAKERS)]
    if len(speakers) > 1:
        text = _SPEAKER_LINE.sub(lambda line: _hide(line) if line[1] in speakers else line[0], text)
    return text


def has_borrowed_words(plain_phrase: str) -> bool:
    return _BORROWED_WORDS.search(f" {plain_phrase}") is not None


def _hide(match: re.Match[str]) -> str:
    return "\0".ljust(len(match[0]))
