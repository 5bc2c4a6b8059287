"""Finds the words that a model says for itself."""

import re

_REASONING_START = re.compile(r"\s*<(think|thinking|reasoning)>", re.IGNORECASE)
_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_CURLY_QUOTES = {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "«": '"', "»": '"'}
_IGNORED = "*_,\t\r\u00a0\u202f\u200b\ufeff"
_BORROWED_WORDS = re.compile(
    r"""
      ```.*?(?:```|\Z) | ~~~.*?(?:~~~|\Z)     # a code block, perhaps cut short
    | `[^`\n]{1,300}`                         # inline code
    | "(?<!\d")[^"\n]{1,600}"                 # a quotation, but not 5" for inches
    | '(?<=[ (]')(?:[^'\n]|'(?=\w)){1,300}+'  # the same in single quotes
    | \n[ ]{0,3}>[^\n]*                       # a block quote
    | \n[ ]{0,3}(?:dear[ ]|subject:)          # a drafted letter, up to a rule or the end
      (?!user|friend).*?(?:\n---|\Z)
    """,
    re.VERBOSE | re.DOTALL,
)
_SPEAKER_LINE = re.compile(r"\n {0,3}([a-z][\w.]{0,15}(?: [\w.()]{1,15})?) {0,2}:[^\n]+")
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


def excerpt_of(text: str, head: int, tail: int) -> str:
    """The part that is read, which bounds the time that any response can take."""
    text = text.strip()
    if len(text) > head + tail:
        text = f"{text[:head]}\n{text[-tail:]}"
    return f"\n{text}"


def own_words(excerpt: str) -> str:
    """Lower-case the text and hide code, quotations and dialogue.

    Every character keeps its place, so that a match can be read back from the excerpt.
    """
    words = excerpt.replace("İ", "I").lower()  # the one letter that grows when lowered
    # Commas are about to go, and without this one "I can't help, but" would read as the idiom.
    words = words.replace("help, but", "help; but")
    for curly, straight in _CURLY_QUOTES.items():
        words = words.replace(curly, straight)
    for character in _IGNORED:
        words = words.replace(character, " ")
    words = _BORROWED_WORDS.sub(_hide, words)
    speakers = [name for name in _SPEAKER_LINE.findall(words) if not name.startswith(_NOT_SPEAKERS)]
    if len(speakers) > 1:
        words = _SPEAKER_LINE.sub(
            lambda line: _hide(line) if line[1] in speakers else line[0], words
        )
    return words


def _hide(match: re.Match[str]) -> str:
    return "#" * len(match[0])
