"""What an import's report says of scores, perplexity and training compute."""

from collections.abc import Iterator, Sequence

from arena.files.errors import quoted
from arena.files.rows import FigureRow, PerplexityRow, ScoreRow
from arena.files.similar_names import similar_names
from arena.scores.figures import Figures
from arena.scores.matching import about_protocols, about_unscored
from arena.wording import counted, listed


def about_additions(added: Figures, held: Figures) -> Iterator[str]:
    if added.scores:
        yield from _about_scores(added.scores, held.scores)
    if added.perplexity:
        models = len({row.model for row in added.perplexity})
        yield (
            f"Added {counted(len(added.perplexity), 'perplexity figure')} of "
            f"{counted(models, 'model')}. See Results, Public benchmarks, Do they agree?"
        )
        yield from _look_alikes("corpus", "corpora", added.perplexity, held.perplexity)
    if added.compute:
        yield (
            f"Added the training compute of {counted(len(added.compute), 'model')}. "
            "See Results, Public benchmarks, Trend."
        )
        yield from _look_alikes("family", "families", added.compute, held.compute)


def about_mismatches(added: Figures, held: Figures) -> list[str]:
    """Of new perplexity and compute that no score goes with."""
    scores = held.scores + added.scores
    if not scores and (added.perplexity or added.compute):
        return ["The arena has no benchmark scores yet. These figures show once it has some."]
    lines = list(_about_perplexity(added.perplexity, scores))
    models = (row.model for row in added.compute)
    lines.append(about_unscored("training compute", models, (row.model for row in scores)))
    return list(filter(None, lines))


def _about_perplexity(rows: list[PerplexityRow], scores: list[ScoreRow]) -> Iterator[str]:
    protocols = dict.fromkeys(row.protocol for row in scores)
    if apart := [row.protocol for row in rows if row.protocol not in protocols]:
        yield about_protocols(apart, protocols)
    yield about_unscored("perplexity", (row.model for row in rows), (it.model for it in scores))


def _about_scores(added: list[ScoreRow], held: list[ScoreRow]) -> Iterator[str]:
    models, benchmarks = len({it.model for it in added}), len({it.benchmark for it in added})
    yield (
        f"Added {counted(len(added), 'benchmark score')} of {counted(models, 'model')} "
        f"on {counted(benchmarks, 'benchmark')}. They are under Results, Public benchmarks."
    )
    if unsourced := sum(not row.source for row in added):
        yield f"Marked {counted(unsourced, 'score')} as having no source."
    if (protocols := len({row.protocol for row in held + added})) > 1:
        yield f"The arena has scores under {protocols} protocols. They are never pooled."
    for field in ("model", "benchmark", "protocol"):
        yield from _look_alikes(field, f"{field}s", added, held)


def _look_alikes(
    field: str, plural: str, added: Sequence[FigureRow], held: Sequence[FigureRow]
) -> Iterator[str]:
    old, new = (dict.fromkeys(getattr(row, field) for row in rows) for rows in (held, added))
    pairs = [pair for pair in similar_names(old | new) if pair[1] not in old]
    if alike := [f"{quoted(one)} beside {quoted(other)}" for one, other in pairs]:
        yield (
            f"These count as different {plural}: {listed(alike)}. "
            "If they are the same, undo this import and spell them alike."
        )
