"""Votes that have just been cast or undone, and that their arena's revision does not count yet.

A vote leaves its arena's row alone, since all voters would have to take turns on it. The vote
carries the news itself, and a worker takes that in for many votes at once.
"""

from datetime import datetime

from django.db import transaction
from django.db.models import F, Min, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from arena.contests.models import Arena
from votes.models import Vote, VoteQuerySet

# SQLite's voters wait while these are taken in.
VOTES_AT_ONCE = 500


def just_arrived() -> VoteQuerySet:
    return Vote.objects.filter(revision=Vote.JUST_ARRIVED)


def waiting_since(arena: Arena) -> datetime | None:
    """When the oldest of its arrivals was cast or undone, if it has any."""
    since: datetime | None = (
        just_arrived().filter(arena=arena).aggregate(since=Min("cast_at"))["since"]
    )
    return since


def take_in_everywhere() -> None:
    for arena_id in set(just_arrived().values_list("arena", flat=True)):
        take_in(arena_id)


def take_in(arena_id: int) -> None:
    """Each vote moves the arena on by one revision."""
    while _take_in_some(arena_id) == VOTES_AT_ONCE:
        pass


@transaction.atomic
def _take_in_some(arena_id: int) -> int:
    row = Arena.objects.filter(pk=arena_id)
    # Only the row: admins and undoing wait for this, and voters need not.
    revision = row.select_for_update(no_key=True).values_list("revision", flat=True).first()
    votes = list(just_arrived().filter(arena=arena_id).order_by("pk")[:VOTES_AT_ONCE])
    if revision is None or not votes:
        return 0
    Vote.objects.filter(pk__in=[each.pk for each in votes]).update(revision=revision + len(votes))
    row.update(
        revision=F("revision") + len(votes),
        stale_since=Coalesce("stale_since", Value(timezone.now())),
    )
    return len(votes)
