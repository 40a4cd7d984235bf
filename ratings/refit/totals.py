"""Figures that take all of an arena's answers or votes to work out, and that few votes change."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from statistics import fmean

from django.db.models import Count, Exists, OuterRef, Sum

from arena.contests.models import Answer, Arena, Contestant
from arena.generation.reliability import Reliability, with_failed_fetches
from arena.generation.todays_prices import costs_at_todays_prices
from ratings.stats.elo import Replay
from votes.models import Vote


class Totals:
    """Each is worked out when first asked for. `following` forgets those that a vote changes."""

    def __init__(self, arena: Arena, answered: Mapping[int, Reliability]) -> None:
        self._arena, self._answered = arena, answered
        self.replay = Replay()
        self._costs: dict[int, float | None] = {}
        self._excluded_votes: int | None = None

    @cached_property
    def reliability(self) -> Mapping[int, Reliability]:
        """By contestant id, without its live calls."""
        return with_failed_fetches(self._arena, self._answered)

    @cached_property
    def with_dealable_answers(self) -> frozenset[int]:
        """Contestants' ids."""
        answered = Exists(Answer.objects.dealable().filter(contestant=OuterRef("pk")))
        return frozenset(self._arena.contestants.filter(answered).values_list("pk", flat=True))

    @cached_property
    def dealable_tasks(self) -> int:
        """The prompts that can get votes. Rewordings of one task count once."""
        answers = Answer.objects.dealable().filter(prompt__arena=self._arena)
        sides = answers.values_list("prompt", "prompt__family").annotate(sides=Count("pk"))
        return len({family or prompt for prompt, family, _ in sides.filter(sides__gte=2)})

    def mean_cost(self, contestant: Contestant) -> float | None:
        """Of an answer, in dollars."""
        if contestant.pk not in self._costs:
            dollars = costs_at_todays_prices(contestant).dollars
            self._costs[contestant.pk] = fmean(dollars) if dollars else None
        return self._costs[contestant.pk]

    def forget_costs(self, contestant_ids: Iterable[int]) -> None:
        for pk in contestant_ids:
            self._costs.pop(pk, None)

    def excluded_votes(self) -> int:
        if self._excluded_votes is None:
            excluded = self._arena.votes.not_automatic().filter(status=Vote.Status.EXCLUDED)
            self._excluded_votes = int(excluded.aggregate(n=Sum("count", default=0))["n"])
        return self._excluded_votes

    def forget_excluded_votes(self) -> None:
        self._excluded_votes = None
