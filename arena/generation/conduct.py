"""How often each contestant fails or is cut off, and whether its stream is safe to show."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import Count, F

from arena.contests.models import Arena, Contestant
from arena.generation.calls import Call
from arena.generation.models import Conduct
from arena.generation.planning import failures_without_answer


class Reliability(NamedTuple):
    asked: int
    failed: int
    cut_off: int


def reliability(arena: Arena, answered: Mapping[int, Reliability]) -> dict[int, Reliability]:
    """By contestant id: the record of its stored answers, its failed fetches and its live calls."""
    failures = failures_without_answer(arena)
    rows = [
        *((pk, n, n, 0) for pk, n in failures.values_list("contestant").annotate(n=Count("pk"))),
        *Conduct.objects.filter(contestant__arena=arena).values_list(
            "contestant", "live_calls", "live_failures", "live_cut_offs"
        ),
    ]
    totals = dict(answered)
    for pk, asked, failed, cut_off in rows:
        before = totals.get(pk, Reliability(0, 0, 0))
        totals[pk] = Reliability(
            before.asked + asked, before.failed + failed, before.cut_off + cut_off
        )
    return totals


def note_reasoning(calls: Iterable[Call]) -> None:
    for contestant, aloud in {(c.contestant, c.thought_aloud) for c in calls if c.replies}:
        conduct, _ = Conduct.objects.get_or_create(contestant=contestant)
        if conduct.thinks_aloud not in (True, aloud):
            conduct.thinks_aloud = aloud
            conduct.save(update_fields=["thinks_aloud"])


def streams_only_its_answer(contestant: Contestant) -> bool:
    """Reasoning with no opening tag looks like an answer until it ends, so go by the record."""
    return Conduct.objects.filter(contestant=contestant, thinks_aloud=False).exists()


def note_live_call(call: Call) -> None:
    Conduct.objects.get_or_create(contestant=call.contestant)
    row = Conduct.objects.filter(contestant=call.contestant)
    if call.error:
        row.update(last_live_error=str(call.error))
    if not (call.error and call.error.blocks_endpoint):  # a bad key is not the model's failure
        cut_off = not call.error and call.replies[-1].finish != "complete"
        row.update(
            live_calls=F("live_calls") + 1,
            live_failures=F("live_failures") + int(bool(call.error)),
            live_cut_offs=F("live_cut_offs") + int(cut_off),
        )
    note_reasoning([call])
