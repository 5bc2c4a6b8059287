"""Messages name the command's flags. A page has its own fields for those, or none."""

import re

_OPTION = r"--([a-z]+(?:-[a-z]+)?-column|encoding|delimiter|sheet|header-row)"
_FLAG = rf"(?:{_OPTION}|--map OLD=NEW)"
_BOXES = {
    "Pass --model.": "Type its name under “Which model”.",
    "pass --allow-rewrites.": "tick the box below.",
    "pass --attest-no-ai.": "tick the box.",
}
# What a person wrote is quoted in backticks, and stays as it is.
_QUOTED = r"`[^`\n]*`"
_WORDS = r"(?:(?!, or )[^.`\n])*"
_REST = r"[^.\n]*"
_ADVICE = re.compile(
    rf"(?P<quoted>{_QUOTED})"
    rf"|(?P<choice>Pass --prompt-column, or if)"
    rf"|,? or (?=pass|leave){_WORDS}{_FLAG}{_REST}"
    rf"|(?:(?<=\. )|^){_WORDS}{_FLAG}{_REST}\. ?",
    re.MULTILINE,
)


def with_fields(message: str) -> str:
    """Names the field on the Import page."""

    def field(flag: re.Match[str]) -> str:
        if flag[1] is None:
            return flag[0]
        name = f"“{flag[1].replace('-', ' ').capitalize()}”"
        return f"{name} set to (none)" if flag[2] else name

    for flag, box in _BOXES.items():
        message = message.replace(flag, box)
    message = re.sub(r"([Pp])ass(?= --)", lambda p: "Set" if p[1] == "P" else "set", message)
    return re.sub(rf"{_QUOTED}|{_OPTION}( '')?", field, message)


def without_flags(message: str) -> str:
    """Leaves out each sentence or clause that names one."""
    plain = _ADVICE.sub(lambda at: at["quoted"] or ("If" if at["choice"] else ""), message)
    return re.sub(r" +$", "", plain, flags=re.MULTILINE)
