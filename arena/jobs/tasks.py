from arena.celery import app
from arena.jobs.running import abandoned, resend_abandoned, run_job
from arena.jobs.scheduler import only_if
from arena.operations import heartbeats


@app.task
def run(job_id: str) -> None:
    run_job(job_id)


@app.task
@only_if(lambda: heartbeats.is_late("jobs") or abandoned().exists())
def sweep() -> None:
    heartbeats.beat("jobs")
    resend_abandoned()
