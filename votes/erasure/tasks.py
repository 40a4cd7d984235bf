from arena.celery import app
from arena.jobs.scheduler import only_if
from votes.erasure.starting import resume_stopped, stopped_erasures


@app.task
@only_if(lambda: stopped_erasures().exists())
def resume_erasures() -> None:
    resume_stopped()
