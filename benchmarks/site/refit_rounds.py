"""Votes, refits and `rate` in turn. It runs inside an installation that `stock` has filled."""

from functools import partial
from itertools import cycle, islice
from typing import Any

from arena.accounts.models import User
from arena.contests.lifecycle import open_arena
from arena.contests.models import Arena, Role
from benchmarks.speed import RUNS, large_arena, seconds
from ratings.refit.keeping import Keeper
from ratings.refit.refitting import refit
from ratings.refit.snapshots import latest_snapshot
from ratings.stats import rate
from votes import arrivals
from votes.ballots import Ballot
from votes.casting import cast
from votes.dealing import next_battle
from votes.models import Vote

VOTERS, RUNS_FROM_SCRATCH = 20, 3


def measure(new_votes: int) -> dict[str, Any]:
    """The best times in seconds, after a warm-up, and whether both kinds of refit agreed."""
    arena, keeper = Arena.objects.get(), Keeper()
    open_arena(arena)
    voters = list(User.objects.order_by("pk")[:VOTERS])
    for voter in voters:
        arena.memberships.create(user=voter, role=Role.VOTER)
    stored = arena.votes.count()
    rate_alone = partial(rate, **large_arena(stored))
    arena.refresh_from_db()
    refit(arena, keeper)
    rate_alone()

    times: dict[str, list[float]] = {"kept": [], "scratch": [], "rate": []}
    is_same = True
    for run in range(1, 1 + RUNS):
        _vote(arena, voters, new_votes)
        times["kept"].append(seconds(partial(refit, arena, keeper)))
        times["rate"].append(seconds(rate_alone))
        result = _result(arena)
        assert result[0].controlled["votes"] == stored + run * new_votes
        if run > RUNS - RUNS_FROM_SCRATCH:
            times["scratch"].append(seconds(partial(refit, arena, Keeper())))
            is_same &= _result(arena) == result
    return {name: min(each) for name, each in times.items()} | {"is_same": is_same}


def _vote(arena: Arena, voters: list[User], votes: int) -> None:
    for voter, outcome in islice(zip(cycle(voters), cycle("aba")), votes):
        cast(next_battle(arena, voter), Ballot(Vote.Outcome(outcome)))
    arrivals.take_in(arena.pk)
    arena.refresh_from_db()


def _result(arena: Arena) -> tuple[Any, ...]:
    arena.schedule.refresh_from_db()
    return latest_snapshot(arena).boards, arena.schedule.weights
