"""Checks of what the site depends on. Each returns what it found, or raises a UserError."""

import shutil

from django.conf import settings
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor

from arena.celery import app
from arena.errors import UserError
from arena.operations import heartbeats, storage
from arena.runtime.startup import check_redis, connect, refuse_newer_database

LEAST_FREE_BYTES = 2**30
LONGEST_SILENCE_SECONDS = 30


def database() -> str:
    connect()
    executor = MigrationExecutor(connection)
    refuse_newer_database(executor.loader)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise UserError("It is empty or out of date. Starting the site brings it up to date.")
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise UserError("The file is damaged. Restore a backup.")
    if problem := storage.problem():
        raise UserError(problem)
    return f"{connection.display_name} answers, and is up to date."


def broker() -> str:
    check_redis()
    try:
        with app.connection_for_write() as link:
            link.channel().queue_declare("jobs")  # type: ignore[attr-defined]
            return f"The {link.transport.driver_type} broker answers."
    except Exception as error:
        raise UserError(f"It does not answer ({type(error).__name__}). Check REDIS_URL.") from error


def workers() -> str:
    try:
        silences = heartbeats.silences()
    except Error as error:
        raise UserError("Unknown, without the database.") from error
    limit = LONGEST_SILENCE_SECONDS
    if silent := [name for name in heartbeats.WORKERS if silences.get(name, limit) >= limit]:
        raise UserError(
            f"No sign of the {' or '.join(silent)} worker for {limit} seconds. "
            "If the database is well, start `arena serve`, or `arena worker` and `arena beat`."
        )
    return "The scheduler and both workers are running."


def disk() -> str:
    free = shutil.disk_usage(settings.ARENA_DATA_DIR).free
    found = f"{free / 2**30:,.1f} GB are free in {settings.ARENA_DATA_DIR}"
    if free < LEAST_FREE_BYTES:
        raise UserError(f"Only {found}")
    return found


CHECKS = [database, broker, workers, disk]
