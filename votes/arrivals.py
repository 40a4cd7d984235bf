"""Votes that have just been cast or undone, and that their arena's revision does not count yet.

A vote leaves its arena's row alone, since all voters would have to take turns on it. The vote
carries the news itself, and the next refit takes that in for many votes at once.
"""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, Min
from django.utils import timezone

from arena.contests.models import Arena
from votes.identical import ties
from votes.identical.overlaps import overlaps_in
from votes.models import Vote, VoteQuerySet

# SQLite's voters wait while these are taken in.
VOTES_AT_ONCE = 100

# An undone vote keeps the time of its casting, so undoing notes its own in `Arena.stale_since`.
NEWLY_CAST_SQL = f"""
    SELECT 1 FROM votes_vote
    WHERE revision = {Vote.JUST_ARRIVED} AND status <> '{Vote.Status.RETRACTED}'
"""


def just_arrived() -> VoteQuerySet:
    return Vote.objects.filter(revision=Vote.JUST_ARRIVED)


def waiting_since() -> dict[int, datetime]:
    """By arena id: when the oldest vote was cast that has been neither taken in nor undone."""
    newly_cast = just_arrived().exclude(status=Vote.Status.RETRACTED)
    return dict(newly_cast.values_list("arena").annotate(since=Min("cast_at")))


def is_up_to_date(arena: Arena, revision: int) -> bool:
    """Whether what was worked out at this revision still has every vote and edit."""
    # One statement, or votes could be taken in between a look at each.
    waiting = Exists(just_arrived().filter(arena=arena))
    return Arena.objects.filter(~waiting, pk=arena.pk, revision__lte=revision).exists()


def take_in(arena_id: int) -> None:
    """Each vote moves the arena on by one revision, and brings its automatic ties."""
    while votes := _first_arrivals(arena_id):
        arena = Arena.objects.filter(pk=arena_id).first()
        if arena:
            ties.may_bring_ties(votes, overlaps_in(arena))  # now, so that no voter waits for it
            _take_in_some(arena_id, up_to=votes[-1].pk)
        if len(votes) < VOTES_AT_ONCE:
            return


def _first_arrivals(arena_id: int) -> list[Vote]:
    return list(just_arrived().filter(arena=arena_id).order_by("pk")[:VOTES_AT_ONCE])


@transaction.atomic
def _take_in_some(arena_id: int, up_to: int) -> None:
    row = Arena.objects.filter(pk=arena_id)
    # Only the row: admins and undoing wait for this, and voters need not.
    arena = row.select_for_update(no_key=True).first()
    votes = [vote for vote in _first_arrivals(arena_id) if vote.pk <= up_to]
    if not (arena and votes):
        return
    revision, overlaps = arena.revision + len(votes), overlaps_in(arena)
    for vote in ties.may_bring_ties(votes, overlaps):
        Vote.objects.filter(pk=vote.pk).update(revision=revision)
        ties.add_ties(vote, overlaps, revision)
    just_arrived().filter(pk__in=[vote.pk for vote in votes]).update(revision=revision)
    row.update(revision=revision, stale_since=arena.stale_since or timezone.now())
