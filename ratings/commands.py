from pathlib import Path
from typing import Any

import click

from arena.errors import UserError
from arena.runtime.options import reading_options
from arena.runtime.output import output_option, replacing, writing
from arena.runtime.startup import open_installation
from arena.wording import counted

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
no_style_option = click.option(
    "--no-style", is_flag=True, help="Do not control for length and formatting."
)
tolerance_option = click.option(
    "--tolerance",
    type=click.IntRange(1, 400),
    help="The gap that matters, in points. The usual 35 is 55 votes to 45.",
)


@click.command()
@click.argument("arena_name", metavar="ARENA")
@click.option("--category", help="Only the votes on prompts of this category.")
@click.option("--difficulty", help="Only the votes on prompts of this difficulty.")
@click.option("--tag", help="Only the votes on prompts with this tag.")
@no_style_option
@format_option
def leaderboard(arena_name: str, no_style: bool, output_format: str, **labels: str | None) -> None:
    """Print an arena's leaderboard, refitted first if it is behind."""
    open_installation()
    from arena.contests.lifecycle import named_arena
    from ratings.leaderboard.printing import print_board
    from ratings.leaderboard.slices import fit_slice, slice_notice
    from ratings.refit.refitting import current_boards

    arena = named_arena(arena_name)
    wanted = {kind: value for kind, value in labels.items() if value is not None}
    boards = fit_slice(arena, wanted) if wanted else current_boards(arena)
    for kind, value in wanted.items():
        click.echo(f"Note: {slice_notice(kind, value)}", err=True)
    board, is_voting = boards.chosen(style=not no_style), arena.is_voting_to_choose
    print_board(board, output_format, style_wanted=not no_style, is_voting=is_voting)


@click.command()
@click.argument("arena_name", metavar="[ARENA]", required=False)
@click.option("--models", type=click.IntRange(2, 1000), help="Without an arena: how many compete.")
@click.option("--prompts", type=click.IntRange(1, 1_000_000), help="Without an arena: how many.")
@click.option(
    "--words", type=click.IntRange(1, 100_000), help="Without an arena: of a typical answer."
)
@tolerance_option
def plan(arena_name: str | None, **sizes: int | None) -> None:
    """Estimate the votes, and the people's time, that a safe choice takes."""
    given = {name: size for name, size in sizes.items() if size is not None}
    if arena_name is None:
        from ratings.effort.estimates import effort_from_sizes

        if not {"models", "prompts"} <= given.keys():
            raise UserError("Name an arena, or give --models and --prompts.")
        click.echo(" ".join(effort_from_sizes(**given).summary))
        return
    if given:
        raise UserError(f"An arena has its own settings, so leave out --{next(iter(given))}.")
    open_installation()
    from arena.contests.lifecycle import named_arena
    from ratings.effort.progress import effort_of
    from ratings.refit.refitting import current_boards

    arena = named_arena(arena_name)
    if not (effort := effort_of(arena, current_boards(arena).controlled)):
        raise UserError("This arena needs two models and a prompt before there is a plan.")
    click.echo(" ".join(effort.summary))


@click.command()
@click.argument("arena_name", metavar="ARENA")
@output_option
def report(arena_name: str, output: Path) -> None:
    """Write an arena's report as one HTML file."""
    open_installation()
    from arena.contests.lifecycle import named_arena
    from ratings.analyses.registry import FINDING_TYPES
    from ratings.analyses.running import current_findings
    from ratings.report.contents import report_file

    arena = named_arena(arena_name)
    for each in filter(None, [arena.previous, arena]):
        current_findings(each, *FINDING_TYPES)
    with writing(output) as stream:
        stream.write(report_file(arena))
    click.echo(f"Wrote the report to {output}.", err=True)


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@no_style_option
@click.option(
    "--resample",
    type=click.Choice(["prompts", "votes"]),
    default="prompts",
    show_default=True,
    help="Resampling votes gives the narrower intervals of public boards, for comparison.",
)
@tolerance_option
@reading_options
@format_option
def rate(
    path: Path, no_style: bool, resample: str, tolerance: int | None, output_format: str, **how: Any
) -> None:
    """Rate a file of votes or pair counts. It needs no database."""
    from arena.files.errors import describe_bad_rows
    from arena.files.reading import read_path
    from arena.files.similar_names import similar_names
    from arena.files.spellings import Spellings
    from ratings.leaderboard.from_file import rate_rows
    from ratings.leaderboard.printing import print_board
    from ratings.stats import NotConverged
    from ratings.stats.choice import DEFAULT_TOLERANCE

    reading = read_path(path, **how)
    if not reading.votes:
        raise UserError(
            f"{reading.name} holds {reading.kind}, not votes. "
            "Votes have the columns model_a, model_b and winner."
        )
    votes = Spellings().unify(reading.votes)
    rows = [row for row in votes if not row.llm_judge]
    notes = [*reading.notes, *describe_bad_rows(reading.name, reading.bad_rows)]
    if not rows:
        rows = votes
        notes.append("These are the verdicts of LLM judges, not people's votes.")
    elif left_out := len(votes) - len(rows):
        notes.append(f"Left out {counted(left_out, 'LLM verdict')}: they never mix with votes.")
    models = dict.fromkeys(name for row in rows for name in (row.model_a, row.model_b))
    for one, other in similar_names(models)[:10]:
        notes.append(f'"{one}" and "{other}" are rated apart. If they are one, spell them alike.')
    for note in notes:
        click.echo(f"Note: {note}", err=True)
    try:
        board = rate_rows(
            rows,
            style=not no_style,
            by_prompt=resample == "prompts",
            tolerance=tolerance or DEFAULT_TOLERANCE,
        )
    except NotConverged as error:
        raise UserError(f"The ratings could not be fitted. {error}") from error
    print_board(board, output_format, style_wanted=not no_style)


@click.command()
@click.argument("arena_name", metavar="ARENA")
@click.option(
    "--what", required=True,
    type=click.Choice(
        ["prompts", "answers", "votes", "pairs", "training-pairs", "leaderboard", "scores",
         "perplexity", "compute"]
    ),
    help="pairs has a chosen and a rejected answer for each vote, and training-pairs one row for "
    "each pair of answers, by majority.",
)  # fmt: skip
@output_option
@click.option("--name-voters", is_flag=True, help="Instead of pseudonyms.")
def export(arena_name: str, what: str, output: Path, name_voters: bool) -> None:
    """Write an arena's data to a .csv or .jsonl file, or with its attachments to a .zip."""
    from arena.files.exporting import export_format, is_zip_name

    file_format = export_format(output.name)
    open_installation()
    from arena.contests.lifecycle import named_arena
    from ratings.exports.files import WITH_FILES, export_file, export_zip
    from ratings.refit.refitting import current_boards

    arena = named_arena(arena_name)
    if what == "leaderboard":
        current_boards(arena)
    notes: list[str] = []
    if is_zip_name(output.name):
        pieces = export_zip(arena, what, file_format, name_voters=name_voters, tell=notes.append)
        with replacing(output) as draft, draft.open("wb") as archive:
            archive.writelines(pieces)
    else:
        lines = export_file(arena, what, file_format, name_voters=name_voters, tell=notes.append)
        with writing(output) as stream:
            stream.writelines(lines)
    click.echo("\n".join([f"Wrote the {what} to {output}.", *notes]), err=True)
    if what in WITH_FILES and not is_zip_name(output.name) and arena.attachments.exists():
        click.echo("Attached files are only named in it. Export to a .zip to get them.", err=True)


@click.command()
@click.argument("arena_name", metavar="ARENA")
@format_option
def judges(arena_name: str, output_format: str) -> None:
    """Print the report cards of an arena's LLM judges."""
    open_installation()
    from arena.contests.lifecycle import named_arena
    from ratings.analyses.running import current_findings
    from ratings.judges.analysis import ANALYSIS
    from ratings.judges.printing import print_judges

    print_judges(current_findings(named_arena(arena_name), *ANALYSIS.stores), output_format)
