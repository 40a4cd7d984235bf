"""The text of a Word file, with its headings, lists, tables and footnotes."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from arena.files.attachments.errors import UnusableFile, unknown_kind
from arena.files.attachments.word_numbering import with_numbers_written
from arena.files.limits import MAX_WORD_XML_BYTES, MEGABYTE
from arena.wording import gettext_noop

_ZIP = b"PK\x03\x04"
# Both a file of Office 2003 and a newer one with a password begin like this.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_BLOCKS = {"p", "table", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"}


def is_office_file(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def text_of(data: bytes) -> str:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnusableFile(
                gettext_noop("the file needs a password. Save a copy without one, and attach that.")
            )
        raise UnusableFile(
            gettext_noop(
                "this is an older Office format. Save it in a newer one. "
                "Attach a PDF, Word (.docx) or text file, or a PNG, JPEG or WebP picture."
            )
        )
    import mammoth  # not at the start: it is large

    try:
        _check_parts(data)
        # Its plain text would lose the footnotes, and which cells make a row.
        html = mammoth.convert_to_html(
            with_numbers_written(data),
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
        return "\n\n".join(_blocks(fromstring(f"<body>{html}</body>")))
    except UnusableFile:
        raise
    except Exception as error:  # mammoth passes on whatever its zip and XML readers raise
        raise UnusableFile(
            gettext_noop(
                "the Word file is damaged or cut off. Save it again, and attach that copy."
            )
        ) from error


def _check_parts(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    if not any(part.filename.startswith("word/") for part in parts):
        raise unknown_kind()
    xml_bytes = sum(part.file_size for part in parts if "/media/" not in part.filename)
    if xml_bytes > MAX_WORD_XML_BYTES:
        raise UnusableFile(
            gettext_noop(
                "without its pictures it unpacks to more than %(limit)s MB. "
                "Attach the part that matters."
            ),
            limit=MAX_WORD_XML_BYTES // MEGABYTE,
        )


def _blocks(parent: Element) -> Iterator[str]:
    for element in parent:
        if element.tag in _BLOCKS and (text := _block(element)).strip():
            yield text


def _block(element: Element) -> str:
    if element.tag == "table":
        rows = [*element.findall("tr"), *element.findall("*/tr")]
        return "\n".join(map(_row, rows))
    if element.tag in ("ul", "ol"):
        return "\n".join(_item(element, number, item) for number, item in enumerate(element, 1))
    if element.tag != "p":
        return f"{'#' * int(element.tag[1])} {_words(element)}"
    return _words(element)


def _row(row: Element) -> str:
    cells = []
    for cell in row:
        cells.append(" ".join(" ".join(_blocks(cell)).split()))
        cells += [""] * (min(int(cell.get("colspan", 1)), 63) - 1)  # Word has 63 columns at most.
    return f"| {' | '.join(cells)} |"


def _item(parent: Element, number: int, item: Element) -> str:
    if re.match("(foot|end)note-", item.get("id", "")):
        mark = f"[{number}]"
    else:
        mark = f"{number}." if parent.tag == "ol" else "-"
    lines = "\n".join(filter(None, [_words(item), *_blocks(item)]))
    return f"{mark} " + lines.replace("\n", "\n  ")


def _words(element: Element) -> str:
    return _inline(element).strip()


def _inline(element: Element) -> str:
    """The text outside the blocks within it."""
    pieces = [element.text or ""]
    for child in element:
        is_way_back = re.match("#(foot|end)note-ref-", child.get("href", ""))
        if child.tag == "br":
            pieces.append("\n")
        elif child.tag == "s":
            pieces.append(f"~~{_inline(child)}~~")
        elif child.tag not in _BLOCKS and not is_way_back:
            pieces.append(_inline(child))
        pieces.append(child.tail or "")
    return "".join(pieces)
