"""How fast the best model improves, and whether that pace has changed. Times are in years.

The pace test finds the best single bend in the middle 60% of the period, with four records on each
side, counting the bend in both. It compares the squared error saved with 999 steady histories, made
by shuffling the models' distances from the trend, and reports a change at p ≤ 0.05. That level
holds for one look. `benchmarks.stitching` measures what looking every month makes of it.

The yearly gain's interval combines the line's standard error with its spread over the refits.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.arrays import Floats, Ints

LEAST_RECORDS = 4
LEAST_YEARS = 0.25
RECORDS_EACH_SIDE = 4
# Near either end of the time span, a few lucky releases look like a bend.
END_SHARE = 0.2
SHUFFLES = 999
PACE_LEVEL = 0.05


class Line(NamedTuple):
    """The frontier's least-squares line. `margin` is half of the 95% interval of `gain`."""

    gain: float
    intercept: float
    margin: float


class Bend(NamedTuple):
    """The best line with one change of slope. `strength` is the squared error that it saves."""

    at: float
    before: float
    after: float
    strength: float


class Pace(NamedTuple):
    bend: Bend
    p_value: float

    @property
    def has_changed(self) -> bool:
        return self.p_value <= PACE_LEVEL


def frontier(years: Floats, capability: Floats) -> Ints:
    """The models that were the best so far at their release. Of one day's, only the best."""
    order = np.lexsort((-capability, years))
    best_before = np.concatenate([[-np.inf], np.maximum.accumulate(capability[order])[:-1]])
    return order[capability[order] > best_before]


def frontier_line(years: Floats, capability: Floats, replicates: Floats) -> Line | None:
    """replicates: (r, m) capabilities. The interval adds their doubt to the line's own."""
    records = frontier(years, capability)
    x, y = years[records], capability[records]
    if len(records) < LEAST_RECORDS or np.ptp(x) < LEAST_YEARS:
        return None
    gain, errors = straight(x, y)
    variance = errors @ errors / (len(x) - 2) / (len(x) * x.var())
    others = [(frontier(years, each), each) for each in replicates]
    gains = [straight(years[own], each[own])[0] for own, each in others if len(own) > 1]
    variance += np.var(gains) if gains else 0
    margin = scipy.special.stdtrit(len(x) - 2, 0.975) * np.sqrt(variance)
    return Line(gain, float(y.mean() - gain * x.mean()), float(margin))


def pace(years: Floats, capability: Floats, rng: np.random.Generator) -> Pace | None:
    """Whether the frontier bends more than it would at a steady pace.

    Records are not independent points, and the bend is chosen by looking, so an F test
    does not apply. Steady histories are made by shuffling how far each model lay from the trend.
    """
    if not (bend := best_bend(years, capability)):
        return None
    strengths = np.array(list(steady_strengths(years, capability, bend, rng)))
    return Pace(bend, float((1 + (strengths >= bend.strength).sum()) / (1 + len(strengths))))


def steady_strengths(
    years: Floats, capability: Floats, bend: Bend, rng: np.random.Generator
) -> Iterator[float]:
    """Of the best bend in each steady history that has enough records for one."""
    records = frontier(years, capability)
    steady = straight(years[records], capability[records])[0] * years
    since = years - bend.at
    offsets = capability - since * np.where(since < 0, bend.before, bend.after)
    shuffled = (best_bend(years, steady + rng.permutation(offsets)) for _ in range(SHUFFLES))
    return (each.strength for each in shuffled if each)


def straight(x: Floats, y: Floats) -> tuple[float, Floats]:
    """The slope and the residuals."""
    x, y = x - x.mean(), y - y.mean()
    slope = float(x @ y / (x @ x))
    return slope, y - slope * x


def best_bend(years: Floats, capability: Floats) -> Bend | None:
    records = frontier(years, capability)
    x, y = years[records], capability[records]
    places, end = x[RECORDS_EACH_SIDE - 1 : 1 - RECORDS_EACH_SIDE], END_SHARE * np.ptp(years)
    places = places[(places > years.min() + end) & (places < years.max() - end)]
    if not len(places):
        return None
    slope, errors = straight(x, y)
    # Each row is one place's hinge, less the part of it that the straight line already explains.
    hinges, centred = np.maximum(x - places[:, None], 0), x - x.mean()
    tilts = hinges @ centred / (centred @ centred)
    hinges -= hinges.mean(axis=1, keepdims=True) + tilts[:, None] * centred
    changes = hinges @ errors / (hinges**2).sum(axis=1)
    explained = changes * (hinges @ errors)
    best = explained.argmax()
    before = slope - changes[best] * tilts[best]
    return Bend(*map(float, (places[best], before, before + changes[best], explained[best])))
