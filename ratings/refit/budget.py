"""One budget of processor time for all background figuring, in however many arenas and workers.

It is split into allowances, so that a long analysis never holds up a board, and busy boards
never starve the analyses. Each is a token bucket, kept in the database as the time at which
all that it has spent will have been earned back. What a quiet spell has saved up may be spent
at once, and a run that overdraws is finished, and paid for by a longer wait for the next.

What counts is the time of the worker's own thread, which leaves out a PostgreSQL server's.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from time import thread_time

from django.db.models import F, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from ratings.models import Spending


@dataclass(frozen=True)
class Allowance:
    name: str
    share: float
    """Of one core."""
    saves_up: float
    """At most this many seconds of processor time."""

    def has_time_left(self) -> bool:
        return not self._owes_more_than(self.saves_up)

    def is_in_use(self) -> bool:
        """Whether a worker has drawn on it lately, so that whatever waits is waiting its turn."""
        return self._owes_more_than(0)

    @contextmanager
    def paying(self) -> Iterator[None]:
        started = thread_time()
        yield
        self.spend(thread_time() - started)

    def spend(self, seconds: float) -> None:
        start = Greatest(F("earned_back_at"), Value(timezone.now()))
        row = Spending.objects.filter(name=self.name)
        while not row.update(earned_back_at=start + self._time_to_earn(seconds)):
            Spending.objects.get_or_create(name=self.name)

    def _owes_more_than(self, seconds: float) -> bool:
        limit = timezone.now() + self._time_to_earn(seconds)
        return Spending.objects.filter(name=self.name, earned_back_at__gt=limit).exists()

    def _time_to_earn(self, seconds: float) -> timedelta:
        return timedelta(seconds=seconds / self.share)


# Enough for a lone arena of 100,000 votes to be refitted after each vote, at one a second.
BOARDS = Allowance("boards", share=0.15, saves_up=2)
# The analyses, and whatever else follows the boards.
OTHER_RESULTS = Allowance("other results", share=0.05, saves_up=2)
# For what someone is waiting to see, as after an import or closing. It is seldom needed.
AWAITED = Allowance("awaited", share=0.02, saves_up=20)
