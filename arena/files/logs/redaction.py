"""Placeholders for the personal data in everything that an import would store."""

import hmac
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from string import ascii_lowercase
from typing import Any, TypeVar

from arena.files.attachments.documents import TEXT
from arena.files.attachments.reading import AttachmentFile, read_attachment
from arena.files.digest import digest_of
from arena.files.limits import MAX_NAME_CHARS
from arena.files.logs.personal_data import Found, Sort, personal_data_in, replaced
from arena.files.reading import Reading
from arena.files.rows import AnswerRow, ComputeRow, PerplexityRow, PromptRow, ScoreRow, VoteRow
from arena.text.prompt_context import Attached
from arena.wording import counted, listed

Row = TypeVar("Row", PromptRow, AnswerRow, VoteRow, ScoreRow, PerplexityRow, ComputeRow)

# Among 100,000 values of one sort, two share a placeholder once in 28,000 logs.
PLACEHOLDER_LETTERS = 10
NOT_FOUND = (
    "Names and street addresses are not found, and a phone number without a country code "
    "can be missed."
)
_NAMES = {"prompt_id", "category", "difficulty", "family", "voter", "llm_judge", "version"}
_NAMES |= {"model", "model_a", "model_b", "finish_reason", "benchmark", "corpus", "protocol"}
# The end of a value that a message quotes in part. Half a card number passes no check.
_CUT_SHORT = re.compile(r'(?:[^\s"]{0,60}[0-9][ ()-]{1,3}){0,9}[^\s"]{0,60}(?=\.\.\.")')


def redacted(readings: Sequence[Reading], secret: bytes) -> list[Reading]:
    return [Redactor(secret).reading(reading) for reading in readings]


def redact_text(text: str, secret: bytes) -> str:
    """For a file's name or a message."""
    return Redactor(secret).message(text)


def placeholder(found: Found, secret: bytes) -> str:
    """Without digits or brackets, so that it is never found again, nor taken for Markdown."""
    number = int.from_bytes(hmac.digest(secret, found.value.encode(), "sha256"))
    letters = ""
    for _ in range(PLACEHOLDER_LETTERS):
        number, at = divmod(number, len(ascii_lowercase))
        letters += ascii_lowercase[at]
    return f"{found.sort.name}_{letters}"


class Redactor:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._values: defaultdict[Sort, set[str]] = defaultdict(set)
        self._texts: dict[str, str] = {}
        self._files: dict[str, AttachmentFile] = {}

    def reading(self, old: Reading) -> Reading:
        self._files = {key: self.file(file) for key, file in old.attachments.items()}
        new = replace(
            old,
            name=self.text(old.name),
            prompts=self._rows(old.prompts),
            answers=self._rows(old.answers),
            logged_answers=self._rows(old.logged_answers),
            votes=self._rows(old.votes),
            scores=self._rows(old.scores),
            perplexity=self._rows(old.perplexity),
            compute=self._rows(old.compute),
            attachments={file.about.digest: file for file in self._files.values()},
            notes=list(map(self.message, old.notes)),
            bad_rows=[
                bad._replace(problem=self.message(bad.problem), part=self.text(bad.part))
                for bad in old.bad_rows
            ],
        )
        rows = new.answers or new.prompts or new.scores or new.perplexity or new.compute
        if not (rows or new.votes):
            return new
        # Votes keep their digest, or a file imported both ways would count twice.
        is_same = new.votes or rows == (old.answers or old.prompts or getattr(old, old.kind))
        digest = old.digest if is_same else digest_of(new.kind, rows)
        return replace(new, digest=digest, notes=[*new.notes, *self._notes(old, new)])

    def message(self, text: str) -> str:
        text = self.text(text)
        return _CUT_SHORT.sub("", text) if "..." in text else text

    def text(self, text: str) -> str:
        if text not in self._texts:
            found = personal_data_in(text)
            self._texts[text] = replaced(text, found, self._placeholder) if found else text
        return self._texts[text]

    def _placeholder(self, found: Found) -> str:
        self._values[found.sort].add(found.value)
        return placeholder(found, self._secret)

    def _rows(self, rows: list[Row]) -> list[Row]:
        """Every field, so that one added to the rows later is not forgotten."""
        if not rows:
            return rows
        columns = []
        for field in rows[0]._fields:
            values = list(map(attrgetter(field), rows))
            if isinstance(values[0], str | tuple):
                new = {value: self._field(field, value) for value in set(values)}
                values = list(map(new.__getitem__, values))
            columns.append(values)
        return list(map(type(rows[0]), *columns))

    def _field(self, name: str, value: Any) -> Any:
        new = self._value(value)
        # A placeholder can be longer than what it replaces, and a name's column has a limit.
        return new[:MAX_NAME_CHARS] if name in _NAMES and new != value else new

    def _value(self, value: Any) -> Any:
        if type(value) is str:
            return self.text(value)
        if isinstance(value, Attached):
            return self._files[value.digest].about if value.digest in self._files else value
        if not isinstance(value, tuple):
            return value
        parts = tuple(map(self._value, value))
        return parts if type(value) is tuple else type(value)(*parts)

    def file(self, file: AttachmentFile) -> AttachmentFile:
        about = file.about
        name, text = self.text(about.name), self.text(file.text)
        if about.is_picture or (about.media_type == TEXT and text == file.text):
            is_same = name == about.name
            return file if is_same else read_attachment(name[-MAX_NAME_CHARS:], file.data)
        # Even where its text is clean: a PDF or Word file also holds links, comments, headers,
        # pictures and its author. Models read only the text in any case.
        if about.media_type != TEXT:
            name += ".txt"
        return read_attachment(name[-MAX_NAME_CHARS:], text.encode())

    def _notes(self, old: Reading, new: Reading) -> list[str]:
        counts = [
            f"{len(values):,} {sort.singular if len(values) == 1 else sort.plural}"
            for sort in Sort
            if (values := self._values[sort])
        ]
        if counts:
            notes = [f"Replaced {listed(counts)} with placeholders, wherever found. {NOT_FOUND}"]
        else:
            notes = [f"Found no e-mail address, phone number, IBAN or card number. {NOT_FOUND}"]
        if any(one.voter != other.voter for one, other in zip(old.votes, new.votes, strict=True)):
            notes.append("Voters who became placeholders no longer match their earlier names.")
        files = [file.about for file in old.attachments.values()]
        if documents := sum(not each.is_picture and each.media_type != TEXT for each in files):
            notes.append(
                f"Kept only the text of {counted(documents, 'PDF or Word file')}, "
                "since such a file can hold more than it shows."
            )
        if pictures := sum(each.is_picture for each in files):
            notes.append(
                f"Pictures cannot be redacted. Check {counted(pictures, 'picture')} yourself."
            )
        return notes
