import json
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.files.rows import ScoreRow
from ratings.benchmarks import sentences
from ratings.benchmarks.agreement import agree
from ratings.benchmarks.scale import stitch
from ratings.stats.benchmarks import trend
from ratings.stats.benchmarks.scores import Scores
from ratings.stats.benchmarks.stitching import MOST_SLOPE, Problem, fit, leverages
from testbed import simulated_scores
from testbed.chance import fewest_by_chance, most_by_chance, plausible_mean
from testbed.experiments import watching_the_pace
from testbed.experiments.stitching_with_scipy import fit_with_scipy
from testbed.reference_data import distances_from_published
from tests.benchmarks.tables import TESTS, TREES, score_rows
from tests.stats.sizes import quick_and_slow


def capabilities(scale):
    return {each["model"]: each["capability"] for each in scale["models"]}


def dense_jacobian(problem, point):
    rows = len(problem.scores.value)
    dense = np.zeros((rows, len(point)))
    dense[np.arange(rows), problem.columns] = problem.jacobian(point)
    return dense


@pytest.fixture(scope="module")
def small():
    return simulated_scores.simulate(0, models=25, benchmarks=10).problem


def test_the_published_values_and_trend_are_reproduced(epoch, reference_data):
    scale = stitch(epoch, "Winogrande")
    distances = distances_from_published(scale, reference_data / "epoch")
    assert (len(scale["models"]), len(distances)) == (179, 58)
    assert max(distances) < 0.01
    trend = scale["trend"]
    assert trend["gain_per_year"] == pytest.approx(0.56, abs=0.005)
    assert 0 < trend["lower"] < trend["gain_per_year"] < trend["upper"]
    ahead = trend["naive_projection"]["capability"] - trend["latest"]["capability"]
    assert ahead == pytest.approx(trend["gain_per_year"], abs=0.001)


def test_the_jacobian_matches_finite_differences(small):
    point = small.start() + np.random.default_rng(0).normal(0, 0.3, len(small.free))
    steps = 1e-6 * np.eye(len(point))
    numeric = [(small.predicted(point + h) - small.predicted(point - h)) / 2e-6 for h in steps]
    assert dense_jacobian(small, point) == pytest.approx(np.transpose(numeric), abs=1e-7)


def test_leverages_are_the_diagonal_of_the_hat_matrix(small):
    point = fit(small)
    jacobian = dense_jacobian(small, point)[:, small.free]
    curvature = jacobian.T @ jacobian + small.ridge * np.eye(jacobian.shape[1])
    hat = jacobian @ np.linalg.solve(curvature, jacobian.T)
    assert leverages(small, point) == pytest.approx(np.diag(hat))


def test_the_fit_finds_what_scipy_finds(small):
    assert fit(small) == pytest.approx(fit_with_scipy(small), abs=0.005)


def test_a_slope_stops_at_its_bound():
    rows = score_rows([f"m{n:03}" for n in range(120)])
    reported = [row[1:4] for row in rows]
    reported += [(row.model, "Cliff", float(row.model < "m060")) for row in rows]
    problem = Problem(Scores.highest(reported), anchor=2)
    point = fit(problem)
    assert problem.split(point).slope[[0, 2]].tolist() == [MOST_SLOPE, 1]
    errors = problem.predicted(point) - problem.scores.value
    gradient = problem.gathered(problem.jacobian(point) * errors) + problem.ridge * point
    assert gradient[problem.free & (point < MOST_SLOPE)] == pytest.approx(0, abs=1e-4)


def test_known_capabilities_are_recovered():
    world = simulated_scores.simulate(0)
    errors = simulated_scores.fitted_capability(world) - world.capability
    assert errors.std() < 0.1 * world.capability.std()


@quick_and_slow(6, 30)
def test_known_capabilities_lie_in_their_intervals(trials):
    worlds = map(simulated_scores.simulate, range(trials))
    held = [simulated_scores.coverage(world, replicates=40) for world in worlds]
    assert plausible_mean(held).reaches(0.92, 0.98)


def paces(trials, speed_up):
    worlds = (simulated_scores.simulate(seed, speed_up=speed_up) for seed in range(trials))
    return [simulated_scores.found_pace(world) for world in worlds]


def found_speed_up(paces):
    return plausible_mean([pace.bend.after / pace.bend.before for pace in paces])


@quick_and_slow(4, 60)
def test_a_steady_pace_is_rarely_called_a_change(trials):
    found = paces(trials, speed_up=1)
    assert sum(pace.has_changed for pace in found) <= most_by_chance(trials, rate=0.05)
    assert found_speed_up(found).reaches(0.75, 1.25)


