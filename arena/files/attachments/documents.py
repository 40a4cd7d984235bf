"""The text of a PDF, Word or text file."""

from typing import NamedTuple

from arena.files.attachments import word
from arena.files.attachments.errors import UnusableFile, too_much_text, unknown_kind
from arena.files.cells.texts import storable
from arena.files.errors import FileError
from arena.files.formats.decoding import decode
from arena.files.limits import MAX_DOCUMENT_CHARS
from arena.wording import gettext_noop

PDF = "application/pdf"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
TEXT = "text/plain"


class Document(NamedTuple):
    media_type: str
    text: str
    pages: int = 0
    pages_without_text: int = 0


def read_document(name: str, data: bytes) -> Document:
    document = _read(name, data)
    text = storable(document.text).strip()
    if not text:
        raise UnusableFile(
            gettext_noop("the file has no text in it. Check that it is the right one.")
        )
    if len(text) > MAX_DOCUMENT_CHARS:
        raise too_much_text()
    return document._replace(text=text)


def _read(name: str, data: bytes) -> Document:
    # By the name too, so that a failed download is called damaged, and not read as text.
    if data.startswith(b"%PDF-") or (data and name.lower().endswith(".pdf")):
        from arena.files.attachments import pdf  # not at the start: its library is large

        pages = pdf.page_texts(data)
        return Document(PDF, "\n\n".join(filter(None, pages)), len(pages), pages.count(""))
    if word.is_office_file(data) or (data and name.lower().endswith(".docx")):
        return Document(WORD, word.text_of(data))
    return Document(TEXT, _plain_text(name, data))


def _plain_text(name: str, data: bytes) -> str:
    try:
        text = next(decode(name, data).pieces(MAX_DOCUMENT_CHARS + 1), "")
    except FileError:
        text = None
    if text is None or "\0" in text or text.startswith("{\\rtf"):
        raise unknown_kind()
    if len(text) > MAX_DOCUMENT_CHARS:
        raise too_much_text()
    return text
