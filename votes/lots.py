"""A schedule as a lot of tickets, so that drawing a pair takes no longer with many models."""

import itertools
import math
import random
from bisect import bisect
from collections.abc import Sequence, Set
from dataclasses import dataclass

Pair = tuple[int, int]

TICKETS = 1024


def tickets(contestant_ids: Sequence[int], weights: Sequence[float], chance: random.Random) -> str:
    """Each names a pair, as in "3,7 3,9". A pair gets its share, rounded up or down by chance.

    Every refit deals them out anew, so a pair that is due less than one still gets its turns.
    """
    if not weights:
        return ""
    pairs, ends = list(itertools.combinations(contestant_ids, 2)), [*itertools.accumulate(weights)]
    start, step = chance.random(), ends[-1] / TICKETS
    places = (bisect(ends, (start + n) * step, hi=len(ends) - 1) for n in range(TICKETS))
    return " ".join("{},{}".format(*pairs[place]) for place in places)


@dataclass(frozen=True)
class Lot:
    tickets: Sequence[str] = ()
    scheduled: Set[int] = frozenset()
    top_share: float = 1
    """What a pair is worth that the schedule does not know, where all tickets are worth 1."""

    @classmethod
    def stored(cls, tickets: str, contestant_ids: Sequence[int], top_share: float) -> "Lot":
        return cls(tickets.split(), frozenset(contestant_ids), top_share) if tickets else cls()

    def draw(self, models: Set[int], chance: random.Random) -> Pair | None:
        """A pair of these models, of which there are two or more. None is a blank: draw again."""
        newcomers = models - self.scheduled
        unknown_pairs = math.comb(len(models), 2) - math.comb(len(models) - len(newcomers), 2)
        worth = unknown_pairs * self.top_share
        if not self.tickets or chance.random() * (1 + worth) < worth:
            return pair_with(newcomers, models, chance)
        low, high = map(int, chance.choice(self.tickets).split(","))
        return (low, high) if low in models and high in models else None


def pair_with(some: Set[int], everyone: Set[int], chance: random.Random) -> Pair:
    """Any pair that has one of `some` in it, all being equally likely."""
    while True:
        one = chance.choice(sorted(some))
        other = chance.choice(sorted(everyone - {one}))
        if other not in some or one < other:  # or such a pair would have two chances
            return min(one, other), max(one, other)
