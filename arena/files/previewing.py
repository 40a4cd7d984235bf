"""What a file would be read as, for the user to check before anything is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from arena.files.cells.texts import storable
from arena.files.chats.messages import Chat
from arena.files.choices import Choices
from arena.files.columns.assignment import Assignment
from arena.files.columns.beside_scores import layout_beside_scores
from arena.files.columns.layouts import COLUMNS, Layout
from arena.files.columns.mapping import ColumnMapping
from arena.files.columns.matching import is_worth_showing
from arena.files.columns.suggestions import suggestion
from arena.files.contents import Contents
from arena.files.errors import BadRow, EmptyFileError, FileError, shortened
from arena.files.reading import Reading, reading_of
from arena.files.rows import AnswerRow, Kind, PromptRow, ScoreRow, VoteRow
from arena.files.spellings import plain_name
from arena.files.table import Cell, is_filled

FIRST_ROWS = 5
EXAMPLES = 3
BAD_ROWS_SHOWN = 100
WINNERS_SHOWN = 20


@dataclass(frozen=True)
class ColumnPreview:
    heading: str
    # Our name for the column, or nothing if it is unknown. Then `suggestion` may have one.
    used_as: str
    suggestion: str
    examples: list[str]


@dataclass(frozen=True)
class TablePreview:
    part: str
    # Such as "votes" or "wide answers". Empty if the columns were not understood.
    layout: str
    tool: str
    columns: list[ColumnPreview]

    @property
    def unknown(self) -> list[ColumnPreview]:
        return [column for column in self.columns if not column.used_as]


@dataclass(frozen=True)
class Preview:
    name: str
    format: str
    # Why nothing can be imported, even without the bad rows. `kind` is then None.
    problem: str
    kind: Kind | None
    tables: list[TablePreview]
    counts: dict[Kind, int]
    # Those that would be contestants. A model with only scores is not one.
    models: list[str]
    scored_models: list[str]
    benchmarks: list[str]
    first_prompts: list[PromptRow]
    first_answers: list[AnswerRow]
    first_votes: list[VoteRow]
    first_scores: list[ScoreRow]
    bad_rows: list[BadRow]
    bad_row_count: int
    notes: list[str]
    # All the good rows, unless there is a problem.
    reading: Reading | None
    # Whether the problem is only that the file holds nothing.
    is_empty: bool
    # The winners that only the user can give a meaning, each with the one given, if any.
    winners: dict[str, str]


def preview(
    name: str,
    data: bytes,
    *,
    mapping: ColumnMapping | None = None,
    encoding: str = "",
    winners: Mapping[str, str] | None = None,
) -> Preview:
    """Never raises for a bad file: its columns are needed most when it was not understood."""
    found = Contents(storable(name), Choices(mapping or {}, encoding, winners or {}))
    tables: list[TablePreview] = []
    problem, is_empty = "", False
    try:
        found.load(data, lambda *seen: tables.append(_describe(*seen)))
    except FileError as error:
        problem, is_empty = str(error), isinstance(error, EmptyFileError)
        found = Contents(
            found.name,
            found.choices,
            found.format,
            bad_rows=found.bad_rows,
            asked_winners=found.asked_winners,
        )
    models = {answer.model for answer in found.answers}
    models.update(name for vote in found.votes for name in (vote.model_a, vote.model_b))
    counts = {
        Kind.PROMPTS: len(found.prompts),
        Kind.ANSWERS: len(found.answers),
        Kind.VOTES: sum(vote.count for vote in found.votes),
        Kind.SCORES: len(found.scores),
        Kind.PERPLEXITY: len(found.perplexity),
        Kind.COMPUTE: len(found.compute),
    }
    return Preview(
        name=found.name,
        format=found.format,
        problem=problem,
        kind=None if problem else found.kind,
        tables=tables,
        counts={kind: count for kind, count in counts.items() if count},
        models=sorted(set(map(plain_name, models))),
        scored_models=sorted({score.model for score in found.scores}),
        benchmarks=sorted({score.benchmark for score in found.scores}),
        first_prompts=found.prompts[:FIRST_ROWS],
        first_answers=found.answers[:FIRST_ROWS],
        first_votes=found.votes[:FIRST_ROWS],
        first_scores=found.scores[:FIRST_ROWS],
        bad_rows=found.bad_rows[:BAD_ROWS_SHOWN],
        bad_row_count=len(found.bad_rows),
        notes=found.notes,
        reading=None if problem else reading_of(found),
        is_empty=is_empty,
        winners=_winners_to_show(found.asked_winners),
    )


def _winners_to_show(asked: dict[str, str]) -> dict[str, str]:
    """A column that is not the winner at all may have a value for each row."""
    unsaid = [written for written, meaning in asked.items() if not meaning]
    said = {written: meaning for written, meaning in asked.items() if meaning}
    return said | dict.fromkeys(unsaid[:WINNERS_SHOWN], "")


def _describe(assignment: Assignment, layout: Layout | None) -> TablePreview:
    meant = layout or layout_beside_scores(assignment)
    wanted = assignment.worth_suggesting(meant.columns if meant else COLUMNS)
    columns = [
        ColumnPreview(
            storable(column.heading.strip()),
            assignment.used_as.get(column, ""),
            "" if column in assignment.used_as else suggestion(column.heading, wanted),
            list(map(_example, islice(filter(is_filled, column.cells), EXAMPLES))),
        )
        for column in filter(is_worth_showing, assignment.table.columns)
    ]
    table = assignment.table
    return TablePreview(storable(table.label), layout.title if layout else "", table.tool, columns)


def _example(cell: Cell) -> str:
    if isinstance(cell, Chat) and cell.messages:
        return shortened(" / ".join(f"{said.role}: {said.text}" for said in cell.messages[:3]))
    if isinstance(cell, tuple):
        return shortened(" / ".join(cell))
    return shortened(cell) if isinstance(cell, str) else "(nested data)"
