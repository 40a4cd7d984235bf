"""A timed task is sent only when it has work."""

from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from arena.celery import app
from arena.contests.models import Arena
from arena.jobs import on_call, scheduler
from arena.jobs.models import Job
from arena.operations import heartbeats
from arena.operations.models import Heartbeat, OwedScrub
from arena.reminders import outbox
from arena.reminders.models import Mail, MailPlan
from ratings.tasks import refit_stale

DAY = timedelta(days=1)


def with_work():
    timers = [each for each in scheduler.timers(now=0) if not each.task.endswith("empty_log")]
    for timer in timers:
        timer.sent_at = 0
    return {each.task for each in timers if each.has_work(now=0)}


def names(tasks):
    return {task.rpartition(".")[2] for task in tasks}


@pytest.fixture
def quiet(arena, stopped_post, monkeypatch):
    monkeypatch.setattr(heartbeats, "_written", {})
    monkeypatch.setattr(heartbeats, "LATE_AFTER_SECONDS", 3600)
    heartbeats.beat("jobs")
    for task in with_work():
        app.tasks[task].run()
    return arena


def test_a_quiet_site_gives_no_task_any_work(quiet):
    """One that always had some would keep the job worker from ever leaving."""
    assert with_work() == set()


def test_a_vote_calls_for_a_refit_and_the_analyses(quiet, voter):
    voter.vote()
    quiet.refreshes.update(rests_until=timezone.now())
    assert names(with_work()) == {"refit_stale", "study_stale"}


def test_whatever_falls_due_with_time_is_noticed(quiet):
    past = timezone.now() - 2 * DAY
    Arena.objects.update(closes_at=past)
    Arena.objects.create(slug="old", state=Arena.State.CLOSED, closed_at=past, erase_after_days=1)
    Session.objects.create(session_key="k", expire_date=past)
    OwedScrub.objects.create()
    quiet.jobs.create(kind=Job.Kind.ERASURE, state=Job.State.FAILED)
    quiet.jobs.create(kind=Job.Kind.PREVIEW, created_at=past, sent_at=past)
    assert names(with_work()) >= {
        *("close_due", "erase_due_texts", "clear_expired_sessions", "scrub_if_owed"),
        *("resume_erasures", "erase_abandoned_uploads", "sweep"),
    }


@pytest.mark.parametrize("what", ["waiting", "interrupted", "reminder", "result"])
def test_mail_is_noticed(quiet, what):
    now = timezone.now()
    if what in ("waiting", "interrupted"):
        outbox.queue(quiet, Mail.Kind.REMINDER, "once", ["ann@example.com"])
    if what == "interrupted":
        Mail.objects.update(state=Mail.State.SENDING, tried_at=now - DAY)
    if what == "reminder":
        Arena.objects.update(closes_at=now + DAY)
        MailPlan.objects.create(arena=quiet, remind_days_before=2)
    if what == "result":
        Arena.objects.update(state=Arena.State.CLOSED, closed_at=now)
        MailPlan.objects.create(arena=quiet, mails_result=True)
    assert "send_mail" in names(with_work())


def test_the_ratings_worker_is_still_asked_for_its_heartbeat(quiet, monkeypatch):
    sent = []
    monkeypatch.setattr(app, "send_task", lambda task, **_: sent.append(now))
    (timer,) = (each for each in scheduler.timers(now=0) if each.task == refit_stale.name)
    for now in range(25):
        timer.tick(now)
    assert sent == [0, 10, 20]


def test_an_outage_is_logged_once_and_outlasted(transactional_db, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    (timer,) = (each for each in scheduler.timers(now=0) if each.task == refit_stale.name)
    monkeypatch.setattr(scheduler, "logger", log := Mock())
    monkeypatch.setattr(app, "send_task", refuse)
    timer.tick(0)
    timer.tick(1)
    monkeypatch.setattr(app, "send_task", lambda *_, **__: None)
    timer.tick(2)
    assert (log.exception.call_count, timer.sent_at) == (1, 2)


@pytest.mark.parametrize("files", [[], ["1.message"]])
def test_a_job_worker_on_call_is_heard_only_while_nothing_waits_for_it(
    db, settings, tmp_path, monkeypatch, files
):
    monkeypatch.setattr(heartbeats, "_written", {})
    settings.CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(tmp_path)}
    (tmp_path / "jobs").mkdir()
    for name in files:
        (tmp_path / "jobs" / name).touch()
    refit_stale()
    assert Heartbeat.objects.filter(name="jobs").exists() == (not files)


def test_the_job_worker_never_leaves_in_the_middle_of_a_task(monkeypatch):
    monkeypatch.setattr(on_call, "LEAVES_AFTER_SECONDS", -1)
    shift = on_call.Shift()
    shift.note(+1)
    assert not shift.is_over()
    shift.note(-1)
    assert shift.is_over()
