import math

import numpy as np
import pytest

from arena.files.reading import read_path
from arena.files.rows import ComputeRow
from ratings.benchmarks import sentences
from ratings.benchmarks.efficiency import software_efficiency
from ratings.benchmarks.scale import stitch
from testbed.chance import fewest_by_chance
from testbed.experiments import measuring_efficiency
from testbed.experiments.measuring_efficiency import Setting
from testbed.reference_data import EFFICIENCY
from tests.benchmarks.tables import family_rows
from tests.stats.sizes import quick_and_slow


def efficiency(scores, compute):
    return software_efficiency(stitch(scores, "Logic"), compute)


def test_the_reference_figure_is_reproduced(epoch, reference_data):
    compute = read_path(reference_data / "epoch" / "models.csv").compute
    found = software_efficiency(stitch(epoch, "Winogrande"), compute)
    ours = (round(found["times_per_year"], 2), round(found["k"], 3), found["dated_models"])
    assert ours == EFFICIENCY
    assert [each["family"] for each in found["families"]] == ["LLaMA", "Llama 2", "Llama 3.1"]
    # The paper's families, taken singly, give this range.
    assert found["lower"] < 3.5 < 19 < found["upper"]


@pytest.mark.parametrize(("times", "words"), [(4, "4.0 times less"), (0.5, "2.0 times more")])
def test_a_known_rate_is_found(times, words):
    found = efficiency(*family_rows(times_per_year=times))
    assert found["times_per_year"] == pytest.approx(times, rel=0.02)
    assert found["lower"] < times < found["upper"]
    assert f"takes {words} compute each year" in sentences.efficiency(found)[0]


def test_families_that_differ_widen_the_interval_until_it_is_open():
    alike, unlike, far_apart = (
        efficiency(*family_rows((0.3, 0.3 + gap, 0.3 - gap))) for gap in (0.01, 0.06, 0.25)
    )
    assert far_apart["lower"] < unlike["lower"] < alike["lower"] < alike["upper"] < unlike["upper"]
    assert far_apart["k_lower"] < 0
    assert far_apart["upper"] is None
    assert "no limit on how fast it may fall" in sentences.efficiency(far_apart)[1]
    assert "at worst grow 2.5-fold a year" in sentences.efficiency(far_apart | {"lower": 0.4})[1]


@pytest.mark.parametrize("setting", [Setting(), Setting(families=10, k_spread=0.08, lone_models=9)])
@quick_and_slow(40, 400)
def test_the_interval_holds_the_truth(trials, setting):
    found = measuring_efficiency.figures(setting, trials)
    held = sum(map(measuring_efficiency.holds_truth, found))
    assert held >= fewest_by_chance(trials, rate=0.95)


def test_the_interval_is_not_needlessly_wide():
    found = measuring_efficiency.figures(Setting(families=10), trials=40)
    rates = np.log([each["times_per_year"] for each in found])
    widths = [math.log(each["upper"] / each["lower"]) for each in found]
    assert np.median(widths) < 1.5 * (2 * 1.96 * rates.std())


@pytest.mark.parametrize("ks", [(-0.3, -0.2, -0.25), (0, 0, 0), (0.3, -0.3, 0.003)])
def test_a_k_near_or_below_zero_gives_no_figure(ks):
    scores, compute = family_rows()
    scale = stitch(scores, "Logic")
    for model in scale["models"]:
        year, size = int(model["date"][:4]) - 2023, int(model["model"][-1])
        model["capability"] = year + ks[year] * size
    found = software_efficiency(scale, compute)
    assert (found["times_per_year"], found["scalings"]) == (None, [])
    assert "little or no capability" in found["missing"]


def test_one_family_is_told_what_the_others_lack():
    scores, compute = family_rows()
    one_size = [row._replace(training_compute=1e24) for row in compute[6:]]
    found = efficiency(scores, compute[:5] + one_size)
    assert (found["times_per_year"], found["k"]) == (None, None)
    assert 'Only "Alder" has that' in found["missing"]
    assert '"Birch" has 2 such models and "Cedar" has 3 such models of one size' in found["missing"]


def test_without_dates_there_is_only_k():
    scores, compute = family_rows()
    found = efficiency([row._replace(date=None) for row in scores], compute)
    assert found["k"] == efficiency(scores, compute)["k"] > 0
    assert "It takes release dates" in found["missing"]


def test_models_that_do_not_count_change_nothing_and_are_named():
    scores, compute = family_rows()
    scores += [row._replace(model="Small") for row in scores[-5:]]
    scores.append(scores[0]._replace(model="Thin"))
    others = [ComputeRow(0, "Thin", 1e20, "Alder"), ComputeRow(0, "Yew", 1e20, "Alder")]
    found = efficiency(
        scores, [ComputeRow(0, "Small", 1e20, "Alder", True), *others, *compute[::-1]]
    )
    left_out = {"distilled": ["Small"], "unplaced": ["Thin"], "unscored": ["Yew"]}
    assert found == efficiency(scores, compute) | left_out
