"""Turn bytes into text, or say why that would be a guess."""

import codecs
import re

from core.errors import InvalidInput

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8",
}
_SAMPLE_BYTES = 8192
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")

# Nearly any bytes decode as Windows-1252, and detectors are unreliable on short tables. So take
# Windows-1252 only when it gives nothing that Western European text would not hold.
_ACCENTED = "À-ÖØ-öø-ÿŠŒŽšœžŸ"
_LETTER = f"A-Za-z{_ACCENTED}"
_SYMBOL = "¡-©«¬®-±¶¸»-¿³¹‚„†‡‰‹›"
_NOT_WESTERN = re.compile(
    rf"""
      [\ufffdƒˆ˜¨¯¸¤]                                    # unassigned, or never typed
    | [{_ACCENTED}]{{3}}                                 # Cyrillic, Greek, Hebrew, Arabic
    | (?<![{_LETTER}])(?!çà)[{_ACCENTED}]{{2}}(?![{_LETTER}])
    | [{_ACCENTED}][{_SYMBOL}ª²µ·º][{_ACCENTED}{_SYMBOL}]  # Chinese, Japanese, Korean
    | [{_SYMBOL}][{_ACCENTED}][{_SYMBOL}]
    | [a-z][À-ÖØ-ÞŠŒŽŸ‚„] | \bÒ                          # Mac Roman, DOS
    | [{_LETTER}][{_SYMBOL}][{_LETTER}] | [a-z][a-ln-z][³¹] # Polish, but not cm³
    | [ðþýÐÞÝ] | ì[a-z] | ù[a-z] | øí                    # Turkish, Czech
    """,
    re.VERBOSE,
)


def decode(name: str, data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding was a guess."""
    if known := encoding or _marked(data) or _unmarked_utf16(data[:_SAMPLE_BYTES]):
        return _decode_as(name, data, known), []
    sample = data[:_SAMPLE_BYTES]
    if len(_CONTROL.findall(sample)) > 8 + len(sample) / 25 or sample.count(0) > len(sample) / 2:
        raise InvalidInput(f"{name} is not a table. Save it as CSV, XLSX, JSON, JSONL or Parquet.")
    try:
        return data.decode(), []
    except UnicodeDecodeError as error:
        place = f"{name}, line {_line_at(data, error.start, 'ascii')}"
        # One byte at the very end could as well be the é of a last word.
        if error.reason == "unexpected end of data" and (
            len(data) - error.start > 1 or not data[: error.start].isascii() or data[-1] < 0xE0
        ):
            raise InvalidInput(
                f"{place}: the file seems cut off inside a character. "
                "Export it again, or pass --encoding if it is not UTF-8."
            ) from None
    return _decode_western(name, data, place), ["Read as Windows-1252."]


def _marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)


def _unmarked_utf16(sample: bytes) -> str | None:
    """Delimiters and line breaks leave their zero bytes all on one side."""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) <= 2 * min(even, odd) + 1:
        return None
    encoding = "UTF-16-LE" if odd > even else "UTF-16-BE"
    return encoding if re.search(r"[\n\r{]", sample.decode(encoding, "ignore")) else None


def _decode_as(name: str, data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding, "surrogatepass").lstrip("\ufeff")
    except UnicodeDecodeError as error:
        raise InvalidInput(
            f"{name}, line {_line_at(data, error.start, encoding)}: this is not valid {encoding}. "
            "The file is cut off, or has another encoding. Export it again, or pass --encoding."
        ) from None
    except (LookupError, ValueError):
        raise InvalidInput(
            f"There is no encoding `{encoding}`. Pass --encoding with a name such as utf-8, "
            "windows-1252 or shift-jis."
        ) from None


def _decode_western(name: str, data: bytes, place: str) -> str:
    text = data.decode("cp1252", "replace")  # One character a byte, so offsets hold in both.
    checked = set()
    for run in re.finditer(rb"[\x80-\xff]+", data):
        context = text[max(run.start() - 2, 0) : run.end() + 2]
        if context in checked:
            continue
        checked.add(context)
        if _is_utf8(run[0]):
            raise InvalidInput(
                f"{place} is not UTF-8, but line {_line_at(data, run.start(), 'ascii')} seems to "
                "be. Save the whole file as UTF-8, or pass --encoding if it has only one."
            )
        if _NOT_WESTERN.search(context):
            raise InvalidInput(
                f"{name}, line {_line_at(data, run.start(), 'ascii')}: the text is not UTF-8, and "
                "does not look like Windows-1252. Save it as UTF-8, or pass --encoding, such as "
                "windows-1250 (Central European), windows-1251 (Cyrillic), mac-roman or shift-jis."
            )
    return text


def _is_utf8(run: bytes) -> bool:
    """Short Western runs such as É” are valid UTF-8 by chance, but start with other bytes."""
    is_likely = len(run) > 3 or run[0] in b"\xc2\xc3\xc4\xc5\xe2\xef"
    return is_likely and "\ufffd" not in run.decode(errors="replace")


def _line_at(data: bytes, offset: int, encoding: str) -> int:
    try:
        before = data[:offset].decode(encoding, "replace")
    except UnicodeError:  # A few codecs refuse to replace.
        return 1
    return (before.count("\n") or before.count("\r")) + 1
