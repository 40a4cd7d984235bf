"""Sending the notices that are due, each at most once."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from arena.generation.providers.types import ProviderError
from arena.notices import channels
from arena.notices.models import Event, Notice

PAUSES = [timedelta(minutes=minutes) for minutes in (1, 5, 30)]
# An older one comes from a restored backup, or from a worker that was stopped for long.
STILL_NEWS = timedelta(hours=6)


def due_notices() -> QuerySet[Notice]:
    return Notice.objects.filter(state=Notice.State.WAITING, due_at__lte=timezone.now())


def send_due() -> None:
    due = due_notices()
    for notice in due.select_related("channel__arena").order_by("pk"):
        if not due.filter(pk=notice.pk).update(state=Notice.State.SENDING):
            continue  # another worker has it
        outcome = _send(notice) if _is_news(notice) else {"state": Notice.State.DROPPED}
        Notice.objects.filter(pk=notice.pk).update(**outcome)


def _is_news(notice: Notice) -> bool:
    if notice.event == Event.OPENED and not notice.channel.arena.is_open:
        return False
    return timezone.now() - notice.created_at < STILL_NEWS


def _send(notice: Notice) -> dict[str, object]:
    """Returns the fields that say how it went."""
    try:
        channels.post(notice.channel, Event(notice.event))
    except ProviderError as error:
        if error.permanent or notice.attempts == len(PAUSES):
            return {"state": Notice.State.FAILED, "problem": str(error)}
        return {
            "state": Notice.State.WAITING,
            "problem": str(error),
            "attempts": notice.attempts + 1,
            "due_at": timezone.now() + PAUSES[notice.attempts],
        }
    return {"state": Notice.State.SENT, "problem": ""}
