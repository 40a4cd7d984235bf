"""The state of the whole site, in Prometheus' text format."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Max, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

from arena.contests.models import Arena
from arena.generation.models import CallRecord, Failure
from arena.jobs.models import Job
from arena.operations.heartbeats import silences
from ratings.models import Snapshot
from votes.arrivals import waiting_since
from votes.models import Vote

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


def _gauge(
    name: str, meaning: str, label: str, samples: Iterable[tuple[str, float]]
) -> Iterator[str]:
    yield f"# HELP arena_{name} {meaning}\n# TYPE arena_{name} gauge\n"
    for key, value in samples:
        yield f'arena_{name}{{{label}="{str(key).translate(_ESCAPES)}"}} {value}\n'


def _ages(rows: Iterable[tuple[str, datetime | None]]) -> Iterator[tuple[str, float]]:
    for key, when in rows:
        yield key, round((timezone.now() - when).total_seconds(), 1) if when else 0


def _oldest_changes() -> Iterator[tuple[str, datetime | None]]:
    """By slug, of those that no snapshot holds, whether or not a worker has taken them in."""
    arrived = waiting_since()
    for pk, slug, stale_since in Arena.objects.values_list("pk", "slug", "stale_since"):
        yield slug, min(filter(None, [stale_since, arrived.get(pk)]), default=None)


def _lines() -> Iterator[str]:
    # A stored series of an anonymous arena's total would say when each vote was cast.
    named = Arena.objects.filter(is_anonymous=False)
    slugs = dict(named.values_list("pk", "slug"))
    votes = dict(Vote.objects.counted().values_list("arena").annotate(n=Sum("count")))
    yield from _gauge(
        "votes",
        "Votes that count.",
        "arena",
        ((slug, votes.get(pk, 0)) for pk, slug in slugs.items()),
    )
    jobs = dict(
        Job.objects.filter(state__in=Job.UNFINISHED)
        .order_by()
        .values_list("state")
        .annotate(n=Count("pk"))
    )
    yield from _gauge(
        "queue_depth",
        "Unfinished jobs.",
        "state",
        ((each.value, jobs.get(each, 0)) for each in Job.UNFINISHED),
    )
    snapshots = Snapshot.objects.filter(arena__in=named)
    newest = snapshots.values_list("arena__slug").annotate(at=Max("created_at"))
    yield from _gauge("snapshot_age_seconds", "Since the last refit.", "arena", _ages(newest))
    stale = _oldest_changes()
    yield from _gauge(
        "board_delay_seconds", "How long a change has waited for a refit.", "arena", _ages(stale)
    )
    failed = Failure.objects.values_list("contestant__endpoint__name").annotate(n=Count("pk"))
    yield from _gauge(
        "provider_errors", "Answers that failed and await a retry.", "endpoint", failed
    )
    live = CallRecord.objects.values_list("contestant__endpoint__name").annotate(
        n=Sum("live_failures")
    )
    yield from _gauge("provider_live_errors", "Failed calls in live battles.", "endpoint", live)
    yield from _gauge(
        "worker_silence_seconds", "Since a worker was last seen.", "worker", silences().items()
    )


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.ARENA_METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.ARENA_METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse("".join(_lines()), content_type="text/plain; version=0.0.4; charset=utf-8")
