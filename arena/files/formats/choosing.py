"""Which reader a file needs. The content decides, since many a .json file is JSON Lines."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from arena.files import limits
from arena.files.columns.mapping import ColumnMapping
from arena.files.columns.prompt_headings import is_prompt_heading
from arena.files.errors import FileError
from arena.files.formats import json_files
from arena.files.formats.decoding import TextFile, decode, not_text
from arena.files.formats.delimited import Header, find_header, read_delimited
from arena.files.formats.headers import HeaderJudge
from arena.files.formats.parquet import read_parquet
from arena.files.formats.plain_text import read_prompt_lines
from arena.files.formats.workbook_survey import XLS_SIGNATURE, ZIP_SIGNATURE
from arena.files.table import Table, too_large

IN_A_ZIP = " in a zip"
SEVERAL_TABLES = "Tables"
_TEXT_FORMATS = ("CSV", "TSV", "JSON", "JSON Lines", "Text")
# Those for which an encoding can be chosen.
TEXT_FORMATS = (*_TEXT_FORMATS, *(it + IN_A_ZIP for it in (*_TEXT_FORMATS, SEVERAL_TABLES)))
OPENING_CHARS = 4_096
# A title such as "[Draft] Prompts" above a CSV table does not open a JSON array.
_JSON_ARRAY = re.compile(r'\[\s*(?:[{\["\]]|\Z)')
# Nor does a prompt that starts "{customer} asks" open an object.
_JSON_OBJECT = re.compile(r"""\{\s*(?:["'}/]|\w+\s*:|\Z)""")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


class Opened(NamedTuple):
    format: str
    tables: Iterable[Table]
    notes: list[str]


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise too_large(name, "the file takes", limits.MAX_FILE_BYTES)


def open_file(name: str, data: bytes, mapping: ColumnMapping, encoding: str = "") -> Opened:
    check_size(name, len(data))
    judge = HeaderJudge(mapping)
    if data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        # Not at the start: its library is large.
        from arena.files.formats.workbooks import read_workbook

        return Opened(*read_workbook(name, data, judge))
    if data.startswith(b"PAR1\x15"):
        return Opened("Parquet", [read_parquet(name, data)], [])
    file = decode(name, data, encoding)
    return Opened(*_read_text(file, judge), file.notes)


def opens_json(opening: str) -> bool:
    return bool(_JSON_ARRAY.match(opening) or _JSON_OBJECT.match(opening))


def _read_text(file: TextFile, judge: HeaderJudge) -> tuple[str, Iterable[Table]]:
    opening = next(file.pieces(OPENING_CHARS), "").lstrip()
    _check_opening(file.name, opening)
    if _JSON_ARRAY.match(opening):
        if json_files.has_list_per_line(file):
            return "JSON Lines", [json_files.read_lines(file)]
        return "JSON", [json_files.read_array(file)]
    if _JSON_OBJECT.match(opening):
        if json_files.has_object_per_line(file):
            return "JSON Lines", [json_files.read_lines(file)]
        return "JSON", json_files.read_document(file)
    header = find_header(file, judge)
    if file.name.lower().endswith((".txt", ".text")) and not _opens_a_table(header, judge):
        return "Text", [read_prompt_lines(file)]
    return "TSV" if header.separator == "\t" else "CSV", [read_delimited(file, header)]


def _opens_a_table(header: Header, judge: HeaderJudge) -> bool:
    # Excel saves a table with tabs as .txt too.
    if header.separator == "\t":
        return judge.is_header(header.headings) or any(map(is_prompt_heading, header.headings))
    return judge.is_header(header.headings) and judge.starts_like_header(header.headings)


def _check_opening(name: str, opening: str) -> None:
    # Binary files start with control characters, as does UTF-16 with no byte-order mark.
    if _CONTROL.search(opening[:8]):
        raise not_text(name)
    if opening.startswith("ï»¿"):
        raise FileError.about(
            name, "the file is marked as UTF-8, but is damaged or cut off. Save or copy it again."
        )
    if opening.startswith("```"):
        raise FileError.about(
            name, "the file starts with a code fence. Remove the ``` lines around the data."
        )
    if opening.startswith(("//", "/*")):
        raise FileError.about(name, "the file starts with a comment. Remove it.")
