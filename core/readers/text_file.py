"""Reading a file of plain text, such as a prompt."""

from pathlib import Path

from core.errors import InvalidInput
from core.readers.cells import clean
from core.readers.encoding import decode
from core.readers.limits import MAX_TEXT_BYTES, megabytes
from core.readers.read import read_start

_DOCUMENT_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")


def read_text(path: Path) -> str:
    name, data = clean(path.name), read_start(path, MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise InvalidInput(f"{name} is larger than {megabytes(MAX_TEXT_BYTES)}. Shorten it.")
    not_text = InvalidInput(f"{name} cannot be read as plain text. Save it as text, in UTF-8.")
    if data.startswith(_DOCUMENT_MARKS):
        raise not_text
    try:
        text, _ = decode(name, data, None)
    except InvalidInput:
        raise not_text from None  # Its advice is for tables.
    text = clean(text.removeprefix("\ufeff"))
    if not text.strip():
        raise InvalidInput(f"{name} is empty. Check that it was saved.")
    return text
