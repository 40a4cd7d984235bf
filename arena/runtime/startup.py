import atexit
import fcntl
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from arena.errors import UserError
from arena.runtime.data_dir import create_data_dir
from arena.runtime.output import replacing

if TYPE_CHECKING:
    from django.db.migrations.loader import MigrationLoader

MIGRATION_LOCK = 0x6172656E61


def load_django() -> None:
    import django
    from django.apps import apps
    from django.db import connections

    if apps.ready:
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena.settings")
    django.setup()
    # Searching the loaded modules for garbage would take a fifth of a short command's time.
    gc.freeze()
    # What is frozen is never cleaned up, and only closing folds SQLite's log into its file.
    atexit.register(connections.close_all)


def check_redis() -> None:
    """Workers would wait for ever for a Redis that they do not trust."""
    load_django()
    from arena.runtime import config
    from arena.runtime.network.redis_tls import check_certificate

    check_certificate(config.redis_url())


def connect() -> None:
    """Load Django and reach the database, as it is."""
    load_django()
    from django.db import Error, connection

    try:
        connection.ensure_connection()
    except Error as error:
        where = "DATABASE_URL" if connection.vendor == "postgresql" else "ARENA_DATA_DIR"
        reason = str(error).partition("\n")[0]
        raise UserError(f"Cannot open the database ({reason}). Check {where}.") from None


def open_installation() -> None:
    """Load Django and bring the database up to date. Models can be imported after this."""
    connect()
    with migration_lock():
        _migrate()


def open_shared_installation() -> None:
    """For a process that serves, which must also have the same keys as the others."""
    open_installation()
    from django.db import connection

    from arena.operations.keys import check_keys

    if connection.vendor == "postgresql":
        check_keys()


@contextmanager
def migration_lock() -> Iterator[None]:
    from django.db import connection

    if connection.vendor == "sqlite":
        with (create_data_dir() / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def refuse_newer_database(loader: "MigrationLoader") -> None:
    if set(loader.applied_migrations) - set(loader.graph.nodes):
        raise UserError("A newer Blind Arena has used this database. Upgrade this one.")


def _migrate() -> None:
    from django.db import connection

    from arena.runtime.migrating import Migrator

    executor = Migrator(connection)
    applied, latest = executor.loader.applied_migrations, executor.loader.graph.leaf_nodes()
    refuse_newer_database(executor.loader)
    if not executor.migration_plan(latest):
        return
    if applied and connection.vendor == "sqlite":
        copy = create_data_dir() / f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite3"
        with replacing(copy) as draft:  # half a copy must not pass for a whole one
            connection.cursor().execute("VACUUM INTO %s", [str(draft)])
        click.echo(f"Upgrading the database. A copy of the old one is at {copy}", err=True)
    executor.migrate(latest)
