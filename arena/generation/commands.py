from collections.abc import Sequence
from typing import Any

import click
from click.core import ParameterSource

from arena.errors import UserError
from arena.generation.connection_options import connection_from, connection_options
from arena.generation.providers.services import APPLICATION
from arena.generation.providers.types import EFFORTS
from arena.runtime.options import cap_option
from arena.runtime.startup import open_installation
from arena.wording import counted

_FOR_APPLICATIONS = ("body", "answer_path")
_FOR_MODELS = (
    *("model_id", "max_tokens", "temperature", "effort", "extra_fields"),
    *("input_price", "output_price"),
)


@click.command()
@click.argument("arena_name", metavar="ARENA")
@click.argument("name")
@connection_options(applications=True)
@click.option("--model", "model_id", default="", metavar="ID", help="The provider's model id.")
@click.option(
    "--body", default="", metavar="JSON",
    help="What an application is posted, with {{prompt}}, {{messages}} or {{system}}.",
)  # fmt: skip
@click.option(
    "--answer-path", default="", metavar="JMESPATH",
    help="Where the answer is in an application's reply.",
)  # fmt: skip
@click.option("--system-prompt", default="")
@click.option("--max-tokens", default=4096, show_default=True, help="The limit per answer.")
@click.option("--temperature", type=float, help="Sent only if given.")
@click.option("--effort", type=click.Choice(EFFORTS), help="Reasoning effort. Sent only if given.")
@click.option("--extra-fields", metavar="JSON", help="An object that is added to each request.")
@click.option("--input-price", type=float, help="Dollars per million tokens.")
@click.option("--output-price", type=float, help="Dollars per million tokens.")
@click.option("--no-pictures", is_flag=True, help="Leave this model out of prompts with pictures.")
@click.option("--concurrency", type=click.IntRange(min=1), help="Requests at a time to this URL.")
@click.option("--paused", is_flag=True, help="Keep it from staff. `arena gate` still asks it.")
@click.option(
    "--reuse", is_flag=True,
    help="If it is there already with these settings, keep it and its answers.",
)  # fmt: skip
def add_model(
    arena_name: str,
    url: str,
    protocol: str,
    key_env: str | None,
    aws_credentials: bool,
    header_env: Sequence[str],
    no_pictures: bool,
    concurrency: int | None,
    paused: bool,
    reuse: bool,
    **settings: Any,
) -> None:
    """Connect a model or an application to an arena, creating the arena if needed."""
    _require_fitting_options(protocol)
    connection = connection_from(url, protocol, key_env, aws_credentials, header_env)
    open_installation()
    from django.db import transaction

    from arena.contests.lifecycle import create_arena, find_arena
    from arena.generation import reusing
    from arena.generation.connecting import connect_by_name, endpoint_for

    with transaction.atomic():
        existing = find_arena(arena_name)
        arena = existing or create_arena(arena_name)
        endpoint = endpoint_for(connection, concurrency)
        if reuse and (known := reusing.reuse(arena, endpoint, **settings)):
            click.echo(f"{known} is there already, and keeps its answers.", err=True)
            return
        contestant = connect_by_name(
            arena, endpoint=endpoint.name, paused=paused, takes_pictures=not no_pictures, **settings
        )
    where = f'the {"" if existing else "new "}arena "{arena.slug}"'
    next_step = "It is paused." if paused else f"Next: arena generate {arena.slug}"
    click.echo(f"Added {contestant} to {where}. {next_step}", err=True)


def _require_fitting_options(protocol: str) -> None:
    context = click.get_current_context()
    is_application = protocol == APPLICATION
    needed = _FOR_APPLICATIONS if is_application else ("model_id",)
    given = [
        option
        for option in context.command.params
        if context.get_parameter_source(str(option.name)) is not ParameterSource.DEFAULT
    ]
    for option in given:
        if is_application and option.name in _FOR_MODELS:
            raise click.UsageError(
                f"{option.opts[0]} is not for --protocol http. An application is sent only its "
                "--body, and reports no tokens."
            )
        if not is_application and option.name in _FOR_APPLICATIONS:
            raise click.UsageError(f"{option.opts[0]} is only for --protocol http.")
    for option in context.command.params:
        if option.name in needed and option not in given:
            raise click.MissingParameter(ctx=context, param=option)


@click.command()
@click.argument("arena_name", metavar="ARENA")
@cap_option
@click.option("--retry-failed", is_flag=True, help="Also ask again for answers that failed.")
@click.option(
    "--sample", type=click.IntRange(min=1), metavar="N",
    help="Fetch only N prompts, spread over the categories.",
)  # fmt: skip
@click.option("--estimate", "estimate_only", is_flag=True, help="Show the cost and stop.")
def generate(
    arena_name: str, cap: float | None, retry_failed: bool, sample: int | None, estimate_only: bool
) -> None:
    """Fetch every missing answer from the arena's connected models."""
    open_installation()
    from django.utils import timezone

    from arena.contests.contestants import version_warnings
    from arena.contests.lifecycle import named_arena
    from arena.generation import backlog, pictures, planning, runs
    from arena.jobs.terminal import run_in_terminal

    arena = named_arena(arena_name)
    if not planning.connected(arena).exists():
        raise UserError("This arena has no connected model. Add one with `arena add-model`.")
    if not arena.prompts.in_use().exists():
        raise UserError("This arena has no prompts. Add some with `arena import`.")
    job = None if estimate_only else runs.run_to_continue(arena, cap=cap, sample=sample)
    if job:
        estimate = planning.estimate(runs.calls_left(job))
    else:
        estimate = backlog.estimate(arena, timezone.now() if retry_failed else None, sample)
    click.echo(str(estimate) if estimate.answers else "There is nothing new to fetch.", err=True)
    try:
        if estimate.answers and not estimate_only:
            if job:
                click.echo("Continuing the run that was started earlier.", err=True)
            else:
                job = runs.create_run(arena, cap=cap, retry_failed=retry_failed, sample=sample)
            run_in_terminal(job)
    finally:
        for warning in version_warnings(arena):
            click.echo(f"Warning: {warning}", err=True)
        for model, number in pictures.prompts_left_out(arena).items():
            prompts = counted(number, "prompt")
            click.echo(f"{model} takes no pictures, so it is left out of {prompts}.", err=True)
        if failed := planning.open_failures(arena).count():
            click.echo(f"{counted(failed, 'answer')} failed. --retry-failed asks again.", err=True)
