"""Figures that take all of an arena's answers or votes to work out, and that few votes change."""

from collections.abc import Iterable, Mapping
from statistics import fmean

from django.db.models import Sum

from arena.contests.models import Arena, Contestant
from arena.generation.reliability import Reliability
from arena.generation.todays_prices import costs_at_todays_prices
from ratings.stats.elo import Replay
from votes.models import Vote


class Totals:
    """Each is worked out when first asked for, and holds until it is forgotten."""

    def __init__(self, answered: Mapping[int, Reliability]) -> None:
        self.answered = answered
        self.replay = Replay()
        self._costs: dict[int, float | None] = {}
        self._excluded_votes: int | None = None

    def mean_cost(self, contestant: Contestant) -> float | None:
        """Of an answer, in dollars."""
        if contestant.pk not in self._costs:
            dollars = costs_at_todays_prices(contestant).dollars
            self._costs[contestant.pk] = fmean(dollars) if dollars else None
        return self._costs[contestant.pk]

    def forget_costs(self, contestant_ids: Iterable[int]) -> None:
        for pk in contestant_ids:
            self._costs.pop(pk, None)

    def excluded_votes(self, arena: Arena) -> int:
        if self._excluded_votes is None:
            excluded = arena.votes.not_automatic().filter(status=Vote.Status.EXCLUDED)
            self._excluded_votes = int(excluded.aggregate(n=Sum("count", default=0))["n"])
        return self._excluded_votes

    def forget_excluded_votes(self) -> None:
        self._excluded_votes = None
