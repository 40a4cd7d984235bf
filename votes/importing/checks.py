"""What the import of previewed files would refuse or repeat. Nothing is stored."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.files.errors import FileError
from arena.files.reading import Reading
from arena.jobs.running import Run
from arena.scores import importing as importing_scores
from votes.importing import batches
from votes.importing.catalogue import Catalogue
from votes.importing.mentions import gather, in_order, prompt_key
from votes.importing.repeats import Repeats
from votes.importing.reports import about_copy, about_matches, about_repeats
from votes.importing.spellings import as_the_arena_spells


class Findings(NamedTuple):
    refusal: str
    warnings: list[str]
    known_prompts: int = 0


def check(run: Run, readings: list[Reading]) -> Findings:
    run.progress("Comparing with what the arena has")
    readings = as_the_arena_spells(run.job.arena, in_order(readings))
    try:
        catalogue = Catalogue(run, gather(readings))
        warnings = list(_repeats(run, catalogue, [each for each in readings if each.votes]))
        if figures := [each for each in readings if each.figures]:
            warnings += importing_scores.check(run.job.arena, figures)
    except FileError as error:
        return Findings(str(error), [])
    tasks = (catalogue.prompts[prompt_key(row)] for each in readings for row in each.prompts)
    known = {task.pk for task in tasks if task and task.pk > 0}
    return Findings("", [*about_matches(catalogue), *warnings], len(known))


def _repeats(run: Run, catalogue: Catalogue, readings: list[Reading]) -> Iterator[str]:
    repeats, digests = Repeats(run.job, catalogue), set()
    for reading in readings:
        if reading.digest in digests or batches.same_file(run.job, reading.digest):
            yield about_copy(reading.name)
            continue
        digests.add(reading.digest)
        found = repeats.sort(reading.votes)
        catalogue.check_pairs(found.new)
        yield from about_repeats(reading.name, found)
        if reading is not readings[-1]:
            repeats.suppose_saved(found.new)
