"""Reading what the worker found in an arena's scores."""

from dataclasses import dataclass

from arena.contests.models import Arena
from ratings.benchmarks.protocols import protocol_name
from ratings.benchmarks.results import VERSION, Agreement, Efficiency, PerplexityAgreement, Scale
from ratings.models import Refresh
from ratings.refit.refreshing import work_out_again
from ratings.refit.stored_json import from_stored


@dataclass(frozen=True)
class Result:
    """What the scores under one protocol say."""

    protocol: str
    scores: int
    unsourced: int
    scale: Scale
    agreement: Agreement
    # None where the arena has no such figures.
    perplexity: PerplexityAgreement | None
    efficiency: Efficiency | None

    def __str__(self) -> str:
        return protocol_name(self.protocol)


@dataclass(frozen=True)
class Results:
    """All of an arena's, and the one that a page is about."""

    arena: Arena
    everything: list[Result]
    chosen: Result


def stored_results(arena: Arena) -> list[Result]:
    """The protocol with the most scores comes first. Empty if any is of another version."""
    results = []
    for row in arena.benchmark_results.order_by("pk").values():
        if row["version"] != VERSION or not (result := from_stored(Result, row)):
            work_out_again(arena, Refresh.Kind.SCORES)
            return []
        results.append(result)
    return results
