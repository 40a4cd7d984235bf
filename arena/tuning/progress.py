"""How far a stage has got, and how long it will take: a bar in a terminal, and lines in a log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

SECONDS_BETWEEN_LOG_LINES = 20


def say(text: str) -> None:
    click.echo(text, err=True)


@contextmanager
def stage(title: str, done: int, total: int, later: float = 0) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes how much is done. `later` is the work on the other models."""
    console, began = Console(stderr=True), monotonic()
    logged_at = None
    columns = [BarColumn(bar_width=15), TextColumn("{task.description}", markup=False)]
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, completed=done, total=total)

        def show(now_done: int) -> None:
            nonlocal logged_at
            pace = (monotonic() - began) / (now_done - done)
            text = f"{title}: {now_done:,} of {total:,}, {_about(pace * (total - now_done))} left"
            if later:
                text += f", then {_about(pace * later)} to train the others"
            bar.update(task, completed=now_done, description=text)
            is_due = logged_at is None or monotonic() - logged_at > SECONDS_BETWEEN_LOG_LINES
            if is_due and now_done < total and not console.is_terminal:
                logged_at = monotonic()
                say(text)

        yield show


def _about(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(seconds, 1):.0f} s"
    minutes = seconds / 60
    return f"about {minutes:.0f} min" if minutes < 90 else f"about {minutes / 60:.1f} h"
