"""Our ratings against independent ones, and our bootstrap's shortcut against exact refits."""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.reference import REFERENCE_DATA, read_expected, read_votes
from benchmarks.report import Table
from benchmarks.speed import large_arena, warm_seconds
from ratings.stats import bootstrap
from ratings.stats.arrays import Floats
from ratings.stats.board import fit_board
from ratings.stats.columns import NO_PROMPT
from ratings.stats.comparisons import Comparisons
from ratings.stats.design import Design
from ratings.stats.estimation import Estimate
from ratings.stats.fitting import Fit, newton
from ratings.stats.simulation import SimulatedArena, random_strengths
from ratings.stats.uncertainty import Uncertainty

REPLICATES, PLAIN_REPLICATES = 300, 4000


def distance_from_expected(votes: Comparisons, expected: dict[str, float]) -> float:
    board = fit_board(votes)
    return float(np.abs(board.rating - [expected[model] for model in board.models]).max())


def shortcut_error(votes: Comparisons, replicates: int) -> float:
    """The largest gap between our interval ends and those of exact refits, in half-widths.

    Both get the same resamples. Every vote needs a prompt.
    """
    estimate = Estimate.of(Design.of(votes), replicates=1, seed=0)
    fit, clusters, records = estimate.fit, estimate.clusters, estimate.records
    rng = np.random.default_rng(0)
    drawn = bootstrap.draw_pools(clusters.pools, replicates, rng)
    ours, exact = (
        Uncertainty.of(fit, shifts, clusters, records).half_widths()
        for shifts in (
            bootstrap.resample(fit, clusters, drawn, rng),
            _refit_one_by_one(fit, clusters.pooled, drawn),
        )
    )
    return float(np.abs(ours / exact - 1).max())


def plain_bootstrap_error(votes: Comparisons, replicates: int) -> float:
    """As `shortcut_error`, against exact refits to resamples of every prompt or loose vote."""
    design, rng = Design.of(votes), np.random.default_rng(1)
    estimate = Estimate.of(design, 4 * replicates, seed=0)
    own = np.where(design.cluster == NO_PROMPT, -1 - np.arange(len(design)), design.cluster)
    units, unit = np.unique(own, return_inverse=True)
    drawn = bootstrap.draw_pools(len(units), replicates, rng)
    shifts = _refit_one_by_one(estimate.fit, replace(design, cluster=unit), drawn)
    exact = Uncertainty.of(estimate.fit, shifts, estimate.clusters, estimate.records)
    return float(np.abs(estimate.uncertainty.half_widths() / exact.half_widths() - 1).max())


def simulated(models: int, prompts: int | None, votes: int, newcomer_votes: int = 0) -> Comparisons:
    """An arena with style. With `newcomer_votes`, its last model has only that many."""
    arena = SimulatedArena(
        random_strengths(models, 0), prompts, seed=0, verbosity=np.ones(models), taste_for_length=1
    )
    arena.vote_at_random(votes)
    comparisons = arena.comparisons()
    if not newcomer_votes:
        return comparisons
    newcomer = np.maximum(comparisons.a, comparisons.b) == models - 1
    return replace(comparisons, count=~newcomer | (newcomer.cumsum() <= newcomer_votes))


def _refit_one_by_one(fit: Fit, rows: Design, drawn: Floats) -> Floats:
    resamples = (replace(rows, count=rows.count * times[rows.cluster]) for times in drawn.T)
    refits = [newton(resample, fit.prior, fit.parameters).parameters for resample in resamples]
    return (refits - fit.parameters).T


def public_ratings() -> bool:
    table = Table(
        "Ratings of public votes (target: within 2 points of plain Bradley-Terry)",
        *("Data", "Votes", "Largest difference", "Time"),
    )
    for name in ("vicuna80", "llmfao", "chatbot-arena"):
        if not (REFERENCE_DATA / name).is_dir():
            table.row(name, "not measured: no reference data", "", "")
            continue
        votes = read_votes(REFERENCE_DATA / name)
        distance = distance_from_expected(votes, read_expected(REFERENCE_DATA / name))
        [time] = warm_seconds(lambda votes=votes: fit_board(votes))
        total = f"{fit_board(votes).total_votes:,}"
        table.row(name, total, f"{distance:.2f}", f"{time:.2f} s", met=distance <= 2)
    return table.met


def shortcuts() -> bool:
    table = Table(
        "Interval ends against exact refits (target: within 5% of the half-width)",
        *("Arena", "Largest difference"),
    )
    arenas = {
        "10 prompts, 150 votes, 6 models": simulated(6, 10, 150),
        "50 prompts, 2,000 votes, 6 models": simulated(6, 50, 2000),
        "200 prompts, 2,500 votes, 20 models": simulated(20, 200, 2500),
        "200 prompts, 5,000 votes, 6 models, one with 12 votes": simulated(6, 200, 5000, 12),
        "15 prompts, 50,000 votes, 6 models": simulated(6, 15, 50_000),
        "5,000 prompts, 100,000 votes, 100 models": Comparisons.from_names(**large_arena(100_000)),
    }
    for name, votes in arenas.items():
        error = shortcut_error(votes, REPLICATES)
        table.row(name, f"{error:.1%}", met=error <= 0.05)
    for name, prompts in {"No prompts": None, "12,000 prompts, pooled": 12_000}.items():
        error = plain_bootstrap_error(simulated(6, prompts, 30_000), PLAIN_REPLICATES)
        table.row(f"{name}, 30,000 votes, 6 models", f"{error:.1%}", met=error <= 0.05)
    return table.met


def main() -> bool:
    return all([public_ratings(), shortcuts()])


if __name__ == "__main__":
    sys.exit(not main())
