import os
import shutil
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, connections
from django.utils import timezone

from arena.accounts.models import AuditEntry
from arena.contests.lifecycle import create_arena
from arena.errors import UserError
from arena.jobs import running
from arena.jobs.leases import LEASE
from arena.operations import held_lock, hindrances, rewriting_sqlite, tasks
from arena.operations.models import OwedScrub
from arena.operations.scrubbing import scrub, upgrade_copies
from arena.runtime.output import DRAFT_SUFFIX
from tests.cast import words

SECRET = "Frau Kowalczyk owes 4,200"
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It is about SQLite's files.")
on_postgresql = pytest.mark.skipif(connection.vendor == "sqlite", reason="It is about PostgreSQL.")


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else None


def is_on_disk():
    if connection.vendor == "sqlite":
        # Another process reads, since closing the file here would drop this one's locks on it.
        files = Path(settings.ARENA_DATA_DIR).glob("test.sqlite3*")
        return os.spawnlp(os.P_WAIT, "grep", "grep", "-qF", SECRET, *files) == 0
    sql("CHECKPOINT")
    found = sql(
        "SELECT 1 FROM pg_class WHERE relname IN ('accounts_auditentry', 'pg_statistic') "
        "AND position(%s IN pg_read_binary_file(pg_relation_filepath(oid))) > 0",
        SECRET.encode(),
    )
    return bool(found)


@pytest.fixture
def written(transactional_db):
    AuditEntry.objects.bulk_create(AuditEntry(action=f"{SECRET} {each}") for each in range(20))


@contextmanager
def long_read():
    reader = connections.create_connection("default")
    with reader.cursor() as cursor:
        is_sqlite = reader.vendor == "sqlite"
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        cursor.execute("SELECT count(*) FROM accounts_user")
        cursor.fetchall()
    try:
        yield
    finally:
        reader.close()


@on_sqlite
def test_what_was_deleted_long_ago_without_overwriting_is_gone(written):
    sql("PRAGMA secure_delete = OFF")
    AuditEntry.objects.all().delete()
    sql("PRAGMA secure_delete = ON")
    sql("PRAGMA wal_checkpoint(TRUNCATE)")
    assert is_on_disk()
    scrub()
    assert not is_on_disk()
    assert not OwedScrub.objects.exists()


@on_postgresql
@pytest.mark.parametrize("others", [0, 5])
def test_rows_and_the_planners_samples_of_them_are_gone(written, others):
    sql("ANALYZE accounts_auditentry")
    AuditEntry.objects.all().delete()
    AuditEntry.objects.bulk_create(AuditEntry(action="Closed voting.") for _ in range(others))
    samples = "SELECT 1 FROM pg_stats WHERE strpos(histogram_bounds::text, %s) > 0"
    assert sql(samples, SECRET)
    assert is_on_disk()
    scrub()
    assert not sql(samples, SECRET)


def test_a_long_read_is_never_passed_off_as_success_and_is_made_up_for(
    written, monkeypatch, caplog
):
    monkeypatch.setattr(hindrances, "PATIENCE_SECONDS", 0)
    with long_read():
        AuditEntry.objects.all().delete()
        with pytest.raises(UserError, match=r"traces of it may still be .* reading the database"):
            scrub()
        tasks.scrub_if_owed()
        assert "may still be in the database's files" in caplog.text
        assert is_on_disk()
    monkeypatch.undo()
    tasks.scrub_if_owed()
    assert not OwedScrub.objects.exists()
    assert connection.vendor != "sqlite" or not is_on_disk()


@on_sqlite
def test_a_disk_without_room_is_named_before_it_is_filled(written, monkeypatch):
    full = shutil.disk_usage(settings.ARENA_DATA_DIR)._replace(free=5 * 2**20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(UserError, match=r"needs \d+ MB in /.*, where 5 MB are free. Make room."):
        scrub()
    assert OwedScrub.objects.exists()


@on_sqlite
def test_a_job_whose_lease_ran_out_during_the_rewrite_is_not_sent_again(
    transactional_db, monkeypatch
):
    long_ago = timezone.now() - 2 * LEASE
    create_arena("Sales").jobs.create(state="running", sent_at=long_ago, lease_until=long_ago)
    sent = []
    monkeypatch.setattr(running, "send", sent.append)
    monkeypatch.setattr(rewriting_sqlite, "_vacuum", running.resend_abandoned)
    scrub()
    running.resend_abandoned()
    assert sent == []


@on_sqlite
def test_the_site_is_ready_while_a_scrub_holds_the_lock(transactional_db, client, monkeypatch):
    def probe():
        statuses.append(client.get("/readyz").status_code)

    statuses = []
    monkeypatch.setattr(held_lock, "_stays_held", lambda _: True)
    monkeypatch.setattr(rewriting_sqlite, "_vacuum", probe)
    scrub()
    probe()
    assert statuses == [200, 503]


def test_no_write_fails_or_is_lost_meanwhile(written):
    done, stored = threading.Event(), []

    def write():
        try:
            while not done.wait(0.005):
                stored.append(AuditEntry.objects.create(action="Voted.").pk)
            stored.append(AuditEntry.objects.create(action="The last.").pk)
        finally:
            connection.close()

    AuditEntry.objects.all().delete()
    writer = threading.Thread(target=write)
    writer.start()
    try:
        scrub()
    finally:
        done.set()
        writer.join()
    assert list(AuditEntry.objects.order_by("pk").values_list("pk", flat=True)) == stored
    assert AuditEntry.objects.filter(action="The last.").exists()


def test_the_drafts_of_killed_backups_go_and_no_other_file(transactional_db, settings, tmp_path):
    settings.ARENA_DATA_DIR = tmp_path
    (tmp_path / "backups").mkdir()
    drafts = [f"backups/.monday.17{DRAFT_SUFFIX}", ".monday.zip.17"]
    others = ["monday.zip", ".history.1", "before-upgrade-20260101-000000.sqlite3"]
    for name in drafts + others:
        (tmp_path / name).write_text(SECRET)
    scrub()
    assert [name for name in drafts + others if (tmp_path / name).exists()] == others
    assert upgrade_copies() == [tmp_path / others[-1]]


def test_an_unread_message_goes_and_its_reader_stays_signed_in(arena, admin):
    admin.post(admin.url("archive"))
    assert "Close voting before" in admin.session["_messages"]
    scrub()
    assert "_messages" not in admin.session
    assert "Voting is open" in words(admin.open("arena"))


def test_inside_a_transaction_it_is_only_owed(db):
    scrub()
    assert OwedScrub.objects.exists()


def test_a_large_upload_is_never_in_a_file_with_a_name(rf, settings, tmp_path, monkeypatch):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    request = rf.post("/", {"files": SimpleUploadedFile("debts.csv", SECRET.encode())})
    upload = request.FILES["files"]
    assert (upload.name, upload.size, upload.read()) == ("debts.csv", len(SECRET), SECRET.encode())
    assert list(tmp_path.iterdir()) == []
    request.close()
