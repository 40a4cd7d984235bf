"""Whether a vote could be stored now, and if not, why."""

from django.db import Error, OperationalError, connection

from arena.operations import disk, heartbeats, scrubbing
from arena.operations.rewriting_sqlite import waiting_at_most

# Longer than any transaction of ours, apart from the rewriting of a very large database.
WAIT_FOR_LOCK_MILLISECONDS = 5000
# PostgreSQL stops when it has no room for its write-ahead log, and then cannot be asked why.
NO_DATABASE = "The database does not answer. See that it is running, and that its disk is not full."
LOCKED = (
    "Another process has held the database's lock for seconds. If this lasts, restart the site."
)
READ_ONLY = "The database accepts no changes. Point DATABASE_URL at its primary server."


def problem() -> str:
    """Empty if there is none. It may wait a few seconds for the lock."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        if disk.is_full():
            return disk.FULL
        if connection.vendor == "sqlite":
            # Votes wait for a scrub, and are stored after it.
            return LOCKED if _is_locked() and not scrubbing.is_under_way() else ""
        return READ_ONLY if _is_read_only() else ""
    except Error:
        return NO_DATABASE


def problem_for_pages() -> str:
    """Workers write every few seconds, so while they are heard the lock need not be tried."""
    silences = heartbeats.silences().values()
    is_heard = any(silence < heartbeats.LATE_AFTER_SECONDS for silence in silences)
    if is_heard:
        return disk.FULL if disk.is_full() else ""
    return problem()


def _is_locked() -> bool:
    if connection.in_atomic_block:  # then the lock is ours
        return False
    with waiting_at_most(WAIT_FOR_LOCK_MILLISECONDS), connection.cursor() as cursor:
        try:
            cursor.execute("BEGIN IMMEDIATE")
            cursor.execute("ROLLBACK")
        except OperationalError:
            return True
    return False


def _is_read_only() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SHOW transaction_read_only")
        return bool(cursor.fetchone() == ("on",))
