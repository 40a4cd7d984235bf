"""The estimate for all missing answers, without making a call for each.

A cost rises in step with a prompt's length. So prompts that differ in nothing else are taken
together, as a pile, and a model's cost is worked out once for each pile.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import (
    Case,
    Count,
    Expression,
    F,
    Func,
    IntegerField,
    Min,
    OuterRef,
    Q,
    QuerySet,
    Sum,
    TextField,
    When,
)

from arena import sql
from arena.contests.models import Arena, Contestant, Prompt
from arena.generation import costs, planning, sampling
from arena.generation.model_settings import ModelSettings
from arena.generation.models import UnfinishedAnswer
from arena.generation.planning import Estimate, Share
from arena.text.prompt_context import Attached, Context, stored_context

if sql.IS_POSTGRESQL:
    _BYTES, _ITEMS = "octet_length(%(expressions)s)", "jsonb_array_length"
    _FIRST = "(%(expressions)s ->> 0)"
else:
    _BYTES, _ITEMS = "length(CAST(%(expressions)s AS blob))", "json_array_length"
    _FIRST = "json_extract(%(expressions)s, '$[0]')"
# So many piles are gathered before their costs are added up, which bounds the memory.
PILES_AT_A_TIME = 2000


class _Kind(NamedTuple):
    """What the prompts of a pile have in common. Models are ids, with commas between them."""

    answered_by: str | None
    failed_by: str | None
    turns: int = 1
    pictures: tuple[Attached, ...] = ()

    def lacks(self, contestants: Iterable[Contestant]) -> list[Contestant]:
        settled = set(f"{self.answered_by},{self.failed_by}".split(","))
        able = (each for each in contestants if each.takes_pictures or not self.pictures)
        return [each for each in able if str(each.pk) not in settled]


@dataclass
class _Pile:
    """Its sizes are those of `costs.bytes_sent`."""

    prompts: int = 0
    total_size: int = 0
    least_size: float = float("inf")

    def add(self, prompts: int, total_size: int, least_size: float) -> None:
        self.prompts += prompts
        self.total_size += total_size
        self.least_size = min(self.least_size, least_size)


# A kind, and then the arguments of `_Pile.add`.
_Part = tuple[_Kind, int, int, int]


def estimate(
    arena: Arena, retry_before: datetime | None = None, sample: int | None = None
) -> Estimate:
    """What `planning.estimate` gives for the `missing_calls`, with the models in order of id."""
    if sample is not None:
        return planning.estimate(sampling.sample_calls(arena, sample, retry_before))
    # An answer that has some of its turns costs only the rest, so those are taken one by one.
    begun = UnfinishedAnswer.objects.filter(contestant__arena=arena).values("prompt")
    shares = {}
    if begun_ids := set(begun.values_list("prompt", flat=True)):
        calls = planning.missing_calls(arena, retry_before, among=begun_ids)
        shares = {share.pk: share for share in planning.estimate(calls).shares}
    prompts = planning.waiting_prompts(arena, retry_before).exclude(pk__in=begun)
    for share in _shares(list(planning.connected(arena)), _parts(prompts, retry_before)):
        shares[share.pk] = _together(shares[share.pk], share) if share.pk in shares else share
    return Estimate([shares[pk] for pk in sorted(shares)])


def _parts(prompts: QuerySet[Prompt], retry_before: datetime | None) -> Iterator[_Part]:
    """The database sums up the plain prompts, which most are. The others are read one by one."""
    answers, failures = planning.settling(retry_before)
    described = prompts.annotate(answered_by=_models_of(answers), failed_by=_models_of(failures))
    described = described.alias(
        items=_number_of("turns") + _number_of("history") + _number_of("attachments")
    )
    is_plain, size = Q(items=1), _size_of_plain()
    plain = described.filter(is_plain).values_list("answered_by", "failed_by")
    for answered_by, failed_by, number, total, least in plain.annotate(
        number=Count("pk"), total=Sum(size), least=Min(size)
    ).iterator():
        yield _Kind(answered_by, failed_by), number, total, least
    others = described.exclude(is_plain)
    rows = others.values_list("answered_by", "failed_by", "turns", *Context._fields)
    for answered_by, failed_by, turns, *stored in rows.iterator(100):
        context = stored_context(*stored)
        sent = costs.bytes_sent(turns, context)
        yield _Kind(answered_by, failed_by, len(turns), tuple(context.pictures)), 1, sent, sent


def _models_of(rows: QuerySet[Any]) -> QuerySet[Any]:
    ids = Func("contestant", template=sql.joined("%(expressions)s"), output_field=TextField())
    return rows.filter(prompt=OuterRef("pk")).values_list(ids)


def _number_of(column: str) -> Func:
    return Func(column, function=_ITEMS, output_field=IntegerField())


def _size_of_plain() -> Expression:
    """`costs.bytes_sent` for one turn, with no earlier messages and no files."""

    def size(text: F | Func) -> Func:
        return Func(text, template=_BYTES, output_field=IntegerField())

    def if_given(column: str, around: int) -> Case:
        return Case(When(**{column: ""}, then=0), default=size(F(column)) + around)

    return (
        size(Func("turns", template=_FIRST, output_field=TextField()))
        + if_given("instructions", costs.TOKENS_AROUND_A_MESSAGE)
        + if_given("reference", costs.BYTES_AROUND_A_SOURCE)
    )


def _shares(contestants: list[Contestant], parts: Iterable[_Part]) -> Iterator[Share]:
    """A model has one for each pile that it is to answer."""
    models = {each.pk: ModelSettings.of(each) for each in contestants}
    usual = planning.usual_output_tokens(contestants)
    for kind, pile in _piles(parts):
        mean = pile.total_size / pile.prompts
        for contestant in kind.lacks(contestants):
            model, tokens = models[contestant.pk], usual.get(contestant.pk)
            likely = costs.likely_cost_by_size(model, kind.turns, mean, kind.pictures, tokens)
            highest = costs.highest_cost_by_size(model, kind.turns, mean, kind.pictures)
            least = costs.highest_cost_by_size(model, kind.turns, pile.least_size, kind.pictures)
            yield Share(
                model,
                contestant.pk,
                pile.prompts,
                likely * pile.prompts,
                highest * pile.prompts,
                least,
            )


def _piles(parts: Iterable[_Part]) -> Iterator[tuple[_Kind, _Pile]]:
    piles: defaultdict[_Kind, _Pile] = defaultdict(_Pile)
    for kind, prompts, total_size, least_size in parts:
        piles[kind].add(prompts, total_size, least_size)
        if len(piles) == PILES_AT_A_TIME:
            yield from piles.items()
            piles.clear()
    yield from piles.items()


def _together(one: Share, other: Share) -> Share:
    return Share(
        one.model,
        one.pk,
        one.answers + other.answers,
        one.likely + other.likely,
        one.highest + other.highest,
        min(one.least_cap, other.least_cap),
    )
