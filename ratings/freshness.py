"""Whether the page's board is current. A poll that finds no change reads only this."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from arena.contests.models import Arena
from arena.prepared import prepared
from ratings.models import Snapshot, Upkeep

BEHIND_AFTER = timedelta(seconds=15)


@dataclass(frozen=True)
class Freshness:
    snapshot_id: int | None
    studied_revision: int | None
    arena_state: str
    is_behind: bool
    error: str

    @property
    def stamp(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


def freshness(arena: Arena) -> Freshness:
    waited = timezone.now() - arena.stale_since if arena.stale_since else timedelta()
    upkeep = {chore: (revision, error) for chore, revision, error in _upkeep(arena.pk)}
    error = upkeep["refit"][1] if "refit" in upkeep else ""
    return Freshness(
        snapshot_id=next((pk for (pk,) in _last_snapshot(arena.pk)), None),
        studied_revision=upkeep["study"][0] if "study" in upkeep else None,
        arena_state=arena.state,
        is_behind=waited > BEHIND_AFTER and not error,  # a failed fit is not the worker's delay
        error=error,
    )


@prepared
def _upkeep(arena_id: int) -> QuerySet[Upkeep, Any]:
    return Upkeep.objects.filter(arena=arena_id).values_list("chore", "revision", "error")


@prepared
def _last_snapshot(arena_id: int) -> QuerySet[Snapshot, Any]:
    return Snapshot.objects.filter(arena=arena_id).order_by("-pk").values_list("pk")[:1]
