"""The `arena` command. Each subcommand loads only when called, so `rate` needs no database."""

import io
import os
import pkgutil
import sys
from typing import Any

import click

from arena.errors import UserError

COMMANDS = {
    "serve": "arena.runtime.commands:serve",
    "demo": "votes.demo.commands:demo",
    "import": "votes.importing.commands:import_files",
    "add-model": "arena.generation.commands:add_model",
    "check-endpoint": "arena.generation.checkup.commands:check_endpoint",
    "generate": "arena.generation.commands:generate",
    "tune": "votes.tuning.commands:tune",
    "plan": "ratings.commands:plan",
    "leaderboard": "ratings.commands:leaderboard",
    "report": "ratings.commands:report",
    "rate": "ratings.commands:rate",
    "export": "ratings.commands:export",
    "erase": "votes.erasure.commands:erase",
    "add-judge": "votes.judges.commands:add_judge",
    "run-judges": "votes.judges.commands:run_judges",
    "judges": "ratings.commands:judges",
    "gate": "ratings.gate.commands:gate",
    "benchmarks": "ratings.benchmarks.commands:benchmarks",
    "web": "arena.runtime.commands:web",
    "worker": "arena.runtime.commands:worker",
    "beat": "arena.runtime.commands:beat",
    "doctor": "arena.operations.commands:doctor",
    "backup": "arena.operations.commands:backup",
    "restore": "arena.operations.commands:restore",
    "password-link": "arena.accounts.commands:password_link",
    "manage": "arena.runtime.commands:manage",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="blind-arena")
def main() -> None:
    """Find out which language model is best at your own work, by blind votes."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a model's name may not fit the locale's
    # The matrices are small, and on a busy machine numpy's threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
