"""CSV and TSV to a table."""

import csv
import threading
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from arena.files import limits
from arena.files.errors import FileError
from arena.files.formats import grids
from arena.files.formats.decoding import TextFile
from arena.files.formats.headers import HEADER_SEARCH_ROWS, HeaderJudge
from arena.files.table import Table, too_many_rows

HEADER_SAMPLE_CHARS = 2_000
# A one-column file has no separator, but the csv module needs one: this one nobody types.
NO_SEPARATOR = "\x1f"

# The csv module has one limit for the whole process, which by default is lower than ours.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARS))
# clevercsv changes a global of its own while it works.
_detecting = threading.Lock()


class Header(NamedTuple):
    lines_above: int
    separator: str
    headings: list[str]


def find_header(file: TextFile, judge: HeaderJudge) -> Header:
    top = enumerate(islice(file.lines(), HEADER_SEARCH_ROWS))
    candidates = (_split(index, line) for index, line in top if line.strip())
    return judge.choose(candidates, lambda it: it.headings) or Header(0, NO_SEPARATOR, [])


def read_delimited(file: TextFile, header: Header) -> Table:
    # Files that were joined end to end have a byte-order mark at each seam.
    lines = (line.lstrip("\ufeff") for line in file.lines())
    # Excel obeys a first line such as "sep=;" and does not show it as a row.
    above = [it for it in islice(lines, header.lines_above) if not it.lower().startswith("sep=")]
    records = _records(file.name, lines, header.separator, first_row=len(above) + 1)
    _, headings = next(records, (0, []))
    while headings and not headings[-1].strip():
        headings.pop()
    table = Table(file.name, point_is_decimal=header.separator != ";")
    grids.note_titles(table, sum(1 for line in above if line.strip(f" \n{header.separator}")))
    grids.fill(table, headings, records)
    return table


def _split(index: int, line: str) -> Header:
    import clevercsv  # not at the start: it is large

    # The header alone decides the separator. Below it, prose and code are full of false ones.
    sample = line[:HEADER_SAMPLE_CHARS].replace("\0", "").rstrip("\n")
    with _detecting:
        dialect = clevercsv.Detector().detect(sample, delimiters=",;\t|")
    separator = (dialect and dialect.delimiter) or NO_SEPARATOR
    headings = next(csv.reader([sample], delimiter=separator, skipinitialspace=True))
    return Header(index, separator, headings)


def _records(
    name: str, lines: Iterable[str], separator: str, first_row: int
) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, numbered as a spreadsheet would."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    row = first_row
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield row, cells
            elif row > 2 * limits.MAX_ROWS:  # Some programs end every line twice.
                raise too_many_rows(name, limits.MAX_ROWS)
            row += 1
    except csv.Error as error:
        raise FileError.at(name, row, _explain(error)) from None


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return (
            f"a cell is longer than the limit of {limits.MAX_TEXT_CHARS:,} characters. "
            "Shorten it, or close its quote if that was left open."
        )
    if "end of data" in str(error):
        return "a quote is never closed. Close it, or copy the file again if it was cut off."
    return (
        "a quote is left open, or text follows a closing quote. Put the whole cell in quotes "
        'and double each quote inside it, as in "Say ""hello"" twice".'
    )
