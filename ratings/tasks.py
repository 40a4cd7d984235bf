"""Messages that wait in a broker carry a task's name, so each keeps the name it was released by."""

import threading

from arena.celery import app
from arena.jobs import on_call
from arena.jobs.scheduler import only_if
from arena.operations import heartbeats
from ratings.analyses.running import ALL_ANALYSES
from ratings.benchmarks.fitting import SCALES
from ratings.leaderboard.announcing import announce_safe_choices, newly_safe
from ratings.refit.prepared_answers import PREPARED_ANSWERS
from ratings.refit.refitting import REFIT

# One fewer than the worker has threads, so that long refits never hold up heartbeats.
_refitting = threading.Semaphore(2)


@app.task(name="ratings.tasks.refit_stale")
@only_if(REFIT.has_work, or_after_seconds=heartbeats.EVERY_SECONDS)
def refit_stale() -> None:
    if on_call.has_no_work_waiting():
        heartbeats.beat("ratings", "jobs")
    else:
        heartbeats.beat("ratings")
    if _refitting.acquire(blocking=False):
        try:
            REFIT.run_where_due()
        finally:
            _refitting.release()


@app.task(name="ratings.tasks.study_stale")
@only_if(ALL_ANALYSES.has_work)
def analyse_stale() -> None:
    ALL_ANALYSES.run_where_due()


@app.task(name="ratings.benchmarks.tasks.fit_stale")
@only_if(SCALES.has_work)
def fit_stale_scores() -> None:
    SCALES.run_where_due()


@app.task(name="ratings.tasks.prepare_answers")
@only_if(PREPARED_ANSWERS.has_work)
def prepare_answers() -> None:
    PREPARED_ANSWERS.run_where_due()


@app.task(name="ratings.tasks.announce_safe_choices")
@only_if(lambda: bool(newly_safe()))
def announce_choices() -> None:
    announce_safe_choices()
