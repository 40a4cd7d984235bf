"""The loaded votes of the arenas in which people are voting, kept by a worker between refits."""

import threading
import time
from datetime import datetime
from typing import NamedTuple

from arena.contests.models import Arena
from arena.jobs.models import Job
from ratings.models import Snapshot
from ratings.refit.following import Followed

# Over all arenas: a little more than two million votes.
MOST_BYTES = 256 * 2**20
IDLE_SECONDS = 180

# These change rows step by step, and revise the arena only as they start and end.
_IN_STEPS = (Job.Kind.UNDO, Job.Kind.ERASURE)


class _Kept(NamedTuple):
    followed: Followed
    snapshot: tuple[int, datetime]
    """The one fitted to them. A database without it, such as a restored one, has other votes."""
    until: float


class Keeper:
    def __init__(self) -> None:
        self._kept: dict[int, _Kept] = {}  # by the arena's id, the longest unused first
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def load(self, arena: Arena) -> tuple[Followed, bool]:
        """The arena's votes, and whether they may be kept. A refit that fails leaves none."""
        self._drop_outdated()
        with self._lock:
            kept = self._kept.pop(arena.pk, None)
        if kept and (followed := kept.followed.brought_up_to(arena)):
            return followed, arena.is_open
        del kept  # or both would be in memory at once
        changing = arena.jobs.filter(kind__in=_IN_STEPS, state__in=Job.UNFINISHED)
        may_keep = arena.is_open and not changing.exists()
        return Followed.afresh(arena), may_keep

    def keep(self, followed: Followed, snapshot: Snapshot) -> None:
        if followed.size > MOST_BYTES:
            return
        kept = _Kept(followed, (snapshot.pk, snapshot.created_at), time.monotonic() + IDLE_SECONDS)
        with self._lock:
            self._kept[snapshot.arena_id] = kept
            while sum(each.followed.size for each in self._kept.values()) > MOST_BYTES:
                del self._kept[next(iter(self._kept))]
            self._set_timer()

    def arena_ids(self) -> list[int]:
        with self._lock:
            return list(self._kept)

    def _drop_outdated(self) -> None:
        """Those of arenas that have been edited, erased or restored since."""
        with self._lock:
            looked_at = dict(self._kept)
        snapshots = Snapshot.objects.filter(pk__in=[it.snapshot[0] for it in looked_at.values()])
        current = set(snapshots.values_list("pk", "created_at", "arena__edited_revision"))
        with self._lock:
            for pk, kept in looked_at.items():
                as_kept = (*kept.snapshot, kept.followed.edited_revision)
                if as_kept not in current and self._kept.get(pk) is kept:
                    del self._kept[pk]

    def _set_timer(self) -> None:
        """Call it with the lock held. An idle worker runs no refit that could clear up."""
        if self._kept and not self._timer:
            first = next(iter(self._kept.values()))
            self._timer = threading.Timer(first.until - time.monotonic(), self._drop_unused)
            self._timer.daemon = True
            self._timer.start()

    def _drop_unused(self) -> None:
        with self._lock:
            now = time.monotonic()
            self._kept = {pk: each for pk, each in self._kept.items() if each.until > now}
            self._timer = None
            self._set_timer()


KEEPER = Keeper()
