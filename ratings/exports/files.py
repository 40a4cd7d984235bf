"""Every kind of export, as the lines of a table, or as a zip with the files that it names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import copy_context
from typing import TypeVar

from arena.accounts import audit
from arena.contests import exporting as contents
from arena.contests.attachments import storing
from arena.contests.models import Arena
from arena.errors import UserError
from arena.files.exporting import ExportFormat, export_lines, exported_path
from arena.files.rows import (
    AnswerRow,
    ComputeRow,
    Kind,
    PerplexityRow,
    PromptRow,
    ScoreRow,
    VoteRow,
)
from arena.files.writing import csv_lines, json_lines, zip_pieces
from arena.groups.limits import NOTHING, Hidden
from arena.scores.importing import TABLES
from arena.text.prompt_context import Attached
from ratings.exports import training_pairs
from ratings.refit.snapshots import latest_snapshot
from votes import exporting as votes
from votes.privacy.holding_back import check_may_list

BOARD_COLUMNS = [
    "model", "rating", "lower", "upper", "rank_best", "rank_worst", "votes", "wins", "ties",
    "both_bad", "losses", "win_rate", "provisional", "group", "elo",
]  # fmt: skip
TRAINING_PAIRS = "training-pairs"
WITH_VOTES = ("votes", "pairs", TRAINING_PAIRS)
WITH_NAMED_ANSWERS = ("answers", *WITH_VOTES)
WITH_FILES = ("prompts", *WITH_NAMED_ANSWERS)
FIGURE_COLUMNS: dict[str, Sequence[str]] = {
    Kind.SCORES: ScoreRow._fields[1:],
    Kind.PERPLEXITY: PerplexityRow._fields[1:],
    Kind.COMPUTE: ComputeRow._fields[1:],
}
KINDS = (*WITH_FILES, "leaderboard", *map(str, FIGURE_COLUMNS))

Row = TypeVar("Row", PromptRow, AnswerRow, VoteRow)
Tell = Callable[[str], None]
"""Is told, after the last training pair, how many there were and what was left out."""


def check_may_export(arena: Arena, what: str, *, name_voters: bool = False) -> None:
    if name_voters and arena.is_anonymous:
        raise UserError("Voting in this arena is anonymous, so no export can name the voters.")
    if what in WITH_VOTES:
        check_may_list(arena)


def export_file(
    arena: Arena,
    what: str,
    file_format: ExportFormat,
    *,
    name_voters: bool = False,
    tell: Tell | None = None,
    hidden: Hidden = NOTHING,
) -> Iterator[str]:
    check_may_export(arena, what, name_voters=name_voters)
    _note_in_log(arena, what, name_voters)
    return _lines(arena, what, file_format, name_voters, tell or _log_of(arena), hidden, named={})


def export_zip(
    arena: Arena,
    what: str,
    file_format: ExportFormat,
    *,
    name_voters: bool = False,
    tell: Tell | None = None,
    hidden: Hidden = NOTHING,
) -> Iterator[bytes]:
    check_may_export(arena, what, name_voters=name_voters)
    _note_in_log(arena, what, name_voters)
    return zip_pieces(
        _zipped_files(arena, what, file_format, name_voters, tell or _log_of(arena), hidden)
    )


def _note_in_log(arena: Arena, what: str, name_voters: bool) -> None:
    if name_voters and what == "votes":
        audit.note(arena, "Exported the votes with voters' names.")


def _log_of(arena: Arena) -> Tell:
    """A download outlasts its request, so who asked for it is kept now."""
    request = copy_context()
    return lambda summary: request.run(audit.note, arena, summary)


def _zipped_files(
    arena: Arena,
    what: str,
    file_format: ExportFormat,
    name_voters: bool,
    tell: Tell,
    hidden: Hidden,
) -> Iterator[tuple[str, Iterable[bytes]]]:
    named: dict[str, Attached] = {}
    lines = _lines(arena, what, file_format, name_voters, tell, hidden, named)
    yield f"{what}.{file_format}", map(str.encode, lines)
    # The table has been written by now, so its files are known. One may since have been deleted.
    for attached in named.values():
        for data in storing.contents(arena.pk, [attached]).values():
            yield exported_path(attached), [data]


def _noting_files(rows: Iterable[Row], named: dict[str, Attached]) -> Iterator[Row]:
    for row in rows:
        for attached in row.context.attachments:
            named[attached.digest] = attached
        yield row


def _lines(
    arena: Arena,
    what: str,
    file_format: ExportFormat,
    name_voters: bool,
    tell: Tell,
    hidden: Hidden,
    named: dict[str, Attached],
) -> Iterator[str]:
    """`named` is filled with the files that the rows name, by digest."""
    if file_format == "csv":
        yield "\ufeff"  # by which Excel knows UTF-8
    if what == "leaderboard":
        latest = latest_snapshot(arena)
        rows = latest.boards.controlled["models"] if latest else []
        yield from _table(BOARD_COLUMNS, rows, file_format)
    elif columns := FIGURE_COLUMNS.get(what):
        figures = TABLES[Kind(what)].objects.filter(arena=arena).order_by("pk")
        yield from _table(columns, figures.values(*columns), file_format)
    elif what == "prompts":
        prompts = _noting_files(contents.prompt_rows(arena, hidden), named)
        yield from export_lines(Kind.PROMPTS, prompts, file_format)
    elif what == "answers":
        stored = hidden.left_out_of(contents.standing_answers(arena), "prompt").iterator()
        answers = _noting_files(map(contents.answer_row, stored), named)
        yield from export_lines(Kind.ANSWERS, answers, file_format, contents.statuses(arena))
    elif what == TRAINING_PAIRS:
        pairs = training_pairs.TrainingPairs(arena, named, hidden)
        yield from _table(training_pairs.COLUMNS, pairs.rows(), file_format)
        tell(pairs.summary())
    else:
        as_rows = votes.VoteRows(arena, name_voters=name_voters, hidden=hidden)
        vote_rows = as_rows.of(votes.in_pages(votes.exported_votes(arena)))
        if what == "votes":
            noted = _noting_files(vote_rows, named)
            yield from export_lines(Kind.VOTES, noted, file_format, contents.statuses(arena))
        else:
            noted = _noting_files(filter(votes.pair_of, vote_rows), named)
            yield from _table(votes.PAIR_COLUMNS, votes.preference_pairs(noted), file_format)


def _table(
    columns: Sequence[str], rows: Iterable[Mapping[str, object]], file_format: ExportFormat
) -> Iterator[str]:
    records = ({name: row[name] for name in columns} for row in rows)
    return csv_lines(columns, records) if file_format == "csv" else json_lines(records)
