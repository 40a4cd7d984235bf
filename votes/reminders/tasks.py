from django.conf import settings

from arena.celery import app
from arena.jobs.scheduler import only_if
from arena.reminders import outbox
from votes.reminders.reminding import has_mail_to_queue, queue_what_is_due


@app.task
@only_if(lambda: settings.ARENA_SENDS_MAIL and (outbox.has_work() or has_mail_to_queue()))
def send_mail() -> None:
    from votes.reminders.sending import send_due_mail  # large, and the scheduler needs none of it

    if settings.ARENA_SENDS_MAIL:
        queue_what_is_due()
        send_due_mail()
