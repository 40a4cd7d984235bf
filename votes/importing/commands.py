from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.errors import UserError
from arena.runtime.options import ENCODING_HELP, WINNER_HELP, skip_option
from arena.runtime.startup import open_installation
from arena.wording import listed

if TYPE_CHECKING:
    from arena.files.choices import Choices


def _model_name(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    from arena.files.cells import texts
    from arena.files.errors import BadValueError

    try:
        return value and texts.model(texts.storable(value))
    except BadValueError as error:
        raise click.BadParameter(f"the name {error}") from None


@click.command()
@click.argument("arena_name", metavar="ARENA")
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--map", "maps", metavar="[FILE:]OURS=THEIRS", multiple=True,
    help="Say which column is which, as in prompt=Question, in every file or in one.",
)  # fmt: skip
@click.option("--winner", "winners", metavar="[FILE:]THEIRS=OURS", multiple=True, help=WINNER_HELP)
@click.option("--encoding", "encodings", metavar="[FILE:]NAME", multiple=True, help=ENCODING_HELP)
@skip_option
@click.option(
    "--sample", metavar="N", type=click.IntRange(min=1),
    help="Import only N prompts, spread over the categories and without near-duplicates.",
)  # fmt: skip
@click.option(
    "--redact", is_flag=True,
    help="Replace e-mail addresses, phone numbers, IBANs and card numbers with placeholders. "
    "Names and street addresses are not found.",
)  # fmt: skip
@click.option(
    "--logged-answers", metavar="MODEL", callback=_model_name,
    help="Import a chat log's last replies as this model's answers. "
    'With "", it is the model in use today, or else the one that the log names.',
)  # fmt: skip
def import_files(
    arena_name: str,
    paths: tuple[Path, ...],
    *,
    skip_bad_rows: bool,
    sample: int | None,
    redact: bool,
    logged_answers: str | None,
    **said: tuple[str, ...],
) -> None:
    """Load files or folders, creating the arena if needed.

    They may hold prompts, answers, votes, benchmark scores, perplexity or training compute, and
    go in together or not at all.
    """
    files, choices = _load(paths, said)
    open_installation()
    from arena.contests.lifecycle import create_arena, find_arena
    from arena.jobs.terminal import run_in_terminal
    from votes.importing.jobs import create_import
    from votes.importing.logged_answers import name_in_use
    from votes.importing.options import Options

    existing = find_arena(arena_name)
    arena = existing or create_arena(arena_name)
    if logged_answers == "":
        logged_answers = name_in_use(arena)
    options = Options(
        skip_bad_rows=skip_bad_rows, sample=sample, redact=redact, logged_answers=logged_answers
    )
    job = create_import(
        arena, files, choices=choices, options=options, in_memory=options.holds_back
    )
    files.clear()  # the job has its own copy, and a large import needs the memory
    try:
        run_in_terminal(job)
    except UserError:
        if not existing:
            arena.delete()
        raise
    if not existing:
        click.echo(f'Created the arena "{arena.slug}", as a draft. Open it on the site.', err=True)


def _load(
    paths: tuple[Path, ...], said: dict[str, tuple[str, ...]]
) -> tuple[list[tuple[str, bytes]], dict[str, "Choices"]]:
    """Each table, with the files beside it that it names, and how it is to be read."""
    from arena.files.choices import parse_choices
    from arena.files.columns.mapping import parse_mapping
    from arena.files.folders import expand_folders, with_attachments
    from arena.files.reading import load_path

    for_every_file = [each for each in said["maps"] if ":" not in each.partition("=")[0]]
    wanted, others = expand_folders(paths, parse_mapping(for_every_file))
    if others:
        click.echo(f"Left out {listed([click.format_filename(it) for it in others])}.", err=True)
    tables = [load_path(path) for path in wanted]
    choices = parse_choices([name for name, _ in tables], **said)
    files = [
        with_attachments(path, name, data, choices[name])
        for path, (name, data) in zip(wanted, tables, strict=True)
    ]
    return files, choices
