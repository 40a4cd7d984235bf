"""Faults of the storage, and input that is too large, while people vote."""

import json
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager

import httpx

from testbed import crowd
from testbed.servers import eventually
from testbed.trials import Trial

# A quarter of it is kept free for votes.
SQLITE_DISK_MEGABYTES = 64

_STOPS_WITH_THE_LOCK = """
import os, signal, sqlite3, sys
database = sqlite3.connect(sys.argv[1], timeout=60)
database.execute("BEGIN IMMEDIATE")
print(flush=True)
os.kill(os.getpid(), signal.SIGSTOP)
"""
# The manifest is written last.
_DIES_IN_A_BACKUP = """
import os, runpy, signal, sys, zipfile
zipfile.ZipFile.writestr = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
sys.argv = ["arena", "backup", "backup.zip"]
runpy.run_module("arena", run_name="__main__")
"""
# The migration that is taken back makes a table and its indexes.
_DIES_BEFORE_A_RECORD = """
import os, signal
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder
from arena.runtime.startup import connect, open_installation
connect()
call_command("migrate", "votes", "0010", verbosity=0)
MigrationRecorder.record_applied = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
open_installation()
"""
_LEFT_BY_IMPORTS = """
from arena.contests.models import Prompt
from votes.models import Upload
print(Prompt.everything.count() - Prompt.objects.count() + Upload.objects.count())
"""
_ENDPOINT_NEVER_CALLED = """
import json
from arena.generation.connecting import endpoint_for
from arena.generation.providers.types import Connection
print(json.dumps(endpoint_for(Connection("vllm", "http://127.0.0.1:9/v1", "")).name))
"""
_ADMINS_TOKEN = """
import json, uuid
from arena.accounts import tokens
from arena.accounts.models import User
admin = User.objects.get(email__startswith="admin")
print(json.dumps(tokens.issue(admin, uuid.uuid4().hex, is_read_only=False)))
"""


