"""Locks that last until their transaction ends. SQLite needs none: it has one writer at a time."""

from arena import sql

# Part of a WHERE. Votes share their arena's lock, so they wait for an admin but not for each other.
# It is not the lock of the arena's row, which a stream of sharers could keep from an admin.
SHARES_ARENA_LOCK = (
    "(SELECT pg_advisory_xact_lock_shared(%(arena)s::bigint)) IS NOT NULL"
    if sql.IS_POSTGRESQL
    else "TRUE"
)


def hold_votes_back(arena_id: int) -> None:
    """Wait for the votes that are being stored, and make later ones wait.

    Lock the arena's row first, as everyone does, and never call it while storing a vote.
    """
    if sql.IS_POSTGRESQL:
        sql.rows("SELECT pg_advisory_xact_lock(%(arena)s::bigint)", arena=arena_id)


def hold_lock(name: str) -> None:
    if sql.IS_POSTGRESQL:
        sql.rows("SELECT pg_advisory_xact_lock(hashtextextended(%(name)s, 0))", name=name)
