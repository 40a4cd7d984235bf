"""A disk that fills up, and a database that stays locked."""

import logging
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection

from arena.contests.models import Prompt
from arena.files.limits import MEGABYTE
from arena.operations import disk, held_lock
from arena.operations.logs import OutagesOnceAMinute
from testbed import crowd
from testbed.installation import Installation
from testbed.servers import eventually
from tests.cast import as_jsonl, run_jobs, words
from votes.importing.jobs import create_import
from votes.models import Upload, Vote

PROMPTS = as_jsonl([{"prompt": f"Task {n}: {'words ' * 100}"} for n in range(3000)])


@pytest.fixture
def sqlite(db):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's room cannot be measured from the site.")


@pytest.fixture
def postgresql(db):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite's room is measured instead.")


def pragma(name):
    with connection.cursor() as cursor:
        return cursor.execute(f"PRAGMA {name}").fetchone()[0]


def leave_room(monkeypatch, room):
    """A large disk on which the database can grow by this many bytes."""
    size_then = pragma("page_count") * pragma("page_size")

    def usage(_):
        grown = pragma("page_count") * pragma("page_size") - size_then
        return SimpleNamespace(total=10**12, free=room - grown)

    monkeypatch.setattr(shutil, "disk_usage", usage)


def assert_it_failed_cleanly(arena, voter, cause):
    [job] = run_jobs()
    assert job.state == "failed"
    assert cause in job.report
    assert Prompt.everything.count() == 3
    assert not Upload.objects.exists()
    voter.vote()
    assert Vote.objects.count() == 1


def test_an_import_stops_while_there_is_room_for_votes(sqlite, arena, voter, monkeypatch):
    leave_room(monkeypatch, disk.RESERVE_BYTES + MEGABYTE - disk._unused_bytes())
    create_import(arena, [("prompts.jsonl", PROMPTS.encode())])
    assert_it_failed_cleanly(arena, voter, "100 MB are kept free for votes")
    create_import(arena, [("one.txt", b"A small file fits in what that gave back.")])
    assert run_jobs()[0].state == "done"


@pytest.mark.django_db(transaction=True)
def test_an_import_that_fills_the_disk_anyway_fails_and_cleans_up(sqlite, arena, voter):
    create_import(arena, [("prompts.jsonl", PROMPTS.encode())])
    connection.cursor().execute("VACUUM")
    usual = pragma("max_page_count")
    pragma(f"max_page_count = {pragma('page_count') + 400}")
    try:
        assert_it_failed_cleanly(arena, voter, "disk is full")
    finally:
        pragma(f"max_page_count = {usual}")


def test_an_upload_that_does_not_fit_is_refused(sqlite, admin, monkeypatch):
    leave_room(monkeypatch, 10 * MEGABYTE - disk._unused_bytes())
    upload = {"files": [SimpleUploadedFile("prompts.jsonl", PROMPTS.encode())]}
    assert "too little room" in words(admin.send("import", **upload))
    assert not Upload.objects.exists()


def test_with_a_full_disk_the_site_is_not_ready_and_admins_are_told(sqlite, admin, monkeypatch):
    assert "disk" not in words(admin.open("arena"))
    leave_room(monkeypatch, 0)
    ready = admin.get("/readyz")
    assert (ready.status_code, ready.text) == (503, f"{disk.FULL}\n")
    assert admin.get("/healthz").status_code == 200
    for page in ("arena", "leaderboard"):
        assert disk.FULL in words(admin.open(page))


def test_postgresql_is_made_to_use_its_disk_and_keeps_its_settings(postgresql):
    with connection.cursor() as cursor:
        usual = cursor.execute("SHOW work_mem").fetchone()
        disk.write_scratch_file()
        assert cursor.execute("SHOW work_mem").fetchone() == usual
        cursor.execute("SET LOCAL temp_file_limit = '512kB'")
    with pytest.raises(OperationalError, match="temp_file_limit"):
        disk.write_scratch_file()
    assert not disk.is_full()  # An operator's limit on such files keeps no vote out.


