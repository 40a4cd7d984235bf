"""Capability against training compute, which is part of the Trend page."""

import math
from typing import Any

from arena import charts
from ratings.benchmarks import sentences
from ratings.benchmarks.pages.one_scale import capability_axis
from ratings.benchmarks.pages.reported_scores import MOST_DOTS
from ratings.benchmarks.results import Efficiency, Trained

MOST_TICKS = 6
MOST_FAMILIES = 12


def section(found: Efficiency) -> dict[str, Any]:
    families = sorted(found["families"], key=lambda each: -each["models"])
    return {
        "found": found,
        "summary": sentences.efficiency(found),
        "left_out": sentences.left_out_of_efficiency(found),
        "families": families[:MOST_FAMILIES],
        "is_thinned": len(found["models"]) >= MOST_DOTS,
        "chart": _chart(found) if found["models"] else None,
    }


def _chart(found: Efficiency) -> charts.Chart:
    models = found["models"]
    computes = [each["training_compute"] for each in models]
    x = charts.Axis(computes, least_span=1, logarithmic=True, label=_tick_label)
    lines = {
        f"Expected in {sentences.month(scaling['date'])}": [
            (compute, (found["k"] or 0) * math.log(compute) + scaling["b"])
            for compute in (min(computes), max(computes))
        ]
        for scaling in found["scalings"]
    }
    levels = [level for line in lines.values() for _, level in line]
    y = capability_axis([*levels, *(each["capability"] for each in models)], vertical=True)
    families = {each["family"] for each in found["families"]}

    def dot(model: Trained) -> charts.Dot:
        across, up = x.percent(model["training_compute"]), y.percent(model["capability"])
        is_marked = model["family"] in families
        return charts.Dot(model["model"], across, up, across, across, up, up, is_marked)

    dots = list(map(dot, models[:: len(models) // MOST_DOTS + 1]))
    ticks = x.ticks()
    return charts.Chart(
        "Capability against training compute, with a dot for each model.",
        "Training compute (FLOP)",
        "Capability",
        ticks[:: len(ticks) // MOST_TICKS + 1],
        y.ticks(),
        dots=sorted(dots, key=lambda each: each.is_marked),
        series=[
            charts.Series(name, charts.path((x.percent(a), y.percent(b)) for a, b in line), "")
            for name, line in lines.items()
        ],
    )


def _tick_label(compute: float) -> str:
    return f"{compute:.0e}".replace("+", "")
