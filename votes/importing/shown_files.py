"""A file as the preview shows it: the rows are those that would be imported."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain
from operator import attrgetter
from typing import Any

from django.utils.text import capfirst

from arena.files.previewing import BAD_ROWS_SHOWN, FIRST_ROWS, Preview, TablePreview
from arena.files.reading import Reading
from arena.files.rows import ComputeRow, FigureRow, Kind, Outcome, ScoreRow, VoteRow
from arena.files.spellings import plain_name
from arena.jobs.models import Job
from arena.text.prompt_context import Context
from arena.wording import counted, listed
from votes.importing.mentions import AnyRow, prompt_key
from votes.importing.options import Options, options_of
from votes.importing.stored_previews import FilePreview, ShownBadRow

CELL_CHARS = 90
_PARTS = {
    "instructions": "instructions",
    "reference": "reference text",
    "history": "earlier messages",
    "attachments": "files",
}


def described(job: Job, upload: int, found: Preview, reading: Reading | None) -> FilePreview:
    """`reading` is as it would be imported. A file with a problem has none."""
    options = options_of(job)
    name = options.storable(found.name)
    reading = reading or Reading(name, Kind.PROMPTS, [], [], [], found.notes, digest="")
    rows = list(map(_in_words, getattr(reading, reading.kind)[:FIRST_ROWS]))
    shown = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    if all(row.get("count") == "1" for row in rows):
        shown = [name for name in shown if name != "count"]
    return FilePreview(
        upload=upload,
        seen_before=job.arena.batches.filter(name=name, is_published=True).exists(),
        name=name,
        format=found.format,
        problem=options.storable(_without_name(found)),
        contents=listed(_contents(reading), most=7),
        contexts=list(_contexts(reading)),
        models=listed(models_in(reading) or _named(reading.figures, "model"), most=12),
        benchmarks=listed(_named(reading.scores, "benchmark"), most=12),
        tables=[_with_storable_examples(table, options) for table in found.tables],
        headings=shown,
        rows=[[row[name] for name in shown] for row in rows],
        bad_rows=[
            ShownBadRow(row=each.row, part=each.part, problem=options.storable(each.problem))
            for each in found.bad_rows[:BAD_ROWS_SHOWN]
        ],
        bad_row_count=found.bad_row_count,
        notes=list(reading.notes),
        has_reading_notes=bool(found.notes),
        is_empty=found.is_empty,
        encoding=job.uploads.values_list("encoding", flat=True).get(pk=upload),
        winners=sorted(found.winners.items()),
    )


def models_in(reading: Reading) -> list[str]:
    """Those that would be contestants. A model with only scores is not one."""
    names = {row.model for row in chain(reading.answers, reading.logged_answers)}
    names.update(name for vote in reading.votes for name in (vote.model_a, vote.model_b))
    return sorted(set(map(plain_name, names)))


def _named(rows: Sequence[FigureRow], field: str) -> list[str]:
    return sorted(set(map(attrgetter(field), rows)))


def _contents(reading: Reading) -> list[str]:
    numbers = {
        "prompt": _count_prompts(reading),
        "file": len(reading.attachments),
        "answer": len(reading.answers) + len(reading.logged_answers),
        "vote": sum(vote.count for vote in reading.votes),
        "score": len(reading.scores),
        "perplexity figure": len(reading.perplexity),
        "compute figure": len(reading.compute),
    }
    return [counted(number, noun) for noun, number in numbers.items() if number]


def _count_prompts(reading: Reading) -> int:
    """Of answers and votes, only the rows with a label are also read as prompts."""
    if reading.kind == Kind.PROMPTS or not reading.prompts:
        return len(reading.prompts)
    rows: Iterator[AnyRow] = chain(reading.prompts, reading.answers, reading.votes)
    return len({prompt_key(row) for row in rows if row.prompt or row.prompt_id})


def _contexts(reading: Reading) -> Iterator[str]:
    rows: Iterator[AnyRow] = chain(reading.prompts, reading.answers, reading.votes)
    contexts = {prompt_key(row): row.context for row in rows if row.context}.values()
    for part, words in _PARTS.items():
        if number := sum(bool(getattr(context, part)) for context in contexts):
            yield f"{counted(number, 'prompt')} with {words}"


def _with_storable_examples(table: TablePreview, options: Options) -> TablePreview:
    columns = [
        replace(column, examples=[_example(each, options) for each in column.examples])
        for column in table.columns
    ]
    return replace(table, columns=columns)


def _example(text: str, options: Options) -> str:
    """In quotation marks, since redaction knows a value that was cut short by its end."""
    return options.storable(f'"{text}"')[1:-1]


def _without_name(found: Preview) -> str:
    """The page has the file's name as its heading."""
    start, name, rest = found.problem.partition(f"{found.name}: ")
    return capfirst(rest) if name and not start else found.problem


def _in_words(row: Any) -> dict[str, str]:
    """So that a glance shows who was taken to have won, and whether 0.8 was taken for 80%."""
    cells = row._asdict()
    if isinstance(row, VoteRow):
        names = {Outcome.A: row.model_a, Outcome.B: row.model_b, Outcome.BOTH_BAD: "both bad"}
        cells |= {it: names.get(cells[it], cells[it]) for it in ("outcome", "shown_first")}
    if isinstance(row, ScoreRow):
        shares = (it for it in ("score", "stderr", "chance") if cells[it] is not None)
        cells |= {it: f"{cells[it] * 100:.4g}%" for it in shares}
    if isinstance(row, ComputeRow):
        cells["distilled"] = "yes" if row.distilled else "no"
    if "context" in cells:
        cells |= _context_cells(cells.pop("context"))
    return {"winner" if name == "outcome" else name: _cell(cell) for name, cell in cells.items()}


def _context_cells(context: Context) -> dict[str, object]:
    """Under the names of their columns."""
    return {
        "instructions": context.instructions,
        "reference_text": context.reference,
        "history": tuple(f"{role}: {text}" for role, text in context.history),
        "attachments": ", ".join(each.name for each in context.attachments),
    }


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    text = " / ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    return text if len(text) <= CELL_CHARS else text[: CELL_CHARS - 1] + "…"
