"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m testbed.servers COMMAND...` runs a command, such as pytest, with both.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psycopg

PATIENCE_SECONDS = 90


def eventually(check, what="the condition"):
    """The first true value of `check()`."""
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not (value := check()):
        assert time.monotonic() < give_up_at, f"Gave up waiting for {what}."
        time.sleep(0.1)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    return shutil.which(name) or max(
        Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None
    )


def are_installed():
    return bool(postgres_program("initdb") and shutil.which("redis-server"))


def new_database(server_url, copy_of="template1"):
    name = f"arena_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
    return f"{server_url.rpartition('/')[0]}/{name}"


class Postgres:
    def __init__(self, inside=None):
        self._inside = inside

    def __enter__(self):
        self._port = free_port()
        self._folder = tempfile.mkdtemp(prefix="blind-arena-postgres-", dir=self._inside)
        self.url = f"postgres://arena@127.0.0.1:{self._port}/postgres"
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb",
            "--username=arena",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    @property
    def process_id(self):
        return int(Path(self._folder, "postmaster.pid").read_text().split()[0])

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -c max_connections=200"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "-o", options)

    def stop(self):
        """As abruptly as a crash."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [postgres_program(program), *arguments, "--pgdata", self._folder]
        subprocess.run(
            command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL
        )


class Redis:
    """It saves nothing, so it always starts empty."""

    def __enter__(self):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self._is_listening, "Redis to start")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as redis:
        urls = {"ARENA_TEST_DATABASE_URL": postgres.url, "ARENA_TEST_REDIS_URL": redis.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | urls, check=False).returncode)
