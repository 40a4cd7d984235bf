import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.errors import UserError
from arena.runtime.options import ENCODING_HELP, skip_option
from arena.runtime.startup import open_installation
from arena.tuning.recipe import Recipe
from arena.wording import listed

if TYPE_CHECKING:
    from arena.files.examples import ExampleFile
    from arena.tuning.prompts import ArenaPrompts
    from arena.tuning.running import Tuning

USUAL = Recipe()


def _rates(
    context: click.Context, option: click.Parameter, rates: tuple[float, ...]
) -> tuple[float, ...]:
    if any(map(math.isnan, rates)):
        raise click.BadParameter("Give a number, such as 1e-4.")
    return tuple(sorted(set(rates)))


@click.command()
@click.argument("path", metavar="EXAMPLES", type=click.Path(path_type=Path))
@click.argument("models", metavar="MODEL...", nargs=-1)
@click.option(
    "-o", "--output", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path),
    help="Where the adapters and results go.",
)  # fmt: skip
@click.option(
    "--arena", "arena_name", metavar="ARENA",
    help="Answer this arena's prompts before and after, and store the answers and scores in it.",
)  # fmt: skip
@click.option(
    "--prompts", "prompts_path", metavar="FILE", type=click.Path(path_type=Path),
    help="On another machine: answer the prompts that `arena export` wrote.",
)  # fmt: skip
@click.option(
    "--learning-rate", "learning_rates", metavar="RATE", multiple=True, callback=_rates,
    type=click.FloatRange(0, 1, min_open=True), default=USUAL.learning_rates, show_default=True,
    help="Give it once for each rate to try.",
)  # fmt: skip
@click.option(
    "--epochs", metavar="N", type=click.IntRange(1, 1000), default=USUAL.epochs, show_default=True,
    help="At each rate. The best on the validation set is kept.",
)  # fmt: skip
@click.option(
    "--max-tokens", metavar="N", type=click.IntRange(1, 100_000), default=USUAL.max_tokens,
    show_default=True, help="Of an answer to one of the arena's prompts.",
)  # fmt: skip
@click.option(
    "--map", "maps", metavar="OURS=THEIRS", multiple=True,
    help="Say which column is which, as in prompt=Question,answer=Intent.",
)  # fmt: skip
@click.option("--encoding", metavar="NAME", default="", help=ENCODING_HELP)
@skip_option
@click.option(
    "--dry-run", is_flag=True, help="Check and split the examples, find any models, and stop."
)
def tune(
    path: Path,
    models: tuple[str, ...],
    *,
    output: Path | None,
    arena_name: str | None,
    prompts_path: Path | None,
    maps: tuple[str, ...],
    encoding: str,
    skip_bad_rows: bool,
    dry_run: bool,
    **settings: Any,
) -> None:
    """Fine-tune open models alike, and compare them before and after.

    EXAMPLES has prompt and answer columns, or chat messages. A split column may say train,
    validation or test. A set that it lacks is a tenth of the examples, up to 1,000, with
    duplicates and each family kept together. A MODEL is a name on Hugging Face, or a folder.

    To resume after an interruption, or to add a model, run the command again.
    """
    from arena.tuning.folder import Run, open_folder, stored_run
    from arena.tuning.preparing import name_models, own_prompts, prepare, short_name, unlearnt
    from arena.tuning.running import Field, Tuning

    if not (dry_run or (models and output)):
        raise click.UsageError("Name the models to tune, and a folder with --output.")
    if arena_name and prompts_path:
        raise click.UsageError("Give --arena or --prompts, and not both.")
    file, prompts = _examples(path, maps, encoding), _prompts(arena_name, prompts_path)
    field = Field(name_models(models))
    if field.candidates or not models:
        own = own_prompts(file, prompts, stored_run(output) if output else None)
        sets = prepare(file, prompts, own, field.candidates, skip_bad_rows)
        run = Run(
            task=short_name(path.stem),
            recipe=Recipe(**settings),
            examples=sets.digest,
            own_prompts=sorted(own.values()),
        )
        click.echo(f"This is run {run.code}.", err=True)
        if output and not dry_run:
            with open_folder(output, run) as folder:
                _finish(Tuning(field, folder, sets, unlearnt(prompts, sets)), arena_name)
    if field.failures:
        raise UserError(f"{listed(list(field.failures))} failed, for the reason given above.")


def _examples(path: Path, maps: tuple[str, ...], encoding: str) -> "ExampleFile":
    from arena.files.choices import parse_choices
    from arena.files.examples import read_examples

    return read_examples(path, parse_choices([path.name], maps, [encoding], ())[path.name])


def _prompts(arena_name: str | None, path: Path | None) -> "ArenaPrompts":
    from arena.tuning.prompts import ArenaPrompts, read_prompts

    if not arena_name:
        return read_prompts(path) if path else ArenaPrompts()
    open_installation()
    from votes.tuning.arenas import prompts_of

    return prompts_of(arena_name)


def _finish(tuning: "Tuning", arena_name: str | None) -> None:
    from arena.tuning.results import print_results, tell_of_missing_answers

    folder = tuning.folder
    try:
        tuning.run()
    except KeyboardInterrupt:
        raise UserError("Stopped. Run the same command again to resume.") from None
    if not (records := tuning.tested()):
        return
    print_results(records, tuning.sets)
    tell_of_missing_answers(records, tuning.prompts)
    click.echo(f"The adapters are in {folder.path / 'models'}.", err=True)
    if not arena_name:
        click.echo(f"To store the results: arena import ARENA {folder.results}", err=True)
        return
    from votes.tuning.arenas import prompts_of, store

    # A prompt that was erased or edited in the meantime must not come back with its answers.
    store(arena_name, tuning.write_results(prompts_of(arena_name)))
