from arena.celery import app
from arena.jobs.scheduler import only_if
from arena.operations import scrubbing
from arena.operations.models import OwedScrub


@app.task
@only_if(lambda: OwedScrub.objects.exists())
def scrub_if_owed() -> None:
    scrubbing.scrub_if_owed()
