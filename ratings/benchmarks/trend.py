"""The frontier's trend, in calendar dates."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from ratings.benchmarks.results import Pace, Point, Trend
from ratings.stats.benchmarks import trend
from ratings.stats.benchmarks.stitching import Parameters

DAYS_A_YEAR = 365.25
SEED = 0


def describe_trend(
    models: Sequence[str],
    released: Mapping[str, date],
    fitted: Parameters,
    replicates: Sequence[Parameters],
) -> Trend | None:
    if not (dated := [at for at, name in enumerate(models) if name in released]):
        return None
    years = np.array([year_of(released[models[at]]) for at in dated])
    capability = fitted.capability[dated]
    drawn = np.array([each.capability[dated] for each in replicates])
    if not (line := trend.frontier_line(years, capability, drawn)):
        return None

    def point(year: float) -> Point:
        return Point(date=day_of(year), capability=round(line.intercept + line.gain * year, 4))

    pace = trend.pace(years, capability, np.random.default_rng(SEED))
    return Trend(
        gain_per_year=round(line.gain, 4),
        lower=round(line.gain - line.margin, 4),
        upper=round(line.gain + line.margin, 4),
        frontier=[models[dated[at]] for at in trend.frontier(years, capability)],
        start=point(float(years.min())),
        latest=point(float(years.max())),
        naive_projection=point(float(years.max()) + 1),
        pace=_describe_pace(pace) if pace else None,
    )


def _describe_pace(pace: trend.Pace) -> Pace:
    return Pace(
        changed=pace.has_changed,
        p_value=round(pace.p_value, 4),
        date=day_of(pace.bend.at),
        before=round(pace.bend.before, 4),
        after=round(pace.bend.after, 4),
    )


def year_of(day: date) -> float:
    return day.toordinal() / DAYS_A_YEAR


def day_of(year: float) -> str:
    return date.fromordinal(round(year * DAYS_A_YEAR)).isoformat()
