"""Working a result out again whenever its arena has changed, by one worker at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, Expression, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now
from django.utils import timezone

from arena.contests.models import Arena
from arena.errors import UserError
from arena.jobs.leases import leased, unleased
from arena.jobs.running import OUTAGES
from arena.operations.logs import log_error
from ratings.models import Refresh
from ratings.refit import budget
from ratings.stats import NotConverged
from votes import arrivals

RETRY_AFTER = timedelta(minutes=1)


class Outcome(NamedTuple):
    error: str = ""
    retry_after: timedelta | None = None


class Unfinished(Exception):
    """Raised by work that has stopped part of the way, and wants another turn."""

    def __init__(self, wait: timedelta = timedelta(0)) -> None:
        self.wait = wait


@dataclass(frozen=True, kw_only=True)
class Refresher:
    kind: Refresh.Kind
    version: str
    """When this changes, as in an upgrade, every arena is due."""
    work: Callable[[Arena], object]
    """The arena's revision is read before the work, so a change meanwhile leaves it due."""
    follows: str | Expression = "revision"
    """The arena's field that counts changes. An arena that lacks it is never due."""
    if_unsettled: str = (
        "The ratings could not be fitted to the latest votes: the fit did not settle."
    )
    rest: float = 0
    """After each run, workers wait this many times as long as it took."""
    allowance: budget.Allowance = budget.OTHER_RESULTS
    """What a worker's runs are paid from, unless someone is waiting for the result."""
    is_unseen: bool = False
    """No page waits for its result, so it always takes its turn."""

    def has_work(self) -> bool:
        """For the scheduler: whether `run_where_due` would find any."""
        return self._may_be_due.exists() and self._next_turn(had_one=[]) is not None

    def run_where_due(self) -> None:
        """For a timer: a burst of votes is one run, and a lost message costs one tick."""
        had_one: list[int] = []
        while turn := self._next_turn(had_one):
            arena_id, allowance = turn
            had_one.append(arena_id)
            with allowance.paying():
                self._run_if_due(arena_id)

    def catch_up(self, arena: Arena) -> None:
        """For commands: do it here, or wait for the worker that is doing it."""
        while not self._run_if_due(arena.pk):
            time.sleep(0.1)
        if error := refresh_error(arena, self.kind):
            raise UserError(error)

    def is_behind(self, arena: Arena) -> bool:
        return self._due().filter(pk=arena.pk).exists()

    def _own_row(self) -> QuerySet[Refresh]:
        return Refresh.objects.filter(arena=OuterRef("pk"), kind=self.kind)

    @property
    def _follows_votes(self) -> bool:
        return self.follows == "revision"

    def _due(self, now: datetime | Now | None = None) -> QuerySet[Arena]:
        current = self._own_row().filter(
            Q(retry_at=None) | Q(retry_at__gt=now or timezone.now()),
            revision=OuterRef("wanted_revision"),
            version=self.version,
        )
        is_due = ~Q(Exists(current))
        if self._follows_votes:
            is_due |= Q(Exists(arrivals.just_arrived().filter(arena=OuterRef("pk"))))
        arenas = Arena.objects.exclude(slug__startswith=Arena.BEING_ERASED)
        follows = F(self.follows) if isinstance(self.follows, str) else self.follows
        arenas = arenas.annotate(wanted_revision=follows)
        return arenas.filter(is_due, wanted_revision__isnull=False)

    @cached_property
    def _may_be_due(self) -> QuerySet[Arena]:
        """Built once, which is most of the cost of a look that finds nothing."""
        return self._due(Now())

    def _next_turn(self, had_one: list[int]) -> tuple[int, budget.Allowance] | None:
        """Awaited results come first, and then the arena whose last turn is longest ago."""
        busy = self._own_row().filter(~unleased() | Q(rests_until__gt=timezone.now()))
        last_turn = Subquery(self._own_row().values("rests_until"))
        waiting = self._due().exclude(Exists(busy)).exclude(pk__in=had_one)
        waiting = waiting.order_by(last_turn.asc(nulls_first=True), "pk")
        for allowance, arenas in [
            (budget.AWAITED, waiting.filter(self._is_awaited())),
            (self.allowance, waiting),
        ]:
            if allowance.has_time_left() and (first := arenas.values_list("pk").first()):
                return first[0], allowance
        return None

    def _is_awaited(self) -> Q:
        """A first result, a last one, or one after an edit: anything but keeping up with votes."""
        if self.is_unseen:
            return Q(pk__in=[])
        if not self._follows_votes:
            return Q()
        has_every_edit = self._own_row().filter(revision__gte=OuterRef("edited_revision"))
        return ~Q(Exists(has_every_edit)) | ~Q(state=Arena.State.OPEN)

    def _run_if_due(self, arena_id: int) -> bool:
        """False if someone else is at it right now."""
        if self._follows_votes:
            arrivals.take_in(arena_id)
        refresh, _ = Refresh.objects.get_or_create(arena_id=arena_id, kind=self.kind)
        row = Refresh.objects.filter(pk=refresh.pk)
        with leased(row) as holder:
            if holder and (arena := self._due().filter(pk=arena_id).first()):
                started = timezone.now()
                outcome = self._attempt(arena)
                ended = timezone.now()
                row.update(
                    revision=arena.wanted_revision,  # type: ignore[attr-defined]
                    version=self.version,
                    error=outcome.error,
                    retry_at=None if outcome.retry_after is None else ended + outcome.retry_after,
                    rests_until=ended + (ended - started) * self.rest,
                )
        return holder is not None

    def _attempt(self, arena: Arena) -> Outcome:
        """A failure is recorded for the page, which goes on showing the last good result."""
        try:
            self.work(arena)
        except OUTAGES:
            raise  # The work is not at fault, and the next tick tries again.
        except Unfinished as unfinished:
            return Outcome(retry_after=unfinished.wait)
        except NotConverged:
            return Outcome(self.if_unsettled)  # The same data would fail in the same way.
        except Exception:
            where_to_look = log_error(f"Refreshing the {self.kind} of arena {arena.pk}")
            error = f"The figures could not be updated. {where_to_look}"
            return Outcome(error, RETRY_AFTER)
        return Outcome()


def refresh_error(arena: Arena, kind: Refresh.Kind) -> str:
    return arena.refreshes.filter(kind=kind).values_list("error", flat=True).first() or ""


def work_out_again(arena: Arena, kind: Refresh.Kind) -> None:
    """For a reader that found a result which it cannot read. A failed run keeps its own pace."""
    thought_current = arena.refreshes.filter(kind=kind, error="").exclude(version="")
    if thought_current.exists():  # On SQLite, even an UPDATE of nothing holds up votes.
        thought_current.update(version="")
