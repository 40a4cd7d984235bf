import time

from django.utils import timezone

from arena.operations.models import Heartbeat

WORKERS = ("ratings", "jobs")
EVERY_SECONDS = 10
# A worker that is running is heard within this time.
LATE_AFTER_SECONDS = EVERY_SECONDS + 5

_written: dict[tuple[str, ...], float] = {}


def beat(*workers: str) -> None:
    """Call it as often as you like. These are all that an idle site writes to its database."""
    soonest = EVERY_SECONDS - 1  # or a task that comes a moment early would miss its beat
    if time.monotonic() > _written.get(workers, -soonest) + soonest:
        _written[workers] = time.monotonic()
        rows = Heartbeat.objects.filter(name__in=workers)
        if rows.update(seen_at=timezone.now()) < len(workers):
            beats = [Heartbeat(name=name, seen_at=timezone.now()) for name in workers]
            Heartbeat.objects.bulk_create(beats, ignore_conflicts=True)


def is_late(worker: str) -> bool:
    return silences().get(worker, LATE_AFTER_SECONDS) >= LATE_AFTER_SECONDS


def silences() -> dict[str, float]:
    """Seconds since each kind of worker was seen. One that never was is left out."""
    return {
        each.name: (timezone.now() - each.seen_at).total_seconds()
        for each in Heartbeat.objects.all()
    }
