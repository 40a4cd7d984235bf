"""What the scores say, in words that pages and commands share. Each gives a headline and detail."""

import math
from datetime import date

from arena.wording import counted, listed
from ratings.benchmarks.results import (
    Agreement,
    Efficiency,
    Model,
    PerplexityAgreement,
    Scale,
    Trend,
)
from ratings.stats.benchmarks.agreement import LEAST_SHARED

STRONG_AGREEMENT, SOME_AGREEMENT = 0.7, 0.4
FEW_MODELS = 8
# What `benchmarks.stitching` finds when it reruns the pace test monthly on simulated histories.
MONTHLY_FALSE_ALARMS, MONTHS_TO_NOTICE = 0.13, 14
_ONLY_A_HINT = " With so few models this is only a hint."


def month(day: str) -> str:
    return f"{date.fromisoformat(day):%B %Y}"


def figure(number: float | None) -> str:
    return "–" if number is None else f"{round(number, 2) + 0:.2f}".replace("-", "−")


def span(lower: float | None, upper: float | None) -> str:
    return "" if lower is None else f"{figure(lower)} to {figure(upper)}"


def main_group(scale: Scale) -> list[Model]:
    return [model for model in scale["models"] if not model["group"]]


def leader(scale: Scale) -> tuple[str, str]:
    if not (models := main_group(scale)):
        return (
            "No model has enough scores for one scale",
            "A model needs scores on four benchmarks under one protocol. A setting that belongs "
            "to one benchmark, such as 5-shot, goes in the benchmark's name.",
        )
    best = models[0]["model"]
    rivals = [model["model"] for model in models[1:] if model["may_be_best"]]
    among = " in the largest group" if len(scale["anchors"]) > 1 else ""
    headline = f"{best} leads on public benchmarks{among}"
    if len(models) == 1:
        return f"{best} has no rival on its scale", "Import other models' scores on its benchmarks."
    if models[0]["lower"] is None:
        return headline, "There are too few scores to say how sure that is."
    if rivals:
        detail = f"The scores cannot tell it apart from {listed(rivals, 3)}."
        return f"{headline}, but not clearly", detail
    return headline, "It is clearly ahead of every other model."


def groups(scale: Scale) -> list[str]:
    """Nothing if all models are on one scale."""
    if len(scale["anchors"]) < 2:
        return []
    lines = []
    for group in range(len(scale["anchors"])):
        models = [each["model"] for each in scale["models"] if each["group"] == group]
        tests = [each["benchmark"] for each in scale["benchmarks"] if each["group"] == group]
        lines.append(f"Group {group + 1}: {listed(models, 3)}, on {listed(tests, 4)}.")
    return lines


def gain(trend: Trend) -> tuple[str, str]:
    return (
        f"The best models gain {figure(trend['gain_per_year'])} in capability a year",
        f"The 95% interval is {span(trend['lower'], trend['upper'])}, from the "
        f"{counted(len(trend['frontier']), 'model')} that were the best so far at their release.",
    )


def pace(trend: Trend) -> str:
    if not (found := trend["pace"]):
        return "Too few models have set a record to test whether the pace has changed."
    bend = (
        f"from {figure(found['before'])} to {figure(found['after'])} a year "
        f"around {month(found['date'])}"
    )
    if found["changed"]:
        direction = "sped up" if found["after"] > found["before"] else "slowed down"
        return f"Progress has {direction}, {bend} (p = {found['p_value']:.3f}). {false_alarms()}"
    return (
        f"There is no clear change of pace. The likeliest is {bend}, but steady progress "
        f"would show such a bend {found['p_value']:.0%} of the time. A recent change would not "
        f"show: in simulations, it took about {MONTHS_TO_NOTICE} months to notice a doubling."
    )


def false_alarms() -> str:
    return (
        "At any one look, steady progress is called a change up to one time in twenty. "
        f"Looking every month for three years, about {MONTHLY_FALSE_ALARMS:.0%} of simulated "
        "steady histories raise a false alarm at least once."
    )


