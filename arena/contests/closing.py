"""Ending an arena's voting, at an admin's word or at its closing date."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts import audit
from arena.contests.models import Arena
from arena.groups.rolls import take_roll


def end_voting(arena: Arena, at: datetime, **only_if: object) -> bool:
    """In a transaction. False if someone else has ended it first."""
    still_open = Arena.objects.filter(pk=arena.pk, state=Arena.State.OPEN, **only_if)
    if not still_open.update(state=Arena.State.CLOSED, closed_at=at):
        return False
    arena.lock()  # Votes that are being stored come before the closing, and no later one does.
    take_roll(arena)
    return True


def close_if_due(arena: Arena) -> None:
    """Whoever first finds that the time has come closes it, so no page waits for a worker."""
    if not (arena.closes_at and arena.is_open and arena.is_past_closing_date):
        return
    with transaction.atomic():
        if end_voting(arena, arena.closes_at, closes_at=arena.closes_at):
            audit.note_automatic(arena, "Closed voting, as its closing date had come.")
    arena.refresh_from_db(fields=["state", "closed_at", "closes_at", "revision", "stale_since"])


def due_to_close() -> QuerySet[Arena]:
    return Arena.objects.filter(state=Arena.State.OPEN, closes_at__lte=timezone.now())


def close_due_arenas() -> None:
    for arena in due_to_close():
        close_if_due(arena)
