"""SQLite's one write lock, when a process that has stopped still holds it."""

import threading
import time
from collections.abc import Callable

from django.core.exceptions import MiddlewareNotUsed
from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponse

from arena.operations import scrubbing
from arena.operations.rewriting_sqlite import waiting_at_most

# Longer than any transaction of ours, apart from the rewriting of a very large database.
WAIT_MILLISECONDS = 5000
# For a lock that was found stuck a moment ago.
SHORT_WAIT_MILLISECONDS, REMEMBERED_SECONDS = 10, 5
# Half of a web process's threads.
MOST_WAITING = 4

Handler = Callable[[HttpRequest], HttpResponse]

_stuck_at = float("-inf")


def is_stuck() -> bool:
    """It may wait a few seconds. A scrub does not count, since votes are stored after it."""
    global _stuck_at
    was_stuck = time.monotonic() < _stuck_at + REMEMBERED_SECONDS
    is_held = _stays_held(SHORT_WAIT_MILLISECONDS if was_stuck else WAIT_MILLISECONDS)
    is_so = is_held and not scrubbing.is_under_way()
    _stuck_at = time.monotonic() if is_so else float("-inf")
    return is_so


def _stays_held(milliseconds: int) -> bool:
    if connection.in_atomic_block:  # then the lock is ours
        return False
    with waiting_at_most(milliseconds), connection.cursor() as cursor:
        try:
            cursor.execute("BEGIN IMMEDIATE")
            cursor.execute("ROLLBACK")
        except OperationalError:
            return True
    return False


def keep_threads_free(get_response: Handler) -> Handler:
    """Votes wait minutes for the lock, and would leave no thread to tell the admin why.

    So only a few requests wait for one that is stuck. The others can read, and fail if they write.
    """
    if connection.vendor != "sqlite":
        raise MiddlewareNotUsed
    places = threading.Semaphore(MOST_WAITING)

    def middleware(request: HttpRequest) -> HttpResponse:
        if places.acquire(blocking=False):
            try:
                return get_response(request)
            finally:
                places.release()
        if not is_stuck():
            return get_response(request)
        with waiting_at_most(SHORT_WAIT_MILLISECONDS):
            return get_response(request)

    return middleware
