from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from ratings.stats import NotConverged, fitting, rate
from ratings.stats.board import fit_board
from ratings.stats.comparisons import Comparisons
from ratings.stats.design import Design
from ratings.stats.results import POINTS_PER_LOGIT, Effect
from testbed.reference_data import distance_from_expected, read_expected, read_votes
from tests.stats.arenas import by_model, counted, simulated


@pytest.mark.parametrize("name", ["vicuna80", "llmfao", "chatbot-arena"])
def test_public_votes_get_their_known_ratings(reference_data, name):
    folder = reference_data / name
    assert distance_from_expected(read_votes(folder), read_expected(folder)) < 2


def test_the_style_and_position_fit_agrees_with_a_plain_logistic_regression():
    rng, n, m = np.random.default_rng(0), 4000, 5
    a = rng.integers(m, size=n)
    b = (a + rng.integers(1, m, size=n)) % m
    counts_a, counts_b = (rng.poisson(np.outer(1 + side, [50, 1, 3])) for side in (a, b))
    contrast, position = (counts_a - counts_b) / (counts_a + counts_b + 1), rng.integers(2, size=n)
    scale = np.sqrt(np.mean(np.column_stack([contrast, position]) ** 2, axis=0))
    x = np.column_stack(
        [np.eye(m)[a] - np.eye(m)[b], np.column_stack([contrast, position]) / scale]
    )
    outcome = rng.binomial(2, expit(x @ rng.normal(0, 0.4, m + 4))) / 2
    precision = np.array([0.25] * m + [1] * 4)

    def loss(weights):
        log_odds = x @ weights
        return np.sum(np.logaddexp(0, log_odds) - outcome * log_odds) + precision @ weights**2 / 2

    expected = POINTS_PER_LOGIT * minimize(loss, np.zeros(m + 4), method="BFGS").x
    names = np.array(list("abcde"))
    board = fit_board(
        Comparisons.from_names(
            names[a], names[b], outcome, style_a=counts_a, style_b=counts_b, position=position
        )
    )
    ratings = by_model(board, "rating")
    assert [ratings[name] for name in names] == pytest.approx(1000 + expected[:m], abs=0.01)
    effects = [3 * effect.estimate for effect in board.style] + [board.position.estimate]
    assert effects == pytest.approx(expected[m:] / scale, abs=0.05)


def test_the_position_term_undoes_always_being_shown_first():
    # Equals, where the first answer wins 70% of the votes and x is nearly always first.
    votes = counted(("x", "y", 1400, 0, 600), ("y", "x", 140, 0, 60))
    board = fit_board(replace(votes, position=np.ones(6)))
    assert fit_board(votes).winner == "x"
    assert board.rating == pytest.approx(1000, abs=2)
    assert board.position.lower < POINTS_PER_LOGIT * np.log(7 / 3) < board.position.upper
    assert board.position.lower > 100


def test_a_feature_that_never_differs_has_no_effect():
    votes = simulated()
    board = fit_board(replace(votes, style=np.zeros((1000, 2)), position=np.zeros(1000)))
    assert (*board.style, board.position) == (Effect(0, 0, 0),) * 3
    assert board.rating == pytest.approx(fit_board(votes).rating)


def test_without_style_or_position_there_are_no_effects():
    board = rate(["x"], ["y"], [1])
    assert (board.style, board.position) == ((), None)


@pytest.fixture(scope="module")
def large_design():
    return Design.of(simulated(votes=40_000, verbosity=np.arange(1, 7), taste_for_length=1))


def with_a_newcomer(design):
    is_new = np.maximum(design.a, design.b) == design.m - 1
    return design[~is_new | (is_new.cumsum() <= 7)]


def with_a_misleading_pilot(design):
    """The votes that a pilot of 4,000 sees are all upsets."""
    is_seen = np.arange(len(design)) % 10 == 0
    return replace(design, outcome=np.where(is_seen, 1 - design.outcome, design.outcome))


@pytest.mark.parametrize("pilot_rows", [100, 4000])
@pytest.mark.parametrize("changed", [replace, with_a_newcomer, with_a_misleading_pilot])
def test_a_pilot_fit_does_not_change_the_answer(monkeypatch, large_design, changed, pilot_rows):
    design = changed(large_design)
    direct = fitting.fit_strengths(design)
    monkeypatch.setattr(fitting, "PILOT_ROWS", pilot_rows)
    piloted = fitting.fit_strengths(design)
    assert piloted.parameters == pytest.approx(direct.parameters, abs=1e-7)
    assert piloted.information.diagonal() == pytest.approx(direct.information.diagonal(), rel=1e-3)


def test_after_a_pilot_the_curvature_of_all_votes_is_summed_once(monkeypatch, large_design):
    monkeypatch.setattr(fitting, "PILOT_ROWS", 4000)
    monkeypatch.setattr(fitting, "derivatives", spy := Mock(wraps=fitting.derivatives))
    fitting.fit_strengths(large_design)
    assert [len(call.args[0]) for call in spy.call_args_list].count(len(large_design)) == 1


def test_a_long_chain_of_routs_converges():
    board = fit_board(counted(*[(f"{n:02}", f"{n + 1:02}", 10**6, 0, 0) for n in range(40)]))
    assert board.models == tuple(sorted(board.models))


def test_a_fit_that_does_not_settle_is_an_error(monkeypatch):
    monkeypatch.setattr(fitting, "MAX_STEPS", 1)
    with pytest.raises(NotConverged):
        fit_board(simulated())
