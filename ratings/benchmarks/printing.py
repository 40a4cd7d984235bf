"""A scale, benchmarks' agreement or software efficiency, as tables on standard output."""

import sys
from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.wording import listed
from ratings.benchmarks import sentences
from ratings.benchmarks.protocols import protocol_name
from ratings.benchmarks.results import Agreement, Benchmark, Efficiency, PerplexityAgreement, Scale
from ratings.benchmarks.sentences import figure, span
from ratings.leaderboard.printing import UNWRAPPED_WIDTH

# Figures are copied from a terminal into other programs, and its encoding may be ASCII.
_PLAIN = str.maketrans("−–×", "--x")


def print_scale(scale: Scale) -> None:
    _say(*sentences.leader(scale))
    if len(scale["anchors"]) > 1:
        _say("These groups share no benchmark, and cannot be compared", *sentences.groups(scale))
    for group, anchor in enumerate(scale["anchors"]):
        _print_group(scale, group, anchor)
    if trend := scale["trend"]:
        _say(*sentences.gain(trend), sentences.pace(trend))
    for each in scale["surprises"]:
        _say(
            f"{each['model']} scores {each['score']:.0%} on {each['benchmark']}",
            f"Its other results predict {each['expected']:.0%}.",
        )
    if few := list(scale["too_few_scores"]):
        _say("Left out, with fewer than four benchmarks", f"{listed(few, 20)}.")


def _print_group(scale: Scale, group: int, anchor: str) -> None:
    models = (
        [it["model"], figure(it["capability"]), span(it["lower"], it["upper"]), it["benchmarks"]]
        for it in scale["models"]
        if it["group"] == group
    )
    _print_table(["Model", "Capability", "95% interval", "Benchmarks"], models)
    benchmarks = (
        [
            _marked_name(it, anchor),
            figure(it["difficulty"]),
            span(it["difficulty_lower"], it["difficulty_upper"]),
            figure(it["slope"]),
            span(it["slope_lower"], it["slope_upper"]),
            it["models"],
        ]
        for it in scale["benchmarks"]
        if it["group"] == group
    )
    titles = ["Benchmark", "Difficulty", "95% interval", "Slope", "95% interval", "Models"]
    _print_table(titles, benchmarks)


def _marked_name(benchmark: Benchmark, anchor: str) -> str:
    name = benchmark["benchmark"]
    if name == anchor:
        name += " (anchor)"
    if benchmark["saturated"]:
        name += " (saturated)"
    return name


def print_agreements(found: Mapping[str, Agreement]) -> None:
    """A column for each protocol."""
    sides, names = list(found.values()), list(map(protocol_name, found))
    for name, side in zip(names, sides, strict=True):
        headline, detail = sentences.agreement(side)
        _say(f"{name}: {headline}" if len(sides) > 1 else headline, detail)
    parts = [f"{it['component_models']} × {it['component_benchmarks']}" for it in sides]
    summary: list[list[object]] = [
        ["Mean Kendall's tau", *(_precise(it["mean_tau"]) for it in sides)],
        ["First component's share", *(_precise(it["first_component"]) for it in sides)],
        ["  of models × benchmarks", *parts],
        ["Models", *(it["models"] for it in sides)],
        ["Pairs of benchmarks", *(it["pairs"] for it in sides)],
    ]
    _print_table(["", *names], summary)
    means = [dict(zip(it["benchmarks"], it["mean_taus"], strict=True)) for it in sides]
    benchmarks = dict.fromkeys(name for side in means for name in side)
    rows = ([name, *(_precise(side.get(name)) for side in means)] for name in benchmarks)
    _print_table(["Mean tau with the others", *names], rows)


def print_perplexity(found: Mapping[str, PerplexityAgreement], *, names_protocols: bool) -> None:
    sides, names = list(found.values()), list(map(protocol_name, found))
    for name, side in zip(names, sides, strict=True):
        headline, detail = sentences.perplexity(side)
        _say(f"{name}: {headline}" if names_protocols else headline, detail)
    means = [{it["corpus"]: it["mean_tau"] for it in side["corpora"]} for side in sides]
    corpora = dict.fromkeys(name for side in means for name in side)
    rows = [[name, *(_precise(side.get(name)) for side in means)] for name in corpora]
    overall = ["All corpora", *(_precise(side["mean_tau"]) for side in sides)]
    _print_table(["Perplexity's mean tau with the benchmarks", *names], [overall, *rows])
    if any(len(side["corpora"]) > 1 for side in sides):
        between: list[list[object]] = [
            ["Mean tau by bits per byte", *(_precise(it["mean_tau_of_corpora"]) for it in sides)],
            ["Pairs of corpora", *(it["pairs_of_corpora"] for it in sides)],
        ]
        _print_table(["The corpora with each other", *names], between)


def print_efficiency(found: Efficiency) -> None:
    _say(*sentences.efficiency(found), sentences.left_out_of_efficiency(found))
    rows = [[it["family"], it["models"], _precise(it["k"]), ""] for it in found["families"]]
    members = sum(it["models"] for it in found["families"])
    interval = f"{_precise(found['k_lower'])} to {_precise(found['k_upper'])}"
    rows.append(["All families", members, _precise(found["k"]), interval])
    _print_table(["Capability = k ln(compute) + b", "Models", "k", "95% interval"], rows)


def _precise(number: float | None) -> str:
    return "–" if number is None else f"{number:.3f}"


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else UNWRAPPED_WIDTH, highlight=False)


def _say(headline: str, *details: str) -> None:
    _console().print(Text.assemble((f"{headline}. ", "bold"), " ".join(details).translate(_PLAIN)))


def _print_table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD)
    for at, title in enumerate(titles):
        table.add_column(Text(title), justify="right" if at else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell).translate(_PLAIN)) for cell in row))
    _console().print(table)
