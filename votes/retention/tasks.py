from arena.celery import app
from arena.jobs.scheduler import only_if
from votes.retention.clock import due_arenas, erase_due


@app.task
@only_if(lambda: bool(due_arenas()))
def erase_due_texts() -> None:
    erase_due()