def efficiency(found: Efficiency) -> tuple[str, str]:
    if (times := found["times_per_year"]) is None:
        return "There is no figure for software efficiency yet", found["missing"]
    lower, upper = found["lower"], found["upper"]
    headline = f"The same capability takes {_less_or_more(times)} compute each year"
    if (lower or 0) <= 1 <= (upper or math.inf):
        headline += ", but that is far from sure"
    if lower and upper:
        interval = f"The 95% interval runs from {_less_or_more(lower)} to {_less_or_more(upper)}."
    elif lower:
        interval = (
            f"By the 95% interval, the compute needed may at worst {_fall_or_grow(lower)} a year. "
            "The figures set no limit on how fast it may fall."
        )
    elif upper:
        interval = (
            f"By the 95% interval, the compute needed may at best {_fall_or_grow(upper)} a year. "
            "The figures set no limit on how fast it may grow."
        )
    else:
        interval = "The figures are too few or too scattered to set any limit on it."
    return headline, (
        f"{interval} It rests on {counted(found['dated_models'], 'model')}, and on "
        f"{len(found['families'])} families that show what more compute brings. "
        "More families may narrow it."
    )


def _less_or_more(times: float) -> str:
    return f"{_factor(times)} times {'less' if times >= 1 else 'more'}"


def _fall_or_grow(times: float) -> str:
    return f"{'fall' if times >= 1 else 'grow'} {_factor(times)}-fold"


def _factor(times: float) -> str:
    factor = max(times, 1 / times)
    return f"{factor:.1f}" if factor < 10 else f"{float(f'{factor:.2g}'):,.0f}"


def left_out_of_efficiency(found: Efficiency) -> str:
    undated = len(found["models"]) - found["dated_models"]
    parts = []
    if found["distilled"]:
        parts.append(counted(len(found["distilled"]), "distilled model"))
    if found["unplaced"]:
        parts.append(f"{counted(len(found['unplaced']), 'model')} not on this scale")
    if found["unscored"]:
        names = listed(found["unscored"], 3)
        parts.append(f"{counted(len(found['unscored']), 'model')} that no score matches ({names})")
    sentences = [f"Left out: {listed(parts)}."] if parts else []
    if undated and found["times_per_year"]:
        sentences.append(f"The yearly figure omits {counted(undated, 'model')} with no date.")
    return " ".join(sentences)


def rests_on_few(found: Agreement) -> bool:
    return _most_shared(found) < FEW_MODELS


def _most_shared(found: Agreement) -> int:
    pairs = (models for at, row in enumerate(found["shared_models"]) for models in row[:at])
    return max(pairs, default=0)


def agreement(found: Agreement) -> tuple[str, str]:
    if len(found["benchmarks"]) == 1:
        return (
            "Too few scores to compare benchmarks",
            f"{found['benchmarks'][0]} is the only one. It takes two that share three models.",
        )
    if (tau := found["mean_tau"]) is None and _most_shared(found) >= LEAST_SHARED:
        return (
            "The scores do not tell the models apart",
            "Wherever two benchmarks share three models, one gives them all the same score.",
        )
    if tau is None:
        return (
            "Too few scores to compare benchmarks",
            "It takes two benchmarks that both have scores for the same three models.",
        )
    if tau >= STRONG_AGREEMENT:
        headline = "The benchmarks mostly agree"
    elif tau >= SOME_AGREEMENT:
        headline = "The benchmarks agree only in part"
    else:
        headline = "The benchmarks often disagree"
    caution = _ONLY_A_HINT if rests_on_few(found) else ""
    return headline, (
        f"On average, two benchmarks put two models in the same order about {(1 + tau) / 2:.0%} "
        f"of the time. Tossing a coin gives 50%.{caution}"
    )


def perplexity(found: PerplexityAgreement) -> tuple[str, str]:
    if (tau := found["mean_tau"]) is None:
        return (
            "Perplexity cannot be compared with these scores",
            "It takes a corpus and a benchmark that both have figures for the same three models, "
            "and on each the figures must not all be equal.",
        )
    if tau >= STRONG_AGREEMENT:
        headline = "Perplexity mostly agrees with the scores"
    elif tau >= SOME_AGREEMENT:
        headline = "Perplexity agrees with the scores only in part"
    else:
        headline = "Perplexity often disagrees with the scores"
    detail = (
        f"The mean tau with the benchmarks is {figure(tau)}, where 1 means that fewer bits per "
        "byte always go with a higher score, and 0 that the two are unrelated."
    )
    if found["most_shared"] < FEW_MODELS:
        detail += _ONLY_A_HINT
    if found["namesake_pairs"]:
        detail += " A corpus named like a benchmark may be its own answers, and so agree more."
        if (others := found["mean_tau_without_namesakes"]) is not None:
            detail += f" Without such pairs, tau is {figure(others)}."
    return headline, detail
