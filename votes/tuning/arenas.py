"""An arena's side of tuning: its prompts go out, and the results come back as an import."""

from pathlib import Path

from django.db import connection

from arena.contests.attachments.storing import stored_files
from arena.contests.exporting import prompt_rows
from arena.contests.lifecycle import named_arena, refuse_if_texts_erased
from arena.errors import UserError
from arena.files.choices import Choices
from arena.files.folders import with_attachments
from arena.files.reading import load_path
from arena.groups.limits import NOTHING
from arena.jobs.terminal import run_in_terminal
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
        run_in_terminal(create_import(named_arena(arena_name), files))
    except UserError as error:
        kept = f"The results are kept in {tables[0].parent}, for `arena import`."
        raise UserError(f"{error}\n{kept}") from None
