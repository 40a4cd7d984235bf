"""Whether a vote could be stored now, and if not, why."""

import time

from django.db import Error, connection

from arena.operations import disk, heartbeats, held_lock

# PostgreSQL stops when it has no room for its write-ahead log, and then cannot be asked why.
NO_DATABASE = "The database does not answer. See that it is running, and that its disk is not full."
LOCKED = (
    "Another process has held the database's lock for seconds. If this lasts, restart the site."
)
READ_ONLY = "The database accepts no changes. Point DATABASE_URL at its primary server."
LOOK_AGAIN_SECONDS = 3

_last_look = float("-inf"), ""


def problem() -> str:
    """Empty if there is none. It may wait a few seconds for the lock."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        if disk.is_full():
            return disk.FULL
        if connection.vendor == "sqlite":
            return LOCKED if held_lock.is_stuck() else ""
        return READ_ONLY if _is_read_only() else ""
    except Error:
        return NO_DATABASE


def problem_for_pages() -> str:
    """Workers write every few seconds, so while they are heard the lock need not be tried."""
    global _last_look
    silences = heartbeats.silences().values()
    if any(silence < heartbeats.LATE_AFTER_SECONDS for silence in silences):
        found = disk.FULL if disk.is_full() else ""
    else:
        found = problem()
    _last_look = time.monotonic(), found
    return found


def recent_problem() -> str:
    """For polls, which come too often to look each time."""
    looked_at, found = _last_look
    return found if time.monotonic() < looked_at + LOOK_AGAIN_SECONDS else problem_for_pages()


def _is_read_only() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SHOW transaction_read_only")
        return bool(cursor.fetchone() == ("on",))