def test_when_postgresql_has_no_room_the_site_is_not_ready(postgresql, admin, monkeypatch):
    assert admin.get("/readyz").status_code == 200
    monkeypatch.setattr(disk, "_SPILL", "DO 'BEGIN RAISE disk_full; END'")
    ready = admin.get("/readyz")
    assert (ready.status_code, ready.text) == (503, f"{disk.FULL}\n")
    assert disk.FULL in words(admin.open("arena"))


@pytest.mark.slow
def test_while_a_stopped_process_holds_the_lock_the_site_is_not_ready(tmp_path):
    with Installation(tmp_path).serving("web") as server:
        with closing(sqlite3.connect(tmp_path / "data" / "arena.sqlite3")) as stopped:
            stopped.execute("BEGIN IMMEDIATE")
            locked = httpx.get(f"{server.url}/readyz", timeout=60, trust_env=False)
        assert locked.status_code == 503
        assert "lock" in locked.text
        assert httpx.get(f"{server.url}/readyz", trust_env=False).status_code == 200


@pytest.mark.slow
def test_waiting_votes_leave_threads_to_say_why(tmp_path):
    installation = Installation(tmp_path)
    crowd.load_sample(installation, prompts=5, models=3)
    admin, *sessions = crowd.enrol(installation, ["admin"] + ["voter"] * 12)
    with installation.serving("web", quietly=False) as server, ThreadPoolExecutor(12) as pool:
        voters = [crowd.Voter(server.port, each) for each in sessions]
        for voter in voters:
            voter.act()
        with closing(sqlite3.connect(tmp_path / "data" / "arena.sqlite3")) as stopped:
            stopped.execute("BEGIN IMMEDIATE")
            votes = [pool.submit(each.act) for each in voters]
            eventually(lambda: any(each.errors for each in voters), "a vote to be refused")
            assert "lock" in httpx.get(f"{server.url}/readyz", timeout=30, trust_env=False).text
            assert "lock for seconds" in crowd.Visitor(server.port, admin).ask("", whole_page=True)
        wait(votes)
    acknowledged = crowd.acknowledged(voters)
    assert len(acknowledged) >= held_lock.MOST_WAITING
    assert sorted(crowd.stored_votes(installation)) == sorted(acknowledged)


def test_an_admins_open_board_gains_the_warning_and_loses_it(admin, viewer, monkeypatch):
    def poll(who, page):
        return who.open("leaderboard", htmx=True, seen=re.search(r"seen=(\w+)", page.text)[1])

    well, viewers = admin.open("leaderboard"), viewer.open("leaderboard")
    assert poll(admin, well).status_code == 204
    with monkeypatch.context() as outage:
        outage.setattr(disk, "is_full", lambda: True)
        warned = poll(admin, well)
        assert disk.FULL in words(warned)
        assert poll(viewer, viewers).status_code == 204
    again = poll(admin, warned)
    assert again.status_code == 200
    assert disk.FULL not in words(again)


def test_an_outage_is_logged_in_full_once_a_minute():
    def record(second, error, **more):
        fields = {"msg": "Failed", "created": 1000 + second, "exc_info": (type(error), error, None)}
        return logging.makeLogRecord(fields | more)

    full, throttle = OperationalError("database or disk is full"), OutagesOnceAMinute()
    assert [throttle.filter(record(second, full)) for second in (0, 1, 59, 60)] == [1, 0, 0, 1]
    assert throttle.filter(record(61, OperationalError("database is locked")))
    assert all(throttle.filter(record(second, ValueError())) for second in (61, 62))
    of_a_vote = record(62, full, request=object())
    assert throttle.filter(of_a_vote)
    assert logging.Formatter().format(of_a_vote) == "Failed (database or disk is full)"
