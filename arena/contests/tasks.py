from arena.celery import app
from arena.contests.closing import close_due_arenas, due_to_close
from arena.jobs.scheduler import only_if


@app.task
@only_if(lambda: due_to_close().exists())
def close_due() -> None:
    close_due_arenas()
