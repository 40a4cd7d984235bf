"""The one way in: a file's bytes to rows of prompts, answers, votes, and figures such as scores.

`formats` brings a file to tables, `matching` gives their columns a meaning with the help of
`tools`, and `building` parses the cells.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.files.attachments.reading import AttachmentFile
from arena.files.cells.texts import storable
from arena.files.choices import Choices
from arena.files.columns.mapping import ColumnMapping
from arena.files.contents import Contents
from arena.files.digest import digest_of
from arena.files.errors import BadRow, FileError, refusal_of
from arena.files.formats.choosing import check_size
from arena.files.limits import MAX_FILE_BYTES
from arena.files.rows import (
    AnswerRow,
    ComputeRow,
    FigureRow,
    Kind,
    PerplexityRow,
    PromptRow,
    ScoreRow,
    VoteRow,
)
from arena.files.spellings import plain_name, plain_prompt, respelt
from arena.wording import counted


@dataclass(frozen=True)
class Reading:
    """What a file holds. Its kind is the last of prompts, answers and votes that it has,
    or else the first of scores, perplexity and compute."""

    name: str
    kind: Kind
    prompts: list[PromptRow]
    answers: list[AnswerRow]
    votes: list[VoteRow]
    notes: list[str]
    # Of the rows of its kind alone, so that votes are known again whatever comes with them.
    digest: str
    bad_rows: list[BadRow] = field(default_factory=list)
    scores: list[ScoreRow] = field(default_factory=list)
    # The files that the rows' contexts refer to, by digest.
    attachments: dict[str, AttachmentFile] = field(default_factory=dict)
    # The last assistant messages of a chat log. They enter only if the user asks for that.
    logged_answers: list[AnswerRow] = field(default_factory=list)
    perplexity: list[PerplexityRow] = field(default_factory=list)
    compute: list[ComputeRow] = field(default_factory=list)

    @property
    def figures(self) -> list[FigureRow]:
        return [*self.scores, *self.perplexity, *self.compute]


def read_path(path: Path, **how: Any) -> Reading:
    """For commands that store nothing, and so need no attached file. See `read_file`."""
    return read_file(*load_path(path), **how, opens_files=False)


def load_path(path: Path) -> tuple[str, bytes]:
    """The file's name and bytes."""
    name = storable(path.name or str(path))
    try:
        with path.open("rb") as stream:
            check_size(name, os.fstat(stream.fileno()).st_size)
            data = stream.read(MAX_FILE_BYTES + 1)  # A pipe does not tell its size.
    except OSError as error:
        cause = (error.strerror or "input error").lower()
        problem = f"the file cannot be read ({cause}). Check its path and permissions."
        raise FileError.about(storable(str(path)), problem) from None
    return name, data


def read_file(
    name: str,
    data: bytes,
    *,
    mapping: ColumnMapping | None = None,
    encoding: str = "",
    winners: Mapping[str, str] | None = None,
    skip_bad_rows: bool = False,
    opens_files: bool = True,
) -> Reading:
    found = Contents(storable(name), Choices(mapping or {}, encoding, winners or {}, opens_files))
    found.load(data)
    if found.bad_rows:
        if not skip_bad_rows:
            raise refusal_of(found.name, found.bad_rows)
        found.notes.append(f"Skipped {counted(len(found.bad_rows), 'bad row')}.")
    return reading_of(found)


def reading_of(found: Contents) -> Reading:
    plain_votes = respelt(found.votes, plain_name, lambda _, turns: plain_prompt(turns))
    digest = digest_of(found.kind, plain_votes or getattr(found, found.kind))
    rows = (found.prompts, found.answers, found.votes)
    return Reading(
        found.name,
        found.kind,
        *rows,
        found.notes,
        digest,
        found.bad_rows,
        found.scores,
        found.attachments,
        found.logged_answers,
        found.perplexity,
        found.compute,
    )


def first_release_digest(name: str, data: bytes, mapping: ColumnMapping) -> str:
    """The digest that release 0.1 stored for the file's votes, or nothing if it read none.

    Whatever makes today's reader see other votes in a file must be off in this reading.
    """
    found = Contents(storable(name), Choices(mapping, as_first_release=True))
    try:
        found.load(data)
    except FileError:
        return ""
    return digest_of(Kind.VOTES, found.votes) if found.votes else ""
