"""Migrating takes ten seconds, so each run does it once and gives other sites a copy."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from testbed.servers import postgres_program
from testbed.trials import Site

_dumps: dict[bool, bytes] = {}


def create_tables(site: Site) -> None:
    is_postgresql = bool(site.servers)
    if is_postgresql in _dumps:
        _restore(site, _dumps[is_postgresql])
    else:
        site.installation.python(
            "from arena.runtime.startup import open_installation; open_installation(); print(0)"
        )
        _dumps[is_postgresql] = _dump(site)


def _dump(site: Site) -> bytes:
    if site.servers:
        return _run("pg_dump", site, "--format=custom")
    with closing(sqlite3.connect(_sqlite_file(site))) as database:
        return database.serialize()


def _restore(site: Site, dump: bytes) -> None:
    if site.servers:
        _run("pg_restore", site, "--single-transaction", given=dump)
    else:
        _sqlite_file(site).parent.mkdir(mode=0o700)
        _sqlite_file(site).write_bytes(dump)


def _sqlite_file(site: Site) -> Path:
    return Path(site.installation.environment["ARENA_DATA_DIR"], "arena.sqlite3")


def _run(program: str, site: Site, option: str, given: bytes = b"") -> bytes:
    command = [postgres_program(program), option, "--dbname", site.environment["DATABASE_URL"]]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout
