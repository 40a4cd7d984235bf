"""A fingerprint of what a file says, by which it is known when it is saved again."""

import hashlib
import json
import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from arena.files.rows import AnswerRow, FigureRow, Kind, PromptRow, VoteRow
from arena.text.prompt_context import NO_CONTEXT, Context

MARKS_REMEMBERED = 65_536
_BLANKS = ("", (), None, NO_CONTEXT)


def digest_of(kind: Kind, rows: Sequence[PromptRow | AnswerRow | VoteRow | FigureRow]) -> str:
    """Digests are stored: after a change here, files imported earlier would pass as new."""
    whole = hashlib.sha256(kind.encode())
    columns = []
    for field in sorted(set(rows[0]._fields) - {"row"}):
        values = list(map(attrgetter(field), rows))
        # Unused fields are left out, so that one added to the rows later changes no digest.
        if values[0] not in _BLANKS or values.count(values[0]) < len(values):
            whole.update(f" {field}".encode())
            columns.append(_marks(field, map(attrgetter(field), rows)))
    for line in sorted(map(b"".join, zip(*columns, strict=True))):
        whole.update(line)
    return whole.hexdigest()


def _marks(field: str, values: Iterable[Any]) -> Iterator[bytes]:
    """A few bytes for each value: rows then sort quickly, and no two values run together."""
    if field == "time":  # Nearly all differ, so hashing each would be most of the work.
        return (struct.pack(">d", value.timestamp() if value else -1) for value in values)
    return map(lru_cache(MARKS_REMEMBERED)(_hashed), values)


def _hashed(value: object) -> bytes:
    if isinstance(value, Context):
        # Of a file only the digest, since its count of characters depends on the PDF library.
        files = [each.digest for each in value.attachments]
        value = json.dumps([value.instructions, value.reference, value.history, files])
    # No text holds a NUL, so it can end each turn or tag.
    spelling = "".join(f"{part}\0" for part in value) if isinstance(value, tuple) else str(value)
    return hashlib.blake2b(spelling.encode(), digest_size=12).digest()
