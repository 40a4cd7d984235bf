from arena.celery import app
from arena.jobs.scheduler import only_if
from arena.notices.sending import due_notices, send_due


@app.task
@only_if(lambda: due_notices().exists())
def send_notices() -> None:
    send_due()
