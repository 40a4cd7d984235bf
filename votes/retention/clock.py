"""Erasing an arena's texts by itself, a set number of days after it closed."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from arena.accounts import audit
from arena.contests.models import Arena
from arena.errors import UserError
from arena.wording import counted
from votes.erasure.starting import erase_texts

MOST_DAYS = 3650
CLOCK_FIELDS = ["state", "closed_at", "erase_after_days", "texts_erased_at"]


class AlreadyPast(UserError):
    """With that many days, the texts would be erased at once."""


def due_at(arena: Arena) -> datetime | None:
    """None while the clock does not run. Opening the arena again stops it, and resets it."""
    if arena.texts_erased_at or not (arena.closed_at and arena.erase_after_days):
        return None
    return arena.closed_at + timedelta(days=arena.erase_after_days)


def is_due(arena: Arena) -> bool:
    moment = due_at(arena)
    return moment is not None and moment <= timezone.now()


@transaction.atomic
def set_days(arena: Arena, days: int | None, *, even_if_past: bool = False) -> None:
    """None keeps the texts until someone erases them."""
    arena.lock()
    arena.refresh_from_db(fields=CLOCK_FIELDS)
    if arena.texts_erased_at:
        raise UserError("This arena's texts have been erased already.")
    if days != arena.erase_after_days:
        if is_due(Arena(closed_at=arena.closed_at, erase_after_days=days)) and not even_if_past:
            raise AlreadyPast(f"It closed more than {counted(days or 0, 'day')} ago.")
        arena.erase_after_days = days
        arena.save(update_fields=["erase_after_days"])
        audit.note(arena, _in_words(days))
    if even_if_past:
        _erase_if_due(arena)


def due_arenas() -> list[Arena]:
    running = Arena.objects.filter(texts_erased_at=None, erase_after_days__isnull=False)
    return list(filter(is_due, running.exclude(closed_at=None)))


def erase_due() -> None:
    for arena in due_arenas():
        _erase_if_due(arena)


@transaction.atomic
def _erase_if_due(arena: Arena) -> None:
    # An admin may have opened it or changed the days since it was read, or another worker begun.
    current = Arena.objects.select_for_update(no_key=True).filter(pk=arena.pk).first()
    if current and is_due(current):
        days = counted(current.erase_after_days or 0, "day")
        erase_texts(current, by_itself=f"They were to be kept for {days} after closing.")


def _in_words(days: int | None) -> str:
    if days:
        return f"Set the texts to be erased {counted(days, 'day')} after closing."
    return "Set the texts to be kept until someone erases them."
