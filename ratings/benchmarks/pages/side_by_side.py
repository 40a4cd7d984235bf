"""With few models and tasks, as after fine-tuning some, the figures say more than any tau."""

from typing import NamedTuple

from arena.scores.models import Perplexity, Score
from ratings.benchmarks.sentences import FEW_MODELS
from ratings.benchmarks.stored import Result, Results

MOST_TASKS = 8


class Cell(NamedTuple):
    score: Score | None
    perplexity: Perplexity | None
    has_best_score: bool
    has_fewest_bits: bool


class Task(NamedTuple):
    """A benchmark, with the corpus of its name. Each model has a cell for each protocol."""

    name: str
    rows: list[tuple[str, list[Cell]]]


def tasks(results: Results, sides: list[Result]) -> list[Task]:
    """Nothing if there is too much to read, or nothing to set beside a score."""
    names = sorted({name for side in sides for name in side.agreement["benchmarks"]})
    if len(names) > MOST_TASKS or any(side.agreement["models"] >= FEW_MODELS for side in sides):
        return []
    protocols = [side.protocol for side in sides]
    scores = results.arena.benchmark_scores.filter(protocol__in=protocols)
    bits = results.arena.perplexity_figures.filter(protocol__in=protocols, corpus__in=names)
    # Of duplicates the best comes last, and so stays.
    best = {(it.benchmark, it.protocol, it.model): it for it in scores.order_by("score")}
    fewest = {(it.corpus, it.protocol, it.model): it for it in bits.order_by("-bits_per_byte")}
    if len(sides) == 1 and not fewest:
        return []
    found = []
    for name in names:
        models = sorted({model for task, _, model in best if task == name})
        columns = [
            _column([(best.get((name, each, it)), fewest.get((name, each, it))) for it in models])
            for each in protocols
        ]
        rows = [(model, [column[at] for column in columns]) for at, model in enumerate(models)]
        found.append(Task(name, rows))
    return found


def _column(figures: list[tuple[Score | None, Perplexity | None]]) -> list[Cell]:
    """Where all are equal, none is the best."""
    scores = {score.score for score, _ in figures if score}
    bits = {perplexity.bits_per_byte for _, perplexity in figures if perplexity}
    return [
        Cell(
            score,
            perplexity,
            bool(score and len(scores) > 1 and score.score == max(scores)),
            bool(perplexity and len(bits) > 1 and perplexity.bits_per_byte == min(bits)),
        )
        for score, perplexity in figures
    ]
