import numpy as np
import pytest
from scipy.stats import kendalltau

from arena.files.reading import read_path
from ratings.benchmarks.agreement import agree, agree_with_perplexity
from ratings.stats.benchmarks.tracking import match, tracks_better
from testbed.chance import fewest_by_chance, most_by_chance
from testbed.reference_data import PUBLISHED_AGREEMENT
from tests.benchmarks.tables import TREES, perplexity_rows, score_rows


@pytest.mark.parametrize("name", PUBLISHED_AGREEMENT)
def test_the_published_agreement_is_reproduced(reference_data, name):
    found = agree(read_path(reference_data / "train-before-test" / f"{name}.csv").scores)
    figures = (found["mean_tau"], found["first_component"])
    assert figures == pytest.approx(PUBLISHED_AGREEMENT[name], abs=0.0005)


def test_fewer_bits_are_better_and_of_duplicates_the_fewest_count():
    scores = score_rows(tests={"Logic": 0})
    rows = perplexity_rows()
    assert (
        agree_with_perplexity(scores, [rows[0]._replace(bits_per_byte=9), *rows])["mean_tau"] == 1
    )
    assert agree_with_perplexity(scores, perplexity_rows(TREES[::-1]))["mean_tau"] == -1


def test_perplexity_is_compared_on_shared_models_and_also_without_namesakes():
    scores = score_rows(tests={"Logic": 0}) + score_rows(TREES[::-1], {"Manners": 0})
    rows = perplexity_rows(["Yew", *TREES[:4]], ["Logic"]) + perplexity_rows(TREES[:2], ["Rare"])
    found = agree_with_perplexity(scores, rows)
    assert (found["mean_tau"], found["pairs"], found["most_shared"]) == (0, 2, 4)
    assert (found["namesake_pairs"], found["mean_tau_without_namesakes"]) == (1, -1)
    assert found["corpora"][1] == {"corpus": "Rare", "models": 2, "mean_tau": None}
    assert found["unscored"] == ["Yew"]
    assert agree_with_perplexity(scores, perplexity_rows(["Yew"]))["mean_tau"] is None


def test_gaps_are_left_out_and_not_filled_in():
    rows = score_rows()
    backwards = [it._replace(benchmark="Odd", score=1 - it.score) for it in rows[2:17:5]]
    rare = [it._replace(benchmark="Rare") for it in rows[2:12:5]]
    found = agree(rows + backwards + rare)
    assert found["benchmarks"][-2:] == ["Odd", "Rare"]
    assert (found["tau"][0][-2:], found["shared_models"][0][-2:]) == ([-1, None], [3, 2])
    assert (found["pairs"], found["mean_tau"]) == (15, pytest.approx(5 / 15, abs=0.001))
    assert (found["component_models"], found["component_benchmarks"]) == (8, 5)


def test_a_match_is_kendalls_tau_b_on_the_models_with_a_score():
    scores, ratings = np.random.default_rng(0).integers(0, 5, (2, 20)).astype(float)
    scores[:3] = np.nan
    found = match(scores, ratings)
    assert (found.tau, found.models) == (pytest.approx(kendalltau(scores[3:], ratings[3:])[0]), 17)
    assert match(ratings[:4], ratings[:4]) is None
    assert match(np.ones(20), ratings) is None


@pytest.mark.parametrize("models", [6, 12, 30])
def test_a_match_interval_holds_the_true_tau(models):
    rng, correlation = np.random.default_rng(0), 0.6
    draws = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], (1000, models))
    truth = 2 / np.pi * np.arcsin(correlation)
    held = [it.lower <= truth <= it.upper for it in (match(*draw.T) for draw in draws)]
    assert fewest_by_chance(len(held), rate=0.95) <= sum(held)
    assert sum(held) <= most_by_chance(len(held), rate=0.98)


def test_a_benchmark_is_called_better_only_when_it_is():
    rng, trials = np.random.default_rng(0), 500

    def called_better(noise, other_noise):
        draws = rng.normal(size=(trials, 3, 25))
        return sum(tracks_better(r + noise * a, r + other_noise * b, r, 1) for r, a, b in draws)

    # The test is at 5% for both directions together.
    assert called_better(0.7, 0.7) <= most_by_chance(trials, rate=0.025)
    assert called_better(0.2, 3) >= fewest_by_chance(trials, rate=0.9)
