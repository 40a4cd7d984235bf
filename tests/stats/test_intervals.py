from dataclasses import replace

import numpy as np
import pytest

from ratings.stats import bootstrap, clusters
from ratings.stats.board import fit_board
from ratings.stats.results import POINTS_PER_LOGIT
from testbed.chance import fewest_by_chance, most_by_chance, plausible_mean, spread_noise
from testbed.experiments.exact_refits import arena_with_style, plain_bootstrap_error, shortcut_error
from testbed.experiments.interval_coverage import HIGHEST, LOWEST, Simulated, Vicuna, our_hits
from testbed.reference_data import read_votes
from tests.stats.arenas import counted, simulated, widths
from tests.stats.sizes import quick_and_slow


def coverage(case, arenas):
    return plausible_mean([our_hits(case, seed)[0].mean() for seed in range(arenas)])


@pytest.mark.parametrize(
    ("case", "arenas"),
    [
        (Simulated(10, 1000, 6), 60),
        (Simulated(200, 5000, 20), 30),
        pytest.param(Simulated(10, 1000, 6), 600, marks=pytest.mark.slow),
        pytest.param(Simulated(200, 5000, 20), 200, marks=pytest.mark.slow),
        pytest.param(Simulated(50, 2000, 20, "best"), 60, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_intervals_hold_the_truth_about_19_times_in_20(case, arenas):
    assert coverage(case, arenas).reaches(LOWEST, HIGHEST)


@pytest.mark.slow
@pytest.mark.usefixtures("reference_data")
def test_intervals_from_15_real_prompts_hold_the_ratings_from_all_80():
    assert coverage(Vicuna(), 300).reaches(LOWEST, HIGHEST)


def test_resampling_real_prompts_is_wider_than_resampling_votes(reference_data):
    votes = read_votes(reference_data / "vicuna80")
    widening = widths(fit_board(votes)) / widths(fit_board(replace(votes, cluster=None)))
    assert np.median(widening) == pytest.approx(1.6, abs=0.15)


@pytest.mark.parametrize(
    "arena",
    [
        (6, 10, 150),
        (6, 50, 1500),
        (12, 200, 1400),
        (6, 200, 3000, 12),
        pytest.param((4, 15, 8000), marks=pytest.mark.slow),
    ],
    ids=["all thin", "none thin", "some thin", "a newcomer", "few prompts"],
)
def test_the_shortcut_is_within_5_percent_of_exact_refits(arena):
    # With far fewer replicates, a handful of odd resamples decides the result.
    assert shortcut_error(arena_with_style(*arena), replicates=600) < 0.05


def test_one_step_alone_would_not_be(monkeypatch):
    monkeypatch.setattr(bootstrap, "MAX_REFIT_MATCHES", 0)
    assert shortcut_error(arena_with_style(6, 10, 150), replicates=150) > 0.05


@pytest.mark.parametrize("votes", [200, 1500])
def test_votes_without_prompts_resample_like_votes_on_a_prompt_each(votes):
    loose = simulated(prompts=None, votes=votes, tie_rate=0.4, verbosity=np.arange(1, 7))
    each = replace(loose, cluster=np.arange(votes))
    replicates = 6000
    assert widths(fit_board(loose, replicates=replicates)) == pytest.approx(
        widths(fit_board(each, replicates=replicates)),
        rel=spread_noise(replicates, replicates, figures=6),
    )


def test_pooling_prompts_keeps_the_variance_between_them(monkeypatch):
    votes, replicates, pools = simulated(prompts=1500, votes=60_000), 4000, 1000
    unpooled = widths(fit_board(votes, replicates=replicates))
    monkeypatch.setattr(clusters, "MAX_POOLS", pools)
    noise = spread_noise(replicates, replicates, pools, figures=6)
    assert widths(fit_board(votes, replicates=replicates)) == pytest.approx(unpooled, rel=noise)


def test_independent_votes_get_the_textbook_interval():
    wins, ties, losses = 300, 400, 300
    # Each rating moves by half of the log odds, which moves by four times the mean score.
    error = 2 * np.sqrt((wins + losses) / 4) / 1000 * 400 / np.log(10)
    board = fit_board(counted(("x", "y", wins, ties, losses)), replicates=10_000)
    assert widths(board) == pytest.approx(2 * 1.96 * error, rel=spread_noise(10_000, figures=1))


def test_a_contestant_seen_on_few_prompts_has_a_wider_interval():
    def is_twice_as_wide(seed):
        votes = simulated(prompts=100, votes=30_000, seed=seed)
        involved = (votes.a == 0) | (votes.b == 0)
        narrow = involved & (votes.cluster < 6)
        spread = involved & (involved.cumsum() <= narrow.sum())
        few, many = (fit_board(replace(votes, count=~involved | kept)) for kept in (narrow, spread))
        return widths(few)[0] > 2 * widths(many)[0]

    # Six prompts sometimes agree by luck.
    assert sum(map(is_twice_as_wide, range(6))) >= fewest_by_chance(6, rate=0.9)


@quick_and_slow(30, 600)
def test_the_intervals_of_effects_hold_the_truth_about_19_times_in_20(trials):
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

    held = np.sum([holds(seed) for seed in range(trials)], axis=0)
    assert held.min() >= fewest_by_chance(trials, rate=0.95)
    if trials > 400:  # Fewer cannot show that intervals are too wide.
        assert held.max() <= most_by_chance(trials, rate=HIGHEST)


@quick_and_slow(300, 4000)
@pytest.mark.parametrize(
    ("prompts", "votes"), [(None, 3000), (8000, 12_000)], ids=["loose", "pooled"]
)
def test_shortcuts_that_draw_their_own_resamples_agree_with_a_plain_bootstrap(
    prompts, votes, trials
):
    """They share no resample with it, and draw four times as many."""
    arena = simulated(4, prompts, votes, verbosity=[1, 1, 2, 2])
    draws = [trials, 4 * trials]
    if prompts:
        draws.append(clusters.MAX_POOLS)
    assert plain_bootstrap_error(arena, replicates=trials) < spread_noise(*draws, figures=5)


@pytest.mark.parametrize("bound", [1, 2, 30, 4096])
@pytest.mark.parametrize("size", [0, 1, 2, 3, 1000, 1001])
@pytest.mark.parametrize("earlier", [0, 1])
def test_the_quick_draw_gives_numpys_numbers_and_leaves_the_same_ones(bound, size, earlier):
    quick, plain = np.random.default_rng(0), np.random.default_rng(0)
    for rng in (quick, plain):
        rng.integers(10, size=earlier)
    assert (bootstrap.integers_below(bound, size, quick) == plain.integers(bound, size=size)).all()
    assert (quick.integers(1000, size=5) == plain.integers(1000, size=5)).all()