class StorageTrial(Trial):
    """`disk` holds the database, if it is on a small one. An outage lasts at least `seconds`."""

    def __init__(self, site, voters, disk=None, seconds=0):
        if disk and not site.servers:
            (site.folder / "data").symlink_to(disk.folder)
        super().__init__(site, voters)
        self.disk, self._seconds = disk, seconds
        self._token = self.installation.python(_ADMINS_TOKEN)
        self.log_lines_a_minute = {}

    def faults(self):
        faults = [self.kill_a_backup, self.post_empty_answers, self.send_input_past_the_limits]
        if not self.site.servers:
            faults.append(self.stop_a_process_that_holds_the_lock)
        if self.disk:  # first, since a failed import leaves room for many votes inside the files
            faults.append(self.fill_the_disk)
        if self.disk and not self.site.servers:
            faults.append(self.import_more_than_fits)
        return faults

    def import_more_than_fits(self):
        rows = (json.dumps({"prompt": f"Bulk {n}: {'words ' * 500}"}) for n in range(8000))
        file = self.installation.write("bulk.jsonl", "\n".join(rows))
        with self._no_vote_fails(), self.disk.leaving(SQLITE_DISK_MEGABYTES // 4 + 6):
            refusal = self.installation.run("import", crowd.SLUG, file, succeeds=False).stderr
            assert "kept free for votes" in refusal, refusal
            assert "Nothing was imported" in refusal, refusal
            self.voting_goes_on()
            assert self._readiness().status_code == 200
        assert self.installation.python(_LEFT_BY_IMPORTS) == 0

    def fill_the_disk(self):
        errors = self._errors()

        def a_vote_has_failed():
            self.disk.take_what_was_freed()
            return self._errors() > errors

        with self.disk.leaving(0):
            # Votes go on while there is room inside the database's files.
            eventually(a_vote_has_failed, "a vote to be refused")
            with self._outage("fill_the_disk"):
                self._is_not_ready_and_says("disk is full")
        assert self._readiness().status_code == 200

    def stop_a_process_that_holds_the_lock(self):
        database = self.installation.folder / "data" / "arena.sqlite3"
        command = [sys.executable, "-c", _STOPS_WITH_THE_LOCK, database]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as stopped:
            try:
                assert stopped.stdout.readline()
                with self._outage("stop_a_process_that_holds_the_lock"):
                    self._is_not_ready_and_says("lock for seconds")
            finally:
                stopped.kill()

    def kill_a_backup(self):
        folder = self.installation.folder
        with self._no_vote_fails():
            self._run_until_killed(_DIES_IN_A_BACKUP)
            assert list(folder.glob(".backup.zip*"))
            assert not (folder / "backup.zip").exists()
            promised = [battle for each in self.voters for battle in list(each.acknowledged)]
            self.installation.run("backup", "backup.zip")
        assert not list(folder.glob(".backup.zip*"))
        with zipfile.ZipFile(folder / "backup.zip") as backup:
            votes = backup.read("votes_vote.jsonl").decode()
        assert all(battle in votes for battle in promised)
        (folder / "backup.zip").unlink()

    def kill_a_migration_before_its_record(self):
        """While the site is stopped, as in an upgrade. It must start again afterwards."""
        self._run_until_killed(_DIES_BEFORE_A_RECORD)

    def post_empty_answers(self):
        with self._no_vote_fails():
            refusal = self._post("answers", {"answers": [{}] * 200_000})
        assert refusal.status_code == 422
        assert len(refusal.content) < 2000

    def send_input_past_the_limits(self):
        turns = "\n--- next turn ---\n".join(f"Turn {n}" for n in range(500))
        tags = ", ".join(f"tag {n}" for n in range(300))
        endpoint = self.installation.python(_ENDPOINT_NEVER_CALLED)
        model = {"endpoint": endpoint, "model_id": "m", "input_price": 1e308, "output_price": 1}
        with self._no_vote_fails():
            assert "500 turns, and the limit" in self.admin.ask("prompts/new/", True, text=turns)
            page = self.admin.ask("prompts/new/", True, text="A task", tags=tags)
            assert "300 tags, and the limit" in page
            assert "the limit is" in self._post("prompts", {"prompt": ["x" * 200_000] * 44}).text
            assert "1000000" in self._post("contestants", model).text

    def _is_not_ready_and_says(self, cause):
        readiness = self._readiness()
        assert readiness.status_code == 503
        assert cause in readiness.text, readiness.text
        eventually(lambda: cause in (self.admin.ask("", True) or ""), "the admin to be told")

    @contextmanager
    def _outage(self, fault):
        started, lines = time.monotonic(), self._log_lines()
        yield
        time.sleep(max(0, started + self._seconds - time.monotonic()))
        minutes = (time.monotonic() - started) / 60
        self.log_lines_a_minute[fault] = (self._log_lines() - lines) / minutes

    @contextmanager
    def _no_vote_fails(self):
        errors = self._errors()
        yield
        assert self._errors() == errors

    def _errors(self):
        return sum(each.errors for each in self.voters)

    def _log_lines(self):
        return sum(each.log.count("\n") for each in self.site.processes)

    def _run_until_killed(self, code):
        where = {"env": self.installation.environment, "cwd": self.installation.folder}
        ended = subprocess.run([sys.executable, "-c", code], capture_output=True, **where)
        assert ended.returncode == -signal.SIGKILL, ended.stderr

    def _readiness(self):
        return httpx.get(f"http://127.0.0.1:{self.site.port}/readyz", timeout=30, trust_env=False)

    def _post(self, path, body):
        url = f"http://127.0.0.1:{self.site.port}/api/v1/arenas/{crowd.SLUG}/{path}"
        headers = {"Authorization": f"Bearer {self._token}"}
        return httpx.post(url, json=body, headers=headers, timeout=60, trust_env=False)
