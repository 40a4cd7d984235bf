"""Sending the timed tasks of `CELERY_BEAT_SCHEDULE`, each only when a look finds work for it.

A message costs a write and wakes a worker, and a look is a read. It need not be exact, since
the task looks again, but one that stays true with nothing to do keeps the job worker running.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from django.db import connection

from arena.celery import app

logger = logging.getLogger(__name__)

Look = Callable[[], bool]
Work = Callable[[], None]

_looks: dict[Work, tuple[Look, float]] = {}


def only_if(look: Look, *, or_after_seconds: float = float("inf")) -> Callable[[Work], Work]:
    """Goes below `@app.task`. A timed task without it is sent at every tick."""

    def register(work: Work) -> Work:
        _looks[work] = look, or_after_seconds
        return work

    return register


@dataclass
class Timer:
    task: str
    seconds: float
    options: dict[str, Any]
    due_at: float
    sent_at: float = float("-inf")
    is_failing: bool = False

    def has_work(self, now: float) -> bool:
        look, or_after = _looks.get(app.tasks[self.task].run, (lambda: True, 0))
        return now - self.sent_at >= or_after or look()

    def tick(self, now: float) -> None:
        self.due_at = now + self.seconds
        try:
            if self.has_work(now):
                app.send_task(self.task, ignore_result=True, **self.options)
                self.sent_at = now
        except Exception:
            if not self.is_failing:  # An outage would fill the log.
                logger.exception("Could not schedule %s. Trying again until it works.", self.task)
            self.is_failing = True
            connection.close()
        else:
            self.is_failing = False


def timers(now: float) -> list[Timer]:
    app.loader.import_default_modules()
    return [
        Timer(each["task"], each["schedule"], each["options"], due_at=now + each["schedule"])
        for each in app.conf.beat_schedule.values()
    ]


def run() -> NoReturn:
    all_timers = timers(time.monotonic())
    while True:
        time.sleep(max(0, min(each.due_at for each in all_timers) - time.monotonic()))
        now = time.monotonic()
        for timer in all_timers:
            if timer.due_at <= now:
                timer.tick(now)
