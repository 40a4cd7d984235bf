"""Software efficiency (Ho et al. 2025): how fast the compute for a given capability falls.

capability = k * ln(compute) + b. Each family, one recipe in several sizes, gives a k, and these
are averaged by the families' sizes. With that k every model has a b, and a line is fitted to b over
release dates. The same capability then needs exp(slope / k) times less compute each year.

The interval comes from drawing k and the slope, each from Student's t, and working out the ratio:

- The error of k is that of a mean of families, so one family is not enough. It is never taken to
  be less than the scatter within the families implies, since a few of them can agree by luck.
  With two or three families, this makes the interval hold more often than 95% of the time.
- The slope's error comes from leaving out a family, or a model without one, at a time. A family's
  models share their recipe, and so their distance from the line.
- The slope moves with k, because later models tend to have more compute.
- As k nears 0 the ratio grows without bound, so a draw of k at or below 0 counts as infinite. If
  k is not clearly above 0, the interval is therefore open at one end or at both.

Errors of the capabilities are part of the scatter. Their unit cancels in the ratio, but another
anchor also changes what the fit's penalty holds back, and so moves the result somewhat.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from ratings.stats.arrays import Floats, Ints
from ratings.stats.benchmarks.trend import LEAST_YEARS, straight

LEAST_IN_FAMILY = 3
LEAST_FAMILIES = 2
LEAST_DATES = 3
DRAWS = 100_000


class Sizes(NamedTuple):
    """The models of one family."""

    log_compute: Floats
    capability: Floats

    @property
    def give_k(self) -> bool:
        return len(self.log_compute) >= LEAST_IN_FAMILY and bool(np.ptp(self.log_compute) > 0)

    @property
    def k(self) -> float:
        return straight(self.log_compute, self.capability)[0]


class Estimate(NamedTuple):
    value: float
    error: float
    freedom: int

    @property
    def margin(self) -> float:
        """Half of the 95% interval."""
        return float(scipy.special.stdtrit(self.freedom, 0.975) * self.error)

    def draws(self, rng: np.random.Generator) -> Floats:
        return self.value + self.error * rng.standard_t(self.freedom, DRAWS)


class Releases(NamedTuple):
    """Models with a date. Those of one family have the same `recipe`, counted from 0."""

    years: Floats
    log_compute: Floats
    capability: Floats
    recipe: Ints

    @property
    def give_line(self) -> bool:
        """Also with any one recipe left out."""
        firsts = np.unique(self.recipe, return_index=True)[1]
        dates = np.unique(self.years[firsts])
        return len(dates) >= LEAST_DATES and bool(np.ptp(self.years) >= LEAST_YEARS)


class Rate(NamedTuple):
    """The logarithm of the yearly factor, with a 95% interval whose ends may be infinite."""

    value: float
    lower: float
    upper: float
    # The line of b.
    slope: float
    intercept: float


def mean_k(families: Sequence[Sizes]) -> Estimate:
    """Of at least two families that each give a k."""
    sizes = np.array([len(each.capability) for each in families])
    weights, ks = sizes / sizes.sum(), np.array([each.k for each in families])
    between = ks.var(ddof=1) * (weights @ weights)
    misfits = np.concatenate([straight(*each)[1] for each in families])
    spreads = sizes * np.array([each.log_compute.var() for each in families])
    within = misfits @ misfits / (sizes - 2).sum() * (weights**2 / spreads).sum()
    return Estimate(float(weights @ ks), float(np.sqrt(max(between, within))), len(families) - 1)


def yearly_rate(releases: Releases, k: Estimate, rng: np.random.Generator) -> Rate:
    """For a k above 0, and releases that give a line."""
    years = releases.years
    b = releases.capability - k.value * releases.log_compute
    slope = _slope(years, b, releases.recipe)
    growth = straight(years, releases.log_compute)[0]
    ks = k.draws(rng)
    # What capability gains in a year, of which more compute explains k * growth.
    gains = slope.draws(rng) + k.value * growth
    rates = np.copysign(np.inf, gains)
    rates[ks > 0] = gains[ks > 0] / ks[ks > 0] - growth
    lower, upper = np.quantile(rates, [0.025, 0.975], method="nearest")
    intercept = b.mean() - slope.value * years.mean()
    return Rate(slope.value / k.value, float(lower), float(upper), slope.value, float(intercept))


def _slope(x: Floats, y: Floats, recipe: Ints) -> Estimate:
    """The least-squares slope, with the jackknife's error."""
    x, y = x - x.mean(), y - y.mean()
    terms = (np.ones_like(x), x, y, x * x, x * y)
    # For each recipe, the sums over all the others.
    n, sum_x, sum_y, sum_xx, sum_xy = (it.sum() - np.bincount(recipe, it) for it in terms)
    without = (sum_xy - sum_x * sum_y / n) / (sum_xx - sum_x**2 / n)
    error = np.sqrt((len(without) - 1) * without.var())
    return Estimate(straight(x, y)[0], float(error), len(without) - 2)
