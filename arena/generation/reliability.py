"""How often each contestant fails or is cut off, and whether its stream is safe to show."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Count, Exists, F, OuterRef, QuerySet

from arena.contests.models import Answer, Arena, Contestant
from arena.generation import cut_prompts, pictures
from arena.generation.models import CallRecord, Failure

if TYPE_CHECKING:  # Refits read this record, and need no HTTP client.
    from arena.generation.calls import AnswerCall, LiveCall


class Reliability(NamedTuple):
    asked: int
    failed: int
    cut_off: int


def failures_without_answer(arena: Arena) -> QuerySet[Failure]:
    """An import may have supplied the answer since, or the model been left out of the prompt."""
    answered = Answer.objects.filter(
        is_standing=True, contestant=OuterRef("contestant"), prompt=OuterRef("prompt")
    )
    failures = Failure.objects.filter(~Exists(answered), contestant__arena=arena)
    return failures.exclude(contestant__takes_pictures=False, prompt__has_pictures=True)


def with_failed_fetches(arena: Arena, records: Mapping[int, Reliability]) -> dict[int, Reliability]:
    """`records` are by contestant id."""
    failures = failures_without_answer(arena).values_list("contestant").annotate(n=Count("pk"))
    return _added(records, ((pk, n, n, 0) for pk, n in failures))


def with_live_calls(arena: Arena, records: Mapping[int, Reliability]) -> dict[int, Reliability]:
    calls = CallRecord.objects.filter(contestant__arena=arena)
    columns = ("contestant", "live_calls", "live_failures", "live_cut_offs")
    return _added(records, calls.values_list(*columns))


def _added(
    records: Mapping[int, Reliability], rows: Iterable[tuple[int, int, int, int]]
) -> dict[int, Reliability]:
    totals = dict(records)
    for pk, asked, failed, cut_off in rows:
        before = totals.get(pk, Reliability(0, 0, 0))
        totals[pk] = Reliability(
            before.asked + asked, before.failed + failed, before.cut_off + cut_off
        )
    return totals


def note_reasoning(calls: Iterable["AnswerCall | LiveCall"]) -> None:
    for contestant, aloud in {(c.contestant, c.thought_aloud) for c in calls if c.replies}:
        record, _ = CallRecord.objects.get_or_create(contestant=contestant)
        if record.thinks_aloud not in (True, aloud):
            record.thinks_aloud = aloud
            record.save(update_fields=["thinks_aloud"])


def note_cut_prompts(calls: Iterable["AnswerCall | LiveCall"]) -> None:
    for call in calls:
        if call.is_answered and call.prompt_was_cut:
            CallRecord.objects.get_or_create(contestant=call.contestant)
            record = CallRecord.objects.filter(contestant=call.contestant)
            record.update(cut_prompts=F("cut_prompts") + 1)


def cut_prompt_warnings(arena: Arena) -> list[str]:
    records = CallRecord.objects.filter(contestant__arena=arena, cut_prompts__gt=0)
    counts = records.order_by("contestant__name").values_list("contestant__name", "cut_prompts")
    return [cut_prompts.warning(name, prompts) for name, prompts in counts]


def streams_only_its_answer(contestant: Contestant) -> bool:
    """Reasoning with no opening tag looks like an answer until it ends, so go by the record."""
    return CallRecord.objects.filter(contestant=contestant, thinks_aloud=False).exists()


def note_live_call(call: "LiveCall") -> None:
    if call.refused_pictures:
        pictures.set_takes_pictures(call.contestant, False)
        return
    CallRecord.objects.get_or_create(contestant=call.contestant)
    row = CallRecord.objects.filter(contestant=call.contestant)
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
    note_cut_prompts([call])
