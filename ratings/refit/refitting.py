"""Bringing an arena's snapshot and schedule up to date."""

from django.db import transaction
from django.utils import timezone

from arena.contests.models import Arena
from ratings.models import Refresh
from ratings.refit import budget
from ratings.refit.boards import BOARD_VERSION, Boards
from ratings.refit.fitting import fit_arena
from ratings.refit.keeping import KEEPER, Keeper
from ratings.refit.refreshing import Refresher
from ratings.refit.schedules import schedules
from ratings.refit.snapshots import latest_snapshot, save_snapshot
from ratings.refit.thinning import thin_snapshots
from ratings.refit.weighting import weighting_of
from ratings.stats.board import METHOD_VERSION
from votes.scheduling import save_schedule


def refit(arena: Arena, keeper: Keeper | None = None) -> None:
    keeper = keeper or KEEPER
    started = timezone.now()
    followed, may_keep = keeper.load(arena)
    stored = followed.stored
    fitted = fit_arena(stored, weighting_of(stored))
    dealing = schedules(stored, fitted)
    with transaction.atomic():
        snapshot = save_snapshot(arena, fitted.boards)
        save_schedule(arena, *dealing)
        row = Arena.objects.filter(pk=arena.pk)
        row.filter(revision=arena.revision).update(stale_since=None)
        row.filter(stale_since__lt=started).update(stale_since=started)
    if may_keep:
        keeper.keep(followed, snapshot)
    thin_snapshots(arena)  # afterwards, since every vote waits for that transaction


REFIT = Refresher(
    kind=Refresh.Kind.REFIT,
    version=f"board {BOARD_VERSION}, method {METHOD_VERSION}",
    work=refit,
    allowance=budget.BOARDS,
)


def current_boards(arena: Arena) -> Boards:
    """For commands, which refit here if no worker has."""
    latest_snapshot(arena)  # One that cannot be read makes a refit due.
    REFIT.catch_up(arena)
    latest = latest_snapshot(arena)
    assert latest is not None
    return latest.boards
