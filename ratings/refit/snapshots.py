"""Storing an arena's boards, and reading the latest."""

from dataclasses import dataclass
from datetime import datetime

from arena.contests.models import Arena
from ratings.models import Refresh, Snapshot
from ratings.refit.boards import BOARD_VERSION, Board, Boards
from ratings.refit.fitting import SEED
from ratings.refit.refreshing import work_out_again
from ratings.refit.stored_json import from_stored, to_stored
from ratings.stats.board import METHOD_VERSION


@dataclass(frozen=True)
class Latest:
    boards: Boards
    revision: int
    fitted_at: datetime


def save_snapshot(arena: Arena, boards: Boards) -> Snapshot:
    return arena.snapshots.create(
        revision=arena.revision,
        version=BOARD_VERSION,
        method_version=METHOD_VERSION,
        seed=SEED,
        controlled=to_stored(Board, boards.controlled),
        raw=to_stored(Board, boards.raw),
    )


def latest_snapshot(arena: Arena) -> Latest | None:
    """None until a worker has stored one that this release can read."""
    snapshot = arena.snapshots.order_by("pk").last()
    if snapshot is None:
        return None
    if (snapshot.version, snapshot.method_version) == (BOARD_VERSION, METHOD_VERSION):
        boards = from_stored(Boards, {"controlled": snapshot.controlled, "raw": snapshot.raw})
        if boards:
            return Latest(boards, snapshot.revision, snapshot.created_at)
    work_out_again(arena, Refresh.Kind.REFIT)
    return None
