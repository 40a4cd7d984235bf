"""How long `rate` takes, with its intervals and its choice, beside arena-rank and evalica."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from benchmarks.report import Table
from ratings.stats import rate
from ratings.stats.arrays import blocks
from ratings.stats.comparisons import Comparisons, style_contrast
from ratings.stats.design import win_chance
from ratings.stats.results import Choice
from ratings.stats.simulation import PROMPT_NOISE, random_strengths

MODELS, PROMPTS, REPLICATES = 100, 5000, 1000
TYPICAL_COUNTS = [300, 1, 4, 2]  # words, headings, list items, bold
TASTES = [1.0, 0.2, 0.3, 0.1]
RUNS = 7
TIMES_ARENA_RANK = 12


def large_arena(votes: int, *, style: bool = True) -> dict[str, Any]:
    """The arguments of `rate`, with names and prompts as lists of strings."""
    rng = np.random.default_rng(0)
    quality = rng.normal(random_strengths(MODELS, 0), PROMPT_NOISE, (PROMPTS, MODELS))
    habits = rng.lognormal(0, 0.3, (MODELS, len(TYPICAL_COUNTS))) * TYPICAL_COUNTS
    counts = rng.poisson(habits * rng.lognormal(0, 0.4, (PROMPTS, *habits.shape))).astype(float)
    prompt, a = rng.integers(PROMPTS, size=votes), rng.integers(MODELS, size=votes)
    b = (a + rng.integers(1, MODELS, size=votes)) % MODELS
    style_a, style_b = counts[prompt, a], counts[prompt, b]
    log_odds = quality[prompt, a] - quality[prompt, b]
    for rows in blocks(votes):
        log_odds[rows] += style_contrast(style_a[rows], style_b[rows]) @ TASTES
    return {
        "model_a": _labels("model", MODELS)[a].tolist(),
        "model_b": _labels("model", MODELS)[b].tolist(),
        "outcome": rng.binomial(2, win_chance(log_odds)) / 2,
        "prompt": _labels("prompt", PROMPTS)[prompt].tolist(),
        **({"style_a": style_a, "style_b": style_b} if style else {}),
    }


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def warm_seconds(*calls: Callable[[], object]) -> list[float]:
    """Each call's best time after a warm-up. They take turns, so a busy spell slows them all."""
    rounds = [[seconds(call) for call in calls] for _ in range(1 + RUNS)]
    return [min(times) for times in zip(*rounds[1:], strict=True)]


def peak_gigabytes() -> float:
    """The peak of this whole process, input included, after rating a million votes."""
    _choice(large_arena(1_000_000))
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def memory(table: Table) -> None:
    # A forked child starts with its parent's peak, and the fork server's is next to nothing.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
        peak = fresh.submit(peak_gigabytes).result()
    table.row("Memory at 1,000,000 votes", f"{peak:.2f} GB", "", "under 1 GB", met=peak < 1)


def growth(table: Table) -> None:
    million, ten_million = warm_seconds(_ours(large_arena(10**6)), _ours(large_arena(10**7)))
    ratio = ten_million / million
    against = f"{ratio:.1f} times 1,000,000 votes"
    table.row("10,000,000 votes", f"{ten_million:.2f} s", against, "12 times", met=ratio <= 12)


def against_arena_rank(table: Table) -> None:
    from benchmarks import peers  # not at the top, where it would count towards our memory

    votes = large_arena(1_000_000)
    frame = peers.as_frame(Comparisons.from_names(**votes))
    columns = {"lists": list, "numpy arrays": np.array, "pandas columns": peers.as_column}
    calls = (
        _ours(votes | {name: column(votes[name]) for name in ("model_a", "model_b", "prompt")})
        for column in columns.values()
    )
    theirs, *times = warm_seconds(partial(peers.arena_rank_intervals, frame), *calls)
    for kind, ours in zip(columns, times, strict=True):
        what = f"1,000,000 votes, names in {kind}"
        against = f"arena-rank {theirs:.2f} s: {theirs / ours:.1f} times as fast"
        met = theirs >= TIMES_ARENA_RANK * ours
        table.row(what, f"{ours:.2f} s", against, f"{TIMES_ARENA_RANK} times", met=met)


def against_evalica(table: Table) -> None:
    from benchmarks import peers

    votes = large_arena(100_000, style=False)  # evalica has no style control
    frame = peers.as_frame(Comparisons.from_names(**votes))
    peers.evalica_intervals(frame, 2)
    theirs = seconds(partial(peers.evalica_intervals, frame, REPLICATES))
    [ours] = warm_seconds(_ours(votes))
    against = f"evalica {theirs:.0f} s: {theirs / ours:.0f} times as fast"
    table.row("100,000 votes", f"{ours:.2f} s", against, "100 times", met=theirs >= 100 * ours)


def _ours(votes: dict[str, Any]) -> Callable[[], object]:
    return partial(_choice, votes)


def _choice(votes: dict[str, Any]) -> Choice:
    choice = rate(**votes, replicates=REPLICATES).choice
    if choice is None:
        raise ValueError("These votes give no choice, so its cost would go unmeasured.")
    return choice


def _labels(kind: str, count: int) -> np.ndarray:
    return np.array([f"{kind}-{number}" for number in range(count)], dtype=object)


def main() -> bool:
    table = Table("Speed of `rate`", "What", "Ours", "Against", "Target")
    for measure in (memory, growth, against_arena_rank, against_evalica):
        measure(table)
    return table.met


if __name__ == "__main__":
    sys.exit(not main())
