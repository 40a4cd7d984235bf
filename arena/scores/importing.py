"""Adding an import's scores, perplexity and training compute to an arena."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from arena.contests.models import Arena
from arena.files.reading import Reading
from arena.files.rows import Kind
from arena.jobs.models import Job
from arena.scores import reports
from arena.scores.additions import new_compute, new_perplexity, new_scores
from arena.scores.figures import Figures
from arena.scores.models import Compute, Perplexity, Score
from arena.scores.score_sets import revise
from arena.wording import listed

TABLES: dict[Kind, Any] = {Kind.SCORES: Score, Kind.PERPLEXITY: Perplexity, Kind.COMPUTE: Compute}
_NOUNS = {
    Kind.SCORES: "benchmark scores",
    Kind.PERPLEXITY: "perplexity figures",
    Kind.COMPUTE: "compute figures",
}


@transaction.atomic
def store(job: Job, readings: Sequence[Reading]) -> list[str]:
    """Add the figures that the arena lacks, and return lines for the import's report."""
    arena = job.arena
    arena.lock()
    held = Figures.of(arena)
    added = _new_figures(readings, held)
    lines = [*reports.about_additions(added, held), *reports.about_mismatches(added, held)]
    repeated = []
    for kind, table in TABLES.items():
        if rows := getattr(added, kind):
            fields = (dict(zip(row._fields[1:], row[1:], strict=True)) for row in rows)
            new = (table(arena=arena, added_by=job, **each) for each in fields)
            table.objects.bulk_create(new, batch_size=2000)
        elif any(getattr(reading, kind) for reading in readings):
            repeated.append(_NOUNS[kind])
    if repeated:
        lines.append(f"These {listed(repeated)} were imported before, and are not added again.")
    if any(added):
        revise(arena)
    return lines


def check(arena: Arena, readings: Sequence[Reading]) -> list[str]:
    """Refuses what `store` would, and otherwise returns its warnings."""
    held = Figures.of(arena)
    return reports.about_mismatches(_new_figures(readings, held), held)


def stored_ids(arena: Arena, readings: Sequence[Reading], kind: Kind) -> list[int]:
    """Of the arena's figures of one kind that are in these files."""
    if not (rows := [row for reading in readings for row in getattr(reading, kind)]):
        return []
    given = {row[1:] for row in rows}
    stored = TABLES[kind].objects.filter(arena=arena).values_list("pk", *rows[0]._fields[1:])
    return [row[0] for row in stored if row[1:] in given]


def _new_figures(readings: Sequence[Reading], held: Figures) -> Figures:
    added = Figures([], [], [])
    for reading in readings:
        added.scores.extend(new_scores(reading, held.scores + added.scores))
        added.perplexity.extend(new_perplexity(reading, held.perplexity + added.perplexity))
        added.compute.extend(new_compute(reading, held.compute + added.compute))
    return added
