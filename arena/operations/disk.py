"""Room on the disk that holds the database."""

import shutil

from django.conf import settings
from django.db import OperationalError, connection, transaction

from arena.errors import UserError
from arena.files.limits import MEGABYTE

# Once SQLite's disk is full it cannot even delete, so large writes leave this much for votes.
RESERVE_BYTES = 100 * MEGABYTE
RESERVE_OF_SMALL_DISK = 0.25
FULL_BELOW_BYTES = 1 * MEGABYTE
FULL = "The database's disk is full. Free some room on it, or give it more."
_SPILL = f"""
    WITH filler AS MATERIALIZED (
        SELECT repeat('x', 1024) AS kilobyte FROM generate_series(1, {FULL_BELOW_BYTES // 1024})
    )
    SELECT count(kilobyte) FROM filler
"""


class NoRoom(UserError):
    """A large write was refused, or stopped while there was still room to take it back."""


def is_full() -> bool:
    if connection.vendor == "sqlite":
        return shutil.disk_usage(settings.ARENA_DATA_DIR).free < FULL_BELOW_BYTES
    try:
        write_scratch_file()
    except OperationalError as error:
        return is_from_full_disk(error)
    return False


def write_scratch_file() -> None:
    """PostgreSQL does not say how much room it has, so it is made to use some for a moment.

    Rows that outgrow `work_mem` go to a file. That needs no privilege, and leaves nothing behind.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL work_mem = '64kB'")
        cursor.execute("SET LOCAL temp_tablespaces = ''")  # so on the disk of the tables
        cursor.execute(_SPILL)
        transaction.set_rollback(True)  # or the settings would last as long as an outer transaction


def check_room(for_bytes: int = 0) -> None:
    """Call it before each piece of a large write. PostgreSQL's room is not known."""
    if connection.vendor != "sqlite":
        return
    usage = shutil.disk_usage(settings.ARENA_DATA_DIR)
    reserve = min(RESERVE_BYTES, usage.total * RESERVE_OF_SMALL_DISK)
    # What is written goes to SQLite's log first, and so takes its room twice.
    if usage.free + _unused_bytes() - 2 * for_bytes < reserve or usage.free <= for_bytes:
        raise NoRoom(
            "The server's disk has too little room for this, since "
            f"{reserve / MEGABYTE:,.0f} MB are kept free for votes. Free some, or import less."
        )


def _unused_bytes() -> int:
    """What was deleted stays in the file, and is used again first."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM pragma_freelist_count, pragma_page_size")
        pages, size = cursor.fetchone()
    return int(pages * size)


def is_from_full_disk(error: BaseException) -> bool:
    if not isinstance(error, OperationalError):
        return False
    by_sqlite = getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_FULL"
    return by_sqlite or getattr(error.__cause__, "sqlstate", "") == "53100"
