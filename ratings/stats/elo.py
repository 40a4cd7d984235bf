"""Sequential Elo. It depends on the order of the votes, so it never decides a rank."""

import numpy as np

from ratings.stats.arrays import Floats, blocks
from ratings.stats.comparisons import Comparisons
from ratings.stats.results import MEAN_RATING, POINTS_PER_LOGIT

K_FACTOR = 4.0
# What a replay remembers is a few bytes a vote at most, even with a thousand models.
ROWS_A_ROUND = 4096


def sequential_elo(comparisons: Comparisons) -> Floats:
    """(m,) ratings in the order of `comparisons.models`, after playing the rows in order."""
    return Replay().elo(comparisons)


class Replay:
    """Plays votes in rounds, and skips the opening rounds that are as they were the last time."""

    def __init__(self) -> None:
        self._played: Comparisons | None = None
        self._odds_after: list[Floats] = []

    def elo(self, votes: Comparisons) -> Floats:
        """Exactly `sequential_elo(votes)`."""
        rounds = list(blocks(len(votes.a), ROWS_A_ROUND))
        odds_after = self._odds_after[: self._unchanged_rounds(votes)]
        odds = odds_after[-1] if odds_after else np.ones(len(votes.models))
        for rows in rounds[len(odds_after) :]:
            odds_after.append(odds := _play(votes, rows, odds))
        self._played, self._odds_after = votes, odds_after
        ratings: Floats = MEAN_RATING + POINTS_PER_LOGIT * np.log(odds)
        return ratings

    def _unchanged_rounds(self, new: Comparisons) -> int:
        old = self._played
        if old is None or len(old.models) != len(new.models):
            return 0
        if (old.count is None) != (new.count is None):
            return 0
        shared = min(len(old.a), len(new.a))
        differs = np.zeros(shared, dtype=np.bool_)
        for name in ("a", "b", "outcome", "count"):
            if (column := getattr(new, name)) is not None:
                differs |= column[:shared] != getattr(old, name)[:shared]
        return (int(differs.argmax()) if differs.any() else shared) // ROWS_A_ROUND


def _play(votes: Comparisons, rows: slice, odds_before: Floats) -> Floats:
    # The loop keeps 10^(rating / 400), which leaves one power and two divisions for each vote.
    odds = odds_before.tolist()
    full_step = float(np.exp(K_FACTOR / POINTS_PER_LOGIT))
    columns = [votes.a[rows], votes.b[rows], votes.outcome[rows]]
    if votes.count is not None:
        columns = [column.repeat(votes.count[rows]) for column in columns]
    for a, b, outcome in zip(*(column.tolist() for column in columns), strict=True):
        odds_a = odds[a]
        odds_b = odds[b]
        gain = full_step ** (outcome - odds_a / (odds_a + odds_b))
        odds[a] = odds_a * gain
        odds[b] = odds_b / gain
    return np.array(odds)
