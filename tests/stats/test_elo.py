from dataclasses import replace

import numpy as np
import pytest

from ratings.stats import elo
from ratings.stats.comparisons import Comparisons, subset
from ratings.stats.elo import sequential_elo
from tests.stats.arenas import simulated


def test_it_follows_the_textbook_update():
    votes, expected = simulated(votes=20_000, tie_rate=0.3), np.full(6, 1000.0)
    for a, b, outcome in zip(votes.a, votes.b, votes.outcome, strict=True):
        change = 4 * (outcome - 1 / (1 + 10 ** ((expected[b] - expected[a]) / 400)))
        expected[a] += change
        expected[b] -= change
    assert sequential_elo(votes) == pytest.approx(expected)


def test_a_model_without_votes_stays_at_the_start():
    votes = Comparisons(("x", "idle", "y"), [0], [2], [1])
    assert sequential_elo(votes) == pytest.approx([1002, 1000, 998])


def test_a_counted_row_is_played_that_many_times():
    thrice = Comparisons(("x", "y"), [0] * 3, [1] * 3, [1] * 3)
    assert sequential_elo(replace(thrice, count=[0, 3, 0])) == pytest.approx(sequential_elo(thrice))


def test_a_replay_gives_the_same_whatever_it_played_before(monkeypatch):
    monkeypatch.setattr(elo, "ROWS_A_ROUND", 4)
    rng, replay = np.random.default_rng(0), elo.Replay()
    a = rng.integers(3, size=30)
    votes = Comparisons(("x", "y", "z"), a, (a + 1) % 3, rng.integers(3, size=30) / 2)
    for _ in range(100):
        rows = np.arange(rng.integers(31))
        played = subset(votes, rows[rng.random(len(rows)) > 0.03])
        if rng.random() < 0.3:
            played = replace(played, count=1 + (rng.random(len(played.a)) < 0.05))
        assert replay.elo(played).tolist() == sequential_elo(played).tolist()


def test_a_replay_plays_only_the_rounds_that_have_changed(monkeypatch):
    monkeypatch.setattr(elo, "ROWS_A_ROUND", 4)
    votes, replay = Comparisons(("x", "y"), [0] * 14, [1] * 14, [1] * 14), elo.Replay()
    replay.elo(subset(votes, np.arange(9)))
    played, play = [], elo._play
    monkeypatch.setattr(elo, "_play", lambda *given: played.append(given[1]) or play(*given))
    replay.elo(votes)
    assert played == [slice(8, 12), slice(12, 14)]