@quick_and_slow(4, 60)
def test_a_doubled_pace_is_found(trials):
    found = paces(trials, speed_up=2)
    assert sum(pace.has_changed for pace in found) >= fewest_by_chance(trials, rate=0.95)
    assert found_speed_up(found).reaches(1.5, 2.5)


@pytest.mark.parametrize("speed_up", [1, 2])
def test_a_monthly_look_decides_as_the_pace_test_does(speed_up):
    known = watching_the_pace.known_by(simulated_scores.simulate(0, speed_up=speed_up), month=45)
    pace = trend.pace(*known, np.random.default_rng(0))
    assert pace.has_changed == (speed_up == 2)
    assert watching_the_pace.alarm(*known) == (pace.bend if pace.has_changed else None)


@pytest.mark.parametrize(
    ("changed", "caution"), [(True, "raise a false alarm"), (False, "recent change would not show")]
)
def test_either_finding_about_the_pace_comes_with_its_caution(changed, caution):
    found = {"changed": changed, "p_value": 0.5, "date": "2025-01-01", "before": 1, "after": 2}
    assert caution in sentences.pace({"pace": found})


def test_a_monthly_look_knows_nothing_of_later_scores():
    world = simulated_scores.simulate(0)
    scores = world.problem.scores
    altered = replace(scores, value=np.where(world.years[scores.model] > 2, 0.5, scores.value))
    other = world._replace(problem=Problem(altered, anchor=0))
    known, same = (watching_the_pace.known_by(each, month=24) for each in (world, other))
    assert np.array_equal(known, same)
    assert len(known[0]) == (world.years <= 2).sum()


def test_the_highest_duplicate_counts_in_any_order():
    rows = score_rows()
    lower = [row._replace(score=row.score / 2) for row in rows[::3]]
    assert stitch(lower + rows[::-1] + lower) == stitch(rows)


def test_only_what_lies_above_chance_counts():
    rows = score_rows()
    guessed = [row._replace(score=0.25 + 0.75 * row.score, chance=0.25) for row in rows]
    assert capabilities(stitch(guessed)) == pytest.approx(capabilities(stitch(rows)), abs=1e-3)


def test_thin_models_and_separate_groups_are_named():
    apart = score_rows(["Oak", "Pine"], {f"Other {n}": n / 2 for n in range(4)})
    thin = [ScoreRow(0, "Yew", test, 0.9) for test in ("Sums", "Other 0", "Own")]
    scale = stitch(score_rows() + apart + thin, "Logic")
    groups = [(each["model"], each["group"]) for each in scale["models"]]
    assert groups == [*((name, 0) for name in TREES), ("Oak", 1), ("Pine", 1)]
    assert scale["anchors"] == ["Logic", "Other 0"]
    assert (scale["too_few_scores"], scale["unplaced_benchmarks"]) == ({"Yew": 3}, ["Own"])


def test_an_easy_benchmark_is_saturated_and_a_clear_leader_has_no_rival():
    scale = stitch(score_rows())
    assert [each["benchmark"] for each in scale["benchmarks"]] == list(TESTS)[::-1]
    assert [each["benchmark"] for each in scale["benchmarks"] if each["saturated"]] == ["Spelling"]
    assert [each["model"] for each in scale["models"] if each["may_be_best"]] == ["Alder"]


def test_a_planted_score_is_found_with_what_it_should_have_been():
    rows = score_rows([f"m{n:02}" for n in range(20)])
    assert stitch(rows)["surprises"] == []
    honest = rows[52]
    rows[52] = honest._replace(score=honest.score + 0.3)
    (found,) = stitch(rows)["surprises"]
    assert (found["model"], found["benchmark"]) == (honest.model, honest.benchmark)
    assert found["expected"] == pytest.approx(honest.score, abs=0.03)


def test_one_model_alone_gets_no_interval():
    (model,) = stitch(score_rows(["Alder"]))["models"]
    assert (model["lower"], model["upper"]) == (None, None)


@settings(max_examples=5)
@given(
    st.lists(
        st.lists(st.sampled_from([None, 0, 1, 0.5, 0.9, -0.1]), min_size=5, max_size=5),
        min_size=1,
        max_size=6,
    )
)
def test_any_small_table_gives_finite_figures(table):
    rows = [
        ScoreRow(0, f"m{m}", f"b{b}", score, date=date(2020 + m, 1, 1))
        for m, scores in enumerate([[0.5], *table])
        for b, score in enumerate(scores)
        if score is not None
    ]
    scale = json.loads(json.dumps([stitch(rows), agree(rows)], allow_nan=False))[0]
    assert len(scale["models"]) + len(scale["too_few_scores"]) == len({row.model for row in rows})
