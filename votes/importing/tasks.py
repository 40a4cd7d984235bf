from django.db import connection

from arena.celery import app
from arena.jobs.scheduler import only_if
from votes.importing import previews
from votes.importing.erasing import empty_write_ahead_log
from votes.importing.jobs import clear_up_given_up, given_up


@app.task
@only_if(lambda: previews.abandoned().exists() or given_up().exists())
def erase_abandoned_uploads() -> None:
    previews.forget_abandoned()
    clear_up_given_up()
    empty_write_ahead_log()


@app.task
@only_if(lambda: connection.vendor == "sqlite")
def empty_log() -> None:
    """For an earlier import, if a long read was in its way."""
    empty_write_ahead_log()
