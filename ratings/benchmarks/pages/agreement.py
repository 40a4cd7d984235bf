"""How far benchmarks agree with each other and with perplexity, under up to two protocols."""

from typing import Any, NamedTuple

from django.http import QueryDict

from arena.scores.matching import about_protocols
from arena.wording import listed
from ratings.benchmarks import sentences
from ratings.benchmarks.pages import side_by_side
from ratings.benchmarks.results import Agreement
from ratings.benchmarks.sentences import FEW_MODELS
from ratings.benchmarks.stored import Result, Results

MOST_MAPPED = 40
# In a larger map, figures that rest on few models would drown the others.
MOST_SPELT_OUT = 12
_TONES = ((0.8, "tau-4"), (0.6, "tau-3"), (0.4, "tau-2"), (0.2, "tau-1"), (0, ""), (-1, "against"))


class Cell(NamedTuple):
    other: str
    tau: float
    shown: str
    models: int
    tone: str


def show(results: Results, query: QueryDict) -> dict[str, Any]:
    everything = results.everything
    mapped = [results.chosen, *(each for each in everything if each is not results.chosen)][:2]
    # Columns stay in place when the other protocol is chosen.
    sides = [each for each in everything if each in mapped]
    # Both maps take the same order, so that they can be compared by eye.
    order = list(dict.fromkeys(name for each in mapped for name in each.agreement["benchmarks"]))
    sizes = {(it.agreement["models"], frozenset(it.agreement["benchmarks"])) for it in everything}
    return {
        "summary": sentences.agreement(results.chosen.agreement),
        "under": _under(results),
        "everything": everything,
        "are_unlike": len(sizes) > 1,
        "maps": [(it, _heat_map(it.agreement, order)) for it in mapped if it.agreement["pairs"]],
        "few_models": FEW_MODELS,
        "perplexity": _perplexity(results, sides),
        "sides": sides,
        "tasks": side_by_side.tasks(results, sides),
    }


def _under(results: Results) -> str:
    """Ends a headline, since the tables beneath it show other protocols too."""
    if len(results.everything) == 1:
        return ""
    protocol = results.chosen.protocol
    return f", under “{protocol}”" if protocol else ", where no protocol is stated"


def _perplexity(results: Results, sides: list[Result]) -> dict[str, Any] | None:
    """None in an arena with no such figures."""
    chosen = results.chosen
    stored = results.arena.perplexity_figures.values_list("protocol", flat=True)
    if chosen.perplexity:
        summary = sentences.perplexity(chosen.perplexity)
    elif (protocols := sorted(stored.distinct())) and chosen.protocol not in protocols:
        summary = (
            "No perplexity goes with these scores",
            about_protocols(protocols, [chosen.protocol]),
        )
    else:
        return None
    found = [(side, side.perplexity) for side in sides if side.perplexity]
    by_name = [{it["corpus"]: it for it in each["corpora"]} for _, each in found]
    names = sorted({name for corpora in by_name for name in corpora})
    return {
        "summary": summary,
        "sides": found if any(each["pairs"] for _, each in found) else [],
        "with_each_other": found if any(len(each["corpora"]) > 1 for _, each in found) else [],
        "corpora": [(name, [corpora.get(name) for corpora in by_name]) for name in names],
        "unscored": listed(chosen.perplexity["unscored"]) if chosen.perplexity else "",
    }


def _heat_map(found: Agreement, order: list[str]) -> list[tuple[str, list[Cell | None]]]:
    names, shared = found["benchmarks"], found["shared_models"]
    commonest = sorted(range(len(names)), key=lambda at: -shared[at][at])[:MOST_MAPPED]
    shown = sorted(commonest, key=lambda at: order.index(names[at]))
    is_crowded = len(shown) > MOST_SPELT_OUT and not sentences.rests_on_few(found)

    def cell(row: int, column: int) -> Cell | None:
        if (tau := found["tau"][row][column]) is None:
            return None
        models = shared[row][column]
        tone = "thin" if models < FEW_MODELS else next(it for low, it in _TONES if tau >= low)
        is_dot = tone == "thin" and is_crowded
        return Cell(names[column], tau, "·" if is_dot else str(round(100 * tau)), models, tone)

    return [(names[row], [cell(row, column) for column in shown]) for row in shown]
