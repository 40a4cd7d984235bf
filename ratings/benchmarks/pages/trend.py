"""Capability by release date."""

from datetime import date
from typing import Any

from django.http import QueryDict

from arena import charts
from ratings.benchmarks import sentences
from ratings.benchmarks.pages import efficiency
from ratings.benchmarks.pages.one_scale import capability_axis, interval
from ratings.benchmarks.pages.reported_scores import MOST_DOTS
from ratings.benchmarks.results import Model, Point, Trend
from ratings.benchmarks.stored import Results

MOST_TICKS = 6


def show(results: Results, query: QueryDict) -> dict[str, Any]:
    models = sentences.main_group(results.chosen.scale)
    dated = {each["model"]: each for each in models if each["date"]}
    context: dict[str, Any] = {"dated": len(dated), "undated": len(models) - len(dated)}
    if results.chosen.efficiency:
        context["efficiency"] = efficiency.section(results.chosen.efficiency)
    if not (trend := results.chosen.scale["trend"]):
        return context
    return context | {
        "trend": trend,
        "summary": sentences.gain(trend),
        "pace": sentences.pace(trend),
        "chart": _chart(trend, dated),
        "frontier": [dated[name] for name in reversed(trend["frontier"])],
    }


def _ordinal(point: Model | Point) -> int:
    return date.fromisoformat(point["date"] or "").toordinal()


def _chart(trend: Trend, dated: dict[str, Model]) -> charts.Chart:
    start, latest, ahead = trend["start"], trend["latest"], trend["naive_projection"]
    x = charts.Axis([_ordinal(start), _ordinal(ahead)])
    levels = [end for model in dated.values() for end in interval(model)]
    y = capability_axis([*levels, start["capability"], ahead["capability"]], vertical=True)

    def place(point: Model | Point) -> tuple[float, float]:
        return x.percent(_ordinal(point)), y.percent(point["capability"])

    def dot(model: Model, is_record: bool) -> charts.Dot:
        across, up = place(model)
        # With an interval on every model the chart is a thicket.
        bottom, top = map(y.percent, interval(model)) if is_record else (up, up)
        return charts.Dot(model["model"], across, up, across, across, top, bottom, is_record)

    records = [dot(dated[name], True) for name in trend["frontier"]]
    others = [dot(each, False) for name, each in dated.items() if name not in trend["frontier"]]
    charts.label(records[-1:])
    return charts.Chart(
        "Capability by release date. The table lists the models that were the best so far.",
        "",
        "Capability",
        _date_ticks(x),
        y.ticks(),
        dots=others[:: len(others) // MOST_DOTS + 1] + records,
        series=[charts.Series("Trend of the best", charts.path(map(place, (start, latest))), "")],
        guide=charts.path(map(place, (latest, ahead))),
    )


def _date_ticks(axis: charts.Axis) -> list[charts.Tick]:
    """Years, or half-years where there are few."""
    first, last = (date.fromordinal(round(end)) for end in (axis.low, axis.high))
    months, spelling = ((1,), "%Y") if last.year - first.year > 2 else ((1, 7), "%b %Y")
    days = [date(year, month, 1) for year in range(first.year, last.year + 1) for month in months]
    days = [day for day in days if first < day < last]
    return [
        charts.Tick(day.strftime(spelling), axis.at(day.toordinal()))
        for day in days[:: len(days) // MOST_TICKS + 1]
    ]
