"""A fitted board as plain data: what snapshots store and what `--format json` prints."""

from dataclasses import dataclass
from typing import Literal, NotRequired

import numpy as np
from typing_extensions import TypedDict  # Before Python 3.12, pydantic can check only this one.

from arena.text.style import StyleCounts
from ratings.stats.arrays import Bools
from ratings.stats.comparisons import Comparisons
from ratings.stats.elo import Replay, sequential_elo
from ratings.stats.results import Choice, Effect, Ratings

# Raise it when a key of a board changes its meaning, so that stored boards are fitted again.
BOARD_VERSION = 2


class Points(TypedDict):
    """What something is worth in rating points, with its 95% interval."""

    estimate: float
    lower: float
    upper: float


class BoardVerdict(TypedDict):
    """The fields of `ratings.stats.results.Verdict`."""

    kind: str
    leaders: list[str]
    reason: str
    favourites: list[str]
    newcomers: list[str]


class BoardAdvice(TypedDict):
    """The fields of `ratings.stats.results.Advice`."""

    kind: str
    more_votes: int
    more_prompts: int


class BoardChoice(TypedDict):
    """The fields of `ratings.stats.results.Choice`."""

    model: str
    safe: bool
    loss_bound: float


class BoardOutlook(TypedDict):
    """The fields of `ratings.stats.outlook.Outlook`."""

    more_votes: int | None
    more_prompts: int
    more_votes_then: int


class BoardChallenge(TypedDict):
    """The fields of `ratings.stats.choice.Challenge`."""

    model: str
    advice: str
    lead: float
    lower: float
    upper: float
    is_cheaper: bool


class Decision(TypedDict):
    """What stands behind the choice, and what is still open."""

    tolerance: float
    outlook: BoardOutlook | None
    """What would make the choice safe. None once it is."""
    paused: list[str]
    """Rated, but not to be chosen."""
    staff: NotRequired[str]
    """The name of the staff's own answers, if they are rated. They are not to be chosen either."""
    paused_unrated: NotRequired[list[str]]
    """No votes are expected for them. A pipeline's candidates are such."""
    waiting: list[str]
    """They can be voted on, and have no votes yet."""
    current: str | None
    challenges: list[BoardChallenge]
    open_challenges: list[str]
    """The challengers on which more votes could change the choice."""
    open_categories: list[str]
    """Only if the goal is a choice for each: those that more votes should settle."""
    categories_short_of_prompts: list[str]
    other_choices: dict[str, str]
    """With that goal too: the safe choice of each category in which the overall one is not safe."""
    cheapest_safe: str | None
    """A model that is as safe as the choice, and costs clearly less."""


class WeightedGroup(TypedDict):
    label: str
    weight: float
    share: float


class Weights(TypedDict):
    by: str
    groups: list[WeightedGroup]
    votes_left_out: int
    """Those that weigh 0. A board counts them nowhere."""
    models_left_out: list[str]
    """Those that have no other votes."""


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
    # What choosing this model would risk, within its group. Not for slices or paused models.
    loss_bound: NotRequired[float]
    safe: NotRequired[bool]
    # Only in an arena:
    id: NotRequired[int]
    paused: NotRequired[bool]
    failed_rate: NotRequired[float]
    cut_off_rate: NotRequired[float]


class Board(TypedDict):
    votes: int
    prompts: int
    winner: str | None
    verdict: BoardVerdict
    advice: BoardAdvice | None
    choice: BoardChoice | None
    decision: NotRequired[Decision]
    style: dict[str, Points]
    position: Points | None
    votes_without_prompt: int
    votes_without_text: int
    unrated: list[str]
    resampled: NotRequired[Literal["votes"]]
    without_pictures: NotRequired[dict[str, int]]
    """Rated models that take no pictures, and how many prompts each was left out of."""
    excluded: NotRequired[int]
    held_back: NotRequired[bool]
    """Staff's votes are left out, since too few people have voted to be anonymous."""
    automatic_ties: NotRequired[int]
    weights: NotRequired[Weights]
    models: list[Row]


@dataclass(frozen=True)
class Boards:
    """The same votes, with and without control for length and formatting."""

    controlled: Board
    raw: Board

    def chosen(self, *, style: bool) -> Board:
        return self.controlled if style else self.raw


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


def elo_by_model(comparisons: Comparisons, replay: Replay | None = None) -> dict[str, float]:
    elo = replay.elo(comparisons) if replay else sequential_elo(comparisons)
    return dict(zip(comparisons.models, elo.tolist(), strict=True))


def describe(ratings: Ratings, evidence: Evidence, elo: dict[str, float]) -> Board:
    cluster, verdict = evidence.comparisons.cluster, ratings.verdict
    both_bad = evidence.both_bad_by_model()
    return Board(
        votes=ratings.total_votes,
        prompts=ratings.prompts,
        winner=ratings.winner,
        verdict=BoardVerdict(
            kind=verdict.kind,
            leaders=list(verdict.leaders),
            reason=verdict.reason,
            favourites=list(verdict.favourites),
            newcomers=list(verdict.newcomers),
        ),
        advice=_advice(ratings),
        choice=board_choice(ratings.choice) if ratings.choice else None,
        style=dict(zip(StyleCounts._fields, map(_points, ratings.style), strict=False)),
        position=_points(ratings.position) if ratings.position else None,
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


def board_choice(choice: Choice) -> BoardChoice:
    return BoardChoice(
        model=choice.model, safe=bool(choice.safe), loss_bound=round(choice.loss_bound, 2)
    )


def _points(effect: Effect) -> Points:
    return Points(estimate=effect.estimate, lower=effect.lower, upper=effect.upper)


def _advice(ratings: Ratings) -> BoardAdvice | None:
    if (advice := ratings.advice) is None:
        return None
    return BoardAdvice(
        kind=advice.kind, more_votes=advice.more_votes, more_prompts=advice.more_prompts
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
