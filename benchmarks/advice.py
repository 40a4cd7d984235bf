"""Whether following "what would settle it", once, settles it, and whether far less would."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.report import Table
from benchmarks.workers import over_seeds, workers
from ratings.stats.board import fit_board
from ratings.stats.results import Advice
from ratings.stats.scheduling import Goal
from ratings.stats.simulation import SimulatedArena, random_strengths

Start = Callable[[int], SimulatedArena]
ARENAS = 200
REFITS = 4
SMALL_SHARE = 0.1


def evenly_voted(
    models: int, prompts: int | None, votes: int, noise: float, seed: int
) -> SimulatedArena:
    arena = SimulatedArena(random_strengths(models, seed), prompts, seed=seed, prompt_noise=noise)
    arena.vote_at_random(votes)
    return arena


def barely_joined(seed: int) -> SimulatedArena:
    arena = SimulatedArena(random_strengths(4, seed), 200, seed=seed)
    for votes, pair in (600, (0, 1)), (600, (2, 3)), (2, (0, 2)):
        weights = np.zeros((4, 4))
        weights[pair] = 1
        arena.vote_by_weights(votes, weights)
    return arena


def newcomer_on_one_prompt(seed: int) -> SimulatedArena:
    arena = SimulatedArena(random_strengths(4, seed), 1, seed=seed)
    newcomer, others = np.zeros((2, 4, 4))
    newcomer[:3, 3] = others[0, 1:3] = others[1, 2] = 1 / 3
    arena.vote_by_weights(300, newcomer)
    arena.add_prompts(199)
    arena.vote_by_weights(2000, others)
    return arena


EVEN_ARENAS: list[tuple[int, int | None, int, float]] = [
    (6, 15, 1000, 0.8),
    (6, 50, 2000, 0.8),
    (3, 200, 300, 0.8),
    (6, 200, 1000, 0.2),
    (6, None, 1000, 0.8),
]
CASES: dict[str, Start] = {
    **{
        f"{prompts or 'fresh'} prompts, {votes:,} votes, {models} models, noise {noise}": partial(
            evenly_voted, models, prompts, votes, noise
        )
        for models, prompts, votes, noise in EVEN_ARENAS
    },
    "Two pairs, joined by two votes": barely_joined,
    "A newcomer with 300 votes on one prompt": newcomer_on_one_prompt,
}


@dataclass(frozen=True)
class Followed:
    advice: Advice
    named_a_winner: bool
    named_the_best: bool
    found_negligible: bool

    @property
    def settled(self) -> bool:
        return self.named_a_winner or self.found_negligible


def follow_advice(start: Start, goal: Goal | None, share: float, seed: int) -> Followed | None:
    """Add this `share` of what is advised, dealt for this goal. None if no advice is needed."""
    arena = start(seed)
    advice = fit_board(arena.comparisons()).advice
    if advice is None or advice.kind == "negligible":
        return None
    arena.add_prompts(round(share * advice.more_prompts))
    votes = max(round(share * advice.more_votes), 1)
    if goal:
        *_, board = arena.watch(votes, -(-votes // REFITS), goal=goal)
    else:
        arena.vote_at_random(votes)
        board = fit_board(arena.comparisons())
    best = arena.models[arena.strengths.argmax()]
    negligible = board.advice == Advice("negligible")
    return Followed(advice, board.winner is not None, board.winner == best, negligible)


def main() -> bool:
    table = Table(
        "Following the advice (target: settles most open arenas, but not over 90% of uniform ones)",
        *("Arena", "Open", "Told to add prompts", "Median votes asked"),
        *("Settled, uniform", "Settled, find the best", "By a wrong winner", "By a tenth of it"),
    )
    ways: list[tuple[Goal | None, float]] = [(None, 1), ("best", 1), ("best", SMALL_SHARE)]
    with workers() as pool:
        for name, start in CASES.items():
            runs = [
                list(filter(None, over_seeds(pool, partial(follow_advice, start, *way), ARENAS)))
                for way in ways
            ]
            uniform, scheduled, tenth = (np.mean([run.settled for run in each]) for each in runs)
            wrong = [run.named_a_winner and not run.named_the_best for run in runs[0] + runs[1]]
            table.row(
                name,
                len(runs[0]),
                f"{np.mean([run.advice.kind == 'prompts' for run in runs[0]]):.0%}",
                f"{np.median([run.advice.more_votes for run in runs[0]]):,.0f}",
                *(f"{each:.0%}" for each in (uniform, scheduled, np.mean(wrong), tenth)),
                met=0.5 < uniform <= 0.9 and scheduled > 0.5,
            )
    return table.met


if __name__ == "__main__":
    sys.exit(not main())
