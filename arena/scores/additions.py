"""Which of a file's figures are new to an arena. Any that contradict it are refused.

Rows come back with `row` 0, as the stored ones are, so that those which say the same are equal.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import TypeVar

from arena.files.errors import FileError, quoted
from arena.files.reading import Reading
from arena.files.rows import ComputeRow, PerplexityRow, ScoreRow
from arena.scores import limits

Row = TypeVar("Row", ScoreRow, PerplexityRow, ComputeRow)

_ANOTHER_WAY = (
    "with the same source and protocol. If this was measured in another way or by someone else, "
    "say so in a protocol or source column."
)


def new_scores(reading: Reading, held: list[ScoreRow]) -> list[ScoreRow]:
    claim = attrgetter("model", "benchmark", "protocol", "source")
    for row, earlier in _contradictions(reading.scores, held, claim, attrgetter("score")):
        problem = (
            f"{quoted(row.model)} scores {row.score:.2%} on {quoted(row.benchmark)}, but another "
            f"file gives {max(earlier):.2%} {_ANOTHER_WAY} "
            "To correct a score, undo the earlier import first."
        )
        raise FileError.at(reading.name, row.row, problem)
    chances = {(it.benchmark, it.protocol): it.chance for it in held if it.chance is not None}
    for row in (it for it in reading.scores if it.chance is not None):
        chance = chances.setdefault((row.benchmark, row.protocol), row.chance or 0.0)
        if chance != row.chance:
            problem = f"{quoted(row.benchmark)} already has the chance {chance:g}. Use that."
            raise FileError.at(reading.name, row.row, problem)
    new = _not_held(reading.scores, held)
    limits.check_size(reading.name, held + new)
    return new


def new_perplexity(reading: Reading, held: list[PerplexityRow]) -> list[PerplexityRow]:
    claim, bits = attrgetter("model", "corpus", "protocol", "source"), attrgetter("bits_per_byte")
    for row, earlier in _contradictions(reading.perplexity, held, claim, bits):
        problem = (
            f"{quoted(row.model)} has {row.bits_per_byte} bits per byte on {quoted(row.corpus)}, "
            f"but another file gives {min(earlier)} {_ANOTHER_WAY} "
            "To correct a figure, undo the earlier import first."
        )
        raise FileError.at(reading.name, row.row, problem)
    new = _not_held(reading.perplexity, held)
    limits.check_perplexity_size(reading.name, held + new)
    return new


def new_compute(reading: Reading, held: list[ComputeRow]) -> list[ComputeRow]:
    known = {row.model: row for row in held}
    for row in reading.compute:
        earlier = known.setdefault(row.model, row)
        if earlier[1:] != row[1:]:
            problem = (
                f"{quoted(row.model)} is given as {_in_words(row)}, but elsewhere as "
                f"{_in_words(earlier)}. Keep one. If the other is in the arena, undo its import."
            )
            raise FileError.at(reading.name, row.row, problem)
    new = _not_held(reading.compute, held)
    limits.check_compute_size(reading.name, held + new)
    return new


def _in_words(row: ComputeRow) -> str:
    family = f"in the family {quoted(row.family)}" if row.family else "in no family"
    return f"{row.training_compute} FLOP, {family}, {'' if row.distilled else 'not '}distilled"


def _contradictions(
    rows: Sequence[Row],
    held: Sequence[Row],
    claim: Callable[[Row], object],
    value: Callable[[Row], float],
) -> Iterator[tuple[Row, set[float]]]:
    """Rows, each with what was reported before.

    A file may list several runs. It conflicts only if it leaves out what its source said before.
    """
    reported = defaultdict(set)
    for row in held:
        reported[claim(row)].add(value(row))
    repeated = {claim(row) for row in rows if value(row) in reported[claim(row)]}
    for row in rows:
        if (earlier := reported[claim(row)]) and claim(row) not in repeated:
            yield row, earlier


def _not_held(rows: Sequence[Row], held: Sequence[Row]) -> list[Row]:
    known = set(held)
    unnumbered = dict.fromkeys(row._replace(row=0) for row in rows)
    return [row for row in unnumbered if row not in known]
