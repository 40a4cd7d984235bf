"""Sending, running and resending jobs. A handler must be safe to run again after a crash."""

import logging
import uuid
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from arena.accounts import audit
from arena.errors import UserError
from arena.jobs.leases import LEASE, leased, unleased
from arena.jobs.models import Job
from arena.notices.announcing import announce
from arena.notices.models import Event
from arena.operations import disk
from arena.operations.logs import log_error

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 10
# The database is restarting or busy. The job stays unfinished, and the sweep sends it again.
OUTAGES = (OperationalError, InterfaceError)
Watcher = Callable[[str, int, int], None]


class JobCancelled(Exception):
    """Its text, if any, is the report of what was done until then."""


class LeaseLost(Exception):
    """Another worker has taken the job over, so this one must write nothing more."""


class Run:
    """A handler's view of its job."""

    def __init__(self, job: Job, holder: uuid.UUID, watcher: Watcher | None) -> None:
        self.job = job
        self.holder = holder
        self._row = Job.objects.filter(pk=job.pk, lease_holder=holder)
        self._watcher = watcher

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        if not self._row.update(stage=stage, steps_done=done, steps=total):
            raise LeaseLost
        if self._watcher:
            self._watcher(stage, done, total)

    def record_spending(self, spent: float, unconfirmed: float) -> None:
        if (spent, unconfirmed) != (self.job.spent, self.job.unconfirmed):
            if not self._row.update(spent=spent, unconfirmed=unconfirmed):
                raise LeaseLost
            self.job.spent, self.job.unconfirmed = spent, unconfirmed

    def is_cancelled(self) -> bool:
        requested = self._row.values_list("cancel_requested", flat=True).first()
        if requested is None:
            raise LeaseLost
        return requested

    def is_mine_to_end(self, error: BaseException) -> bool:
        """Whether this error ends the job, rather than leaving it to be run again."""
        if isinstance(error, (LeaseLost, *OUTAGES)) and not disk.is_from_full_disk(error):
            return False
        return self._row.filter(state=Job.State.RUNNING).exists()

    def finish(self, state: Job.State, report: str, result: dict[str, Any] | None = None) -> None:
        """A handler may call this itself, to finish in the same transaction as its last write."""
        found = {} if result is None else {"result": result}
        self._row.filter(state=Job.State.RUNNING).update(state=state, report=report, **found)
        if state == Job.State.FAILED and self.job.asks_models:
            announce(self.job.arena_id, Event.RUN_FAILED, str(self.job.pk))


def send(job: Job) -> None:
    """Tell a worker about the job once it is committed. If that fails, the sweep tells one."""

    def publish() -> None:
        from arena.celery import app  # not at the start: it is large, and voting needs none of it

        try:
            app.send_task("arena.jobs.tasks.run", [str(job.pk)], ignore_result=True)
        except Exception as error:
            logger.warning("The broker took no message (%s).", type(error).__name__)

    transaction.on_commit(publish)


def request_cancel(job: Job) -> None:
    """Only a job that asks models can be cancelled. An import is undone instead."""
    if job.asks_models:
        if not (job.cancel_requested or job.is_finished):
            audit.note(job.arena, f"Cancelled “{job.title}”.")
        job.cancel_requested = True
        job.save(update_fields=["cancel_requested"])


def run_job(job_id: uuid.UUID | str, watcher: Watcher | None = None) -> None:
    """Run the job in this thread, unless it is finished or running elsewhere."""
    row = Job.objects.filter(pk=job_id, state__in=Job.UNFINISHED)
    with leased(row) as holder:
        if holder:
            row.update(state=Job.State.RUNNING, attempts=F("attempts") + 1)
            _run_handler(Run(row.select_related("arena").get(), holder, watcher))


def _run_handler(run: Run) -> None:
    try:
        if run.job.attempts > MAX_ATTEMPTS:
            raise UserError("The worker stopped each time it ran this. It may be out of memory.")
        run.finish(Job.State.DONE, import_string(settings.ARENA_JOB_HANDLERS[run.job.kind])(run))
    except LeaseLost:
        pass
    except OUTAGES as error:
        if not disk.is_from_full_disk(error):
            raise
        run.finish(Job.State.FAILED, disk.FULL)  # Another try would only fill it again.
    except (JobCancelled, KeyboardInterrupt) as stop:
        run.finish(Job.State.CANCELLED, str(stop) or "Cancelled.")
    except UserError as error:
        run.finish(Job.State.FAILED, str(error))
    except Exception:
        where_to_look = log_error(f"Job {run.job.pk}")
        run.finish(Job.State.FAILED, f"Something went wrong. {where_to_look}")


def abandoned() -> QuerySet[Job]:
    """The jobs whose message was lost or whose worker died."""
    long_ago = timezone.now() - LEASE
    return Job.objects.filter(unleased(), state__in=Job.UNFINISHED, sent_at__lt=long_ago)


def resend_abandoned() -> None:
    for job in abandoned():
        Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())
        send(job)
