"""An arena's scores, perplexity and training compute together, as rows."""

from typing import NamedTuple, Self

from arena.contests.models import Arena
from arena.files.rows import ComputeRow, PerplexityRow, ScoreRow
from arena.scores.score_sets import as_rows


class Figures(NamedTuple):
    scores: list[ScoreRow]
    perplexity: list[PerplexityRow]
    compute: list[ComputeRow]

    @classmethod
    def of(cls, arena: Arena) -> Self:
        """`row` is 0, so that rows which say the same are equal."""
        perplexity = arena.perplexity_figures.order_by("pk").values_list(*PerplexityRow._fields[1:])
        compute = arena.compute_figures.order_by("pk").values_list(*ComputeRow._fields[1:])
        return cls(
            as_rows(arena.benchmark_scores.all()),
            [PerplexityRow(0, *values) for values in perplexity],
            [ComputeRow(0, *values) for values in compute],
        )
