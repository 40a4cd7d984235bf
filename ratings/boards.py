"""A fitted board as plain data: what snapshots store and what `--format json` prints."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from arena.text.style import StyleCounts
from ratings.stats.arrays import Bools
from ratings.stats.comparisons import Comparisons
from ratings.stats.elo import sequential_elo
from ratings.stats.results import Ratings


class Row(TypedDict):
    model: str
    rating: float
    lower: float
    upper: float
    rank_best: int
    rank_worst: int
    votes: int
    wins: int
    ties: int
    both_bad: int
    losses: int
    win_rate: float
    provisional: bool
    group: int
    elo: float
    # Only in an arena:
    id: NotRequired[int]
    paused: NotRequired[bool]
    failed_rate: NotRequired[float]
    cut_off_rate: NotRequired[float]


class Board(TypedDict):
    votes: int
    prompts: int
    winner: str | None
    verdict: dict[str, Any]
    advice: dict[str, Any] | None
    style: dict[str, dict[str, float]]
    position: dict[str, float] | None
    votes_without_prompt: int
    votes_without_text: int
    unrated: list[str]
    resampled: NotRequired[Literal["votes"]]
    excluded: NotRequired[int]
    weights: NotRequired[dict[str, Any]]
    models: list[Row]


@dataclass(frozen=True, eq=False)
class Evidence:
    """The votes to fit, and what a board says about them besides."""

    comparisons: Comparisons
    both_bad: Bools
    has_text: Bools

    def votes_among(self, rows: Bools) -> int:
        count = self.comparisons.count
        return int(rows.sum() if count is None else count[rows].sum())

    def both_bad_by_model(self) -> dict[str, int]:
        votes, rows = self.comparisons, self.both_bad
        weights = None if votes.count is None else votes.count[rows]
        size = len(votes.models)
        totals = sum(np.bincount(side[rows], weights, size) for side in (votes.a, votes.b))
        return dict(zip(votes.models, np.asarray(totals, dtype=np.int64).tolist(), strict=True))


def elo_by_model(comparisons: Comparisons) -> dict[str, float]:
    return dict(zip(comparisons.models, sequential_elo(comparisons).tolist(), strict=True))


def describe(ratings: Ratings, evidence: Evidence, elo: dict[str, float]) -> Board:
    cluster, verdict = evidence.comparisons.cluster, ratings.verdict
    both_bad = evidence.both_bad_by_model()
    return Board(
        votes=ratings.total_votes,
        prompts=ratings.prompts,
        winner=ratings.winner,
        verdict=asdict(verdict)
        | {"leaders": list(verdict.leaders), "favourites": list(verdict.favourites)},
        advice=asdict(ratings.advice) if ratings.advice else None,
        style=dict(zip(StyleCounts._fields, map(asdict, ratings.style), strict=False)),
        position=asdict(ratings.position) if ratings.position else None,
        votes_without_prompt=(
            ratings.total_votes if cluster is None else evidence.votes_among(cluster < 0)
        ),
        votes_without_text=evidence.votes_among(~evidence.has_text),
        unrated=sorted(set(evidence.comparisons.models) - set(ratings.models)),
        models=[
            _row(ratings, index, both_bad[name], elo[name])
            for index, name in enumerate(ratings.models)
        ],
    )


def _row(ratings: Ratings, index: int, both_bad: int, elo: float) -> Row:
    votes, wins, drawn = (int(each[index]) for each in (ratings.votes, ratings.wins, ratings.ties))
    return Row(
        model=ratings.models[index],
        rating=round(float(ratings.rating[index]), 2),
        lower=round(float(ratings.lower[index]), 2),
        upper=round(float(ratings.upper[index]), 2),
        rank_best=int(ratings.rank_best[index]),
        rank_worst=int(ratings.rank_worst[index]),
        votes=votes,
        wins=wins,
        ties=drawn - both_bad,
        both_bad=both_bad,
        losses=int(ratings.losses[index]),
        win_rate=round((wins + drawn / 2) / votes, 4),
        provisional=bool(ratings.provisional[index]),
        group=int(ratings.group[index]),
        elo=round(elo, 2),
    )
