from dataclasses import replace

import numpy as np
import pytest

from benchmarks import accuracy
from benchmarks.intervals import Simulated, Vicuna, our_hits
from benchmarks.reference import read_votes
from ratings.stats import bootstrap, clusters
from ratings.stats.board import fit_board
from ratings.stats.results import POINTS_PER_LOGIT
from tests.stats.arenas import counted, simulated, widths


def coverage(case, arenas):
    return np.mean([our_hits(case, seed)[0] for seed in range(arenas)])


# These few arenas measure coverage to about 1.3%. The benchmark holds it to 93% to 98%.
@pytest.mark.parametrize(
    ("case", "arenas"),
    [
        (Simulated(10, 1000, 6), 60),
        (Simulated(200, 5000, 20), 20),
        (Simulated(50, 2000, 20, "best"), 12),
    ],
    ids=str,
)
def test_intervals_hold_the_truth_about_19_times_in_20(case, arenas):
    assert 0.92 <= coverage(case, arenas) <= 0.985


@pytest.mark.usefixtures("reference_data")
def test_intervals_from_15_real_prompts_hold_the_ratings_from_all_80():
    assert 0.93 <= coverage(Vicuna(), 50) <= 0.985


def test_resampling_real_prompts_is_wider_than_resampling_votes(reference_data):
    votes = read_votes(reference_data / "vicuna80")
    widening = widths(fit_board(votes)) / widths(fit_board(replace(votes, cluster=None)))
    assert np.median(widening) == pytest.approx(1.6, abs=0.15)


@pytest.mark.parametrize(
    "arena",
    [(6, 10, 150), (6, 50, 1500), (12, 200, 1400), (6, 200, 3000, 12), (4, 15, 8000)],
    ids=["all thin", "none thin", "some thin", "a newcomer", "few prompts"],
)
def test_the_shortcut_is_within_5_percent_of_exact_refits(arena):
    assert accuracy.shortcut_error(accuracy.simulated(*arena), replicates=150) < 0.05


def test_one_step_alone_would_not_be(monkeypatch):
    monkeypatch.setattr(bootstrap, "MAX_REFIT_MATCHES", 0)
    assert accuracy.shortcut_error(accuracy.simulated(6, 10, 150), replicates=150) > 0.05


@pytest.mark.parametrize("votes", [200, 1500])
def test_votes_without_prompts_resample_like_votes_on_a_prompt_each(votes):
    loose = simulated(prompts=None, votes=votes, tie_rate=0.4, verbosity=np.arange(1, 7))
    each = replace(loose, cluster=np.arange(votes))
    assert widths(fit_board(loose, replicates=3000)) == pytest.approx(
        widths(fit_board(each, replicates=3000)), rel=0.05
    )


def test_pooling_prompts_keeps_the_variance_between_them(monkeypatch):
    votes = simulated(prompts=1500, votes=60_000)
    unpooled = widths(fit_board(votes))
    monkeypatch.setattr(clusters, "MAX_POOLS", 1000)
    assert widths(fit_board(votes)) == pytest.approx(unpooled, rel=0.08)


def test_independent_votes_get_the_textbook_interval():
    wins, ties, losses = 300, 400, 300
    # Each rating moves by half of the log odds, which moves by four times the mean score.
    error = 2 * np.sqrt((wins + losses) / 4) / 1000 * 400 / np.log(10)
    board = fit_board(counted(("x", "y", wins, ties, losses)))
    assert widths(board) == pytest.approx(2 * 1.96 * error, rel=0.05)


def test_a_contestant_seen_on_few_prompts_has_a_wider_interval():
    votes = simulated(prompts=100, votes=30_000)
    involved = (votes.a == 0) | (votes.b == 0)
    narrow = involved & (votes.cluster < 6)
    spread = involved & (involved.cumsum() <= narrow.sum())
    few, many = (fit_board(replace(votes, count=~involved | kept)) for kept in (narrow, spread))
    assert widths(few)[0] > 2 * widths(many)[0]


def test_the_intervals_of_effects_hold_the_truth_about_19_times_in_20():
    def holds(seed):
        """Answers differ by length alone, and the side shown first gains nothing."""
        votes = simulated(
            4, 40, 1500, seed, verbosity=[1, 1, 2, 2], taste_for_length=1.5, prompt_noise=0
        )
        board = fit_board(replace(votes, position=np.ones(1500)), replicates=200)
        [length], twice_as_long = board.style, 1.5 / 3 * POINTS_PER_LOGIT
        return [
            length.lower < twice_as_long < length.upper,
            board.position.lower < 0 < board.position.upper,
        ]

    assert np.mean([holds(seed) for seed in range(200)], axis=0) == pytest.approx(0.96, abs=0.03)


@pytest.mark.parametrize(
    ("prompts", "votes"), [(None, 3000), (8000, 12_000)], ids=["loose", "pooled"]
)
def test_shortcuts_that_draw_their_own_resamples_agree_with_a_plain_bootstrap(prompts, votes):
    """They share no resample with it, so about 2% of the difference is noise."""
    arena = simulated(4, prompts, votes, verbosity=[1, 1, 2, 2])
    assert accuracy.plain_bootstrap_error(arena, replicates=2000) < 0.05
