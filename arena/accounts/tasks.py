from django.contrib.sessions.models import Session
from django.utils import timezone

from arena.accounts.sessions import SessionStore
from arena.celery import app
from arena.jobs.scheduler import only_if


@app.task
@only_if(lambda: Session.objects.filter(expire_date__lt=timezone.now()).exists())
def clear_expired_sessions() -> None:
    SessionStore.clear_expired()
