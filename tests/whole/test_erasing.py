"""What is erased is in no byte of the data directory, a dump of PostgreSQL or a new backup."""

import json
import signal
import subprocess
import zipfile
from collections import defaultdict

import pytest

from testbed.servers import eventually, postgres_program
from tests import stored_texts
from tests.whole import planting
from tests.whole.planting import Label, Site

pytestmark = pytest.mark.slow(on_servers=True)

# The lots, in the order in which they are erased.
PROMPT, PERSON, TEXTS, ARENA, NEVER = LOTS = ("prompt", "person", "texts", "arena", "never")

# Nothing says which prompt these quote, so they go with the first that is erased in their arena.
GO_EARLY = {Label(TEXTS, "first wording"), Label(TEXTS, "bad row")}

A_MONTH_LATER = """
from datetime import timedelta
from django.db.models import F
from arena.contests.models import Arena
from votes.retention.tasks import erase_due_texts
Arena.objects.update(closed_at=F("closed_at") - timedelta(days=31))
erase_due_texts.delay()
print(0)
"""
# The command is killed in a transaction, after most rows have gone and before the files have.
KILLED_HALFWAY = """
import os, signal
from arena.celery import app
from arena.cli import main
from arena.jobs.running import Run
report = Run.progress
def progress(run, stage, *steps):
    report(run, stage, *steps)
    if stage == "Deleting files":
        os.kill(os.getpid(), signal.SIGKILL)
Run.progress = progress
app.send_task = lambda *_, **__: None  # or a worker might be the one to run it
main(["erase", "{slug}", "--everything", "--yes"])
"""
LEASE_RUNS_OUT = """
UPDATE jobs_job SET lease_until = '2020-01-01 00:00', sent_at = '2020-01-01 00:00'
WHERE state = 'running' RETURNING id
"""
UNPREPARED = """
SELECT 1 FROM contests_arena arena WHERE state = 'open'
AND NOT EXISTS (SELECT 1 FROM votes_preparedanswer WHERE arena_id = arena.id)
"""


class Search:
    """The labels of the markers that are in each place now."""

    def __init__(self, site):
        self._site, self._find = site, site.markers.found_in
        backup = site.installation.folder / "backup.zip"
        # The files come first, since the backup's connection may empty the log as it closes.
        self.database = self._in_database()
        site.installation.run("backup", backup)
        self.backup = self._find(backup.read_bytes())
        self.columns = self._by_column(backup)

    def _in_database(self):
        installation, found = self._site.installation, set()
        for path in (installation.folder / "data").rglob("*"):
            try:
                found |= self._find(path.read_bytes())
            except (IsADirectoryError, FileNotFoundError):  # Messages come and go in the queue.
                continue
        if url := installation.environment.get("DATABASE_URL"):
            found |= self._find(subprocess.check_output([postgres_program("pg_dump"), url]))
        return found

    def _by_column(self, backup):
        found = defaultdict(set)
        with zipfile.ZipFile(backup) as archive:
            for table, about in json.loads(archive.read("manifest.json"))["tables"].items():
                rows = map(json.loads, archive.read(f"{table}.jsonl").splitlines())
                for name, *values in zip(about["columns"], *rows, strict=True):
                    for label in self._find(json.dumps(values).encode()):
                        found[label].add(f"{table}.{name}")
        return found


def check(site, erased_up_to=None):
    """Those of the lots so far are nowhere, and all the others are still there."""
    gone = LOTS[: LOTS.index(erased_up_to) + 1] if erased_up_to else ()
    search = Search(site)
    left = {each for each in search.database | search.backup if each.lot in gone}
    assert not left, {each: search.columns[each] or "on the disk" for each in sorted(left)}
    staying = {each for each in site.markers.given if each.lot not in gone}
    if gone:
        staying -= GO_EARLY
    assert staying - search.database == set()
    assert staying - search.backup == set()
    return search


def plant_first_arena(site):
    """Returns the ids of the prompts that are to be erased by name."""
    ids = planting.plant_prompts(site, "support", PROMPT)
    for route in ("open_arena", "close_arena"):
        site.visit("admin", route, "support", form={})
    site.visit("admin", "run_again", "support", form={"name": "Rerun"})
    site.visit("admin", "open_arena", "support", form={})
    planting.plant_prompts(site, "support", TEXTS)
    planting.plant_verdicts(site, "support")
    planting.plant_comments(site, "support", "leaver", {PROMPT: PROMPT, TEXTS: PERSON})
    planting.plant_comments(site, "support", "stayer", {PROMPT: PROMPT, TEXTS: TEXTS})
    planting.plant_own_words(site, "support", "leaver", PERSON)
    planting.plant_waiting_upload(site, "support", PROMPT)
    planting.plant_exclusion(site, "support", TEXTS)
    return ids


def plant_second_arena(site, slug):
    planting.plant_prompts(site, slug, ARENA)
    site.visit("admin", "open_arena", slug, form={})
    planting.plant_verdicts(site, slug)
    planting.plant_comments(site, slug, "leaver", {ARENA: ARENA})
    planting.plant_own_words(site, slug, "leaver", ARENA)
    planting.plant_waiting_upload(site, slug, ARENA)


def test_every_kind_of_text_and_file_is_gone_after_each_kind_of_erasure(installation, provider):
    site = Site(installation, provider)
    second = site.mark(ARENA, "name")
    settings = {"Support": site.mark(NEVER, "settings"), second: site.mark(ARENA, "settings")}
    site.set_up(settings, voters=["leaver", "stayer"])
    with installation.serving() as server:
        site.url = server.url
        prompt_ids = plant_first_arena(site)
        plant_second_arena(site, second)
        site.visit("admin", "new_prompt", "rerun", form={"text": site.text(NEVER, "prompt")})

        eventually(lambda: not site.rows(UNPREPARED))
        search = check(site)
        assert stored_texts.ERASED - set().union(*search.columns.values()) == set()
        copy = site.visit("admin", "prompts", "rerun").content
        assert Label(PROMPT, "edited wording") in site.markers.found_in(copy)

        named = [part for each in prompt_ids for part in ("--prompt", each)]
        installation.run("erase", "support", *named, "--reruns", "--yes")
        check(site, PROMPT)

        installation.run("erase", "support", "--person", "leaver@example.com", "--yes")
        planting.plant_own_words(site, "support", "stayer", TEXTS)
        planting.plant_waiting_upload(site, "support", TEXTS)
        check(site, PERSON)

        site.visit("admin", "retention", "support", form={"days": 30})
        site.visit("admin", "close_arena", "support", form={})
        installation.python(A_MONTH_LATER)
        eventually(lambda: "were erased on" in site.visit("admin", "arena", "support").text)
        site.wait_for_jobs()
        check(site, TEXTS)

        script = KILLED_HALFWAY.format(slug=second)
        assert installation.start("manage", "shell", "--command", script).wait() == -signal.SIGKILL
        assert site.rows("SELECT 1 FROM contests_attachment")
        assert site.rows(LEASE_RUNS_OUT)
        site.wait_for_jobs()
        check(site, ARENA)
