"""A table of scores with gaps, and which parts of it can be put on one scale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from ratings.stats.arrays import Bools, Floats, Ints

LEAST_BENCHMARKS = 4


@dataclass(frozen=True, eq=False)
class Scores:
    """`model` and `benchmark` index the sorted names. They and `value` are (n,), in model order."""

    models: tuple[str, ...]
    benchmarks: tuple[str, ...]
    model: Ints
    benchmark: Ints
    value: Floats

    @classmethod
    def highest(cls, reported: Iterable[tuple[str, str, float]]) -> Self:
        """From (model, benchmark, score). Of duplicates the highest counts."""
        best = {(model, benchmark): value for model, benchmark, value in sorted(reported)}
        models, model = _indexed([name for name, _ in best])
        benchmarks, benchmark = _indexed([name for _, name in best])
        return cls(models, benchmarks, model, benchmark, np.array(list(best.values()), dtype=float))

    @property
    def per_model(self) -> Ints:
        return np.bincount(self.model, minlength=len(self.models))

    @property
    def per_benchmark(self) -> Ints:
        return np.bincount(self.benchmark, minlength=len(self.benchmarks))

    def grid(self) -> Floats:
        """(models, benchmarks), with NaN in the gaps."""
        grid = np.full((len(self.models), len(self.benchmarks)), np.nan)
        grid[self.model, self.benchmark] = self.value
        return grid

    def above_chance(self, chances: Mapping[str, float]) -> Self:
        """From 0, for guessing or worse, to 1."""
        chance = np.array([chances.get(name, 0.0) for name in self.benchmarks])[self.benchmark]
        return replace(self, value=np.clip((self.value - chance) / (1 - chance), 0, 1))

    def only(self, rows: Bools) -> Self:
        kept = zip(self.model[rows], self.benchmark[rows], self.value[rows], strict=True)
        return self.highest((self.models[m], self.benchmarks[b], value) for m, b, value in kept)

    def groups(self) -> list[Self]:
        """The models with enough scores, in groups that share no benchmark, largest first."""
        enough = self.per_model[self.model] >= LEAST_BENCHMARKS
        if not enough.any():
            return []
        size = len(self.models) + len(self.benchmarks)
        ends = (self.model[enough], len(self.models) + self.benchmark[enough])
        edges = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(size, size))
        group = scipy.sparse.csgraph.connected_components(edges, directed=False)[1][self.model]
        parts = [self.only(enough & (group == each)) for each in np.unique(group[enough])]
        return sorted(parts, key=lambda part: -len(part.models))


def _indexed(names: list[str]) -> tuple[tuple[str, ...], Ints]:
    places = {name: place for place, name in enumerate(sorted(set(names)))}
    return tuple(places), np.array([places[name] for name in names], dtype=np.intp)
