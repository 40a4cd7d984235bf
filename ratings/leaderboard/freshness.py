"""Whether the page's board is current. A poll that finds no change reads only this."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from arena import sql
from arena.contests.models import Arena
from ratings.models import Refresh
from ratings.refit import budget
from votes.arrivals import NEWLY_CAST_SQL

BEHIND_AFTER = timedelta(seconds=15)

_REFRESH = "FROM ratings_refresh WHERE arena_id = %(arena)s AND kind"
_FRESHNESS = f"""
    SELECT
        (SELECT max(id) FROM ratings_snapshot WHERE arena_id = %(arena)s),
        (SELECT rests_until {_REFRESH} = '{Refresh.Kind.ANALYSES}'),
        (SELECT error {_REFRESH} = '{Refresh.Kind.REFIT}'),
        EXISTS ({NEWLY_CAST_SQL} AND arena_id = %(arena)s AND cast_at < %(overdue)s)
"""


@dataclass(frozen=True)
class Freshness:
    snapshot_id: int | None
    analyses_rest_until: str
    """It moves with each of their runs, even one at the same revision."""
    arena_state: str
    is_behind: bool
    error: str
    storage_problem: str = ""
    """Only admins are told."""

    @property
    def stamp(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:12]


def freshness(arena: Arena) -> Freshness:
    overdue = timezone.now() - BEHIND_AFTER
    [row] = sql.rows(_FRESHNESS, arena=arena.pk, overdue=overdue)
    snapshot_id, analyses_rest_until, error, has_overdue_arrivals = row
    has_waited = has_overdue_arrivals or (arena.stale_since and arena.stale_since < overdue)
    # While workers are refitting others, a board is only waiting its turn.
    is_overdue = has_waited and not budget.BOARDS.is_in_use()
    return Freshness(
        snapshot_id=snapshot_id,
        analyses_rest_until=str(analyses_rest_until),
        arena_state=arena.state,
        is_behind=bool(is_overdue) and not error,  # a failed fit is not the worker's delay
        error=error or "",
    )
