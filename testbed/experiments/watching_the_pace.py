"""The pace test, rerun every month on only the scores of the models released by then."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ratings.stats.arrays import Floats
from ratings.stats.benchmarks import trend
from ratings.stats.benchmarks.stitching import Problem, fit
from testbed.simulated_scores import YEARS, World

LAST_MONTH = 12 * YEARS
DOUBLING_MONTH = LAST_MONTH // 2
# A steady history is watched from the end of its first year.
FIRST_MONTH = 13


class Look(NamedTuple):
    month: int
    # The bend, if the test calls it a change.
    alarm: trend.Bend | None


def monthly_looks(world: World, first_month: int) -> Iterator[Look]:
    for month in range(first_month, LAST_MONTH + 1):
        yield Look(month, alarm(*known_by(world, month)))


def months_to_notice(world: World) -> int | None:
    """From a doubling of pace to the first report that progress has sped up."""
    for look in monthly_looks(world, DOUBLING_MONTH + 1):
        if look.alarm and look.alarm.after > look.alarm.before:
            return look.month - DOUBLING_MONTH
    return None


def known_by(world: World, month: int) -> tuple[Floats, Floats]:
    """Release dates and capabilities, from a fit of its own with the anchor that pages take."""
    everything = world.problem.scores
    scores = everything.only(world.years[everything.model] <= month / 12).groups()[0]
    problem = Problem(scores, anchor=int(scores.per_benchmark.argmax()))
    years = world.years[np.searchsorted(everything.models, scores.models)]
    return years, problem.anchored(fit(problem)).capability


def alarm(years: Floats, capability: Floats) -> trend.Bend | None:
    """As `trend.pace` decides, but it stops shuffling once the answer can only be no."""
    if not (bend := trend.best_bend(years, capability)):
        return None
    histories = as_strong = 1
    for strength in trend.steady_strengths(years, capability, bend, np.random.default_rng(0)):
        histories += 1
        as_strong += strength >= bend.strength
        if as_strong > trend.PACE_LEVEL * (trend.SHUFFLES + 1):
            return None
    return bend if trend.Pace(bend, as_strong / histories).has_changed else None
