"""An arena's side of tuning: its prompts go out, and the results come back as an import."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from django.db import connection

from arena.contests.attachments.storing import stored_files
from arena.contests.exporting import prompt_rows
from arena.contests.lifecycle import named_arena, refuse_if_texts_erased
from arena.contests.models import Answer, Arena
from arena.errors import UserError
from arena.files.choices import Choices
from arena.files.folders import with_attachments
from arena.files.reading import Reading, load_path, read_file
from arena.groups.limits import NOTHING
from arena.jobs.models import Job
from arena.jobs.terminal import run_in_terminal
from arena.scores.additions import new_perplexity, new_scores
from arena.scores.figures import Figures
from arena.tuning.progress import say
from arena.tuning.prompts import ArenaPrompts
from votes.importing.jobs import create_import


def prompts_of(arena_name: str) -> ArenaPrompts:
    arena = named_arena(arena_name)
    refuse_if_texts_erased(arena)
    rows = list(prompt_rows(arena, NOTHING))
    documents = list({each for row in rows for each in row.context.documents})
    files = {file.about.digest: file for file in stored_files(arena.pk, documents)}
    if not connection.in_atomic_block:
        connection.close()  # Training takes hours, and a server drops an idle connection.
    return ArenaPrompts(rows, files)


def store(arena_name: str, tables: list[Path]) -> None:
    files = [with_attachments(path, *load_path(path), Choices()) for path in tables]
    try:
        arena = named_arena(arena_name)
        if all(_holds(arena, read_file(*file)) for file in files):
            say("The arena already has these results.")
        else:
            run_in_terminal(create_import(arena, files))
    except UserError as error:
        kept = f"The results are kept in {tables[0].parent}, for `arena import`."
        raise UserError(f"{error}\n{kept}") from None


def _holds(arena: Arena, results: Reading) -> bool:
    """Another import of them would add nothing, and keep them when the first is undone."""
    held = Figures.of(arena)
    if new_scores(results, held.scores) or new_perplexity(results, held.perplexity):
        return False
    given = Counter((row.model, _bare(row.prompt), _bare(row.answer)) for row in results.answers)
    answers = Answer.objects.filter(
        contestant__arena=arena,
        contestant__name__in={row.model for row in results.answers},
        added_by__state=Job.State.DONE,
    ).values_list("contestant__name", "prompt__turns", "turns")
    return given <= Counter((name, _bare(asked), _bare(said)) for name, asked, said in answers)


def _bare(turns: Sequence[str] | None) -> tuple[str, ...]:
    """Reading a file may change a text's blank space."""
    return tuple(" ".join(turn.split()) for turn in turns or ())
