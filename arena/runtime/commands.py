from collections.abc import Iterator

import click

from arena.errors import UserError
from arena.runtime.startup import check_redis, load_django, open_shared_installation

port_option = click.option(
    "--port", default=8000, type=click.IntRange(1, 65535), help="Port to listen on (8000)."
)
host_option = click.option(
    "--host", default="127.0.0.1", help="Address to listen on (this machine only)."
)
processes_option = click.option(
    "--processes", default=1, type=click.IntRange(1, 64), help="Web server processes (1)."
)


def _greeting(url: str) -> Iterator[str]:
    from django.conf import settings
    from django.db import connection

    from arena.accounts.links import first_admin_path

    if connection.vendor == "sqlite":
        yield f"Its data is in {settings.ARENA_DATA_DIR}"
    if path := first_admin_path():
        yield f"\nCreate the first admin with this link. It works once.\n  {url}{path}"


@click.command()
@port_option
@host_option
@processes_option
def serve(port: int, host: str, processes: int) -> None:
    """Start the site, with its workers and scheduler."""
    check_redis()
    open_shared_installation()
    from arena.runtime import serving

    serving.run_site(host, port, _greeting, processes, serving.workers(with_scheduler=True))


@click.command()
@port_option
@host_option
@processes_option
def web(port: int, host: str, processes: int) -> None:
    """Start the web server alone."""
    open_shared_installation()
    try:
        check_redis()
    except UserError as error:  # People can vote without Redis.
        click.echo(f"Warning: {error}", err=True)
    from arena.runtime import serving

    serving.run_site(host, port, _greeting, processes, [])


@click.command()
def worker() -> None:
    """Start the workers alone."""
    check_redis()
    open_shared_installation()
    from arena.runtime import serving

    serving.run_parts("The workers are running.", serving.workers(with_scheduler=False))


@click.command()
def beat() -> None:
    """Start the scheduler alone."""
    check_redis()
    open_shared_installation()
    from arena.runtime import serving

    serving.run_parts("The scheduler is running.", [serving.SCHEDULER])


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands, such as check --deploy."""
    from django.core.management import execute_from_command_line

    load_django()
    execute_from_command_line(["arena manage", *arguments])
