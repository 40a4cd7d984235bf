"""A file of examples to learn from: prompts with their right answers, or chats that end in one."""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path, PurePath
from typing import NamedTuple

from arena.files.attachments.reading import AttachmentFile
from arena.files.choices import Choices
from arena.files.columns import layouts
from arena.files.columns.assignment import Assignment
from arena.files.contents import Contents
from arena.files.errors import BadRow, FileError, quoted
from arena.files.folders import with_attachments
from arena.files.reading import load_path
from arena.files.rows import PromptRow
from arena.text.prompt_context import NO_CONTEXT, Context
from arena.wording import listed


class Split(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


_SPLITS = {
    **dict.fromkeys(("", "train", "training"), Split.TRAIN),
    **dict.fromkeys(("validation", "val", "valid", "dev"), Split.VALIDATION),
    **dict.fromkeys(("test", "testing"), Split.TEST),
}
_RIGHT_ANSWERS = ("answer", "expected")
_OTHER_ANSWERS = ("completion", "response", "output", "label")
# The reader has no column for a split, so it travels in a label that examples have no use for.
_CARRIES_SPLIT = "difficulty"


class Example(NamedTuple):
    row: int
    question: str
    answer: str
    context: Context = NO_CONTEXT
    family: str = ""
    split: Split = Split.TRAIN
    # The sheet or table, in a file that has several.
    part: str = ""

    def as_bad(self, problem: str) -> BadRow:
        return BadRow(self.row, problem, self.part)


@dataclass(frozen=True)
class ExampleFile:
    name: str
    examples: list[Example]
    attachments: dict[str, AttachmentFile]
    bad_rows: list[BadRow]
    notes: list[str]


def read_examples(path: Path, choices: Choices) -> ExampleFile:
    name, data = with_attachments(path, *load_path(path), choices)
    found = Contents(name, replace(choices, mapping=_mapping(name, data, choices)))
    starts: list[int] = []
    parts: list[str] = []
    headings: list[str] = []

    def note_table(assignment: Assignment, layout: layouts.Layout | None) -> None:
        starts.append(len(found.prompts))
        parts.append(assignment.table.label)
        headings.extend(column.heading for column in assignment.table.columns)

    found.load(data, note_table)
    replies = {(it.row, it.prompt, it.context): it.answer[0] for it in found.logged_answers}
    if not (replies or any(row.expected for row in found.prompts)):
        raise FileError.about(name, _about_no_answers(headings))
    examples, bad_rows = [], list(found.bad_rows)
    for place, row in enumerate(found.prompts):
        part = parts[bisect_right(starts, place) - 1]
        answer = (row.expected or replies.get((row.row, row.prompt, row.context), "")).strip()
        if problem := _problem(row, answer):
            bad_rows.append(BadRow(row.row, problem, part))
        else:
            about = (row.context, row.family, _split(row, part), part)
            examples.append(Example(row.row, row.prompt[0].strip(), answer, *about))
    return ExampleFile(name, examples, found.attachments, bad_rows, found.notes)


def _about_no_answers(headings: list[str]) -> str:
    columns = listed([quoted(it) for it in dict.fromkeys(headings)], 12)
    return (
        f"the file has no answers to learn from. Its columns are {columns}. Say which has them "
        "with --map answer=COLUMN, add one named answer, or end each chat with the "
        "assistant's message."
    )


def _mapping(name: str, data: bytes, choices: Choices) -> dict[str, str]:
    """The user's mapping, and what makes the reader take the file for prompts with a split."""
    mapping = {"model": "", "note": "", **choices.mapping, "answer": ""}
    headings: dict[str, str] = {}
    found_layouts = []

    def note_headings(assignment: Assignment, layout: layouts.Layout | None) -> None:
        headings.update(
            {layouts.letters(it.heading): it.heading for it in assignment.table.columns}
        )
        found_layouts.append(layout)

    with suppress(FileError):  # It is raised again when the file is read.
        survey = Contents(name, replace(choices, mapping=mapping, opens_files=False))
        survey.load(data, note_headings)
    are_chats = layouts.CHATS in found_layouts
    usual = _RIGHT_ANSWERS if are_chats else _RIGHT_ANSWERS + _OTHER_ANSWERS
    said = choices.mapping.get("answer") or choices.mapping.get("expected")
    if heading := said or next((headings[it] for it in usual if it in headings), ""):
        mapping["expected"] = heading
    elif are_chats:
        del mapping["answer"]  # The reader knows where a log keeps its replies.
    return mapping | {_CARRIES_SPLIT: headings.get("split", "")}


def _problem(row: PromptRow, answer: str) -> str:
    if not answer:
        return "the answer is empty. Give one, or remove the row."
    if len(row.prompt) > 1:
        return "the prompt has several turns. Give the conversation as chat messages."
    if row.context.pictures:
        return "the prompt has a picture, and only text can be learnt from. Remove the row."
    if layouts.letters(row.difficulty) not in _SPLITS:
        return f"split is {quoted(row.difficulty)}. Use train, validation or test."
    return ""


def _split(row: PromptRow, part: str) -> Split:
    """A sheet or a zipped table may be named for its split, as in test.jsonl."""
    return _SPLITS.get(layouts.letters(row.difficulty or PurePath(part).stem), Split.TRAIN)
